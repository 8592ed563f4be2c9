extends "res://support/companion_case.gd"
## delta_ready and apply_delta(), between a host and a guest in one engine: maps, and then worlds.

const FAR := Vector2i(-4001, 7000)


func level(settings := {}) -> MapGenerator:
	var chests := Fixtures.rule(
		{rule_name = "chest", count = 4, scene = Fixtures.pack(Node2D.new())}
	)
	var usual := {spawn_rules = [chests], map_features = [Fixtures.feature("grass")]}
	return Fixtures.generator(self, settings.merged(usual))


func hosted_map(settings := {}) -> MapGenerator:
	var usual := {lock_count = 1, secret_doors = 1, loop_ratio = 0, map_width = 70, max_rooms = 8}
	var generator := level(settings.merged(usual))
	generator.generate()
	return generator


func world(settings := {}) -> MapGenStreamer:
	var generator := level(settings.merged({algorithm = MapGenerator.ALGORITHM_CAVES}))
	var streamer = attach(MapGenStreamer.new(), generator, {chunk_size = 20, load_radius = 1})
	generator.generate()
	streamer.load_now()
	return streamer


func guest_of(host: Node) -> Node:
	var guest: Node = world({seed = 99}) if host is MapGenStreamer else level()
	check_equal(guest.load_state(host.save_state(false)), OK)
	if guest is MapGenStreamer:
		guest.load_now()
	return guest


func deltas_of(node: Node) -> Array:
	var sent := []
	node.delta_ready.connect(func(delta): sent.append(delta))
	return sent


## What takes the changes: a generator's map, or a streamer.
func cells_of(node: Node) -> Object:
	return node if node is MapGenStreamer else node.get_map()


## The save, the tiles and the instances.
func state_of(node: Node) -> Array:
	var generator := node.get_parent() if node is MapGenStreamer else node
	var tiles := []
	for layer in generator.find_children("*", "TileMapLayer", true, false):
		for coords in layer.get_used_cells():
			tiles.append(str(layer.position, coords, layer.get_cell_atlas_coords(coords)))
	var names := instances(generator).map(func(child): return str(child.name))
	return [node.save_state(false), str(Fixtures.sorted(tiles)).md5_text(), Fixtures.sorted(names)]


func instances(generator: MapGenerator) -> Array:
	return generator.get_children().filter(
		func(child): return child.has_meta("spawn") and not child.is_queued_for_deletion()
	)


## Turns a cell of the first row from floor to wall or back, and returns the delta of that.
func next_delta(host: Node, x: int) -> String:
	var cell := Vector2i(x, 1)
	var is_floor: bool = cells_of(host).get_cell(cell) == GeneratedMap.CELL_FLOOR
	cells_of(host).set_cell(cell, GeneratedMap.CELL_WALL if is_floor else GeneratedMap.CELL_FLOOR)
	return await host.delta_ready


func check_refused(guest: Node, delta: String, message: String) -> void:
	var before := state_of(guest)
	expect_logged(message)
	check_equal(guest.apply_delta(delta), ERR_INVALID_DATA, message)
	check(message in guest.get_last_error(), guest.get_last_error())
	check_equal(state_of(guest), before, message)


func test_each_kind_of_change_reaches_a_maps_guest():
	var host := hosted_map()
	var guest := guest_of(host)
	host.delta_ready.connect(func(delta): check_equal(guest.apply_delta(delta), OK))
	var map := host.get_map()
	var changes := [
		map.set_cell.bind(Vector2i(1, 1), GeneratedMap.CELL_FLOOR),
		map.set_feature.bind(Vector2i(1, 1), &"grass"),
		map.unlock.bind(0),
		map.set_door_open.bind(map.get_locks()[0].doors[0], true),
		map.reveal.bind(map.get_secret_doors()[0]),
		map.set_spawn_state.bind(map.get_spawns()[0].id, 'open "ä\n🗝'),
		map.remove_spawn.bind(map.get_spawns()[1].id),
		map.set_room_sealed.bind(0, true),
		map.set_room_sealed.bind(0, false),
		map.set_spawn_state.bind(map.get_spawns()[0].id, ""),
		map.set_cell.bind(Vector2i(1, 1), GeneratedMap.CELL_WALL),
	]
	for change: Callable in changes:
		check_equal(change.call(), OK)
		check(state_of(guest) != state_of(host), str(change))
		var delta: String = await host.delta_ready
		check(delta.length() < 300, delta)
		check_equal(state_of(guest), state_of(host), str(change))
	check(not guest.get_map().get_locks()[0].locked)
	check_equal(guest.get_map().get_secret_doors(), map.get_secret_doors())


