@tool
extends RefCounted
## Finds the TileSet or the MeshLibrary that a brush picks from. A brush does not know its theme,
## nor a theme its layers, so this searches from the inspected object and the scene's generators.

## For each of a theme's brushes, its index among the floor, wall and decor layers.
const LAYERS := {
	floor = 0, wall = 1, ceiling = 1, door = 1, open_door = 1, locked_door = 1, decor = 2
}

var brush: MapGenBrush

var _backend: Node
var _generator: MapGenerator
var _theme: MapGenTheme
var _feature: MapGenFeature
## The spawn rule or the room kind that has the brush.
var _furnisher: Resource
var _role := ""


func _init(backend: Node, edited: MapGenBrush) -> void:
	_backend = backend
	brush = edited
	var inspected := EditorInterface.get_inspector().get_edited_object()
	var root := EditorInterface.get_edited_scene_root()
	var holders: Array[Object] = [inspected, root]
	if root:
		holders.append_array(root.find_children("*", "MapGenerator"))
	for holder in holders:
		if holder is MapGenerator and _search(holder):
			_generator = holder
			return
	_search(inspected)


## Null if the brush is in no theme that is known to have one.
func tile_set() -> TileSet:
	if _feature and _feature.tile_set:
		return _feature.tile_set
	if _furnisher and _furnisher.get("tile_set"):
		return _furnisher.get("tile_set")
	var own: TileSet = _backend.get_brush_tile_set(_theme) if _theme else null
	if not is_instance_valid(_generator) or (own and _theme != _generator.theme):
		return own
	var tile_sets: Array[TileSet] = _backend.get_tile_sets(_generator)
	return tile_sets[LAYERS[_role]] if tile_sets else null


func mesh_library() -> MeshLibrary:
	if not is_instance_valid(_generator):
		return _backend.get_mesh_library(null, _theme)
	if _theme and _theme != _generator.theme and (_theme.mesh_library or _theme.example):
		return _backend.get_mesh_library(null, _theme)
	return _backend.get_mesh_library(_backend.get_grid(_generator), _generator.theme)


## Whether its generator builds in a GridMap.
func is_for_a_grid() -> bool:
	return is_instance_valid(_generator) and _backend.get_grid(_generator) != null


## Whether it is a door's or a spawn rule's, or may be a bridge's.
func has_side_tiles() -> bool:
	if _furnisher:
		return _furnisher is MapGenSpawnRule
	return _role.ends_with("door") or (_feature and _feature.shape == MapGenFeature.SHAPE_NONE)


## Null if the brush's `source_id` is not that of an atlas.
func atlas() -> TileSetAtlasSource:
	var tiles := tile_set()
	if not tiles or not tiles.has_source(brush.source_id):
		return null
	return tiles.get_source(brush.source_id) as TileSetAtlasSource


func _search(holder: Object) -> bool:
	if holder is MapGenerator:
		var lists := [holder.zones, holder.map_features, holder.spawn_rules, holder.room_kinds]
		return _search(holder.theme) or lists.any(_search_each)
	if holder is MapGenSpawnRule or holder is MapGenRoomKind:
		return _search_furnisher(holder)
	if holder is MapGenFeature:
		for feature: MapGenFeature in [holder, holder.shore, holder.bridge]:
			if feature and feature.brush == brush:
				_feature = feature
				_role = "floor"
				return true
	if holder is MapGenZone:
		return _search(holder.theme)
	if holder is MapGenTheme:
		for role: String in LAYERS:
			if holder.get(role) == brush:
				_theme = holder
				_role = role
				return true
	return false


func _search_each(holders: Array) -> bool:
	return holders.any(_search)


func _search_furnisher(holder: Resource) -> bool:
	if holder.get("floor" if holder is MapGenRoomKind else "brush") == brush:
		_furnisher = holder
		_role = "floor"
		return true
	return holder is MapGenRoomKind and _search_each(holder.get("spawn_rules"))
