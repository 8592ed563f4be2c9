extends "res://support/streamer_case.gd"
## Spawn rules that paint tiles, the floors of room kinds, and the ready-made kinds.

const KINDS := "res://addons/map_generator/room_kinds/"
const FRONT := Vector2i(5, 0)
const SIDE := Vector2i(6, 0)


func ready_made() -> Array[MapGenRoomKind]:
	var kinds: Array[MapGenRoomKind] = []
	for file in DirAccess.get_files_at(KINDS):
		kinds.append(load(KINDS + file))
	return kinds


func painter(properties := {}) -> MapGenSpawnRule:
	var usual := {
		rule_name = "piece",
		count = 6,
		tile_set = Fixtures.tile_set(),
		brush = Fixtures.brush([FRONT]),
		footprint = Vector2i(2, 1),
		placement = MapGenSpawnRule.PLACE_BY_WALL,
		blocks_movement = true,
	}
	return Fixtures.rule(properties.merged(usual))


func generate_with(properties: Dictionary, tile_set: TileSet = null) -> GeneratedMap:
	generator = Fixtures.generator(self, properties, tile_set)
	check_equal(generator.generate(), OK)
	return generator.get_map()


## The tiles from this TileSet, as [atlas coords, alternative] by their global positions.
func painted(tile_set: TileSet, node: Node = generator, found := {}) -> Dictionary:
	if node is TileMapLayer and node.tile_set == tile_set:
		for at in node.get_used_cells():
			var tile := [node.get_cell_atlas_coords(at), node.get_cell_alternative_tile(at)]
			found[node.to_global(node.map_to_local(at))] = tile
	for child in node.get_children(true):
		painted(tile_set, child, found)
	return found


func positions_of(spawns: Array, mapper: Node = generator) -> Array:
	var positions := []
	for spawn: GeneratedSpawn in spawns:
		positions.append_array(cells_in(spawn.rect).map(mapper.cell_to_global))
	return Fixtures.sorted(positions)


func check_painted(rule: MapGenSpawnRule, spawns: Array) -> void:
	check_equal(Fixtures.sorted(painted(rule.tile_set).keys()), positions_of(spawns))


func test_tiles_fill_the_footprint_collide_and_go_with_their_spawn():
	var rule := painter()
	var map := generate_with({spawn_rules = [rule]})
	check_equal(map.get_spawns().size(), 6)
	check_painted(rule, map.get_spawns())
	var spawn := map.get_spawns()[0]
	var place := generator.cell_to_global(spawn.cell)
	await physics_frames(2)
	check(Fixtures.is_solid_at(generator, place))

	map.remove_spawn(spawn.id)
	await physics_frames(3)
	check(not Fixtures.is_solid_at(generator, place))
	check_painted(rule, map.get_spawns())
	var before := Fixtures.tiles_of(generator)
	check_equal(generator.load_state(generator.save_state()), OK)
	await frames(2)
	check_equal(Fixtures.tiles_of(generator), before)


func test_side_art_faces_right_and_is_mirrored_for_left():
	var brush := Fixtures.brush([FRONT])
	brush.side_coords = [SIDE]
	var rule := painter({brush = brush, count = -1})
	var map := generate_with({spawn_rules = [rule]})
	var found := painted(rule.tile_set)
	var expected := {
		Vector2i.UP: [FRONT, 0],
		Vector2i.DOWN: [FRONT, 0],
		Vector2i.RIGHT: [SIDE, 0],
		Vector2i.LEFT: [SIDE, TileSetAtlasSource.TRANSFORM_FLIP_H],
	}
	for spawn in map.get_spawns():
		check_equal(found[generator.cell_to_global(spawn.cell)], expected[spawn.facing])


