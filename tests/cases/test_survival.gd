extends "res://support/test_case.gd"
## What games do to a generator, in and around its signals.

const Make := preload("res://support/fixtures.gd")


func test_handler_reads_the_map_and_changes_properties():
	var generator := Make.generator(self, {seed = 3})
	var seen := []
	generator.map_generation_completed.connect(
		func():
			seen.append(generator.get_map().get_seed())
			seen.append(generator.global_to_cell(generator.cell_to_global(Vector2i(2, 3))))
			Make.with(generator, {seed = 4, algorithm = 2, map_width = 20, zones = []})
	)
	check_equal(generator.generate(), OK)
	check_equal(seen, [3, Vector2i(2, 3)])
	check_equal(generator.get_map().get_size(), Vector2i(48, 40))


func test_handler_clears():
	var generator := Make.generator(self)
	generator.map_generation_completed.connect(generator.clear)
	check_equal(generator.generate(), OK)
	check_equal(generator.get_map(), null)
	check_equal(Make.tiles_of(generator), {})


func test_generate_in_the_handler_is_queued():
	var generator := Make.generator(self)
	var events := []
	generator.map_generation_completed.connect(
		func():
			events.append(generator.get_map().get_seed())
			if generator.seed < 2:
				generator.seed += 1
				check_equal(generator.generate(), OK)
			events.append("left")
	)
	generator.generate()
	check_equal(events, [0, "left"])
	check(generator.is_generating())
	await until(func(): return not generator.is_generating())
	check_equal(events, [0, "left", 1, "left", 2, "left"])


func test_handlers_that_always_generate_again_do_not_hang():
	expect_logged("map_width")
	var cases := {map_generation_completed = 48, request_ended = 48, map_generation_failed = 0}
	for title in cases:
		var generator := Make.generator(self, {map_width = cases[title]})
		var heard := Make.listen(generator)
		generator.connect(title, func(_argument = null): generator.generate())
		generator.generate()
		await frames(3)
		check(heard.size() > 4 and heard.size() < 100, title)
		generator.free()


func test_handler_frees_the_generator():
	var generator := Make.generator(self)
	var heard := Make.listen(generator)
	generator.map_generation_completed.connect(generator.queue_free)
	generator.generate()
	var map := generator.get_map()
	await frames(2)
	check_equal(heard, ["completed", OK])
	check(not is_instance_valid(generator))
	check_equal(map.set_cell(map.get_start(), GeneratedMap.CELL_WALL), OK, "the map lives on")


func test_script_with_its_own_ready_and_process():
	var source := """extends MapGenerator
var ticks := 0
var rooms := 0
func _ready():
	max_rooms = 4
	if seed == 1:
		rooms = get_map().get_rooms().size()
func _process(_delta):
	ticks += 1
"""
	for value in 2:
		var generator = Make.script(source).new()
		generator.seed = value
		var heard := Make.listen(generator)
		add_child(generator)
		check_equal(generator.get_map().get_rooms().size(), 4)
		check_equal(generator.rooms, 4 * value)
		await frames(2)
		generator.generate_async()
		await generator.request_ended
		check_equal(heard, ["completed", OK, "completed", OK])
		check(generator.ticks > 0)


func test_parent_connects_in_its_ready_and_takes_the_spawns():
	var source := """extends Node2D
var heard := []
func _ready():
	$Generator.map_generation_completed.connect(func(): heard.append(get_child_count()))
	if $Generator.seed == 1:
		$Generator.generate()
"""
	for value in 2:
		var level = Make.script(source).new()
		var rules := [Make.rule({scene = Make.pack(Node2D.new()), count = 3})]
		var settings := {name = "Generator", seed = value, spawn_rules = rules}
		Make.generator(level, settings.merged({spawn_parent = level, generate_on_ready = true}))
		add_child(level)
		await frames(2)
		check_equal(level.heard, [4], "once, and a newer request drops the one on ready")


func test_failure_on_ready_is_announced_unless_a_newer_request_drops_it():
	expect_logged("map_width")
	var broken := {generate_on_ready = true, map_width = 1}
	var left := Make.listen(Make.generator(self, broken))
	var generator := Make.generator(self, broken)
	var mended := Make.listen(generator)
	generator.map_width = 48
	generator.generate()
	await frames(2)
	check_equal(left, ["failed", ERR_INVALID_PARAMETER])
	check_equal(mended, ["completed", OK])


