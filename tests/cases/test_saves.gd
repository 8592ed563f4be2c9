extends "res://support/test_case.gd"
## save_state() and load_state(), as a game uses them.

const Manual := preload("res://support/manual.gd")
const Make := preload("res://support/fixtures.gd")
const Level := preload("res://support/played_level.gd")


func test_new_process_with_other_settings_gets_the_same_level():
	var paths := []
	var expected := ""
	for algorithm in Make.algorithms():
		var generator := Level.played(self, algorithm)
		paths.append("user://save_%d_%d.json" % [OS.get_process_id(), algorithm])
		FileAccess.open(paths[-1], FileAccess.WRITE).store_string(generator.save_state())
		expected += Level.describe(generator) + "\n"
	var result := run_in_new_process("res://support/processes/load_saves.gd", paths)
	paths.map(DirAccess.remove_absolute)
	check_equal(result.output.replace("\r", ""), expected)


func test_save_survives_godots_json_and_line_ends():
	var generator := Level.played(self, 0)
	var saved := generator.save_state()
	var expected := Level.describe(generator)
	var pretty := JSON.stringify(JSON.parse_string(saved), "\t")
	var nested: Dictionary = JSON.parse_string(JSON.stringify({map = saved}))
	for text in [
		JSON.stringify(JSON.parse_string(saved)), pretty.replace("\n", "\r\n"), nested.map
	]:
		var other := Level.dressed(self)
		var heard := Make.listen(other)
		check_equal(other.load_state(text), OK)
		check_equal(heard, ["completed", OK])
		check_equal(Level.describe(other), expected)
		check_equal(other.save_state(), saved)


func test_loading_over_several_frames_gives_the_same_level():
	var generator := Level.played(self, 0)
	var saved := generator.save_state()
	var other := Level.dressed(self)
	var heard := Make.listen(other)
	check_equal(other.load_state_async(saved), OK)
	check(other.is_generating() and heard.is_empty() and not other.get_map())
	await other.request_ended
	check_equal(heard, ["completed", OK])
	check_equal([other.seed, other.depth], [generator.seed, generator.depth])
	check_equal(Level.describe(other), Level.describe(generator))
	check_equal(other.save_state(), saved)


func test_a_damaged_or_cancelled_load_over_several_frames_changes_nothing():
	var generator := Level.played(self, 0)
	var saved := generator.save_state()
	var before := [generator.get_map(), generator.depth, Level.describe(generator)]
	var damaged := saved.replace('"depth":3', '"depth":4')
	expect_logged("fingerprint")
	generator.load_state_async(damaged)
	check(await generator.request_ended != OK)
	generator.load_state_async(damaged)
	generator.cancel()
	await frames(3)
	check_equal([generator.get_map(), generator.depth, Level.describe(generator)], before)


func test_save_is_small_and_does_not_grow():
	var generator := Make.generator(self, {map_width = 600, map_height = 600, max_rooms = 30})
	generator.generate()
	check(generator.save_state().length() < 2000)
	var map := generator.get_map()
	map.set_cell(map.get_start(), GeneratedMap.CELL_WALL)
	var once := generator.save_state()
	for edit in 10000:
		map.set_cell(map.get_start(), 1 + edit % 2)
	check_equal(generator.save_state(), once)


func test_bad_saves_name_the_cause_and_change_nothing():
	var generator := Level.played(self, 0)
	var saved := generator.save_state()
	var before := [generator.get_map(), Level.describe(generator)]
	var cases := {
		"cut short": saved.left(-20),
		"not JSON": "score=3",
		"does not come from": '{"level": 3}',
		"newer format version 4": saved.replace('"version":3', '"version":4'),
		"fingerprint": saved.replace('"depth":3', '"depth":4'),
		"map_width is 900000": saved.replace('"map_width":90', '"map_width":900000'),
		"can be painted": saved.replace(":90,", ":4096,").replace(":40,", ":4096,"),
		"64 MiB": " ".repeat((64 << 20) + 1),
	}
	for message in cases:
		expect_logged(message)
		var heard := Make.listen(generator)
		check_equal(generator.load_state(cases[message]), ERR_INVALID_DATA, message)
		check(message in generator.get_last_error(), generator.get_last_error())
		check_equal(heard, ["failed", ERR_INVALID_DATA])
		check_equal([generator.get_map(), Level.describe(generator)], before)


func test_saving_without_a_map_is_an_error():
	expect_logged("needs a map")
	check_equal(Make.generator(self).save_state(), "")


func test_every_released_save_opens():
	var folder := "res://fixtures/saves/"
	var files := DirAccess.get_files_at(folder)
	check(files.size() >= 6)
	for file in files:
		var text := FileAccess.get_file_as_string(folder + file)
		var features := ["water", "lava", "chasm", "grass", "rubble", "pillars"].map(Make.feature)
		var generator := Make.generator(self, {map_features = features})
		check_equal(generator.load_state(text), OK, file)
		check_equal(generator.get_map().get_fingerprint(), JSON.parse_string(text).fingerprint)


func test_the_manuals_save_game_never_spoils_the_last_save():
	var level := Manual.scene(Manual.Fixtures.script(Manual.source("saves.md", "Save and load")))
	add_child(level)
	check(level.save_game())
	var good := FileAccess.get_file_as_string(level.PATH)
	level.generator.clear()
	expect_logged("needs a map")
	check(not level.save_game())
	check(level.load_game())

	level.player.position.x += 1
	DirAccess.make_dir_absolute(level.PATH + ".new")
	check(not level.save_game(), "the file cannot be written")
	DirAccess.remove_absolute(level.PATH + ".new")
	check_equal(FileAccess.get_file_as_string(level.PATH), good)

	FileAccess.open(level.PATH, FileAccess.WRITE).store_string(good.left(50))
	check(not level.load_game())
	DirAccess.remove_absolute(level.PATH)
	check(not level.load_game())
