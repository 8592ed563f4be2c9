class_name GridRoom
extends Node2D
## One spawn rule puts this scene at the centre of every room.

const START_COLOR := Color(0.2, 0.85, 0.45, 0.25)
const EXIT_COLOR := Color(0.95, 0.2, 0.25, 0.25)


func show_room(room: GeneratedRoom) -> void:
	$Up.visible = room.door_sides & GeneratedRoom.DOOR_UP != 0
	$Right.visible = room.door_sides & GeneratedRoom.DOOR_RIGHT != 0
	$Down.visible = room.door_sides & GeneratedRoom.DOOR_DOWN != 0
	$Left.visible = room.door_sides & GeneratedRoom.DOOR_LEFT != 0
	$Steps.text = str(room.steps_from_start)
	if room.is_start:
		$Tint.color = START_COLOR
	elif room.is_exit:
		$Tint.color = EXIT_COLOR
