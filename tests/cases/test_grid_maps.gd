extends "res://support/grid_case.gd"
## Floor, walls and doors in a GridMap: from the built-in items, from kits and from examples.

const KITS := ["block", "on an edge", "on another edge", "centred", "from a corner"]


func test_a_bare_node_builds_a_closed_dungeon_and_draws_nothing_in_2d():
	var generator := Kits.generator(self, {lock_count = 1, secret_doors = 1})
	check_equal(generator.generate(), OK)
	check_equal(await leaks_of(generator), [])
	check_equal(generator.get_children(true).filter(func(it): return it is TileMapLayer), [])
	check_equal(generator.cell_to_global_3d(Vector2i(1, 2)), Vector3(3, 0, 5))
	check_equal(generator.global_to_cell_3d(Vector3(3.9, 7, -0.1)), Vector2i(1, -1))
	var walls := Fixtures.cells_of(generator.get_map(), [GeneratedMap.CELL_WALL])
	check_equal(generator.get_node("GridMap").get_used_cells_by_item(1).size(), walls.size())
	generator.clear()
	check_equal(counts_of(generator), {})


func test_every_kind_of_kit_is_found_by_its_names_and_closes_the_floor():
	for wall in KITS:
		for collides in [true, false]:
			var settings := {algorithm = MapGenerator.ALGORITHM_CAVES}
			var generator := Kits.generator(
				self, settings, {mesh_library = Kits.kit(wall, collides)}
			)
			check_equal(generator.generate(), OK, wall)
			check_equal(await leaks_of(generator), [], wall)
			_check_one_wall_on_each_edge(generator, wall)
			generator.free()


func test_a_panel_shows_its_front_to_the_floor():
	var items := Kits.kit("centred")
	items.set_item_mesh(
		Kits.WALL, Fixtures.with(QuadMesh.new(), {size = Vector2(2, 3), flip_faces = true})
	)
	var generator := Kits.generator(self, {}, {mesh_library = items})
	generator.generate()
	var seen := 0
	for grid in generator.get_node("GridMap").get_children(true):
		for cell in grid.get_used_cells_by_item(Kits.WALL) if grid.mesh_library == items else []:
			var front: Vector3 = (
				grid.to_global(grid.map_to_local(cell))
				+ grid.get_cell_item_basis(cell) * Vector3.FORWARD
			)
			seen += int(check(generator.get_map().is_walkable(generator.global_to_cell_3d(front))))
	check(seen > 100)


func test_doors_stand_across_their_passages_and_open():
	var generator := Kits.generator(self, {}, {cell_size = Vector3(2, 2, 3)})
	generator.generate()
	var map := generator.get_map()
	var doors := Kits.items_of(generator).filter(func(item): return item[0] == "Door")
	check_equal(doors.size(), Fixtures.cells_of(map, [GeneratedMap.CELL_DOOR]).size())
	for door in doors:
		var cell := generator.global_to_cell_3d(door[1].get_center())
		var is_upright := map.is_walkable(cell + Vector2i.LEFT)
		check(
			is_equal_approx(
				door[1].size.z if is_upright else door[1].size.x, 3 if is_upright else 2
			)
		)
		map.set_door_open(cell, true)
	check("Door" not in counts_of(generator))
	check_equal(counts_of(generator).Doorway, doors.size())


func test_a_ceiling_lies_on_the_walls():
	var panels := Kits.brush([2, 3], MapGenBrush.MODE_MESH_EDGE)
	var theme := Fixtures.theme({wall = panels, ceiling = Kits.brush([4])})
	var generator := Kits.generator(self, {theme = theme})
	generator.generate()
	check_equal(await leaks_of(generator), [])
	var start := generator.cell_to_global_3d(generator.get_map().get_start())
	check(is_equal_approx(ray(start + Vector3.UP, start + Vector3.UP * 9).position.y, 3.0))
	check_equal(counts_of(generator).Ceiling, counts_of(generator).Floor)
	check(counts_of(generator).Post > 20)


func test_a_plain_room_teaches_every_corner_and_any_height():
	for wall in ["block", "on an edge"]:
		var example := Fixtures.pack(Kits.room(wall, Vector2i(2, -1)))
		var settings := {
			algorithm = MapGenerator.ALGORITHM_CAVES, theme = Fixtures.theme({example = example})
		}
		var generator := Kits.generator(self, settings)
		check_equal(generator.generate(), OK, wall)
		check_equal(await leaks_of(generator), [], wall)
		if wall == "block":
			var walls := Fixtures.cells_of(generator.get_map(), [GeneratedMap.CELL_WALL])
			check_equal(counts_of(generator).wall, 2 * walls.size())
		else:
			_check_one_wall_on_each_edge(generator, wall)
		generator.free()


