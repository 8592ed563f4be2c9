@tool
extends RefCounted
## Use as example and New example, for one generator of the edited scene.

const Change := preload("change.gd")
const Presets := preload("presets.gd")
const TileBaker := preload("tile_baker.gd")

## The floor of a new example. Its steps, its alcoves and its block show every piece of wall.
const OUTLINE: Array[String] = [
	"         .          ",
	"   ..............   ",
	"  ................  ",
	" .................. ",
	" .................. ",
	" .................. ",
	" .......    ....... ",
	" .......    ....... ",
	"........    ........",
	" .......    ....... ",
	" .......    ....... ",
	" .................. ",
	" .................. ",
	" .................. ",
	"  ................  ",
	"   ..............   ",
	"         .          ",
]
## In cells from the scene's origin, which leaves room for tall walls.
const OUTLINE_CORNER := Vector2i(4, 5)
const OUTLINE_COLOR := Color(0.3, 0.8, 0.5, 0.25)

var _backend: Node
var _generator: MapGenerator


func _init(backend: Node, generator: MapGenerator) -> void:
	_backend = backend
	_generator = generator


func has_painted_layers() -> bool:
	return not _generator.has_meta(TileBaker.BAKE) and not _painted_layers().is_empty()


## Moves the hand-painted cells into a new scene file, and makes that the theme's example. Returns
## the text of the error, if there is one.
func use_painted_layers() -> String:
	var path := _free_path("_example", "tscn")
	var root := Node2D.new()
	var saved_tile_sets: Dictionary[TileSet, TileSet] = {}
	for layer in _painted_layers():
		var copy := TileMapLayer.new()
		TileBaker.copy_look(layer, copy, "TileMapLayer")
		copy.name = layer.name
		copy.tile_map_data = layer.tile_map_data
		copy.transform = _generator.global_transform.affine_inverse() * layer.global_transform
		if layer.tile_set not in saved_tile_sets:
			saved_tile_sets[layer.tile_set] = _as_file(layer.tile_set)
		copy.tile_set = saved_tile_sets[layer.tile_set]
		root.add_child(copy, true)
	var error := _save(root, path)
	if error:
		return error

	var theme := _theme_with(load(path))
	var change := Change.new("Use as Example", _generator)
	for layer in _painted_layers():
		var holder: Node = layer.get_parent() if TileBaker.is_legacy(layer) else layer
		change.assign(holder, {tile_set = saved_tile_sets[layer.tile_set]})
		change.assign(layer, {tile_map_data = PackedByteArray()})
	change.assign(_generator, {theme = theme})
	change.commit()
	return ""


## Makes a scene with an outline to paint over the theme's example, and opens it. Returns the text
## of the error, if there is one.
func start_new() -> String:
	var path := _free_path("_example", "tscn")
	var root := Node2D.new()
	var tile_sets: Array[TileSet] = _backend.get_tile_sets(_generator)
	var tiles: TileSet = _as_file(tile_sets[0]) if tile_sets else null
	for title: String in ["Floor", "Walls", "Ornaments"]:
		var layer := TileMapLayer.new()
		layer.name = title
		layer.tile_set = tiles
		root.add_child(layer)
	root.add_child(_outline(root.get_child(0) as TileMapLayer if tiles else null))
	var error := _save(root, path)
	if not error:
		Change.apply("New Example", _generator, {theme = _theme_with(load(path))})
		EditorInterface.open_scene_from_path.call_deferred(path)
	return error


## In the order of drawing.
func _painted_layers() -> Array[TileMapLayer]:
	var layers: Array[TileMapLayer] = _backend.get_own_layers(_generator).filter(
		func(layer: TileMapLayer) -> bool:
			return layer.tile_set and layer.get_used_rect().has_area()
	)
	layers.sort_custom(func(a: Node, b: Node) -> bool: return b.is_greater_than(a))
	return layers


## The user's own doors and decor stay. The theme itself may be shared, so it is not changed.
func _theme_with(example: PackedScene) -> MapGenTheme:
	var old := _generator.theme
	var theme: MapGenTheme = (
		old.duplicate() if old and not Presets.is_shipped(old) else MapGenTheme.new()
	)
	theme.example_marks = {}
	theme.example = example
	return theme


func _outline(ruler: TileMapLayer) -> Polygon2D:
	var middle := func(cell: Vector2i) -> Vector2:
		var coords := _generator.cell_to_layer(cell)
		return ruler.map_to_local(coords) if ruler else Vector2(coords * 16) + Vector2(8, 8)
	var right: Vector2 = (middle.call(Vector2i.RIGHT) - middle.call(Vector2i.ZERO)) / 2
	var down: Vector2 = (middle.call(Vector2i.DOWN) - middle.call(Vector2i.ZERO)) / 2
	var points := PackedVector2Array()
	var squares := []
	for y in OUTLINE.size():
		for x in OUTLINE[y].length():
			if OUTLINE[y][x] == ".":
				var at: Vector2 = middle.call(OUTLINE_CORNER + Vector2i(x, y))
				squares.append(PackedInt32Array(range(points.size(), points.size() + 4)))
				points.append_array(
					[at - right - down, at + right - down, at + right + down, at - right + down]
				)
	var outline := Polygon2D.new()
	outline.name = "Outline"
	outline.editor_description = "Paint floor on the green cells, and walls around them. Then save."
	outline.color = OUTLINE_COLOR
	outline.polygon = points
	outline.polygons = squares
	outline.set_meta("_edit_lock_", true)
	return outline


## Two scenes can share a TileSet only if it has a file of its own.
func _as_file(tiles: TileSet) -> TileSet:
	if not tiles.is_built_in():
		return tiles
	var path := _free_path("_tiles", "tres")
	return load(path) if ResourceSaver.save(tiles, path) == OK else tiles


## Beside the edited scene, and named after it.
func _free_path(suffix: String, extension: String) -> String:
	var root := EditorInterface.get_edited_scene_root()
	var stem := root.scene_file_path.get_basename() if root.scene_file_path else "res://map"
	var path := "%s%s.%s" % [stem, suffix, extension]
	var number := 1
	while FileAccess.file_exists(path):
		number += 1
		path = "%s%s_%d.%s" % [stem, suffix, number, extension]
	return path


## Frees `root`.
static func _save(root: Node, path: String) -> String:
	root.name = "Example"
	for child in root.get_children():
		child.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	var error := ResourceSaver.save(scene, path)
	return "%s cannot be written: %s." % [path, error_string(error)] if error else ""
