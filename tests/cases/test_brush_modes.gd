extends "res://support/test_case.gd"
## Dual grids, patterns, doors in both directions, and the guess with no theme.

const Fixtures := preload("res://support/fixtures.gd")
const CORNERS := [1, 3, 5, 7]


## Tile x of row 0 has terrain 1 at the corners of its bits, clockwise from the top right.
func corner_tiles() -> TileSet:
	var tiles := TileSet.new()
	tiles.add_terrain_set()
	tiles.set_terrain_set_mode(0, TileSet.TERRAIN_MODE_MATCH_CORNERS)
	tiles.add_terrain(0)
	tiles.add_terrain(0)
	var atlas := Fixtures.atlas(tiles)
	for bits in 16:
		atlas.create_tile(Vector2i(bits, 0))
		var data := atlas.get_tile_data(Vector2i(bits, 0), 0)
		data.terrain_set = 0
		data.terrain = {0: 0, 15: 1}.get(bits, -1)
		for corner in 4:
			data.set_terrain_peering_bit(Fixtures.BITS[CORNERS[corner]], bits >> corner & 1)
	return tiles


func mode_brush(mode: int, properties := {}) -> MapGenBrush:
	return Fixtures.with(MapGenBrush.new(), properties.merged({mode = mode}))


func themed(theme: Dictionary, tiles: TileSet, settings := {}) -> MapGenerator:
	return Fixtures.generator(self, settings.merged({theme = Fixtures.theme(theme)}), tiles)


func is_upright(doorway: Rect2i, map: GeneratedMap) -> bool:
	return map.get_cell(doorway.position + Vector2i.UP) == GeneratedMap.CELL_WALL


func test_a_dual_grid_lies_on_the_corners_and_follows_edits():
	var node := themed(
		{wall = mode_brush(MapGenBrush.MODE_DUAL_GRID, {terrain = 1})}, corner_tiles()
	)
	node.generate()
	var map := node.get_map()
	map.set_cell(map.get_start() + Vector2i.ONE, GeneratedMap.CELL_WALL)
	var layer: TileMapLayer = node.find_child("WallCorners", true, false)
	var wrong := layer.get_used_cells().filter(
		func(coords):
			var bits := 0
			for corner in 4:
				var at := layer.to_global(
					layer.map_to_local(coords) + Fixtures.RING[CORNERS[corner]] * 4.0
				)
				bits |= int(not map.is_walkable(node.global_to_cell(at))) << corner
			return layer.get_cell_atlas_coords(coords).x != bits
	)
	check_equal(wrong, [])
	check(layer.get_cell_source_id(map.get_start()) == 0, "it draws the floor too")
	check_equal(node.get_node("Layer").get_used_cells().size(), 0)


func test_floor_goes_under_walls_with_or_without_a_wall_layer():
	var node := themed({floor_under_walls = true}, Fixtures.tile_set())
	node.generate()
	var wall: Vector2i = Fixtures.cells_of(node.get_map(), [GeneratedMap.CELL_WALL])[0]
	var stacked: Array = Fixtures.tiles_of(node, {})[wall].map(func(tile): return tile[1])
	check_equal(stacked, [Fixtures.WALL, Fixtures.FLOOR])
	check(node.get_node("Layer/Floor").show_behind_parent)
	node.wall_layer = Fixtures.layer(node)
	node.generate()
	var kinds := [GeneratedMap.CELL_FLOOR, GeneratedMap.CELL_WALL, GeneratedMap.CELL_DOOR]
	check_equal(
		Fixtures.sorted(node.get_node("Layer").get_used_cells_by_id(0, Fixtures.FLOOR)),
		Fixtures.sorted(Fixtures.cells_of(node.get_map(), kinds))
	)


