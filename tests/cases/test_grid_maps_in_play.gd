extends "res://support/grid_case.gd"
## Spawns, edits, saves, companions and worlds in a GridMap.


func test_a_body_with_an_agent_walks_to_the_exit_and_cannot_leave_the_floor():
	var result := run_in_new_process("res://playtest/walks_3d.gd", [], ["--fixed-fps", "60"])
	var walks := "%d walks, 0 faults" % (4 * Fixtures.algorithms().size())
	check(walks in result.output and "ERROR" not in result.output, result.output)


func test_spawns_stand_on_the_floor_and_face_their_way():
	var model: Node3D = Fixtures.with(Node3D.new(), {position = Vector3(5, 0.25, 5)})
	var scene := Fixtures.pack(model)
	var rules := [
		Fixtures.rule(
			{
				scene = scene,
				placement = MapGenSpawnRule.PLACE_BY_WALL,
				count = 30,
				facings = 15,
				blocks_movement = true,
				footprint = Vector2i(2, 1)
			}
		),
		Fixtures.rule({scene = scene, placement = MapGenSpawnRule.PLACE_DOOR, count = -1}),
	]
	var generator := Kits.generator(self, {spawn_rules = rules}, Kits.ASKEW)
	generator.generate()
	var map := generator.get_map()
	var grid: GridMap = generator.get_node("GridMap")
	var facings := {}
	for spawn in map.get_spawns():
		var node: Node3D = generator.get_spawn_instance(spawn.id)
		var corners := [spawn.rect.position, spawn.rect.end - Vector2i.ONE].map(
			generator.cell_to_global_3d
		)
		check(
			node.global_position.distance_to((corners[0] + corners[1]) / 2 + Vector3.UP / 4) < 0.001
		)
		var front := (grid.global_basis.inverse() * node.global_basis.z).round()
		var way := Vector2i(int(front.x), int(front.z))
		facings[way] = true
		check(map.is_walkable(spawn.cell + way) if spawn.rule_name == "1" else way == spawn.facing)
	check_equal(facings.size(), 4)
	check("Door" not in counts_of(generator), "the scenes are the doors")


func test_features_and_furniture_block_where_the_map_says():
	var features := ["water", "lava", "pillars"].map(
		func(it): return Fixtures.feature(it, {chance = 1.0})
	)
	var crates := Fixtures.rule({brush = Kits.brush([8]), count = 5, blocks_movement = true})
	var settings := {
		map_features = features, spawn_rules = [crates], room_min_size = 9, max_rooms = 4
	}
	var generator := Kits.generator(self, settings)
	check_equal(generator.generate(), OK)
	check_equal(counts_of(generator).Crate, 5)
	var map := generator.get_map()
	check(map.get_feature_cells("lava") and map.get_feature_cells("pillars"))
	for spawn in map.get_spawns():
		map.remove_spawn(spawn.id)
	check("Crate" not in counts_of(generator))
	check_equal(await leaks_of(generator), [])


func test_a_seal_closes_a_room_and_opens_it_again():
	var generator := Kits.generator(self)
	generator.generate()
	var map := generator.get_map()
	var before := look_of(generator)
	var room := map.get_room_at(map.get_exit())
	check_equal(map.set_room_sealed(room.id, true), OK)
	check("Locked door" in counts_of(generator))
	check_equal(await leaks_of(generator), [])
	map.set_room_sealed(room.id, false)
	check_equal(look_of(generator), before)
	check_equal(await leaks_of(generator), [])


func test_a_room_kind_lays_its_own_floor():
	var kind = Fixtures.with(MapGenRoomKind.new(), {role = &"hall", floor = Kits.brush([10])})
	var generator := Kits.generator(self, {room_kinds = [kind]})
	check_equal(generator.generate(), OK)
	var halls := generator.get_map().get_rooms().filter(func(room): return room.role == &"hall")
	var cells: int = halls.reduce(func(sum, room): return sum + room.get_cells().size(), 0)
	check(cells > 0)
	check_equal(counts_of(generator).get("Slab"), cells)
	check_equal(await leaks_of(generator), [])


