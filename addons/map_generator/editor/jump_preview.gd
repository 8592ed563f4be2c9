@tool
extends VBoxContainer
## Draws a jumper's arc over a grid of cells, and says what a level may ask of them.

const Inspected := preload("inspected.gd")

const HEIGHT := 130.0
const POINTS_OF_THE_ARC := 48

var _backend: Node
var _jumper: MapGenJumper
var _generator: MapGenerator
## The backend's answer, and the arc in cells, with y upwards.
var _jump: Dictionary = {}
var _arc: PackedVector2Array = []
var _grid := Control.new()
var _summary := Label.new()


func _init(backend: Node, jumper: MapGenJumper) -> void:
	_backend = backend
	_jumper = jumper
	name = "Jump"
	_grid.custom_minimum_size.y = HEIGHT * EditorInterface.get_editor_scale()
	_grid.clip_contents = true
	_grid.tooltip_text = "A level may ask for a landing on any of the marked cells."
	_grid.draw.connect(_draw_jump)
	add_child(_grid)
	_summary.name = "Summary"
	_summary.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	add_child(_summary)


func _ready() -> void:
	_generator = Inspected.generator()
	# Nothing announces a change of the numbers, nor one of the tiles.
	var timer := Timer.new()
	timer.wait_time = 0.1
	timer.autostart = true
	timer.timeout.connect(_refresh)
	add_child(timer)
	_refresh()


func _refresh() -> void:
	_jump = _backend.get_jump(_jumper, _generator if is_instance_valid(_generator) else null)
	_grid.visible = "error" not in _jump
	if not _grid.visible:
		_summary.text = _jump.error
		return
	_arc = _trace_arc()
	var height: float = _jumper.jump_speed ** 2 / (2.0 * _jumper.gravity * _jump.cell.y)
	var reaches: PackedInt32Array = _jump.reaches
	_summary.text = (
		"Jumps %.1f cells high and %.1f far, on tiles of %d x %d px. "
		% [height, _arc[-1].x, _jump.cell.x, _jump.cell.y]
	)
	_summary.text += (
		"A level asks for %d up or %d across at most." % [reaches.size() - 1, reaches[0]]
	)
	_grid.queue_redraw()


## A jump at full speed, back down to the level of its take-off.
func _trace_arc() -> PackedVector2Array:
	var speed := absf(_jumper.jump_speed)
	var points: PackedVector2Array = []
	for index: int in POINTS_OF_THE_ARC + 1:
		var seconds := 2.0 * speed / _jumper.gravity * index / POINTS_OF_THE_ARC
		var rise := speed * seconds - _jumper.gravity * seconds * seconds / 2.0
		points.append(Vector2(_jumper.run_speed * seconds, rise) / _jump.cell)
	return points


func _draw_jump() -> void:
	var accent := get_theme_color("accent_color", "Editor")
	var ink := get_theme_color("font_color", "Editor")
	var body: Vector2 = _jumper.body / _jump.cell
	var top := _arc[POINTS_OF_THE_ARC >> 1].y
	var cells := Vector2(_arc[-1].x + 3.0, top + body.y + 0.5)
	var side := maxf(minf(_grid.size.x / cells.x, _grid.size.y / cells.y), 2.0)
	var to_screen := Transform2D(0.0, Vector2(side, -side), 0.0, Vector2(1.5 * side, _grid.size.y))

	for line: int in ceili(maxf(_grid.size.x, _grid.size.y) / side):
		var y := _grid.size.y - line * side
		_grid.draw_line(
			Vector2(line * side, 0), Vector2(line * side, _grid.size.y), Color(ink, 0.15)
		)
		_grid.draw_line(Vector2(0, y), Vector2(_grid.size.x, y), Color(ink, 0.15))
	var reaches: PackedInt32Array = _jump.reaches
	for level: int in reaches.size():
		var landings := Rect2(0.5, level, reaches[level], 1.0)
		_grid.draw_rect(to_screen * landings, Color(accent, 0.25))
	_grid.draw_rect(to_screen * Rect2(Vector2(-body.x / 2.0, 0.0), body), ink)
	_grid.draw_polyline(to_screen * _arc, accent, 2.0, true)
