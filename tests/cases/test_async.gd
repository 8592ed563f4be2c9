extends "res://support/test_case.gd"
## generate_async(), and all that can happen while it runs.

const Make := preload("res://support/fixtures.gd")
const CAVE := {algorithm = 2, map_width = 96, map_height = 96, frame_budget_ms = 1.0}
## Before the commit, and in the middle of erasing and of painting.
const MOMENTS := [0.0, 0.15, 0.5]


func test_result_equals_that_of_generate():
	for algorithm in Make.algorithms():
		var rules := [Make.rule({scene = Make.pack(Node2D.new()), count = 9})]
		var settings := {algorithm = algorithm, spawn_rules = rules, seed = 2}
		var at_once := Make.generator(self, settings)
		at_once.generate()
		var sliced := Make.generator(self, settings.merged({seed = 1, map_width = 70}, true))
		sliced.generate()
		sliced.get_map().set_cell(Vector2i(68, 38), GeneratedMap.CELL_FLOOR)
		sliced.get_node("Layer").set_cell(Vector2i(69, 0), 0, Vector2i.ZERO)
		var heard := Make.listen(Make.with(sliced, {seed = 2, map_width = 48}))
		check_equal(sliced.generate_async(), OK)
		check(sliced.is_generating() and heard.is_empty())
		check_equal(await sliced.request_ended, OK)
		check_equal(heard, ["completed", OK])
		check_equal(Make.tiles_of(sliced), Make.tiles_of(at_once))
		check_equal(positions_in(sliced), positions_in(at_once))
		var wall: Vector2i = Make.cells_of(sliced.get_map(), [GeneratedMap.CELL_WALL])[-1]
		at_once.free()
		check(Make.is_solid_at(self, sliced.cell_to_global(wall)))
		sliced.queue_free()
		await frames()


func test_progress_rises_to_one_while_the_tree_is_paused():
	var generator := Make.generator(self, CAVE)
	generator.generate()
	var ratios := []
	generator.map_generation_progressed.connect(ratios.append)
	get_tree().paused = true
	generator.generate_async()
	await generator.request_ended
	get_tree().paused = false
	check(ratios.size() > 5 and ratios[0] > 0.0)
	check(range(1, ratios.size()).all(func(i): return ratios[i] > ratios[i - 1]), str(ratios))
	check_equal(ratios[-1], 1.0)


func test_start_is_painted_first():
	var generator := Make.generator(self, CAVE)
	var layer: TileMapLayer = generator.get_node("Layer")
	generator.generate_async()
	await until(func(): return not layer.get_used_cells().is_empty())
	check(generator.get_map().get_start() in layer.get_used_cells())
	check(layer.get_used_cells().size() <= 1024)


func test_each_frame_paints_one_layer_and_all_are_finished():
	var generators := []
	for index in 2:
		var layers := {wall_layer = Make.layer(self), decor_layer = Make.layer(self)}
		generators.append(Make.generator(self, CAVE.merged(layers)))
	var cells_of := func(node):
		var layers := [node.get_node("Layer"), node.wall_layer, node.decor_layer]
		return layers.map(func(layer): return Make.sorted(layer.get_used_cells()))
	generators[0].generate()
	generators[1].generate_async()
	var before := [[], [], []]
	while generators[1].is_generating():
		await frames()
		var now: Array = cells_of.call(generators[1])
		check(range(3).filter(func(i): return now[i] != before[i]).size() <= 1)
		before = now
	check(before.all(func(cells): return cells))
	check_equal(before, cells_of.call(generators[0]))


func test_a_large_map_widens_only_default_quadrants_and_only_while_it_lasts():
	var own: TileMapLayer = Make.with(Make.layer(self), {rendering_quadrant_size = 8})
	var generator := Make.generator(self, {map_width = 600, map_height = 600, wall_layer = own})
	var layer: TileMapLayer = generator.get_node("Layer")
	generator.generate()
	check_equal([layer.rendering_quadrant_size, own.rendering_quadrant_size], [32, 8])
	generator.clear()
	check_equal([layer.rendering_quadrant_size, own.rendering_quadrant_size], [16, 8])
	generator.generate()
	generator.map_width = 100
	generator.generate_async()
	await generator.request_ended
	check_equal(layer.rendering_quadrant_size, 16)


func test_cancel_leaves_the_old_map_or_none():
	for moment in MOMENTS:
		var generator := Make.generator(self, CAVE)
		var old := await run_to(generator, moment)
		var heard := Make.listen(generator)
		generator.cancel()
		check(not generator.is_generating())
		await frames(5)
		check_equal(heard, [ERR_SKIP])
		check_equal(generator.get_map() != null, moment == 0.0)
		check_equal(Make.tiles_of(generator), old if moment == 0.0 else {})
		check_equal(generator.get_child_count(), 4 if moment == 0.0 else 1)


func test_newer_request_replaces_a_running_one():
	var reference := Make.generator(self, CAVE.merged({seed = 7}))
	reference.generate()
	for method in ["generate", "generate_async"]:
		for moment in MOMENTS:
			var generator := Make.generator(self, CAVE)
			await run_to(generator, moment)
			var heard := Make.listen(generator)
			generator.seed = 7
			generator.call(method)
			check_equal(heard[0], ERR_SKIP)
			await until(func(): return not generator.is_generating(), 20)
			await frames(3)
			check_equal(heard, [ERR_SKIP, "completed", OK])
			check_equal(Make.tiles_of(generator), Make.tiles_of(reference))
			check_equal(generator.get_child_count(), 4)


