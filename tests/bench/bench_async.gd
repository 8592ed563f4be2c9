extends "res://support/bench_case.gd"
## Whole frames, physics included, while `generate_async()` swaps one large cave for another.


func bench_replacing_a_cave() -> void:
	var share := await replace_cave(1024, TileMapLayer.new())
	report("frames within the budget plus 2 ms", share, "%", "at least 99", share >= 99)


## A y-sorted layer redraws every row that a slice touches, from end to end.
func bench_replacing_a_y_sorted_cave() -> void:
	var layer := TileMapLayer.new()
	layer.y_sort_enabled = true
	report("frames within the budget plus 2 ms", await replace_cave(512, layer), "%")


## Returns the percentage of frames that kept to the budget.
func replace_cave(side: int, layer: TileMapLayer) -> float:
	var generator := MapGenerator.new()
	generator.generate_on_ready = false
	generator.algorithm = MapGenerator.ALGORITHM_CAVES
	generator.map_width = side
	generator.map_height = side
	generator.add_child(layer)
	add_child(generator)
	generator.generate()
	await physics_frames(2)

	# A headless engine sleeps between frames, which is no part of their cost.
	var sleep := OS.low_processor_usage_mode_sleep_usec
	OS.low_processor_usage_mode_sleep_usec = 0
	var old_map := generator.get_map().get_instance_id()
	var times: Array[float] = []
	var last := Time.get_ticks_usec()
	generator.seed += 1
	generator.generate_async()
	while generator.is_generating():
		await frames()
		var now := Time.get_ticks_usec()
		# Frames that only wait for the worker would flatter the share.
		if times.is_empty() or generator.get_map().get_instance_id() != old_map:
			times.append((now - last) / 1000.0)
		last = now
	OS.low_processor_usage_mode_sleep_usec = sleep

	var limit := generator.frame_budget_ms + 2
	report("%d x %d, frames with work" % [side, side], times.size(), "")
	report("median frame", median(times), "ms")
	report("worst frame", times.max(), "ms")
	return 100.0 * times.filter(func(time): return time <= limit).size() / times.size()