func test_each_kind_of_change_reaches_a_worlds_guest():
	var host := world()
	var guest := guest_of(host)
	host.delta_ready.connect(func(delta): check_equal(guest.apply_delta(delta), OK))
	var ids := instances(host.get_parent()).map(func(node): return node.get_meta("spawn").id)
	var changes := [
		host.set_cell.bind(Vector2i(-1, -1), GeneratedMap.CELL_DOOR),
		host.set_door_open.bind(Vector2i(-1, -1), true),
		host.set_cell.bind(FAR, GeneratedMap.CELL_DOOR),
		host.set_cell.bind(FAR, GeneratedMap.CELL_FLOOR),
		host.set_feature.bind(FAR, &"grass"),
		host.set_spawn_state.bind(ids[0], "open"),
		host.remove_spawn.bind(ids[-1]),
	]
	for change: Callable in changes:
		check_equal(change.call(), OK)
		check(state_of(guest) != state_of(host), str(change))
		await host.delta_ready
		check_equal(state_of(guest), state_of(host), str(change))


func test_a_guest_far_away_finds_the_changes_when_it_comes():
	var host := world()
	var guest := guest_of(host)
	guest.viewer = attach(Node2D.new(), self, {position = guest.cell_to_global(FAR)})
	guest.load_now()
	host.remove_spawn(instances(host.get_parent())[0].get_meta("spawn").id)
	check_equal(guest.apply_delta(await next_delta(host, 1)), OK)
	guest.viewer.position = Vector2.ZERO
	guest.load_now()
	await frames(2)
	check_equal(state_of(guest), state_of(host))


func test_a_frames_changes_make_one_delta_and_exploring_makes_none():
	for host: Node in [hosted_map(), world()]:
		var sent := deltas_of(host)
		var frames_heard := {}
		host.delta_ready.connect(func(_delta): frames_heard[Engine.get_process_frames()] = true)
		cells_of(host).mark_explored([Vector2i(3, 3)])
		await frames(3)
		check_equal(sent, [])
		for x in range(1, 40):
			cells_of(host).set_cell(Vector2i(x, 1), GeneratedMap.CELL_DOOR)
		await frames(3)
		check_equal(sent.size(), 1)
		# Each handler changes the map again.
		for x in range(1, 6):
			await next_delta(host, x)
		check_equal([sent.size(), frames_heard.size()], [6, 6])


func test_a_guest_does_not_echo_but_hears_of_the_cells():
	for host: Node in [hosted_map(), world()]:
		var guest := guest_of(host)
		var echoes := deltas_of(guest)
		var changed := []
		if guest is MapGenerator:
			guest.cells_changed.connect(func(cells): changed.append_array(cells))
		check_equal(guest.apply_delta(await next_delta(host, 1)), OK)
		await frames(3)
		check_equal(echoes, [])
		check_equal(Vector2i(1, 1) in changed, guest is MapGenerator)


func test_an_old_delta_is_ignored_and_a_gap_is_refused():
	for host: Node in [hosted_map(), world()]:
		var guest := guest_of(host)
		var first := await next_delta(host, 1)
		var second := await next_delta(host, 1)
		check_refused(guest, second, "it is number 2, but 1 has not arrived")
		for delta in [first, second, first, second]:
			check_equal(guest.apply_delta(delta), OK)
		check_equal(guest.apply_delta(first), OK)
		check_equal([state_of(guest), guest.get_last_error()], [state_of(host), ""])


func test_a_guest_may_join_between_a_change_and_its_delta():
	for host: Node in [hosted_map(), world()]:
		var sent := deltas_of(host)
		await next_delta(host, 1)
		var generator: Node = host.get_parent() if host is MapGenStreamer else host
		cells_of(host).remove_spawn(instances(generator)[0].get_meta("spawn").id)
		var guest := guest_of(host)
		await next_delta(host, 2)
		check_equal(sent.map(guest.apply_delta), [OK, OK])
		check_equal(state_of(guest), state_of(host))


