class_name Walker
extends CharacterBody3D
## A first-person body that walks and turns.

signal touched(thing: Area3D)

const SPEED := 5.0
const TURN_SPEED := 2.5
const MOUSE_TURN := 0.005


func _physics_process(delta: float) -> void:
	rotate_y(Input.get_axis("move_right", "move_left") * TURN_SPEED * delta)
	var fall := 0.0 if is_on_floor() else velocity.y + get_gravity().y * delta
	velocity = basis.z * Input.get_axis("move_up", "move_down") * SPEED + Vector3.UP * fall
	move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask != 0:
		rotate_y(-motion.relative.x * MOUSE_TURN)


func _on_reach_area_entered(thing: Area3D) -> void:
	touched.emit(thing)
