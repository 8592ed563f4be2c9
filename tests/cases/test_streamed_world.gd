extends "res://support/streamer_case.gd"
## What an endless world looks like in the scene, and what it remembers.

## Its cells are past 32,767, where a TileMapLayer's own coordinates wrap.
const FAR := Vector2i(2000, -1700)


func blob_settings():
	var theme = {tile_set = Fixtures.terrain_tile_set(Fixtures.blob_patterns())}
	theme.merge({floor = Fixtures.terrain_brush(0), wall = Fixtures.terrain_brush(1)})
	return {theme = Fixtures.theme(theme)}


## The cells whose tile is missing, extra, of the wrong terrain or at odds with a side neighbour.
func wrong_tiles():
	var wrong = []
	var seen = {}
	for layer in generator.find_children("*", "TileMapLayer", true, false):
		for coords in layer.get_used_cells():
			var cell = streamer.global_to_cell(layer.to_global(layer.map_to_local(coords)))
			seen[cell] = layer.get_cell_tile_data(coords)
	for chunk in loaded():
		for cell in cells_in(Rect2i(chunk * SIZE, Vector2i(SIZE, SIZE))):
			var data = seen.get(cell)
			var is_right = (data.terrain if data else -1) == [-1, 0, 1, 0][streamer.get_cell(cell)]
			for side in [0, 2, 4, 6] if data and data.terrain == 1 else []:
				var is_joined = data.get_terrain_peering_bit(Fixtures.BITS[side]) == 1
				is_right = (
					is_right and is_joined != streamer.is_walkable(cell + Fixtures.RING[side])
				)
			if not is_right:
				wrong.append(cell)
	return wrong


func test_autotiling_has_no_seam_near_or_far_and_after_digging_on_a_corner():
	set_up(blob_settings())
	for chunk in [Vector2i.ZERO, FAR]:
		jump_to(chunk)
		check_equal(wrong_tiles(), [])
		for corner in [chunk * SIZE, (chunk + Vector2i(2, 1)) * SIZE]:
			for kind in [GeneratedMap.CELL_FLOOR, GeneratedMap.CELL_WALL]:
				check_equal(streamer.set_cell(corner, kind), OK)
				check_equal(wrong_tiles(), [], str(corner))


func test_any_order_of_loading_paints_the_same_tiles():
	set_up()
	var scenes = []
	for way in [[], [Vector2i(3, 0), Vector2i(2, 0)], [Vector2i(-3, -4), Vector2i(-1, -2)]]:
		generator.generate()
		way.map(jump_to)
		jump_to(Vector2i.ZERO)
		var all = tiles()
		scenes.append(
			cells_in(Rect2i(-SIZE, -SIZE, SIZE * 3, SIZE * 3)).map(func(c): return all.get(c))
		)
	check(scenes[0].count(null) < SIZE * SIZE * 3)
	check_equal(scenes[1], scenes[0])
	check_equal(scenes[2], scenes[0])


func test_build_chunk_is_data_only_and_depends_on_the_recipe_alone():
	generator = Fixtures.with(MapGenerator.new(), {algorithm = MapGenerator.ALGORITHM_CAVES})
	add_streamer()
	var build = func(): return streamer.build_chunk(Vector2i(-3, 2)).to_ascii()
	var first = build.call()
	check_equal([heard, generator.get_child_count(true)], [[], 1])
	check_equal(streamer.build_chunk(Vector2i.MAX), null)
	add_child(generator)
	var chunk = streamer.build_chunk(Vector2i(-3, 2))
	check_equal(chunk.get_size(), Vector2i(SIZE, SIZE))
	var differs = func(c): return chunk.get_cell(c) != streamer.get_cell(c + Vector2i(-3, 2) * SIZE)
	check_equal(cells_in(Rect2i(0, 0, SIZE, SIZE)).filter(differs), [])
	streamer.set_cell(Vector2i(-3, 2) * SIZE, GeneratedMap.CELL_DOOR)
	check_equal(build.call(), first)
	generator.seed = 1
	check(build.call() != first)


func test_changes_survive_unloading_and_a_save():
	set_up()
	jump_to(Vector2i.ZERO)
	var ids = coins().keys()
	var door = Vector2i(-1, -1)
	streamer.set_cell(door, GeneratedMap.CELL_DOOR)
	streamer.set_door_open(door, true)
	streamer.remove_spawn(ids[0])
	streamer.mark_explored([door])
	check(not coins().has(ids[0]))
	# The handler finds the instance, even after a jump that empties the cache.
	var store = func(_coords):
		if coins().has(ids[1]):
			check_equal(streamer.set_spawn_state(ids[1], "seen"), OK)
	streamer.chunk_unloaded.connect(store)
	var scene = tiles()
	for x in 6:
		jump_to(Vector2i(100 + x * 10, 0))
	streamer.chunk_unloaded.disconnect(store)
	var save = streamer.save_state()

	for from_save in [false, true]:
		if from_save:
			Fixtures.with(generator, {seed = 9, algorithm = MapGenerator.ALGORITHM_GROWTH})
			streamer.chunk_size = 24
			generator.generate()
			check_equal(streamer.load_state(save), OK)
			check_equal([generator.seed, streamer.chunk_size], [0, SIZE])
		jump_to(Vector2i.ZERO)
		check_equal(tiles(), scene)
		check_equal(Fixtures.sorted(coins().keys()), Fixtures.sorted(ids.slice(1)))
		check(streamer.is_door_open(door) and streamer.is_explored(door))
		check_equal(streamer.get_spawn_state(ids[1]), "seen")


