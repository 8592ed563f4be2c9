extends "res://support/companion_case.gd"
## The examples of sketches in the manual do what it says of them.

const IslandSketch := preload("res://support/island_sketch.gd")
const Manual := preload("res://support/manual.gd")

const SKETCHES := ["A maze", "A mask from an image"]


func example(heading: String) -> GDScript:
	return Fixtures.script(source(heading))


func source(heading: String) -> String:
	return Manual.source("sketches.md" if heading == "A maze" else "reference/sketch.md", heading)


## The released manual had this script, so games may have it too.
func released_grid_script() -> GDScript:
	return Fixtures.script(
		FileAccess.get_file_as_string("res://fixtures/released_grid_script.gd.txt")
	)


func walkable_cells(map: GeneratedMap) -> Array:
	return cells_in(Rect2i(Vector2i.ZERO, map.get_size())).filter(map.is_walkable)


func is_connected_map(map: GeneratedMap) -> bool:
	var distances := map.get_distance_map([map.get_start()])
	var width := map.get_size().x
	return walkable_cells(map).all(func(cell): return distances[cell.y * width + cell.x] >= 0)


## Whether each cell of the map, and nothing else, has its item on the GridMap.
func grid_matches(scene: Node3D) -> bool:
	var map: GeneratedMap = scene.map
	var on_grid := func(item: int) -> Array:
		var cells: Array = scene.grid.get_used_cells_by_item(item)
		return Fixtures.sorted(cells.map(func(cell): return Vector2i(cell.x, cell.z)))
	var walls := Fixtures.cells_of(map, [GeneratedMap.CELL_WALL])
	return (
		on_grid.call(0) == Fixtures.sorted(walkable_cells(map))
		and on_grid.call(1) == Fixtures.sorted(walls)
	)


func test_each_sketch_has_under_30_lines():
	for heading in SKETCHES:
		check(source(heading).strip_edges().split("\n").size() < 30, heading)


func test_the_maze_has_one_way_between_any_two_cells():
	var settings := {sketch = example("A maze").new(), map_width = 41, map_height = 31}
	var generator := Fixtures.generator(self, settings)
	var fingerprints := {}
	for number in 5:
		generator.seed = number
		var map := generator.build()
		var cells := walkable_cells(map)
		var right := cells.filter(func(cell): return map.is_walkable(cell + Vector2i.RIGHT))
		var down := cells.filter(func(cell): return map.is_walkable(cell + Vector2i.DOWN))
		check_equal([cells.size(), right.size() + down.size()], [2 * 20 * 15 - 1, 2 * 20 * 15 - 2])
		check(is_connected_map(map))
		check_equal([map.get_start(), map.get_warnings()], [Vector2i.ONE, PackedStringArray()])
		fingerprints[map.get_fingerprint()] = true
	check_equal(fingerprints.size(), 5)


func test_the_maze_has_dead_ends_and_can_be_locked():
	var chests := Fixtures.rule({placement = MapGenSpawnRule.PLACE_DEAD_END, count = 3})
	var settings := {sketch = example("A maze").new(), lock_count = 2, spawn_rules = [chests]}
	var generator := Fixtures.generator(self, settings)
	for number in 5:
		generator.seed = number
		check_equal(generator.generate(), OK)
		var map := generator.get_map()
		check_equal([map.get_locks().size(), map.get_spawns().size()], [2, 3])
		check(map.get_spawns().all(func(spawn): return map.is_walkable(spawn.cell)))
		for lock in map.get_locks():
			check(map.find_path(map.get_start(), map.get_exit()).is_empty())
			check(map.find_path(map.get_start(), lock.key_cell))
			map.unlock(lock.id)
		check(map.find_path(map.get_start(), map.get_exit()))


