@tool
extends EditorExportPlugin
## Keeps the scripts of this folder out of exported games.


## Export plugins run in the order of their names, and this must come before "GDScript".
func _get_name() -> String:
	return "Editor scripts of Map Generator"


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path.get_base_dir() == (get_script() as Script).resource_path.get_base_dir():
		skip()
