extends "res://support/streamer_case.gd"
## What a script can do alike with a map and with an endless world. Each test runs on both.

## It lies across the corner of four chunks.
const HALL := Rect2i(SIZE - 4, SIZE - 2, 8, 4)
const REPORTER := """extends Node2D
var spawn_on_ready: GeneratedSpawn
func _ready():
	spawn_on_ready = MapGenerator.spawn_of(self)
"""

## The GeneratedMap or the streamer.
var level: Object
## The node that saves, loads and sends deltas: the generator or the streamer.
var holder: Node
var deltas := []


## Calls `test` with a map, and then with a world.
func on_both(test: Callable, settings := {}) -> void:
	var scene := Fixtures.pack(Node2D.new(), REPORTER)
	var usual := {
		algorithm = MapGenerator.ALGORITHM_CAVES,
		map_width = 2 * SIZE,
		map_height = 2 * SIZE,
		spawn_rules = [Fixtures.rule({rule_name = "coin", count = 3, scene = scene})],
		map_features = [Fixtures.feature("rubble", {coverage = 0.0, move_cost = 7})],
	}
	for is_endless in [false, true]:
		generator = Fixtures.with(MapGenerator.new(), settings.merged(usual))
		if is_endless:
			add_streamer()
		add_child(generator)
		holder = streamer if is_endless else generator
		await settle()
		deltas.clear()
		holder.delta_ready.connect(deltas.append)
		await test.call()
		generator.free()


func settle() -> void:
	await frames(3)
	level = generator.get_map() if holder == generator else holder


func dig_hall() -> void:
	for cell in cells_in(HALL.grow(1)):
		var is_inside := HALL.has_point(cell)
		level.set_cell(cell, GeneratedMap.CELL_FLOOR if is_inside else GeneratedMap.CELL_WALL)


func test_paths_go_by_costs_and_edits():
	await on_both(check_paths)


func check_paths():
	dig_hall()
	var from := HALL.position
	var to := from + Vector2i(7, 0)
	var middle := from + Vector2i(4, 0)
	check_equal(level.find_path(from, to), cells_in(Rect2i(from, Vector2i(8, 1))))
	check_equal(level.find_path(from, to, false, [middle]).size(), 10)
	check_equal(level.find_path(from, HALL.end - Vector2i.ONE, true).size(), 8)
	check_equal(level.set_feature(middle, &"rubble"), OK)
	check(middle not in level.find_path(from, to))
	var costs := [from, middle, from + Vector2i.UP, Vector2i.MIN].map(level.get_move_cost)
	check_equal(costs, [1, 7, -1, -1])
	check_equal(level.find_path(from, Vector2i.MAX), [])


func test_sight_ends_at_walls():
	await on_both(check_sight)


func check_sight():
	dig_hall()
	var from := HALL.position
	var to := from + Vector2i(7, 0)
	check_equal(level.compute_fov(from, 99), cells_in(HALL.grow(1)))
	check(level.has_line_of_sight(from, to))
	level.set_cell(from + Vector2i(4, 0), GeneratedMap.CELL_WALL)
	check(not level.has_line_of_sight(from, to))
	check_equal(level.compute_fov(Vector2i.MIN, 5), [])
	check_equal(level.get_lock_at(from), null)


func test_an_edit_that_changes_nothing_sends_no_delta():
	await on_both(check_repeated_edits)


func check_repeated_edits():
	var ids := coins().keys()
	for turn in 10:
		check_equal(level.set_spawn_state(ids[0], "open"), OK)
		check_equal(level.remove_spawn(ids[1]), OK)
		dig_hall()
		await frames(2)
	check_equal(deltas.size(), 1)


func test_a_guest_and_a_save_get_every_edit():
	await on_both(check_deltas_and_saves)


func check_deltas_and_saves():
	var ids := coins().keys()
	var fresh: String = holder.save_state()
	dig_hall()
	level.set_feature(HALL.position, &"rubble")
	level.set_spawn_state(ids[0], "open")
	level.remove_spawn(ids[1])
	await frames(2)
	var played: String = holder.save_state()

	check_equal(holder.load_state(fresh), OK)
	await settle()
	check(ids[1] in coins())
	check_equal(holder.apply_delta(deltas[0]), OK)
	await frames(2)
	check_equal([holder.save_state(), deltas.size()], [played, 1])

	check_equal(holder.load_state(played), OK)
	await settle()
	check_equal(level.get_feature(HALL.position), &"rubble")
	check_equal(level.get_spawn_state(ids[0]), "open")
	check(ids[0] in coins() and ids[1] not in coins())


