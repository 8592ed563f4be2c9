extends "res://support/streamer_case.gd"
## Paths, distances and the navigation mesh agree with what stops a body.

const SMALL := {map_width = 48, map_height = 40, max_rooms = 6, generate_on_ready = false}
const SIDES := [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]
const PROP := Vector2i(5, 0)
const HEXAGON := [
	Vector2(0, -16),
	Vector2(16, -8),
	Vector2(16, 8),
	Vector2(0, 16),
	Vector2(-16, 8),
	Vector2(-16, -8)
]


class Hall:
	extends MapGenSketch

	func _draw(size: Vector2i, _rng: RandomNumberGenerator) -> void:
		fill_rect(Rect2i(Vector2i.ZERO, size), SOLID)
		fill_rect(Rect2i(2, 2, 40, 11), FLOOR)
		set_start(Vector2i(4, 7))
		set_exit(Vector2i(39, 7))


func show_map(settings := {}) -> GeneratedMap:
	generator = attach(MapGenerator.new(), self, settings.merged(SMALL))
	check_equal(generator.generate(), OK)
	return generator.get_map()


func barrels(count := 30) -> MapGenSpawnRule:
	return Fixtures.rule({rule_name = "barrel", count = count, blocks_movement = true})


## A theme whose decor is one colliding tile, or a pattern of it and a tile that does not collide.
func prop_theme(as_pattern := false) -> MapGenTheme:
	var tile_set := Fixtures.tile_set()
	Fixtures.make_solid(tile_set.get_source(0).get_tile_data(PROP, 0))
	var theme := plain_theme(tile_set)
	theme.decor = Fixtures.brush([PROP], {random_flip = true})
	theme.decor_density = 0.2
	if as_pattern:
		var pattern := TileMapPattern.new()
		pattern.set_cell(Vector2i.ZERO, 0, PROP + Vector2i.RIGHT, 0)
		pattern.set_cell(Vector2i.DOWN, 0, PROP, 0)
		tile_set.add_pattern(pattern)
		theme.decor = Fixtures.with(
			MapGenBrush.new(),
			{mode = MapGenBrush.MODE_PATTERN, patterns = Array([0], TYPE_INT, "", null)}
		)
	return theme


func hexagon_theme(axis: int) -> MapGenTheme:
	var shape := {tile_shape = TileSet.TILE_SHAPE_HEXAGON, tile_size = Vector2i(32, 32)}
	var tile_set := Fixtures.tile_set(shape.merged({tile_offset_axis = axis}))
	var outline := HEXAGON.map(func(p): return Vector2(p.y, p.x) if axis == 1 else p)
	var wall: TileData = tile_set.get_source(0).get_tile_data(Fixtures.WALL, 0)
	wall.set_collision_polygon_points(0, 0, outline)
	return plain_theme(tile_set)


## Checks `get_move_cost` and the mesh against the physics. Returns the floor that is blocked.
func check_against_physics(level: Object, area: Rect2i, has_mesh := true) -> Array:
	await physics_frames(2)
	var blocked := []
	var wrong := []
	for cell in cells_in(area).filter(level.is_walkable):
		var middle := generator.cell_to_global(cell)
		var is_solid := Fixtures.is_solid_at(self, middle)
		if is_solid:
			blocked.append(cell)
		if is_solid != (level.get_move_cost(cell) < 0):
			wrong.append(cell)
		elif has_mesh and is_solid == is_on_mesh(middle):
			wrong.append(cell)
	check_equal(wrong, [])
	return blocked


func distance_at(map: GeneratedMap, steps: PackedInt32Array, cell: Vector2i) -> int:
	return steps[cell.y * map.get_size().x + cell.x]


## The cells that the mesh's route from start to exit leads over.
func cells_on_route() -> Array:
	var map := generator.get_map()
	var ends := [map.get_start(), map.get_exit()].map(generator.cell_to_global)
	var route := navigate(ends[0], ends[1])
	check(route)
	var cells := {}
	for index in range(1, route.size()):
		for step in int(route[index - 1].distance_to(route[index])):
			cells[generator.global_to_cell(route[index - 1].move_toward(route[index], step))] = true
	return cells.keys()


