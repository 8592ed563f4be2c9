extends "res://support/companion_case.gd"
## Sketches from scripts and from painted layers, as a game uses them.

const FLOOR_TILE := Vector2i(0, 0)
const SOLID_TILE := Vector2i(2, 0)
const START_TILE := Vector2i(3, 0)
const EXIT_TILE := Vector2i(4, 0)
const ALL_ROCK := "fill_rect(Rect2i(Vector2i.ZERO, size), ROCK)"
const SCATTER := "for i in 20: set_cell(Vector2i(1 + rng.randi() % 46, 1 + rng.randi() % 38), 1)"


## A sketch whose `_draw` has these lines.
func sketch_of(lines: Array) -> MapGenSketch:
	var head := "extends MapGenSketch\nvar notes := []\nvar node: Node\nfunc _draw(size, rng):\n\t"
	return Fixtures.script(head + "\n\t".join(lines)).new()


func drawn(lines: Array, settings := {}) -> MapGenerator:
	return Fixtures.generator(self, settings.merged({sketch = sketch_of(lines)}))


## A generator whose first child is its sketch layer.
func painted(settings := {}, shape := {}) -> MapGenerator:
	var generator := Fixtures.generator(self, settings, Fixtures.tile_set(shape))
	generator.sketch_layer = Fixtures.layer(generator, Fixtures.tile_set(shape))
	generator.move_child(generator.sketch_layer, 0)
	return generator


func paint(generator: MapGenerator, cells: Array, tile: Vector2i) -> void:
	for cell in cells:
		generator.sketch_layer.set_cell(generator.cell_to_layer(cell), 0, tile)


func check_refused(generator: MapGenerator, message: String) -> void:
	var before := [generator.get_map(), Fixtures.tiles_of(generator, {})]
	var heard := Fixtures.listen(generator)
	expect_logged(message)
	var error := generator.generate()
	check(error != OK and message in generator.get_last_error(), generator.get_last_error())
	check_equal(heard, ["failed", error], message)
	check_equal([generator.get_map(), Fixtures.tiles_of(generator, {})], before, message)


func test_every_algorithm_keeps_floor_and_solid_and_fills_the_rest():
	var lines := [
		"fill_rect(Rect2i(30, 20, 20, 20), SOLID)",
		"fill_rect(Rect2i(2, 2, 5, 3), FLOOR)",
		"set_cell(Vector2i(77, 57), FLOOR)",
	]
	var generator := drawn(lines, {map_width = 80, map_height = 60})
	for algorithm in range(MapGenerator.ALGORITHM_FLOW):
		generator.algorithm = algorithm
		check_equal(generator.generate(), OK)
		var map := generator.get_map()
		check(cells_in(Rect2i(2, 2, 5, 3)).all(map.is_walkable))
		check(not cells_in(Rect2i(30, 20, 20, 20)).any(map.is_walkable))
		check(map.find_path(Vector2i(2, 2), Vector2i(77, 57)))
		check(Fixtures.cells_of(map, [GeneratedMap.CELL_FLOOR]).size() > 300, str(algorithm))
		check(Vector2i(77, 57) in Fixtures.tiles_of(generator, {}))


func test_draw_runs_once_a_map_on_free_cells():
	var lines := [
		"var cell = Vector2i(5, 5)",
		"notes.append([size, get_cell(cell), get_cell(size)])",
		"set_cell(cell, ROCK)",
		"set_cell(-cell, FLOOR)",
		"notes.append(get_cell(cell))",
	]
	var generator := drawn(lines, {min_main_path = 5})
	generator.generate()
	generator.generate_async()
	check_equal(await generator.request_ended, OK)
	var once := [[Vector2i(48, 40), MapGenSketch.FREE, MapGenSketch.SOLID], MapGenSketch.ROCK]
	check_equal(generator.sketch.notes, once + once)