func test_the_island_lies_in_the_sea_behind_its_beach():
	var settings := {sketch = IslandSketch.new(), map_features = Manual.sea_and_beach()}
	var generator := Fixtures.generator(self, settings.merged({map_width = 64, map_height = 64}))
	var inside := Rect2i(1, 1, 62, 62)
	var rim := cells_in(inside).filter(func(cell): return not inside.grow(-1).has_point(cell))
	for number in 8:
		generator.seed = number
		check_equal(generator.generate(), OK)
		var map := generator.get_map()
		var land := walkable_cells(map)
		var coast := land.filter(func(cell): return map.get_feature(cell + Vector2i.UP) == &"sea")
		var beach := coast.filter(func(cell): return map.get_feature(cell) == &"beach")
		check(rim.all(func(cell): return map.get_feature(cell) == &"sea"))
		check(land.size() > 800 and beach.size() > coast.size() * 0.8, "seed %d" % number)
		check(is_connected_map(map))
		check(map.get_start() in land and map.get_exit() in land)


func test_the_mask_keeps_each_algorithm_to_its_light_part():
	var image := Image.create(32, 32, false, Image.FORMAT_RGB8)
	image.fill_rect(Rect2i(2, 2, 28, 28), Color.WHITE)
	image.fill_rect(Rect2i(12, 0, 8, 18), Color.BLACK)
	var sketch: MapGenSketch = example("A mask from an image").new()
	sketch.mask = image
	var generator := Fixtures.generator(self, {sketch = sketch, map_width = 96, map_height = 96})
	for algorithm in Fixtures.algorithms():
		if algorithm != MapGenerator.ALGORITHM_FLOW:
			generator.algorithm = algorithm
			var map := generator.build()
			var cells := walkable_cells(map)
			check(cells.size() > 100 and is_connected_map(map), "algorithm %d" % algorithm)
			check(cells.all(func(cell): return image.get_pixelv(cell / 3) == Color.WHITE))
	check_equal(sketch.mask.get_size(), Vector2i(32, 32))


func test_the_loop_shows_the_map_that_passed():
	seed(1)
	for turn in 3:
		var settings := {generate_on_ready = false, randomize_seed = true}
		var scene := Manual.scene(example("Choosing among maps"), settings)
		add_child(scene)
		var map: GeneratedMap = scene.generator.get_map()
		check(map.find_path(map.get_start(), map.get_exit()).size() >= 150)
		check_equal(scene.generator.build().get_fingerprint(), map.get_fingerprint())
		check(map.get_start() in Fixtures.tiles_of(scene, {}))


func test_the_3d_dungeon_is_dug_saved_and_loaded():
	var path := "user://dungeon_3d_%d.json" % OS.get_process_id()
	var scene := Manual.scene(released_grid_script(), {generate_on_ready = false})
	add_child(scene)
	var untouched: String = scene.map.to_ascii()
	check(grid_matches(scene))
	for x in range(1, 99):
		scene.dig(Vector2i(x, 1))
	scene.dig(Vector2i.ZERO)
	check(scene.map.to_ascii() != untouched and grid_matches(scene))
	scene.save_game(path)

	var other := Manual.scene(released_grid_script(), {generate_on_ready = false, seed = 9})
	add_child(other)
	other.load_game(path)
	DirAccess.remove_absolute(path)
	check_equal(other.map.to_ascii(), scene.map.to_ascii())
	check(grid_matches(other))
	other.dig(Vector2i(1, 2))
	check(other.map.is_walkable(Vector2i(1, 2)) and grid_matches(other))
	check_equal(Fixtures.tiles_of(self, {}), {}, "no 2D tiles")


func test_the_3d_dungeon_keeps_a_good_save_when_it_cannot_write_a_new_one():
	var path := "user://dungeon_3d_kept_%d.json" % OS.get_process_id()
	var scene := Manual.scene(released_grid_script(), {generate_on_ready = false})
	add_child(scene)
	check_equal([scene.save_game(path), scene.save_game(path)], [OK, OK])
	var good := FileAccess.get_file_as_string(path)
	scene.dig(Vector2i(1, 1))
	DirAccess.make_dir_absolute(path + ".new")
	check(scene.save_game(path) != OK)
	DirAccess.remove_absolute(path + ".new")
	scene.map = null
	check(scene.save_game(path) != OK)
	check_equal(FileAccess.get_file_as_string(path), good)
	DirAccess.remove_absolute(path)