func test_ways_end_at_solid_spawns_and_avoided_cells_but_lead_through_none():
	var map := show_map({spawn_rules = [barrels()]})
	var solid := map.get_spawns().map(func(spawn): return spawn.cell)
	var start := map.get_start()
	var avoid := [start, map.get_exit(), map.find_path(start, map.get_exit())[2]]
	var expected := {start: 0}
	var queue := [start]
	for cell: Vector2i in queue:
		for next: Vector2i in SIDES.map(func(side): return cell + side):
			if map.is_walkable(next) and next not in expected:
				expected[next] = expected[cell] + 1
				if next not in solid and next not in avoid:
					queue.append(next)
	var steps := map.get_distance_map([start], avoid)
	for cell in cells_in(Rect2i(Vector2i.ZERO, map.get_size())):
		check_equal(distance_at(map, steps, cell), expected.get(cell, -1))
		check_equal(map.find_path(start, cell, false, avoid).size() - 1, expected.get(cell, -1))
	for cell in solid:
		check(map.is_walkable(cell) and map.get_move_cost(cell) == -1)
		check(map.find_path(cell, start))
		var path := map.find_path(start, cell, true)
		for index in range(1, path.size() - 1):
			var from := path[index - 1]
			var swept := [
				path[index], Vector2i(from.x, path[index].y), Vector2i(path[index].x, from.y)
			]
			check(not swept.any(func(each): return each in solid))


func test_a_removed_spawn_frees_its_cell_also_in_the_mesh_and_in_a_save():
	var map := show_map({spawn_rules = [barrels()]})
	var navigation: MapGenNavigation = attach(MapGenNavigation.new(), generator)
	await navigation.navigation_ready
	var spawn := map.get_spawns()[0]
	check(not is_on_mesh(generator.cell_to_global(spawn.cell)))
	map.remove_spawn(spawn.id)
	check_equal(map.get_move_cost(spawn.cell), 1)
	await navigation.navigation_ready
	check(is_on_mesh(generator.cell_to_global(spawn.cell)))
	generator.load_state(generator.save_state())
	check_equal(generator.get_map().get_move_cost(spawn.cell), 1)
	check_equal(generator.get_map().get_move_cost(map.get_spawns()[0].cell), -1)


func test_solid_spawns_block_a_world_until_they_are_removed():
	set_up({spawn_rules = [barrels(5)]})
	var navigation: MapGenNavigation = attach(MapGenNavigation.new(), generator)
	await navigation.navigation_ready
	var chunk := Vector2i(-1, 1)
	for spawn in streamer.get_chunk(chunk).get_spawns():
		var cell := spawn.cell + chunk * SIZE
		var around := SIDES.map(func(side): return cell + side).filter(streamer.is_walkable)
		check(cell not in streamer.find_path(around[0], around[-1]))
		check_equal(streamer.get_move_cost(cell), -1)
		check(not is_on_mesh(streamer.cell_to_global(cell)))
		streamer.remove_spawn(spawn.id)
		await navigation.navigation_ready
		check_equal(streamer.get_move_cost(cell), 1)
		check(is_on_mesh(streamer.cell_to_global(cell)))


func test_solid_decor_blocks_exactly_where_it_collides():
	var zones := [
		Fixtures.zone({zone_name = "bare"}),
		Fixtures.zone({zone_name = "full", theme = prop_theme()})
	]
	var hall := Fixtures.prefab({scene = Fixtures.painted_hall(9), min_count = 1})
	for settings in [
		{theme = Fixtures.built_in_theme("crypt"), map_width = 70, map_height = 60, max_rooms = 8},
		{theme = prop_theme(), prefabs = [hall]},
		{theme = prop_theme(true)},
		{theme = plain_theme(Fixtures.tile_set()), zones = zones},
	]:
		var map := show_map(settings)
		await attach(MapGenNavigation.new(), generator).navigation_ready
		var blocked := await check_against_physics(map, Rect2i(Vector2i.ZERO, map.get_size()))
		check(blocked, str(settings))
		check(not cells_on_route().any(func(cell): return cell in blocked))
		for room in map.get_rooms():
			var path := map.find_path(map.get_start(), room.center)
			check(path and not path.slice(0, -1).any(func(cell): return cell in blocked))
		generator.free()


func test_an_edit_that_removes_a_prop_frees_all_its_cells():
	var map := show_map({theme = prop_theme(true)})
	var navigation: MapGenNavigation = attach(MapGenNavigation.new(), generator)
	await navigation.navigation_ready
	var area := Rect2i(Vector2i.ZERO, map.get_size())
	for cell in await check_against_physics(map, area):
		map.set_cell(cell + Vector2i.UP, GeneratedMap.CELL_WALL)
	await navigation.navigation_ready
	check_equal(await check_against_physics(map, area), [])


func test_a_map_follows_the_look_that_shows_it():
	var map := show_map({theme = prop_theme()})
	var navigation: MapGenNavigation = attach(MapGenNavigation.new(), generator)
	await navigation.navigation_ready
	generator.theme.decor = null
	generator.generate_from_map(map)
	await navigation.navigation_ready
	check_equal(await check_against_physics(map, Rect2i(Vector2i.ZERO, map.get_size())), [])


func test_solid_decor_blocks_a_world():
	set_up({theme = prop_theme()})
	await attach(MapGenNavigation.new(), generator).navigation_ready
	check(await check_against_physics(streamer, Rect2i(-18, -18, 36, 36)))


