class_name Enemy
extends CharacterBody2D
## Chases the hero over the mesh that MapGenNavigation makes.

const BITE_RANGE := 10.0
const MEMORY_SECONDS := 4.0
const KNOCKBACK := 220.0

@export var speed := 40.0
@export var health := 1
## Of the sparks that fly when it is hit.
@export var color := Color.WHITE

var _interest := 0.0
var _knockback := Vector2.ZERO
var _age := randf()

@onready var _agent: NavigationAgent2D = $Agent
@onready var _sprite: Sprite2D = $Sprite
@onready var _first_frame := _sprite.frame


func _physics_process(delta: float) -> void:
	_age += delta
	_interest -= delta
	_sprite.frame = _first_frame + int(_age * 4.0) % 2
	_knockback = _knockback.move_toward(Vector2.ZERO, KNOCKBACK * 4.0 * delta)
	if _knockback:
		velocity = _knockback
	elif _interest > 0.0 and not _agent.is_navigation_finished():
		velocity = global_position.direction_to(_agent.get_next_path_position()) * speed
	else:
		return
	move_and_slide()


## Sight is symmetric, so an enemy that the hero can see also sees the hero.
func hunt(prey: Vector2) -> void:
	if visible:
		_interest = MEMORY_SECONDS
	# An agent that has arrived stays finished, even if a recoil then throws it back.
	var needs_path := (
		_agent.is_navigation_finished() or _agent.target_position.distance_to(prey) > 4.0
	)
	if _interest > 0.0 and needs_path:
		_agent.target_position = prey


func can_bite(prey: Vector2) -> bool:
	return not _knockback and global_position.distance_to(prey) < BITE_RANGE


func take_hit(from: Vector2) -> void:
	health -= 1
	_sprite.modulate = Color.RED
	create_tween().tween_property(_sprite, "modulate", Color.WHITE, 0.3)
	recoil(from)


func recoil(from: Vector2) -> void:
	_knockback = from.direction_to(global_position) * KNOCKBACK
