extends StaticBody2D

const GameState := preload("res://rpg/game_state.gd")
const Item := preload("res://rpg/items/item.gd")

@export var item: Item

var is_open := false

@onready var sprite: Sprite2D = $Sprite2D


func _ready() -> void:
	if GameState.has_flag(self):
		_show_open()


func interact() -> void:
	if is_open:
		return
	GameState.items.append(item.title)
	GameState.set_flag(self)
	_show_open()


func _show_open() -> void:
	is_open = true
	sprite.frame += 1
