extends "res://support/test_case.gd"
## A bot plays the small action RPG in `tests/rpg`, which is written without the addon.


func test_the_bot_plays_the_hand_made_game_through() -> void:
	var run := run_in_new_process("res://rpg/bot.gd", [], ["--fixed-fps", "60"])
	check_equal(run.code, 0, run.output)
	check("3 levels" in run.output and "PASS" in run.output, run.output)
	check("ERROR" not in run.output and "WARNING" not in run.output, run.output)


func test_the_bot_plays_it_through_with_a_generated_dungeon() -> void:
	var levels := ["res://rpg/levels/dungeon.tscn", "res://rpg/levels/generated_dungeon.tscn"]
	var run := run_in_new_process("res://rpg/bot.gd", levels, ["--fixed-fps", "60"])
	check_equal(run.code, 0, run.output)
	check("3 levels" in run.output and "PASS" in run.output, run.output)
	check("ERROR" not in run.output and "WARNING" not in run.output, run.output)


func test_the_manual_shows_the_levels_whole_script() -> void:
	var page := ProjectSettings.globalize_path("res://").path_join("../docs/existing-games.md")
	var source := FileAccess.get_file_as_string("res://rpg/levels/generated_dungeon.gd")
	check(source in FileAccess.get_file_as_string(page))
