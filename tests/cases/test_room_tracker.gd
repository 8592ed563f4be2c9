extends "res://support/fight_case.gd"
## Sealed rooms, and the fights that MapGenRoomTracker runs in them.


func test_a_sealed_room_looks_shut_collides_and_stops_paths():
	var shut: Vector2i = Fixtures.built_in_theme("dungeon").locked_door.atlas_coords[0]
	for has_doors in [true, false]:
		await set_up({place_doors = has_doors})
		var before := Fixtures.tiles_of(generator)
		check_equal(map.set_room_sealed(room.id, true), OK)
		await physics_frames(2)
		check(map.is_room_sealed(room.id) and not can_leave())
		var tiles := Fixtures.tiles_of(generator)
		for cell in room.entrances:
			check(tiles[cell].any(func(tile): return tile[1] == shut))
			check(Fixtures.is_solid_at(self, generator.cell_to_global(cell)))
		map.set_room_sealed(room.id, false)
		await physics_frames(2)
		check(can_leave() and not map.is_room_sealed(room.id))
		check(not Fixtures.is_solid_at(self, generator.cell_to_global(room.entrances[0])))
		check_equal(Fixtures.tiles_of(generator), before)


func test_sealing_is_saved_and_leaves_locks_as_they_were():
	await set_up({lock_count = 2, max_rooms = 12})
	map.unlock(0)
	var before := [map.to_ascii(), Fixtures.tiles_of(generator)]
	var ids := range(map.get_rooms().size())
	for id in ids:
		map.set_room_sealed(id, true)
	check_equal(generator.load_state(generator.save_state()), OK)
	check(ids.all(map.is_room_sealed) and not can_leave())
	for id in ids:
		map.set_room_sealed(id, false)
	await frames(2)
	check_equal(map.get_locks().map(func(lock): return lock.locked), [false, true])
	check_equal([map.to_ascii(), Fixtures.tiles_of(generator)], before)


func test_a_lock_that_is_opened_under_a_seal_is_open_afterwards():
	await set_up({lock_count = 1, max_rooms = 12})
	var door := map.get_locks()[0].doors[0]
	room = map.get_rooms().filter(func(it): return door in it.entrances)[0]
	map.set_room_sealed(room.id, true)
	check_equal(map.unlock(0), OK)
	check(map.set_door_open(door, true) != OK, "a seal answers as a locked door")
	check(map.find_path(room.center, door).is_empty())
	map.set_room_sealed(room.id, false)
	check(map.set_door_open(door, true) == OK and map.find_path(room.center, door))


func test_a_secret_door_is_no_way_out_of_a_sealed_room():
	await set_up({secret_doors = 4, max_rooms = 12, loop_ratio = 0.5})
	var secrets := map.get_secret_doors()
	check(secrets)
	for sealed in map.get_rooms():
		map.set_room_sealed(sealed.id, true)
	for cell in secrets:
		if cell in map.get_secret_doors():
			map.reveal(cell)
	for sealed in map.get_rooms():
		var steps := Array(map.get_distance_map([sealed.center]))
		check_equal(steps.size() - steps.count(-1), sealed.get_cells().size())


func test_an_unknown_room_cannot_be_sealed():
	await set_up()
	expect_logged("999")
	check(map.set_room_sealed(999, true) != OK)
	check(not map.is_room_sealed(999))


func test_a_room_is_announced_once_the_viewer_is_clear_of_its_doorway():
	await set_up({spawn_rules = []})
	var door := room.entrances[0]
	var inside := map.find_path(door, room.center)[1]
	await stand_at(door)
	await stand_at(inside, Vector2(door - inside) * 4.0)
	check(heard.is_empty() and tracker.get_room() == null)
	await stand_at(inside)
	await stand_at(room.center)
	await stand_at(inside, Vector2(door - inside) * 4.0)
	check_equal([heard, tracker.get_room().id], [[["entered", room.id]], room.id])
	await stand_at(door)
	check_equal(events(), ["entered", "exited"])
	check_equal(tracker.get_room(), null)


func test_a_fight_needs_no_code_on_any_algorithm():
	for algorithm in Fixtures.algorithms():
		var label := "algorithm %d" % algorithm
		await set_up({algorithm = algorithm})
		check_equal([things.get_child_count(), spawns_left()], [0, ENEMIES_PER_ROOM], label)
		await stand_at(room.center)
		check_equal([things.get_child_count(), can_leave()], [ENEMIES_PER_ROOM, false], label)
		await kill(1)
		check_equal([spawns_left(), can_leave(), events()], [1, false, ["entered"]], label)
		await kill(1)
		check_equal([spawns_left(), can_leave()], [0, true], label)
		check_equal(heard, [["entered", room.id], ["cleared", room.id]], label)


func test_without_seals_the_viewer_may_come_and_go():
	await set_up({}, false)
	for visit in 2:
		await stand_at(room.center)
		check_equal([things.get_child_count(), can_leave()], [ENEMIES_PER_ROOM, true])
		await stand_at(room.entrances[0])
	await kill(ENEMIES_PER_ROOM)
	check_equal(events(), ["entered", "exited", "entered", "exited", "cleared"])


