extends "res://support/bench_case.gd"
## `paint_radius`, and saves that ask for much work in little text.

const Make := preload("res://support/fixtures.gd")
const LARGEST := {
	algorithm = MapGenerator.ALGORITHM_CAVES, map_width = 4096, map_height = 4096, paint_radius = 64
}


func bench_paint_radius() -> void:
	var generator := Make.generator(self, LARGEST)
	var builds: Array[float] = []
	var whole: Array[float] = []
	for map_seed in 7:
		generator.seed = map_seed
		builds.append(median_ms(generator.build, 1))
		whole.append(median_ms(generator.generate, 1))
		generator.clear()
		await physics_frames()
	report("4096x4096: build()", median(builds), "ms")
	report_ratio("generate() with a radius of 64 over build()", median(whole) / median(builds), 1.5)


## Two cells a frame, across the map and back.
func bench_walk_with_paint_radius() -> void:
	var viewer := Node2D.new()
	add_child(viewer)
	var coins := Make.rule({scene = Make.pack(Sprite2D.new()), count = 0, density = 0.005})
	var generator := Make.generator(self, LARGEST.merged({paint_viewer = viewer}))
	generator.spawn_rules = [coins]
	viewer.position = generator.get_node("Layer").position
	generator.generate()
	# The engine sorts in the bodies of a new map in its first frames.
	var waits := range(10)
	var first := await frame_times(func(): return waits.pop_back() > 0)
	report("the worst of the first frames after generate()", first.max(), "ms")
	var usage := []
	var times: Array[float] = []
	for leg in 3:
		var columns := range(100, 4000, 2) if leg != 1 else range(4000, 100, -2)
		var walk := func():
			viewer.position = generator.cell_to_global(Vector2i(columns.pop_front(), 100))
			return not columns.is_empty()
		times.append_array(await frame_times(walk))
		await frames(200)
		usage.append([get_tree().get_node_count(), process_status("VmRSS")])
	report_frames("a walk of 11,700 cells", times, 6)
	report_ratio("nodes, after three crossings over one", float(usage[2][0]) / usage[0][0], 1.05)
	report_ratio("memory, likewise", float(usage[2][1]) / maxi(usage[0][1], 1), 1.05)


## The save is refused by its fingerprint, which is known only once its map is built.
func bench_edited_save() -> void:
	var settings := {algorithm = MapGenerator.ALGORITHM_CAVES, cave_fill = 0}
	var generator := Make.generator(self, settings)
	for index in 32:
		generator.spawn_rules.append(
			Make.rule({rule_name = str(index), count = -1, spacing = 4096})
		)
	generator.generate()
	var save: Dictionary = JSON.parse_string(generator.save_state())
	save.recipe.merge({map_width = 2048, map_height = 2048}, true)
	Engine.print_error_messages = false
	var refusal := median_ms(generator.load_state.bind(JSON.stringify(save)), 3)
	Engine.print_error_messages = true
	Make.with(generator, {map_width = 2048, map_height = 2048, spawn_rules = []})
	report("32 rules at 2048x2048: refused after", refusal, "ms")
	report("  over build() without them", refusal / median_ms(generator.build, 3), "x")


func bench_world_save() -> void:
	var generator := MapGenerator.new()
	generator.algorithm = MapGenerator.ALGORITHM_CAVES
	generator.spawn_rules = [MapGenSpawnRule.new()]
	var streamer: MapGenStreamer = Make.with(
		MapGenStreamer.new(), {chunk_size = 256, load_radius = 0}
	)
	generator.add_child(streamer)
	add_child(generator)
	var unedited := median_ms(streamer.load_state.bind(streamer.save_state()))
	for x in 100:
		streamer.remove_spawn(streamer.get_chunk(Vector2i(x, 0)).get_spawns()[0].id)
	var edited := median_ms(streamer.load_state.bind(streamer.save_state()))
	report("load_state, with no edits", unedited, "ms")
	report("with 100 edited chunks of 256x256", edited, "ms")
