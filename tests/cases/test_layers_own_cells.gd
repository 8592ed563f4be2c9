extends "res://support/streamer_case.gd"
## What was on a layer before the map stays or comes back, and a duplicate doubles nothing.

const OWN := Vector2i(5, 0)
const ON_A_CHILD := """extends TileMapLayer
func _update_cells(_coords: Array[Vector2i], _forced: bool) -> void:
	pass
"""


func painted(area: Rect2i, settings := {}, tiles := Fixtures.tile_set()) -> TileMapLayer:
	generator = Fixtures.generator(self, settings.merged({theme = plain_theme(tiles)}), tiles)
	var layer: TileMapLayer = generator.get_node("Layer")
	for coords in cells_in(area):
		layer.set_cell(coords, 0, OWN)
	return layer


func own_cells(layer: TileMapLayer) -> Array:
	return Fixtures.sorted(layer.get_used_cells_by_id(0, OWN))


## Checks that the layer has the current map, and its own cells wherever that has none.
func check_beside_map(node: MapGenerator, area: Rect2i) -> void:
	var layer: TileMapLayer = node.get_node("Layer")
	var kinds := [GeneratedMap.CELL_FLOOR, GeneratedMap.CELL_WALL, GeneratedMap.CELL_DOOR]
	var left := {}
	for coords in cells_in(area):
		left[coords] = true
	var covered := Fixtures.cells_of(node.get_map(), kinds)
	for cell: Vector2i in covered:
		left.erase(node.cell_to_layer(cell))
	check_equal(own_cells(layer), Fixtures.sorted(left.keys()))
	check_equal(layer.get_used_cells().size(), left.size() + covered.size())


func check_as_painted(layer: TileMapLayer, area: Rect2i) -> void:
	check_equal(own_cells(layer), Fixtures.sorted(cells_in(area)))
	check_equal(layer.get_used_cells().size(), area.get_area())


func door_theme(root: Node2D) -> MapGenTheme:
	var tiles := Fixtures.tile_set()
	var scenes := TileSetScenesCollectionSource.new()
	root.add_to_group("door", true)
	scenes.create_scene_tile(Fixtures.pack(root), 1)
	tiles.add_source(scenes, 1)
	var door := Fixtures.brush([], {mode = MapGenBrush.MODE_SCENE, source_id = 1, scene_id = 1})
	return Fixtures.with(plain_theme(tiles), {door = door})


func doors_under(node: Node) -> Array:
	return get_tree().get_nodes_in_group("door").filter(node.is_ancestor_of)


func test_cells_stay_beside_each_map_and_come_back_with_clear():
	var area := Rect2i(-40, -5, 110, 60)
	for shape in [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_ISOMETRIC]:
		var layer := painted(area, {}, Fixtures.tile_set({tile_shape = shape}))
		for map_seed in 4:
			generator.seed = map_seed
			generator.map_width = 90 - 12 * map_seed
			if map_seed % 2 == 0:
				generator.generate()
			else:
				generator.generate_async()
				await generator.request_ended
			check_beside_map(generator, area)
		generator.clear()
		check_as_painted(layer, area)


func test_a_cancelled_map_gives_the_cells_back():
	var area := Rect2i(-5, -5, 60, 50)
	var layer := painted(area, {frame_budget_ms = 0.01})
	generator.generate_async()
	await until(func(): return layer.get_used_cells_by_id(0, Fixtures.FLOOR))
	generator.cancel()
	check_as_painted(layer, area)


func test_digging_covers_more_cells():
	var area := Rect2i(0, 0, 48, 40)
	var layer := painted(area)
	generator.generate()
	for x in range(1, 47):
		generator.get_map().set_cell(Vector2i(x, 1), GeneratedMap.CELL_FLOOR)
	check_beside_map(generator, area)
	generator.clear()
	check_as_painted(layer, area)


func test_a_moving_window_erases_none():
	viewer = attach(Node2D.new(), self)
	var settings := {map_width = 200, loop_ratio = 0.0, paint_radius = 1, paint_viewer = viewer}
	var layer := painted(Rect2i(-5, -5, 60, 60), settings)
	generator.generate()
	var kept := own_cells(layer)
	viewer.position.x = 190 * 16
	await frames(40)
	check_equal(own_cells(layer), kept)


func test_what_the_game_paints_on_a_map_goes_with_it():
	var layer := painted(Rect2i())
	generator.generate()
	layer.set_cell(generator.get_map().get_start(), 0, OWN)
	layer.set_cell(Vector2i(-3, 0), 0, OWN)
	generator.clear()
	check_as_painted(layer, Rect2i(-3, 0, 1, 1))


