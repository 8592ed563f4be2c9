extends RefCounted
## What the player has and has done. It outlasts the levels, and goes into the save file.

static var coins := 0
static var keys := 0
static var items: Array = []
## The chests, doors, keys and bosses that are done with.
static var flags := {}


static func reset() -> void:
	from_dictionary({})


static func set_flag(node: Node) -> void:
	flags[_flag_of(node)] = true


static func has_flag(node: Node) -> bool:
	return flags.has(_flag_of(node))


static func to_dictionary() -> Dictionary:
	return {coins = coins, keys = keys, items = items, flags = flags}


static func from_dictionary(data: Dictionary) -> void:
	coins = data.get("coins", 0)
	keys = data.get("keys", 0)
	items = data.get("items", [])
	flags = data.get("flags", {})


static func _flag_of(node: Node) -> String:
	var level := node.get_tree().get_first_node_in_group("level")
	return "%s/%s" % [level.scene_file_path, node.name]