func test_an_instance_has_its_spawn_when_it_is_ready():
	await on_both(check_spawn_of)


func check_spawn_of():
	check(coins().size() >= 3)
	for id in coins():
		var coin: Node2D = coins()[id]
		var spawn: GeneratedSpawn = coin.spawn_on_ready
		var cell: Vector2i = holder.global_to_cell(coin.global_position)
		check_equal([spawn.id, spawn.rule_name, spawn.cell], [id, "coin", cell])
		check_equal([spawn.lock_id, spawn.marker, spawn.rect], [-1, "", Rect2i(cell, Vector2i.ONE)])
	for own_meta in [null, 5, {id = 5}]:
		generator.set_meta("spawn", own_meta)
		check_equal(MapGenerator.spawn_of(generator), null)
	check_equal(MapGenerator.spawn_of(null), null)


# Each warning must be logged, so these have a test for the map and one for the world.
func test_a_map_warns_of_a_misspelt_role():
	await misspell_role(false)


func test_a_world_warns_of_a_misspelt_role():
	await misspell_role(true)


func test_a_loaded_map_warns_of_a_missing_feature():
	await load_without_feature(false)


func test_a_loaded_world_warns_of_a_missing_feature():
	await load_without_feature(true)


func start(is_endless: bool, settings: Dictionary) -> void:
	if is_endless:
		set_up(settings)
	else:
		generator = Fixtures.generator(self, settings)
		generator.generate()
	holder = streamer if is_endless else generator
	await settle()


func misspell_role(is_endless: bool) -> void:
	expect_logged('no prefab matches its room_role "vualt"')
	await start(is_endless, {spawn_rules = [Fixtures.rule({room_role = "vualt"})]})


func load_without_feature(is_endless: bool) -> void:
	await start(is_endless, {map_features = [Fixtures.feature("grass", {feature_name = "moss"})]})
	var save: String = holder.save_state()
	generator.map_features = []
	expect_logged('has the feature "moss"')
	check_equal(holder.load_state(save), OK)


func test_a_worlds_searches_keep_to_the_loaded_chunks():
	set_up()
	streamer.load_now()
	var row := Rect2i(2 * SIZE - 3, 5, 6, 1)
	for cell in cells_in(row):
		streamer.set_cell(cell, GeneratedMap.CELL_FLOOR)
	var beyond := row.end - Vector2i.ONE
	check_equal(streamer.find_path(row.position, beyond), [])
	check(not streamer.has_line_of_sight(row.position, beyond))
	jump_to(Vector2i(1, 0))
	check_equal(streamer.find_path(row.position, beyond), cells_in(row))
	check(streamer.has_line_of_sight(row.position, beyond))


func test_a_lock_is_found_by_any_of_its_doors():
	var map := Fixtures.generator(self, {lock_count = 2, corridor_width = 2}).build()
	var ids := {}
	for lock in map.get_locks():
		for door in lock.doors:
			ids[door] = lock.id
	check(ids.size() >= 4)
	map.unlock(0)
	for door in map.get_doors():
		var lock := map.get_lock_at(door)
		check_equal(lock.id if lock else -1, ids.get(door, -1))
		check(not lock or lock.locked == (lock.id == 1))


func test_a_doors_spawn_has_its_doorway():
	var scene := Fixtures.pack(Node2D.new())
	var placement := MapGenSpawnRule.PLACE_DOORWAY
	var doors := Fixtures.rule({placement = placement, count = -1, scene = scene})
	await start(false, {corridor_width = 2, spawn_rules = [doors]})
	check(level.get_spawns().size() > 10)
	for listed in level.get_spawns():
		var spawn := MapGenerator.spawn_of(coins()[listed.id])
		check(spawn.rect in level.get_doorways() and spawn.rect == listed.rect)
		check_equal(spawn.is_upright, listed.is_upright)
		check(spawn.rect.get_area() == 1 or spawn.is_upright == (spawn.rect.size.y > 1))
