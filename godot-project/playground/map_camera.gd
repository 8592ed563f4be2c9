class_name MapCamera
extends Camera2D
## Drag to pan, and turn the wheel to zoom.


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask:
		position -= event.relative / zoom
	elif event is InputEventMouseButton and event.pressed:
		if event.button_index == MOUSE_BUTTON_WHEEL_UP:
			zoom = (zoom * 1.2).minf(6.0)
		elif event.button_index == MOUSE_BUTTON_WHEEL_DOWN:
			zoom = (zoom / 1.2).maxf(0.1)


## Fits the area into the part of the window that a panel on its left leaves free.
func frame(area: Rect2, panel_width: float) -> void:
	var fit := (get_viewport_rect().size - Vector2(panel_width, 0)) / area.size
	zoom = Vector2.ONE * minf(minf(fit.x, fit.y), 1.0)
	position = area.get_center() - Vector2(panel_width / 2.0, 0) / zoom
