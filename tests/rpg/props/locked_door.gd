extends StaticBody2D
## Two tiles wide. Opening it uses up a key.

const GameState := preload("res://rpg/game_state.gd")

var is_open := false


func _ready() -> void:
	if GameState.has_flag(self):
		_open()


func interact() -> void:
	if is_open or GameState.keys == 0:
		return
	GameState.keys -= 1
	GameState.set_flag(self)
	_open()


func _open() -> void:
	is_open = true
	hide()
	$CollisionShape2D.set_deferred("disabled", true)