func test_generator_below_the_layer_that_it_paints():
	var layer := TileMapLayer.new()
	var generator := Make.generator(layer, {floor_layer = layer, generate_on_ready = true})
	add_child(layer)
	await generator.map_generation_completed
	check(layer.get_used_cells().size() > 100)
	check(Make.tiles_of(layer).values().any(func(tiles): return tiles.size() == 2), "decor")


func test_generate_from_a_physics_callback():
	var area := Area2D.new()
	var body := CharacterBody2D.new()
	var spawned := StaticBody2D.new()
	for node in [area, body, spawned]:
		node.add_child(Make.with(CollisionShape2D.new(), {shape = CircleShape2D.new()}))
	var generator := Make.generator(self, {spawn_rules = [Make.rule({scene = Make.pack(spawned)})]})
	generator.generate()
	var heard := Make.listen(generator)
	generator.seed = 5
	area.body_entered.connect(
		func(_body):
			check_equal(generator.generate(), OK)
			check_equal(generator.get_map().get_seed(), 5)
	)
	for node in [area, body]:
		add_child(Make.with(node, {position = Vector2(-500, 0)}))
	await until(func(): return heard == ["completed", OK])
	check_equal(generator.get_child_count(), 2)


func test_two_generators_keep_apart():
	var first := Make.generator(self, {seed = 1})
	var second := Make.generator(self, {seed = 2})
	first.generate()
	var tiles := Make.tiles_of(first)
	second.generate()
	check(Make.tiles_of(second) != tiles)
	second.clear()
	check_equal(Make.tiles_of(first), tiles)


func test_duplicate_paints_one_map():
	var original := Make.generator(self)
	original.generate()
	var copy := original.duplicate()
	add_child(copy)
	for generator in [original, copy]:
		generator.seed = 8
		generator.generate()
	check_equal(Make.tiles_of(copy), Make.tiles_of(original))


func test_generator_outside_the_tree():
	var generator: MapGenerator = Make.with(MapGenerator.new(), {position = Vector2(100, 0)})
	var heard := Make.listen(generator)
	check_equal(generator.generate(), OK)
	check_equal(generator.cell_to_global(Vector2i.ZERO), Vector2(108, 8))
	generator.position.x = 200
	check_equal(generator.cell_to_global(Vector2i.ZERO), Vector2(208, 8))
	generator.generate_async()
	await generator.request_ended
	var map := generator.get_map()
	add_child(generator)
	await frames(2)
	check_equal(generator.get_map(), map, "being ready makes no second map")
	check_equal(heard, ["completed", OK, "completed", OK])


func test_freed_layer_reads_as_null_and_the_default_takes_over():
	var layer := Make.layer(self)
	var generator := Make.generator(self, {floor_layer = layer})
	generator.generate()
	layer.free()
	check_equal(generator.floor_layer, null)
	check_equal(generator.get_map().set_cell(generator.get_map().get_start(), 2), OK)
	check_equal(generator.cell_to_global(Vector2i.ZERO), Vector2(8, 8))
	check_equal(generator.generate(), OK)
	check(generator.get_node("Layer").get_used_cells().size() > 100)


func test_changing_the_layer_empties_the_old_one():
	var generator := Make.generator(self)
	generator.generate()
	generator.floor_layer = Make.layer(self)
	generator.generate()
	check_equal(Make.tiles_of(generator), {})
	check(generator.floor_layer.get_used_cells().size() > 100)


func test_scene_loaded_on_a_thread():
	var root := Node2D.new()
	var zone := Make.zone({zone_name = "cave", algorithm = 2, theme = Make.built_in_theme("cave")})
	var original := Make.generator(root, {generate_on_ready = true, seed = 6, wall_layer = null})
	original.zones = [zone, null, Make.zone({})]
	original.prefabs = [Make.prefab({cells = Make.SHOP})]
	original.spawn_rules = [Make.rule({scene = Make.pack(Node2D.new())})]
	original.wall_layer = Make.layer(root)
	var expected := original.build().get_fingerprint()
	var path := "user://threaded_%d.tscn" % OS.get_process_id()
	ResourceSaver.save(Make.pack(root), path)
	ResourceLoader.load_threaded_request(path, "", true)
	await until(func(): return ResourceLoader.load_threaded_get_status(path) != 1)
	# The engine leaks its load token if the result is taken before the worker has let go of that.
	await get_tree().create_timer(0.3).timeout
	var level: Node = ResourceLoader.load_threaded_get(path).instantiate()
	DirAccess.remove_absolute(path)
	add_child(level)
	check_equal(level.get_child(0).get_map().get_fingerprint(), expected)
	check(level.get_child(1).get_used_cells().size() > 50)
