extends "res://support/companion_case.gd"
## A feature that cannot be walked on is seen, and stops the bodies that the walls stop.

const Drawn := preload("res://support/drawn_levels.gd")
const ROOM := ["##########", "#........#", "#........#", "#........#", "#........#", "##########"]
const ISOMETRIC := {tile_shape = TileSet.TILE_SHAPE_ISOMETRIC, tile_size = Vector2i(64, 32)}
const HEXAGONS := {tile_shape = TileSet.TILE_SHAPE_HEXAGON, tile_size = Vector2i(32, 32)}


func theme_on(bits: int, shape := {}) -> MapGenTheme:
	var tiles := Fixtures.tile_set(shape)
	tiles.set_physics_layer_collision_layer(0, bits)
	return plain_theme(tiles)


func level(properties: Dictionary) -> MapGenerator:
	var features := ["water", "lava", "pillars", "grass"].map(Fixtures.feature.bind({chance = 1.0}))
	var usual := {map_width = 64, map_height = 48, max_rooms = 14, map_features = features}
	var node := Fixtures.generator(self, properties.merged(usual))
	check_equal(node.generate(), OK)
	return node


## The collision layers that have something at this position, as bits.
func layers_at(position: Vector2) -> int:
	var query := PhysicsPointQueryParameters2D.new()
	query.position = position + Vector2(0.3, 0.1)
	var bits := 0
	for bit in 4:
		query.collision_mask = 1 << bit
		if get_viewport().world_2d.direct_space_state.intersect_point(query):
			bits |= 1 << bit
	return bits


## `bits_at` gives the collision layers that are right for a cell which cannot be walked on.
func check_floor(node: MapGenerator, bits_at: Callable) -> void:
	await physics_frames(3)
	var map := node.get_map()
	var cells := Fixtures.cells_of(map, [GeneratedMap.CELL_FLOOR])
	var is_wrong := func(cell: Vector2i) -> bool:
		var expected: int = 0 if map.is_walkable(cell) else bits_at.call(cell)
		return layers_at(node.cell_to_global(cell)) != expected
	check(not cells.all(map.is_walkable))
	check_equal(cells.filter(is_wrong), [])


func check_floor_on(node: MapGenerator, bits: int) -> void:
	await check_floor(node, func(_cell): return bits)


func visible_tiles(node: MapGenerator) -> Dictionary:
	var found := {}
	for layer in node.get_node("Layer").get_children(true):
		if layer.visible:
			Fixtures.tiles_of(layer, found)
	return found


func test_ready_made_features_take_the_layers_of_the_walls_on_every_tile_shape():
	for shape in [{}, {tile_size = Vector2i(48, 32)}, ISOMETRIC, HEXAGONS]:
		var node := level({theme = theme_on(6, shape)})
		await check_floor_on(node, 6)
		node.free()
	check_equal(Fixtures.feature("water").tile_set.get_physics_layer_collision_layer(0), 1)


func test_a_pillar_keeps_its_round_foot():
	var node := level({theme = theme_on(2), room_min_size = 8, max_rooms = 8})
	await physics_frames(3)
	var middle := node.cell_to_global(node.get_map().get_feature_cells(&"pillars")[0])
	check_equal([layers_at(middle), layers_at(middle + Vector2(6.5, 6.5))], [2, 0])


func test_each_zone_gives_them_its_own_layers():
	var zones := [Fixtures.zone({theme = theme_on(2)}), Fixtures.zone({theme = theme_on(4)})]
	var node := level({zones = zones, max_rooms = 8})
	var map := node.get_map()
	await check_floor(node, func(cell): return 2 << map.get_zone_at(cell))


func test_a_painted_rooms_thin_walls_are_backed_on_the_layers_of_its_zone():
	var room := Drawn.level(ROOM, "#", {entrance = Vector2i(4, 0)})
	var atlas: TileSetAtlasSource = room.get_node("Painted").tile_set.get_source(0)
	var strip := [Vector2(-8, 5), Vector2(8, 5), Vector2(8, 8), Vector2(-8, 8)]
	atlas.get_tile_data(Drawn.coords_of("#"), 0).set_collision_polygon_points(0, 0, strip)
	var zones := [Fixtures.zone({theme = theme_on(2)}), Fixtures.zone({theme = theme_on(4)})]
	var prefab := Fixtures.prefab({scene = Fixtures.pack(room), role = &"hall"})
	var node := level({zones = zones, prefabs = [prefab], map_features = [], max_rooms = 8})
	var seen := {}
	for value in 8:
		node.seed = value
		node.generate()
		await physics_frames(3)
		var map := node.get_map()
		var hall: GeneratedRoom = map.get_rooms().filter(func(each): return each.role == &"hall")[0]
		var corner := hall.rect.end - Vector2i.ONE
		var bits := layers_at(node.cell_to_global(corner + Vector2i.DOWN))
		check_equal(bits, 2 << map.get_zone_at(corner))
		seen[bits] = true
	check_equal(seen.size(), 2)


