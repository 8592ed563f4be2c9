extends "res://support/streamer_case.gd"
## Themes that learn from an example. The crypt's walls are a cap over a face two cells tall.

const BANNER_TOP := Vector2i(4, 1)
const BANNER_BOTTOM := Vector2i(4, 2)
const TALL := {map_width = 64, map_height = 56, max_rooms = 5}


func crypt() -> MapGenTheme:
	return Fixtures.built_in_theme("crypt")


func crypt_scene() -> Node:
	return crypt().example.instantiate()


func with_example(scene: Node, settings := {}, theme := {}) -> MapGenerator:
	var look := Fixtures.theme(theme.merged({example = Fixtures.pack(scene)}))
	return Fixtures.generator(self, settings.merged({theme = look}).merged(TALL))


## A plain room on one layer, with a block in it unless it is bare.
func box(tile_set: TileSet, is_bare := false) -> TileMapLayer:
	var layer: TileMapLayer = Fixtures.with(TileMapLayer.new(), {tile_set = tile_set})
	for cell: Vector2i in cells_in(Rect2i(0, 0, 12, 10)):
		var is_floor := Rect2i(1, 1, 10, 8).has_point(cell)
		is_floor = is_floor and (is_bare or not Rect2i(5, 4, 2, 2).has_point(cell))
		layer.set_cell(cell, 0, Fixtures.FLOOR if is_floor else Fixtures.WALL)
	return layer


func painted_layers(node: Node) -> Array:
	var layers := node.find_children("*", "TileMapLayer", true, false)
	return layers.filter(func(layer): return layer.get_used_rect().has_area())


func layer_named(node: Node, title: String) -> TileMapLayer:
	return painted_layers(node).filter(func(layer): return layer.name == title)[0]


func check_collision(node: MapGenerator) -> void:
	var map := node.get_map()
	var wrong := Fixtures.cells_of(map, [GeneratedMap.CELL_FLOOR, GeneratedMap.CELL_WALL]).filter(
		func(cell):
			return Fixtures.is_solid_at(self, node.cell_to_global(cell)) == map.is_walkable(cell)
	)
	check_equal(wrong, [], "floor that collides, or wall that does not")


func test_every_algorithm_gets_faces_caps_and_collision():
	var node := with_example(crypt_scene())
	for algorithm in Fixtures.indoor_algorithms():
		node.algorithm = algorithm
		check_equal(node.generate(), OK)
		check_collision(node)
		var map := node.get_map()
		var walls := layer_named(node, "Walls")
		var rows := {}
		for cell in Fixtures.cells_of(map, [GeneratedMap.CELL_FLOOR]):
			if not map.is_walkable(cell + Vector2i.UP):
				rows[[1, 2].map(func(i): return walls.get_cell_atlas_coords(cell + Vector2i.UP * i).y)] = true
				rows[walls.get_cell_source_id(cell + Vector2i.UP * 3)] = true
		check_equal(rows.keys(), [[2, 1], 0], "a foot, a face and something above")
		var ornaments := layer_named(node, "Ornaments")
		var below := ornaments.get_used_cells_by_id(0, BANNER_TOP).map(
			func(c): return c + Vector2i.DOWN
		)
		check_equal(
			Fixtures.sorted(below),
			Fixtures.sorted(ornaments.get_used_cells_by_id(0, BANNER_BOTTOM))
		)
		await physics_frames()


func test_layers_keep_their_tile_set_order_z_index_and_y_sort_and_brushes_go_on_top():
	var scene := crypt_scene()
	scene.z_index = 2
	scene.get_node("Floor").z_index = -3
	scene.get_node("Walls").y_sort_enabled = true
	var own: TileSet = scene.get_node("Ornaments").tile_set.duplicate()
	scene.get_node("Ornaments").tile_set = own
	var node := with_example(scene, {}, {door = crypt().door, decor = crypt().decor})
	node.generate()
	var layers := painted_layers(node)
	check_equal(
		layers.map(func(l): return str(l.name)), ["Floor", "Walls", "Ornaments", "Decor", "Doors"]
	)
	check_equal(layers.map(func(l): return l.z_index), [-1, 2, 2, 2, 2])
	check_equal(layers.slice(0, 3).map(func(l): return l.y_sort_enabled), [false, true, false])
	check_equal(layers[2].tile_set, own)
	check(node.get_node("Layer").y_sort_enabled, "the walls can sort with the player")
	check_equal(
		Fixtures.sorted(layers[4].get_used_cells()), Fixtures.sorted(node.get_map().get_doors())
	)
	node.clear()
	check(not node.get_node("Layer").y_sort_enabled)
	check_equal(painted_layers(node), [])


