extends CharacterBody2D
## Walks with the arrow keys, swings a sword with X, and opens things with C.

const SPEED := 120.0
const MAX_HEALTH := 20

var health := MAX_HEALTH
var respawn_point: Vector2

@onready var reach: Area2D = $Reach
@onready var sword: Sprite2D = $Sword
@onready var swing_timer: Timer = $SwingTimer
@onready var hurt_timer: Timer = $HurtTimer


func _physics_process(_delta: float) -> void:
	velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * SPEED
	move_and_slide()
	if Input.is_action_just_pressed("attack") and swing_timer.is_stopped():
		swing_timer.start()
		_call_within_reach("take_damage", [1])
	if Input.is_action_just_pressed("interact"):
		_call_within_reach("interact", [])
	sword.visible = not swing_timer.is_stopped()
	sword.rotation = TAU * swing_timer.time_left / swing_timer.wait_time


func hurt(damage: int) -> void:
	if not hurt_timer.is_stopped():
		return
	hurt_timer.start()
	health -= damage
	if health <= 0:
		health = MAX_HEALTH
		global_position = respawn_point


func _call_within_reach(method: String, arguments: Array) -> void:
	for body in reach.get_overlapping_bodies():
		if body.has_method(method):
			body.callv(method, arguments)
