class_name Hero
extends CharacterBody2D
## Walks and swings a pickaxe. The level decides what comes of that.

signal swung
## The hero has stepped on a spawned scene, such as a coin.
signal touched(thing: Area2D)

const SPEED := 95.0
const REACH := 14.0
const SWING_SECONDS := 0.2

var is_slowed := false

var _facing := Vector2.RIGHT
var _stride := 0.0

@onready var _sprite: Sprite2D = $Sprite
@onready var _arm: Node2D = $Arm


func _physics_process(delta: float) -> void:
	var direction := Input.get_vector("move_left", "move_right", "move_up", "move_down")
	velocity = direction * SPEED * (0.6 if is_slowed else 1.0)
	move_and_slide()
	if direction:
		var is_sideways := absf(direction.x) >= absf(direction.y)
		_facing = (Vector2(direction.x, 0) if is_sideways else Vector2(0, direction.y)).sign()
		_stride += delta * 8.0
		_sprite.frame = int(_stride) % 2
		if direction.x:
			_sprite.flip_h = direction.x < 0.0
	if Input.is_action_pressed("swing") and not _arm.visible:
		_swing()


## Where the pickaxe lands.
func get_aim() -> Vector2:
	return global_position + _facing * REACH


func _swing() -> void:
	_arm.show()
	_arm.rotation = _facing.angle() - 1.2
	var tween := create_tween()
	tween.tween_property(_arm, "rotation", _facing.angle() + 1.0, SWING_SECONDS)
	tween.tween_callback(_arm.hide).set_delay(0.1)
	swung.emit()


func _on_touch_area_entered(thing: Area2D) -> void:
	# Outside the physics callback, a handler may add and remove bodies at once.
	await get_tree().process_frame
	if is_instance_valid(thing) and thing.is_inside_tree():
		touched.emit(thing)
