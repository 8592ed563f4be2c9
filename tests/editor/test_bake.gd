@tool
extends "res://support/editor_case.gd"


## Each saved node, with its cells.
func contents() -> Array:
	return root.find_children("*").map(
		func(node):
			var cells: Dictionary = Fixtures.tiles_of(node) if node is TileMapLayer else {}
			var is_own: bool = node is TileMapLayer and node.get_used_cells()
			return [root.get_path_to(node), node.owner, cells.hash() if is_own else 0]
	)


func chests(count := 3) -> MapGenSpawnRule:
	var chest := Node2D.new()
	chest.modulate = Color.GOLD
	chest.add_child(Sprite2D.new())
	return Fixtures.rule({rule_name = "chest", scene = stored(Fixtures.pack(chest)), count = count})


func spawned() -> Array:
	return root.find_children("*").filter(func(node): return node.has_meta("spawn"))


func spawn_places() -> Array:
	return Fixtures.sorted(spawned().map(func(node): return node.global_position))


func expected_places() -> Array:
	var spawns := generator.build().get_spawns()
	return Fixtures.sorted(spawns.map(func(spawn): return generator.cell_to_global(spawn.cell)))


## Every tile by its place on the canvas, whichever layer it is on.
func tiles_by_place(node: Node) -> Array:
	var found := []
	for layer: TileMapLayer in controls("TileMapLayer", node):
		for cell in layer.get_used_cells():
			var tile := [layer.get_cell_atlas_coords(cell), layer.get_cell_alternative_tile(cell)]
			found.append([layer.to_global(layer.map_to_local(cell)).round(), tile])
	return Fixtures.sorted(found)


func test_new_seed_has_undo_and_redo():
	await open(level({seed = 7}))
	await press("New seed")
	var drawn := generator.seed
	check(drawn != 7)
	await undo()
	check_equal(generator.seed, 7)
	await redo()
	check_equal([generator.seed, Fixtures.tiles_of(root)], [drawn, expected_tiles()])


func test_bake_writes_the_preview_into_the_layer():
	await open(level({spawn_rules = [chests()], position = Vector2(40, 8), randomize_seed = true}))
	var previewed := tiles_by_place(root)
	await press("Bake")
	await reopen()
	check_equal(tiles_by_place(root), previewed)
	check_equal(generator.get_node("Layer").get_used_cells().size(), expected_tiles().size())
	check(not generator.generate_on_ready and generator.get_map() == null)
	check_equal([spawned().size(), spawn_places()], [3, expected_places()])
	check_equal(backend.get_report(generator).warnings, PackedStringArray())
	var text := save()
	check("modulate" not in text and "Sprite2D" not in text, "instances store only differences")
	generator.generate_on_ready = true
	await settle()
	check("baked" in backend.get_report(generator).warnings[0])


func test_bake_again_and_clear_have_undo_and_redo():
	for has_layer in [true, false]:
		await open(level({spawn_rules = [chests()]}, has_layer))
		root.add_child(Fixtures.with(Node.new(), {name = "Last"}))
		root.get_node("Last").owner = root
		var plain := save()
		var states := [contents()]
		for title in ["Bake", "New seed", "Bake", "Clear"]:
			await press(title)
			states.append(contents())
		check(states[0] != states[1] and states[1] != states[3])
		check_equal(states[1].size(), states[3].size(), "the second bake replaces the first")
		check_equal(states[4], states[0])
		check(generator.generate_on_ready and generator.preview)
		check(control("Clear").disabled)
		for index in [3, 2, 1, 0]:
			await undo()
			check_equal(contents(), states[index], "undo to %d" % index)
		check_equal(save(), plain)
		for index in [1, 2, 3, 4]:
			await redo()
			check_equal(contents(), states[index], "redo to %d" % index)


func test_the_baked_scene_runs_with_the_generator_deleted():
	var instanced := Node2D.new()
	instanced.add_child(load("res://addons/map_generator/map_generator.tscn").instantiate())
	for scene in [level({}, false), instanced]:
		Fixtures.with(scene.get_child(0), {spawn_rules = [chests()], scale = Vector2(2, 2)})
		await open(scene)
		var expected := [tiles_by_place(root), expected_places()]
		await press("Bake")
		await type_key(KEY_MASK_SHIFT | KEY_DELETE as Key)
		await reopen()
		check_equal([tiles_by_place(root), spawn_places()], expected)
		check('"MapGenerator"' not in save() and "map_generator.tscn" not in save())
		# Another process does not know the UIDs of scratch files, and would warn of them.
		var text := RegEx.create_from_string(' uid="[^"]*"').sub(save(), "", true)
		var copy := SCRATCH + "without_uids.tscn"
		FileAccess.open(copy, FileAccess.WRITE).store_string(text)
		var run := run_in_new_process("res://support/processes/count_tiles.gd", [copy])
		check_equal(run.output.strip_edges(), "%d tiles" % expected[0].size())