func test_digging_saves_and_deltas_give_what_a_new_build_would():
	var settings := {
		lock_count = 1,
		theme = Fixtures.theme({wall = Kits.brush([2, 3], MapGenBrush.MODE_MESH_EDGE)})
	}
	var generator := Kits.generator(self, settings)
	var guest := Kits.generator(self, settings)
	generator.generate()
	guest.generate()
	var map := generator.get_map()
	generator.delta_ready.connect(guest.apply_delta)
	for cell in Fixtures.cells_of(map, [GeneratedMap.CELL_WALL]).slice(30, 90, 3):
		if Rect2i(2, 2, 36, 26).has_point(cell):
			map.set_cell(cell, GeneratedMap.CELL_FLOOR)
	map.unlock(0)
	await frames(2)
	var loaded := Kits.generator(self, settings)
	check_equal(loaded.load_state(generator.save_state()), OK)
	check_equal(look_of(generator), look_of(loaded))
	check_equal(look_of(guest), look_of(loaded))
	guest.free()
	loaded.free()
	check_equal(await leaks_of(generator), [])


func test_slices_and_a_radius_give_the_same_pieces():
	var settings := {map_width = 150, map_height = 150, max_rooms = 90}
	var whole := Kits.generator(self, settings)
	whole.generate()
	var sliced := Kits.generator(self, settings.merged({seed = 5}))
	sliced.generate()
	sliced.seed = whole.seed
	sliced.generate_async()
	await until(func(): return not sliced.is_generating(), 30.0)
	check_equal(look_of(sliced), look_of(whole))

	var viewer := Node3D.new()
	add_child(viewer)
	var near := Kits.generator(self, settings.merged({paint_radius = 8, viewer_3d = viewer}))
	near.generate()
	var grid: GridMap = near.get_node("GridMap")
	var has_floor := func(cell): return grid.get_cell_item(Vector3i(cell.x, 0, cell.y)) == 0
	for cells in [
		[near.get_map().get_start(), near.get_map().get_exit()],
		[near.get_map().get_exit(), near.get_map().get_start()]
	]:
		viewer.position = near.cell_to_global_3d(cells[0])
		await until(func(): return has_floor.call(cells[0]) and not has_floor.call(cells[1]), 10.0)


func test_the_companions_follow_a_node_3d():
	var generator := Kits.generator(self, {}, Kits.ASKEW)
	var viewer := Node3D.new()
	add_child(viewer)
	viewer.add_to_group("players")
	var fog: MapGenFog = Fixtures.with(MapGenFog.new(), {viewer_3d = viewer})
	var tracker: MapGenRoomTracker = Fixtures.with(
		MapGenRoomTracker.new(), {viewer_group = "players"}
	)
	var minimap: MapGenMinimap = Fixtures.with(
		MapGenMinimap.new(), {viewer_3d = viewer, size = Vector2(99, 99)}
	)
	for companion in [fog, tracker, minimap, MapGenOverlay.new()]:
		generator.add_child(companion)
	var entered := []
	tracker.room_entered.connect(func(room): entered.append(room.id))
	generator.generate()
	var map := generator.get_map()
	viewer.position = generator.cell_to_global_3d(map.get_exit())
	await physics_frames(3)
	check(map.is_explored(map.get_exit()) and not map.is_explored(map.get_start()))
	check_equal(entered, [map.get_room_at(map.get_exit()).id])
	check_equal(minimap.local_to_cell(minimap.size / 2), map.get_exit())


func test_chunks_meet_without_a_gap_and_go_again():
	var panels := Fixtures.theme({wall = Kits.brush([2, 3], MapGenBrush.MODE_MESH_EDGE)})
	var coins := Fixtures.rule({scene = Fixtures.pack(Node3D.new()), count = 2})
	var settings := {
		algorithm = MapGenerator.ALGORITHM_CAVES, theme = panels, spawn_rules = [coins]
	}
	var generator: MapGenerator = Fixtures.with(MapGenerator.new(), settings)
	var viewer := Node3D.new()
	add_child(viewer)
	var streamer: MapGenStreamer = Fixtures.with(
		MapGenStreamer.new(), {chunk_size = 20, load_radius = 1, viewer_3d = viewer}
	)
	generator.add_child(Fixtures.with(GridMap.new(), Kits.ASKEW))
	generator.add_child(streamer)
	add_child(generator)
	for chunk in [Vector2i.ZERO, Vector2i(-9, 4)]:
		viewer.position = streamer.cell_to_global_3d(chunk * 20 + Vector2i(9, 9))
		streamer.load_now()
		await physics_frames(2)
		check_equal(leaks(streamer, streamer, Rect2i(chunk * 20, Vector2i(20, 20)).grow(10)), [])
		var spawns := generator.get_children().filter(func(node): return node.has_meta("spawn"))
		check_equal(spawns.size(), 18)
		for node in spawns:
			check_equal(
				streamer.global_to_cell_3d(node.global_position), MapGenerator.spawn_of(node).cell
			)
	check(counts_of(generator).Floor < 9 * 400)
