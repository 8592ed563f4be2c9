extends "res://support/test_case.gd"
## A few of the games of `cargo xtask playtest`.

const Game := preload("res://playtest/game.gd")

const GAMES := 24


func test_bots_finish_random_games_alone_and_as_host_and_guest():
	var deeds := {}
	var faults := {}
	for number in GAMES:
		var game := Game.new(number, deeds)
		game.ended.connect(func(): faults[number] = game.fault)
		add_child(game)
	await until(func(): return faults.size() == GAMES, 55)
	for number in faults:
		check_equal(faults[number], "", "game %d" % number)
	check_equal(deeds.size(), 8, "each kind of deed is done: %s" % deeds)
