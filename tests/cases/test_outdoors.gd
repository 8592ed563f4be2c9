extends "res://support/streamer_case.gd"
## Islands and overworlds in the built-in art.

const ISLAND := {algorithm = MapGenerator.ALGORITHM_OUTDOORS, map_width = 72, map_height = 60}
const TEMPERATE := [
	"sea",
	"beach",
	"mountain",
	"forest",
	"meadow",
	"river",
	"road",
	"tree",
	"peak",
	"bush",
	"rock",
	"flowers"
]


func island(properties := {}) -> MapGenerator:
	var node := Fixtures.generator(self, properties.merged(ISLAND))
	check_equal(node.generate(), OK)
	return node


func test_the_default_set_is_that_of_the_files():
	var listed := island(
		{map_features = TEMPERATE.map(func(title): return Fixtures.feature("outdoors/" + title))}
	)
	var bare := island()
	check_equal(bare.save_state(), listed.save_state())
	check_equal(bare.get_map().to_image().get_data(), listed.get_map().to_image().get_data())
	check_equal(Fixtures.tiles_of(bare), Fixtures.tiles_of(listed))


func test_no_tile_of_the_dungeon_shows_and_every_cell_has_one_of_the_land():
	for settings in [{}, {island = false}, {island = false, wall_thickness = 3, fill_solid = true}]:
		var node := island(settings)
		var cells := {}
		for layer in node.get_painted_layers():
			check("features/" in layer.tile_set.resource_path, layer.name)
			for cell in layer.get_used_cells():
				cells[cell] = true
		check_equal(cells.size(), 72 * 60)
		node.free()


func test_bodies_are_stopped_wherever_the_land_ends_and_nowhere_else():
	var gate: MapGenGate = Fixtures.with(MapGenGate.new(), {side = GeneratedRoom.DOOR_LEFT})
	for settings in [{}, {island = false, seed = 3}, {map_gates = [gate]}]:
		var node := island(settings)
		var map := node.get_map()
		await physics_frames(3)
		var wrong := []
		for cell in Fixtures.cells_of(map, [GeneratedMap.CELL_FLOOR]).filter(map.is_walkable):
			for other in Fixtures.RING.map(func(step): return cell + step) + [cell]:
				if Fixtures.is_solid_at(self, node.cell_to_global(other)) == map.is_walkable(other):
					wrong.append(other)
		check_equal(wrong, [], str(settings))
		node.free()


func test_a_chopped_tree_leaves_the_forest_and_stays_away():
	var node := island()
	var map := node.get_map()
	var cell: Vector2i = map.get_feature_cells(&"tree")[5]
	var before: Array = Fixtures.tiles_of(node)[cell]
	check_equal(map.set_feature(cell, &""), OK)
	await physics_frames(3)
	check_equal([map.get_feature(cell), map.is_walkable(cell)], [&"forest", true])
	check(not Fixtures.is_solid_at(self, node.cell_to_global(cell)))
	var after: Array = Fixtures.tiles_of(node)[cell]
	check(after.size() > 0 and after.size() < before.size() and after.all(before.has))

	var other := Fixtures.generator(self)
	check_equal(other.load_state(node.save_state()), OK)
	check_equal(other.get_map().get_feature(cell), &"forest")
	check_equal(Fixtures.tiles_of(other), Fixtures.tiles_of(node))


func test_new_land_and_a_games_own_wall_are_painted_as_after_a_load():
	var node := island()
	var map := node.get_map()
	for x in range(2, 6):
		map.set_feature(Vector2i(x, 3), &"meadow" if x < 5 else &"bridge")
	map.set_cell(map.get_start() + Vector2i.UP, GeneratedMap.CELL_WALL)
	await physics_frames(3)
	check(Fixtures.is_solid_at(self, node.cell_to_global(Vector2i(3, 4))))
	check(node.get_node("Layer").get_cell_source_id(map.get_start() + Vector2i.UP) >= 0)
	var other := Fixtures.generator(self)
	other.load_state(node.save_state())
	check_equal(Fixtures.tiles_of(other), Fixtures.tiles_of(node))