func test_refused_request_ends_after_the_call_and_leaves_the_running_one():
	expect_logged("map_width")
	var generator := Make.generator(self)
	var heard := Make.listen(generator)
	generator.generate_async()
	generator.map_width = 0
	check_equal(generator.generate_async(), ERR_INVALID_PARAMETER)
	check_equal(heard, [])
	await until(func(): return not generator.is_generating())
	check_equal(heard, ["failed", ERR_INVALID_PARAMETER, "completed", OK])


func test_freed_layer_fails_the_request():
	expect_logged("freed")
	for moment in MOMENTS:
		var generator := Make.generator(self, CAVE.merged({wall_layer = Make.layer(self)}))
		var old := await run_to(generator, moment)
		var heard := Make.listen(generator)
		generator.wall_layer.free()
		await generator.request_ended
		check_equal(heard, ["failed", ERR_INVALID_PARAMETER])
		check_equal(generator.get_map() != null, moment == 0.0)
		check_equal(Make.tiles_of(generator), old if moment == 0.0 else {})


func test_freed_generator_leaves_the_old_map_or_none():
	for moment in MOMENTS:
		var level := Node2D.new()
		add_child(level)
		var outside := {floor_layer = Make.layer(level), spawn_parent = level}
		var generator := Make.generator(level, CAVE.merged(outside))
		var old := await run_to(generator, moment, level)
		var heard := Make.listen(generator)
		generator.queue_free()
		await frames(5)
		check_equal(heard, [])
		check_equal(Make.tiles_of(level), old if moment == 0.0 else {})
		check_equal(level.get_child_count(), 4 if moment == 0.0 else 1)


func test_progress_handler_may_cancel_or_clear():
	for method in ["cancel", "clear"]:
		var generator := Make.generator(self)
		var heard := Make.listen(generator)
		generator.map_generation_progressed.connect(
			func(ratio):
				if ratio == 1.0:
					generator.call(method)
		)
		generator.generate_async()
		await generator.request_ended
		check_equal(heard, [ERR_SKIP])
		check_equal(Make.tiles_of(generator), {})


## Only Linux lists its threads by name. `rust/core/tests/task.rs` tests the workers everywhere.
func test_no_thread_is_left_behind_on_linux():
	var generator := Make.generator(self, {map_width = 700, map_height = 700})
	generator.generate_async()
	check(workers() <= 1)
	# A map may be built between two looks, so it asks for one until it sees the thread.
	await until(func(): return generator.generate_async() == OK and workers() > 0, 20)
	for lap in 10:
		generator.generate_async()
	generator.free()
	await until(func(): return workers() == 0, 20)


func test_it_builds_on_the_main_thread_if_it_can_start_no_other():
	var generator := Make.generator(self, {map_width = 100, map_height = 100, max_rooms = 30})
	# No system has a stack of this size to give.
	OS.set_environment("RUST_MIN_STACK", str(1 << 60))
	var result := run_in_new_process("res://support/processes/generate_async.gd")
	OS.unset_environment("RUST_MIN_STACK")
	check_equal(result.output.strip_edges(), generator.build().get_fingerprint())


func test_an_await_in_a_handler_gets_the_end_of_its_own_request():
	var generator := Make.generator(self)
	generator.generate_async()
	await generator.map_generation_completed
	generator.depth = 1
	generator.generate_async()
	check_equal(await generator.request_ended, OK)
	check_equal([generator.get_map().get_depth(), generator.is_generating()], [1, false])

	expect_logged("depth")
	generator.depth = -1
	generator.generate_async()
	await generator.map_generation_failed
	generator.depth = 2
	generator.generate_async()
	check_equal(await generator.request_ended, OK)
	check_equal(generator.get_map().get_depth(), 2)


func test_an_await_does_not_get_the_refusal_just_before_it():
	expect_logged("depth")
	var generator := Make.generator(self, {depth = -1})
	var heard := Make.listen(generator)
	generator.generate_async()
	generator.depth = 0
	generator.generate_async()
	check_equal(await generator.request_ended, OK)
	check_equal(heard, ["failed", ERR_INVALID_PARAMETER, "completed", OK])


func test_quitting_in_the_middle_is_clean():
	for ratio in MOMENTS:
		var result := run_in_new_process("res://support/processes/quit_mid_job.gd", [ratio])
		check_equal([result.code, result.output.strip_edges()], [0, "quitting"])


## Only Linux lists them.
func workers() -> int:
	var count := 0
	for id in DirAccess.get_directories_at("/proc/self/task"):
		var file := FileAccess.open("/proc/self/task/%s/comm" % id, FileAccess.READ)
		count += int(file != null and file.get_line() == "map_generator")
	return count


## Makes a map with three instances, and starts to replace it. Returns the first map's tiles.
func run_to(generator: MapGenerator, ratio: float, holder: Node = generator) -> Dictionary:
	generator.spawn_rules = [Make.rule({scene = Make.pack(Node2D.new()), count = 3})]
	generator.generate()
	var tiles := Make.tiles_of(holder)
	generator.seed = 1
	generator.generate_async()
	var progress := 0.0
	while progress < ratio:
		progress = await generator.map_generation_progressed
	return tiles


func positions_in(generator: MapGenerator) -> Array:
	return generator.get_children().map(func(child): return child.position)