## A released save must open for good, so its file never changes.
func test_the_released_world_save_opens():
	set_up()
	var text := FileAccess.get_file_as_string("res://fixtures/world.json")
	check_equal(streamer.load_state(text), OK)
	jump_to(Vector2i.ZERO)
	check_equal([generator.seed, generator.depth, streamer.chunk_size], [-7, 2, 24])
	check(streamer.is_door_open(Vector2i(-1, -1)) and streamer.is_walkable(Vector2i(40_000, 3)))
	check_equal(streamer.get_cell(Vector2i(40_001, 3)), GeneratedMap.CELL_DOOR)
	check(streamer.is_explored(Vector2i(-1, -1)) and not streamer.is_explored(Vector2i(-2, -1)))
	check_equal(coins().size(), 9 * 3 - 1)
	check_equal(coins().keys().map(streamer.get_spawn_state).count("seen"), 1)
	check_equal(JSON.parse_string(streamer.save_state()).chunks, JSON.parse_string(text).chunks)


func test_bad_saves_and_edits_are_refused_and_change_nothing():
	set_up()
	jump_to(Vector2i.ZERO)
	var save = streamer.save_state()
	var map_save = attach(MapGenerator.new(), self).save_state()
	expect_logged("The save cannot be loaded")
	for text in [
		"", "{}", save.left(-9), save.replace('"chunk_size":20', '"chunk_size":21'), map_save
	]:
		check_equal(streamer.load_state(text), ERR_INVALID_DATA, text.left(40))
	expect_logged("no loaded spawn with id 5")
	check_equal(streamer.remove_spawn(5), ERR_DOES_NOT_EXIST)
	for outside in [Vector2i.MAX, Vector2i.MIN]:
		check_equal(streamer.get_cell(outside), GeneratedMap.CELL_EMPTY)
		check_equal(streamer.set_cell(outside, GeneratedMap.CELL_FLOOR), ERR_INVALID_PARAMETER)
		check("end of the world" in streamer.get_last_error())
	check_equal(streamer.save_state(), save)
	check_equal(streamer.load_state("\ufeff" + save + "\r\n"), OK)


func test_a_body_walks_across_borders_near_and_far():
	set_up()
	var navigation = attach(MapGenNavigation.new(), streamer)
	for chunk in [Vector2i.ZERO, FAR]:
		jump_to(chunk)
		await navigation.navigation_ready
		await check_walk(chunk - Vector2i.ONE, chunk + Vector2i.ONE)
	check(not is_on_mesh(streamer.cell_to_global(floor_in(Vector2i.ZERO))), "unloaded")


func test_navigation_keeps_up_with_chunks_that_load_within_a_small_budget():
	set_up({frame_budget_ms = 0.001})
	var navigation = attach(MapGenNavigation.new(), streamer)
	await navigation.navigation_ready
	viewer.position.x += SIZE * 16 * 4
	await until(func(): return loaded() == chunks_around(Vector2i(4, 0)), 20)
	await until(navigation.is_navigation_ready, 20)
	await check_walk(Vector2i(3, -1), Vector2i(5, 1))


func test_large_chunks_come_and_go_whole():
	set_up({}, {chunk_size = 70, load_radius = 0})
	streamer.load_now()
	var home = tiles()
	for x in [1e5, 8]:
		viewer.position.x = x
		streamer.load_now()
		check_equal(tiles().has(home.keys()[0]), x == 8)
	check_equal(tiles(), home)


func test_a_body_walks_across_borders_on_every_algorithm():
	set_up({room_min_size = 4, room_max_size = 7, grid_room_size = Vector2i(5, 4)})
	var navigation = attach(MapGenNavigation.new(), generator)
	for algorithm in Fixtures.unplanned_algorithms().filter(Fixtures.indoor_algorithms().has):
		generator.algorithm = algorithm
		generator.generate()
		await navigation.navigation_ready
		await check_walk(Vector2i(1, -1), Vector2i(-1, 1))


