extends SceneTree
## Someone at the sample's keyboard. The scripts beside this one extend it, and run in the sample's
## own project. The first argument names the method to run, and the second the save file.

const KEY_OF: Dictionary[Vector2i, Key] = {
	Vector2i.LEFT: KEY_A, Vector2i.RIGHT: KEY_D, Vector2i.UP: KEY_W, Vector2i.DOWN: KEY_S
}

## What the player saw. It is printed at the end, for `test_sample.gd` to judge.
var seen := {}


func _initialize() -> void:
	var args := OS.get_cmdline_user_args()
	Run.save_path = args[1]
	load("res://menu/menu.gd").quits_when_headless = false
	change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))
	await wait()
	await call(args[0])
	print("Seen: ", var_to_str(seen).replace("\n", ""))
	quit()


func wait(steps := 5) -> void:
	for step: int in steps:
		await physics_frame


func node(path: String) -> Node:
	return current_scene.get_node(path)


func hold(key: Key, is_down := true) -> void:
	if Input.is_physical_key_pressed(key) != is_down:
		var event := InputEventKey.new()
		event.keycode = key
		event.physical_keycode = key
		event.pressed = is_down
		Input.parse_input_event(event)
		Input.flush_buffered_events()


func tap(key: Key) -> void:
	hold(key)
	await wait(2)
	hold(key, false)
	await wait()


## Holds the walking keys that lead along the offset, and lets go of the others.
func steer(offset: Vector2) -> void:
	for direction: Vector2i in KEY_OF:
		hold(KEY_OF[direction], offset.dot(direction) > 1.5)


func press(button: String) -> void:
	node(button).grab_focus()
	await tap(KEY_ENTER)


func type_in(field: String, text: String) -> void:
	node(field).grab_focus()
	for letter: String in text:
		var event := InputEventKey.new()
		event.unicode = letter.unicode_at(0)
		event.pressed = true
		root.push_input(event)
	await tap(KEY_ENTER)