func test_spawn_parent_and_a_generator_at_the_root():
	var scene := level({spawn_rules = [chests()]}, false)
	var node: MapGenerator = scene.get_child(0)
	scene.remove_child(node)
	scene.free()
	node.spawn_parent = Fixtures.with(Node2D.new(), {name = "Things", position = Vector2(5, 9)})
	node.add_child(node.spawn_parent)
	await open(node)
	await press("Bake")
	await reopen()
	check_equal(root.get_node("Things").get_children(), spawned())
	check_equal(spawn_places(), expected_places())
	check_equal(Fixtures.tiles_of(root), expected_tiles())
	await press("Clear")
	check_equal(root.find_children("*"), [root.get_node("Things")])


func test_painted_rooms_are_previewed_and_baked_as_the_game_shows_them():
	var tiles: TileSet = stored(Fixtures.tile_set(), "res")
	var room := Node2D.new()
	var layer := Fixtures.layer(room, tiles)
	for x in 7:
		for y in 5:
			var is_inside := x in range(1, 6) and y in range(1, 4)
			layer.set_cell(Vector2i(x, y), 0, Vector2i(x + 1, 0) if is_inside else Fixtures.WALL)
	room.add_child(Fixtures.with(Marker2D.new(), {name = "entrance", position = Vector2(8, 40)}))
	var settings := {allow_rotation = true, allow_mirror = true, min_count = 3, max_count = 3}
	var prefab := Fixtures.prefab(settings.merged({scene = stored(Fixtures.pack(room))}))
	var game := Fixtures.generator(self, {prefabs = [prefab]}, tiles)
	game.generate()
	await open(level({prefabs = [prefab]}, true, tiles))
	check_equal(tiles_by_place(root), tiles_by_place(game))
	await press("Bake")
	await reopen()
	check_equal(tiles_by_place(root), tiles_by_place(game))
	var place_of := func(marker): return marker.global_position
	check_equal(controls("Marker2D", root).map(place_of), controls("Marker2D", game).map(place_of))


func test_a_zones_own_tile_set_and_a_legacy_tile_map():
	var theme := Fixtures.theme({tile_set = Fixtures.tile_set({tile_size = Vector2i(32, 32)})})
	var zoned := level({zones = [Fixtures.zone({theme = theme}), Fixtures.zone({})]})
	var legacy := level({}, false)
	legacy.get_child(0).add_child(Fixtures.with(TileMap.new(), {name = "Old"}))
	for scene in [zoned, legacy]:
		await open(scene)
		var previewed := tiles_by_place(root)
		await press("Bake")
		await reopen()
		check(previewed.size() > 100)
		check_equal(tiles_by_place(root), previewed)


func test_a_renamed_generator_still_clears_its_bake():
	await open(level({spawn_rules = [chests()]}, false))
	await press("Bake")
	var node := generator
	var row := scene_dock().get_selected()
	scene_dock().set_selected(row, 0)
	scene_dock().edit_selected(true)
	await frames(2)
	for field in controls("LineEdit", scene_dock()):
		field.text_submitted.emit("Dungeon")
	await frames(3)
	check_equal(node.name, "Dungeon")
	control("Clear").pressed.emit()
	check_equal(root.get_children(), [node])


func test_a_new_theme_replaces_the_tile_set_of_an_earlier_bake():
	await open(level())
	await press("Bake")
	await reopen()
	generator.theme = Fixtures.theme({tile_set = Fixtures.tile_set()})
	await press("Bake")
	check_equal(generator.get_node("Layer").tile_set, generator.theme.tile_set)
	check_equal(Fixtures.tiles_of(root), expected_tiles())


func test_clearing_a_duplicate_leaves_the_original_baked():
	await open(level({}, false))
	await press("Bake")
	await type_key(KEY_MASK_CTRL | KEY_D as Key)
	await press("Clear")
	check(root.has_node("BakedMap") and not generator.generate_on_ready)