func test_rng_follows_seed_and_depth():
	var generator := drawn(["notes.append(rng.randi())"])
	for settings in [{}, {seed = 1}, {depth = 1}, {seed = 0, depth = 0, max_rooms = 3}]:
		Fixtures.with(generator, settings).build()
	var notes: Array = generator.sketch.notes
	check_equal(notes.map(notes.count), [2, 1, 1, 2])


func test_every_way_to_generate_gives_the_same_map():
	var generator := drawn([ALL_ROCK, SCATTER])
	var expected := generator.build().get_fingerprint()
	var threads := [Thread.new(), Thread.new()]
	for thread in threads:
		thread.start(generator.build)
	for thread in threads:
		check_equal(thread.wait_to_finish().get_fingerprint(), expected)
	generator.generate()
	check_equal(generator.get_map().get_fingerprint(), expected)
	generator.generate_async()
	await generator.request_ended
	check_equal(generator.get_map().get_fingerprint(), expected)


func test_set_cells_is_read_row_by_row():
	var lines := [
		"var bytes = PackedByteArray()",
		"bytes.resize(size.x * size.y)",
		"bytes.fill(SOLID)",
		"for x in range(3, 40): bytes[7 * size.x + x] = FLOOR",
		"set_cells(bytes)",
	]
	var floor_cells := Fixtures.cells_of(drawn(lines).build(), [GeneratedMap.CELL_FLOOR])
	check_equal(floor_cells, Array(cells_in(Rect2i(3, 7, 37, 1))))


func test_what_is_drawn_later_replaces_a_feature():
	var grass := Fixtures.feature("grass", {shape = MapGenFeature.SHAPE_NONE})
	var first := ["var all = PackedByteArray()", "all.resize(1920)", "all[49] = FLOOR"]
	first.append('set_feature(Vector2i.ONE, &"grass")')
	var cases := {"pass": &"grass", "set_cell(Vector2i.ONE, FLOOR)": &"", "set_cells(all)": &""}
	for line in cases:
		var map := drawn(first + [line], {map_features = [grass]}).build()
		check_equal(map.get_feature(Vector2i.ONE), cases[line], line)


func test_rooms_keep_their_roles_and_get_doors_ends_and_spawns():
	var lines := [
		ALL_ROCK,
		"add_room(Rect2i(3, 3, 7, 5))",
		'add_room(Rect2i(20, 3, 9, 5), &"vault")',
		"fill_rect(Rect2i(10, 5, 10, 1), FLOOR)",
		"set_start(Vector2i(4, 4))",
		"set_exit(Vector2i(27, 6))",
	]
	var gold := Fixtures.rule({room_role = &"vault", count = 4})
	var map := drawn(lines, {spawn_rules = [gold]}).build()
	var vault := map.get_room_at(Vector2i(20, 3))
	check_equal([vault.rect, vault.role, vault.is_exit], [Rect2i(20, 3, 9, 5), &"vault", true])
	check_equal(map.get_room_at(Vector2i(4, 4)).rect, Rect2i(3, 3, 7, 5))
	check_equal([map.get_start(), map.get_exit()], [Vector2i(4, 4), Vector2i(27, 6)])
	check_equal(Fixtures.sorted(map.get_doors()), [Vector2i(10, 5), Vector2i(19, 5)])
	var rooms := map.get_spawns().map(func(spawn): return spawn.room_id)
	check_equal(rooms, [vault.id, vault.id, vault.id, vault.id])


func test_a_drawn_moat_is_bridged():
	var lines := [
		"fill_rect(Rect2i(Vector2i.ZERO, size), SOLID)",
		"fill_rect(Rect2i(2, 2, 30, 10), FLOOR)",
		'for y in range(2, 12): for x in range(15, 18): set_feature(Vector2i(x, y), &"water")',
	]
	var water := Fixtures.feature("water", {shape = MapGenFeature.SHAPE_NONE})
	var generator := drawn(lines, {map_features = [water]})
	check_equal(generator.generate(), OK)
	var map := generator.get_map()
	var counts := [&"water", &"bridge"].map(func(title): return map.get_feature_cells(title).size())
	check_equal(counts, [27, 3])
	check(map.find_path(Vector2i(2, 2), Vector2i(31, 11)))
	var bridge: Array = water.get_property_list().filter(func(row): return row.name == "bridge")
	check(bridge[0].usage & PROPERTY_USAGE_EDITOR, "the inspector offers the bridge")


