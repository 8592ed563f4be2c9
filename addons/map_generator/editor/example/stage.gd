@tool
extends SubViewportContainer
## Shows some 2D nodes in a world of their own, fitted to its size.

const BACKGROUND := Color("26262c")

## The nodes to show go under it.
var content := Node2D.new()
## In the space of `content`.
var area := Rect2(0, 0, 1, 1):
	set(value):
		area = value
		_fit()

var _viewport := SubViewport.new()


func _init() -> void:
	stretch = true
	size_flags_horizontal = SIZE_EXPAND_FILL
	size_flags_vertical = SIZE_EXPAND_FILL
	_viewport.disable_3d = true
	_viewport.gui_disable_input = true
	_viewport.world_2d = World2D.new()
	_viewport.canvas_item_default_texture_filter = (
		Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	)
	var behind := CanvasLayer.new()
	behind.layer = -1
	var background := ColorRect.new()
	background.color = BACKGROUND
	background.set_anchors_preset(PRESET_FULL_RECT)
	behind.add_child(background)
	_viewport.add_child(behind)
	_viewport.add_child(content)
	add_child(_viewport)
	resized.connect(_fit)


func clear() -> void:
	for child in content.get_children():
		child.free()


## The rectangle around the middles of some cells, with room for a tile on each side.
static func area_around(layer: TileMapLayer, cells: Array, transform: Transform2D) -> Rect2:
	var around := Rect2(layer.map_to_local(cells[0]), Vector2.ZERO)
	for cell: Vector2i in cells:
		around = around.expand(layer.map_to_local(cell))
	return transform * around.grow(layer.tile_set.tile_size.x)


func _fit() -> void:
	var zoom := maxf(minf(size.x / area.size.x, size.y / area.size.y), 0.001)
	content.scale = Vector2(zoom, zoom)
	content.position = size / 2 - area.get_center() * zoom
