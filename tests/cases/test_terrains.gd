extends "res://support/test_case.gd"
## The peering bits of painted cells, checked through the engine against the map's cells.

const Make := preload("res://support/fixtures.gd")
const SIDES := [0, 1, 4, 5, 16, 17, 20, 21, 64, 65, 68, 69, 80, 81, 84, 85]
const ISOMETRIC_BITS := [
	TileSet.CELL_NEIGHBOR_TOP_RIGHT_SIDE,
	TileSet.CELL_NEIGHBOR_RIGHT_CORNER,
	TileSet.CELL_NEIGHBOR_BOTTOM_RIGHT_SIDE,
	TileSet.CELL_NEIGHBOR_BOTTOM_CORNER,
	TileSet.CELL_NEIGHBOR_BOTTOM_LEFT_SIDE,
	TileSet.CELL_NEIGHBOR_LEFT_CORNER,
	TileSet.CELL_NEIGHBOR_TOP_LEFT_SIDE,
	TileSet.CELL_NEIGHBOR_TOP_CORNER
]
const CAVE := {algorithm = MapGenerator.ALGORITHM_CAVES}


func test_all_256_neighbourhoods_in_each_mode():
	var sets := [Make.blob_patterns(), SIDES.map(func(mask): return mask << 1), SIDES]
	check_equal(sets[0].size(), 47)
	for mode in 3:
		for backdrop in [-1, 0]:
			var generator := Make.generator(
				self, {}, Make.terrain_tile_set(sets[mode], mode, backdrop)
			)
			generator.generate()
			var map := generator.get_map()
			var middle := Vector2i(20, 20)
			map.set_cell(middle, GeneratedMap.CELL_WALL)
			for mask in 256:
				for i in 8:
					map.set_cell(middle + Make.RING[i], 2 if mask >> i & 1 else 1)
				check_equal(wrong_cells(generator, backdrop, [middle]), [], "mask %d" % mask)
			check_equal(wrong_cells(generator, backdrop), [], "mode %d" % mode)


func test_doors_count_as_floor_and_rock_and_the_edge_as_wall():
	for fill_solid in [false, true]:
		var tiles := Make.terrain_tile_set(Make.blob_patterns())
		var generator := Make.generator(self, {fill_solid = fill_solid}, tiles)
		generator.generate()
		check(generator.get_map().get_doors().size() > 0)
		check_equal(wrong_cells(generator, -1), [])
		check_equal(generator.get_node("Layer").get_used_cells().size() == 48 * 40, fill_solid)


func test_floor_may_carry_the_transitions():
	var tiles := Make.terrain_tile_set(Make.blob_patterns(), 0, 0)
	var swapped := Make.theme({floor = Make.terrain_brush(1), wall = Make.terrain_brush(0)})
	var generator := Make.generator(self, CAVE.merged({theme = swapped}), tiles)
	generator.generate()
	var floors := Make.cells_of(generator.get_map(), [GeneratedMap.CELL_FLOOR])
	check_equal(wrong_cells(generator, 0, floors), [])


func test_separate_terrains_on_separate_layers():
	var walls := Make.layer(self, Make.terrain_tile_set(Make.blob_patterns()))
	var theme := Make.theme({floor = Make.terrain_brush(1)})
	var floors := Make.terrain_tile_set(SIDES, 2)
	var generator := Make.generator(self, CAVE.merged({theme = theme, wall_layer = walls}), floors)
	generator.generate()
	check_equal(wrong_cells(generator, -1), [])
	check_equal(wrong_cells(generator, -1, generator.get_node("Layer").get_used_cells()), [])


func test_isometric_bits_point_at_the_engines_own_neighbours():
	for layout in 6:
		var tiles := Make.terrain_tile_set(Make.blob_patterns(), 0, -1, ISOMETRIC_BITS)
		tiles.tile_layout = layout
		var generator := Make.generator(self, CAVE, tiles)
		generator.generate()
		check_equal(wrong_cells(generator, -1, [], ISOMETRIC_BITS), [], "layout %d" % layout)


func test_built_in_themes_have_every_wall():
	for title in ["dungeon", "cave", "temple"]:
		var generator := Make.generator(self, CAVE.merged({theme = Make.built_in_theme(title)}))
		check_equal(generator.generate(), OK)
		check_equal(wrong_cells(generator, -1), [], title)


func test_incomplete_set_uses_the_nearest_tile_and_warns_once():
	var result := run_in_new_process("res://support/processes/incomplete_terrain.gd")
	check_equal(result.output.count('Terrain "WALL" lacks 38 of its 47 patterns'), 1, result.output)
	check("[N S]" in result.output, "the patterns are named")

	expect_logged("lacks 38")
	var nine := [28, 124, 112, 31, 255, 241, 7, 199, 193]
	var generator := Make.generator(self, CAVE, Make.terrain_tile_set(nine))
	generator.generate()
	var map := generator.get_map()
	var layer: TileMapLayer = generator.get_node("Layer")
	for cell in Make.cells_of(map, [GeneratedMap.CELL_WALL]):
		var data := layer.get_cell_tile_data(cell)
		var wanted := 0
		var painted := 0
		for i in [0, 2, 4, 6]:
			wanted |= int(not map.is_walkable(cell + Make.RING[i])) << i
			painted |= int(data.get_terrain_peering_bit(Make.BITS[i]) == 1) << i
		var best: int = nine.map(func(mask): return count_bits(mask & 85 ^ wanted)).min()
		check_equal(count_bits(painted ^ wanted), best)


func test_variants_follow_their_probability():
	var tiles := Make.terrain_tile_set([255, 255])
	tiles.get_source(7).get_tile_data(Vector2i(1, 0), 0).probability = 0.25
	var generator := Make.generator(self, {fill_solid = true, map_width = 160}, tiles)
	generator.generate()
	var layer: TileMapLayer = generator.get_node("Layer")
	var rare := float(layer.get_used_cells_by_id(7).size())
	var common := layer.get_used_cells_by_id(3, Vector2i(2, 0)).size()
	check(absf(rare / (rare + common) - 0.2) < 0.02, "%d and %d" % [rare, common])


func count_bits(mask: int) -> int:
	return String.num_int64(mask, 2).count("1")


## The cells, by default all walls, whose bits do not say where their own kind goes on.
func wrong_cells(generator: MapGenerator, backdrop: int, cells := [], bits := Make.BITS) -> Array:
	var map := generator.get_map()
	if cells.is_empty():
		cells = Make.cells_of(map, [GeneratedMap.CELL_WALL])
	var wrong := []
	for cell in cells:
		var is_floor := map.is_walkable(cell)
		var layer: TileMapLayer = generator.get_node("Layer")
		if generator.wall_layer and not is_floor:
			layer = generator.wall_layer
		var coords := generator.cell_to_layer(cell)
		var data := layer.get_cell_tile_data(coords)
		var alike := bits.map(
			func(bit):
				var other := generator.layer_to_cell(layer.get_neighbor_cell(coords, bit))
				return map.is_walkable(other) == is_floor
		)
		for i in range(8).filter(func(i): return data.is_valid_terrain_peering_bit(bits[i])):
			var goes_on: bool = alike[i] and (i % 2 == 0 or alike[i - 1] and alike[(i + 1) % 8])
			if data.get_terrain_peering_bit(bits[i]) != (data.terrain if goes_on else backdrop):
				wrong.append(cell)
	return wrong
