extends "res://support/bench_case.gd"

const SIDE := 256
const PAIRS := 30
const PATIENCE_SECONDS := 120
const CAVE := "res://addons/map_generator/themes/cave.tres"


func bench_mesh_against_a_region_for_each_tile():
	for algorithm in [MapGenerator.ALGORITHM_CAVES, MapGenerator.ALGORITHM_ROOMS]:
		var title = "%s %dx%d" % ["cave" if algorithm else "rooms", SIDE, SIDE]
		var ours = await measure(algorithm, false, true)
		report(title + ", from generate() until ready", ours.ready, "ms")
		report(title + ", a path query", ours.query, "ms")
		# The second rival is a game that knows how to turn off the engine's slowest step.
		for connects_edges in [true, false]:
			var theirs = await measure(algorithm, true, connects_edges)
			var rival = "per-tile" if connects_edges else "per-tile without edge connections"
			for key in ["ready", "query"]:
				var ratio = theirs[key] / ours[key]
				var row = "  %s, faster than %s" % [key, rival]
				if connects_edges:
					report(row, ratio, "x", "3 or more", ratio >= 3)
				else:
					report(row, ratio, "x")


func measure(algorithm, per_tile, connects_edges):
	var viewport = SubViewport.new()
	add_child(viewport)
	var world = viewport.find_world_2d().navigation_map
	NavigationServer2D.map_set_use_edge_connections(world, connects_edges)
	var generator = MapGenerator.new()
	generator.generate_on_ready = false
	generator.algorithm = algorithm
	generator.map_width = SIDE
	generator.map_height = SIDE
	generator.max_rooms = 200
	generator.theme = make_theme(per_tile)
	viewport.add_child(generator)
	await physics_frames(5)

	var began = Time.get_ticks_usec()
	generator.generate()
	var map = generator.get_map()
	if per_tile:
		var ends = [map.get_start(), map.get_exit()].map(generator.cell_to_global)
		var iteration = NavigationServer2D.map_get_iteration_id(world)
		while iteration == NavigationServer2D.map_get_iteration_id(world) or not query(world, ends):
			assert(
				Time.get_ticks_usec() - began < PATIENCE_SECONDS * 1e6, "The tiles give no path."
			)
			iteration = NavigationServer2D.map_get_iteration_id(world)
			await frames()
	else:
		var navigation = MapGenNavigation.new()
		generator.add_child(navigation)
		await navigation.navigation_ready
	var until_ready = (Time.get_ticks_usec() - began) / 1000.0

	await physics_frames(30)
	seed(1)
	var spots = Array(map.get_rooms()).map(func(room): return generator.cell_to_global(room.center))
	var pairs = range(PAIRS).map(func(_n): return [spots.pick_random(), spots.pick_random()])
	var query_all = func(): return pairs.all(func(ends): return query(world, ends))
	if not query_all.call():
		push_error("A path query did not arrive.")
	var result = {ready = until_ready, query = median_ms(query_all, 3) / PAIRS}
	viewport.free()
	return result


## Whether a path joins the two ends.
func query(world, ends):
	var parameters = NavigationPathQueryParameters2D.new()
	parameters.map = world
	parameters.start_position = ends[0]
	parameters.target_position = ends[1]
	parameters.set("path_search_max_polygons", 0)
	var result = NavigationPathQueryResult2D.new()
	NavigationServer2D.query_path(parameters, result)
	var path = result.path
	return path and path[0].distance_to(ends[0]) < 1 and path[-1].distance_to(ends[1]) < 1


func make_theme(with_navigation):
	var theme = load(CAVE).duplicate()
	# Doors are painted as floor, so that they get its navigation polygon.
	theme.door = null
	if not with_navigation:
		return theme
	theme.tile_set = theme.tile_set.duplicate(true)
	theme.tile_set.add_navigation_layer()
	var square = NavigationPolygon.new()
	square.vertices = [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	square.add_polygon([0, 1, 2, 3])
	var source = theme.tile_set.get_source(theme.floor.source_id)
	for coords in theme.floor.atlas_coords:
		source.get_tile_data(coords, 0).set_navigation_polygon(0, square)
	return theme