func test_the_generators_own_layers_are_painted_if_they_are_named_like_the_examples():
	var node: MapGenerator = Fixtures.with(
		MapGenerator.new(), TALL.merged({generate_on_ready = false})
	)
	var scene := crypt_scene()
	for layer in scene.get_children():
		Fixtures.layer(node, layer.tile_set).name = layer.name
	node.theme = Fixtures.theme({example = Fixtures.pack(scene)})
	add_child(node)
	node.generate()
	check_equal(painted_layers(node), node.get_children() + [layer_named(node, "StandInDoors")])
	check_collision(node)


func test_a_legacy_tile_map_teaches_the_same_and_no_script_of_an_example_runs():
	var scene := crypt_scene()
	var legacy: Node = ClassDB.instantiate("TileMap")
	legacy.tile_set = scene.get_child(0).tile_set
	for layer: TileMapLayer in scene.get_children():
		legacy.add_layer(-1)
		for cell in layer.get_used_cells():
			legacy.set_cell(layer.get_index(), cell, 0, layer.get_cell_atlas_coords(cell))
	var packed := Fixtures.pack(
		legacy, "extends TileMap\nfunc _init(): Engine.set_meta('ran', true)"
	)
	Engine.remove_meta("ran")
	var nodes := [with_example(scene), Fixtures.generator(self, TALL)]
	nodes[1].theme = Fixtures.theme({example = packed})
	nodes.map(func(node): node.generate())
	check_equal(Fixtures.tiles_of(nodes[1]), Fixtures.tiles_of(nodes[0]))
	check(not Engine.has_meta("ran"))


func test_a_moved_or_mirrored_layer_is_read_where_it_is_seen():
	var scene := crypt_scene()
	var floors: TileMapLayer = scene.get_node("Floor")
	var seen := floors.duplicate()
	floors.clear()
	floors.position.x = 48
	floors.scale.x = -1
	for cell in seen.get_used_cells():
		var flipped := TileSetAtlasSource.TRANSFORM_FLIP_H
		floors.set_cell(Vector2i(2 - cell.x, cell.y), 0, seen.get_cell_atlas_coords(cell), flipped)
	seen.free()
	var nodes := [with_example(scene), with_example(crypt_scene())]
	nodes.map(func(node): node.generate())
	check_equal(Fixtures.tiles_of(nodes[0]), Fixtures.tiles_of(nodes[1]))


func test_an_isometric_example_is_read_on_its_own_lattice():
	for layout in [TileSet.TILE_LAYOUT_STACKED, TileSet.TILE_LAYOUT_DIAMOND_DOWN]:
		var shape := {tile_shape = TileSet.TILE_SHAPE_ISOMETRIC, tile_layout = layout}
		var node := Fixtures.generator(self, {wall_thickness = 2}, Fixtures.tile_set(shape))
		var square := box(node.get_node("Layer").tile_set)
		var room: TileMapLayer = Fixtures.with(TileMapLayer.new(), {tile_set = square.tile_set})
		for cell in square.get_used_cells():
			room.set_cell(node.cell_to_layer(cell), 0, square.get_cell_atlas_coords(cell))
		square.free()
		node.generate()
		var guessed := Fixtures.tiles_of(node)
		node.theme = Fixtures.theme({example = Fixtures.pack(room)})
		check_equal(node.generate(), OK)
		check_equal(Fixtures.tiles_of(node), guessed)


func test_without_collision_the_walls_are_told_by_their_shape_and_still_stop_a_body():
	var tile_set := Fixtures.tile_set()
	var node := with_example(box(tile_set, true))
	node.generate()
	var by_collision := node.theme.read_example()
	tile_set.remove_physics_layer(0)
	check_equal(node.theme.read_example(), by_collision)
	check_equal(node.generate(), OK)
	check_collision(node)


func test_a_floor_brush_says_which_tiles_are_floor():
	var tile_set := Fixtures.tile_set()
	tile_set.remove_physics_layer(0)
	var halves: TileMapLayer = Fixtures.with(TileMapLayer.new(), {tile_set = tile_set})
	for cell: Vector2i in cells_in(Rect2i(0, 0, 8, 6)):
		halves.set_cell(cell, 0, Fixtures.FLOOR if cell.x < 4 else Fixtures.WALL)
	var look := Fixtures.theme(
		{example = Fixtures.pack(halves), floor = Fixtures.brush([Fixtures.WALL])}
	)
	check_equal(
		[look.read_example()[Vector2i(0, 0)], look.read_example()[Vector2i(7, 0)]],
		[&"wall", &"floor"]
	)