func test_each_facing_gets_the_pattern_of_its_width():
	var rule := painter({count = 20})
	for step in [Vector2i.RIGHT, Vector2i.DOWN]:
		var pattern := TileMapPattern.new()
		pattern.set_cell(Vector2i.ZERO, 0, FRONT, 0)
		pattern.set_cell(step, 0, SIDE, 0)
		rule.tile_set.add_pattern(pattern)
	rule.brush.mode = MapGenBrush.MODE_PATTERN
	rule.brush.patterns = [0, 1]
	var map := generate_with({spawn_rules = [rule]})
	check_painted(rule, map.get_spawns())


func test_a_tall_pattern_stands_on_its_footprint_and_goes_whole():
	var rule := painter({footprint = Vector2i.ONE, count = 1})
	var pattern := TileMapPattern.new()
	pattern.set_cell(Vector2i.ZERO, 0, SIDE, 0)
	pattern.set_cell(Vector2i.DOWN, 0, FRONT, 0)
	rule.tile_set.add_pattern(pattern)
	rule.brush.mode = MapGenBrush.MODE_PATTERN
	rule.brush.patterns = [0]
	var map := generate_with({spawn_rules = [rule]})
	var spawn := map.get_spawns()[0]
	var foot := generator.cell_to_global(spawn.cell)
	check_equal(painted(rule.tile_set), {foot: [FRONT, 0], foot - Vector2(0, 16): [SIDE, 0]})
	map.remove_spawn(spawn.id)
	check_equal(painted(rule.tile_set), {})


func test_ready_made_pieces_are_centred_scaled_and_stop_what_walls_stop():
	var own := Fixtures.tile_set({tile_size = Vector2i(32, 32)})
	own.set_physics_layer_collision_layer(0, 4)
	var theme := plain_theme(own)
	var kinds := ready_made()
	var map := generate_with({room_kinds = kinds, theme = theme}, own)
	var found := painted(kinds[0].tile_set)
	await physics_frames(2)
	for spawn in map.get_spawns():
		var first := generator.cell_to_global(spawn.rect.position)
		var middle := (first + generator.cell_to_global(spawn.rect.end - Vector2i.ONE)) / 2
		check(middle in found, spawn.rule_name)
		var query := PhysicsPointQueryParameters2D.new()
		query.position = first + Vector2(3, 1)
		query.collision_mask = 4
		var is_hit := not (
			get_viewport().world_2d.direct_space_state.intersect_point(query).is_empty()
		)
		check_equal(is_hit, map.get_move_cost(spawn.rect.position) == -1)


func test_a_kinds_floor_covers_its_rooms_and_nothing_else():
	var settings := {role = "hall", max_count = 2, tile_set = Fixtures.tile_set()}
	var kind: MapGenRoomKind = Fixtures.with(MapGenRoomKind.new(), settings)
	kind.floor = Fixtures.brush([FRONT])
	var map := generate_with({room_kinds = [kind]})
	var expected := []
	for room in map.get_rooms().filter(func(it): return it.role == &"hall"):
		expected.append_array(cells_in(room.rect).map(generator.cell_to_global))
	check(expected.size() > 0)
	check_equal(Fixtures.sorted(painted(kind.tile_set).keys()), Fixtures.sorted(expected))


func test_the_tiles_of_a_waiting_rule_appear_on_entry():
	var rule := painter({waits_for_entry = true, holds_room = false})
	var map := generate_with({spawn_rules = [rule]})
	var player: Node2D = attach(Node2D.new(), self, {position = Vector2(-99, -99)})
	attach(MapGenRoomTracker.new(), generator, {viewer = player})
	check_painted(rule, [])
	var room := map.get_rooms()[map.get_spawns()[0].room_id]
	player.global_position = generator.cell_to_global(room.center)
	await frames(4)
	check_painted(rule, map.get_spawns().filter(func(it): return it.room_id == room.id))


