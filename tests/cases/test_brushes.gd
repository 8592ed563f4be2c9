extends "res://support/test_case.gd"
## Themes with plain tiles and scene tiles, and the shapes of tiles.

const Make := preload("res://support/fixtures.gd")
const FLIP_H := TileSetAtlasSource.TRANSFORM_FLIP_H
const FLIP_V := TileSetAtlasSource.TRANSFORM_FLIP_V
const TRANSPOSE := TileSetAtlasSource.TRANSFORM_TRANSPOSE
const OPEN := [GeneratedMap.CELL_FLOOR, GeneratedMap.CELL_DOOR]
const BIG_CAVE := {algorithm = MapGenerator.ALGORITHM_CAVES, map_width = 120, map_height = 120}


func test_variants_are_weighted_and_flipped():
	var tiles := Make.tile_set()
	tiles.get_source(0).get_tile_data(Vector2i(3, 0), 0).probability = 3.0
	tiles.get_source(0).get_tile_data(Vector2i(4, 0), 0).probability = 0.0
	var brush := Make.brush([Vector2i(2, 0), Vector2i(3, 0), Vector2i(4, 0)], {random_flip = true})
	var generator := Make.generator(self, BIG_CAVE, tiles)
	generator.theme = Make.theme({floor = brush})
	generator.generate()
	var layer: TileMapLayer = generator.get_node("Layer")
	var total := float(Make.cells_of(generator.get_map(), OPEN).size())
	check_equal(layer.get_used_cells_by_id(0, Vector2i(4, 0)), [])
	for flips in [0, FLIP_H, FLIP_V, FLIP_H | FLIP_V]:
		for x in [2, 3]:
			var share := layer.get_used_cells_by_id(0, Vector2i(x, 0), flips).size() / total
			check(absf(share - (0.25 if x == 2 else 0.75) / 4) < 0.015, str([x, flips, share]))


func test_doors_are_turned_to_match_their_wall():
	for width in [1, 3]:
		var theme := Make.theme({door = Make.brush([Vector2i(2, 0)])})
		var generator := Make.generator(
			self, {theme = theme, corridor_width = width}, Make.tile_set()
		)
		generator.generate()
		var layer: TileMapLayer = generator.get_node("Layer")
		var turns := {}
		for room in generator.get_map().get_rooms():
			for door in room.entrances:
				var is_sideways: bool = door.x < room.rect.position.x or door.x >= room.rect.end.x
				check_equal(layer.get_cell_atlas_coords(door), Vector2i(2, 0))
				check_equal(
					layer.get_cell_alternative_tile(door), (TRANSPOSE | FLIP_H) * int(is_sideways)
				)
				turns[is_sideways] = true
		check_equal(turns.size(), 2)


func test_decor_has_its_density_and_keeps_out_of_the_way():
	var theme := Make.theme({decor = Make.brush([Vector2i(5, 0)]), decor_density = 0.2})
	var decor := Make.layer(self)
	var generator := Make.generator(self, BIG_CAVE, Make.tile_set())
	Make.with(generator, {theme = theme, decor_layer = decor}).generate()
	var map := generator.get_map()
	var free := Make.cells_of(map, OPEN).filter(func(cell): return not map.is_reserved(cell))
	var cells := decor.get_used_cells()
	check(absf(float(cells.size()) / free.size() - 0.2) < 0.015)
	check(cells.all(func(cell): return map.get_cell(cell) == 1 and not map.is_reserved(cell)))
	var with_own_layer := Make.tiles_of(decor, Make.tiles_of(generator))
	generator.decor_layer = null
	generator.generate()
	check_equal(Make.tiles_of(generator), with_own_layer, "an internal layer stands in")


func test_scene_tiles_may_query_the_generator_when_ready():
	var source := """extends Node2D
var kind := -1
func _ready():
	var generator = get_parent().get_parent()
	kind = generator.get_map().get_cell(generator.global_to_cell(global_position))
"""
	var tiles := Make.tile_set()
	var scenes := TileSetScenesCollectionSource.new()
	scenes.create_scene_tile(Make.pack(Node2D.new(), source), 6)
	tiles.add_source(scenes, 2)
	var brush := Make.brush([], {mode = MapGenBrush.MODE_SCENE, source_id = 2, scene_id = 6})
	var generator := Make.generator(self, {theme = Make.theme({door = brush})}, tiles)
	for method in ["generate", "generate_async"]:
		generator.seed += 1
		generator.call(method)
		await until(func(): return not generator.is_generating())
		await frames()
		var kinds := generator.get_node("Layer").get_children().map(func(door): return door.kind)
		check_equal(kinds, Array(generator.get_map().get_doors()).map(func(_cell): return 3))


