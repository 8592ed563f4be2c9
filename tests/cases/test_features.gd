extends "res://support/companion_case.gd"
## Features, secret doors and aligned stairs, as a game sees them.

const NAMES := ["water", "lava", "chasm", "grass", "rubble", "pillars"]


func level(properties := {}, tiles: TileSet = null) -> MapGenerator:
	var usual := {
		algorithm = MapGenerator.ALGORITHM_ACCRETION,
		map_width = 79,
		map_height = 40,
		max_rooms = 30,
		room_shapes = 63,
		secret_doors = 1,
		map_features = NAMES.map(Fixtures.feature.bind({chance = 1.0})),
	}
	var node := Fixtures.generator(self, properties.merged(usual), tiles)
	check_equal(node.generate(), OK)
	return node


func floor_cells(map: GeneratedMap) -> Array:
	return Fixtures.cells_of(map, [GeneratedMap.CELL_FLOOR])


func test_the_ready_made_features_are_those_of_the_cores_tests():
	var path := (
		ProjectSettings.globalize_path("res://") + "../rust/core/tests/ready_made_features.json"
	)
	var node := level({map_features = NAMES.map(Fixtures.feature)})
	var saved: Array = JSON.parse_string(node.save_state()).recipe.map_features
	check_equal(saved, JSON.parse_string(FileAccess.get_file_as_string(path)))


func test_a_body_is_stopped_exactly_where_it_cannot_walk():
	var node := level()
	var map := node.get_map()
	for title in NAMES + ["shallows", "bridge"]:
		check(map.get_feature_cells(title), title)
		check(map.get_feature_cells(title).all(func(cell): return map.get_feature(cell) == title))
	for cell in floor_cells(map) + map.get_secret_doors():
		var is_solid := Fixtures.is_solid_at(self, node.cell_to_global(cell))
		check_equal(is_solid, not map.is_walkable(cell), "%s %s" % [cell, map.get_feature(cell)])


func test_they_lie_on_the_cells_of_a_users_own_tiles():
	var diamonds := {tile_shape = TileSet.TILE_SHAPE_ISOMETRIC, tile_size = Vector2i(64, 32)}
	for shape in [{tile_size = Vector2i(48, 48)}, diamonds]:
		var node := level({theme = plain_theme(Fixtures.tile_set(shape))})
		var layer: TileMapLayer = node.get_node("Layer/Features")
		var map := node.get_map()
		var painted := layer.get_used_cells().map(
			func(at): return node.global_to_cell(layer.to_global(layer.map_to_local(at)))
		)
		var expected := floor_cells(map).filter(
			func(cell): return map.get_feature(cell) not in [&"", &"shallows"]
		)
		check_equal(Fixtures.sorted(painted), Fixtures.sorted(expected))


func test_changes_in_play_repaint_as_a_loaded_save_does():
	var node := level({wall_thickness = 2})
	var map := node.get_map()
	var cells := floor_cells(map)
	for index in range(0, cells.size(), 9):
		check_equal(map.set_feature(cells[index], ["", "water", "bridge", "grass"][index % 4]), OK)
	var secret := map.get_secret_doors()
	check(secret.size() >= 2 and "S" in map.to_ascii())
	check_equal(map.reveal(secret[-1]), OK)
	check(secret.all(map.is_walkable) and map.get_secret_doors().is_empty())
	check_equal([map.reveal(Vector2i.ZERO), map.set_feature(Vector2i.ZERO, &"water")], [31, 31])
	expect_logged("no such feature")
	check_equal(map.set_feature(cells[0], &"tar"), ERR_INVALID_PARAMETER)
	var before := [Fixtures.tiles_of(node), map.to_ascii(), map.to_image().get_data()]
	check_equal(node.load_state(node.save_state()), OK)
	map = node.get_map()
	check_equal([Fixtures.tiles_of(node), map.to_ascii(), map.to_image().get_data()], before)
	var pixel := map.to_image().get_pixelv(map.get_feature_cells(&"lava")[0])
	check_equal(pixel.to_html(), node.map_features[1].color.to_html())


func test_paths_take_typed_and_untyped_cells_to_avoid():
	var map := level().get_map()
	var path := map.find_path(map.get_start(), map.get_exit())
	var typed: Array[Vector2i] = [path[1]]
	for avoid in [typed, [path[1]]]:
		var other := map.find_path(path[0], path[-1], false, avoid)
		check(other and path[1] not in other)
		check_equal(map.get_distance_map([path[0]], avoid)[path[1].y * 79 + path[1].x], 1)


