extends "res://support/test_case.gd"


func make_map(settings := {}):
	var generator = MapGenerator.new()
	for property in settings:
		generator.set(property, settings[property])
	var map = generator.build()
	generator.free()
	return map


func test_paths_are_as_short_as_the_engines():
	var map = make_map({algorithm = MapGenerator.ALGORITHM_CAVES})
	var grid = AStarGrid2D.new()
	grid.region = Rect2i(Vector2i.ZERO, map.get_size())
	grid.update()
	for y in map.get_size().y:
		for x in map.get_size().x:
			grid.set_point_solid(Vector2i(x, y), not map.is_walkable(Vector2i(x, y)))
	for diagonal in [false, true]:
		grid.diagonal_mode = (
			AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
			if diagonal
			else AStarGrid2D.DIAGONAL_MODE_NEVER
		)
		for room in map.get_rooms():
			var path = map.find_path(map.get_start(), room.center, diagonal)
			var expected = grid.get_id_path(map.get_start(), room.center)
			check_equal([path[0], path[-1]], [map.get_start(), room.center])
			check(absf(length_of(path) - length_of(expected)) < 0.01, str(room.center))


func length_of(path):
	var length = 0.0
	for index in path.size() - 1:
		length += path[index].distance_to(path[index + 1])
	return length


func test_paths_and_distances_respect_locks_and_edits():
	var map = make_map({lock_count = 1})
	var exit = map.get_exit()
	var exit_index = exit.y * map.get_size().x + exit.x
	check_equal(map.find_path(map.get_start(), exit, true), [])
	check_equal(map.get_distance_map([map.get_start()])[exit_index], -1)
	map.unlock(0)
	var steps = map.find_path(map.get_start(), exit).size() - 1
	check(steps > 0)
	check_equal(map.get_distance_map([map.get_start()])[exit_index], steps)
	check_equal(map.get_distance_map([map.get_start(), exit + Vector2i.UP])[exit_index], 1)
	for side in [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]:
		map.set_cell(exit + side, GeneratedMap.CELL_WALL)
	check_equal(map.find_path(map.get_start(), exit, true), [])


func test_a_closed_door_blocks_sight_until_it_opens():
	var map = make_map()
	var door = map.get_doors()[0]
	var across = Vector2i.RIGHT if map.is_walkable(door + Vector2i.RIGHT) else Vector2i.DOWN
	for open in [false, true]:
		map.set_door_open(door, open)
		var view = map.compute_fov(door - across, 5)
		check(door in view)
		check_equal(door + across in view, open)
		check_equal(map.has_line_of_sight(door - across, door + across), open)


func test_extreme_arguments_have_quiet_answers():
	var map = make_map()
	var start = map.get_start()
	for outside in [Vector2i(-1, 0), Vector2i.MAX, Vector2i.MIN]:
		check_equal(map.find_path(start, outside), [])
		check_equal(map.compute_fov(outside, 5), [])
		check_equal(map.has_line_of_sight(start, outside), false)
		check_equal(map.get_distance_map([outside]).count(-1), 100 * 100)
	check_equal(map.find_path(start, start), [start])
	check_equal(map.compute_fov(start, 0), [start])
	check_equal(map.compute_fov(start, -(1 << 40)), [])
	check_equal(map.compute_fov(start, 1 << 40), map.compute_fov(start, 200))
