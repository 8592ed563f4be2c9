extends "res://support/network_case.gd"
## What reaches a guest over a real connection: large saves, enemies and their synchronizers.

const Manual := preload("res://support/manual.gd")

var host: MapGenerator
var guest: MapGenerator


## Both machines run the level script of docs/multiplayer.md.
func set_up(settings := {}) -> void:
	var script := Fixtures.script(Manual.source("multiplayer.md", "The level"))
	var generators := []
	for title in ["Host", "Guest"]:
		var usual := {generate_on_ready = false, map_width = 60, map_height = 50, max_rooms = 6}
		var level := Manual.scene(script, settings.merged(usual))
		level.name = "Level"
		add_machine(title).add_child(level)
		generators.append(level.generator)
	host = generators[0]
	guest = generators[1]


func bat_scene() -> PackedScene:
	var synchronizer: MultiplayerSynchronizer = Fixtures.with(
		MultiplayerSynchronizer.new(),
		{name = "Sync", replication_config = SceneReplicationConfig.new()}
	)
	synchronizer.replication_config.add_property(^".:position")
	var bat: Node2D = Fixtures.with(Node2D.new(), {name = "Bat"})
	bat.add_child(synchronizer)
	return Fixtures.pack(bat)


func bats_of(generator: MapGenerator) -> Dictionary:
	var places := {}
	for bat in generator.get_children():
		if bat.name.begins_with("Bat") and not bat.is_queued_for_deletion():
			places[bat.name] = bat.position
	return places


func check_bats_follow(count: int) -> void:
	for bat in bats_of(host):
		host.get_node(NodePath(bat)).position.x += 1
	await until(func(): return bats_of(guest).size() == count and bats_of(guest) == bats_of(host))


func test_a_save_of_five_megabytes_and_the_deltas_behind_it_arrive_over_websocket():
	set_up({spawn_rules = [Fixtures.rule({count = 2, scene = bat_scene()})]})
	host.generate()
	var map := host.get_map()
	map.set_spawn_state(map.get_spawns()[0].id, "ä€".repeat(1_050_000))
	await frames(2)
	await connect_by_websocket(host, guest)
	check_equal(guest.get_map(), null, "the save is still under way")
	map.set_cell(Vector2i.ONE, GeneratedMap.CELL_DOOR)
	await until(func(): return guest.get_map() and guest.get_map().is_walkable(Vector2i.ONE), 40)
	check(guest.save_state(false) == host.save_state(false))
	await check_bats_follow(2)


func test_a_guest_that_refuses_a_delta_gets_the_map_again():
	set_up()
	host.generate()
	await connect_by_enet(host, guest)
	await until(guest.get_map)
	expect_logged("another map")
	guest.seed = 5
	guest.generate()
	host.get_map().set_cell(Vector2i.ONE, GeneratedMap.CELL_DOOR)
	await until(func(): return guest.save_state(false) == host.save_state(false))


func test_waiting_enemies_appear_and_move_on_a_guest_whose_tracker_seals_nothing():
	var bats := {count = -1, max_per_room = 2, waits_for_entry = true, scene = bat_scene()}
	set_up({spawn_rules = [Fixtures.rule(bats)]})
	host.generate()
	var room := host.get_map().get_room_at(host.get_map().get_exit())
	var player: Node2D = attach(Node2D.new(), self, {position = host.cell_to_global(room.center)})
	var elsewhere: Node2D = attach(Node2D.new(), self, {position = Vector2(-99, -99)})
	attach(MapGenRoomTracker.new(), host, {viewer = player, seals_rooms = true})
	attach(MapGenRoomTracker.new(), guest, {viewer = elsewhere, seals_rooms = true})
	await frames(3)
	await connect_by_enet(host, guest)
	await check_bats_follow(2)
	await frames(3)
	check(guest.get_map().is_room_sealed(room.id))


func test_synchronizers_start_on_a_guest_that_made_the_world_before_it_joined():
	var bats := Fixtures.rule({count = 3, scene = bat_scene()})
	var generators := []
	for title in ["Host", "Guest"]:
		var generator := Fixtures.generator(
			add_machine(title), {name = "World", spawn_rules = [bats]}
		)
		attach(MapGenStreamer.new(), generator, {load_radius = 0})
		generator.generate()
		generators.append(generator)
	host = generators[0]
	guest = generators[1]
	await frames(2)
	await connect_by_enet(host, guest)
	await check_bats_follow(3)
	host.generate()
	guest.generate()
	await frames(2)
	await check_bats_follow(3)


func test_a_multiplayer_spawner_still_copies_the_instances():
	var path := "user://spawned_bat.tscn"
	ResourceSaver.save(bat_scene(), path)
	set_up({spawn_rules = [Fixtures.rule({count = 2, scene = load(path)})]})
	guest.spawn_rules = []
	for generator in [host, guest]:
		var spawner := MultiplayerSpawner.new()
		spawner.add_spawnable_scene(path)
		attach(spawner, generator, {name = "Spawner", spawn_path = ^".."})
	await connect_by_enet(host, guest)
	host.generate()
	await check_bats_follow(2)
	DirAccess.remove_absolute(path)
