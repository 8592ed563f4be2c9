extends "res://support/test_case.gd"
## Side views in the engine: real bodies, tiles, errors, saves and worlds.

const Fixtures := preload("res://support/fixtures.gd")
const JumperBody := preload("res://playtest/jumper_body.gd")

const ROCK := Vector2i(0, 0)
const PLANK := Vector2i(1, 0)
const TOWER := [
	"##########",
	"#........+",
	"#........+",
	"#....#####",
	"#.===....#",
	"#........#",
	"+.===....#",
	"+........#",
	"##########",
]


func test_a_real_body_goes_to_the_exit_and_back_on_300_maps():
	var result := run_in_new_process("res://playtest/tours.gd", [300], ["--fixed-fps", "60"])
	check("300 tours, 0 faults" in result.output and "ERROR" not in result.output, result.output)


func test_a_bare_node_has_small_tiles_solid_rock_and_one_way_platforms():
	var generator := _generator()
	check_equal(generator.generate(), OK)
	check_equal(generator.cell_to_global(Vector2i.ONE), Vector2(24, 24))
	var map := generator.get_map()
	var body := JumperBody.new(generator.side_view, generator, map)
	add_child(body)
	await physics_frames(2)
	check(Fixtures.is_solid_at(self, generator.cell_to_global(map.get_start() + Vector2i.DOWN)))
	var platforms := map.get_feature_cells("platform")
	check(platforms, "there are platforms")
	for cell in platforms:
		var above := Transform2D(0, generator.cell_to_global(cell) - Vector2(0, 9))
		var below := above.translated(Vector2(0, 15))
		if map.is_standable(cell + Vector2i.UP) and map.is_walkable(cell + Vector2i.DOWN):
			check(body.test_move(above, Vector2(0, 4)), "%s holds from above" % cell)
			check(not body.test_move(below, Vector2(0, -14)), "%s lets pass from below" % cell)


func test_impossible_players_and_tiles_are_refused_and_the_old_map_stays():
	var generator := _generator()
	generator.generate()
	var map := generator.get_map()
	for case in [[{jump_speed = 100.0}, "climbs_ladders"], [{gravity = 0.0}, "gravity"]]:
		generator.side_view = Fixtures.with(MapGenJumper.new(), case[0])
		expect_logged(case[1])
		check(generator.generate() != OK and case[1] in generator.get_last_error(), case[1])
	check(generator.get_map() == map)
	for case in [
		[TileSet.TILE_SHAPE_ISOMETRIC, "Isometric"], [TileSet.TILE_SHAPE_HEXAGON, "Hexagon"]
	]:
		var tiles := Fixtures.tile_set({tile_shape = case[0]})
		var slanted := Fixtures.generator(self, {side_view = MapGenJumper.new()}, tiles)
		expect_logged(case[1])
		check(slanted.generate() != OK and case[1] in slanted.get_last_error(), case[1])


func test_the_numbers_are_turned_into_cells_by_the_tiles_in_use():
	var small := _generator()
	var jumper: MapGenJumper = Fixtures.with(
		MapGenJumper.new(),
		{run_speed = 260.0, jump_speed = -600.0, gravity = 1960.0, body = Vector2(20, 28)}
	)
	var large := _generator({side_view = jumper})
	large.get_node("Layer").scale = Vector2(2, 2)
	check_equal(large.build().get_fingerprint(), small.build().get_fingerprint())


func test_a_save_brings_back_the_level_and_its_digging():
	var generator := _generator()
	generator.generate()
	var map := generator.get_map()
	var pit := map.get_start() + Vector2i.DOWN
	map.set_cell(pit, GeneratedMap.CELL_FLOOR)
	var other := _generator({seed = 99})
	check_equal(other.load_state(generator.save_state()), OK)
	check_equal(other.get_map().to_ascii(), map.to_ascii())
	check_equal(Fixtures.tiles_of(other), Fixtures.tiles_of(generator))
	check_equal(other.get_map().find_jump_path(map.get_exit(), pit)[-1].to, pit)


