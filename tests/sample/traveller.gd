extends "player.gd"
## Plays the overworld. Its maps are new each time, so it finds its way with `find_path`.

@warning_ignore_start("untyped_declaration")

const MOST_STEPS_A_CELL := 60


func visit_the_cave() -> void:
	await press("%Overworld")
	print("The island's seed is ", _map().get_seed())
	seen.at_first = _describe()
	await _chop_a_tree()
	await _walk(_way_to_spawn("forest_coin"))
	await _walk(_way_to_spawn("arrival"))
	await _take_the_passage("left")

	print("The cave's seed is ", _map().get_seed())
	seen.cave_at_first = _describe()
	await _walk(_way_to_spawn("coin"))
	await _walk(_way_to_spawn("arrival"))
	await _take_the_passage("cave_left")
	seen.returned = _describe()
	seen.mouth = _way_to_spawn("passage").back()

	await _take_the_passage("left_again")
	seen.cave_returned = _describe()

	await tap(KEY_ESCAPE)
	await press("%Overworld")
	seen.new_game = _describe()


func _chop_a_tree() -> void:
	var ways := []
	for tree in _map().get_feature_cells("tree"):
		if _map().is_walkable(tree + Vector2i.UP):
			ways.append(_map().find_path(_cell(), tree + Vector2i.UP))
	await _walk(_shortest(ways))
	var tree := _cell() + Vector2i.DOWN
	hold(KEY_S)
	await wait(20)
	seen.tree_blocks = _cell() != tree
	await tap(KEY_SPACE)
	hold(KEY_S, false)
	await _walk([tree])
	seen.stood_on_the_stump = _cell() == tree


## Steps up from the arrival, and records the level as it is when its scene goes.
func _take_the_passage(record: String) -> void:
	var level := current_scene
	_hero().tree_exiting.connect(func(): seen[record] = _describe(level))
	hold(KEY_W)
	for step in MOST_STEPS_A_CELL:
		await physics_frame
		if seen.has(record):
			break
	hold(KEY_W, false)
	await wait()


func _walk(way: Array) -> void:
	for cell in way:
		for step in MOST_STEPS_A_CELL:
			var offset := _generator().cell_to_global(cell) - _hero().global_position
			if offset.length() < 3.0:
				break
			steer(offset)
			await physics_frame
	steer(Vector2.ZERO)
	await wait()


func _way_to_spawn(rule_name: String) -> Array:
	var spawns := _map().get_spawns().filter(func(spawn): return spawn.rule_name == rule_name)
	return _shortest(spawns.map(func(spawn): return _map().find_path(_cell(), spawn.cell)))


func _shortest(ways: Array) -> Array:
	ways = ways.filter(func(way): return not way.is_empty())
	ways.sort_custom(func(a, b): return a.size() < b.size())
	return ways[0] if ways else []


func _describe(level := current_scene) -> Dictionary:
	var generator: MapGenerator = level.get_node("MapGenerator")
	var map := generator.get_map()
	var explored := []
	for y in map.get_size().y:
		for x in map.get_size().x:
			if map.is_explored(Vector2i(x, y)):
				explored.append(Vector2i(x, y))
	var coins := generator.find_children("Coin*", "Area2D", true, false)
	return {
		"cell": generator.global_to_cell(level.get_node("Hero").global_position),
		"status": level.get_node("%Status").text,
		"level":
		{
			"name": str(level.name),
			"seed": map.get_seed(),
			"cells": map.to_ascii().md5_text(),
			"trees": map.get_feature_cells("tree").size(),
			"coins": coins.size(),
			"explored": explored.size(),
			"explored_hash": explored.hash(),
		},
	}


func _cell() -> Vector2i:
	return _generator().global_to_cell(_hero().global_position)


func _hero() -> Hero:
	return node("Hero")


func _generator() -> MapGenerator:
	return node("MapGenerator")


func _map() -> GeneratedMap:
	return _generator().get_map()
