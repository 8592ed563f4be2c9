extends "res://support/streamer_case.gd"
## Room kinds, footprints and spawn tables, as a game sees them.

const WITNESS := """extends Node2D
var spawn: GeneratedSpawn
func _ready():
	spawn = MapGenerator.spawn_of(self)
"""


func witness(title: String) -> PackedScene:
	return Fixtures.pack(Fixtures.with(Node2D.new(), {name = title}), WITNESS)


func entry(properties: Dictionary) -> MapGenSpawnEntry:
	return Fixtures.with(MapGenSpawnEntry.new(), properties)


## Its rule has the same name in every kind.
func kind(role: String, properties := {}) -> MapGenRoomKind:
	var table := {
		rule_name = "table",
		scene = witness(role),
		placement = MapGenSpawnRule.PLACE_ROWS,
		footprint = Vector2i(3, 2),
		blocks_movement = true,
	}
	var usual := {role = role, spawn_rules = [Fixtures.rule(table)]}
	return Fixtures.with(MapGenRoomKind.new(), properties.merged(usual))


func pieces_under(parent: Node) -> Array:
	var nodes := parent.find_children("*", "Node2D", true, false)
	return nodes.filter(func(node): return node.has_meta("spawn"))


func test_a_piece_is_centred_on_its_footprint_and_never_rotated():
	generator = Fixtures.generator(self, {room_kinds = [kind("hall"), kind("study")]})
	check_equal(generator.generate(), OK)
	var map := generator.get_map()
	check(map.get_spawns().size() >= 4)
	check_equal(pieces_under(generator).size(), map.get_spawns().size())
	for node in pieces_under(generator):
		var spawn: GeneratedSpawn = node.spawn
		var first := generator.cell_to_global(spawn.rect.position)
		var last := generator.cell_to_global(spawn.rect.end - Vector2i.ONE)
		check_equal([node.global_position, node.rotation], [(first + last) / 2, 0.0])
		check_equal(spawn.rect.size, Vector2i(3, 2) if spawn.facing.x == 0 else Vector2i(2, 3))
		check_equal(spawn.rule_name, "table")
		check(node.name.begins_with(map.get_rooms()[spawn.room_id].role), node.name)
		var meta: Dictionary = node.get_meta("spawn")
		check_equal([meta.rect, meta.facing], [spawn.rect, spawn.facing])


func test_paths_and_navigation_go_round_a_footprint_until_it_is_removed():
	generator = Fixtures.generator(self, {room_kinds = [kind("hall")]})
	var navigation: MapGenNavigation = attach(MapGenNavigation.new(), generator)
	generator.generate()
	var map := generator.get_map()
	var table := map.get_spawns()[0]
	var cells := cells_in(table.rect)
	var is_open := func(cell): return is_on_mesh(generator.cell_to_global(cell))
	await navigation.navigation_ready
	check(cells.all(func(cell): return map.get_move_cost(cell) == -1))
	check(not cells.any(is_open))
	map.remove_spawn(table.id)
	check(cells.all(func(cell): return map.get_move_cost(cell) == 1))
	await navigation.navigation_ready
	check(cells.all(is_open))


func test_each_entry_has_its_scene_or_else_its_rules():
	var entries := [
		entry({entry_name = "ogre", scene = witness("ogre"), cost = 4, weight = 99, max_count = 1}),
		null,
		entry({entry_name = "rat", properties = {z_index = 2}}),
	]
	var fight := Fixtures.rule({count = 10, entries = entries, scene = witness("rat")})
	generator = Fixtures.generator(self, {spawn_rules = [fight]})
	generator.generate()
	var names := pieces_under(generator).map(func(node): return node.spawn.entry_name)
	check_equal([names.count("ogre"), names.count("rat")], [1, 6])
	for node in pieces_under(generator):
		check(node.name.begins_with(node.get_meta("spawn").entry_name), node.name)
		check_equal(node.z_index, 2 if node.spawn.entry_name == "rat" else 0)


func test_a_save_brings_back_the_furniture_that_was_left():
	generator = Fixtures.generator(self, {room_kinds = [kind("hall"), kind("study")]})
	generator.generate()
	generator.get_map().remove_spawn(generator.get_map().get_spawns()[0].id)
	var describe := func(spawn): return [spawn.id, spawn.rect, spawn.facing]
	var before := generator.get_map().get_spawns().map(describe)
	var other := Fixtures.generator(self, {room_kinds = [kind("study"), kind("hall")], seed = 99})
	check_equal(other.load_state(generator.save_state()), OK)
	check_equal(other.get_map().get_spawns().map(describe), before)
	check_equal(pieces_under(other).size(), before.size())


func test_an_endless_world_is_furnished_in_world_cells():
	set_up({room_kinds = [kind("hall")], spawn_rules = []})
	await jump_to(Vector2i(3, -2))
	await until(func(): return not pieces_under(self).is_empty())
	for node in pieces_under(self):
		check(cells_in(node.spawn.rect).all(func(cell): return streamer.get_move_cost(cell) < 0))
		check(node.spawn.rect.has_point(generator.global_to_cell(node.global_position)))


func test_messages_name_the_resource():
	var chair := {rule_name = "chair", placement = MapGenSpawnRule.PLACE_BESIDE, beside_rule = "x"}
	generator = Fixtures.generator(self, {room_kinds = [kind("hall")]})
	generator.room_kinds[0].spawn_rules.append(Fixtures.rule(chair))
	expect_logged('beside_rule of spawn rule "hall/chair" is "x"')
	check(generator.generate() != OK)
	generator.room_kinds = [kind("hall", {placement = MapGenRoomKind.PLACE_EXIT, min_count = 2})]
	expect_logged('Room kind "hall" found only 1 of the 2 rooms')
	check_equal(generator.generate(), OK)
