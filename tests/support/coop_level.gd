extends RefCounted
## The scene of docs/multiplayer.md, with the page's own scripts, for a host and its guest.

const Fixtures := preload("res://support/fixtures.gd")
const Manual := preload("res://support/manual.gd")

const LOOPBACK := "127.0.0.1"
## The cells that are dug. No room reaches them in the test's maps.
const EARLY_HOLE := Vector2i(1, 1)
const GUESTS_HOLE := Vector2i(2, 1)
const HOSTS_HOLE := Vector2i(3, 1)


## It gets a MultiplayerAPI of its own, so that paths start at `parent` on both machines.
static func add_to(parent: Node, settings := {}) -> Node2D:
	var chest := Node2D.new()
	chest.name = "Chest"
	var scene := Fixtures.pack(chest, Manual.source("reference/multiplayer.md", "A chest"))
	var chests := Fixtures.rule({rule_name = "chest", count = 4, scene = scene})
	var level := Manual.scene(
		Fixtures.script(Manual.source("multiplayer.md", "The level")),
		settings.merged({generate_on_ready = false, spawn_rules = [chests]})
	)
	level.name = "Level"
	parent.get_tree().set_multiplayer(SceneMultiplayer.new(), parent.get_path())
	parent.add_child(level)
	return level


static func chest(level: Node, number: int) -> Node:
	return level.generator.get_node("Chest" if number == 1 else "Chest_%d" % number)


static func looters(level: Node) -> Array:
	return range(1, 5).map(func(number): return chest(level, number).looter)


## One player's turn, all of it through the host.
static func play(level: Node, hole: Vector2i, lock_id: int, chest_number: int) -> void:
	level.dig.rpc_id(1, hole)
	level.unlock.rpc_id(1, lock_id)
	chest(level, chest_number).loot.rpc_id(1)


static func has_seen(level: Node, hole: Vector2i, lock_id: int, chest_number: int) -> bool:
	var map: GeneratedMap = level.generator.get_map()
	var looted := chest(level, chest_number)
	return (
		map.is_walkable(hole)
		and not map.get_locks()[lock_id].locked
		and looted.looter != 0
		and map.get_spawn_state(looted.get_meta("spawn").id) == str(looted.looter)
	)


## What must be equal on both machines.
static func describe(level: Node) -> String:
	var tiles := str(Fixtures.tiles_of(level, {})).md5_text()
	return "%s %s %s\n" % [level.generator.save_state(false), looters(level), tiles]
