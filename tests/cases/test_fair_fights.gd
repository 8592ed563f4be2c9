extends "res://support/fight_case.gd"
## No fight traps a player, or begins with an enemy on top of one.


func put_enemies_at(cell: Vector2i) -> void:
	for enemy in things.get_children():
		enemy.global_position = generator.cell_to_global(cell)
	await frames(2)


func add_second_player(cell: Vector2i) -> MapGenRoomTracker:
	var player: Node2D = attach(Node2D.new(), self, {position = generator.cell_to_global(cell)})
	return attach(MapGenRoomTracker.new(), generator, {viewer = player, seals_rooms = true})


func test_a_room_is_sealed_only_while_an_enemy_is_in_it_with_the_player():
	await set_up()
	await stand_at(room.center)
	await stand_at(Vector2i(-5, -5))
	await put_enemies_at(map.get_start())
	await stand_at(room.center)
	check(can_leave(), "they are outside")
	things.get_child(0).global_position = generator.cell_to_global(room.center)
	await frames(2)
	check(not can_leave(), "one has come back")
	await kill(1)
	check_equal([can_leave(), "cleared" in events()], [true, false])


func test_a_seal_lifts_when_its_enemies_stay_out_of_reach():
	await set_up()
	await stand_at(room.center)
	await put_enemies_at(room.rect.position - Vector2i.ONE)
	check(not can_leave(), "a ghost may pass through a wall")
	await until(can_leave, 20)


func test_an_enemy_that_is_taken_out_of_the_tree_holds_no_seal():
	await set_up()
	await stand_at(room.center)
	var pooled := things.get_children()
	pooled.map(things.remove_child)
	await frames(2)
	check(can_leave())
	pooled.map(func(enemy): enemy.free())


func test_a_player_in_the_next_chamber_has_left_though_the_bounds_overlap():
	await set_up({algorithm = MapGenerator.ALGORITHM_CAVES})
	var tried := 0
	for chamber in map.get_rooms().slice(0, 6):
		await stand_at(chamber.center)
		var is_elsewhere := func(cell):
			return map.is_walkable(cell) and map.get_room_at(cell).id != chamber.id
		for cell in cells_in(chamber.rect).filter(is_elsewhere).slice(0, 1):
			check(map.is_room_sealed(chamber.id))
			await stand_at(cell)
			check(not map.is_room_sealed(chamber.id))
			tried += 1
		await stand_at(Vector2i(-5, -5))
	check(tried > 0)


func test_leaning_into_the_seal_does_not_lift_it():
	await set_up()
	await stand_at(room.center)
	await stand_at(room.entrances[0])
	check(map.is_room_sealed(room.id))


func test_no_enemy_appears_on_or_beside_the_player():
	await set_up()
	var spawn: GeneratedSpawn = map.get_spawns().filter(func(it): return it.room_id == room.id)[0]
	await stand_at(spawn.cell)
	check_equal(things.get_child_count(), ENEMIES_PER_ROOM)
	for enemy in things.get_children():
		var cell := generator.global_to_cell(enemy.global_position)
		check(cell.distance_to(spawn.cell) >= 3 and map.get_room_at(cell).id == room.id)
		check_equal(MapGenerator.spawn_of(enemy).cell, cell)


func test_a_room_opens_when_the_last_of_two_players_has_gone():
	await set_up()
	var second := add_second_player(room.center)
	await stand_at(room.center)
	await stand_at(Vector2i(-5, -5))
	check(not can_leave())
	second.queue_free()
	await frames(3)
	check(can_leave())


func test_a_seal_waits_for_a_player_in_the_doorway():
	await set_up()
	var second := add_second_player(room.entrances[0])
	await stand_at(room.center)
	check(can_leave())
	second.viewer.global_position = viewer.global_position
	await frames(2)
	check(not can_leave())


func test_guests_get_the_enemies_where_the_host_has_them():
	await set_up()
	var guests := [0, 1].map(
		func(_index): return Fixtures.generator(self, {spawn_rules = generator.spawn_rules})
	)
	guests[0].load_state(generator.save_state(false))
	generator.delta_ready.connect(guests[0].apply_delta)
	await stand_at(map.get_spawns().filter(func(it): return it.room_id == room.id)[0].cell)
	guests[1].load_state(generator.save_state(false))
	await frames(2)
	var places_under := func(parent):
		var enemies: Array = parent.get_children().filter(func(it): return it.has_meta("spawn"))
		return enemies.map(func(enemy): return [enemy.name, enemy.position])
	check_equal(places_under.call(things).size(), ENEMIES_PER_ROOM)
	for guest in guests:
		check_equal(places_under.call(guest), places_under.call(things))


func test_a_kill_in_a_corridor_is_recorded_and_lasts():
	var rule := Fixtures.rule({placement = MapGenSpawnRule.PLACE_CORRIDOR, waits_for_entry = true})
	rule.scene = Fixtures.pack(Node2D.new())
	await set_up({spawn_rules = [rule], paint_radius = 16, map_width = 150})
	generator.paint_viewer = viewer
	var beside := map.get_rooms()[map.get_spawns()[0].room_id]
	await stand_at(beside.center)
	await until(things.get_child_count)
	await kill(1)
	await stand_at(Vector2i(-500, -500))
	await stand_at(beside.center)
	await frames(20)
	check_equal([things.get_child_count(), map.get_spawns()], [0, []])
