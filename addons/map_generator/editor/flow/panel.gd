@tool
extends VBoxContainer
## The bottom panel that edits a flow. It watches the resource, so it also follows undo and the
## inspector.

## Neither the inspector nor the edited scene has the flow any more.
signal abandoned

const Edits := preload("edits.gd")
const Graph := preload("graph.gd")
const Names := preload("names.gd")
const Places := preload("places.gd")
const RoomBar := preload("room_bar.gd")

const HINT := "Drag from a room's dot to another room or to empty space. Click a link to edit it."
const LEAST_HEIGHT := 260

var backend: Node
var flow: MapGenFlow
var graph := Graph.new()

var _edits: Edits
## One of the edited scene that uses the flow, or null.
var _generator: MapGenerator
## Stays true if that generator is freed.
var _has_generator := false
var _scene_id := 0
var _shown := []
var _checked := []
var _choice := OptionButton.new()
var _delete := Button.new()
var _room_bar := RoomBar.new()
var _status := Label.new()


func _init() -> void:
	name = "Flow"
	# Names are the user's own words.
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	var bar := HFlowContainer.new()
	_choice.name = "Flows"
	_choice.item_selected.connect(_on_flow_chosen)
	bar.add_child(_choice)
	var add := _add(bar, Button.new(), "Add room", "Add", "Adds a room after the selected one.")
	add.text = add.name
	add.pressed.connect(graph.add_room)
	_add(bar, _delete, "Delete", "Remove", "Deletes the selected rooms.")
	_delete.pressed.connect(graph.delete_selected)
	var arrange := _add(bar, Button.new(), "Arrange", "GridLayout", "Arranges all rooms anew.")
	arrange.pressed.connect(_arrange)
	_room_bar.refused.connect(_say.bind("warning"))
	# With the focus elsewhere, the Delete key would delete the generator.
	_room_bar.submitted.connect(graph.grab_focus)
	bar.add_child(_room_bar)
	add_child(bar)

	graph.custom_minimum_size.y = LEAST_HEIGHT * EditorInterface.get_editor_scale()
	graph.size_flags_vertical = SIZE_EXPAND_FILL
	graph.room_added.connect(_name_new_room)
	add_child(graph)
	_status.name = "Status"
	_status.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	add_child(_status)


func _process(_delta: float) -> void:
	if not flow:
		return
	var has_left := _scene_id != _edited_scene_id() or _has_generator and not _uses_flow(_generator)
	var inspected := EditorInterface.get_inspector().get_edited_object()
	if has_left or _uses_flow(inspected):
		_find_generator()
	if not _generator and inspected != flow and (has_left or not is_visible_in_tree()):
		flow = null
		abandoned.emit()
	elif is_visible_in_tree():
		_follow_flow()


func open(opened: MapGenFlow) -> void:
	if opened != flow:
		flow = opened
		_edits = Edits.new(flow)
		_find_generator()
		_follow_flow()
		graph.frame_all()
		# By then this panel has taken its share of the window.
		get_tree().create_timer(0.05).timeout.connect(_center_preview)


## A flow's rooms gather in the middle of the map, which is seldom in view.
func _center_preview() -> void:
	# From Godot 4.8 on the 2D editor is a dock, which can be anywhere. It always holds its viewport.
	var editor: Node = EditorInterface.get_editor_viewport_2d()
	while editor and not editor.is_class("CanvasItemEditor"):
		editor = editor.get_parent()
	# The engine does not document this method, so it may go.
	if editor and editor.has_method("center_at") and _uses_flow(_generator):
		var middle := Vector2i(_generator.map_width, _generator.map_height) / 2
		editor.call("center_at", _generator.cell_to_global(middle))


func _follow_flow() -> void:
	var state := _describe_flow()
	if state != _shown:
		_shown = state
		_checked = []
		graph.show_flow(_edits)
	var selection := graph.get_selected_rooms()
	_delete.disabled = selection.is_empty()
	_room_bar.generator = _generator
	_room_bar.show_room(_edits, selection[0] if selection.size() == 1 else null)
	# The generator's verdict on its prefabs and its size comes some frames after a change.
	var context := [null]
	if _generator:
		context = [backend.get_report(_generator).error, _generator.algorithm]
		context.append_array(_generator.flows)
	if context != _checked:
		_checked = context
		_check()
		_list_flows()


## All that the graph shows.
func _describe_flow() -> Array:
	var state := [flow, flow.start_room, flow.exit_room, flow.rooms.size()]
	for room in Names.rooms(flow):
		state.append([room, room.room_name, room.role, room.min_count, room.max_count])
		state.append(room.get_meta(Places.META, false))
	for link in Names.links(flow):
		state.append([link, link.from, link.to, link.kind, link.key_room])
	return state


func _check() -> void:
	var verdict: Dictionary = backend.check_flow(flow, _generator)
	graph.mark_fault(verdict.room, verdict.link)
	if graph.room_nodes.is_empty():
		_say("Press Add room, or right-click the graph.", "font")
	elif verdict.error:
		_say(verdict.error, "error")
	elif _generator and _generator.algorithm != MapGenerator.ALGORITHM_FLOW:
		_say("Set the generator's algorithm to Flow to use this flow.", "warning")
	else:
		_say(HINT, "font")


func _say(text: String, kind: String) -> void:
	var color := EditorInterface.get_editor_theme().get_color(kind + "_color", "Editor")
	_status.text = text
	_status.add_theme_color_override("font_color", color)


func _list_flows() -> void:
	_choice.clear()
	for slot: int in _generator.flows.size() if _generator else 0:
		var other: MapGenFlow = _generator.flows[slot]
		if other:
			var file := "" if other.is_built_in() else other.resource_path.get_file()
			var title := other.resource_name if other.resource_name else file
			_choice.add_item(("Flow %d %s" % [slot, title]).strip_edges(), slot)
			if other == flow:
				_choice.select(_choice.item_count - 1)
	_choice.visible = _choice.item_count > 1


func _find_generator() -> void:
	var root := EditorInterface.get_edited_scene_root()
	_scene_id = _edited_scene_id()
	_generator = EditorInterface.get_inspector().get_edited_object() as MapGenerator
	if not _uses_flow(_generator):
		var nodes := [root] + Array(root.find_children("*", "MapGenerator")) if root else []
		_generator = nodes.filter(_uses_flow).pop_front()
	_has_generator = _generator != null


## It takes a Variant, as the node may have been freed.
func _uses_flow(node: Variant) -> bool:
	if not is_instance_valid(node) or node is not MapGenerator:
		return false
	return node.is_inside_tree() and flow in node.flows


func _edited_scene_id() -> int:
	var root := EditorInterface.get_edited_scene_root()
	return root.get_instance_id() if root else 0


func _add(bar: Node, button: Button, title: String, icon: String, tooltip: String) -> Button:
	button.name = title
	button.icon = EditorInterface.get_editor_theme().get_icon(icon, "EditorIcons")
	button.tooltip_text = tooltip
	bar.add_child(button)
	return button


func _arrange() -> void:
	_edits.move(Places.arranged(flow))
	graph.frame_all()


func _name_new_room() -> void:
	_follow_flow()
	_room_bar.edit_name()


func _on_flow_chosen(index: int) -> void:
	open(_generator.flows[_choice.get_item_id(index)])