func test_narrow_floor_is_widened_for_the_body():
	var map := drawn([ALL_ROCK, "fill_rect(Rect2i(3, 9, 30, 1), FLOOR)"], {body_size = 3}).build()
	for x in range(3, 33):
		check(cells_in(Rect2i(x, 7, 1, 5)).filter(map.is_walkable).size() >= 3, str(x))


func test_thin_rock_gives_way_to_wall_thickness_and_solid_does_not():
	for kind in ["ROCK", "SOLID"]:
		var lines := [
			ALL_ROCK,
			"fill_rect(Rect2i(4, 4, 21, 20), FLOOR)",
			"fill_rect(Rect2i(14, 4, 1, 15), %s)" % kind,
		]
		var map := drawn(lines, {wall_thickness = 2}).build()
		check_equal(cells_in(Rect2i(14, 4, 1, 15)).any(map.is_walkable), kind == "ROCK")


func test_floor_on_the_border_is_dropped_with_a_warning():
	expect_logged("2 floor cells on the map's solid border")
	var generator := drawn(["fill_rect(Rect2i(-5, 9, 100, 1), FLOOR)"])
	check_equal(generator.generate(), OK)
	var row := cells_in(Rect2i(0, 9, 48, 1)).filter(generator.get_map().is_walkable)
	check_equal(row, cells_in(Rect2i(1, 9, 46, 1)))


func test_a_wrong_drawing_names_the_cause_and_leaves_the_old_map():
	var generator := Fixtures.generator(self)
	generator.generate()
	var cases := {
		"kind is 7": ["set_cell(Vector2i.ONE, 7)"],
		"the map has 1920 cells": ["set_cells(PackedByteArray([1]))"],
		"A byte is 9": ["var b = PackedByteArray()", "b.resize(1920)", "b[5] = 9", "set_cells(b)"],
		"must have a cell on the map": ["add_room(Rect2i(100, 100, 3, 3))"],
		"touches an earlier one": ["add_room(Rect2i(2, 2, 3, 3))", "add_room(Rect2i(5, 2, 3, 3))"],
		"The number of rooms": ["for i in 10001: add_room(Rect2i(2, 2, 3, 3))"],
		'the feature "sea"': ['set_feature(Vector2i.ONE, &"sea")'],
		"The exit is (48, 40)": ["set_exit(size)"],
		"both at (1, 1)": ["set_start(Vector2i.ONE)", "set_exit(Vector2i.ONE)"],
		"too little floor": ["fill_rect(Rect2i(Vector2i.ZERO, size), SOLID)"],
		"floor at (9, 9) is sealed off":
		["fill_rect(Rect2i(8, 8, 3, 3), SOLID)", "set_cell(Vector2i(9, 9), FLOOR)"],
	}
	for message in cases:
		generator.sketch = sketch_of(cases[message])
		check_refused(generator, message)
	generator.sketch = MapGenSketch.new()
	check_refused(generator, "needs a working script")
	generator.sketch = sketch_of(["await changed"])
	check_refused(generator, "must not await")
	# The engine leaks the arguments of a function that is left waiting.
	generator.sketch.emit_changed()


func test_a_script_error_leaves_the_old_map():
	# No test may log a script error, so they happen in an engine of their own.
	var output: String = run_in_new_process("res://support/processes/failing_sketches.gd").output
	if ClassDB.class_exists("Logger"):
		check(
			"kept: The sketch cannot be used: its _draw() failed: Invalid access" in output, output
		)
		check(
			"kept: The sketch cannot be used: its _draw() failed: no mask (gdscript://" in output,
			output
		)
	check("replaced: \n" in output.replace("\r", ""), "a warning fails nothing")


