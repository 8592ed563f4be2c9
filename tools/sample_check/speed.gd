extends Node
## Prints how fast the addon is in this browser, on lines that begin with "speed".

## xtask copies it from the benchmarks.
const Baseline := preload("gdscript_baseline.gd")
const SEEDS := 5

var _frame_began := 0
var _longest_frame := 0


func _ready() -> void:
	set_process(false)


func _process(_delta: float) -> void:
	_end_frame.call_deferred()


func measure() -> void:
	_compare(MapGenerator.ALGORITHM_ROOMS, 100, 30, 20)
	_compare(MapGenerator.ALGORITHM_ROOMS, 1024, 3000, 1)
	_compare(MapGenerator.ALGORITHM_CAVES, 256, 1, 1)

	# The browser waits between frames, so only the work within each is timed.
	get_tree().process_frame.connect(_begin_frame)
	set_process(true)
	for constant: String in ClassDB.class_get_integer_constant_list("MapGenerator", true):
		if constant.begins_with("ALGORITHM_"):
			await _time_frames(constant)
	set_process(false)
	get_tree().process_frame.disconnect(_begin_frame)


## A browser's clock is coarse, so small maps are timed several at once.
func _compare(algorithm: int, side: int, rooms: int, at_once: int) -> void:
	var generator := _generator(algorithm, side, rooms)
	var ratios: Array[float] = []
	for turn: int in SEEDS:
		var seeds := range(turn * at_once, (turn + 1) * at_once)
		var began := Time.get_ticks_usec()
		for map_seed: int in seeds:
			var baseline := Baseline.new(side, side, map_seed)
			if algorithm == MapGenerator.ALGORITHM_CAVES:
				baseline.caves()
			else:
				baseline.rooms(rooms)
		var between := Time.get_ticks_usec()
		for map_seed: int in seeds:
			generator.seed = map_seed
			generator.build()
		ratios.append(float(between - began) / (Time.get_ticks_usec() - between))
	generator.free()
	ratios.sort()
	var title := "algorithm %d, %d a side" % [algorithm, side]
	print("speed %s: build() is %.0fx as fast as GDScript" % [title, ratios[SEEDS >> 1]])


## Prints the longest call of `generate_async()`, and the longest frame until its map is built. Each
## is the median of several seeds.
func _time_frames(constant: String) -> void:
	var algorithm := ClassDB.class_get_integer_constant("MapGenerator", constant)
	var generator := _generator(algorithm, 512, 30 if constant.ends_with("FLOW") else 300)
	add_child(generator)
	var calls: Array[int] = []
	var frames: Array[int] = []
	for map_seed: int in SEEDS:
		generator.seed = map_seed
		_begin_frame()
		generator.generate_async()
		calls.append(Time.get_ticks_usec() - _frame_began)
		_longest_frame = 0
		while generator.get_map() == null:
			await get_tree().process_frame
		await get_tree().process_frame
		frames.append(_longest_frame)
		generator.clear()
	generator.queue_free()
	calls.sort()
	frames.sort()
	var times := [constant, calls[SEEDS >> 1] / 1000.0, frames[SEEDS >> 1] / 1000.0]
	print("speed %s, 512 a side: %.1f ms in the call, %.1f ms in the longest frame" % times)


func _generator(algorithm: int, side: int, rooms: int) -> MapGenerator:
	var generator := MapGenerator.new()
	generator.generate_on_ready = false
	generator.randomize_seed = false
	generator.visible = false
	generator.algorithm = algorithm
	generator.map_width = side
	generator.map_height = side
	generator.max_rooms = rooms
	return generator


func _begin_frame() -> void:
	_frame_began = Time.get_ticks_usec()


func _end_frame() -> void:
	_longest_frame = maxi(_longest_frame, Time.get_ticks_usec() - _frame_began)