func test_the_tiles_of_a_reward_appear_in_a_room_with_no_enemy():
	var rule := painter({waits_for_clear = true, count = 1})
	var map := generate_with({spawn_rules = [rule]})
	var player: Node2D = attach(Node2D.new(), self, {position = Vector2(-99, -99)})
	attach(MapGenRoomTracker.new(), generator, {viewer = player})
	check_painted(rule, [])
	var room := map.get_rooms()[map.get_spawns()[0].room_id]
	player.global_position = generator.cell_to_global(room.center)
	await frames(4)
	check_painted(rule, map.get_spawns())


func test_a_delta_removes_a_guests_tiles():
	var rule := painter()
	generate_with({spawn_rules = [rule]})
	var host := generator
	var map := generate_with({spawn_rules = [rule]})
	host.delta_ready.connect(generator.apply_delta)
	host.get_map().remove_spawn(map.get_spawns()[0].id)
	await frames(3)
	check_equal(generator.get_map().get_spawns().size(), 5)
	check_painted(rule, generator.get_map().get_spawns())


func test_pieces_sort_with_y_sorted_walls():
	var rule := painter()
	var walls := Fixtures.layer(self)
	walls.y_sort_enabled = true
	generate_with({spawn_rules = [rule], wall_layer = walls})
	var layers := walls.get_children(true).filter(func(it): return it.tile_set == rule.tile_set)
	check(layers.size() == 1 and layers[0].y_sort_enabled)


func test_a_paint_radius_and_slices_paint_the_same():
	var kinds := ready_made()
	generate_with({room_kinds = kinds})
	var whole := painted(kinds[0].tile_set)
	generator.generate_async()
	await generator.map_generation_completed
	await frames(2)
	check_equal(painted(kinds[0].tile_set), whole)
	generator.paint_radius = 100
	generator.generate()
	check(await until(func(): return painted(kinds[0].tile_set) == whole))


func test_a_world_paints_its_pieces_and_keeps_them_removed():
	var rule := painter({count = 2})
	set_up({algorithm = MapGenerator.ALGORITHM_ROOMS, spawn_rules = [rule]})
	await frames(2)
	jump_to(Vector2i.ZERO)
	var before := painted(rule.tile_set).size()
	check(before > 18)
	streamer.remove_spawn(streamer.get_chunk(Vector2i.ZERO).get_spawns()[0].id)
	check_equal(painted(rule.tile_set).size(), before - 2)
	jump_to(Vector2i(9, 9))
	jump_to(Vector2i.ZERO)
	await frames(30)
	check_equal(painted(rule.tile_set).size(), before - 2)


func test_a_wrong_tile_is_an_error_that_names_the_rule():
	var rule := painter({brush = Fixtures.brush([Vector2i(40, 40)])})
	generator = Fixtures.generator(self, {spawn_rules = [rule]})
	expect_logged('"piece"')
	check(generator.generate() != OK)


func test_the_twelve_kinds_furnish_most_rooms_in_many_ways():
	var kinds := ready_made()
	check_equal(kinds.size(), 12)
	var solid := {}
	for kind in kinds:
		for rule in kind.spawn_rules:
			solid[[kind.role, rule.rule_name]] = rule.blocks_movement
	generator = Fixtures.with(MapGenerator.new(), {generate_on_ready = false, room_kinds = kinds})
	add_child(generator)
	for algorithm in [MapGenerator.ALGORITHM_ROOMS, MapGenerator.ALGORITHM_ACCRETION]:
		generator.algorithm = algorithm
		for each in 20:
			generator.seed = each
			var map := generator.build()
			check_equal(map.get_warnings(), PackedStringArray())
			var rooms := map.get_rooms()
			var furnished := rooms.filter(func(room): return room.role != &"")
			var roles := {}
			for room: GeneratedRoom in furnished:
				roles[room.role] = true
			var is_solid := func(spawn): return solid[[rooms[spawn.room_id].role, spawn.rule_name]]
			check(furnished.size() >= 0.7 * rooms.size())
			check(map.get_spawns().filter(is_solid).size() >= 3 * furnished.size())
			check(roles.size() >= 7)
