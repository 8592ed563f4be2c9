extends Area2D

const GameState := preload("res://rpg/game_state.gd")


func _ready() -> void:
	if GameState.has_flag(self):
		queue_free()
	else:
		body_entered.connect(_on_body_entered)


func _on_body_entered(_player: Node2D) -> void:
	GameState.keys += 1
	GameState.set_flag(self)
	queue_free()