func test_a_duplicate_and_a_later_generator_know_the_cells():
	var area := Rect2i(-5, -5, 60, 50)
	var layer := painted(area)
	generator.generate()
	for generates in [false, true]:
		var copy: MapGenerator = attach(generator.duplicate(), self, {seed = 5})
		if generates:
			copy.generate()
			check_beside_map(copy, area)
		copy.clear()
		check_as_painted(copy.get_node("Layer"), area)
	layer.reparent(self)
	generator.free()
	var next := Fixtures.generator(self, {floor_layer = layer, theme = plain_theme(layer.tile_set)})
	next.generate()
	next.clear()
	check_as_painted(layer, area)


func test_a_baked_map_does_not_show_through():
	var area := Rect2i(-5, -5, 60, 50)
	var layer := painted(area)
	generator.set_meta("_map_generator_bake", {})
	generator.generate()
	check_equal(own_cells(layer), [])
	generator.clear()
	check_as_painted(layer, area)


func test_a_world_covers_only_what_its_chunks_paint():
	var area := Rect2i(-30, 0, 60, 10)
	var layer := painted(area, {algorithm = MapGenerator.ALGORITHM_CAVES})
	add_streamer({load_radius = 0})
	var is_free := func(cell: Vector2i) -> bool:
		var is_loaded := streamer.is_chunk_loaded(streamer.cell_to_chunk(cell))
		return not is_loaded or streamer.get_cell(cell) == GeneratedMap.CELL_EMPTY
	for map_seed in 2:
		generator.seed = map_seed
		generator.generate()
		streamer.load_now()
		check(own_cells(layer).size() < area.get_area())
		check_equal(own_cells(layer), Fixtures.sorted(cells_in(area).filter(is_free)))
	generator.clear()
	check_as_painted(layer, area)


func test_a_hand_painted_scene_tile_lives_through_maps():
	var theme := door_theme(Node2D.new())
	generator = Fixtures.generator(self, {theme = theme}, theme.tile_set)
	generator.get_node("Layer").set_cell(Vector2i(-4, 0), 1, Vector2i.ZERO, 1)
	await frames(2)
	var own := doors_under(generator)
	generator.generate()
	generator.generate()
	generator.clear()
	await frames(2)
	check_equal(own.size(), 1)
	check_equal(doors_under(generator), own)


func test_a_duplicate_has_each_scene_tile_once():
	var theme := door_theme(Fixtures.with(Node2D.new(), {position = Vector2(3, 20)}))
	generator = Fixtures.generator(self, {theme = theme})
	attach(Node2D.new(), generator.get_node("Layer"), {name = "Prop"})
	generator.generate()
	generator.get_map().set_cell(Vector2i.ONE, GeneratedMap.CELL_DOOR)
	await frames(2)
	var doors := doors_under(generator)
	doors[0].position += Vector2(50, 5)
	var copy := generator
	for _round in 2:
		copy = attach(copy.duplicate(), self)
		await frames(2)
		check_equal(doors_under(copy).size(), doors.size())
	copy.generate()
	check_equal(doors_under(copy).size(), doors.size() - 1)
	copy.clear()
	check_equal(doors_under(copy), [])
	check(copy.has_node("Layer/Prop"))


func test_a_chunk_with_the_layers_script_has_its_material_settings():
	var layer := painted(Rect2i())
	layer.set_script(Fixtures.script(ON_A_CHILD))
	layer.material = CanvasItemMaterial.new()
	add_streamer()
	generator.generate()
	streamer.load_now()
	var chunk: TileMapLayer = layer.get_node("Chunk_0_0")
	check_equal([chunk.material, chunk.use_parent_material], [layer.material, false])
	layer.material = null
	await frames(2)
	check_equal(chunk.material, null)


func test_a_painted_rooms_walls_are_backed_in_any_zone():
	var open_tiles := Fixtures.tile_set()
	var ghostly: MapGenTheme = Fixtures.with(
		plain_theme(open_tiles), {wall = Fixtures.brush([OWN])}
	)
	var room := Fixtures.painted_hall(7).instantiate()
	var wall: TileData = room.get_node("Painted").tile_set.get_source(0).get_tile_data(
		Fixtures.WALL, 0
	)
	wall.set_collision_polygon_points(0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(0, -5)])
	var zones := [
		Fixtures.zone({zone_name = "open", theme = ghostly}),
		Fixtures.zone({zone_name = "solid", theme = plain_theme(open_tiles)})
	]
	var prefab := Fixtures.prefab({scene = Fixtures.pack(room), min_count = 4, max_count = 4})
	var settings := {map_width = 80, map_height = 60, theme = ghostly, zones = zones}
	generator = Fixtures.generator(self, settings.merged({prefabs = [prefab]}), open_tiles)
	check_equal(generator.generate(), OK)
	var walls := 0
	for tiles: TileMapLayer in generator.find_children("Painted", "", true, false):
		for coords in tiles.get_used_cells_by_id(0, Fixtures.WALL):
			walls += 1
			check(Fixtures.is_solid_at(self, tiles.to_global(tiles.map_to_local(coords))))
	check(walls > 0)
