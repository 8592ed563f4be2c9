extends "res://support/bench_case.gd"
## Painting against the least that the engine needs for the same cells. All walls have collision.

const Fixtures := preload("res://support/fixtures.gd")
const SEEDS := 15
const SIDE := 256
const LAYOUTS := {
	"caves": {algorithm = MapGenerator.ALGORITHM_CAVES},
	"rooms": {algorithm = MapGenerator.ALGORITHM_ROOMS, max_rooms = 200},
}


func bench_plain_tiles() -> void:
	for layout in LAYOUTS:
		await _against_bulk_write(layout, Fixtures.tile_set())


func bench_terrains() -> void:
	for layout in LAYOUTS:
		await _against_bulk_write(layout, _terrains())


## The engine's side writes the same tiles to as many layers.
func bench_example() -> void:
	for layout in LAYOUTS:
		var generator := _generator(layout, null)
		generator.theme = Fixtures.built_in_theme("crypt")
		generator.max_rooms = 100
		await _compare_with_bulk_write(layout, generator)


## The level is a dungeon of 100 x 100 in the crypt's look. Each theme is new, so nothing is cached.
func bench_learning_an_example() -> void:
	var generator := _generator("rooms", null, 100)
	generator.theme = Fixtures.built_in_theme("crypt")
	generator.max_rooms = 18
	generator.generate()
	var root := Node2D.new()
	for layer: TileMapLayer in generator.find_children("*", "TileMapLayer", true, false):
		if layer.visible:
			Fixtures.layer(root, layer.tile_set).tile_map_data = layer.tile_map_data
	var level := Fixtures.pack(root)
	var ours: Array[float] = []
	var engines: Array[float] = []
	for repeat in SEEDS:
		var instances: Array[Node] = []
		engines.append(median_ms(func(): instances.append(level.instantiate()), 1))
		instances[0].free()
		generator.theme = MapGenTheme.new()
		ours.append(median_ms(generator.theme.set_example.bind(level), 1))
	report("instantiate()", median(engines), "ms")
	report("learning", median(ours), "ms")
	report("the same again, cached", median_ms(generator.theme.set_example.bind(level)), "ms")
	report_ratio("learning over instantiate()", median(ours) / median(engines), 20)


func bench_replacing_tiles_without_collision() -> void:
	for layout in LAYOUTS:
		var plain := _generator(layout, Fixtures.tile_set())
		var brushes := {
			floor = Fixtures.brush([Fixtures.FLOOR]), wall = Fixtures.brush([Fixtures.WALL])
		}
		plain.theme = Fixtures.theme(brushes)
		await _compare_replacing(layout + ", plain", plain)
		await _compare_replacing(layout + ", terrain", _generator(layout, _terrains()))


func bench_terrain_solver() -> void:
	var generator := _generator("caves", _terrains())
	var twin := Fixtures.layer(self, generator.get_node("Layer").tile_set)
	var ours: Array[float] = []
	var engines: Array[float] = []
	for map_seed in 3:
		await _reset(generator, twin, map_seed)
		ours.append(median_ms(generator.generate, 1))
		var floors := Fixtures.cells_of(generator.get_map(), [GeneratedMap.CELL_FLOOR])
		var walls := Fixtures.cells_of(generator.get_map(), [GeneratedMap.CELL_WALL])
		engines.append(median_ms(_solve.bind(twin, floors, walls), 1))
	var ratio := median(engines) / median(ours)
	report("caves: set_cells_terrain_connect and update", median(engines), "ms")
	report("caves: generate()", median(ours), "ms")
	report("caves: speed-up", ratio, "x", "at least 30", ratio >= 30)


