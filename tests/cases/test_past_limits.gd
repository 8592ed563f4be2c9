extends "res://support/streamer_case.gd"
## Maps that need more than the engine has room for, and worlds that are shifted far.

const TRIANGLE := [Vector2(-8, -8), Vector2(8, -8), Vector2(0, 7)]


func occluding_tiles() -> TileSet:
	var tiles := Fixtures.tile_set()
	tiles.add_occlusion_layer()
	var wall: TileData = tiles.get_source(0).get_tile_data(Fixtures.WALL, 0)
	for index in 5:
		wall.add_occluder_polygon(0)
		var polygon: OccluderPolygon2D = Fixtures.with(
			OccluderPolygon2D.new(), {polygon = TRIANGLE}
		)
		wall.set_occluder_polygon(0, index, polygon)
	return tiles


## A scene that counts as `size` canvas items, and frees all but its root as it is made.
func heavy_scene(size: int) -> PackedScene:
	var root := Node2D.new()
	for index in size - 1:
		root.add_child(Node2D.new())
	var source := "extends Node2D\nfunc _notification(what):\n"
	source += "\tif what == NOTIFICATION_SCENE_INSTANTIATED:\n"
	source += "\t\tfor child in get_children(): child.free()"
	return Fixtures.pack(root, source)


func canvas_item_limit() -> int:
	return 4_000_000 if Engine.get_version_info().hex >= 0x040500 else 250_000


func collider_at(cell: Vector2i) -> Object:
	var query := PhysicsPointQueryParameters2D.new()
	query.position = generator.cell_to_global(cell) + Vector2(0.3, 0.1)
	var hits := generator.get_world_2d().direct_space_state.intersect_point(query)
	return hits[0].collider if hits else null


func check_collision_in(area: Rect2i) -> void:
	var is_wrong := func(cell: Vector2i) -> bool:
		var kind := generator.get_map().get_cell(cell)
		var is_open := kind == GeneratedMap.CELL_FLOOR or kind == GeneratedMap.CELL_DOOR
		return is_open == (collider_at(cell) != null)
	check_equal(cells_in(area).filter(is_wrong), [])


## The slowest test here, with 260,000 tiles that each need a shape.
func test_every_wall_collides_past_the_limit_on_shapes():
	var tiles := Fixtures.tile_set()
	var wall: TileData = tiles.get_source(0).get_tile_data(Fixtures.WALL, 0)
	wall.set_collision_polygon_points(0, 0, TRIANGLE)
	var settings := {map_width = 512, map_height = 512, fill_solid = true}
	generator = Fixtures.generator(self, settings.merged({theme = plain_theme(tiles)}), tiles)
	check_equal(generator.generate(), OK)
	var layer: TileMapLayer = generator.get_node("Layer")
	var map := generator.get_map()
	check(not layer.collision_enabled, "the map is past the limit")
	check(Fixtures.is_solid_at(self, generator.cell_to_global(Vector2i(511, 511))))
	await get_tree().physics_frame
	for cell in [map.get_start(), map.get_exit()]:
		check_collision_in(Rect2i(cell, Vector2i.ONE).grow(12).intersection(layer.get_used_rect()))
	check(collider_at(Vector2i.ZERO) is TileMapLayer)

	map.set_cell(Vector2i(509, 509), GeneratedMap.CELL_FLOOR)
	await frames(3)
	await get_tree().physics_frame
	check_collision_in(Rect2i(504, 504, 8, 8))
	generator.clear()
	check(layer.collision_enabled)
	check(not Fixtures.is_solid_at(self, generator.cell_to_global(Vector2i(511, 511))))


func test_walls_near_the_viewer_or_else_the_camera_cast_shadows():
	var tiles := occluding_tiles()
	var settings := {map_width = 520, map_height = 100, fill_solid = true}
	generator = Fixtures.generator(self, settings.merged({theme = plain_theme(tiles)}), tiles)
	generator.generate()
	var near: TileMapLayer = generator.get_node("Layer/Occluders")
	var casts_shadow := func(x: int) -> bool: return near.get_cell_source_id(Vector2i(x, 0)) == 0
	check(near.occlusion_enabled and casts_shadow.call(generator.get_map().get_start().x))
	attach(Camera2D.new(), self, {position = Vector2(8, 8)})
	await frames(3)
	check_equal([0, 519].map(casts_shadow), [true, false])
	generator.paint_viewer = attach(Node2D.new(), self, {position = Vector2(519 * 16, 8)})
	await frames(3)
	check_equal([0, 519].map(casts_shadow), [false, true])


