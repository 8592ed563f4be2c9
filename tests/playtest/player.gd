extends Node2D
## A bot that walks a cell a frame. It fetches keys, opens locks, fights when it must, and goes to
## the exit. While it can get at none of those, it only waits.

var game: Node
## The top left cell of its body.
var place: Vector2i
var has_won := false
var frames_stuck := 0
var trail: Array[Vector2i] = []
var _route: Array[Vector2i] = []
## What it does at the end of its route.
var _errand := Callable()


func put_at(new_place: Vector2i) -> void:
	place = new_place
	var corner: Vector2 = game.host.cell_to_global(place)
	global_position = corner + Vector2.ONE * 8 * (game.ground.body - 1)
	trail.append(place)


func respawn() -> void:
	var places: Array[Vector2i] = game.ground.places_near(game.map.get_start(), 0)
	var free := places.filter(game.ground.fits)
	# The start may lie under another player's seal.
	if free:
		forget_errand()
		trail.clear()
		put_at(free[0])


func flee() -> void:
	_go(game.map.get_start(), 0, func(): pass)


func forget_errand() -> void:
	_route.clear()
	_errand = Callable()


func act() -> void:
	if _route and game.ground.fits(_route[0]):
		put_at(_route.pop_front())
		frames_stuck = 0
	elif not _route and _errand:
		_errand.call()
		forget_errand()
	else:
		forget_errand()
		frames_stuck += 1
		if frames_stuck % 10 == 1:
			_choose_errand()


func _choose_errand() -> void:
	var map: GeneratedMap = game.map
	if game.dice.randf() < 0.3 and _hunt():
		return
	if not has_won and _go(map.get_exit(), 0, func(): has_won = true):
		return
	for lock in map.get_locks():
		if not lock.locked:
			continue
		if not game.held_keys.has(lock.id):
			if _go(lock.key_cell, 1, game.pick_up_key.bind(self, lock.id)):
				return
			continue
		for door in lock.doors:
			if _go(door, 1, func(): game.map.unlock(lock.id)):
				return
	_hunt()


func _hunt() -> bool:
	for enemy: Node2D in game.enemies():
		var cell: Vector2i = game.host.global_to_cell(enemy.global_position)
		if _go(cell, 1, game.kill.bind(enemy.get_instance_id(), cell)):
			return true
	return false


func _go(cell: Vector2i, reach: int, errand: Callable) -> bool:
	var route: Array[Vector2i] = game.ground.route(place, cell, reach)
	if route:
		_route = route
		_errand = errand
	return not route.is_empty()
