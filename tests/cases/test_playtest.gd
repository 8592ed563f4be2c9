extends "res://support/test_case.gd"
## A few of the games of `cargo xtask playtest`.

const DEEDS := [
	"deaths", "flights", "lured", "keys carried", "kills", "loads", "guests", "new hosts"
]


func test_bots_finish_random_games_alone_and_as_host_and_guest():
	# A seal counts physics frames, which only a fixed rate keeps in step with the bots' frames.
	var result := run_in_new_process("res://playtest/run.gd", [24], ["--fixed-fps", "60"])
	check_equal(result.code, 0, result.output)
	check("24 games, 0 faults" in result.output and "ERROR" not in result.output, result.output)
	for deed in DEEDS:
		check(deed in result.output, deed)
