@tool
extends RefCounted
## Bake and Clear, for one generator of the edited scene. `tile_baker.gd` and `grid_baker.gd` add
## the steps of their surfaces.

const Change := preload("change.gd")

## On a baked generator: the properties that Bake turned off, as they were before.
const BAKE := "_map_generator_bake"
## On each node that Bake added: the path to its generator, which the editor keeps up to date.
const BAKED_BY := "_map_generator_baked_by"
## On a layer that the library made for decor, a zone or an example.
const EXTRA := "_map_generator_extra"

var _backend: Node
var _generator: MapGenerator
var _root := EditorInterface.get_edited_scene_root()


func _init(backend: Node, generator: MapGenerator) -> void:
	_backend = backend
	_generator = generator


func is_baked() -> bool:
	return _generator.has_meta(BAKE)


func can_clear() -> bool:
	return is_baked() or _has_cells()


## Replaces any earlier bake. Returns the text of the error, if there is one.
func bake() -> String:
	var spawn_parent := _generator.spawn_parent
	if spawn_parent and not _is_saved(spawn_parent):
		spawn_parent = null
	var spawns := _new_holder(spawn_parent)
	var copies: Variant = _paint_copies(spawns)
	if copies is String:
		spawns.free()
		return copies

	var change := Change.new("Bake Map", _generator)
	_erase(change)
	_name_children(spawns)
	spawns.name = "Spawns"
	var keeps_holder := not spawn_parent and spawns.get_child_count() > 0
	_fill(change, copies, spawns if keeps_holder else null)
	if not keeps_holder:
		_move_children(change, spawns, spawn_parent)
	var before := {generate_on_ready = _generator.generate_on_ready, preview = _generator.preview}
	change.mark(_generator, BAKE, _generator.get_meta(BAKE, before))
	change.assign(_generator, {generate_on_ready = false, preview = false})
	change.commit()
	return ""


## Empties the surface, removes what Bake added, and turns on again what it turned off.
func clear() -> void:
	var change := Change.new("Clear Map", _generator)
	_erase(change)
	change.assign(_generator, _generator.get_meta(BAKE, {}))
	change.mark(_generator, BAKE, null)
	change.commit()


func _has_cells() -> bool:
	return false


## A node for the spawns, placed as the one that they will be children of.
func _new_holder(_spawn_parent: Node) -> Node:
	return null


## Returns a filled copy of each layer or GridMap, by its original, or the text of an error.
func _paint_copies(spawns: Node) -> Variant:
	return _backend.paint_copies(_generator, spawns)


## Puts the copies into the scene, and the holder of the spawns if one is given.
func _fill(_change: Change, _copies: Dictionary, _spawns: Node) -> void:
	pass


func _erase(change: Change) -> void:
	var nodes := _root.find_children("*")
	nodes.reverse()
	for node in nodes:
		if node.has_meta(BAKED_BY) and node.get_node_or_null(node.get_meta(BAKED_BY)) == _generator:
			change.remove_node(node)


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


func _is_saved(node: Node) -> bool:
	if node == _root or not node.owner:
		return node == _root
	return node.owner == _root or _root.is_editable_instance(node.owner)
