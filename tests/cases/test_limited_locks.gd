extends "res://support/test_case.gd"
## Locks that suit a game's own doors: their limits, PLACE_LOCK and the signal lock_opened.

const Make := preload("res://support/fixtures.gd")
const Manual := preload("res://support/manual.gd")

var opened := []


func locked_level(settings := {}) -> MapGenerator:
	var usual := {
		lock_count = 2, lock_doorways = 1, map_width = 70, map_height = 60, max_rooms = 12
	}
	var generator := Make.generator(self, usual.merged(settings, true))
	generator.lock_opened.connect(func(id): opened.append(id))
	opened.clear()
	check_equal(generator.generate(), OK)
	return generator


func with_box(node: CollisionObject2D, side: float) -> CollisionObject2D:
	var shape := CollisionShape2D.new()
	shape.shape = Make.with(RectangleShape2D.new(), {size = Vector2(side, side)})
	node.add_child(shape)
	shape.owner = node
	return node


func test_each_lock_has_one_doorway_that_is_met_from_below():
	var doors := Make.rule({placement = MapGenSpawnRule.PLACE_LOCK, count = -1})
	var settings := {lock_sides = GeneratedRoom.DOOR_UP, spawn_rules = [doors]}
	for algorithm in Make.indoor_algorithms():
		var more := {algorithm = algorithm, map_width = 100, map_height = 100}
		var map := locked_level(settings.merged(more)).get_map()
		var keyed := map.get_locks().filter(func(lock): return not lock.is_shortcut)
		check_equal([keyed.size(), map.get_spawns().size()], [2, map.get_locks().size()])
		for lock in keyed:
			check_equal(lock.doors.size(), 1)
			check(not map.find_path(map.get_start(), lock.doors[0] + Vector2i.DOWN).is_empty())
			check(map.find_path(map.get_start(), lock.doors[0] + Vector2i.UP).is_empty())
			map.unlock(lock.id)
		check(not map.find_path(map.get_start(), map.get_exit()).is_empty())


func test_a_lock_is_announced_once_and_not_by_loading():
	var generator := locked_level({lock_sides = GeneratedRoom.DOOR_LEFT})
	var fingerprint := generator.get_map().get_fingerprint()
	generator.get_map().unlock(1)
	check_equal(opened, [1])
	generator.get_map().unlock(1)
	var text := generator.save_state()
	generator.lock_sides = 15
	check_equal(generator.load_state(text), OK)
	check_equal(generator.get_map().get_fingerprint(), fingerprint)
	generator.get_map().unlock(0)
	await frames(2)
	check_equal(opened, [1, 0])


func test_a_guest_hears_of_each_lock_in_a_delta():
	var host := locked_level()
	var guest := locked_level()
	var heard := []
	guest.lock_opened.connect(func(id): heard.append(id))
	host.delta_ready.connect(guest.apply_delta)
	host.get_map().unlock(0)
	host.get_map().unlock(1)
	await frames(3)
	check_equal(heard, [0, 1])


func test_a_lock_of_a_sealed_room_is_announced():
	var map := locked_level().get_map()
	for room in map.get_rooms():
		map.set_room_sealed(room.id, true)
	check_equal(opened, [])
	map.unlock(0)
	check_equal(opened, [0])


func test_a_handler_may_open_another_lock_or_make_a_new_map():
	var generator := locked_level()
	var answer := func(id: int) -> void:
		if id == 0:
			generator.get_map().unlock(1)
		else:
			generator.generate()
	generator.lock_opened.connect(answer)
	generator.get_map().unlock(0)
	await frames(2)
	check_equal(opened, [0, 1])
	check(generator.get_map().get_locks()[0].locked)


func test_the_manuals_door_uses_up_one_key():
	var source := Manual.source("reference/locks.md", "A door that uses up its key")
	var scene := Make.pack(with_box(Area2D.new(), 24), source)
	var doors := Make.rule({placement = MapGenSpawnRule.PLACE_LOCK, count = -1, scene = scene})
	var generator := locked_level({spawn_rules = [doors]})
	var map := generator.get_map()
	var player = with_box(Make.script("extends CharacterBody2D\nvar keys := 1").new(), 8)
	player.position = generator.cell_to_global(map.get_start())
	add_child(player)
	for lock in map.get_locks():
		player.position = generator.cell_to_global(lock.doors[0])
		await physics_frames(4)
	check_equal([opened, player.keys, map.get_spawns().size()], [[0], 0, 1])


func test_bad_limits_are_refused_by_name():
	var generator := Make.generator(self, {lock_sides = 0})
	expect_logged("lock_sides")
	check(generator.generate() != OK)
