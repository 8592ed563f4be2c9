@tool
extends RefCounted
## One step of the editor's undo history. Nothing happens until `commit`.

var _history := EditorInterface.get_editor_undo_redo()
var _root := EditorInterface.get_edited_scene_root()


## Sets some properties of one object, as one step.
static func apply(title: String, object: Object, properties: Dictionary) -> void:
	var change := new(title, object)
	change.assign(object, properties)
	change.commit()


## Makes one step of a property that has been set already, such as in the course of a drag.
static func record(title: String, object: Object, property: String, before: Variant) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(title, UndoRedo.MERGE_DISABLE, object)
	history.add_do_property(object, property, object.get(property))
	history.add_undo_property(object, property, before)
	history.commit_action()


## Undoing runs backwards, so each method below lists its undo from last to first.
func _init(title: String, subject: Object) -> void:
	_history.create_action(title, UndoRedo.MERGE_DISABLE, subject, true)


func assign(object: Object, properties: Dictionary) -> void:
	for property: String in properties:
		_history.add_do_property(object, property, properties[property])
		_history.add_undo_property(object, property, object.get(property))


## Null removes the metadata.
func mark(object: Object, key: String, value: Variant) -> void:
	var before: Variant = object.get_meta(key) if object.has_meta(key) else null
	_history.add_do_method(object, "set_meta", key, value)
	_history.add_undo_method(object, "set_meta", key, before)


## Saves the node with the scene, and with it each descendant that no instanced scene brings.
func add_node(node: Node, parent: Node, index := -1) -> void:
	_history.add_do_method(parent, "add_child", node, true)
	_history.add_do_method(parent, "move_child", node, index)
	for part in _with_descendants(node):
		if not part.owner or part.owner.scene_file_path.is_empty():
			_history.add_do_property(part, "owner", _root)
	_history.add_do_reference(node)
	_history.add_undo_method(parent, "remove_child", node)


## Remove siblings from last to first, so that undo finds their places.
func remove_node(node: Node) -> void:
	var parent := node.get_parent()
	_history.add_do_method(parent, "remove_child", node)
	for part in _with_descendants(node):
		if part.owner == _root:
			_history.add_undo_property(part, "owner", _root)
	_history.add_undo_method(parent, "move_child", node, node.get_index())
	_history.add_undo_method(parent, "add_child", node, true)
	_history.add_undo_reference(node)


func commit() -> void:
	_history.commit_action()


static func _with_descendants(node: Node) -> Array[Node]:
	var nodes: Array[Node] = [node]
	for child in node.get_children():
		nodes.append_array(_with_descendants(child))
	return nodes
