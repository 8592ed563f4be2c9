extends Node2D
## Prints what the bare generator made, logs an error for anything amiss, and quits.

const ADDON := "res://addons/map_generator/"

@onready var _generator: MapGenerator = $MapGenerator


func _ready() -> void:
	await _generator.map_generation_completed
	var tiles := 0
	for layer: TileMapLayer in _generator.find_children("*", "TileMapLayer", true, false):
		tiles += _count_built_in_tiles(layer)
	if tiles == 0:
		push_error("No built-in tile was painted.")
	if not OS.has_feature("editor"):
		_reject_scripts(ADDON)
	print("fingerprint %s, %d tiles" % [_generator.get_map().get_fingerprint(), tiles])
	get_tree().quit()


func _count_built_in_tiles(layer: TileMapLayer) -> int:
	var count := 0
	for cell: Vector2i in layer.get_used_cells():
		var atlas := layer.tile_set.get_source(layer.get_cell_source_id(cell)) as TileSetAtlasSource
		if layer.tile_set.resource_path.begins_with(ADDON) and atlas.texture.get_width() > 1:
			count += 1
	return count


## Every script of the addon is for the editor.
func _reject_scripts(folder: String) -> void:
	for entry: String in ResourceLoader.list_directory(folder):
		if entry.ends_with("/"):
			_reject_scripts(folder + entry)
		elif entry.ends_with(".gd"):
			push_error("The game holds the editor script %s." % (folder + entry))
