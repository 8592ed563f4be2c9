extends "res://support/bench_case.gd"
## Caves of 256 x 256 in a GridMap.

const Kits := preload("res://support/kits.gd")

const CAVES := {algorithm = MapGenerator.ALGORITHM_CAVES, map_width = 256, map_height = 256}


## Neither time has the engine's work at the end of the frame, which is the same for both.
func bench_filling() -> void:
	var generator := Kits.generator(self, CAVES)
	var grid: GridMap = generator.get_node("GridMap")
	generator.generate()
	var cells := grid.get_used_cells()
	var items := PackedInt32Array(cells.map(grid.get_cell_item))
	var bare_loop := func() -> void:
		for index in cells.size():
			grid.set_cell_item(cells[index], items[index])
	var ratios: Array[float] = []
	for _round in 7:
		generator.clear()
		var map := generator.build()
		await physics_frames(2)
		var by_hand := median_ms(bare_loop, 1)
		await physics_frames(2)
		grid.clear()
		await physics_frames(2)
		ratios.append(median_ms(generator.generate_from_map.bind(map), 1) / by_hand)
		await physics_frames(2)
	report_ratio("filling over a bare loop", median(ratios), 1.25)


func bench_frames() -> void:
	for has_panels in [false, true]:
		var generator := Kits.generator(self, CAVES)
		if has_panels:
			generator.theme = MapGenTheme.new()
			generator.theme.wall = Kits.brush([2, 3], MapGenBrush.MODE_MESH_EDGE)
		generator.generate()
		await physics_frames(3)
		generator.seed += 1
		generator.generate_async()
		var title := "replacing a map of " + ("panels" if has_panels else "blocks")
		report_frames(title, await frame_times(generator.is_generating), 6)
		generator.free()