func test_scene_tiles_near_the_viewer_take_the_place_of_far_ones():
	var tiles := Fixtures.tile_set()
	var scenes := TileSetScenesCollectionSource.new()
	scenes.create_scene_tile(heavy_scene(canvas_item_limit() / 5000), 1)
	tiles.add_source(scenes, 1)
	var wall := Fixtures.brush([], {mode = MapGenBrush.MODE_SCENE, source_id = 1, scene_id = 1})
	viewer = attach(Node2D.new(), self, {position = Vector2(1299 * 16, 8)})
	var settings := {
		algorithm = MapGenerator.ALGORITHM_CAVES,
		map_width = 1300,
		map_height = 14,
		fill_solid = true,
		paint_viewer = viewer,
		theme = Fixtures.with(plain_theme(tiles), {wall = wall})
	}
	generator = Fixtures.generator(self, settings, tiles)
	expect_logged("more canvas items than")
	generator.generate()
	var layer: TileMapLayer = generator.get_node("Layer")
	var has_wall := func(x: int) -> bool: return layer.get_cell_source_id(Vector2i(x, 0)) == 1
	check_equal([0, 1299].map(has_wall), [false, true])
	viewer.position.x = 0
	await frames(3)
	check(has_wall.call(0))


func test_spawns_past_the_limit_follow_the_viewer():
	viewer = attach(Node2D.new(), self)
	var settings := {
		algorithm = MapGenerator.ALGORITHM_CAVES,
		map_width = 900,
		map_height = 20,
		paint_viewer = viewer,
		spawn_rules = [Fixtures.rule({count = 520, scene = heavy_scene(canvas_item_limit() / 500)})]
	}
	generator = Fixtures.generator(self, settings)
	expect_logged("more canvas items than")
	generator.generate()
	for x in [0, 899]:
		viewer.position.x = x * 16
		var near := generator.get_map().get_spawns().filter(
			func(it): return absi(it.cell.x - x) < 60
		)
		check(near)
		await until(func(): return near.all(func(it): return coins().has(it.id)), 20)
	check(Fixtures.is_solid_at(self, generator.cell_to_global(first_wall())), "all is painted")


func test_every_spawn_appears_while_the_engine_has_room():
	var count := 520 if canvas_item_limit() > 250_000 else 490
	var settings := {
		algorithm = MapGenerator.ALGORITHM_CAVES,
		map_width = 900,
		map_height = 20,
		spawn_rules = [Fixtures.rule({count = count, scene = heavy_scene(500)})]
	}
	generator = Fixtures.generator(self, settings)
	generator.generate()
	check_equal(coins().size(), count)


func first_wall() -> Vector2i:
	return Fixtures.cells_of(generator.get_map(), [GeneratedMap.CELL_WALL])[0]


func check_exact_around(corner: Vector2i) -> void:
	var origin := streamer.cell_to_global(corner)
	var chunk := streamer.cell_to_chunk(corner)
	var layers := generator.find_children("Chunk_%d_%d" % [chunk.x, chunk.y], "", true, false)
	var layer: TileMapLayer = layers[-1]
	for cell in cells_in(Rect2i(0, 0, 5, 5)):
		var middle := layer.to_global(layer.map_to_local(generator.cell_to_layer(cell)))
		check_equal(streamer.cell_to_global(corner + cell), middle)
		for nudge in [Vector2(2, 1), Vector2(-2, -1)]:
			check_equal(streamer.global_to_cell(middle + nudge), corner + cell)
	check(origin.length() < 2000 and coins())
	for coin: Node2D in coins().values():
		check_equal(coin.global_position, streamer.cell_to_global(coin.get_meta("spawn").cell))


func test_a_shifted_world_is_exact_on_every_grid():
	var shapes := [
		{},
		{tile_size = Vector2i(17, 17)},
		{tile_shape = TileSet.TILE_SHAPE_ISOMETRIC, tile_size = Vector2i(32, 16)},
		{tile_shape = TileSet.TILE_SHAPE_HEXAGON}
	]
	for shape: Dictionary in shapes:
		var settings := {theme = plain_theme(Fixtures.tile_set(shape)), generate_on_ready = false}
		set_up(settings, {load_radius = 0})
		var corner := Vector2i(1_000_001, -700_003) * SIZE
		generator.position = -streamer.cell_to_global(corner)
		viewer.position = streamer.cell_to_global(corner + Vector2i(5, 5))
		generator.generate()
		streamer.load_now()
		check_exact_around(corner)
		generator.position += Vector2(256, -128)
		viewer.position += Vector2(256, -128)
		streamer.load_now()
		check_exact_around(corner)
		generator.free()


func test_an_item_of_a_shifted_world_follows_whoever_picks_it_up():
	set_up({position = Vector2(-3.2e7, 0)}, {load_radius = 0})
	streamer.load_now()
	var coin: Node2D = coins().values()[0]
	var place := coin.global_position
	coin.reparent(viewer)
	viewer.position.x += 5
	check_equal(coin.global_position, place + Vector2(5, 0))
