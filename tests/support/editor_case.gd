@tool
extends "res://support/test_case.gd"
## The base of tests that work on a scene in the editor, through its docks where they can.

const Fixtures := preload("res://support/fixtures.gd")
const SCRATCH := "res://scratch/"

var root: Node:
	get:
		return EditorInterface.get_edited_scene_root()
var generator: MapGenerator:
	get:
		return root if root is MapGenerator else root.get_node_or_null("MapGenerator")
var backend: Node:
	get:
		var plugins := get_tree().root.find_children("*", "MapGenEditorPlugin", true, false)
		return plugins[0]


func start_test(method: String) -> void:
	DirAccess.make_dir_absolute(SCRATCH)
	await call(method)
	while root:
		await close()
	for file in DirAccess.get_files_at(SCRATCH):
		DirAccess.remove_absolute(SCRATCH + file)
	test_has_ended = true


## A level with a small generator. With `has_layer`, that has a child named Layer.
func level(properties := {}, has_layer := true, tiles: TileSet = null) -> Node2D:
	var scene := Node2D.new()
	var node := Fixtures.generator(scene, properties.merged({generate_on_ready = true}), tiles)
	node.name = "MapGenerator"
	if not has_layer:
		node.get_node("Layer").free()
	return scene


## Saves the resource under a new name, and returns it as loaded from there.
func stored(resource: Resource, extension := "tscn") -> Resource:
	var path := "%sfile_%d.%s" % [SCRATCH, Time.get_ticks_usec(), extension]
	ResourceSaver.save(resource, path)
	return load(path)


## Saves, frees and opens the scene, and selects its generator.
func open(scene: Node) -> void:
	for node in scene.find_children("*", "", true, false):
		if not node.owner and node in node.get_parent().get_children():
			node.owner = scene
	scene.name = scene.name if scene.name else &"Level"
	var packed := PackedScene.new()
	packed.pack(scene)
	scene.free()
	await open_file(stored(packed).resource_path)


func open_file(path: String) -> void:
	EditorInterface.open_scene_from_path(path)
	await frames(2)
	if generator:
		await select(generator)
		await settle()


func close() -> void:
	# By name, as it is newer than the oldest Godot that the addon supports.
	EditorInterface.call("close_scene")
	await frames(2)


## Returns the file's text.
func save() -> String:
	EditorInterface.save_scene_as(root.scene_file_path, false)
	return FileAccess.get_file_as_string(root.scene_file_path)


func reopen() -> void:
	var path := root.scene_file_path
	save()
	await close()
	await open_file(path)


func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
	await frames(3)


## Waits until the preview shows the current settings.
func settle(node := generator) -> void:
	await frames(2)
	await until(func(): return not backend.get_report(node).is_busy, 40.0)
	await frames(2)


func control(title: String, within: Node = EditorInterface.get_inspector()) -> Control:
	return within.find_child(title, true, false)


func controls(type: String, within: Node = EditorInterface.get_inspector()) -> Array[Node]:
	return within.find_children("*", type, true, false)


func press(title: String, within: Node = EditorInterface.get_inspector()) -> void:
	await frames(2)
	var button: Button = control(title, within)
	check(not button.disabled, title + " is enabled")
	button.pressed.emit()
	await settle()


## A shortcut of the scene dock, such as Ctrl+D.
func type_key(key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key & KEY_CODE_MASK as Key
	event.command_or_control_autoremap = key & KEY_MASK_CTRL != 0
	event.shift_pressed = key & KEY_MASK_SHIFT != 0
	event.pressed = true
	scene_dock().grab_focus()
	get_tree().root.push_input(event)
	await frames(3)


func scene_dock() -> Tree:
	var dock := controls("SceneTreeDock", get_tree().root)[0]
	var editor := controls("SceneTreeEditor", dock).filter(func(e): return e.is_visible_in_tree())
	return controls("Tree", editor[0])[0]


func history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(root))


func undo() -> void:
	await type_key(KEY_MASK_CTRL | KEY_Z as Key)
	await settle()


func redo() -> void:
	await type_key(KEY_MASK_CTRL | KEY_MASK_SHIFT | KEY_Z as Key)
	await settle()


## The tiles that a game would show for the generator's settings, on one layer with these tiles.
func expected_tiles(tiles: TileSet = null, node := generator) -> Dictionary:
	var settings := {}
	for property in ClassDB.class_get_property_list("MapGenerator", true):
		if property.usage & PROPERTY_USAGE_STORAGE and property.hint != PROPERTY_HINT_NODE_TYPE:
			settings[property.name] = node.get(property.name)
	var twin := Fixtures.generator(self, settings.merged({randomize_seed = false}, true), tiles)
	twin.generate()
	var found := Fixtures.tiles_of(twin)
	twin.free()
	return found
