extends "res://support/test_case.gd"
## Plays `godot-project/` in a second engine, with the scripts of `tests/sample/` at the keyboard.

const Fixtures := preload("res://support/fixtures.gd")

var _folder := DirAccess.create_temp("sample")
var _save := _folder.get_current_dir().path_join("run.json")


func test_two_floors_are_played_saved_and_continued() -> void:
	var played := _play("adventurer.gd", "play_two_floors")
	check_equal(played.floors.size(), 3)
	for depth in 2:
		var upper: Dictionary = played.floors[depth]
		var lower: Dictionary = played.floors[depth + 1]
		check(upper.locks > 0, "there are locks")
		check_equal(upper.opened_locks, upper.locks)
		check(lower.style != upper.style, "the style changes")
		check(upper.arrived_on_the_same_cell, "the stairs line up")
		check(lower.enemies > upper.enemies, "more enemies: %s" % [played.floors])
	check_equal(played.state.depth, 2)
	check(played.state.health < 5, "an enemy has bitten")
	check(played.state.open_chests, "a chest is open")
	check_equal(played.menu_offers, "Continue on floor 3")
	check_equal(_folder.get_files(), PackedStringArray(["run.json"]), "no draft is left")

	check_equal(_play("adventurer.gd", "continue_run").state, played.state)


func test_each_floor_has_its_own_hazard_and_vaults() -> void:
	var floors: Array = _play("adventurer.gd", "look_at_each_floor").floors
	var vaults := []
	for depth in floors.size():
		var seen: Dictionary = floors[depth]
		check(["water", "water", "chasm", "lava", "lava"][depth] in seen.features, str(seen))
		check("bridge" in seen.features or depth == 4, str(seen))
		check(seen.traps > 0 and seen.secrets > 0, str(seen))
		check(seen.vaults and not seen.vaults.any(vaults.has), str(seen))
		vaults.append_array(seen.vaults)


func test_a_trap_hurts_and_a_secret_door_takes_no_dig() -> void:
	var seen := _play("adventurer.gd", "step_on_a_trap_and_find_a_secret")
	check_equal(seen, {healths = [5, 4], is_a_door = true, digs_used = 0})


func test_the_mission_floor_is_won_by_its_keys() -> void:
	var seen := _play("adventurer.gd", "beat_the_mission")
	check_equal(seen, {had_a_boss = true, locked = [false, false], depth = 5})


func test_enemies_chase_and_death_restarts() -> void:
	var seen := _play("adventurer.gd", "die")
	check(seen.distance_when_seen > 16.0, "the enemy had to come")
	check_equal(seen.healths.slice(0, 5), [5, 4, 3, 2, 1])
	check_equal(seen.second, seen.first)


func test_runs_get_new_seeds_or_the_daily_one() -> void:
	var before := Time.get_date_string_from_system(true)
	var seen := _play("adventurer.gd", "start_each_way")
	var dates := [before, Time.get_date_string_from_system(true)]
	check(not seen.can_continue, "there is no save yet")
	check(seen.seeds[0] != seen.seeds[1])
	check(seen.seeds[2] in dates.map(func(date): return MapGenerator.seed_from_text(date)))


func test_damaged_save_is_not_offered() -> void:
	FileAccess.open(_save, FileAccess.WRITE).store_string('{"depth": 3, "health": ')
	check(not _play("adventurer.gd", "start_each_way").can_continue)


func test_action_level_is_won_by_its_key_and_shortcut() -> void:
	var seen := _play("fighter.gd", "win")
	check_equal([seen.enemies_at_first, seen.boss_is_shut_in], [0, true])
	check(seen.hoard_is_hidden and "hoard" in seen.entered)
	check_equal(seen.cleared.slice(-5), ["guards", "hall", "barracks", "vault", "boss"])
	check_equal(seen.sealed, seen.cleared)
	check_equal(seen.way_home, ["gate"])
	check("You won" in seen.message, seen.message)
	check_equal(seen.left_to, "Menu")


func test_action_level_has_only_painted_rooms() -> void:
	check_equal(_play("fighter.gd", "survey"), {problems = [], unused = 0})


