extends "player.gd"
## Plays the roguelike. It reads the game's state to decide, but acts only through the keyboard.

@warning_ignore_start("untyped_declaration")

const SEED := "Amulet"
## Five minutes of play.
const MOST_STEPS := 5 * 60 * 60

var _steps := 0


func play_two_floors() -> void:
	await type_in("%Seed", SEED)
	seen.floors = []
	while _run().depth < 2 and _steps < MOST_STEPS:
		var depth := _run().depth
		var report := _describe_floor()
		var map := _map()
		await _play_until(func(): return _map() != map, _way_down)
		report.opened_locks = map.get_locks().filter(func(lock): return not lock.locked).size()
		seen.floors.resize(depth)
		seen.floors.append(report)
	seen.floors.append(_describe_floor())

	await _play_until(func(): return _open_chests(), _way_to.bind("chest"))
	await _dig()
	await _play_until(func(): return _run().health < Run.MAX_HEALTH, _way_to_enemy, false)
	# Paused, so that nothing bites between the look and the key.
	paused = true
	seen.state = _describe_state()
	node("Hud/Footer").process_mode = Node.PROCESS_MODE_ALWAYS
	await tap(KEY_ESCAPE)
	seen.menu_offers = node("%Continue").text


func continue_run() -> void:
	node_added.connect(_look_when_ready)
	await press("%Continue")


func die() -> void:
	await type_in("%Seed", SEED)
	seen.first = _describe_state()
	await _play_until(
		func(): return _enemies().any(func(enemy): return enemy.visible), _way_to_enemy
	)
	var hunter: Enemy = _enemies().filter(func(enemy): return enemy.visible)[0]
	seen.distance_when_seen = hunter.global_position.distance_to(_hero().global_position)

	# From here on the hero stands still, so every bite is from an enemy that found the way.
	seen.healths = []
	var map := _map()
	while _map() == map and _steps < MOST_STEPS:
		if _run().health not in seen.healths:
			seen.healths.append(_run().health)
		_steps += 1
		await physics_frame
	seen.second = _describe_state()


func start_each_way() -> void:
	seen.can_continue = not node("%Continue").disabled
	seen.seeds = []
	for button in ["%NewRun", "%NewRun", "%Daily"]:
		await press(button)
		seen.seeds.append(_map().get_seed())
		await tap(KEY_ESCAPE)


func _look_when_ready(added: Node) -> void:
	if added.name == "Roguelike":
		await added.ready
		current_scene = added
		seen.state = _describe_state()


func _play_until(is_done: Callable, find_way: Callable, fights := true) -> void:
	while not is_done.call() and _steps < MOST_STEPS:
		_steps += 1
		var here := _hero().global_position
		var near := _enemies().filter(
			func(enemy): return enemy.visible and enemy.global_position.distance_to(here) < 28.0
		)
		var aim := _hero().get_aim()
		var is_in_reach := near.any(
			func(enemy): return enemy.global_position.distance_to(aim) < Hero.REACH
		)
		var way: Array = find_way.call()
		if fights and near:
			steer(Vector2.ZERO if is_in_reach else near[0].global_position - here)
		elif way:
			steer(_generator().cell_to_global(way[mini(1, way.size() - 1)]) - here)
		hold(KEY_SPACE, fights and is_in_reach)
		await physics_frame
	steer(Vector2.ZERO)
	hold(KEY_SPACE, false)


## To the stairs, or else to a key, or else into a door whose key the hero has.
func _way_down() -> Array:
	var way := _way_to("stairs")
	if way.is_empty():
		way = _way_to("key")
	for lock: GeneratedLock in _map().get_locks():
		if way.is_empty() and lock.id in _run().keys:
			way = _way_into(lock.doors)
	return way


func _way_to(rule_name: String) -> Array:
	var spawns := _map().get_spawns().filter(func(spawn): return spawn.rule_name == rule_name)
	return _shortest(spawns.map(func(spawn): return _map().find_path(_cell(), spawn.cell)))


func _way_to_enemy() -> Array:
	var cells := _enemies().map(
		func(enemy): return _generator().global_to_cell(enemy.global_position)
	)
	return _shortest(cells.map(func(cell): return _map().find_path(_cell(), cell)))


## A way that ends with a step against one of these cells, which cannot be walked on.
func _way_into(cells: Array) -> Array:
	var ways := []
	for cell in cells:
		for side in KEY_OF:
			var way := _map().find_path(_cell(), cell + side)
			if way:
				ways.append(way + [cell])
	return _shortest(ways)


func _shortest(ways: Array) -> Array:
	ways = ways.filter(func(way): return not way.is_empty())
	ways.sort_custom(func(a, b): return a.size() < b.size())
	return ways[0] if ways else []


func _dig() -> void:
	var inside := Rect2i(Vector2i.ZERO, _map().get_size()).grow(-1)
	var walls := []
	for y in range(-4, 5):
		for x in range(-4, 5):
			var cell := _cell() + Vector2i(x, y)
			if inside.has_point(cell) and _map().get_cell(cell) == GeneratedMap.CELL_WALL:
				walls.append(cell)
	var wall: Vector2i = _way_into(walls).back()
	var is_aimed := func(): return _generator().global_to_cell(_hero().get_aim()) == wall
	while not _map().is_walkable(wall) and _steps < MOST_STEPS:
		await _play_until(is_aimed, _way_into.bind([wall]))
		await tap(KEY_SPACE)
	seen.dug = wall


func _describe_floor() -> Dictionary:
	return {
		"style": [_generator().algorithm, _generator().theme.resource_path],
		"rooms": _map().get_rooms().size(),
		"enemies": _enemies().size(),
		"locks": _map().get_locks().size(),
	}


func _describe_state() -> Dictionary:
	return {
		"depth": _map().get_depth(),
		"position": _hero().global_position,
		"health": _run().health,
		"coins": _run().coins,
		"digs": _run().digs,
		"open_chests": _open_chests(),
		"enemies": _enemies().size(),
		"map": _map().to_ascii().md5_text(),
	}


## By their looks, not by what the map has recorded.
func _open_chests() -> Array:
	var chests := node("Things").get_children().filter(func(thing): return thing is Chest)
	return chests.filter(func(chest): return chest.is_open).map(func(chest): return chest.position)


func _enemies() -> Array:
	return get_nodes_in_group("enemies").filter(
		func(enemy): return not enemy.is_queued_for_deletion()
	)


func _cell() -> Vector2i:
	return _generator().global_to_cell(_hero().global_position)


func _run() -> Run:
	return Run.current


func _hero() -> Hero:
	return node("Hero")


func _generator() -> MapGenerator:
	return node("MapGenerator")


func _map() -> GeneratedMap:
	return _generator().get_map()
