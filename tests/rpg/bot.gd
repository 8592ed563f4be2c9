extends SceneTree
## Plays the game through, goes back, saves, loads and goes through again. It knows the game's
## groups and scripts, and nothing of how a level is made. It prints PASS, or FAIL and the reason.
##
##     godot --headless --fixed-fps 60 --path tests -s rpg/bot.gd [-- LEVEL REPLACEMENT]
##
## With two scene paths as arguments, the second is played wherever the game asks for the first.

const Game := preload("res://rpg/game.gd")
const GameState := preload("res://rpg/game_state.gd")
const Chest := preload("res://rpg/props/chest.gd")
const Door := preload("res://rpg/props/locked_door.gd")
const Exit := preload("res://rpg/props/exit.gd")
const Slime := preload("res://rpg/actors/slime.gd")
const Legs := preload("res://rpg/bot_legs.gd")

## Half an hour of play.
const MOST_FRAMES := 108_000
## Longer than a death animation.
const PATIENCE := 45
const ARMS_LENGTH := 18.0
const UNDERFOOT := 9.0
const MOST_MISSES := 20

var _game: Game
var _legs: Legs
var _replacement: PackedScene
var _save_path := "user://rpg_bot_%d.json" % OS.get_process_id()
var _has_ended := false
## For each level that is cleared, where its chests and exits stand.
var _cleared := {}
var _boss_level := ""
var _deeds := {chests = 0, keys = 0, doors = 0, bosses = 0, exits = 0}


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() == 2:
		_replacement = load(arguments[1])
		_replacement.take_over_path(arguments[0])
	await process_frame
	await _start_game()
	await _tour([], "")
	for deed: String in _deeds:
		await _expect(_deeds[deed] > 0, "the game has no " + deed)
	await _expect(GameState.coins > 0, "no enemy dropped a coin")
	await _tour([], _boss_level)
	await _save_and_load()
	await _tour([], "")
	print("%d levels, %s, %d frames" % [_cleared.size(), _deeds, Engine.get_physics_frames()])
	_end("PASS", 0)


func _physics_process(_delta: float) -> bool:
	if Engine.get_physics_frames() > MOST_FRAMES:
		_end("FAIL out of time in " + _level_path(), 1)
	return false


func _start_game() -> void:
	_game = (load("res://rpg/game.tscn") as PackedScene).instantiate()
	_game.save_path = _save_path
	root.add_child(_game)
	_legs = Legs.new(_game.player)
	await _settle()


## Visits every level that is not in `visited`, and comes back. It stops early on reaching the level
## `goal`, and returns whether it has.
func _tour(visited: Array[String], goal: String) -> bool:
	var here := _level_path()
	visited.append(here)
	if here not in _cleared:
		await _clear_level()
	await _check_level()
	if here == goal:
		return true
	var targets := _all("exits").map(func(exit: Exit) -> String: return exit.target_level)
	for target: String in targets:
		if target in visited:
			continue
		await _leave_for(target)
		if await _tour(visited, goal):
			return true
		await _leave_for(here)
		await _check_level()
	return false


func _clear_level() -> void:
	for thing: Node2D in _all("chests") + _all("doors"):
		await _expect(not thing.get("is_open"), "%s is open on the first visit" % thing.name)
	var misses := 0
	var has_waited := false
	while true:
		var way := _legs.find_way(_things_to_do())
		if way.is_empty() and has_waited:
			break
		has_waited = way.is_empty()
		if has_waited:
			await _wait(PATIENCE)
			_legs.forget()
		elif await _go_and_do(way.node, way.points):
			misses = 0
		else:
			misses += 1
			_legs.forget()
			await _expect(misses < MOST_MISSES, "stuck at %s" % _game.player.global_position)
	for thing: Node2D in _things_to_do():
		var place := "%s at %s" % [thing.name, thing.global_position]
		await _expect(thing.is_in_group("coins"), "no way leads to " + place)
	_cleared[_level_path()] = _landmarks()


## Each node that wants something done, and how near the player must get for that.
func _things_to_do() -> Dictionary:
	var things := {}
	for chest: Chest in _all("chests"):
		if not chest.is_open:
			things[chest] = ARMS_LENGTH
	for door: Door in _all("doors"):
		if not door.is_open and GameState.keys > 0:
			things[door] = ARMS_LENGTH
	for enemy: Slime in _all("enemies"):
		if enemy.health > 0:
			things[enemy] = ARMS_LENGTH
	for pickup: Node2D in _all("keys") + _all("coins"):
		things[pickup] = UNDERFOOT
	return things


## Returns whether it got anywhere.
func _go_and_do(thing: Node2D, points: Array[Vector2]) -> bool:
	var id := thing.get_instance_id()
	var place := thing.global_position
	var is_key := thing.is_in_group("keys")
	var has_moved := func() -> bool:
		var node: Node2D = instance_from_id(id)
		return not node or node.global_position.distance_to(place) > 8
	if not await _legs.walk(points, has_moved):
		return false
	await _wait(3)
	if not is_instance_id_valid(id):
		_deeds.keys += int(is_key)
		return true
	if thing is Slime:
		return await _strike(thing as Slime) or not points.is_empty()
	return (thing is Chest or thing is Door) and await _open(thing)


## One press opens all that is within reach, so this counts what it has opened.
func _open(thing: Node2D) -> bool:
	var chests := _closed("chests")
	var doors := _closed("doors")
	var keys := GameState.keys
	var items := GameState.items.size()
	await _press("interact")
	chests -= _closed("chests")
	doors -= _closed("doors")
	_deeds.chests += chests
	_deeds.doors += doors
	await _expect(GameState.items.size() == items + chests, "a chest gave no item")
	await _expect(GameState.keys == keys - doors, "a door did not use up a key")
	if doors > 0:
		_legs.forget()
	return thing.get("is_open")


