@tool
extends "stage.gd"
## A small map in a theme's look, with a lock and a pool of each feature that is marked.

const Labels := preload("labels.gd")

## Its rooms have some of every piece of wall.
const SETTINGS := {
	seed = 7,
	max_rooms = 4,
	room_min_size = 6,
	room_max_size = 9,
	room_shapes = MapGenerator.SHAPE_RECTANGLE | MapGenerator.SHAPE_L | MapGenerator.SHAPE_ROUND,
	lock_count = 1,
}
const SIZE_WITHOUT_WALLS := Vector2i(26, 19)


func _init() -> void:
	super()
	name = "Sample"
	mouse_filter = MOUSE_FILTER_IGNORE


func show_map(backend: Node, look: MapGenTheme, wall_thickness: int) -> void:
	clear()
	var generator := MapGenerator.new()
	for setting: String in SETTINGS:
		generator.set(setting, SETTINGS[setting])
	generator.map_width = SIZE_WITHOUT_WALLS.x + 4 * wall_thickness
	generator.map_height = SIZE_WITHOUT_WALLS.y + 4 * wall_thickness
	generator.theme = look
	generator.map_features = Labels.marked_features(look).map(_pool_of)
	var error: String = backend.paint_sample(generator, content)
	if not error:
		var last := Vector2i(generator.map_width - 1, generator.map_height - 1)
		var corners := [Vector2i.ZERO, Vector2i(last.x, 0), Vector2i(0, last.y), last]
		area = area_around(
			content.get_child(0), corners.map(generator.cell_to_layer), Transform2D()
		)
	generator.free()


static func _pool_of(title: StringName) -> MapGenFeature:
	var pool := MapGenFeature.new()
	pool.feature_name = title
	pool.shape = MapGenFeature.SHAPE_LAKE
	pool.coverage = 0.1
	pool.size = 14
	return pool
