extends "res://support/test_case.gd"
## A bot plays the small action RPG in `tests/rpg`, which is written without the addon.


func test_the_bot_plays_the_hand_made_game_through() -> void:
	var run := run_in_new_process("res://rpg/bot.gd", [], ["--fixed-fps", "60"])
	check_equal(run.code, 0, run.output)
	check("3 levels" in run.output and "PASS" in run.output, run.output)
	check("ERROR" not in run.output and "WARNING" not in run.output, run.output)