func test_a_viewer_that_is_put_elsewhere_can_come_back():
	await set_up()
	await stand_at(room.center)
	await stand_at(Vector2i(-5, -5))
	check(can_leave())
	await stand_at(room.center)
	check_equal([things.get_child_count(), can_leave()], [ENEMIES_PER_ROOM, false])


func test_a_cleared_room_stays_cleared_after_loading():
	await set_up()
	await stand_at(room.center)
	await kill(ENEMIES_PER_ROOM)
	var state := generator.save_state()
	await set_up({seed = 77})
	generator.load_state(state)
	room = map.get_rooms().filter(func(it): return not it.is_start)[0]
	await stand_at(room.center)
	check_equal([things.get_child_count(), can_leave(), events()], [0, true, ["entered"]])


func test_a_save_made_in_a_fight_goes_on_with_it():
	await set_up()
	await stand_at(room.center)
	await kill(1)
	generator.load_state(generator.save_state())
	await frames(3)
	check_equal([things.get_child_count(), can_leave()], [1, false])
	await kill(1)
	check_equal([events(), can_leave()], [["entered", "exited", "entered", "cleared"], true])


func test_a_save_made_with_the_last_kill_has_it():
	await set_up()
	await stand_at(room.center)
	var states := []
	tracker.room_cleared.connect(func(_room): states.append(generator.save_state()))
	await kill(ENEMIES_PER_ROOM)
	generator.load_state(states[0])
	await frames(3)
	check_equal([things.get_child_count(), can_leave()], [0, true])


func test_taking_the_map_down_is_never_a_kill():
	for way in ["clear", "generate", "generate_async", "free the parent", "leave the tree"]:
		await set_up()
		await stand_at(room.center)
		var old := map
		var count := old.get_spawns().size()
		match way:
			"free the parent":
				things.queue_free()
			"leave the tree":
				remove_child(generator)
				await frames(2)
				add_child(generator)
			_:
				generator.call(way)
		await until(func(): return not generator.is_generating())
		await frames(3)
		check_equal(old.get_spawns().size(), count, way)
		check("cleared" not in events(), way)


func test_unloading_a_room_is_never_a_kill():
	await set_up({map_width = 200, map_height = 200, paint_radius = 8}, false)
	generator.paint_viewer = viewer
	await stand_at(room.center)
	await until(func(): return things.get_child_count() == ENEMIES_PER_ROOM)
	await stand_at(Vector2i(-500, -500))
	await until(func(): return things.get_child_count() == 0)
	await frames(2)
	check_equal([spawns_left(), events()], [ENEMIES_PER_ROOM, ["entered", "exited"]])
	await stand_at(room.center)
	await until(func(): return things.get_child_count() == ENEMIES_PER_ROOM)
	await kill(ENEMIES_PER_ROOM)
	check_equal([spawns_left(), events().back()], [0, "cleared"])


func test_a_handler_may_free_the_tracker_or_replace_the_map():
	var deeds := {
		"free the tracker": func(): tracker.queue_free(),
		"free the generator": func(): generator.queue_free(),
		"generate": func(): generator.generate(),
		"clear": func(): generator.clear(),
	}
	for event in ["entered", "cleared", "exited"]:
		for deed in deeds:
			await set_up()
			tracker.connect("room_" + event, deeds[deed].unbind(1), CONNECT_ONE_SHOT)
			var away := generator.cell_to_global(room.entrances[0])
			await stand_at(room.center)
			await kill(ENEMIES_PER_ROOM)
			viewer.global_position = away
			await frames(2)
			check(event in events(), "%s on %s" % [deed, event])
			check(events().count("cleared") <= 1)


func test_an_enemy_may_replace_the_map_as_it_appears():
	await set_up()
	var source := "extends Node2D\nfunc _ready(): get_parent().get_meta('generator').clear()"
	things.set_meta("generator", generator)
	generator.spawn_rules[0].scene = Fixtures.pack(Node2D.new(), source)
	generator.generate()
	await stand_at(room.center)
	await frames(2)
	check(map == null and tracker.get_room() == null)
	check_equal(things.get_child_count(), 0)
	check_equal(events().count("exited"), events().count("entered"))


func test_a_save_in_the_frame_of_a_kill_has_that_kill():
	await set_up()
	await stand_at(room.center)
	var enemy := things.get_child(0)
	var id: int = enemy.get_meta("spawn").id
	enemy.queue_free()
	check(str(id) in JSON.parse_string(generator.save_state()).changes.removed_spawns)
	check(map.get_spawns().any(func(spawn): return spawn.id == id), "saving changes nothing")


func test_an_enemy_in_a_corridor_appears_but_seals_no_room():
	var rule := Fixtures.rule({placement = MapGenSpawnRule.PLACE_CORRIDOR, waits_for_entry = true})
	rule.scene = Fixtures.pack(Node2D.new())
	await set_up({spawn_rules = [rule]})
	var beside := map.get_rooms()[map.get_spawns()[0].room_id]
	await stand_at(beside.center)
	check_equal([things.get_child_count(), map.is_room_sealed(beside.id)], [1, false])


func test_enemies_that_cannot_be_made_seal_no_room():
	await set_up()
	things.free()
	await stand_at(room.center)
	check_equal([heard, map.is_room_sealed(room.id)], [[["entered", room.id]], false])