func test_the_mesh_goes_round_dear_ground_and_follows_its_edits():
	var rubble := Fixtures.feature("rubble", {shape = MapGenFeature.SHAPE_NONE})
	var map := show_map({sketch = Hall.new(), max_rooms = 1, map_features = [rubble]})
	var navigation: MapGenNavigation = attach(MapGenNavigation.new(), generator)
	var is_rubble := func(cell): return map.get_feature(cell) == &"rubble"
	for cell in cells_in(Rect2i(20, 5, 16, 5)):
		map.set_feature(cell, &"rubble")
	await navigation.navigation_ready
	check_equal(cells_on_route().filter(is_rubble), [])
	# With no way round, the route still leads across.
	for cell in cells_in(Rect2i(10, 2, 1, 11)):
		map.set_feature(cell, &"rubble")
	await navigation.navigation_ready
	check(cells_on_route().filter(is_rubble).size() in [1, 2])


func test_searches_on_hexagons_go_by_the_layers_neighbors():
	for axis in 2:
		var theme := hexagon_theme(axis)
		var map := show_map({theme = theme, algorithm = MapGenerator.ALGORITHM_CAVES})
		var layer := Fixtures.layer(self, theme.tile_set)
		var expected := {map.get_start(): 0}
		var queue := [map.get_start()]
		var steps := map.get_distance_map(queue)
		for cell: Vector2i in queue:
			check_equal(distance_at(map, steps, cell), expected[cell])
			check_equal(map.find_path(map.get_start(), cell, true).size() - 1, expected[cell])
			var around := layer.get_surrounding_cells(cell)
			check_equal(Fixtures.sorted(map.compute_fov(cell, 1)), Fixtures.sorted(around + [cell]))
			for next in around:
				if map.is_walkable(next) and next not in expected:
					expected[next] = expected[cell] + 1
					queue.append(next)
		generator.free()


func test_a_body_walks_on_hexagons_without_touching_a_wall():
	for settings in [
		{theme = hexagon_theme(0)},
		{theme = hexagon_theme(1), rotation = 0.7, position = Vector2(77.3, -900)},
		{theme = hexagon_theme(1), algorithm = MapGenerator.ALGORITHM_CAVES},
	]:
		var map := show_map(settings)
		await attach(MapGenNavigation.new(), generator).navigation_ready
		var start := generator.cell_to_global(map.get_start())
		var walker: Walker = attach(Walker.new(), self, {position = start})
		check(await walker.walk_to(generator.cell_to_global(map.get_exit())), str(settings))
		check_equal(walker.bumps, 0, str(settings))
		check(walker.test_move(walker.global_transform, Vector2(5000, 0)))
		walker.free()
		generator.free()


func test_a_radius_too_large_for_hexagons_gives_a_warning():
	expect_logged("Lower it to 6.4")
	show_map({theme = hexagon_theme(0)})
	var navigation: MapGenNavigation = attach(MapGenNavigation.new(), generator, {agent_radius = 9})
	await navigation.navigation_ready
	navigation.agent_radius = 6.4
	await navigation.navigation_ready
	check(cells_on_route())


func test_a_world_of_hexagons_has_their_paths_and_mesh():
	var theme := hexagon_theme(0)
	set_up({theme = theme})
	await attach(MapGenNavigation.new(), generator).navigation_ready
	var layer := Fixtures.layer(self, theme.tile_set)
	var ends := [floor_in(Vector2i(-1, -1)), floor_in(Vector2i.ZERO)]
	var path := streamer.find_path(ends[0], ends[1], true)
	check(path)
	for index in range(1, path.size()):
		check(path[index] in layer.get_surrounding_cells(path[index - 1]))
	check(navigate(streamer.cell_to_global(ends[0]), streamer.cell_to_global(ends[1])))


func test_navigation_is_ready_only_after_the_request_has_ended():
	for is_world in [false, true]:
		var settings := {generate_on_ready = false, frame_budget_ms = 1.0}
		if is_world:
			set_up(settings)
		else:
			var slow := Fixtures.pack(
				Node2D.new(), "extends Node2D\nfunc _ready(): OS.delay_msec(2)"
			)
			settings.spawn_rules = [Fixtures.rule({count = 60, scene = slow})]
			generator = attach(MapGenerator.new(), self, settings)
		var navigation: MapGenNavigation = attach(MapGenNavigation.new(), generator)
		var order := []
		generator.request_ended.connect(func(_code): order.append("ended"))
		navigation.navigation_ready.connect(func(): order.append("ready"))
		for attempt in 2:
			order.clear()
			generator.generate_async()
			await until(func(): return "ended" in order and navigation.is_navigation_ready(), 30)
			check_equal(order, ["ended", "ready"])
		generator.free()
