@tool
extends RefCounted
## Bake and Clear, for one generator of the edited scene.

const Change := preload("change.gd")

## On a baked generator: the properties that Bake turned off, as they were before.
const BAKE := "_map_generator_bake"
## On each node that Bake added: the path to its generator, which the editor keeps up to date.
const BAKED_BY := "_map_generator_baked_by"
## On a layer that had no TileSet before Bake.
const BORROWS_TILE_SET := "_map_generator_borrows_tile_set"
## On a layer that the library made for decor, a zone or an example.
const EXTRA := "_map_generator_extra"
## On a layer that the library y-sorted for the sake of such layers.
const SORTS_EXTRAS := "_map_generator_sorts_extras"

var _backend: Node
var _generator: MapGenerator
var _root := EditorInterface.get_edited_scene_root()


func _init(backend: Node, generator: MapGenerator) -> void:
	_backend = backend
	_generator = generator


func is_baked() -> bool:
	return _generator.has_meta(BAKE)


func can_clear() -> bool:
	var has_cells := func(layer: TileMapLayer) -> bool: return layer.get_used_rect().has_area()
	return is_baked() or _clearable_layers().any(has_cells)


## Replaces any earlier bake. Returns the text of the error, if there is one.
func bake() -> String:
	var spawns := Node2D.new()
	var spawn_parent := _generator.spawn_parent
	var has_spawn_parent := spawn_parent and _is_saved(spawn_parent)
	var space := (spawn_parent if has_spawn_parent else _generator) as CanvasItem
	spawns.transform = space.get_global_transform() if space else Transform2D()
	var copies: Variant = _paint_copies(spawns)
	if copies is String:
		spawns.free()
		return copies

	var change := Change.new("Bake Map", _generator)
	_erase(change)
	var folder := _new_folder()
	for layer: TileMapLayer in copies:
		_name_children(copies[layer])
		if _is_saved(layer):
			_fill_layer(change, layer, copies[layer])
		else:
			folder.add_child(_as_stand_in(layer, copies[layer]), true)
	_name_children(spawns)
	if has_spawn_parent:
		_move_children(change, spawns, spawn_parent)
	elif spawns.get_child_count() > 0:
		spawns.name = "Spawns"
		spawns.transform = Transform2D()
		spawns.y_sort_enabled = folder.y_sort_enabled
		spawns.use_parent_material = true
		folder.add_child(spawns, true)
	else:
		spawns.free()
	_add_folder(change, folder)
	_commit_bake(change)
	return ""


## Empties the target layers, removes what Bake added, and turns on again what it turned off.
func clear() -> void:
	var change := Change.new("Clear Map", _generator)
	_erase(change)
	change.assign(_generator, _generator.get_meta(BAKE, {}))
	change.mark(_generator, BAKE, null)
	change.commit()


func _commit_bake(change: Change) -> void:
	var before := {generate_on_ready = _generator.generate_on_ready, preview = _generator.preview}
	change.mark(_generator, BAKE, _generator.get_meta(BAKE, before))
	change.assign(_generator, {generate_on_ready = false, preview = false})
	change.commit()


## A TileSet that an earlier bake left on a layer must not outrank the theme's.
func _paint_copies(spawns: Node) -> Variant:
	var borrowed := {}
	for layer in _clearable_layers():
		if _borrows_tile_set(layer):
			borrowed[layer] = layer.tile_set
			layer.tile_set = null
	var copies: Variant = _backend.paint_copies(_generator, spawns)
	for layer: TileMapLayer in borrowed:
		layer.tile_set = borrowed[layer]
	return copies


func _erase(change: Change) -> void:
	var nodes := _root.find_children("*")
	nodes.reverse()
	for node in nodes:
		if node.has_meta(BAKED_BY) and node.get_node_or_null(node.get_meta(BAKED_BY)) == _generator:
			change.remove_node(node)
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


## Frees `holder`.
func _move_children(change: Change, holder: Node, parent: Node) -> void:
	for child in holder.get_children():
		holder.remove_child(child)
		_add(change, child, parent, -1)
	holder.free()


func _add(change: Change, node: Node, parent: Node, index: int) -> void:
	node.set_meta(BAKED_BY, NodePath("../%s" % parent.get_path_to(_generator)))
	change.add_node(node, parent, index)


## Makes the holder's children ordinary nodes, with names that a person would give them.
func _name_children(holder: Node) -> void:
	var children := holder.get_children(true)
	var counts := {}
	for child in children:
		holder.remove_child(child)
	for child in children:
		var title := child.scene_file_path.get_file().get_basename().to_pascal_case()
		if child.has_meta(EXTRA):
			child.remove_meta(EXTRA)
			title = child.name
			if child is TileMapLayer and not child.get_used_rect().has_area():
				child.free()
				continue
		if title.is_empty() and child.has_meta("spawn"):
			# A piece of an example has no file, and the library has numbered its name.
			title = RegEx.create_from_string("(_\\d+)+$").sub(child.name, "")
		title = title if title else child.get_class()
		counts[title] = counts.get(title, 0) + 1
		child.name = title + (str(counts[title]) if counts[title] > 1 else "")
		holder.add_child(child, true)
		if holder is TileMapLayer:
			_open_room(child, holder)
	holder.set_display_folded(true)


## A painted room was turned and given its entrances, which only an editable instance saves.
func _open_room(room: Node, holder: Node) -> void:
	room.set_display_folded(true)
	for node: Node in (
		[room] + room.find_children("*", "TileMapLayer") + room.find_children("*", "GridMap")
	):
		while node:
			holder.set_editable_instance(node, not node.scene_file_path.is_empty())
			node = node.owner


func _clearable_layers() -> Array[TileMapLayer]:
	var is_clearable := func(layer: TileMapLayer) -> bool:
		return _is_saved(layer) or (is_legacy(layer) and _is_saved(layer.get_parent()))
	return _backend.get_layers(_generator).filter(is_clearable)


func _is_saved(node: Node) -> bool:
	if node == _root or not node.owner:
		return node == _root
	return node.owner == _root or _root.is_editable_instance(node.owner)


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
