extends Node
## Opens each 2D scene of the sample, and walks the roguelike's hero with the browser's keyboard.

## The last one is in the screenshot.
const SCENES: Array[String] = [
	"menu/menu",
	"playground/playground",
	"room_grid/room_grid",
	"endless/endless",
	"platformer/platformer",
	"overworld/island",
	"overworld/cave",
	"action/action",
	"roguelike/roguelike",
]
const KEYS: Array[String] = ["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"]
const FRAMES_PER_SCENE := 10
const PHYSICS_FRAMES_PER_KEY := 15


func play() -> void:
	# A change of scene frees the current one, which until now is the check itself.
	get_tree().current_scene = null
	Run.current = Run.new("browser")
	for scene: String in SCENES:
		print("Opening ", scene)
		get_tree().change_scene_to_file("res://%s.tscn" % scene)
		while not _shows_tiles():
			await get_tree().process_frame
		for _frame: int in FRAMES_PER_SCENE:
			await get_tree().process_frame
	await _walk(get_tree().current_scene.get_node("Hero"))


func _shows_tiles() -> bool:
	var scene := get_tree().current_scene
	if scene == null:
		return false
	var layers := scene.find_children("*", "TileMapLayer", true, false)
	return layers.any(func(layer: TileMapLayer) -> bool: return layer.get_used_rect().has_area())


## A wall may block some of the directions, but not all.
func _walk(hero: Node2D) -> void:
	var start := hero.position
	var has_moved := false
	for key: String in KEYS:
		print("hold ", key)
		while not Input.is_anything_pressed():
			await get_tree().process_frame
		for _frame: int in PHYSICS_FRAMES_PER_KEY:
			await get_tree().physics_frame
		has_moved = has_moved or hero.position.distance_to(start) > 4.0
		print("release ", key)
		while Input.is_anything_pressed():
			await get_tree().process_frame
	if not has_moved:
		push_error("The arrow keys did not move the hero.")
