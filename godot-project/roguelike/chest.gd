class_name Chest
extends Area2D
## Open or shut. The map remembers which, as the spawn's state.

const SHUT_FRAME := 8
const OPEN_FRAME := 9

var is_open: bool:
	get:
		return $Sprite.frame == OPEN_FRAME
	set(value):
		$Sprite.frame = OPEN_FRAME if value else SHUT_FRAME