func test_bad_deltas_are_refused_by_name_and_the_right_one_still_applies():
	for make: Callable in [hosted_map, world]:
		var host: Node = make.call()
		var guest := guest_of(host)
		var delta := await next_delta(host, 1)
		for damaged in [
			"", "hello", delta.left(-1), delta.replace(",1,", ",2,"), host.save_state()
		]:
			check_refused(guest, damaged, "it is damaged")
		check_refused(guest, " ".repeat((64 << 20) + 1), "it is too large")
		for other: Node in [make.call({seed = 1}), make.call({depth = 1})]:
			check_refused(guest, await next_delta(other, 1), "it is meant for another map")
		check_equal(guest.apply_delta(delta), OK)
		check_equal(state_of(guest), state_of(host))


func test_too_many_chunks_for_one_delta_need_a_new_save():
	var host := world({map_features = [], spawn_rules = []})
	var guest := guest_of(host)
	var sent := deltas_of(host)
	for index in 1025:
		host.set_cell(Vector2i(index * 20 + 9, 9), GeneratedMap.CELL_DOOR)
	expect_logged("too large for a delta")
	await until(func(): return "too large for a delta" in host.get_last_error())
	check_equal(sent, [])
	check_refused(guest, await next_delta(host, 1), "has not arrived")
	check_equal(guest.load_state(host.save_state(false)), OK)
	check_equal(guest.apply_delta(await next_delta(host, 2)), OK)
	check_equal(guest.save_state(false), host.save_state(false))


func test_a_delta_needs_a_map():
	var delta := await next_delta(hosted_map(), 1)
	expect_logged("apply_delta() needs a map")
	check(level().apply_delta(delta) != OK)
	expect_logged("not running")
	check(attach(MapGenStreamer.new(), level()).apply_delta(delta) != OK)


func test_nothing_is_numbered_while_nobody_listens():
	for host: Node in [hosted_map(), world()]:
		cells_of(host).set_cell(Vector2i(1, 1), GeneratedMap.CELL_DOOR)
		await frames(3)
		check("delta" not in JSON.parse_string(host.save_state()))
		await next_delta(host, 2)
		check_equal(JSON.parse_string(host.save_state()).delta, 1)


func test_a_new_map_drops_the_old_ones_changes():
	var host := hosted_map()
	var sent := deltas_of(host)
	host.get_map().set_cell(Vector2i(1, 1), GeneratedMap.CELL_FLOOR)
	host.generate()
	await frames(3)
	check_equal(sent, [])


func test_a_paused_host_still_sends():
	for host: Node in [hosted_map(), world()]:
		var sent := deltas_of(host)
		get_tree().paused = true
		cells_of(host).set_cell(Vector2i(1, 1), GeneratedMap.CELL_DOOR)
		await until(func(): return sent.size() == 1)


func test_a_handler_may_free_the_host():
	for host: Node in [hosted_map(), world()]:
		var id := host.get_instance_id()
		host.delta_ready.connect(func(_delta): host.queue_free())
		cells_of(host).set_cell(Vector2i(1, 1), GeneratedMap.CELL_DOOR)
		await until(func(): return not is_instance_id_valid(id))


func test_a_chunk_keeps_its_changes_though_one_does_not_fit():
	var host := world()
	host.set_cell(FAR, GeneratedMap.CELL_DOOR)
	var save: Dictionary = JSON.parse_string(host.save_state())
	for chunk in save.chunks:
		chunk[1].removed_spawns = ["5"]
	check_equal(host.load_state(JSON.stringify(save)), OK)
	expect_logged("no spawn with id 5")
	check_equal(host.get_cell(FAR), GeneratedMap.CELL_DOOR)
	check('"removed_spawns":["5"]' in host.save_state())
	await frames(3)


func test_painting_the_same_map_again_loses_no_change():
	var host := hosted_map()
	var guest := hosted_map()
	host.delta_ready.connect(guest.apply_delta)
	host.get_map().set_cell(Vector2i(1, 1), GeneratedMap.CELL_FLOOR)
	host.generate_from_map(host.get_map())
	await until(func(): return guest.get_map().is_walkable(Vector2i(1, 1)))