func test_they_take_the_layers_of_an_examples_walls():
	var scene := Drawn.level(ROOM, "#")
	scene.get_node("Painted").tile_set.set_physics_layer_collision_layer(0, 8)
	await check_floor_on(level({theme = Fixtures.theme({example = Fixtures.pack(scene)})}), 8)


func test_they_take_the_layers_of_walls_that_are_scenes():
	var theme := theme_on(1)
	var scenes := TileSetScenesCollectionSource.new()
	var id := scenes.create_scene_tile(
		Fixtures.pack(Fixtures.with(StaticBody2D.new(), {collision_layer = 4}))
	)
	var source := theme.tile_set.add_source(scenes)
	theme.wall = Fixtures.brush(
		[], {mode = MapGenBrush.MODE_SCENE, source_id = source, scene_id = id}
	)
	await check_floor_on(level({theme = theme}), 4)


func test_they_collide_when_only_the_wall_layer_does():
	var theme := theme_on(1)
	var floor_layer: TileMapLayer = attach(TileMapLayer.new(), self, {collision_enabled = false})
	var layers := {floor_layer = floor_layer, wall_layer = Fixtures.layer(self)}
	await check_floor_on(level(layers.merged({theme = theme})), 1)


func test_collision_follows_edits():
	var node := level({theme = theme_on(2)})
	var map := node.get_map()
	var water := map.get_feature_cells(&"water")
	check_equal([map.set_feature(water[0], &""), map.set_feature(water[1], &"bridge")], [OK, OK])
	check_equal(map.set_feature(map.get_start(), &"lava"), OK)
	await check_floor_on(node, 2)


func test_a_world_has_them_on_the_layers_of_its_walls():
	var settings := {theme = theme_on(2), map_features = [Fixtures.feature("water")]}
	var node := Fixtures.generator(self, settings)
	var streamer: MapGenStreamer = attach(MapGenStreamer.new(), node, {load_radius = 1})
	node.generate()
	streamer.load_now()
	await physics_frames(3)
	var water := cells_in(Rect2i(-32, -32, 96, 96)).filter(
		func(cell): return streamer.get_feature(cell) == &"water"
	)
	check(water and water.all(func(cell): return layers_at(streamer.cell_to_global(cell)) == 2))


func test_walkable_decides_whether_ready_made_tiles_collide():
	var wading := Fixtures.feature("water", {walkable = true})
	var thicket := Fixtures.feature("grass", {walkable = false})
	var node := level({map_features = [wading, thicket]})
	check(node.get_map().get_feature_cells(&"water"))
	await check_floor_on(node, 1)


func test_a_games_own_collision_is_left_as_it_is():
	var tiles := theme_on(8).tile_set
	var pit := {tile_set = tiles, brush = Fixtures.brush([Fixtures.WALL])}
	var features := [Fixtures.feature("chasm", pit.merged({chance = 1.0}))]
	await check_floor_on(level({theme = theme_on(2), map_features = features}), 8)


func test_a_save_has_its_ready_made_look_on_a_node_without_features():
	var node := level({theme = theme_on(2)})
	var before := [visible_tiles(node), node.get_map().to_image().get_data()]
	var save := node.save_state()
	node.map_features = []
	check_equal(node.load_state(save), OK)
	check_equal([visible_tiles(node), node.get_map().to_image().get_data()], before)
	await check_floor_on(node, 2)


func test_any_other_obstacle_without_a_look_is_seen_and_solid():
	for title in ["tar", "../features/water"]:
		var tar := Fixtures.feature("lava", {feature_name = title, chance = 1.0, brush = null})
		var node := level({theme = theme_on(2), map_features = [tar]})
		for is_on_node in [true, false]:
			if not is_on_node:
				node.map_features = []
				check_equal(node.load_state(node.save_state()), OK)
			var seen := visible_tiles(node)
			for cell in node.get_map().get_feature_cells(title):
				check_equal(seen.get(cell), [[0, Vector2i.ZERO, 0]], title)
			await check_floor_on(node, 2)
		node.free()


func test_an_example_that_no_zone_uses_does_not_count_as_a_look():
	var drawing := ROOM.duplicate()
	drawing[2] = "#..mm....#"
	drawing[3] = "#..mm....#"
	var marks := {Vector2i(3, 2): &"moss"}
	var example := Fixtures.pack(Drawn.level(drawing, "#"))
	var moss := Fixtures.feature("grass", {feature_name = "moss", brush = null})
	var settings := {
		theme = Fixtures.theme({example = example, example_marks = marks}),
		zones = [Fixtures.zone({theme = theme_on(1)})],
		map_features = [moss],
	}
	expect_logged("has no brush")
	level(settings)
