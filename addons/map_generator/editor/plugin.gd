@tool
extends EditorPlugin
## The addon's panels. The library's own editor plugin adds this as its child, so there is nothing
## to enable. The other scripts call that parent the backend.

const ExportFilter := preload("export_filter.gd")
const Gallery := preload("gallery.gd")
const Inspector := preload("inspector.gd")

var _export_filter: ExportFilter
var _inspector: Inspector
var _gallery: Gallery


func _enter_tree() -> void:
	_export_filter = ExportFilter.new()
	add_export_plugin(_export_filter)
	_inspector = Inspector.new()
	_inspector.backend = get_parent()
	_inspector.gallery_requested.connect(_open_gallery)
	add_inspector_plugin(_inspector)


func _exit_tree() -> void:
	remove_export_plugin(_export_filter)
	remove_inspector_plugin(_inspector)
	if _gallery:
		remove_control_from_bottom_panel(_gallery)
		_gallery.free()


func _open_gallery(generator: MapGenerator) -> void:
	if not _gallery:
		_gallery = Gallery.new()
		_gallery.backend = get_parent()
		_gallery.abandoned.connect(_close_gallery)
		add_control_to_bottom_panel(_gallery, _gallery.name)
	_gallery.generator = generator
	make_bottom_panel_item_visible(_gallery)


func _close_gallery() -> void:
	if _gallery.is_visible_in_tree():
		hide_bottom_panel()
	remove_control_from_bottom_panel(_gallery)
	_gallery.queue_free()
	_gallery = null