func test_a_line_of_wall_gets_the_straight_piece():
	var patterns := range(256).filter(func(mask): return mask & 0b10101010 == 0)
	var tiles := Fixtures.terrain_tile_set(patterns, TileSet.TERRAIN_MODE_MATCH_SIDES)
	var node := themed({wall_style = MapGenTheme.WALL_LINE}, tiles, {max_rooms = 1})
	node.generate()
	var above := node.get_map().get_rooms()[0].rect.position + Vector2i(2, -1)
	var data: TileData = node.get_node("Layer").get_cell_tile_data(above)
	check_equal(
		[0, 2, 4, 6].map(func(i): return data.get_terrain_peering_bit(Fixtures.BITS[i])),
		[-1, 1, -1, 1]
	)


func test_patterns_are_whole_and_large_solid_tiles_keep_off_walls_and_spawns():
	var tiles := Fixtures.tile_set()
	var atlas: TileSetAtlasSource = tiles.get_source(0)
	atlas.create_tile(Vector2i(0, 2), Vector2i(3, 3))
	Fixtures.make_solid(atlas.get_tile_data(Vector2i(0, 2), 0))
	var pattern := TileMapPattern.new()
	pattern.set_cell(Vector2i(0, 0), 0, Vector2i(2, 0), 0)
	pattern.set_cell(Vector2i(1, 0), 0, Vector2i(3, 0), 0)
	tiles.add_pattern(pattern)
	var theme := {
		wall = Fixtures.brush([Fixtures.WALL]),
		decor = mode_brush(MapGenBrush.MODE_PATTERN, {patterns = [0]}),
		decor_density = 0.3,
	}
	var node := themed(theme, tiles, {spawn_rules = [Fixtures.rule({count = 20})]})
	node.decor_layer = Fixtures.layer(node)
	node.generate()
	var right := node.decor_layer.get_used_cells_by_id(0, Vector2i(2, 0)).map(
		func(c): return c + Vector2i.RIGHT
	)
	check(right.size() > 10)
	check_equal(
		Fixtures.sorted(right),
		Fixtures.sorted(node.decor_layer.get_used_cells_by_id(0, Vector2i(3, 0)))
	)

	node.theme.decor = Fixtures.brush([Vector2i(0, 2)])
	node.generate()
	var map := node.get_map()
	var taken := map.get_spawns().map(func(spawn): return spawn.cell)
	check(node.decor_layer.get_used_cells().size() > 3)
	for cell in node.decor_layer.get_used_cells():
		for offset in Fixtures.RING + [Vector2i.ZERO]:
			check(
				(
					map.is_walkable(cell + offset)
					and not map.is_reserved(cell + offset)
					and cell + offset not in taken
				)
			)


func test_modes_that_do_not_suit_their_brush_are_refused():
	var tiles := corner_tiles()
	var pattern := TileMapPattern.new()
	pattern.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO, 0)
	tiles.add_pattern(pattern)
	tiles.add_terrain_set()
	tiles.add_terrain(1)
	var dual := mode_brush(MapGenBrush.MODE_DUAL_GRID, {terrain = 1})
	var cases := {
		"door.mode of theme is MODE_DUAL_GRID": {door = dual},
		"floor.mode of theme is MODE_PATTERN":
		{floor = mode_brush(MapGenBrush.MODE_PATTERN, {patterns = [0]})},
		"decor.patterns of theme is 1":
		{decor = mode_brush(MapGenBrush.MODE_PATTERN, {patterns = [1]})},
		"Match Corners": {wall = mode_brush(MapGenBrush.MODE_DUAL_GRID, {terrain_set = 1})},
		"wall_style of theme is 2": {wall_style = 2},
	}
	for message in cases:
		expect_logged(message)
		check_equal(
			themed(cases[message].merged({wall = dual}), tiles).generate(), ERR_INVALID_PARAMETER
		)


