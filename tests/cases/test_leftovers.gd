extends "res://support/streamer_case.gd"
## Nothing of an old map stays behind, and every node has a name that all peers agree on.


func slimes(properties := {}) -> MapGenSpawnRule:
	var scene := Fixtures.pack(Fixtures.with(Node2D.new(), {name = "Slime"}))
	return Fixtures.rule(properties.merged({count = 4, scene = scene}))


func instances(parent: Node) -> Dictionary:
	var found := {}
	for child in parent.get_children().filter(func(it): return it.has_meta("spawn")):
		found[child.get_meta("spawn").id] = String(child.name)
	return found


func scene_walls() -> MapGenTheme:
	var tiles := Fixtures.tile_set()
	var scenes := TileSetScenesCollectionSource.new()
	scenes.create_scene_tile(Fixtures.pack(StaticBody2D.new()), 1)
	tiles.add_source(scenes, 1)
	var wall := Fixtures.brush([], {mode = MapGenBrush.MODE_SCENE, source_id = 1})
	return Fixtures.theme(
		{tile_set = tiles, floor = Fixtures.brush([Fixtures.FLOOR]), wall = wall, decor = wall}
	)


func bodies() -> Array:
	return find_children("*", "StaticBody2D", true, false)


func test_old_scene_tiles_are_gone_by_the_next_signal():
	var node := Fixtures.generator(self, {theme = scene_walls()})
	node.generate()
	var old := bodies()
	node.seed += 1
	node.map_generation_completed.connect(func(): check(bodies() and not bodies().any(old.has)))
	node.generate()
	node.clear()
	check_equal(bodies(), [])


func test_an_old_worlds_scenes_are_gone_by_the_next_worlds_signal():
	set_up({theme = scene_walls()}, {load_radius = 0})
	jump_to(Vector2i.ZERO)
	var old := bodies() + coins().values()
	generator.generate()
	streamer.load_now()
	check(bodies() and not old.any(func(it): return it.is_inside_tree()))


func test_a_duplicate_drops_the_copied_instances_but_not_the_games_own_copies():
	var node := Fixtures.generator(self, {spawn_rules = [slimes()]})
	node.generate()
	for action in ["generate", "clear"]:
		var copy: MapGenerator = attach(node.duplicate(), self)
		copy.call(action)
		await frames(1)
		check_equal(copy.get_child_count(), 5 if action == "generate" else 1)
	var split: Node = attach(node.get_node("Slime").duplicate(), node)
	node.generate()
	check(not split.is_queued_for_deletion())


func test_clear_from_an_instances_init_leaves_none():
	var source := "extends Node2D\nfunc _init():\n\tif Engine.has_meta('subject'):\n"
	source += "\t\tEngine.get_meta('subject').clear()"
	set_up({spawn_rules = [Fixtures.rule({scene = Fixtures.pack(Node2D.new(), source)})]})
	Engine.set_meta("subject", generator)
	await frames(3)
	Engine.remove_meta("subject")
	check_equal(instances(generator), {})


func test_instances_keep_their_names_across_maps_and_saves():
	var node := Fixtures.generator(self, {spawn_rules = [slimes()]})
	node.generate()
	var names := instances(node)
	check_equal(names.values(), ["Slime", "Slime_2", "Slime_3", "Slime_4"])
	node.get_map().remove_spawn(names.keys()[1])
	names.erase(names.keys()[1])
	node.load_state(node.save_state())
	check_equal(instances(node), names)


func test_no_node_has_a_made_up_name_and_chunks_name_theirs_in_any_order():
	set_up({spawn_rules = [slimes()]})
	await attach(MapGenNavigation.new(), generator, {name = "Navigation"}).navigation_ready
	var names := instances(generator)
	streamer.name = "Streamer"
	check_equal(generator.find_children("*@*", "", true, false), [])
	jump_to(Vector2i(1, 0))
	jump_to(Vector2i(9, 9))
	jump_to(Vector2i.ZERO)
	check_equal(Fixtures.sorted(instances(generator).values()), Fixtures.sorted(names.values()))
	check(names.keys().all(func(id): return instances(generator)[id] == names[id]))


func test_a_3d_scene_lies_at_one_unit_for_each_cell():
	var rule := Fixtures.rule({count = 3, scene = Fixtures.pack(Node3D.new())})
	var world: Node3D = attach(Node3D.new(), self)
	var node := Fixtures.generator(self, {spawn_rules = [rule], spawn_parent = world})
	node.generate()
	check_equal(world.get_child_count(), 3)
	for child in world.get_children():
		var cell: Vector2i = child.get_meta("spawn").cell
		check_equal(child.position, Vector3(cell.x + 0.5, 0, cell.y + 0.5))
	expect_logged("set spawn_parent to a Node3D")
	node.spawn_parent = null
	node.generate()


func test_internal_layers_follow_their_host():
	var look := {
		self_modulate = Color.RED,
		visibility_layer = 2,
		y_sort_origin = 3,
		use_kinematic_bodies = true
	}
	for is_streamed in [false, true]:
		generator = Fixtures.generator(self)
		var host: TileMapLayer = Fixtures.with(generator.get_node("Layer"), look)
		if is_streamed:
			add_streamer()
		generator.generate()
		await frames(2)
		host.light_mask = 4
		await frames(2)
		var inner := host.find_children("*", "TileMapLayer", true, false)
		check(inner)
		for layer in inner:
			check_equal(look.keys().map(layer.get) + [layer.light_mask], look.values() + [4])


func test_chunks_get_a_layers_script_if_that_works_on_tiles():
	var sources := {
		"@export var tag := 0\nfunc _use_tile_data_runtime_update(_at): return false": 7,
		"@export var tag := 0\nfunc _ready(): assert(name == 'Layer')": null,
	}
	for source in sources:
		generator = Fixtures.generator(self)
		var host: TileMapLayer = generator.get_node("Layer")
		host.set_script(Fixtures.script("extends TileMapLayer\n" + source))
		host.tag = 7
		add_streamer()
		generator.generate()
		streamer.load_now()
		check_equal(host.get_node("Chunk_0_0").get("tag"), sources[source])


func test_occlusion_is_turned_back_on_after_a_map_past_the_engines_limit():
	var tiles := Fixtures.tile_set()
	tiles.add_occlusion_layer()
	var wall: TileData = tiles.get_source(0).get_tile_data(Fixtures.WALL, 0)
	for index in 16:
		wall.add_occluder_polygon(0)
		wall.set_occluder_polygon(
			0,
			index,
			Fixtures.with(
				OccluderPolygon2D.new(), {polygon = [Vector2.ZERO, Vector2.ONE, Vector2.UP]}
			)
		)
	var node := Fixtures.generator(
		self, {map_width = 140, map_height = 140, fill_solid = true}, tiles
	)
	node.generate()
	check(not node.get_node("Layer").occlusion_enabled)
	node.fill_solid = false
	node.generate()
	check(node.get_node("Layer").occlusion_enabled)
