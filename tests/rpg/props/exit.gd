extends Area2D
## An opening in a level's outer wall. Other exits lead to it by its node's name.

enum Wall { LEFT, RIGHT, TOP, BOTTOM }

const INWARDS: Array[Vector2] = [Vector2.RIGHT, Vector2.LEFT, Vector2.DOWN, Vector2.UP]
const ARRIVAL_DISTANCE := 24.0

@export_file("*.tscn") var target_level: String
@export var target_exit: String
## The wall of the level that it is in.
@export var wall := Wall.LEFT


func _ready() -> void:
	($CollisionShape2D as Node2D).global_rotation = INWARDS[wall].angle()
	body_entered.connect(_on_body_entered)


func get_arrival() -> Vector2:
	return global_position + INWARDS[wall] * ARRIVAL_DISTANCE


func _on_body_entered(_player: Node2D) -> void:
	get_tree().call_group("game", "change_level", target_level, target_exit)
