extends "res://support/fight_case.gd"
## Fights as games have them: enemies that split, pickups, and rewards.


func waiting(title: String, properties: Dictionary) -> MapGenSpawnRule:
	var scene := Fixtures.pack(Fixtures.with(Node2D.new(), {name = title}))
	var usual := {rule_name = title, count = -1, max_per_room = 1, scene = scene}
	return Fixtures.rule(properties.merged(usual))


func present(parent: Node = things) -> Array:
	var staying := parent.get_children().filter(func(it): return not it.is_queued_for_deletion())
	var spawns := staying.map(func(it): return MapGenerator.spawn_of(it))
	return Fixtures.sorted(spawns.filter(func(it): return it).map(func(it): return it.rule_name))


func set_up_with_reward() -> void:
	var rules := [
		waiting("slime", {waits_for_entry = true}),
		waiting("heart", {waits_for_entry = true, holds_room = false}),
		waiting("stairs", {waits_for_clear = true}),
	]
	await set_up({spawn_rules = rules})


func test_a_pickup_holds_no_room_and_a_reward_comes_after_the_fight():
	await set_up_with_reward()
	var guest := Fixtures.generator(self, {spawn_rules = generator.spawn_rules})
	guest.load_state(generator.save_state(false))
	generator.delta_ready.connect(guest.apply_delta)
	var on_clearing := []
	tracker.room_cleared.connect(func(_room): on_clearing.assign(present()))
	await stand_at(room.center)
	check_equal([present(), present(guest), can_leave()], [["heart", "slime"], present(), false])
	await kill(1)
	check_equal([on_clearing, present(guest), can_leave()], [["heart", "stairs"], present(), true])

	await kill(1)
	await stand_at(Vector2i(-5, -5))
	generator.load_state(generator.save_state())
	await frames(2)
	check_equal([present(), events().count("cleared")], [["stairs"], 1])


func test_a_reward_in_a_room_without_enemies_appears_on_entry():
	await set_up({spawn_rules = [waiting("stairs", {waits_for_clear = true})]})
	check_equal(present(), [])
	await stand_at(room.center)
	check_equal([present(), events()], [["stairs"], ["entered"]])


func test_the_halves_of_a_slime_hold_the_room_and_its_reward():
	for is_deferred in [false, true]:
		await set_up_with_reward()
		await stand_at(room.center)
		var slime: Node2D = things.get_child(0)
		var halves := [slime.duplicate(), slime.duplicate()]
		for half in halves:
			if is_deferred:
				things.add_child.call_deferred(half)
			else:
				things.add_child(half)
			tracker.add_enemy(half)
		map.remove_spawn(MapGenerator.spawn_of(slime).id)
		for half in halves:
			await frames(3)
			check_equal([can_leave(), "stairs" in present(), events()], [false, false, ["entered"]])
			half.queue_free()
		await frames(2)
		check_equal([can_leave(), "stairs" in present(), events().back()], [true, true, "cleared"])


func test_an_enemy_that_is_added_to_a_quiet_room_starts_a_fight_there():
	await set_up({spawn_rules = []})
	var bat: Node2D = attach(
		Node2D.new(), things, {position = generator.cell_to_global(room.center)}
	)
	tracker.add_enemy(bat)
	await frames(2)
	check(can_leave(), "nobody is there yet")
	await stand_at(room.center)
	check(not can_leave())
	await kill(1)
	check_equal([can_leave(), events()], [true, ["entered", "cleared"]])
