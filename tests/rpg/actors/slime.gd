extends CharacterBody2D
## Chases the player when near, and drops a coin when it dies.

signal died

const Player := preload("res://rpg/actors/player.gd")
const COIN := preload("res://rpg/props/coin.tscn")
const SIGHT := 72.0
const BITE := 11.0

@export var health := 2
@export var speed := 30.0

@onready var animation: AnimationPlayer = $AnimationPlayer


func _physics_process(_delta: float) -> void:
	var player: Player = get_tree().get_first_node_in_group("player")
	if health <= 0 or not player or not player.can_process():
		return
	var distance := global_position.distance_to(player.global_position)
	if distance < BITE:
		player.hurt(1)
	elif distance < SIGHT:
		velocity = global_position.direction_to(player.global_position) * speed
		move_and_slide()


func take_damage(damage: int) -> void:
	if health <= 0:
		return
	health -= damage
	if health <= 0:
		_die()


func _die() -> void:
	died.emit()
	animation.play("die")
	await animation.animation_finished
	_leave_behind()
	queue_free()


func _leave_behind() -> void:
	_add_beside(COIN, Vector2(0, 3))


func _add_beside(scene: PackedScene, offset: Vector2) -> void:
	var node: Node2D = scene.instantiate()
	node.position = position + offset
	get_parent().add_child(node)