func test_unusable_examples_are_refused_by_name():
	var far := box(Fixtures.tile_set())
	far.set_cell(Vector2i(30000, 30000), 0, Fixtures.WALL)
	var hexagons := box(Fixtures.tile_set({tile_shape = TileSet.TILE_SHAPE_HEXAGON}))
	for case in [[Node2D.new(), "no tiles"], [far, "at most 1024"], [hexagons, "hexagons"]]:
		expect_logged(case[1])
		var node := with_example(case[0])
		check_equal(node.generate(), ERR_INVALID_PARAMETER)
		check("example of theme" in node.get_last_error(), node.get_last_error())


func test_a_scene_that_is_packed_anew_is_read_anew():
	var node := with_example(box(Fixtures.tile_set()))
	node.generate()
	var room: TileMapLayer = node.theme.example.instantiate()
	for cell in room.get_used_cells_by_id(0, Fixtures.FLOOR):
		room.set_cell(cell, 0, Vector2i(5, 0))
	node.theme.example.pack(room)
	room.free()
	node.generate()
	check_equal(Fixtures.tiles_of(node)[node.get_map().get_start()], [[0, Vector2i(5, 0), 0]])


func test_edits_and_async_give_the_tiles_of_a_fresh_map():
	var node := Fixtures.generator(self, TALL.merged({theme = crypt(), lock_count = 1}))
	var twin := Fixtures.generator(self, TALL.merged({theme = crypt(), lock_count = 1}))
	node.generate()
	twin.generate_async()
	await twin.request_ended
	check_equal(Fixtures.tiles_of(twin), Fixtures.tiles_of(node))
	var map := node.get_map()
	map.unlock(0)
	for cell in Fixtures.cells_of(map, [GeneratedMap.CELL_WALL]).slice(0, 400, 7):
		map.set_cell(cell, GeneratedMap.CELL_FLOOR)
	check(Fixtures.tiles_of(twin) != Fixtures.tiles_of(node))
	await frames()
	twin.load_state(node.save_state())
	check_equal(Fixtures.tiles_of(twin), Fixtures.tiles_of(node))


func test_a_lock_with_no_brush_stops_a_body_until_it_is_opened():
	var node := with_example(crypt_scene(), {lock_count = 1})
	node.generate()
	var door := node.cell_to_global(node.get_map().get_locks()[0].doors[0])
	check(Fixtures.is_solid_at(self, door))
	node.get_map().unlock(0)
	await physics_frames(2)
	check(not Fixtures.is_solid_at(self, door))


func test_zones_mix_an_example_with_brushes_either_way_round():
	var plain := Fixtures.theme({tile_set = Fixtures.tile_set()})
	var learned := Fixtures.theme({example = crypt().example})
	for themes in [[plain, learned], [learned, plain]]:
		var caves := Fixtures.zone({algorithm = MapGenerator.ALGORITHM_CAVES, theme = themes[1]})
		var settings := {theme = themes[0], zones = [Fixtures.zone({}), caves], max_rooms = 4}
		var node := Fixtures.generator(self, settings.merged(TALL))
		node.generate()
		check_collision(node)
		var zones := layer_named(node, "Floor").get_used_cells().map(node.get_map().get_zone_at)
		check_equal(zones.count(themes.find(learned)), zones.size())
		node.free()


func test_chunks_meet_without_seams_also_after_digging_at_a_border():
	set_up({theme = Fixtures.theme({example = crypt().example})})
	await frames(2)
	for x in range(-5, 6):
		streamer.set_cell(Vector2i(x, 0), GeneratedMap.CELL_FLOOR)
	var found := tiles()
	var wrong := []
	for cell: Vector2i in cells_in(Rect2i(-SIZE, -SIZE + 3, 3 * SIZE, 3 * SIZE - 6)):
		var height := range(3).find_custom(
			func(i): return streamer.is_walkable(cell + Vector2i.DOWN * i)
		)
		var stack: Array = found.get(cell, []).map(func(tile): return tile[0])
		if height > 0 and (stack.is_empty() or stack[0].y != 3 - height):
			wrong.append(cell)
		var below: Array = found.get(cell + Vector2i.DOWN, []).map(func(tile): return tile[0])
		if (BANNER_TOP in stack) != (BANNER_BOTTOM in below):
			wrong.append(cell)
	check_equal(wrong, [])
	check(found.size() > 1000)