func test_upright_doors_use_side_tiles_and_oblong_ones_are_never_transposed():
	var sided := Fixtures.brush([Vector2i(2, 0)], {side_coords = [Vector2i(3, 0)]})
	var oblong := Fixtures.tile_set({tile_size = Vector2i(16, 32)})
	for case in [[sided, Fixtures.tile_set(), 3], [Fixtures.brush([Vector2i(2, 0)]), oblong, 2]]:
		var node := themed({door = case[0]}, case[1])
		node.generate()
		var seen := {}
		for doorway in node.get_map().get_doorways():
			seen[[is_upright(doorway, node.get_map()), Fixtures.tiles_of(node)[doorway.position]]] = true
		check_equal(seen.size(), 2)
		check(
			(
				[true, [[0, Vector2i(case[2], 0), 0]]] in seen
				and [false, [[0, Vector2i(2, 0), 0]]] in seen
			)
		)


func test_scene_doors_are_turned():
	var tiles := Fixtures.tile_set()
	var scenes := TileSetScenesCollectionSource.new()
	tiles.add_source(scenes, 1)
	var id := scenes.create_scene_tile(Fixtures.pack(Node2D.new()))
	var node := themed(
		{door = mode_brush(MapGenBrush.MODE_SCENE, {source_id = 1, scene_id = id})}, tiles
	)
	var can_turn: bool = Engine.get_version_info().hex >= 0x040600
	if not can_turn:
		expect_logged("only from 4.6 on")
	node.generate()
	var doors := node.get_node("Layer").get_children()
	check_equal(doors.size(), node.get_map().get_doors().size())
	for door: Node2D in doors:
		var doorway := Rect2i(node.global_to_cell(door.global_position), Vector2i.ONE)
		check_equal(
			is_equal_approx(door.rotation, PI / 2), can_turn and is_upright(doorway, node.get_map())
		)


func test_each_wide_doorway_gets_one_instance_in_its_middle():
	var rule := Fixtures.rule(
		{placement = MapGenSpawnRule.PLACE_DOORWAY, count = -1, scene = Fixtures.pack(Node2D.new())}
	)
	var node := Fixtures.generator(self, {spawn_rules = [rule], corridor_width = 2, lock_count = 1})
	node.generate()
	var map := node.get_map()
	var doors := node.get_children().filter(func(child): return child.has_meta("spawn"))
	var rects := doors.map(func(door): return door.get_meta("spawn").rect)
	check_equal(rects.size(), map.get_doorways().size())
	check(map.get_doorways().all(func(rect): return rect in rects and rect.get_area() == 2))
	for door: Node2D in doors:
		var spawn: Dictionary = door.get_meta("spawn")
		check_equal(door.global_position, Rect2(spawn.rect).get_center() * 16)
		check_equal(spawn.is_upright, spawn.rect.size.y == 2)
		check_equal("lock_id" in spawn, spawn.cell in map.get_locks()[0].doors)


func test_terrains_are_found_by_names_as_people_type_them():
	var tiles := Fixtures.terrain_tile_set(Fixtures.blob_patterns(), 0, 0)
	var node := Fixtures.generator(self, {}, tiles)
	node.generate()
	var expected := Fixtures.tiles_of(node)
	tiles.add_terrain(0)
	tiles.set_terrain_name(0, 2, "wall")
	for names in [
		["Floors", "Walls"],
		["ground", "Stone Wall 0"],
		["dirt_floor", "CaveWall2"],
		["\u00a0FLOOR ", "walls-top"]
	]:
		tiles.set_terrain_name(0, 0, names[0])
		tiles.set_terrain_name(0, 1, names[1])
		node.generate()
		check_equal(Fixtures.tiles_of(node), expected, str(names))


func test_a_doubtful_guess_says_what_it_chose_and_spares_the_floors_tiles():
	var tiles := Fixtures.tile_set()
	tiles.remove_physics_layer(0)
	var node := themed({floor = Fixtures.brush([Vector2i(0, 0), Vector2i(1, 0)])}, tiles)
	expect_logged("tile (2, 0) of source 0 as wall. For the look that you want, paint a room")
	node.generate()
	var wall: Vector2i = Fixtures.cells_of(node.get_map(), [GeneratedMap.CELL_WALL])[0]
	check_equal(Fixtures.tiles_of(node)[wall], [[0, Vector2i(2, 0), 0]])
