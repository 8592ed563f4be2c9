@tool
extends "stage.gd"
## The example, tinted by what each cell was read as. It tells of the cells that are clicked.

signal cell_pointed_at(cell: Vector2i)
signal stroke_ended

const Labels := preload("labels.gd")

const TINT_ALPHA := 0.3
const ZOOM_STEP := 1.25
## The view begins on the floor and so many cells around it, as a backdrop may be much larger.
const MARGIN := 4

var _reading: Dictionary[Vector2i, StringName] = {}
var _marks: Dictionary[Vector2i, StringName] = {}
## An empty layer that lies on the example's grid, and draws the tints.
var _grid: TileMapLayer
## A mark may end a warning and so move this view. The stroke must not slip with it.
var _position_at_click := Vector2.ZERO
var _is_stroking := false
var _last_point := Vector2.ZERO


func _init() -> void:
	super()
	name = "Reading"
	mouse_default_cursor_shape = CURSOR_CROSS
	tooltip_text = "Click or drag to mark cells. Ctrl+wheel zooms, and the right button pans."


func show_scene(scene: Node, tile_set: TileSet, grid_transform: Transform2D) -> void:
	clear()
	content.add_child(scene)
	_grid = TileMapLayer.new()
	_grid.tile_set = tile_set
	_grid.transform = grid_transform
	_grid.z_index = RenderingServer.CANVAS_ITEM_Z_MAX
	_grid.draw.connect(_draw_tints)
	content.add_child(_grid)


func show_reading(look: MapGenTheme) -> void:
	_reading = look.read_example()
	_marks = look.example_marks
	_grid.queue_redraw()


func frame_floor() -> void:
	var is_floor := func(cell: Vector2i) -> bool: return _reading[cell] == Labels.FLOOR
	var floor_cells := _reading.keys().filter(is_floor)
	if _reading:
		area = area_around(_grid, _reading.keys(), _grid.transform)
	if floor_cells:
		var margin := MARGIN * _grid.tile_set.tile_size.x * _grid.scale.abs().x
		area = area.intersection(area_around(_grid, floor_cells, _grid.transform).grow(margin))


func label_at(cell: Vector2i) -> StringName:
	return _reading.get(cell, &"")


## Where the middle of the cell is shown.
func point_of(cell: Vector2i) -> Vector2:
	return content.transform * _grid.transform * _grid.map_to_local(cell)


func _gui_input(event: InputEvent) -> void:
	if not is_instance_valid(_grid):
		return
	if event is InputEventMouseButton:
		_on_button(event)
	elif event is InputEventMouseMotion and _is_stroking:
		_stroke_to(event.position + global_position - _position_at_click)
	elif event is InputEventMouseMotion and event.button_mask & ~MOUSE_BUTTON_MASK_LEFT:
		area.position -= event.relative / content.scale


func _on_button(click: InputEventMouseButton) -> void:
	var is_wheel := click.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]
	if is_wheel and not click.is_command_or_control_pressed():
		return
	accept_event()
	if is_wheel and click.pressed:
		var factor := ZOOM_STEP if click.button_index == MOUSE_BUTTON_WHEEL_DOWN else 1 / ZOOM_STEP
		var pivot := content.transform.affine_inverse() * click.position
		area = Rect2(pivot + (area.position - pivot) * factor, area.size * factor)
	elif click.button_index == MOUSE_BUTTON_LEFT and click.pressed:
		_is_stroking = true
		_position_at_click = global_position
		_last_point = click.position
		_stroke_to(click.position)
	elif click.button_index == MOUSE_BUTTON_LEFT and _is_stroking:
		_is_stroking = false
		stroke_ended.emit()


## A quick drag skips no cell.
func _stroke_to(point: Vector2) -> void:
	var to_grid := (content.transform * _grid.transform).affine_inverse()
	var steps := maxi(1, ceili(point.distance_to(_last_point) / 2))
	var cells: Dictionary[Vector2i, bool] = {}
	for step in range(1, steps + 1):
		var on_the_way := _last_point.lerp(point, float(step) / steps)
		if Rect2(Vector2.ZERO, size).has_point(on_the_way):
			cells[_grid.local_to_map(to_grid * on_the_way)] = true
	_last_point = point
	for cell in cells:
		cell_pointed_at.emit(cell)


func _draw_tints() -> void:
	var half := Vector2(_grid.tile_set.tile_size) / 2
	var corners: Array[Vector2] = [-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)]
	if _grid.tile_set.tile_shape == TileSet.TILE_SHAPE_ISOMETRIC:
		corners = [
			Vector2.UP * half, Vector2.RIGHT * half, Vector2.DOWN * half, Vector2.LEFT * half
		]
	for cell in _reading:
		var points := Transform2D(0, _grid.map_to_local(cell)) * PackedVector2Array(corners)
		var tint := Color(Labels.color_of(_reading[cell]), TINT_ALPHA)
		_grid.draw_primitive(points, [tint, tint, tint, tint], [])
	for cell in _marks:
		var middle := _grid.map_to_local(cell)
		_grid.draw_circle(middle, half.y * 0.7, Color.WHITE)
		_grid.draw_circle(middle, half.y * 0.5, Labels.color_of(_marks[cell]))
