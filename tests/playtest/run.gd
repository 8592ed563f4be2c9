extends SceneTree
## Has bots play random games. The arguments are their number, and the number of the first.

const Game := preload("res://playtest/game.gd")

const AT_ONCE := 25

var next := 0
var end := 0
var running := 0
var faults := 0
var deeds := {}


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	next = arguments[1].to_int() if arguments.size() > 1 else 0
	end = next + arguments[0].to_int()
	for lane in AT_ONCE:
		play_games()
	while running > 0:
		await process_frame
	deeds.sort()
	print("%s games, %d faults. The bots' deeds: %s" % [arguments[0], faults, deeds])
	quit(mini(faults, 1))


func play_games() -> void:
	running += 1
	while next < end:
		var game := Game.new(next, deeds)
		next += 1
		root.add_child(game)
		await game.ended
		if game.fault:
			faults += 1
			print("Game %d: %s" % [game.number, game.fault])
		game.queue_free()
	running -= 1