## Digs and refills the same number of cells, on a map and on one a hundred times as large.
func bench_edits() -> void:
	var edit_times: Array[float] = []
	for side in [100, 1000]:
		var generator := _generator("caves", _terrains(), side)
		generator.generate()
		var map := generator.get_map()
		var walls := Fixtures.cells_of(map, [GeneratedMap.CELL_WALL]).filter(
			func(cell): return Rect2i(2, 2, side - 4, side - 4).has_point(cell)
		)
		walls = walls.slice(walls.size() >> 1).slice(0, 200)
		var dig_and_fill := func():
			for kind in [GeneratedMap.CELL_FLOOR, GeneratedMap.CELL_WALL]:
				for cell in walls:
					map.set_cell(cell, kind)
		edit_times.append(median_ms(dig_and_fill) * 1000 / (2 * walls.size()))
		var dig_and_update := func():
			var is_open := map.is_walkable(walls[0])
			map.set_cell(walls[0], GeneratedMap.CELL_WALL if is_open else GeneratedMap.CELL_FLOOR)
			generator.get_node("Layer").update_internals()
		report("%dx%d: set_cell" % [side, side], edit_times[-1], "us")
		report("%dx%d: with the layer's update" % [side, side], median_ms(dig_and_update, 51), "ms")
		generator.free()
	report("set_cell, large over small", edit_times[1] / edit_times[0], "x")


## Both sides have the last map on their layer. Without collision, the engine does least.
func _compare_replacing(title: String, generator: MapGenerator) -> void:
	var layer: TileMapLayer = generator.get_node("Layer")
	layer.tile_set.remove_physics_layer(0)
	var twin := Fixtures.layer(self, layer.tile_set)
	var ratios: Array[float] = []
	for map_seed in 2 * SEEDS:
		generator.seed = map_seed
		var ours := median_ms(generator.generate, 1)
		ratios.append(ours / median_ms(_write.bind(twin, layer.tile_map_data), 1))
		await frames()
	report_ratio(title + ": generate() over the bulk write", median(ratios), 1.1)
	generator.free()
	twin.free()


func _against_bulk_write(layout: String, tiles: TileSet) -> void:
	await _compare_with_bulk_write(layout, _generator(layout, tiles))


## The two sides take turns on each seed, and both begin with empty layers.
func _compare_with_bulk_write(layout: String, generator: MapGenerator) -> void:
	var ours: Array[float] = []
	var engines: Array[float] = []
	for map_seed in SEEDS:
		generator.seed = map_seed
		ours.append(median_ms(generator.generate, 1))
		var data := {}
		for layer: TileMapLayer in generator.find_children("*", "TileMapLayer", true, false):
			var twin := Fixtures.layer(self, layer.tile_set)
			twin.visible = layer.visible
			twin.collision_enabled = layer.collision_enabled
			data[twin] = layer.tile_map_data
		generator.clear()
		await physics_frames()
		engines.append(median_ms(func(): data.keys().map(func(twin): _write(twin, data[twin])), 1))
		data.keys().map(func(twin): twin.free())
		await physics_frames()
	generator.free()
	var ratio := median(ours) / median(engines)
	report(layout + ": bulk write and update", median(engines), "ms")
	report(layout + ": generate()", median(ours), "ms")
	report(layout + ": ratio", ratio, "x", "at most 1.25", ratio <= 1.25)


func _reset(generator: MapGenerator, twin: TileMapLayer, map_seed: int) -> void:
	generator.seed = map_seed
	generator.clear()
	twin.clear()
	await physics_frames()


func _write(layer: TileMapLayer, data: PackedByteArray) -> void:
	layer.tile_map_data = data
	layer.update_internals()


func _solve(layer: TileMapLayer, floors: Array, walls: Array) -> void:
	layer.set_cells_terrain_connect(floors, 0, 0)
	layer.set_cells_terrain_connect(walls, 0, 1)
	layer.update_internals()


func _generator(layout: String, tiles: TileSet, side := SIDE) -> MapGenerator:
	var settings := {map_width = side, map_height = side}
	return Fixtures.generator(self, settings.merged(LAYOUTS[layout]), tiles)


func _terrains() -> TileSet:
	return Fixtures.terrain_tile_set(Fixtures.blob_patterns(), 0, 0)
