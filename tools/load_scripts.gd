extends SceneTree
## Loads every script of a project, and every scene for its built-in scripts, so that Godot logs
## what is wrong with them. `cargo xtask check-types` runs it.


func _initialize() -> void:
	_load_folder("res://")
	quit()


func _load_folder(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() in ["gd", "tscn"]:
			load(folder.path_join(file))
	for child: String in DirAccess.get_directories_at(folder):
		if not child.begins_with("."):
			_load_folder(folder.path_join(child))