func test_each_zone_is_painted_in_its_own_theme():
	var large := Make.tile_set({tile_size = Vector2i(32, 32)}, 9)
	var zones := [
		Make.zone({}),
		Make.zone({theme = Make.theme({floor = Make.brush([Vector2i(4, 0)])})}),
		Make.zone({algorithm = 2, theme = Make.theme({tile_set = large})}),
	]
	var generator := Make.generator(self, {zones = zones, map_width = 90}, Make.tile_set())
	generator.generate()
	var map := generator.get_map()
	var tiles := Make.tiles_of(generator)
	var expected := [[0, Make.FLOOR, 0], [0, Vector2i(4, 0), 0], [9, Make.FLOOR, 0]]
	for cell in Make.cells_of(map, OPEN):
		var doors := 1 if map.get_cell(cell) == GeneratedMap.CELL_DOOR else 0
		check_equal(
			[tiles[cell][0], tiles[cell].size()], [expected[map.get_zone_at(cell)], 1 + doors]
		)
	var extra: TileMapLayer = generator.find_child("ZoneTiles", true, false)
	check_equal(extra.tile_set, large)
	var middle := extra.to_global(extra.map_to_local(Vector2i(5, 7)))
	check_equal(middle, generator.cell_to_global(Vector2i(5, 7)))


func test_walls_have_the_theme_of_the_floor_that_they_face():
	var zones := [0, 1].map(
		func(index):
			var theme := Make.theme({wall = Make.brush([Vector2i(4 + index, 0)])})
			return Make.zone({algorithm = 2 + index, theme = theme})
	)
	var generator := Make.generator(self, {zones = zones, map_width = 90}, Make.tile_set())
	var across_the_border := 0
	for value in 5:
		generator.seed = value
		generator.generate()
		var map := generator.get_map()
		for cell in Make.cells_of(map, [GeneratedMap.CELL_WALL]):
			var floors := Make.RING.map(func(step): return cell + step).filter(map.is_walkable)
			var shown: int = generator.get_node("Layer").get_cell_atlas_coords(cell).x - 4
			check(shown in floors.map(map.get_zone_at), str(cell))
			across_the_border += int(shown != map.get_zone_at(cell))
	check(across_the_border > 0)


func test_change_of_theme_changes_the_tiles_and_not_the_layout():
	var generator := Make.generator(self)
	var layouts := {}
	var looks := {}
	var own := Make.theme({tile_set = Make.tile_set({tile_size = Vector2i(24, 24)}, 8)})
	for theme in [Make.built_in_theme("cave"), own, Make.built_in_theme("temple"), null]:
		generator.theme = theme
		check_equal(generator.generate(), OK)
		layouts[generator.get_map().get_fingerprint()] = true
		looks[Make.tiles_of(generator).hash()] = true
		check_equal(generator.cell_to_global(Vector2i.ZERO).x, 12 if theme == own else 8)
	check_equal([layouts.size(), looks.size()], [1, 4])


func test_every_tile_shape_is_connected_and_closed_by_the_engines_neighbours():
	var shapes := [{}]
	for axis in 2:
		shapes.append({tile_shape = TileSet.TILE_SHAPE_HEXAGON, tile_offset_axis = axis})
		for layout in 6:
			shapes.append({tile_shape = 1, tile_layout = layout, tile_offset_axis = axis})
	for shape in shapes:
		for algorithm in [MapGenerator.ALGORITHM_ROOMS, MapGenerator.ALGORITHM_GROWTH]:
			var generator := Make.generator(self, {algorithm = algorithm}, Make.tile_set(shape))
			generator.generate()
			var layer: TileMapLayer = generator.get_node("Layer")
			var queue := [generator.cell_to_layer(generator.get_map().get_start())]
			var reached := {queue[0]: true}
			var holes := 0
			for coords in queue:
				for other in layer.get_surrounding_cells(coords):
					holes += int(layer.get_cell_source_id(other) == -1)
					if layer.get_cell_atlas_coords(other) == Make.FLOOR and not reached.has(other):
						reached[other] = true
						queue.append(other)
			check_equal(holes, 0, str(shape))
			check_equal(queue.size(), Make.cells_of(generator.get_map(), OPEN).size(), str(shape))
			generator.free()


func test_isometric_room_is_a_diamond_in_every_layout():
	for axis in 2:
		for layout in 6:
			var shape := {tile_shape = 1, tile_layout = layout, tile_offset_axis = axis}
			var tiles := Make.tile_set(shape.merged({tile_size = Vector2i(32, 16)}))
			var generator := Make.generator(self, {}, tiles)
			generator.generate()
			var layer: TileMapLayer = generator.get_node("Layer")
			var origin := generator.cell_to_global(Vector2i.ZERO)
			for cell in [Vector2i(1, 0), Vector2i(0, 1), Vector2i(7, 12), Vector2i(-3, 4)]:
				var position := generator.cell_to_global(cell)
				check_equal(position - origin, cell.x * Vector2(16, 8) + cell.y * Vector2(-16, 8))
				check_equal(layer.local_to_map(position), generator.cell_to_layer(cell))
				check_equal(generator.global_to_cell(position), cell)


func test_an_empty_brush_counts_as_none_and_warns():
	var plain := Make.generator(self, {}, Make.tile_set())
	plain.generate()
	var no_patterns := Make.brush([], {mode = MapGenBrush.MODE_PATTERN})
	var art := Make.theme({floor = Make.brush([]), door = Make.brush([]), decor = no_patterns})
	var node := Make.generator(self, {theme = art}, Make.tile_set())
	for role in ["floor", "door", "decor"]:
		expect_logged("The %s brush of theme has no tiles yet" % role)
	check_equal(node.generate(), OK)
	check_equal(Make.tiles_of(node), Make.tiles_of(plain))
