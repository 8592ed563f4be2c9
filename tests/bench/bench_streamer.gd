extends "res://support/bench_case.gd"

const BORDERS := 1000
const CHUNK_SIZE := 32
## 120 cells a second at 60 frames, far more than a player runs.
const CELLS_PER_FRAME := 2
const SLACK_MS := 2.0
## Long enough for the caches and the log of changes to fill.
const WARM_UP_SHARE := 0.3
## Usage swings as a row of chunks comes and goes, so it is averaged over all phases of that.
const FRAMES_PER_SAMPLE := 7


func bench_walk_with_tiles_and_spawns():
	await walk(false)


func bench_walk_with_fog_and_navigation_too():
	await walk(true)


func bench_walk_outdoors():
	await walk(false, MapGenerator.ALGORITHM_OUTDOORS)


func walk(with_companions, algorithm = MapGenerator.ALGORITHM_CAVES):
	var viewer = Node2D.new()
	add_child(viewer)
	var generator = make_generator()
	generator.algorithm = algorithm
	var streamer = MapGenStreamer.new()
	streamer.viewer = viewer
	streamer.chunk_size = CHUNK_SIZE
	generator.add_child(streamer)
	if with_companions:
		var fog = MapGenFog.new()
		fog.viewer = viewer
		streamer.add_child(fog)
		streamer.add_child(MapGenNavigation.new())
	add_child(generator)
	streamer.load_now()
	await frames(30)

	# Without a display the engine sleeps in each frame, which would be counted.
	var sleep = OS.low_processor_usage_mode_sleep_usec
	OS.low_processor_usage_mode_sleep_usec = 0
	# As at 60 frames a second, each frame has one physics step, in which navigation is synced.
	var physics = [Engine.physics_ticks_per_second, Engine.max_physics_steps_per_frame]
	Engine.physics_ticks_per_second = 1000
	Engine.max_physics_steps_per_frame = 1
	var times = PackedFloat32Array()
	times.resize(BORDERS * CHUNK_SIZE / CELLS_PER_FRAME)
	var samples = []
	var outrun = 0
	for frame in times.size():
		var cell = Vector2i(frame * CELLS_PER_FRAME, 16)
		viewer.position = streamer.cell_to_global(cell)
		outrun += int(not streamer.is_chunk_loaded(streamer.cell_to_chunk(cell)))
		if frame >= times.size() * WARM_UP_SHARE and frame % FRAMES_PER_SAMPLE == 0:
			samples.append(usage())
		var began = Time.get_ticks_usec()
		await get_tree().process_frame
		times[frame] = (Time.get_ticks_usec() - began) / 1000.0
		# A small part of the time that a real frame leaves to other threads.
		OS.delay_msec(1)
	OS.low_processor_usage_mode_sleep_usec = sleep
	Engine.physics_ticks_per_second = physics[0]
	Engine.max_physics_steps_per_frame = physics[1]

	times.sort()
	var limit = generator.frame_budget_ms + SLACK_MS
	var slow = times[int(times.size() * 0.99)]
	report("%d chunk borders, median frame" % BORDERS, times[times.size() / 2], "ms")
	report("  99th percentile", slow, "ms", "%s or less" % limit, slow <= limit)
	report("  slowest frame", times[-1], "ms")
	report("  frames in an unloaded chunk", outrun, "", "0", outrun == 0)
	for key in samples[0]:
		var total = func(part): return part.reduce(func(sum, sample): return sum + sample[key], 0.0)
		var third = samples.size() / 3
		var ratio = total.call(samples.slice(-third)) / total.call(samples.slice(0, third))
		report(
			"  %s, at the end against warmed up" % key, ratio, "x", "1.05 or less", ratio <= 1.05
		)


func make_generator():
	var coin = Sprite2D.new()
	var rule = MapGenSpawnRule.new()
	rule.scene = PackedScene.new()
	rule.scene.pack(coin)
	coin.free()
	rule.count = 8
	var generator = MapGenerator.new()
	generator.theme = load("res://addons/map_generator/themes/cave.tres")
	generator.spawn_rules = [rule]
	return generator


func usage():
	var now = {"nodes": get_tree().get_node_count(), "engine memory": OS.get_static_memory_usage()}
	# The engine does not count what Rust allocates.
	if OS.get_name() == "Linux":
		now["process memory"] = int(
			FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().split(" ")[1]
		)
	return now
