extends "res://support/companion_case.gd"
## remember_as, and the text of all that is remembered.

const MARK := Vector2i(1, 1)


func _exit_tree() -> void:
	MapGenerator.forget_remembered()


## A level's generator, as a scene would bring it.
func enter(title: String, depth := 0, settings := {}) -> MapGenerator:
	var usual := {
		remember_as = title, depth = depth, randomize_seed = true, generate_on_ready = true
	}
	return Fixtures.generator(self, settings.merged(usual))


## Returns the save.
func play_and_leave(title: String, depth := 0) -> String:
	var generator := enter(title, depth)
	generator.get_map().set_cell(MARK, GeneratedMap.CELL_DOOR)
	generator.get_map().mark_explored([MARK])
	var save := generator.save_state()
	generator.free()
	return save


func save_on_return(title: String, depth := 0) -> String:
	var generator := enter(title, depth)
	var save := generator.save_state()
	generator.free()
	return save


func test_each_name_and_depth_comes_back_as_it_was_left():
	var saves := [play_and_leave("mine"), play_and_leave("mine", 1), play_and_leave("café")]
	check(saves[0] != saves[1] and saves[0] != saves[2])
	var again := [save_on_return("mine"), save_on_return(" mine ", 1), save_on_return("cafe\u0301")]
	check(again == saves)
	check(play_and_leave("") != save_on_return(""))


func test_one_generator_goes_down_and_up_the_stairs():
	for call in ["generate", "generate_async"]:
		var generator := enter(call)
		generator.get_map().set_cell(MARK, GeneratedMap.CELL_DOOR)
		var top := generator.save_state()
		for depth in [1, 0, 0]:
			generator.depth = depth
			generator.call(call)
			await until(func(): return not generator.is_generating())
			check_equal(generator.save_state() == top, depth == 0)


func test_the_next_scene_may_be_ready_before_the_last_is_freed():
	var old := enter("mine")
	old.get_map().set_cell(MARK, GeneratedMap.CELL_DOOR)
	var next := enter("mine")
	check(next.save_state() == old.save_state())
	next.get_map().set_cell(MARK, GeneratedMap.CELL_FLOOR)
	var save := next.save_state()
	next.free()
	old.free()
	check(save_on_return("mine") == save)


func test_a_kill_in_the_last_frame_is_remembered_and_leaving_kills_nothing():
	var bats := Fixtures.rule({count = -1, max_per_room = 2, waits_for_entry = true})
	bats.scene = Fixtures.pack(Node2D.new())
	var generator := enter("mine", 0, {spawn_rules = [bats]})
	var count := generator.get_map().get_spawns().size()
	var start := generator.cell_to_global(generator.get_map().get_start())
	var player: Node2D = attach(Node2D.new(), self, {position = start})
	attach(MapGenRoomTracker.new(), generator, {viewer = player})
	await frames(3)
	generator.get_children().filter(func(it): return it.has_meta("spawn"))[0].queue_free()
	generator.free()
	check_equal(enter("mine", 0, {spawn_rules = [bats]}).get_map().get_spawns().size(), count - 1)


func test_a_world_is_remembered_too():
	var saves := []
	for visit in 2:
		var generator := enter("wilds", 0, {generate_on_ready = false})
		var streamer: MapGenStreamer = attach(MapGenStreamer.new(), generator, {load_radius = 0})
		generator.generate()
		if visit == 0:
			streamer.set_cell(Vector2i(-900, 4), GeneratedMap.CELL_DOOR)
		saves.append(streamer.save_state())
		check_equal(MapGenerator.load_remembered(MapGenerator.save_remembered()), OK)
		generator.free()
	check(saves[0] == saves[1])


func test_a_level_that_leaves_after_a_load_or_a_new_game_does_not_write_itself_back():
	var saved := play_and_leave("mine")
	var text := MapGenerator.save_remembered()
	var generator := enter("mine")
	generator.get_map().set_cell(MARK, GeneratedMap.CELL_FLOOR)
	MapGenerator.load_remembered(text)
	generator.free()
	check(save_on_return("mine") == saved)

	var kept := play_and_leave("crypt")
	generator = enter("mine")
	MapGenerator.forget_remembered("mine")
	generator.free()
	check(save_on_return("mine") != saved and save_on_return("crypt") == kept)


func test_the_text_survives_what_games_do_to_it_and_has_the_level_in_play():
	var left := play_and_leave("mine", 3)
	var generator := enter("crypt")
	generator.get_map().set_cell(MARK, GeneratedMap.CELL_DOOR)
	var current := generator.save_state()
	var text := MapGenerator.save_remembered()
	generator.free()
	var pretty := JSON.stringify(JSON.parse_string(text), "\t")
	for variant in [text, pretty, "\ufeff" + pretty.replace("\n", "\r\n")]:
		MapGenerator.forget_remembered()
		check_equal(MapGenerator.load_remembered(variant), OK)
		check([save_on_return("mine", 3), save_on_return("crypt")] == [left, current])


func test_damaged_text_is_refused_by_name_and_nothing_is_lost():
	var save := play_and_leave("mine")
	var text := MapGenerator.save_remembered()
	var damaged := {
		"cut short": text.left(-9),
		"does not come from save_remembered()": save,
		'in "mine" at depth 0, the text was edited': text.replace('door\\"', 'wall\\"'),
		"newer format version": text.replace('"version":3', '"version":99'),
	}
	for cause in damaged:
		expect_logged(cause)
		check(MapGenerator.load_remembered(damaged[cause]) != OK, cause)
		check(save_on_return("mine") == save)


func test_a_map_that_was_made_early_for_a_layer_and_then_replaced_is_not_remembered():
	var generator: MapGenerator = Fixtures.with(MapGenerator.new(), {remember_as = "mine"})
	var source := "extends TileMapLayer\nfunc _ready(): get_parent().map_width = 77"
	generator.add_child(Fixtures.script(source).new())
	add_child(generator)
	check_equal(generator.get_map().get_size().x, 77)