func test_island_and_cave_are_found_as_they_were_left() -> void:
	var seen := _play("traveller.gd", "visit_the_cave")
	var island: Dictionary = seen.at_first.level
	check_equal([seen.tree_blocks, seen.stood_on_the_stump], [true, true])
	check_equal(seen.left.level.trees, island.trees - 1)
	check(seen.left.level.coins < island.coins, "a coin is taken on the island")
	check(seen.left.level.explored > island.explored, "more is explored")
	check_equal(seen.cave_at_first.level.name, "Cave")
	check(seen.cave_left.level.coins < seen.cave_at_first.level.coins, "and one in the cave")

	check_equal(seen.returned.level, seen.left.level)
	check_equal(seen.returned.cell, seen.mouth + Vector2i.DOWN)
	check_equal(seen.returned.status, seen.cave_left.status)
	check_equal(seen.cave_returned.level, seen.cave_left.level)

	check(seen.new_game.level.seed != island.seed, "a new game has another island")
	check_equal(seen.new_game.status, seen.at_first.status)


func test_platformer_is_played_to_the_stairs() -> void:
	var seen := _play("runner.gd", "reach_the_stairs")
	check_equal([seen.depth, seen.left_to], [1, "Menu"])
	check(seen.kinds_of_move >= 3 and "Cave 2" in seen.status, str(seen))


func test_crawler_is_played_to_the_next_floor() -> void:
	var seen := _play("crawler.gd", "take_the_key_and_the_stairs")
	check("You have the key" in seen.status, seen.status)
	check_equal(seen.depth, 1)


func test_playground_shows_every_algorithm() -> void:
	var seen := _play("visitor.gd", "playground")
	check_equal(seen.maps.size(), Fixtures.algorithms().size() + 1)
	check(seen.maps.all(func(map): return seen.maps.count(map) == 1), "each map is another")
	check("cave_fill" in seen.sliders[MapGenerator.ALGORITHM_CAVES])
	check("cave_fill" not in seen.sliders[MapGenerator.ALGORITHM_ROOMS])
	for setting: String in ["land_scale", "island"]:
		check(setting in seen.sliders[MapGenerator.ALGORITHM_OUTDOORS], setting)
		check(setting not in seen.sliders[MapGenerator.ALGORITHM_CAVES], setting)
	check_equal(seen.last_title, "Outdoors")
	check_equal(seen.land_changes, [true, true])
	check_equal(seen.lava, [true, false])
	check_equal(seen.widened_by, 1)
	check_equal(seen.room_sizes, [12, 12])
	check(seen.has_tall_walls)
	check(" ms" in seen.report)
	check(seen.replayed_step >= 0)
	check_equal(seen.left_to, "Menu")


func test_grid_rooms_show_their_real_doors_and_steps() -> void:
	var seen := _play("visitor.gd", "room_grid")
	check_equal(seen.rooms.size(), seen.room_count)
	for room: Dictionary in seen.rooms:
		check_equal(room.doors, room.gaps)
		check_equal(room.label, str(room.steps))
		check_equal(room.is_tinted, room.is_an_end)
	check_equal(seen.left_to, "Menu")


func test_endless_cave_goes_on() -> void:
	var seen := _play("visitor.gd", "endless")
	check_equal(seen.cells_walked, 100)
	check_equal(seen.steps_in_rock, 0)
	check_equal(seen.left_to, "Menu")


func test_headless_sample_prints_its_map() -> void:
	var result := run_in_new_process("", [], ["--path", _path("../godot-project")])
	check_equal(result.code, 0)
	check(result.output.count("#") > 200 and result.output.count(".") > 200, result.output)


## Returns what the player saw.
func _play(script: String, method: String) -> Dictionary:
	var engine_args := ["--path", _path("../godot-project"), "--fixed-fps", "60"]
	var result := run_in_new_process(_path("sample/" + script), [method, _save], engine_args)
	# Printed here, the other engine's errors and warnings fail this test. The exception is that of
	# a rare random seed, whose map is a room, a loop or a spawn short.
	var shortfall := RegEx.create_from_string(
		"WARNING: (?=Only (?!.* keys )|.* found a place for only )"
	)
	print(shortfall.sub(result.output, "", true))
	check_equal(result.code, 0)
	return str_to_var(result.output.get_slice("Seen: ", 1).get_slice("\n", 0))


func _path(relative: String) -> String:
	return ProjectSettings.globalize_path("res://").path_join(relative).simplify_path()
