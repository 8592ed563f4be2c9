extends SceneTree
## Loads each save that the arguments name, and describes what it gave.

const Level := preload("res://support/played_level.gd")


func _initialize():
	await process_frame
	for path in OS.get_cmdline_user_args():
		var generator := Level.dressed(root)
		generator.load_state(FileAccess.get_file_as_string(path))
		print(Level.describe(generator))
	quit()
