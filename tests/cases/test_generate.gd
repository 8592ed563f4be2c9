extends "res://support/test_case.gd"
## The main job: a map, on the right layers, from the right seed.

const Make := preload("res://support/fixtures.gd")
const OPEN := [GeneratedMap.CELL_FLOOR, GeneratedMap.CELL_DOOR]
const WALLS := [GeneratedMap.CELL_WALL]


func test_bare_node_shows_a_dungeon_whose_walls_collide():
	var generator := MapGenerator.new()
	var heard := Make.listen(generator)
	add_child(generator)
	var map := generator.get_map()
	check_equal(map.get_rooms().size(), 30)
	check_equal(heard, [], "signals wait for the end of the frame")
	await generator.map_generation_completed
	var painted := Make.sorted(Make.tiles_of(generator).keys())
	check_equal(painted, Make.sorted(Make.cells_of(map, OPEN + WALLS)))
	for wall in Make.cells_of(map, WALLS).slice(0, 2000, 100):
		check(Make.is_solid_at(self, generator.cell_to_global(wall)))
	check(not Make.is_solid_at(self, generator.cell_to_global(map.get_start())))
	check(not Make.is_solid_at(self, generator.cell_to_global(map.get_doors()[0])))
	check_equal(generator.get_child_count(), 0, "its layers are internal")


func test_generate_signals_before_it_returns():
	var generator := Make.generator(self)
	var heard := Make.listen(generator)
	check_equal(generator.generate(), OK)
	check_equal(heard, ["completed", OK])
	check_equal(generator.get_last_error(), "")
	check(not generator.is_generating())


func test_defaults_are_those_of_the_manual():
	var generator := MapGenerator.new()
	var expected := {
		seed = 0,
		randomize_seed = false,
		depth = 0,
		algorithm = 0,
		map_width = 100,
		map_height = 100,
		generate_on_ready = true,
		max_rooms = 30,
		rooms_per_depth = 0,
		room_min_size = 6,
		room_max_size = 12,
		room_shapes = 1,
		grid_room_size = Vector2i(13, 7),
		grid_branching = 0.5,
		corridor_style = 0,
		corridor_width = 1,
		straighten_corridors = true,
		loop_ratio = 0.15,
		place_doors = true,
		cave_fill = 0.45,
		cave_smoothing = 5,
		coverage = 0.35,
		growth_chance = 0.4,
		lock_count = 0,
		fill_solid = false,
		frame_budget_ms = 4,
		preview = true,
		regenerate_on_change = false,
		verbose = false,
	}
	for key in expected:
		check_equal(generator.get(key), expected[key], key)
	generator.free()


func test_one_layer_gets_floor_and_walls_by_their_collision():
	var tiles := Make.tile_set({}, 5)
	var source: TileSetAtlasSource = tiles.get_source(5)
	Make.make_solid(source.get_tile_data(Make.FLOOR, 0))
	var generator := Make.generator(self, {}, tiles)
	expect_logged("tile (0, 0) of source 5 as wall")
	generator.generate()
	var layer: TileMapLayer = generator.get_node("Layer")
	check_cells(layer.get_used_cells_by_id(5, Vector2i(2, 0)), generator, OPEN)
	check_cells(layer.get_used_cells_by_id(5, Vector2i(0, 0)), generator, WALLS)


func test_without_collision_the_first_two_tiles_are_floor_and_wall():
	var tiles := Make.tile_set()
	tiles.remove_physics_layer(0)
	expect_logged("tile (0, 0) of source 0 as floor and tile (1, 0) of source 0 as wall")
	var generator := Make.generator(self, {}, tiles)
	generator.generate()
	var layer: TileMapLayer = generator.get_node("Layer")
	check_cells(layer.get_used_cells_by_id(0, Vector2i(0, 0)), generator, OPEN)
	check_cells(layer.get_used_cells_by_id(0, Vector2i(1, 0)), generator, WALLS)


func test_two_layers_may_have_different_tile_sets():
	var floors := Make.layer(self, Make.tile_set({}, 1))
	var walls := Make.layer(self, Make.tile_set({}, 2))
	walls.set_cell(Vector2i(-5, -5), 2, Make.WALL)
	var generator := Make.generator(self, {floor_layer = floors, wall_layer = walls})
	generator.generate()
	check_cells(floors.get_used_cells_by_id(1, Make.FLOOR), generator, OPEN)
	check_equal(walls.get_cell_source_id(Vector2i(-5, -5)), 2, "it lies outside the map")
	walls.erase_cell(Vector2i(-5, -5))
	check_cells(walls.get_used_cells_by_id(2, Make.WALL), generator, WALLS)
	check_cells(floors.get_used_cells() + walls.get_used_cells(), generator, OPEN + WALLS)
	check_equal(generator.get_node("Layer").get_used_cells(), [])


