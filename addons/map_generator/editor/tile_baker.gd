@tool
extends "baker.gd"
## Bake and Clear, for a generator that paints tile layers.

## On a layer that had no TileSet before Bake.
const BORROWS_TILE_SET := "_map_generator_borrows_tile_set"
## On a layer that the library y-sorted for the sake of its extra layers.
const SORTS_EXTRAS := "_map_generator_sorts_extras"


func _has_cells() -> bool:
	var has_cells := func(layer: TileMapLayer) -> bool: return layer.get_used_rect().has_area()
	return _clearable_layers().any(has_cells)


func _new_holder(spawn_parent: Node) -> Node:
	var holder := Node2D.new()
	var space := (spawn_parent if spawn_parent else _generator) as CanvasItem
	holder.transform = space.get_global_transform() if space else Transform2D()
	return holder


## A TileSet that an earlier bake left on a layer must not outrank the theme's.
func _paint_copies(spawns: Node) -> Variant:
	var borrowed := {}
	for layer in _clearable_layers():
		if _borrows_tile_set(layer):
			borrowed[layer] = layer.tile_set
			layer.tile_set = null
	var copies: Variant = super(spawns)
	for layer: TileMapLayer in borrowed:
		layer.tile_set = borrowed[layer]
	return copies


func _fill(change: Change, copies: Dictionary, spawns: Node) -> void:
	var folder := _new_folder()
	for layer: TileMapLayer in copies:
		_name_children(copies[layer])
		if _is_saved(layer):
			_fill_layer(change, layer, copies[layer])
		else:
			folder.add_child(_as_stand_in(layer, copies[layer]), true)
	if spawns is Node2D:
		spawns.transform = Transform2D()
		spawns.y_sort_enabled = folder.y_sort_enabled
		spawns.use_parent_material = true
		folder.add_child(spawns, true)
	_add_folder(change, folder)


func _erase(change: Change) -> void:
	super(change)
	for layer in _clearable_layers():
		change.assign(layer, {tile_map_data = PackedByteArray()})
		change.mark(layer, "_map_generator_own_cells", null)
		if _borrows_tile_set(layer):
			change.assign(layer, {tile_set = null})
			change.mark(layer, BORROWS_TILE_SET, null)


func _fill_layer(change: Change, layer: TileMapLayer, copy: TileMapLayer) -> void:
	if not layer.tile_set or _borrows_tile_set(layer):
		change.assign(layer, {tile_set = copy.tile_set})
		change.mark(layer, BORROWS_TILE_SET, copy.tile_set)
	change.assign(layer, {tile_map_data = copy.tile_map_data, y_sort_enabled = copy.y_sort_enabled})
	_move_children(change, copy, layer)


## For a layer that is internal, or belongs to an instanced scene, and so would not be saved.
func _as_stand_in(layer: TileMapLayer, copy: TileMapLayer) -> TileMapLayer:
	var is_y_sorted := copy.y_sort_enabled
	copy_look(layer, copy, "TileMapLayer")
	copy.y_sort_enabled = is_y_sorted
	copy.remove_meta(SORTS_EXTRAS)
	copy.name = layer.name
	copy.transform = _generator.global_transform.affine_inverse() * layer.global_transform
	return copy


## It lies beside the generator, so that the generator can be deleted.
func _new_folder() -> Node2D:
	var folder := Node2D.new()
	folder.name = "BakedMap"
	if _generator == _root:
		folder.use_parent_material = true
		folder.y_sort_enabled = _generator.y_sort_enabled
	else:
		copy_look(_generator, folder, "Node2D")
	return folder


func _add_folder(change: Change, folder: Node2D) -> void:
	if folder.get_child_count() == 0:
		folder.free()
	elif _generator == _root:
		_add(change, folder, _generator, 0)
	else:
		_add(change, folder, _generator.get_parent(), _index_after_erasing() + 1)


func _index_after_erasing() -> int:
	var elders := _generator.get_parent().get_children().slice(0, _generator.get_index())
	var stays := func(node: Node) -> bool:
		return node.get_node_or_null(node.get_meta(BAKED_BY, ^".")) != _generator
	return elders.filter(stays).size()


func _clearable_layers() -> Array[TileMapLayer]:
	var is_clearable := func(layer: TileMapLayer) -> bool:
		return _is_saved(layer) or (is_legacy(layer) and _is_saved(layer.get_parent()))
	return _backend.get_layers(_generator).filter(is_clearable)


static func _borrows_tile_set(layer: TileMapLayer) -> bool:
	return layer.has_meta(BORROWS_TILE_SET) and layer.get_meta(BORROWS_TILE_SET) == layer.tile_set


## Whether a legacy TileMap made the layer.
static func is_legacy(layer: TileMapLayer) -> bool:
	var parent := layer.get_parent()
	return parent and parent.is_class("TileMap") and layer not in parent.get_children()


static func copy_look(from: Node, to: Node, base_class: String) -> void:
	for property in ClassDB.class_get_property_list(base_class):
		var is_content: bool = (
			property.name in ["tile_map_data", "tile_set", "unique_name_in_owner"]
		)
		if property.usage & PROPERTY_USAGE_STORAGE and not is_content:
			to.set(property.name, from.get(property.name))
