extends "res://support/companion_case.gd"

var generator
var viewer
var fog


func set_up(made = null):
	generator = made if made else attach(MapGenerator.new(), self)
	viewer = attach(Node2D.new(), self)
	stand_on(generator.get_map().get_start())
	fog = attach(MapGenFog.new(), generator, {viewer = viewer, radius = 8})
	return generator.get_map()


func stand_on(cell):
	viewer.global_position = generator.cell_to_global(cell)


func all_cells():
	return cells_in(Rect2i(Vector2i.ZERO, generator.get_map().get_size()).grow(2))


func visible_cells():
	return all_cells().filter(fog.is_cell_visible)


func test_it_sees_the_field_of_view_and_remembers_it():
	var map = set_up()
	await frames(2)
	var first = map.compute_fov(map.get_start(), 8)
	check_equal(all_cells().filter(map.is_explored), first)
	check_equal(visible_cells(), first)

	stand_on(map.get_exit())
	var second = map.compute_fov(map.get_exit(), 8)
	check_equal(visible_cells(), second, "without waiting for a frame")
	check_equal(all_cells().filter(map.is_explored).size(), first.size() + second.size())


func test_it_finds_the_viewer_on_moved_and_isometric_maps():
	for layout in [TileSet.TILE_LAYOUT_STACKED, TileSet.TILE_LAYOUT_DIAMOND_DOWN]:
		var map = set_up(attach_isometric(layout, {position = Vector2(300, -70), rotation = 0.4}))
		check_equal(visible_cells(), map.compute_fov(map.get_start(), 8))


func test_sight_changes_only_with_the_cell_the_radius_or_the_map():
	var map = set_up()
	var changes = [0]
	fog.sight_changed.connect(func(): changes[0] += 1)
	var steps = [
		[1, func(): pass],
		[0, func(): viewer.position += Vector2(3, -3)],
		[0, func(): map.set_cell(map.get_exit(), GeneratedMap.CELL_WALL)],
		[1, func(): map.set_cell(map.get_start() + Vector2i.UP, GeneratedMap.CELL_WALL)],
		[1, func(): stand_on(map.get_start() + Vector2i.LEFT)],
		[1, func(): fog.radius = 2],
	]
	for step in steps:
		step[1].call()
		await frames(3)
		check_equal(changes[0], step[0], "step %d" % steps.find(step))
		changes[0] = 0


func test_opening_a_door_shows_what_is_behind_it():
	var map = set_up()
	var door = map.get_doors()[0]
	var across = Vector2i.RIGHT if map.is_walkable(door + Vector2i.RIGHT) else Vector2i.DOWN
	stand_on(door - across)
	check(fog.is_cell_visible(door) and not fog.is_cell_visible(door + across))
	map.set_door_open(door, true)
	check(fog.is_cell_visible(door + across))


func test_it_follows_regeneration_and_loading():
	var map = set_up()
	var bare = generator.save_state().length()
	for cell in map.find_path(map.get_start(), map.get_exit()):
		stand_on(cell)
		fog.is_cell_visible(cell)
	var explored = all_cells().filter(map.is_explored)
	var save = generator.save_state()
	check(save.length() - bare < explored.size(), "less than a byte for each explored cell")

	generator.seed = 5
	generator.generate()
	var other = generator.get_map()
	stand_on(other.get_start())
	await frames(2)
	check_equal(all_cells().filter(other.is_explored), other.compute_fov(other.get_start(), 8))

	generator.load_state(save)
	stand_on(map.get_exit())
	await frames(2)
	check_equal(all_cells().filter(generator.get_map().is_explored), explored)
	check_equal(visible_cells(), map.compute_fov(map.get_exit(), 8))


func test_a_viewer_that_is_far_away_or_freed_sees_nothing():
	var map = set_up()
	for far in [Vector2(-40, -40), Vector2(1e30, -1e30)]:
		viewer.position = far
		await frames(2)
		check_equal(visible_cells(), [])
	stand_on(map.get_start())
	for radius in [-5, 1 << 40]:
		fog.radius = radius
		check_equal(visible_cells(), map.compute_fov(map.get_start(), clampi(radius, 0, 256)))
	viewer.free()
	check_equal(visible_cells(), [])
