@tool
extends EditorProperty
## A brush's MeshLibrary, to click items in.

const BrushTiles := preload("brush_tiles.gd")
const Change := preload("change.gd")

const PREVIEW_SIDE := 64
const HEIGHT := 260.0

var _tiles: BrushTiles
var _library: MeshLibrary
var _list := ItemList.new()


func _init(tiles: BrushTiles) -> void:
	_tiles = tiles
	var ui_scale := EditorInterface.get_editor_scale()
	_list.name = "Items"
	_list.select_mode = ItemList.SELECT_MULTI
	_list.icon_mode = ItemList.ICON_MODE_TOP
	_list.max_columns = 0
	_list.same_column_width = true
	_list.fixed_icon_size = Vector2.ONE * PREVIEW_SIDE * ui_scale
	_list.fixed_column_width = _list.fixed_icon_size.x
	_list.custom_minimum_size.y = HEIGHT * ui_scale
	_list.tooltip_text = "Click an item. Ctrl+click adds or removes a variant."
	# The list sends one signal for each item that a click changes.
	_list.multi_selected.connect(_pick.unbind(2), CONNECT_DEFERRED)
	add_child(_list)
	set_bottom_editor(_list)


func _ready() -> void:
	_library = _tiles.mesh_library()
	for id: int in _library.get_item_list() if _library else PackedInt32Array():
		var index := _list.add_item(_library.get_item_name(id), _library.get_item_preview(id))
		_list.set_item_metadata(index, id)
		_list.set_item_tooltip(index, "%s (%d)" % [_library.get_item_name(id), id])
		var mesh := _library.get_item_mesh(id)
		if mesh and not _list.get_item_icon(index):
			var previewer := EditorInterface.get_resource_previewer()
			previewer.queue_edited_resource_preview(mesh, self, "_show_preview", index)
	_update_property()


func _update_property() -> void:
	_list.deselect_all()
	for index in _list.item_count:
		if _list.get_item_metadata(index) in _tiles.brush.items:
			_list.select(index, false)


func _show_preview(_path: String, preview: Texture2D, _small: Texture2D, index: int) -> void:
	_list.set_item_icon(index, preview)


func _pick() -> void:
	var picked: Array[int] = []
	for index in _list.get_selected_items():
		picked.append(_list.get_item_metadata(index))
	if picked != _tiles.brush.items and not read_only:
		Change.apply("Pick Items", _tiles.brush, {items = picked})
