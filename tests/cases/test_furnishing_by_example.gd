extends "res://support/streamer_case.gd"
## Rooms that are furnished like a kind's example, as a game sees them.

const DrawnLevels := preload("res://support/drawn_levels.gd")
const FurnishedRoom := preload("res://support/furnished_room.gd")

const LARGE_ROOMS := {map_width = 64, map_height = 48, room_min_size = 8, room_max_size = 14}
const SHELF := "Things_0_3_5"
const TABLE := "Things_0_4_5"
const CHAIR := "Things_0_3_6"


func furnished(properties := {}) -> MapGenerator:
	var usual := LARGE_ROOMS.merged({room_kinds = [FurnishedRoom.kind()]})
	return Fixtures.generator(self, properties.merged(usual))


func named(map: GeneratedMap, title: String) -> Array:
	return map.get_spawns().filter(func(spawn): return spawn.rule_name == title)


func describe(map: GeneratedMap) -> Array:
	return map.get_spawns().map(func(spawn): return [spawn.id, spawn.rule_name, spawn.rect])


func pieces_under(parent: Node) -> Array:
	var nodes := parent.find_children("*", "Node2D", true, false)
	return nodes.filter(func(it): return it.has_meta("spawn") and not it.is_queued_for_deletion())


func test_things_keep_their_places_and_their_company():
	generator = furnished()
	check_equal(generator.generate(), OK)
	var map := generator.get_map()
	var tables := named(map, TABLE)
	check(tables.size() >= 3)
	check(named(map, SHELF).size() >= 3 * tables.size())
	check_equal(named(map, "Player"), [])
	for shelf in named(map, SHELF):
		check(not map.is_walkable(shelf.cell + Vector2i.UP))
	var chairs := named(map, CHAIR).map(func(spawn): return spawn.cell)
	var candles := named(map, "Candle").map(func(spawn): return spawn.cell)
	check_equal([chairs.size(), candles.size()], [2 * tables.size(), tables.size()])
	for table in tables:
		var corner: Vector2i = table.rect.position
		check_equal(table.rect.size, Vector2i(2, 1))
		check(corner in candles)
		check(corner + Vector2i.LEFT in chairs and corner + Vector2i(2, 0) in chairs)


func test_a_node_keeps_its_script_its_properties_and_its_offset():
	generator = furnished()
	generator.generate()
	var chests := get_tree().get_nodes_in_group("loot")
	check(chests.size() >= 3)
	for chest in chests:
		var cell: Vector2i = chest.spawn.cell
		check_equal([chest.gold, chest.rotation, chest.get_child_count()], [7, 0.0, 2])
		check_equal(chest.global_position, generator.cell_to_global(cell) + Vector2(2, 0))


func test_tiles_keep_their_layers_look_and_collide_until_they_are_removed():
	generator = furnished()
	generator.generate()
	var is_table := func(node): return MapGenerator.spawn_of(node).rule_name == TABLE
	var table: Node2D = pieces_under(generator).filter(is_table)[0]
	var spawn := MapGenerator.spawn_of(table)
	var layer: TileMapLayer = table.get_node("Tiles")
	var middle := generator.cell_to_global(spawn.rect.position)
	check_equal([layer.modulate, layer.y_sort_enabled], [Color.GRAY, true])
	check_equal(DrawnLevels.letter_at(layer, layer.local_to_map(layer.to_local(middle))), "T")
	await physics_frames(2)
	check(Fixtures.is_solid_at(self, middle))
	generator.get_map().remove_spawn(spawn.id)
	await physics_frames(2)
	check(not Fixtures.is_solid_at(self, middle))


func test_a_save_has_the_furniture_with_or_without_the_example():
	generator = furnished()
	generator.generate()
	var map := generator.get_map()
	map.remove_spawn(named(map, "Chest")[0].id)
	var other := furnished()
	check_equal(other.load_state(generator.save_state()), OK)
	check_equal(pieces_under(other).size(), map.get_spawns().size())
	var bare := Fixtures.generator(self)
	check_equal(bare.load_state(generator.save_state()), OK)
	check_equal(describe(bare.get_map()), describe(map))


