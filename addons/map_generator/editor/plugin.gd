@tool
extends EditorPlugin
## The addon's panels. The library's own editor plugin adds this as its child, so there is nothing
## to enable. The other scripts call that parent the backend.

const ExampleEditor := preload("example/editor.gd")
const ExportFilter := preload("export_filter.gd")
const FlowPanel := preload("flow/panel.gd")
const Gallery := preload("gallery.gd")
const Inspector := preload("inspector.gd")
const SketchGuide := preload("sketch_guide.gd")

const ZONE_SETTINGS: Array[String] = ["algorithm", "room_min_size", "room_max_size"]

var _seen_zones: Array[int] = []
var _export_filter: ExportFilter
var _inspector: Inspector
var _gallery: Gallery
var _flow_panel: FlowPanel
var _example_panel: ExampleEditor
var _sketch_guide: SketchGuide


func _enter_tree() -> void:
	_export_filter = ExportFilter.new()
	add_export_plugin(_export_filter)
	_inspector = Inspector.new()
	_inspector.backend = get_parent()
	_inspector.gallery_requested.connect(_open_gallery)
	_inspector.flow_requested.connect(_open_flow, CONNECT_DEFERRED)
	_inspector.example_requested.connect(_open_example, CONNECT_DEFERRED)
	add_inspector_plugin(_inspector)
	EditorInterface.get_inspector().property_edited.connect(_on_property_edited)
	EditorInterface.get_selection().selection_changed.connect(_stay_in_3d)
	_sketch_guide = SketchGuide.new(get_parent())
	set_force_draw_over_forwarding_enabled()


func _ready() -> void:
	var backend := get_parent() as EditorPlugin
	var note_change := Callable(backend, "note_file_change").unbind(1)
	backend.resource_saved.connect(note_change)
	EditorInterface.get_resource_filesystem().resources_reimported.connect(note_change)


func _exit_tree() -> void:
	remove_export_plugin(_export_filter)
	remove_inspector_plugin(_inspector)
	for panel: Control in [_gallery, _flow_panel, _example_panel]:
		if panel:
			remove_control_from_bottom_panel(panel)
			panel.free()


func _process(_delta: float) -> void:
	if _sketch_guide.follow_selection():
		update_overlays()


func _forward_canvas_force_draw_over_viewport(view: Control) -> void:
	_sketch_guide.draw(view)


## A generator is a Node2D, so selecting one opens the 2D view, where a GridMap cannot be seen.
func _stay_in_3d() -> void:
	# The editor changes its view a moment after the selection.
	await get_tree().process_frame
	var generator := EditorInterface.get_inspector().get_edited_object() as MapGenerator
	var view_2d := EditorInterface.get_editor_viewport_2d().get_parent() as Control
	if generator and get_parent().is_3d(generator) and view_2d.is_visible_in_tree():
		EditorInterface.set_main_screen_editor("3D")


## A first zone replaces the generator's own layout, so it starts as a copy of that.
func _on_property_edited(property: String) -> void:
	var generator := EditorInterface.get_inspector().get_edited_object() as MapGenerator
	if not generator or property != "zones":
		return
	var zones := generator.zones.filter(is_instance_valid)
	if zones.size() != 1 or zones[0].resource_path or zones[0].get_instance_id() in _seen_zones:
		return
	_seen_zones.append(zones[0].get_instance_id())
	var fresh := MapGenZone.new()
	if ZONE_SETTINGS.map(zones[0].get) == ZONE_SETTINGS.map(fresh.get):
		for setting in ZONE_SETTINGS:
			zones[0].set(setting, generator.get(setting))


func _open_gallery(generator: MapGenerator) -> void:
	if not _gallery:
		_gallery = Gallery.new()
		_gallery.backend = get_parent()
		_gallery.abandoned.connect(_close_gallery)
		add_control_to_bottom_panel(_gallery, _gallery.name)
	_gallery.generator = generator
	make_bottom_panel_item_visible(_gallery)


func _close_gallery() -> void:
	_remove_panel(_gallery)
	_gallery = null


func _open_flow(flow: MapGenFlow) -> void:
	if not _flow_panel:
		_flow_panel = FlowPanel.new()
		_flow_panel.backend = get_parent()
		_flow_panel.abandoned.connect(_close_flow)
		add_control_to_bottom_panel(_flow_panel, _flow_panel.name)
	make_bottom_panel_item_visible(_flow_panel)
	_flow_panel.open(flow)


func _close_flow() -> void:
	_remove_panel(_flow_panel)
	_flow_panel = null


func _open_example(theme: MapGenTheme) -> void:
	if _example_panel:
		_close_example()
	_example_panel = ExampleEditor.new(get_parent(), theme, false)
	_example_panel.abandoned.connect(_close_example)
	add_control_to_bottom_panel(_example_panel, _example_panel.name)
	make_bottom_panel_item_visible(_example_panel)


func _close_example() -> void:
	_remove_panel(_example_panel)
	_example_panel = null


func _remove_panel(panel: Control) -> void:
	if panel.is_visible_in_tree():
		hide_bottom_panel()
	remove_control_from_bottom_panel(panel)
	panel.queue_free()
