extends "res://support/bench_case.gd"
## Whole frames, physics included, while `generate_async()` swaps one large cave for another.

const SIDE := 1024


func bench_replacing_a_cave() -> void:
	var generator := MapGenerator.new()
	generator.generate_on_ready = false
	generator.algorithm = MapGenerator.ALGORITHM_CAVES
	generator.map_width = SIDE
	generator.map_height = SIDE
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
	var share := 100.0 * times.filter(func(time): return time <= limit).size() / times.size()
	report("frames with work", times.size(), "")
	report("median frame", median(times), "ms")
	report("frames within %d ms" % limit, share, "%", "at least 99", share >= 99)
	report("worst frame", times.max(), "ms")
