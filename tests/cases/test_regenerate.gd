extends "res://support/test_case.gd"
## `regenerate_on_change`.

const Fixtures := preload("res://support/fixtures.gd")


func test_changes_in_one_frame_make_one_new_map():
	var settings := {regenerate_on_change = true, zones = [Fixtures.zone({})]}
	var generator := Fixtures.generator(self, settings.merged({generate_on_ready = true}))
	var heard := Fixtures.listen(generator)
	await frames(4)
	check_equal(heard.count("completed"), 1)
	generator.seed = 4
	generator.max_rooms = 3
	await frames(4)
	check_equal([heard.count("completed"), generator.get_map().get_seed()], [2, 4])
	generator.zones[0].algorithm = MapGenerator.ALGORITHM_CAVES
	await frames(4)
	check_equal(heard.count("completed"), 3)
	check_equal(generator.get_map().get_fingerprint(), generator.build().get_fingerprint())


func test_a_request_of_the_games_own_is_not_repeated():
	var generator := Fixtures.generator(self, {regenerate_on_change = true, randomize_seed = true})
	var heard := Fixtures.listen(generator)
	await frames(2)
	generator.depth = 1
	generator.generate()
	var saved := generator.save_state()
	await frames(3)
	generator.generate()
	generator.load_state(saved)
	generator.position = Vector2(3, 3)
	generator.frame_budget_ms = 2
	await frames(3)
	check_equal(heard.count("completed"), 3)


func test_it_can_be_switched_in_play_and_a_bad_value_fails_once():
	var generator := Fixtures.generator(self)
	var heard := Fixtures.listen(generator)
	generator.seed = 1
	await frames(3)
	check_equal([heard, generator.is_processing_internal()], [[], false])
	generator.regenerate_on_change = true
	generator.loop_ratio = NAN
	expect_logged("loop_ratio")
	await frames(5)
	check_equal(heard.count("failed"), 1)
	generator.loop_ratio = 0.5
	generator.regenerate_on_change = false
	await frames(3)
	check_equal(generator.get_map(), null)
