extends Label
## Lists a scene's keys, and adds the one that leads back to the menu.


func _ready() -> void:
	text += "   ·   Esc: menu"


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_cancel"):
		get_tree().change_scene_to_file("res://menu/menu.tscn")
