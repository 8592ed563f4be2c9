@tool
extends EditorExportPlugin
## Keeps the scripts of this folder out of exported games, and warns if a game will lack the rest.
## Export plugins run in the order of their names, and this must come before "GDScript".

## No scene refers to these, so an export of selected scenes or resources leaves them out.
const NEEDED: Array[String] = [
	"map_generator.gdextension",
	"themes/dungeon.tres",
	"themes/door_tiles.tres",
	"themes/side_view.tres",
	"themes/meshes.tres",
	"features/outdoors/sea.tres",
	"features/side_view/platform.tres",
]

var _missing: Array[String] = []
var _folder := (get_script() as Script).resource_path.get_base_dir()


func _get_name() -> String:
	return "Editor scripts of Map Generator"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	var is_selection := (
		get_export_preset().get_export_filter()
		in [EditorExportPreset.EXPORT_SELECTED_SCENES, EditorExportPreset.EXPORT_SELECTED_RESOURCES]
	)
	_missing.assign(NEEDED if is_selection else [])


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	_missing.erase(path.trim_prefix(_folder.get_base_dir() + "/"))
	if path.begins_with(_folder + "/"):
		skip()


func _export_end() -> void:
	if _missing:
		var addon := _folder.get_base_dir().trim_prefix("res://")
		# Not the whole folder: a library inside the pack cannot be loaded.
		var filter := "%s/*.gdextension, %s/themes/*, %s/features/*" % [addon, addon, addon]
		var text := (
			"The game lacks %s, so a MapGenerator will not work in it. In the preset's Resources "
			+ 'tab, add `%s` to "Filters to export non-resource files/folders".'
		)
		get_export_platform().add_message(
			EditorExportPlatform.EXPORT_MESSAGE_WARNING,
			"Map Generator",
			text % [" and ".join(_missing), filter]
		)
