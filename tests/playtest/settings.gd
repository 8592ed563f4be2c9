extends RefCounted
## Random settings for a game with locks, keys, fights and solid things.

const Fixtures := preload("res://support/fixtures.gd")


static func roll(dice: RandomNumberGenerator) -> Dictionary:
	var features := []
	for title in ["water", "pillars", "chasm"]:
		if dice.randf() < 0.25:
			features.append(Fixtures.feature(title))
	return {
		generate_on_ready = false,
		seed = dice.randi(),
		algorithm = dice.randi() % Fixtures.algorithms().size(),
		map_width = dice.randi_range(48, 64),
		map_height = dice.randi_range(44, 56),
		max_rooms = dice.randi_range(4, 7),
		body_size = [1, 1, 1, 2, 2, 3][dice.randi() % 6],
		lock_count = dice.randi_range(0, 3),
		secret_doors = dice.randi_range(0, 1),
		door_chance = dice.randf(),
		paint_radius = [0, 0, 0, 16][dice.randi() % 4],
		map_features = features,
		spawn_rules = _rules(dice),
	}


static func _rules(dice: RandomNumberGenerator) -> Array:
	var barrels := {
		rule_name = "barrel",
		placement =
		[MapGenSpawnRule.PLACE_BY_WALL, MapGenSpawnRule.PLACE_ANYWHERE][dice.randi() % 2],
		count = 0,
		density = dice.randf() * 0.15,
		blocks_movement = true,
	}
	var enemy := {count = 0, waits_for_entry = true, scene = _scene("Enemy")}
	var enemies := {rule_name = "enemy", density = 0.04, max_per_room = 3}
	var lurkers := {
		rule_name = "lurker", density = 0.03, placement = MapGenSpawnRule.PLACE_CORRIDOR
	}
	var keys := {rule_name = "key", placement = MapGenSpawnRule.PLACE_KEY, scene = _scene("Key")}
	return [barrels, enemies.merged(enemy), lurkers.merged(enemy), keys].map(Fixtures.rule)


static func _scene(title: String) -> PackedScene:
	return Fixtures.pack(Fixtures.with(Node2D.new(), {name = title}))
