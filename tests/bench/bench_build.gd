extends "res://support/bench_case.gd"
## `build()` against the textbook algorithms in GDScript. Neither side paints tiles.

const Baseline := preload("res://bench/gdscript_baseline.gd")


class DrawnCells:
	extends MapGenSketch

	var kinds := PackedByteArray()

	func _draw(_size: Vector2i, _rng: RandomNumberGenerator) -> void:
		set_cells(kinds)


func bench_rooms() -> void:
	_compare(MapGenerator.ALGORITHM_ROOMS, 100, 30, 15.0, 201)
	_compare(MapGenerator.ALGORITHM_ROOMS, 1024, 3000, 120.0, 7)


func bench_caves() -> void:
	_compare(MapGenerator.ALGORITHM_CAVES, 256, 1, 200.0, 21)
	_compare(MapGenerator.ALGORITHM_CAVES, 1024, 1, 200.0, 5)


## The whole island, against a loop that only picks a biome for each cell.
func bench_outdoors() -> void:
	var generator := MapGenerator.new()
	generator.algorithm = MapGenerator.ALGORITHM_OUTDOORS
	generator.map_width = 1024
	generator.map_height = 1024
	var native_times: Array[float] = []
	var script_times: Array[float] = []
	for map_seed in 9:
		generator.seed = map_seed
		script_times.append(median_ms(Baseline.new(1024, 1024, map_seed).biomes, 1))
		native_times.append(median_ms(generator.build, 1))
		assert(generator.get_last_error().is_empty())
	generator.free()
	var ratio := median(script_times) / median(native_times)
	report("1024x1024: GDScript", median(script_times), "ms")
	report("1024x1024: build()", median(native_times), "ms")
	report("1024x1024: speed-up", ratio, "x", "at least 15", ratio >= 15)


## A script that hands over the cells of a finished cave, against the algorithm that made them.
func bench_sketch() -> void:
	var generator := MapGenerator.new()
	generator.algorithm = MapGenerator.ALGORITHM_CAVES
	generator.map_width = 1024
	generator.map_height = 1024
	var sketch := DrawnCells.new()
	var cave := generator.build()
	for y in 1024:
		for x in 1024:
			sketch.kinds.append(
				MapGenSketch.FLOOR if cave.is_walkable(Vector2i(x, y)) else MapGenSketch.ROCK
			)
	var ratios: Array[float] = []
	for turn in 15:
		generator.sketch = null
		var plain := median_ms(generator.build, 1)
		generator.sketch = sketch
		ratios.append(median_ms(generator.build, 1) / plain)
	generator.free()
	report_ratio("1024x1024, fully drawn, over Caves", median(ratios), 2)


## The two sides take turns on each seed, so that a busy spell of the machine slows both.
func _compare(algorithm: int, side: int, rooms: int, target: float, seeds: int) -> void:
	var generator := MapGenerator.new()
	generator.algorithm = algorithm
	generator.map_width = side
	generator.map_height = side
	generator.max_rooms = rooms
	var is_caves := algorithm == MapGenerator.ALGORITHM_CAVES
	var native_times: Array[float] = []
	var script_times: Array[float] = []
	for map_seed in seeds:
		generator.seed = map_seed
		var baseline := Baseline.new(side, side, map_seed)
		script_times.append(
			median_ms(baseline.caves if is_caves else baseline.rooms.bind(rooms), 1)
		)
		native_times.append(median_ms(generator.build, 1))
		assert(generator.get_last_error().is_empty())
	generator.free()

	var title := "%dx%d%s" % [side, side, "" if is_caves else ", %d rooms" % rooms]
	var ratio := median(script_times) / median(native_times)
	report(title + ": GDScript", median(script_times), "ms")
	report(title + ": build()", median(native_times), "ms")
	report(title + ": speed-up", ratio, "x", "at least %d" % target, ratio >= target)