func test_navigation_and_fog_know_features():
	var node := level()
	var map := node.get_map()
	await attach(MapGenNavigation.new(), node).navigation_ready
	for cell in floor_cells(map):
		check_equal(is_on_mesh(node.cell_to_global(cell)), map.is_walkable(cell), str(cell))
	var viewer: Node2D = attach(
		Node2D.new(), self, {position = node.cell_to_global(map.get_start())}
	)
	var fog: MapGenFog = attach(MapGenFog.new(), node, {viewer = viewer})
	for title in ["chasm", "pillars"]:
		map.set_feature(map.get_start() + Vector2i.RIGHT, title)
		check_equal(fog.is_cell_visible(map.get_start() + Vector2i(2, 0)), title == "chasm")


func test_prefabs_draw_features_in_text_and_in_tiles():
	var tiles := Fixtures.tile_set()
	Fixtures.make_solid(tiles.get_source(0).get_tile_data(Vector2i(2, 0), 0))
	var room := Node2D.new()
	var layer := Fixtures.layer(room, tiles)
	for cell in cells_in(Rect2i(0, 0, 7, 7)):
		layer.set_cell(cell, 0, Fixtures.FLOOR if cell.x % 6 and cell.y % 6 else Fixtures.WALL)
	layer.set_cell(Vector2i(2, 2), 0, Vector2i(2, 0))
	attach(Marker2D.new(), room, {name = "entrance", position = Vector2(56, 8)})
	var settings := {
		feature_name = "pit", shape = MapGenFeature.SHAPE_NONE, walkable = false, symbol = "%"
	}
	var pit: MapGenFeature = Fixtures.with(
		MapGenFeature.new(), settings.merged({brush = Fixtures.brush([Vector2i(2, 0)])})
	)
	var prefabs := [
		Fixtures.prefab({scene = Fixtures.pack(room)}),
		Fixtures.prefab({cells = "##+##\n#...#\n#.%.#\n#...#\n#####"})
	]
	expect_logged("does not say which tiles")
	var map := level({map_features = [pit], prefabs = prefabs}, tiles).get_map()
	check_equal(map.get_feature_cells(&"pit").size(), 2)
	for cell in map.get_feature_cells(&"pit"):
		check(
			(
				not map.is_walkable(cell)
				and map.has_line_of_sight(cell + Vector2i.LEFT, cell + Vector2i.RIGHT)
			)
		)


func test_a_feature_with_no_brush_warns_and_shores_may_form_a_ring():
	var first := MapGenFeature.new()
	first.shore = Fixtures.with(MapGenFeature.new(), {shore = first})
	expect_logged("has no brush")
	var node := level({map_features = [first], regenerate_on_change = true})
	check(node.get_map().get_feature_cells(&"0.shore"))
	first.shore = null


func test_a_world_paints_features_and_keeps_their_changes():
	var node := Fixtures.generator(
		self,
		{
			algorithm = MapGenerator.ALGORITHM_ACCRETION,
			secret_doors = 1,
			map_features = [Fixtures.feature("water")]
		}
	)
	var streamer: MapGenStreamer = attach(MapGenStreamer.new(), node, {load_radius = 1})
	node.generate()
	streamer.load_now()
	var water := cells_in(Rect2i(-32, -32, 96, 96)).filter(
		func(cell): return streamer.get_feature(cell) == &"water"
	)
	check(water and not water.any(streamer.is_walkable))
	check(water.all(func(cell): return Fixtures.is_solid_at(self, streamer.cell_to_global(cell))))
	var secret := streamer.get_chunk(Vector2i.ZERO).get_secret_doors()[0]
	check_equal([streamer.set_feature(water[0], &"bridge"), streamer.reveal(secret)], [OK, OK])
	check_equal(streamer.load_state(streamer.save_state()), OK)
	check(streamer.is_walkable(water[0]) and streamer.is_walkable(secret))


func test_stairs_line_up_from_floor_to_floor():
	var node := level({align_stairs = true})
	var exit := node.get_map().get_exit()
	Fixtures.with(node, {depth = 1, algorithm = MapGenerator.ALGORITHM_BSP})
	check_equal(node.build().get_start(), exit)


func test_loading_a_walkable_feature_that_has_no_look_says_so():
	var moss := Fixtures.feature("grass", {feature_name = "moss"})
	var generator := Fixtures.generator(self, {map_features = [moss]})
	generator.generate()
	expect_logged("Add it to map_features")
	check_equal(Fixtures.generator(self).load_state(generator.save_state()), OK)