func test_a_body_crosses_the_chunks_of_a_world_and_comes_back():
	var settings := {side_view = MapGenJumper.new(), algorithm = MapGenerator.ALGORITHM_CAVES}
	var generator: MapGenerator = Fixtures.with(MapGenerator.new(), settings)
	var streamer: MapGenStreamer = Fixtures.with(MapGenStreamer.new(), {chunk_size = 32})
	generator.add_child(streamer)
	add_child(generator)
	streamer.load_now()
	var body := JumperBody.new(generator.side_view, streamer, streamer)
	add_child(body)
	await physics_frames(3)
	var start := streamer.get_start()
	for chunk in [Vector2i(0, -1), Vector2i(1, -1), Vector2i(1, 0)]:
		var goal := _ground_in(streamer, Rect2i(chunk * 32, Vector2i(32, 32)), start)
		body.set_out(start, goal)
		check_equal(body.travel(start, goal), "")
		check_equal(body.travel(goal, start), "")


func test_the_one_way_tiles_of_an_example_become_the_platforms():
	var theme := Fixtures.theme(
		{example = _painted(TOWER.map(func(row): return row.replace("+", "#")))}
	)
	var generator := _generator({theme = theme})
	check_equal(generator.generate(), OK)
	var tiles := Fixtures.tiles_of(generator)
	var platforms := generator.get_map().get_feature_cells("platform")
	check(platforms, "there are platforms")
	var planks := tiles.keys().filter(func(cell): return PLANK in _atlas_coords(generator, cell))
	check_equal(Fixtures.sorted(planks), Fixtures.sorted(Array(platforms)))


func test_a_painted_room_is_crossed_on_its_own_platforms():
	var tower := Fixtures.prefab({prefab_name = "tower", scene = _painted(TOWER)})
	var generator := _generator({algorithm = MapGenerator.ALGORITHM_ROOMS, prefabs = [tower]})
	check_equal(generator.generate(), OK)
	var map := generator.get_map()
	var room: GeneratedRoom = map.get_rooms().filter(func(it): return it.prefab_name == "tower")[0]
	check_equal(Array(map.get_feature_cells("platform")).filter(room.rect.has_point).size(), 6)

	tower.scene = _painted(TOWER.map(func(row): return row.replace("=", ".")))
	expect_logged("tower")
	check(generator.generate() != OK and "entrance" in generator.get_last_error())


func _generator(settings := {}) -> MapGenerator:
	var usual := {
		side_view = MapGenJumper.new(),
		algorithm = MapGenerator.ALGORITHM_CAVES,
		map_width = 80,
		map_height = 48,
		max_rooms = 6,
	}
	return Fixtures.generator(self, usual.merged(settings, true))


func _ground_in(streamer: MapGenStreamer, area: Rect2i, start: Vector2i) -> Vector2i:
	for y in range(area.position.y + 4, area.end.y):
		for x in range(area.position.x, area.end.x):
			var cell := Vector2i(x, y)
			if streamer.is_standable(cell) and streamer.find_jump_path(start, cell):
				return cell
	return area.get_center()


func _atlas_coords(generator: MapGenerator, cell: Vector2i) -> Array:
	return generator.get_painted_layers().map(func(layer): return layer.get_cell_atlas_coords(cell))


## A layer with rock for each #, a one-way plank for each = and an entrance for each +.
func _painted(rows: Array) -> PackedScene:
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	var atlas := Fixtures.atlas(tiles)
	for coords in [ROCK, PLANK]:
		atlas.create_tile(coords)
		Fixtures.make_solid(atlas.get_tile_data(coords, 0))
	atlas.get_tile_data(PLANK, 0).set_collision_polygon_one_way(0, 0, true)
	var layer := TileMapLayer.new()
	layer.tile_set = tiles
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] != ".":
				layer.set_cell(Vector2i(x, y), 0, PLANK if rows[y][x] == "=" else ROCK)
			if rows[y][x] == "+":
				var entrance := Marker2D.new()
				entrance.name = "entrance%d" % y
				entrance.position = layer.map_to_local(Vector2i(x, y))
				layer.add_child(entrance)
	return Fixtures.pack(layer)
