extends "res://support/bench_case.gd"
## Whole frames while `generate_async()` works, with the default budget of 4 ms.

const Make := preload("res://support/fixtures.gd")
const CAVES := MapGenerator.ALGORITHM_CAVES
const USE_THREADS := "map_generator/use_threads"


func bench_replacing_a_cave() -> void:
	var generator := _generator(CAVES, Vector2i(1024, 1024))
	generator.generate()
	await physics_frames(2)
	generator.seed += 1
	report_frames("1024x1024", await _frames_after_building(generator), 6)


func bench_y_sorted_layers() -> void:
	for size in [Vector2i(512, 512), Vector2i(128, 512), Vector2i(1024, 128), Vector2i(2048, 64)]:
		var generator := _generator(CAVES, size)
		generator.get_node("Layer").y_sort_enabled = true
		var at_once := median_ms(generator.generate, 1)
		generator.clear()
		await physics_frames(2)
		var times := await _frames_after_building(generator)
		var title := "%dx%d" % [size.x, size.y]
		var total: float = times.reduce(func(sum, time): return sum + time)
		report_frames(title, times, 6)
		report_ratio(title + ": all frames over generate()", total / at_once, 2)
		generator.free()


func bench_first_call() -> void:
	var generator := _generator(CAVES, Vector2i(512, 512))
	_report_call("the built-in tiles", median_ms(generator.generate_async, 1))


## A room is read as the generator gets ready or, if it is added later, in the next call.
func bench_painted_rooms() -> void:
	for side in [64, 256]:
		var title := "a room of %d a side" % side
		var generator := MapGenerator.new()
		var settings := {
			generate_on_ready = false, map_width = 400, map_height = 400, max_rooms = 3
		}
		Make.with(generator, settings)
		generator.prefabs = [Make.prefab({scene = Make.painted_hall(side)})]
		report(title + ": getting ready", median_ms(add_child.bind(generator), 1), "ms")
		_report_call(title + ": the first call", median_ms(generator.generate_async, 1))
		generator.prefabs = [Make.prefab({scene = Make.painted_hall(side)})]
		_report_call(title + ": added later", median_ms(generator.generate_async, 1))
		await frames(2)
		report_frames(title, await _frames_after_building(generator), 6)
		generator.free()


func bench_loading() -> void:
	var generator := _generator(CAVES, Vector2i(512, 512))
	generator.generate()
	var map := generator.get_map()
	for y in range(2, 510, 5):
		for x in range(2, 510, 5):
			map.set_cell(Vector2i(x, y), GeneratedMap.CELL_FLOOR)
	var save := generator.save_state()
	var title := "512x512 with 10,000 edits"
	report(title + ": load_state()", median_ms(generator.load_state.bind(save), 3), "ms")
	await physics_frames(3)
	_report_call(title + ": the call", median_ms(generator.load_state_async.bind(save)))
	report_frames(title, await frame_times(generator.is_generating), 6)


## Building counts here, since it happens in the frames.
func bench_without_threads() -> void:
	ProjectSettings.set_setting(USE_THREADS, false)
	for algorithm in Make.algorithms():
		var generator := _generator(algorithm, Vector2i(512, 512))
		generator.max_rooms = 30 if algorithm == MapGenerator.ALGORITHM_FLOW else 750
		var times: Array[float] = []
		for map_seed in 3:
			generator.seed = map_seed
			generator.generate_async()
			times.append_array(await frame_times(generator.is_generating))
		report_frames("512x512, algorithm %d" % algorithm, times, 8)
		generator.free()
	ProjectSettings.set_setting(USE_THREADS, true)


## One request a frame, as from a dragged slider.
func bench_replaced_requests() -> void:
	var generator := _generator(MapGenerator.ALGORITHM_DRUNKARD, Vector2i(2048, 2048))
	var before := process_status("Threads")
	var most := 0
	for frame in 120:
		generator.seed = frame
		generator.generate_async()
		await frames()
		most = maxi(most, process_status("Threads") - before)
	generator.cancel()
	report("2048x2048: most workers at once", most, "", "at most 2", most <= 2)


func _report_call(title: String, milliseconds: float) -> void:
	report(title, milliseconds, "ms", "at most 8", milliseconds <= 8)


func _generator(algorithm: int, size: Vector2i) -> MapGenerator:
	return Make.generator(self, {algorithm = algorithm, map_width = size.x, map_height = size.y})


## Frames that only wait for the worker would flatter the share.
func _frames_after_building(generator: MapGenerator) -> Array[float]:
	var old_map := generator.get_map()
	generator.generate_async()
	var waiting := await frame_times(func(): return generator.get_map() == old_map)
	var times := await frame_times(generator.is_generating)
	times.append(waiting[-1])
	return times
