@tool
extends VBoxContainer
## Shows how a theme's example was read beside a small map in its look, and takes corrections. It
## stands in the theme's inspector, and larger in the bottom panel.

signal enlarge_requested
## The theme has lost its example, or the panel was closed.
signal abandoned

const Change := preload("../change.gd")
const Labels := preload("labels.gd")
const ReadingView := preload("reading_view.gd")
const SampleView := preload("sample_view.gd")

const ERASER := &""
const VIEW_HEIGHT := 200
## An inspector that is narrower than this has the map below the example.
const WIDE_ENOUGH := 420
const HINT := "Pick what a cell is, and click it. Cells with the same tile follow."

## What a click marks a cell as. It outlives the inspector, which is rebuilt after many an edit.
static var _label := Labels.FLOOR

var _backend: Node
var _theme: MapGenTheme
var _shown_key := -1
var _shown_scene := 0
## The theme's marks from before the stroke, while one is being drawn.
var _marks_before: Variant = null
var _tools := HFlowContainer.new()
var _tool_group := ButtonGroup.new()
var _features := OptionButton.new()
var _views := BoxContainer.new()
var _reading := ReadingView.new()
var _sample := SampleView.new()
var _status := Label.new()


func _init(backend: Node, look: MapGenTheme, is_in_inspector: bool) -> void:
	_backend = backend
	_theme = look
	name = "Example"
	for label: StringName in Labels.PLAIN:
		_add_tool(label.capitalize(), label)
	_add_tool("Erase", ERASER).tooltip_text = "Removes a mark."
	_features.name = "Feature"
	_features.fit_to_longest_item = false
	_features.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_features.tooltip_text = "Marks cells as a feature, which is then painted as they are."
	_features.add_separator("Feature")
	for feature in Labels.features_for(look):
		_features.add_icon_item(_swatch(feature), feature)
	_features.item_selected.connect(_pick_feature)
	_tools.add_child(_features)
	if is_in_inspector:
		_add_button("Enlarge", "DistractionFree").pressed.connect(enlarge_requested.emit)
	else:
		_add_button("Close", "Close").pressed.connect(abandoned.emit)
	add_child(_tools)

	_reading.cell_pointed_at.connect(_mark)
	_reading.stroke_ended.connect(_end_stroke)
	for view: Control in [_reading, _sample]:
		view.custom_minimum_size.y = VIEW_HEIGHT * EditorInterface.get_editor_scale()
		_views.add_child(view)
	_views.size_flags_vertical = SIZE_EXPAND_FILL
	add_child(_views)
	_status.name = "ReadingStatus"
	_status.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_status.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	add_child(_status)


func _process(_delta: float) -> void:
	if not _theme.example:
		abandoned.emit()
	elif is_visible_in_tree():
		_views.vertical = size.x < WIDE_ENOUGH * EditorInterface.get_editor_scale()
		_show_tool()
		_show_reading()


func _show_reading() -> void:
	var status: Dictionary = _backend.get_example_status(_theme)
	if status.key == _shown_key:
		return
	_shown_key = status.key
	# A shorter text would move the views under the pointer.
	if _marks_before == null:
		_show_status(status)
	_views.visible = status.has("grid")
	if not _views.visible:
		return
	var is_new_scene: bool = status.scene_key != _shown_scene
	_shown_scene = status.scene_key
	if is_new_scene:
		var scene: PackedScene = _backend.get_scene_without_scripts(_theme.example)
		_reading.show_scene(scene.instantiate(), status.grid, status.transform)
	_reading.show_reading(_theme)
	if is_new_scene:
		_reading.frame_floor()
	_sample.show_map(_backend, _theme, status.wall_thickness)


func _show_status(status: Dictionary) -> void:
	var color := "font"
	_status.text = HINT
	if status.error:
		color = "error"
		_status.text = status.error
	elif status.doubt:
		color = "warning"
		_status.text = "This may be wrong, as %s. %s If it is right, mark any cell as what it is."
		_status.text %= [status.doubt, HINT]
	_status.add_theme_color_override("font_color", get_theme_color(color + "_color", "Editor"))


func _show_tool() -> void:
	for button in _tool_group.get_buttons():
		button.set_pressed_no_signal(button.get_meta("label") == _label)
	var names := range(_features.item_count).map(_features.get_item_text)
	if _features.selected != maxi(names.rfind(String(_label)), 0):
		_features.select(maxi(names.rfind(String(_label)), 0))
	_features.text = _features.get_item_text(maxi(_features.selected, 0))


## The first cell of a stroke always gets a mark. The others need none if they have followed it.
func _mark(cell: Vector2i) -> void:
	var is_first := _marks_before == null
	if is_first:
		_marks_before = _theme.example_marks
	var marks := _theme.example_marks.duplicate()
	if _label == ERASER:
		marks.erase(cell)
	elif is_first or _reading.label_at(cell) != _label:
		marks[cell] = _label
	if marks != _theme.example_marks:
		_theme.example_marks = marks
		_show_reading()


## A whole stroke is one step to undo.
func _end_stroke() -> void:
	var marks := _theme.example_marks
	if _marks_before != null and marks != _marks_before:
		Change.record("Mark Example", _theme, "example_marks", _marks_before)
	_marks_before = null
	_show_status(_backend.get_example_status(_theme))


func _pick_feature(index: int) -> void:
	_label = StringName(_features.get_item_text(index))


func _add_tool(title: String, label: StringName) -> Button:
	var button := _add_button(title, "Eraser")
	if label != ERASER:
		button.icon = _swatch(label)
	button.toggle_mode = true
	button.button_group = _tool_group
	button.set_meta("label", label)
	button.pressed.connect(func() -> void: _label = label)
	return button


func _add_button(title: String, icon: String) -> Button:
	var button := Button.new()
	button.name = title
	button.text = title
	button.icon = EditorInterface.get_editor_theme().get_icon(icon, "EditorIcons")
	# The editor would tint a pressed button's icon, and its colour is the legend.
	button.add_theme_color_override("icon_pressed_color", Color.WHITE)
	_tools.add_child(button)
	return button


static func _swatch(label: StringName) -> Texture2D:
	var side := int(12 * EditorInterface.get_editor_scale())
	var image := Image.create_empty(side, side, false, Image.FORMAT_RGB8)
	image.fill(Labels.color_of(label))
	return ImageTexture.create_from_image(image)
