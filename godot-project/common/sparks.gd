class_name Sparks
extends CPUParticles2D
## A puff of specks, which frees itself.

const RUBBLE := Color(0.6, 0.55, 0.55)
const GOLD := Color(0.98, 0.78, 0.33)


static func burst(parent: Node2D, at: Vector2, tint: Color) -> void:
	var sparks: Sparks = load("res://common/sparks.tscn").instantiate()
	sparks.position = parent.to_local(at)
	sparks.color = tint
	parent.add_child(sparks)
	sparks.restart()
