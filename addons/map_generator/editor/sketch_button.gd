@tool
extends Button
## The button of a generator's toolbar that adds its `sketch_layer`, and opens that for painting.

const Change := preload("change.gd")
const Palette := preload("sketch_palette.gd")

## As in the library's `view/targets.rs`. A layer with it is never taken for the floor's.
const SKETCH_LAYER := "_map_generator_sketch"
## Above the preview's walls and spawns, which show through it.
const Z_INDEX := 100
const OPACITY := 0.45

var _backend: Node
var _generator: MapGenerator


func _init(backend: Node, generator: MapGenerator) -> void:
	_backend = backend
	_generator = generator
	name = "Paint a sketch"
	tooltip_text = "Paint floor, rock, the start and the exit. The algorithm fills the rest."
	icon = EditorInterface.get_editor_theme().get_icon("Edit", "EditorIcons")
	pressed.connect(_open_layer)
	_refresh()


func _process(_delta: float) -> void:
	if is_instance_valid(_generator) and _generator.is_inside_tree():
		_refresh()


func _open_layer() -> void:
	var layer := _layer()
	if not layer:
		layer = _add_layer()
	else:
		_refit(layer)
	# Selecting another node frees this button.
	EditorInterface.get_selection().clear.call_deferred()
	EditorInterface.get_selection().add_node.call_deferred(layer)
	EditorInterface.edit_node.call_deferred(layer)


func _refresh() -> void:
	visible = _generator.algorithm != MapGenerator.ALGORITHM_FLOW
	text = "Edit sketch" if _layer() else "Paint a sketch"


## A deleted layer lives on in the undo history.
func _layer() -> TileMapLayer:
	var layer := _generator.sketch_layer
	return layer if layer and layer.is_inside_tree() else null


func _add_layer() -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.name = "Sketch"
	layer.set_meta(SKETCH_LAYER, true)
	layer.z_index = Z_INDEX
	layer.self_modulate.a = OPACITY
	layer.texture_filter = TEXTURE_FILTER_NEAREST
	layer.tile_set = Palette.make(_floor_tiles())
	layer.transform = _generator.global_transform.affine_inverse() * _place_of(layer.tile_set)
	var change := Change.new("Paint a Sketch", _generator)
	change.add_node(layer, _generator)
	change.assign(_generator, {sketch_layer = layer})
	change.commit()
	return layer


## The floor's tiles or its place may have changed since the layer was added.
func _refit(layer: TileMapLayer) -> void:
	var palette := layer.tile_set
	if not Palette.fits(palette, _floor_tiles()):
		palette = Palette.make(_floor_tiles())
	var place := _place_of(palette)
	if palette != layer.tile_set or not layer.global_transform.is_equal_approx(place):
		Change.apply("Fit Sketch", layer, {tile_set = palette, global_transform = place})


func _floor_tiles() -> TileSet:
	if _backend.get_grid(_generator):
		return TileSet.new()
	var tile_sets: Array[TileSet] = _backend.get_tile_sets(_generator)
	var tiles: TileSet = tile_sets[0] if tile_sets else _backend.get_layers(_generator)[0].tile_set
	return tiles if tiles else TileSet.new()


## The global transform that puts the palette's cells on the map's.
func _place_of(palette: TileSet) -> Transform2D:
	if _backend.get_grid(_generator):
		return _generator.global_transform
	var ruler := TileMapLayer.new()
	ruler.tile_set = _floor_tiles()
	var shift := ruler.map_to_local(Vector2i.ZERO)
	ruler.tile_set = palette
	shift -= ruler.map_to_local(Vector2i.ZERO)
	ruler.free()
	var floor_layer: TileMapLayer = _backend.get_layers(_generator)[0]
	return floor_layer.global_transform.translated_local(shift)