func test_legacy_tile_map_is_painted():
	for tiles in [Make.tile_set(), null]:
		var generator: MapGenerator = Make.with(MapGenerator.new(), {generate_on_ready = false})
		var legacy: TileMap = Make.with(TileMap.new(), {tile_set = tiles})
		generator.add_child(legacy)
		add_child(generator)
		check_equal(generator.generate(), OK)
		check_cells(legacy.get_used_cells(0), generator, OPEN + WALLS)
		check(legacy.tile_set)
		var wall: Vector2i = Make.cells_of(generator.get_map(), WALLS)[0]
		check(Make.is_solid_at(self, generator.cell_to_global(wall)))
		generator.free()


func test_clear_removes_all_that_was_made():
	var generator := Make.generator(
		self, {spawn_rules = [Make.rule({scene = Make.pack(Node.new())})]}
	)
	generator.generate()
	generator.clear()
	check_equal(generator.get_map(), null)
	check_equal(Make.tiles_of(generator), {})
	check_equal(generator.get_child_count(), 1)


func test_build_is_data_only():
	var generator := Make.generator(self, {seed = 4, randomize_seed = true})
	var heard := Make.listen(generator)
	var built := generator.build()
	check_equal([heard, generator.get_map() == null, generator.seed], [[], true, 4])
	check_equal(Make.tiles_of(generator), {})
	generator.randomize_seed = false
	generator.generate()
	check_equal(built.get_fingerprint(), generator.get_map().get_fingerprint())


func test_build_runs_on_a_thread():
	var generator := Make.generator(self)
	var thread := Thread.new()
	thread.start(generator.build)
	check_equal(thread.wait_to_finish().to_ascii(), generator.build().to_ascii())


func test_seeds_give_the_same_map_again():
	var generator := Make.generator(self)
	var seen := {}
	for lap in 2:
		for value in [0, -1, 1, 9223372036854775807, -9223372036854775807 - 1]:
			generator.seed = value
			generator.generate()
			check_equal(generator.get_map().get_seed(), value)
			seen[[generator.get_map().to_ascii(), Make.tiles_of(generator).hash()]] = true
	check_equal(seen.size(), 5)


func test_games_own_random_numbers_are_untouched():
	seed(77)
	var expected := [randi(), randi()]
	seed(77)
	var first := randi()
	Make.generator(self, {randomize_seed = true}).generate()
	check_equal([first, randi()], expected)


func test_randomize_seed_writes_the_seed_that_it_used():
	var generator := Make.generator(self, {randomize_seed = true, max_rooms = 3})
	var seeds := {}
	for lap in 20:
		generator.generate()
		check(generator.seed >= 0 and generator.seed < 1 << 53)
		check_equal(generator.get_map().get_seed(), generator.seed)
		seeds[generator.seed] = true
	check_equal(seeds.size(), 20)


func test_seed_from_text_ignores_case_and_outer_spaces():
	check_equal(MapGenerator.seed_from_text(" Red Fox\n"), MapGenerator.seed_from_text("red fox"))
	check(MapGenerator.seed_from_text("red fox") != MapGenerator.seed_from_text("red box"))
	check_equal(MapGenerator.seed_from_text(" -42 "), -42)


func test_coordinates_follow_a_moved_scaled_and_turned_layer():
	var generator := Make.generator(self, {position = Vector2(300, -20)})
	var layer: TileMapLayer = generator.get_node("Layer")
	Make.with(layer, {position = Vector2(7, 9), scale = Vector2(3, 2), rotation = 0.4})
	var before := generator.cell_to_global(Vector2i(5, 8))
	generator.generate()
	check(before.is_equal_approx(layer.to_global(Vector2(88, 136))), "even before the first map")
	for cell in [Vector2i(5, 8), Vector2i(-3, 70)]:
		check(
			generator.cell_to_global(cell).is_equal_approx(
				layer.to_global(layer.map_to_local(cell))
			)
		)
		check_equal(generator.global_to_cell(generator.cell_to_global(cell)), cell)


func test_wish_that_cannot_be_met_is_a_warning():
	expect_logged("500")
	var generator := Make.generator(self, {max_rooms = 500})
	check_equal(generator.generate(), OK)
	var map := generator.get_map()
	check(str(map.get_rooms().size()) in map.get_warnings()[0])


func test_verbose_prints_seed_rooms_links_and_times():
	var result := run_in_new_process("res://support/processes/verbose.gd")
	for part in ["seed 9", "30 rooms", "links", "Layout", "Connect", " ms"]:
		check(part in result.output, part + " in " + result.output)


func check_cells(cells: Array, generator: MapGenerator, kinds: Array) -> void:
	check_equal(Make.sorted(cells), Make.sorted(Make.cells_of(generator.get_map(), kinds)))