func test_a_prefab_built_in_grid_maps_is_turned_with_its_nodes():
	for wall in ["block", "on an edge"]:
		for map_seed in 4:
			var scene := Kits.room(wall, Vector2i(2, -1))
			for node in [Marker3D.new(), OmniLight3D.new()]:
				scene.add_child(
					Fixtures.with(node, {name = "altar" if node is Marker3D else "Lamp"})
				)
				node.position = Vector3(9, 0, 7)
			var prefab := Fixtures.prefab({scene = Fixtures.pack(scene), allow_rotation = true})
			var rule := Fixtures.rule({placement = MapGenSpawnRule.PLACE_MARKER, marker = "altar"})
			var generator := Kits.generator(
				self, {seed = map_seed, prefabs = [prefab], spawn_rules = [rule]}
			)
			check_equal(generator.generate(), OK, wall)
			check_equal(await leaks_of(generator), [], wall)
			var lamp: Node3D = generator.find_child("Lamp", true, false)
			var altar: GeneratedSpawn = generator.get_map().get_spawns()[0]
			check(lamp.global_position.is_equal_approx(generator.cell_to_global_3d(altar.cell)))
			check(counts_of(generator).floor_tile >= 19, wall)
			generator.free()


func test_items_placed_by_hand_stay_or_come_back():
	var generator := Kits.generator(self, {}, {mesh_library = Kits.kit("block")})
	var grid: GridMap = generator.get_node("GridMap")
	var start := generator.build().get_start()
	var own := [Vector3i(-5, 0, -5), Vector3i(start.x, 0, start.y)]
	for cell in own:
		grid.set_cell_item(cell, Kits.WALL)
	for _again in 2:
		generator.generate()
	check_equal(own.map(grid.get_cell_item), [Kits.WALL, Kits.FLOOR])
	var copy: MapGenerator = generator.duplicate()
	add_child(copy)
	copy.seed += 1
	copy.generate()
	copy.clear()
	generator.clear()
	for cleared in [grid, copy.get_node("GridMap")]:
		check_equal(Fixtures.sorted(cleared.get_used_cells()), own)


func test_mistakes_are_named_and_the_old_map_stays():
	var generator := Kits.generator(self)
	var grid: GridMap = generator.get_node("GridMap")
	generator.generate()
	var map := generator.get_map()
	var before := grid.get_used_cells()
	var too_long := Kits.room("on an edge")
	too_long.get_children().map(func(it): it.cell_size = Vector3.ONE)
	var mistakes := [
		[grid, {mesh_library = MeshLibrary.new()}, "mesh_library is empty"],
		[
			grid,
			{mesh_library = Kits.library({rock = [AABB(Vector3.ZERO, Vector3.ONE)]})},
			'"floor"'
		],
		[generator, {theme = Fixtures.theme({floor = Kits.brush([99])})}, "floor.items"],
		[
			generator,
			{grid_map = grid, floor_layer = Fixtures.layer(self)},
			"floor_layer, like grid_map"
		],
		[generator, {side_view = MapGenJumper.new(), map_width = 60}, "side_view"],
		[
			generator,
			{theme = Fixtures.theme({example = Fixtures.pack(GridMap.new())})},
			"are empty"
		],
		[generator, {theme = Fixtures.theme({example = Fixtures.pack(too_long)})}, "several cells"],
	]
	for mistake in mistakes:
		var old := {}
		for property in mistake[1]:
			old[property] = mistake[0].get(property)
		Fixtures.with(mistake[0], mistake[1])
		expect_logged(mistake[2])
		check(generator.generate() != OK and mistake[2] in generator.get_last_error(), mistake[2])
		check(generator.get_map() == map and grid.get_used_cells() == before, mistake[2])
		Fixtures.with(mistake[0], old)


func test_items_of_another_size_than_the_cells_are_warned_of():
	var generator := Kits.generator(
		self, {}, {mesh_library = Kits.kit("block"), cell_size = Vector3.ONE * 4}
	)
	expect_logged("Set its cell_size")
	check_equal(generator.generate(), OK)


## With none there would be a hole, and two would flicker.
func _check_one_wall_on_each_edge(generator: MapGenerator, title: String) -> void:
	var by_cell := {}
	for item in Kits.items_of(generator):
		if item[0].begins_with("wall"):
			by_cell.get_or_add(generator.global_to_cell_3d(item[1].get_center()), []).append(item)
	var map := generator.get_map()
	for cell in Fixtures.cells_of(map, [GeneratedMap.CELL_FLOOR]):
		for way in WAYS.filter(func(it): return not map.is_walkable(cell + it)):
			var edge := (
				(generator.cell_to_global_3d(cell) + generator.cell_to_global_3d(cell + way)) / 2
			)
			var near: Array = by_cell.get(cell, []) + by_cell.get(cell + way, [])
			var walls := near.filter(
				func(item): return item[1].grow(0.02).has_point(edge + Vector3.UP)
			)
			var corners := walls.filter(func(item): return item[0] == "wall_corner")
			# The box of a corner piece also holds its two open edges.
			var is_right := walls.size() == 1 or (corners and walls.size() == 2)
			if not check(is_right, "%s: %s to %s has %s" % [title, cell, way, walls]):
				return
