extends Area2D

const GameState := preload("res://rpg/game_state.gd")


func _ready() -> void:
	body_entered.connect(_on_body_entered)


func _on_body_entered(_player: Node2D) -> void:
	GameState.coins += 1
	queue_free()
