extends "res://support/test_case.gd"

const Fixtures := preload("res://support/fixtures.gd")
const ROCK := Color("14121c")


func overlay_on(properties := {}) -> MapGenOverlay:
	var generator := Fixtures.generator(self, properties)
	var overlay := MapGenOverlay.new()
	generator.add_child(overlay)
	generator.generate()
	return overlay


func cells_shown(overlay: MapGenOverlay, step: int) -> Array:
	var image := overlay.get_step_image(step)
	var cells := []
	for y in image.get_height():
		for x in image.get_width():
			if image.get_pixel(x, y).to_rgba32() != ROCK.to_rgba32():
				cells.append(Vector2i(x, y))
	return cells


func test_replay_shows_rooms_then_corridors_then_walls():
	var overlay := overlay_on({loop_ratio = 0.0, straighten_corridors = false})
	var map: GeneratedMap = overlay.get_parent().get_map()
	var rooms := map.get_rooms()
	var floors := []
	check_equal(cells_shown(overlay, 0), [])
	for room in rooms:
		floors += room.get_cells()
		check_equal(Fixtures.sorted(cells_shown(overlay, room.id + 1)), Fixtures.sorted(floors))
	var count := overlay.get_step_count()
	check_equal(count, rooms.size() + rooms.size() - 1 + 3, "rooms, corridors and closing steps")
	check_equal(cells_shown(overlay, count - 3), Fixtures.cells_of(map, [1, 3]))
	check_equal(cells_shown(overlay, count - 2), Fixtures.cells_of(map, [1, 2, 3]))


func test_every_algorithm_digs_in_each_step_and_ends_as_the_map():
	for algorithm in Fixtures.algorithms():
		var locks := int(algorithm in Fixtures.indoor_algorithms())
		var overlay := overlay_on({algorithm = algorithm, lock_count = locks, map_width = 64})
		var map: GeneratedMap = overlay.get_parent().get_map()
		var sizes := range(overlay.get_step_count() - 1).map(
			func(step): return cells_shown(overlay, step).size()
		)
		check(range(1, sizes.size()).all(func(i): return sizes[i] > sizes[i - 1]), str(sizes))
		check_equal(cells_shown(overlay, 1 << 40), Fixtures.cells_of(map, [1, 2, 3]))
		await frames()


func test_play_runs_through_the_steps_and_stops():
	var overlay := overlay_on()
	overlay.replay_duration = 1.0
	overlay.play()
	var seen := []
	await until(
		func():
			seen.append(overlay.step)
			return overlay.step == -1
	)
	seen.pop_back()
	check_equal(seen, Fixtures.sorted(seen))
	check(seen[0] == 0 and seen[-1] > 0 and seen[-1] <= overlay.get_step_count(), str(seen))

	overlay.play()
	overlay.step = 2
	await frames(3)
	check_equal(overlay.step, 2)


func test_it_follows_new_maps_and_outlives_its_generator():
	var generator := Fixtures.generator(self, {zones = [Fixtures.zone({}), Fixtures.zone({})]})
	var overlay: MapGenOverlay = Fixtures.with(MapGenOverlay.new(), {generator = generator})
	add_child(overlay)
	check_equal(overlay.get_step_count(), 0)
	generator.max_rooms = 2
	generator.generate()
	var few := overlay.get_step_count()
	await frames(2)
	generator.max_rooms = 4
	generator.generate()
	check(overlay.get_step_count() > few and few > 0)
	overlay.play()
	await frames(2)
	generator.free()
	await frames(2)
	check_equal(overlay.get_step_image(1), null)