func test_a_flow_and_a_worker_are_furnished():
	var kinds := [FurnishedRoom.kind({role = "combat"})]
	generator = Fixtures.generator(
		self,
		{
			algorithm = MapGenerator.ALGORITHM_FLOW,
			room_kinds = kinds,
			map_width = 90,
			map_height = 90
		}
	)
	check_equal(generator.generate(), OK)
	var expected := describe(generator.get_map())
	check(not expected.is_empty())
	generator.generate_async()
	await until(func(): return not generator.is_generating())
	check_equal(describe(generator.get_map()), expected)


func test_an_endless_world_is_furnished_by_example():
	set_up({room_kinds = [FurnishedRoom.kind()]})
	await jump_to(Vector2i(-3, 2))
	var chests := get_tree().get_nodes_in_group("loot")
	check(not chests.is_empty())
	for chest in chests:
		check_equal(
			chest.global_position, streamer.cell_to_global(chest.spawn.cell) + Vector2(2, 0)
		)


func test_an_unusable_example_is_told_by_its_kind():
	var no_room := Fixtures.pack(DrawnLevels.level(["####"], "#"))
	for example in [no_room, Fixtures.pack(Node2D.new())]:
		expect_logged('room kind "den"')
		check(furnished({room_kinds = [FurnishedRoom.kind({example = example})]}).generate() != OK)
	expect_logged('room kind "den" has no furniture')
	var bare := FurnishedRoom.kind({example = FurnishedRoom.scene(false)})
	check_equal(furnished({room_kinds = [bare]}).generate(), OK)


func test_an_instance_keeps_its_changes_and_its_own_connections():
	var lamp := Fixtures.with(Node2D.new(), {name = "Lamp"}) as Node2D
	lamp.add_child(Fixtures.with(Timer.new(), {name = "Timer", wait_time = 5.0}))
	var source := "extends Node2D\n@export var fuel := 1\n@export var friend: Node\n"
	ResourceSaver.save(Fixtures.pack(lamp, source), "user://lamp.tscn")
	var room := FurnishedRoom.scene(false).instantiate()
	var folder := Fixtures.with(Node2D.new(), {name = "Props"}) as Node2D
	lamp = load("user://lamp.tscn").instantiate()
	room.add_child(folder)
	folder.add_child(lamp)
	folder.owner = room
	lamp.owner = room
	Fixtures.with(lamp, {position = Vector2(88, 72), fuel = 9, friend = folder})
	lamp.add_to_group("lamps", true)
	lamp.renamed.connect(lamp.hide, CONNECT_PERSIST)
	lamp.renamed.connect(room.hide, CONNECT_PERSIST)
	var example := PackedScene.new()
	example.pack(room)
	room.free()
	generator = furnished({room_kinds = [FurnishedRoom.kind({example = example})]})
	check_equal(generator.generate(), OK)
	DirAccess.remove_absolute("user://lamp.tscn")
	var lamps := get_tree().get_nodes_in_group("lamps")
	check(not lamps.is_empty())
	for node in lamps:
		check(not node.friend)
		check_equal([node.fuel, node.get_node("Timer").wait_time], [9, 5.0])
		check_equal(node.renamed.get_connections().size(), 1)
		check(node.renamed.is_connected(node.hide))


func test_the_middle_stays_the_middle_and_a_run_grows_with_its_wall():
	generator = furnished({room_min_size = 14, room_shapes = 1})
	generator.generate()
	var map := generator.get_map()
	var is_centred := func(table):
		return table.rect.get_center().x == map.get_rooms()[table.room_id].rect.get_center().x
	check(2 * named(map, TABLE).filter(is_centred).size() >= map.get_rooms().size())
	check(named(map, SHELF).size() > 10 * map.get_rooms().size())