## Returns whether the blow landed.
func _strike(enemy: Slime) -> bool:
	await _wait(ceili(_game.player.swing_timer.time_left * 60) + 1)
	if not is_instance_valid(enemy):
		return true
	var health := enemy.health
	var bosses := _all("bosses").filter(func(boss: Slime) -> bool: return boss.health > 0)
	await _press("attack")
	var has_landed := not is_instance_valid(enemy) or enemy.health < health
	for boss: Variant in bosses:
		await _expect(is_instance_valid(boss), "the boss is gone before its death animation")
		if boss.health <= 0:
			await _watch_death_of(boss)
	return has_landed


func _watch_death_of(boss: Slime) -> void:
	var before := _all("enemies")
	await _expect(boss.animation.is_playing(), "the boss has no death animation")
	await _wait(PATIENCE)
	await _expect(not is_instance_valid(boss), "the dead boss is still there")
	var halves := _all("enemies").filter(func(enemy: Node) -> bool: return enemy not in before)
	await _expect(halves.size() == 2, "the boss has split into %d" % halves.size())
	_deeds.bosses += 1
	_boss_level = _level_path()


func _leave_for(target: String) -> void:
	var leads_there := func(exit: Exit) -> bool: return exit.target_level == target
	var exits := _all("exits").filter(leads_there)
	await _expect(not exits.is_empty(), "no exit leads to " + target)
	var exit: Exit = exits[0]
	var arrival_name := exit.target_exit
	var is_travelling := func() -> bool: return _game.is_travelling
	for attempt in MOST_MISSES:
		var way := _legs.find_way({exit: UNDERFOOT})
		await _expect(not way.is_empty(), "no way leads to the exit " + exit.name)
		await _legs.walk(way.points, is_travelling)
		await _wait(3)
		if _game.is_travelling or not is_instance_valid(exit):
			break
		_legs.forget()
	await _settle()
	await _expect(_level_path() == target, "the exit did not lead to " + target)
	var arrival := _all("exits").filter(func(it: Exit) -> bool: return it.name == arrival_name)
	var distance := _game.player.global_position.distance_to(arrival[0].global_position)
	await _expect(distance < 96, "the player is %d pixels from %s" % [distance, arrival_name])
	_deeds.exits += 1


## A cleared level must be as it was left, and the camera must keep to it.
func _check_level() -> void:
	await _expect(_landmarks() == _cleared[_level_path()], "the level is not the one that was left")
	await _expect(_closed("chests") == 0, "a chest is closed")
	await _expect(_closed("doors") == 0, "a door is locked")
	await _expect(_all("keys").is_empty(), "a key is back")
	await _expect(_all("bosses").is_empty(), "the boss is back")
	var camera := root.get_camera_2d()
	var corner := Vector2(camera.limit_left, camera.limit_top)
	var limits := Rect2(corner, Vector2(camera.limit_right, camera.limit_bottom) - corner)
	await _expect(limits.has_area() and limits.size.x < 1e5, "the camera's limits are %s" % limits)
	for thing: Node2D in _all("chests") + _all("exits") + [_game.player]:
		var is_shown := limits.grow(1).has_point(thing.global_position)
		await _expect(is_shown, "%s is beyond the camera's limits, %s" % [thing.name, limits])


func _save_and_load() -> void:
	var level := _level_path()
	var place := _game.player.global_position
	var state := GameState.to_dictionary().duplicate(true)
	_game.save_game()
	_game.queue_free()
	await _wait(2)
	await _start_game()
	await _expect(GameState.flags.is_empty(), "a new game remembers the old one")
	_game.load_game()
	await _settle()
	await _expect(_level_path() == level, "the save was made in " + level)
	await _expect(_game.player.global_position.distance_to(place) < 1, "loading moved the player")
	await _expect(GameState.to_dictionary() == state, "loading changed what the player has")


## Doors are left out, since a level need not bring an open one back.
func _landmarks() -> Array:
	var places := []
	for thing: Node2D in _all("chests") + _all("exits"):
		places.append(thing.global_position)
	places.sort()
	return places


func _closed(group: String) -> int:
	return _all(group).filter(func(thing: Node) -> bool: return not thing.get("is_open")).size()


func _all(group: String) -> Array:
	var stays := func(node: Node) -> bool: return not node.is_queued_for_deletion()
	return [] + get_nodes_in_group(group).filter(stays)


func _level_path() -> String:
	var has_level := is_instance_valid(_game) and is_instance_valid(_game.level)
	return _game.level.scene_file_path if has_level else "no level"


## Waits until the game has arrived in a level, and that level's bodies can be asked about.
func _settle() -> void:
	for frame in 600:
		if _game.is_travelling:
			await physics_frame
	await _expect(not _game.is_travelling, "the player never arrives")
	await _wait(4)
	_legs.forget()


func _press(action: String) -> void:
	Input.action_press(action)
	await _wait(2)
	Input.action_release(action)
	await _wait(2)


func _wait(frames: int) -> void:
	for frame in frames:
		await physics_frame


## If the condition is false, this ends the run and never returns.
func _expect(condition: bool, fault: String) -> void:
	if not condition:
		_end("FAIL in %s: %s" % [_level_path(), fault], 1)
	while _has_ended:
		await process_frame


func _end(verdict: String, code: int) -> void:
	if _has_ended:
		return
	_has_ended = true
	print(verdict)
	if FileAccess.file_exists(_save_path):
		DirAccess.remove_absolute(_save_path)
	quit(code)
