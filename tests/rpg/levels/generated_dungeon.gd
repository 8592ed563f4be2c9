extends MapGenerator

const GameState := preload("res://rpg/game_state.gd")


func _enter_tree() -> void:
	seed = seed_from_text(GameState.flags.get_or_add("dungeon_seed", str(randi())))


func _ready() -> void:
	# The game's own door blocks the way, and knows when it has been opened.
	for lock in get_map().get_locks():
		get_map().unlock(lock.id)
