extends "res://support/bench_case.gd"

const PAIRS := 200
const FEATURES := "res://addons/map_generator/features/%s.tres"


func make_cave(side, features := []):
	var generator = MapGenerator.new()
	generator.map_features = features.map(func(title): return load(FEATURES % title))
	generator.algorithm = MapGenerator.ALGORITHM_CAVES
	generator.map_width = side
	generator.map_height = side
	var map = generator.build()
	generator.free()
	return map


func bench_find_path_against_astar_grid():
	compare_paths(make_cave(256), "cave")
	compare_paths(make_cave(256, ["water", "grass", "rubble"]), "cave with costs")


func compare_paths(map, subject):
	var grid = AStarGrid2D.new()
	grid.region = Rect2i(Vector2i.ZERO, map.get_size())
	grid.update()
	var floor_cells = []
	for y in 256:
		for x in 256:
			if map.is_walkable(Vector2i(x, y)):
				floor_cells.append(Vector2i(x, y))
				if map.get_feature(Vector2i(x, y)) in [&"shallows", &"rubble"]:
					grid.set_point_weight_scale(Vector2i(x, y), 2)
			else:
				grid.set_point_solid(Vector2i(x, y))
	seed(1)
	var pairs = range(PAIRS).map(
		func(_n): return [floor_cells.pick_random(), floor_cells.pick_random()]
	)

	for diagonal in [false, true]:
		# The engine gets the best heuristic that still gives shortest paths.
		var heuristic = (
			AStarGrid2D.HEURISTIC_OCTILE if diagonal else AStarGrid2D.HEURISTIC_MANHATTAN
		)
		grid.default_compute_heuristic = heuristic
		grid.default_estimate_heuristic = heuristic
		grid.diagonal_mode = (
			AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
			if diagonal
			else AStarGrid2D.DIAGONAL_MODE_NEVER
		)
		var title = (
			"%d %s paths, 256x256 %s" % [PAIRS, "diagonal" if diagonal else "4-way", subject]
		)
		var ours = median_ms(func(): pairs.map(func(p): map.find_path(p[0], p[1], diagonal)), 5)
		report(title, ours, "ms")
		# Jumping ignores weights.
		for jumping in [false] if "costs" in subject else [false, true]:
			grid.jumping_enabled = jumping
			var theirs = median_ms(func(): pairs.map(func(p): grid.get_id_path(p[0], p[1])), 5)
			var rival = "AStarGrid2D with jumping" if jumping else "AStarGrid2D"
			var least := 1 if diagonal or jumping else 4 if "costs" in subject else 5
			var ratio = theirs / ours
			report("  faster than " + rival, ratio, "x", "at least %d" % least, ratio >= least)


func bench_short_searches_on_small_and_large_maps():
	for side in [256, 2048]:
		var map = make_cave(side)
		var origin = map.get_start()
		var near = map.find_path(origin, map.get_exit())[20]
		var looking = median_ms(func(): range(100).map(func(_n): map.compute_fov(origin, 12)))
		var walking = median_ms(func(): range(100).map(func(_n): map.find_path(origin, near)))
		report("compute_fov, radius 12, %dx%d cave" % [side, side], looking * 10, "us")
		report("find_path, 20 steps, %dx%d cave" % [side, side], walking * 10, "us")
