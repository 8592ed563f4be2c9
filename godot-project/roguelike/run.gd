class_name Run
extends RefCounted
## One attempt at the dungeon: all that the save file holds.

const MAX_HEALTH := 5
const SAVED: Array[String] = [
	"seed_text", "is_seed_chosen", "depth", "health", "coins", "digs", "keys", "position", "map"
]

static var save_path := "user://run.json"
## What the roguelike scene plays. The menu sets it.
static var current := Run.new()

var seed_text: String
var is_seed_chosen: bool
var depth := 0
var health := MAX_HEALTH
var coins := 0
var digs := 5
## The ids of the locks whose keys the hero carries.
var keys := PackedInt32Array()
var position := Vector2.ZERO
## From MapGenerator.save_state(), which covers doors, chests, digging, kills and fog.
var map := ""


func _init(chosen_seed := "") -> void:
	seed_text = chosen_seed.strip_edges()
	is_seed_chosen = not seed_text.is_empty()
	if not is_seed_chosen:
		seed_text = str(randi())


## Returns null if there is no save, or it is damaged.
static func load_saved() -> Run:
	var json := JSON.new()
	if json.parse(FileAccess.get_file_as_string(save_path)) != OK or json.data is not Dictionary:
		return null
	var run := Run.new()
	for field: String in SAVED:
		var value: Variant = JSON.to_native(json.data.get(field))
		if typeof(value) != typeof(run.get(field)):
			return null
		run.set(field, value)
	return run


## Writes beside the old save and then renames, so a crash or a full disk leaves that one whole.
func save() -> Error:
	var fields := {}
	for field: String in SAVED:
		fields[field] = JSON.from_native(get(field))
	var draft := save_path + ".tmp"
	var text := JSON.stringify(fields, "", true, true)
	var file := FileAccess.open(draft, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	file.store_string(text)
	file.close()
	# Closing reports no error, so only reading back shows that all of it was written.
	if FileAccess.get_file_as_string(draft) != text:
		return ERR_FILE_CANT_WRITE
	return DirAccess.rename_absolute(draft, save_path)
