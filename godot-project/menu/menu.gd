extends Node2D
## The menu, over a map of three zones. With no display, it prints that map and quits.

static var quits_when_headless := true

var _saved := Run.load_saved()
var _seconds := 0.0

@onready var _generator: MapGenerator = $MapGenerator
@onready var _camera: Camera2D = $Camera


func _ready() -> void:
	# An export template may have been built without 3D.
	%Crawler.visible = ClassDB.class_exists("GridMap")
	%Continue.disabled = _saved == null
	if _saved:
		%Continue.text = "Continue on floor %d" % (_saved.depth + 1)
	(%Continue if _saved else %NewRun).grab_focus()


func _process(delta: float) -> void:
	_seconds += delta
	_camera.offset = Vector2(sin(_seconds * 0.08) * 240.0, sin(_seconds * 0.13) * 90.0)


func _on_map_generation_completed() -> void:
	if quits_when_headless and DisplayServer.get_name() == "headless":
		print("Seed %d\n%s" % [_generator.seed, _generator.get_map().to_ascii()])
		get_tree().quit()


func _on_continue_pressed() -> void:
	_play(_saved)


func _on_new_run_pressed() -> void:
	_play(Run.new(%Seed.text))


func _on_daily_pressed() -> void:
	_play(Run.new(Time.get_date_string_from_system(true)))


func _play(run: Run) -> void:
	Run.current = run
	_open("res://roguelike/roguelike.tscn")


func _open(scene: String) -> void:
	get_tree().change_scene_to_file(scene)
