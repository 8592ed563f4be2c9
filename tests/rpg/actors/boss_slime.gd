extends "res://rpg/actors/slime.gd"
## Splits in two when it dies, and stays dead.

const GameState := preload("res://rpg/game_state.gd")

@export var half: PackedScene


func _ready() -> void:
	if GameState.has_flag(self):
		queue_free()


func _leave_behind() -> void:
	super()
	GameState.set_flag(self)
	_add_beside(half, Vector2(-2, 0))
	_add_beside(half, Vector2(2, 0))
