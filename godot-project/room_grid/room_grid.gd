extends Node2D
## Equal rooms on a lattice, with a camera that moves from room to room.

const ROOM_ZOOM := 4.0

var _shows_all := true
## What the camera looks at: the hero's room, or the whole level.
var _room_center: Vector2
var _level: Rect2

@onready var _generator: MapGenerator = $MapGenerator
@onready var _hero: Hero = $Hero
@onready var _camera: Camera2D = $Camera


func _process(delta: float) -> void:
	var room := _generator.get_map().get_room_at(_generator.global_to_cell(_hero.global_position))
	if room:
		_room_center = _generator.cell_to_global(room.center)
	var fit := get_viewport_rect().size / _level.size.maxf(1.0)
	var zoom := minf(fit.x, fit.y) if _shows_all else ROOM_ZOOM
	$Ui/Minimap.visible = not _shows_all
	var weight := 1.0 - exp(-8.0 * delta)
	_camera.zoom = _camera.zoom.lerp(Vector2(zoom, zoom), weight)
	_camera.position = _camera.position.lerp(
		_level.get_center() if _shows_all else _room_center, weight
	)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("regenerate"):
		_generator.generate()
	elif event.is_action_pressed("overview"):
		_shows_all = not _shows_all


func _on_map_generation_completed() -> void:
	var map := _generator.get_map()
	var rooms := map.get_rooms()
	_hero.global_position = _generator.cell_to_global(map.get_start())
	_level = Rect2(_hero.global_position, Vector2.ZERO)
	for scene: GridRoom in get_tree().get_nodes_in_group("rooms"):
		scene.show_room(rooms[MapGenerator.spawn_of(scene).room_id])
		_level = _level.expand(scene.global_position)
	_level = _level.grow_individual(140, 110, 140, 110)