func test_drawing_outside_draw_is_an_error():
	expect_logged("only inside its _draw()")
	var generator := drawn(["pass"])
	var before := generator.build().get_fingerprint()
	generator.sketch.fill_rect(Rect2i(0, 0, 20, 20), MapGenSketch.SOLID)
	check_equal(generator.build().get_fingerprint(), before)


func test_draw_may_read_its_generator_but_not_build_with_itself():
	var generator := drawn(["notes.append(node.depth)", "node.verbose = false"], {depth = 3})
	generator.sketch.node = generator
	check_equal([generator.generate(), generator.sketch.notes], [OK, [3]])
	generator.sketch = Fixtures.with(sketch_of(["notes.append(node.build())"]), {node = generator})
	expect_logged("this same sketch")
	generator.generate()
	check_equal(generator.sketch.notes, [null])


func test_draw_may_free_its_generator():
	for method in ["build", "generate", "generate_async"]:
		var generator := drawn(["node.queue_free()"])
		generator.sketch.node = generator
		generator.call(method)
		await frames(2)
		check(not is_instance_valid(generator), method)


func test_a_save_loads_without_the_script():
	var lines := [ALL_ROCK, SCATTER, 'add_room(Rect2i(9, 9, 5, 5), &"hall")']
	lines += ['set_feature(Vector2i(9, 9), &"grass")', "set_start(Vector2i(11, 11))"]
	var settings := {map_features = [Fixtures.feature("grass", {shape = MapGenFeature.SHAPE_NONE})]}
	var generator := drawn(lines, settings)
	generator.generate()
	generator.get_map().set_cell(Vector2i(1, 1), GeneratedMap.CELL_FLOOR)
	var saved := generator.save_state()
	check(saved.length() < 3000 and JSON.parse_string(saved).version == 3, saved)
	for text in [saved, JSON.stringify(JSON.parse_string(saved), "\t")]:
		var other := Fixtures.generator(self, settings)
		check_equal(other.load_state(text), OK)
		check_equal(other.get_map().to_ascii(), generator.get_map().to_ascii())
		check_equal(other.get_map().get_room_at(Vector2i(11, 11)).role, &"hall")
		check_equal(Fixtures.tiles_of(other, {}), Fixtures.tiles_of(generator, {}))
		check_equal(other.save_state(), saved)


func test_regenerate_on_change_follows_the_sketch():
	var source := "extends MapGenSketch\n@export var x := 1\n"
	source += "func _draw(_size, _rng): set_start(Vector2i(x, 1))"
	var generator := painted({sketch = Fixtures.script(source).new(), regenerate_on_change = true})
	generator.generate()
	generator.sketch.x = 9
	await until(func(): return generator.get_map().get_start() == Vector2i(9, 1))
	paint(generator, [Vector2i(40, 30)], EXIT_TILE)
	await until(func(): return generator.get_map().get_exit() == Vector2i(40, 30))


func test_what_draw_itself_changes_does_not_regenerate():
	var source := "extends MapGenSketch\n@export var noise := FastNoiseLite.new()\n"
	source += "func _draw(_size, rng): noise.seed = rng.randi()"
	var settings := {regenerate_on_change = true, randomize_seed = true}
	var generator := Fixtures.generator(
		self, settings.merged({sketch = Fixtures.script(source).new()})
	)
	var heard := Fixtures.listen(generator)
	generator.generate()
	await frames(5)
	check_equal(heard, ["completed", OK])


func test_a_flow_and_a_world_warn_and_do_not_draw():
	expect_logged("the sketch")
	var generator := drawn(["notes.append(1)"], {map_width = 100, map_height = 100})
	generator.algorithm = MapGenerator.ALGORITHM_FLOW
	check_equal(generator.generate(), OK)
	check("sketch" in " ".join(generator.get_map().get_warnings()))
	generator.algorithm = MapGenerator.ALGORITHM_CAVES
	attach(MapGenStreamer.new(), generator, {load_radius = 0})
	check_equal([generator.generate(), generator.sketch.notes], [OK, []])


