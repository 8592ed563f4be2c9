extends "res://support/fight_case.gd"
## viewer_group, on each node that has a viewer.

const PLAYERS := &"players"


func add_player(position: Vector2) -> Node2D:
	var player: Node2D = attach(Node2D.new(), self, {position = position})
	player.add_to_group(PLAYERS)
	return player


func wall_near(level: Object, cell: Vector2i) -> Vector2i:
	var cells := cells_in(Rect2i(cell, Vector2i.ONE).grow(10))
	return cells.filter(func(it): return level.get_cell(it) == GeneratedMap.CELL_WALL)[0]


func test_a_world_has_walls_and_fog_around_each_player_until_that_one_leaves():
	generator = Fixtures.generator(self, {algorithm = MapGenerator.ALGORITHM_CAVES})
	var settings := {viewer_group = PLAYERS, load_radius = 0}
	var streamer: MapGenStreamer = attach(MapGenStreamer.new(), generator, settings)
	var fog: MapGenFog = attach(MapGenFog.new(), streamer, {viewer_group = PLAYERS})
	generator.generate()
	var chunks := [Vector2i(5, 0), Vector2i(-200, 90)]
	var cells := chunks.map(func(it): return it * 32 + streamer.get_chunk(it).get_rooms()[0].center)
	var players := cells.map(func(cell): return add_player(streamer.cell_to_global(cell)))
	streamer.load_now()
	await physics_frames(2)
	for index in 2:
		var wall := wall_near(streamer, chunks[index] * 32 + Vector2i(16, 16))
		check(Fixtures.is_solid_at(self, streamer.cell_to_global(wall)))
		check(fog.is_cell_visible(cells[index]) and streamer.is_explored(cells[index]))
	players[1].free()
	streamer.load_now()
	check_equal(chunks.map(streamer.is_chunk_loaded), [true, false])
	check_equal(cells.map(fog.is_cell_visible), [true, false])


func test_a_second_streamer_adds_its_viewer_and_takes_over_only_from_a_freed_one():
	generator = Fixtures.generator(self, {generate_on_ready = true})
	var streamers := []
	for x in [0, 10]:
		var settings := {viewer = add_player(Vector2(x * 32 * 16 + 8, 8)), load_radius = 0}
		streamers.append(attach(MapGenStreamer.new(), generator, settings))
	await until(func(): return [Vector2i.ZERO, Vector2i(10, 0)].all(streamers[0].is_chunk_loaded))
	expect_logged("viewer_group")
	check(streamers[1].load_state(streamers[0].save_state()) != OK)
	streamers[0].queue_free()
	await until(streamers[1].is_chunk_loaded.bind(Vector2i(10, 0)))


func test_paint_radius_paints_around_each_player():
	var large := {map_width = 300, map_height = 300, algorithm = MapGenerator.ALGORITHM_CAVES}
	generator = Fixtures.generator(self, large.merged({paint_radius = 16, viewer_group = PLAYERS}))
	var cells := [Vector2i(30, 30), Vector2i(270, 270)]
	for cell in cells:
		add_player(Vector2(cell) * 16)
	generator.generate()
	var tiles := Fixtures.tiles_of(generator)
	check(cells.all(func(cell): return wall_near(map, cell) in tiles))
	check(wall_near(map, Vector2i(150, 150)) not in tiles)


func test_a_tracker_enters_a_room_with_the_first_player_and_leaves_with_the_last():
	await set_up()
	tracker.viewer_group = PLAYERS
	var second := add_player(generator.cell_to_global(room.center))
	await stand_at(room.center)
	check_equal([events(), things.get_child_count()], [["entered"], ENEMIES_PER_ROOM])
	await stand_at(map.get_start())
	var start := map.get_room_at(map.get_start())
	check_equal([heard.back(), tracker.get_room().id], [["entered", start.id], start.id])
	check(map.is_room_sealed(room.id) and map.is_room_sealed(start.id))
	second.free()
	await frames(2)
	check_equal([heard.back(), map.is_room_sealed(room.id)], [["exited", room.id], false])
