extends "res://support/companion_case.gd"
## A secret door looks like the wall beside it until it is revealed, and is solid all the while.

const SIDES: Array[Vector2i] = [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]


func level(properties: Dictionary) -> MapGenerator:
	var usual := {secret_doors = 4, map_width = 64, map_height = 56, max_rooms = 7}
	var node := Fixtures.generator(self, properties.merged(usual))
	check_equal(node.generate(), OK)
	return node


## A dual grid of sixteen tiles, whose wall quarters collide.
func dual_grid_theme() -> MapGenTheme:
	var tiles := TileSet.new()
	tiles.add_physics_layer()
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
			data.set_terrain_peering_bit(Fixtures.BITS[2 * corner + 1], bits >> corner & 1)
			if bits >> corner & 1:
				var far: Vector2 = Fixtures.RING[2 * corner + 1] * 8.0
				var quarter := [Vector2.ZERO, Vector2(far.x, 0), far, Vector2(0, far.y)]
				data.add_collision_polygon(0)
				var last := data.get_collision_polygons_count(0) - 1
				data.set_collision_polygon_points(0, last, quarter)
	var wall := Fixtures.brush([], {mode = MapGenBrush.MODE_DUAL_GRID, terrain = 1})
	return Fixtures.theme({tile_set = tiles, wall = wall})


## Each is a secret cell, and the step from it into a room that is reached without a secret.
func fronts(map: GeneratedMap) -> Array:
	var found := []
	for cell in map.get_secret_doors():
		for side in SIDES:
			if map.get_room_at(cell + side) and map.find_path(map.get_start(), cell + side):
				found.append([cell, side])
	return found


func bits_at(layer: TileMapLayer, cell: Vector2i) -> Array:
	return Fixtures.BITS.map(layer.get_cell_tile_data(cell).get_terrain_peering_bit)


func test_the_built_in_wall_has_the_same_edges_as_beside_the_door():
	var count := 0
	for value in 12:
		var node := level({seed = value, wall_thickness = 1 + value % 3})
		var layer: TileMapLayer = node.get_node("Layer")
		for front: Array in fronts(node.get_map()):
			var along := Vector2i(front[1].y, front[1].x)
			var beside := [bits_at(layer, front[0] + along), bits_at(layer, front[0] - along)]
			check(bits_at(layer, front[0]) in beside, "seed %d, %s" % [value, front[0]])
			count += 1
		node.free()
	check(count > 24)


func test_a_painted_room_keeps_its_own_wall_over_a_secret_door():
	var scene := Fixtures.painted_hall(7)
	var hall := scene.instantiate()
	var painted: TileMapLayer = hall.get_node("Painted")
	for place in [Vector2i(0, 3), Vector2i(6, 3), Vector2i(3, 6)]:
		var marker := {name = "entrance%d" % place.x, position = painted.map_to_local(place)}
		attach(Marker2D.new(), hall, marker)
	var theme := plain_theme(painted.tile_set)
	var prefab := Fixtures.prefab({scene = Fixtures.pack(hall), role = &"treasure"})
	var settings := {algorithm = MapGenerator.ALGORITHM_FLOW, map_width = 100, map_height = 100}
	var node := level(settings.merged({theme = theme, prefabs = [prefab], max_rooms = 16}))
	var map := node.get_map()
	var count := 0
	for cell in map.get_secret_doors():
		for side in SIDES:
			var room := map.get_room_at(cell + side)
			if room and room.role == &"treasure":
				var layer: TileMapLayer = node.get_room_instance(room.id).get_node("Painted")
				var coords := layer.local_to_map(layer.to_local(node.cell_to_global(cell)))
				check_equal(layer.get_cell_atlas_coords(coords), Fixtures.WALL)
				count += 1
	check(count > 0)


func test_every_secret_cell_is_solid_and_no_floor_is():
	for theme in [null, dual_grid_theme()]:
		for thickness in [1, 3]:
			var node := level({theme = theme, wall_thickness = thickness})
			var map := node.get_map()
			var is_solid := func(cell): return Fixtures.is_solid_at(self, node.cell_to_global(cell))
			check(map.get_secret_doors().all(is_solid))
			check_equal(Fixtures.cells_of(map, [GeneratedMap.CELL_FLOOR]).filter(is_solid), [])
			node.free()


func test_a_dual_grid_covers_the_corners_behind_the_door():
	var node := level({theme = dual_grid_theme()})
	var veil: TileMapLayer = node.find_child("SecretCorners", true, false)
	check(veil.get_used_cells().size() >= 4)
	for cell in node.get_map().get_secret_doors():
		node.get_map().reveal(cell)
	check_equal(veil.get_used_cells(), [])


func test_revealing_and_digging_repaint_as_a_loaded_save_does():
	for theme in [null, Fixtures.built_in_theme("crypt"), dual_grid_theme()]:
		for thickness in [1, 2, 4]:
			var node := level({theme = theme, wall_thickness = thickness})
			var secrets := node.get_map().get_secret_doors()
			node.get_map().reveal(secrets[0])
			for side in SIDES:
				node.get_map().set_cell(secrets[-1] + side, GeneratedMap.CELL_FLOOR)
			var edited := Fixtures.tiles_of(node, {})
			check_equal(node.load_state(node.save_state()), OK)
			check_equal(Fixtures.tiles_of(node, {}), edited)
			node.free()