func test_paint_is_read_on_each_tile_shape():
	var isometric := {tile_shape = TileSet.TILE_SHAPE_ISOMETRIC}
	var diamond := isometric.merged({tile_layout = TileSet.TILE_LAYOUT_DIAMOND_RIGHT})
	for shape in [{}, isometric, diamond, {tile_shape = TileSet.TILE_SHAPE_HEXAGON}]:
		var generator := painted({}, shape)
		paint(generator, cells_in(Rect2i(10, 10, 20, 20)), SOLID_TILE)
		paint(generator, cells_in(Rect2i(1, 1, 4, 4)) + [Vector2i(-3, 70)], FLOOR_TILE)
		paint(generator, [Vector2i(2, 2)], START_TILE)
		paint(generator, [Vector2i(46, 38)], EXIT_TILE)
		var strokes := generator.sketch_layer.tile_map_data
		check_equal(generator.generate(), OK)
		var map := generator.get_map()
		check_equal([map.get_start(), map.get_exit()], [Vector2i(2, 2), Vector2i(46, 38)])
		check(cells_in(Rect2i(1, 1, 4, 4)).all(map.is_walkable))
		check(not cells_in(Rect2i(10, 10, 20, 20)).any(map.is_walkable))
		generator.clear()
		check_equal(generator.sketch_layer.tile_map_data, strokes, "the map has its own layer")


func test_paint_lies_over_the_script():
	var lines := [ALL_ROCK, "fill_rect(Rect2i(2, 2, 20, 20), FLOOR)"]
	lines += ["set_start(Vector2i(2, 2))", "set_exit(Vector2i(21, 21))"]
	var generator := painted({sketch = sketch_of(lines)})
	paint(generator, [Vector2i(9, 9)], SOLID_TILE)
	paint(generator, [Vector2i(5, 5)], START_TILE)
	var map := generator.build()
	check_equal([map.get_start(), map.get_exit()], [Vector2i(5, 5), Vector2i(21, 21)])
	check_equal([map.is_walkable(Vector2i(9, 9)), map.is_walkable(Vector2i(9, 8))], [false, true])


func test_wrong_paint_names_its_cell():
	var generator := painted()
	generator.generate()
	paint(generator, [Vector2i(3, 4)], Vector2i(6, 0))
	check_refused(generator, "a tile at (3, 4) that is not of its palette")
	paint(generator, [Vector2i(3, 4), Vector2i(8, 8)], START_TILE)
	check_refused(generator, "a second start")


func test_the_sketch_layer_cannot_be_a_layer_of_the_map():
	for property in ["floor_layer", "wall_layer", "decor_layer"]:
		var generator := painted()
		paint(generator, [Vector2i(3, 4)], FLOOR_TILE)
		generator.set(property, generator.sketch_layer)
		check_refused(generator, "sketch_layer is also " + property)


func test_the_layer_is_hidden_in_the_game():
	var generator := MapGenerator.new()
	generator.sketch_layer = Fixtures.layer(generator, Fixtures.tile_set())
	generator.sketch_layer.show()
	var loaded: MapGenerator = attach(Fixtures.pack(generator).instantiate(), self)
	check(not loaded.sketch_layer.visible and loaded.get_map())
	check(not painted().sketch_layer.visible, "one that is set later")


func test_a_sketch_that_is_turned_off_keeps_its_paint():
	var generator := painted()
	var layer := generator.sketch_layer
	paint(generator, [Vector2i(1, 1)], START_TILE)
	generator.sketch_layer = null
	check_equal(generator.generate(), OK)
	check(generator.get_map().get_start() != Vector2i(1, 1))
	check_equal(layer.get_used_cells(), [Vector2i(1, 1)])
	check(generator.get_node("Layer").get_used_cells())


func test_a_freed_layer_is_no_sketch():
	var generator := painted()
	paint(generator, [Vector2i(1, 1)], START_TILE)
	generator.sketch_layer.free()
	check_equal(generator.build().save_state(), Fixtures.generator(self).build().save_state())