func test_an_agent_walks_from_the_start_to_the_exit():
	var node := Fixtures.generator(self, ISLAND.merged({seed = 2}))
	var navigation := MapGenNavigation.new()
	node.add_child(navigation)
	node.generate()
	await navigation.navigation_ready
	var walker := Walker.new()
	add_child(walker)
	walker.position = node.cell_to_global(node.get_map().get_start())
	check(await walker.walk_to(node.cell_to_global(node.get_map().get_exit())))


func test_bad_land_leaves_the_old_map():
	var node := island()
	var fingerprint := node.get_map().get_fingerprint()
	var wrong := {
		'height of feature "sea" is (0.6, 0.2)':
		Fixtures.feature("outdoors/sea", {height = Vector2(0.6, 0.2)}),
		'height of feature "beach" is NaN':
		Fixtures.feature("outdoors/beach", {height = Vector2(NAN, 1)}),
		'on_feature of feature "cactus"': Fixtures.feature("outdoors/cactus"),
		"leaves no land": Fixtures.feature("outdoors/sea", {height = Vector2(0, 1)}),
	}
	for message in wrong:
		node.map_features = [wrong[message]]
		expect_logged(message)
		check_equal(node.generate(), ERR_INVALID_PARAMETER)
		check_equal(node.get_map().get_fingerprint(), fingerprint)


func test_a_scatter_finds_its_biome_however_the_name_was_typed():
	var tree := func(biome): return Fixtures.feature("outdoors/tree", {on_feature = biome})
	var clean := island({map_features = [tree.call("forest")]}).get_map().get_fingerprint()
	for typed in [" forest ", "forest\r\n", "forest\u00a0"]:
		check_equal(island({map_features = [tree.call(typed)]}).get_map().get_fingerprint(), clean)


func test_a_mark_that_cannot_be_seen_is_spelt_out():
	var tree := Fixtures.feature("outdoors/tree", {on_feature = "\u200bforest"})
	expect_logged("u{200b}forest")
	check_equal(Fixtures.generator(self, ISLAND.merged({map_features = [tree]})).build(), null)


func test_a_painted_village_stands_on_the_island():
	var village := Fixtures.prefab({scene = Fixtures.painted_hall(7), min_count = 1})
	var node := island({prefabs = [village]})
	var map := node.get_map()
	var room: GeneratedRoom = map.get_rooms().filter(func(it): return it.prefab_name)[0]
	check(map.find_path(map.get_start(), room.center))
	check(room.get_cells().all(func(cell): return map.get_feature(cell) == &""))


func test_an_agent_walks_from_site_to_site_of_an_overworld():
	set_up({algorithm = MapGenerator.ALGORITHM_OUTDOORS, seed = 1}, {load_radius = 4})
	await attach(MapGenNavigation.new(), generator).navigation_ready
	var walker = attach(
		Walker.new(), self, {position = streamer.cell_to_global(streamer.get_start())}
	)
	var chunks := chunks_around(Vector2i.ZERO).filter(
		func(at): return streamer.get_chunk(at).get_rooms()
	)
	check(chunks.size() > 2)
	for chunk in chunks:
		check(await walker.walk_to(streamer.cell_to_global(floor_in(chunk))), str(chunk))
	check_equal(walker.bumps, 0)


func test_an_overworld_is_painted_alike_in_any_order():
	set_up({algorithm = MapGenerator.ALGORITHM_OUTDOORS})
	jump_to(Vector2i(0, 0))
	var first := tiles()
	check(first.size() >= 9 * streamer.chunk_size ** 2)
	for chunk in [Vector2i(40, 0), Vector2i(2, 2), Vector2i(-1, 1), Vector2i(0, 0)]:
		jump_to(chunk)
	var again := tiles()
	check_equal(first.keys().filter(func(cell): return again.get(cell) != first[cell]), [])


func test_every_world_has_a_start_that_can_be_stood_on():
	for algorithm in Fixtures.unplanned_algorithms():
		set_up({algorithm = algorithm, room_max_size = 8, grid_room_size = Vector2i(5, 5)})
		var start := streamer.get_start()
		check(streamer.is_walkable(start), str(algorithm))
		generator.free()
