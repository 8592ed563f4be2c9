class_name Runner
extends CharacterBody2D
## A plain platformer body. It takes its numbers from the resource that the level was made for.

signal touched(thing: Area2D)

@export var jumper: MapGenJumper

## Whether a ladder is within reach. The level's script sets it.
var is_at_ladder := false

var _is_climbing := false


func _physics_process(delta: float) -> void:
	var climb := Input.get_axis("move_up", "move_down")
	_is_climbing = is_at_ladder and (_is_climbing or climb != 0.0)
	if Input.is_action_just_pressed("swing") and is_on_floor():
		_is_climbing = false
		velocity.y = -jumper.jump_speed
	elif _is_climbing:
		velocity.y = climb * jumper.run_speed * 0.6
	elif not is_on_floor():
		velocity.y += jumper.gravity * delta
	velocity.x = Input.get_axis("move_left", "move_right") * jumper.run_speed
	if velocity.x != 0.0:
		$Sprite.flip_h = velocity.x < 0.0
	move_and_slide()


func put_at(feet: Vector2) -> void:
	global_position = feet
	velocity = Vector2.ZERO
	$Camera.reset_smoothing()


func _on_reach_area_entered(thing: Area2D) -> void:
	touched.emit(thing)