func check_walk(from, to):
	var walker = attach(Walker.new(), self, {position = streamer.cell_to_global(floor_in(from))})
	check(await walker.walk_to(streamer.cell_to_global(floor_in(to))), str(from))
	check_equal(walker.bumps, 0)
	walker.free()
	var row = cells_in(Rect2i(from * SIZE, Vector2i(SIZE, 2)))
	var is_solid = func(cell): return Fixtures.is_solid_at(self, streamer.cell_to_global(cell))
	check_equal(row.filter(is_solid), row.filter(func(c): return streamer.get_cell(c) == 2))


func test_fog_sees_across_borders_and_remembers():
	set_up()
	var fog = attach(MapGenFog.new(), streamer, {viewer = viewer, radius = 4})
	var corner = FAR * SIZE
	var room = cells_in(Rect2i(corner, Vector2i.ONE).grow(2))
	for cell in room:
		streamer.set_cell(cell, GeneratedMap.CELL_FLOOR)
	viewer.position = streamer.cell_to_global(corner)
	await until(func(): return room.all(fog.is_cell_visible))
	for x in 6:
		jump_to(Vector2i(x * 10, 0))
	check(not fog.is_cell_visible(corner))
	check(room.all(streamer.is_explored) and not streamer.is_explored(corner + Vector2i(5, 0)))


func test_fog_and_minimap_follow_a_viewer_that_jumps_far():
	set_up({frame_budget_ms = 0.001})
	var fog = attach(MapGenFog.new(), streamer, {viewer = viewer})
	var minimap = attach(MapGenMinimap.new(), streamer, {viewer = viewer, size = Vector2(80, 80)})
	await frames(2)
	var cell = floor_in(FAR * 10)
	viewer.position = streamer.cell_to_global(cell)
	await until(func(): return fog.is_cell_visible(cell))
	check_equal(minimap.local_to_cell(Vector2(40, 40)), cell)


func test_chunks_line_up_on_isometric_and_hexagonal_tiles():
	var shapes = TileSet.TILE_LAYOUT_DIAMOND_DOWN + 1
	for index in shapes + 1:
		var is_hexagon = index == shapes
		var shape = TileSet.TILE_SHAPE_HEXAGON if is_hexagon else TileSet.TILE_SHAPE_ISOMETRIC
		var theme = plain_theme(
			Fixtures.tile_set({tile_shape = shape, tile_layout = index % shapes})
		)
		set_up({theme = theme, position = Vector2(31, 7)}, {chunk_size = 18 if is_hexagon else 17})
		streamer.load_now()
		var all = tiles()
		var is_wrong = func(cell):
			var tile = [null, [[Fixtures.FLOOR, 0]], [[Fixtures.WALL, 0]]][streamer.get_cell(cell)]
			return all.get(cell) != tile
		check_equal(cells_in(Rect2i(-10, -10, 20, 20)).filter(is_wrong), [], str(index))
	streamer.chunk_size = 17
	expect_logged("must be even on hexagons")
	check_equal(generator.generate(), ERR_INVALID_PARAMETER)


func test_chunks_take_on_the_generators_layers():
	var walls = Fixtures.with(
		Fixtures.layer(self), {collision_enabled = false, y_sort_enabled = true}
	)
	set_up({wall_layer = walls})
	jump_to(Vector2i.ZERO)
	var layers = walls.get_children(true)
	check_equal([layers.size(), walls.get_child_count(), walls.get_used_cells()], [9, 0, []])
	check(layers.all(func(layer): return layer.y_sort_enabled and not layer.collision_enabled))
	var rows = layers.map(func(layer): return layer.position.y)
	check_equal(rows, Fixtures.sorted(rows), "drawn from back to front")


func test_painted_prefabs_come_and_go_with_their_chunks():
	var room = Fixtures.with(TileMapLayer.new(), {name = "Shrine", tile_set = Fixtures.tile_set()})
	for cell in cells_in(Rect2i(0, 0, 5, 5)):
		var is_floor = Rect2i(1, 1, 3, 3).has_point(cell)
		room.set_cell(cell, 0, Vector2i(5, 0) if is_floor else Fixtures.WALL)
	attach(Marker2D.new(), room, {name = "entrance", position = Vector2(40, 8)})
	room.add_to_group("shrines", true)
	set_up(
		{prefabs = [Fixtures.prefab({scene = Fixtures.pack(room), min_count = 0, max_count = 3})]}
	)
	for chunk in [Vector2i.ZERO, FAR]:
		jump_to(chunk)
		var shrines = get_tree().get_nodes_in_group("shrines")
		check(shrines.size() > 0)
		for shrine in shrines:
			var cell = streamer.global_to_cell(shrine.to_global(Vector2(40, 40)))
			var home = streamer.cell_to_chunk(cell)
			check(home in loaded())
			check_equal(
				streamer.get_chunk(home).get_room_at(cell - home * SIZE).get_cells().size(), 9
			)
