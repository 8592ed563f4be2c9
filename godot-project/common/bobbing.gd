extends Sprite2D
## Floats up and down, to stand out from the floor's decor.

var _phase := randf() * TAU


func _process(delta: float) -> void:
	_phase += delta * 4.0
	offset.y = sin(_phase) - 1.0
