@tool
extends "res://support/editor_case.gd"

const NOISY := """@tool
extends Node2D
func _init(): Engine.set_meta("ran", true)
"""


func shown() -> Dictionary:
	return Fixtures.tiles_of(root)


## What the scene dock's warning sign says of the generator.
func warning() -> String:
	await settle()
	await get_tree().create_timer(0.7).timeout
	var item := scene_dock().get_root().get_child(0)
	var tips := range(item.get_button_count(0)).map(
		func(i): return item.get_button_tooltip_text(0, i)
	)
	return " ".join(" ".join(tips).replace("\n", " ").split(" ", false))


func test_a_new_node_shows_the_map_that_the_game_would_make():
	await open(Node2D.new())
	var node: MapGenerator = Fixtures.with(MapGenerator.new(), {name = "MapGenerator"})
	root.add_child(node)
	node.owner = root
	var heard := Fixtures.listen(node)
	await settle()
	check(shown().size() > 2000)
	check_equal(shown(), expected_tiles())
	check(node.get_map() == null and heard.is_empty())


func test_every_kind_of_change_redraws_it():
	var theme := Fixtures.theme({floor = Fixtures.brush([Vector2i(2, 0)])})
	await open(level({theme = theme, randomize_seed = true}, true, Fixtures.tile_set()))
	var tiles: TileSet = generator.get_node("Layer").tile_set
	var data: TileData = tiles.get_source(0).get_tile_data(Vector2i(3, 0), 0)
	var changes := [
		func(): generator.seed = 5,
		func(): generator.fill_solid = true,
		func(): generator.theme.floor.atlas_coords.append(Vector2i(3, 0)),
		func(): data.probability = 9.0,
		func(): generator.zones.append(Fixtures.zone({algorithm = MapGenerator.ALGORITHM_BSP})),
		func(): generator.zones[0].algorithm = MapGenerator.ALGORITHM_CAVES,
		func(): generator.zones[0].theme = Fixtures.theme({}),
		func(): generator.zones[0].theme.wall = Fixtures.brush([Vector2i(5, 0)]),
		func(): generator.prefabs = [Fixtures.prefab({cells = Fixtures.SHOP})],
		func(): generator.prefabs[0].cells = Fixtures.SHOP.replace("#.....#", "#.#...#"),
	]
	for index in changes.size():
		var before := shown()
		changes[index].call()
		await settle()
		check(shown() != before, "change %d shows" % index)
		check_equal(shown(), expected_tiles(tiles), "change %d" % index)
	check_equal(generator.seed, 5, "randomize_seed is for the game")
	generator.preview = false
	await settle()
	check_equal(shown(), {})


func test_it_is_not_saved_and_changes_nothing():
	await open(level({preview = false}))
	var plain := save()
	generator.preview = true
	await reopen()
	var layer: TileMapLayer = generator.get_node("Layer")
	check(shown().size() > 100)
	check(not layer.get_used_cells() and not layer.tile_set and not layer.get_children())
	var tabs: TabBar = controls("TabBar", controls("EditorSceneTabs", get_tree().root)[0])[0]
	check("*" not in tabs.get_tab_title(tabs.current_tab) and not history().has_undo())
	check_equal(save(), plain.replace("preview = false\n", ""))
	await press("New seed")
	check("*" in tabs.get_tab_title(tabs.current_tab), "a real change is marked")


func test_spawns_are_shown_without_their_scripts():
	var chest := Node2D.new()
	chest.add_child(Fixtures.with(Sprite2D.new(), {offset = Vector2(1, 2)}))
	chest.add_child(Camera2D.new())
	var rule := Fixtures.rule({scene = stored(Fixtures.pack(chest, NOISY)), count = 4})
	Engine.remove_meta("ran")
	await open(level({spawn_rules = [rule]}))
	var places := controls("Sprite2D", root).map(func(sprite): return sprite.global_position)
	var cells := generator.build().get_spawns().map(func(spawn): return spawn.cell)
	check_equal(Fixtures.sorted(places), Fixtures.sorted(cells.map(generator.cell_to_global)))
	check_equal([places.size(), controls("Camera2D", root), Engine.has_meta("ran")], [4, [], false])


func test_a_spawns_nested_scenes_show_and_saving_it_redraws():
	var inner := Node2D.new()
	inner.add_child(Fixtures.with(Sprite2D.new(), {name = "Body"}))
	var outer: Node2D = Fixtures.with(Node2D.new(), {name = "Outer"})
	outer.add_child(stored(Fixtures.pack(inner)).instantiate())
	outer.get_child(0).position = Vector2(3, 4)
	outer.add_child(CanvasLayer.new())
	outer.get_child(1).add_child(Label.new())
	await open(outer)
	var scene: PackedScene = load(root.scene_file_path)
	await open(level({spawn_rules = [Fixtures.rule({scene = scene})]}))
	var place := generator.cell_to_global(generator.build().get_spawns()[0].cell)
	check_equal(controls("Sprite2D", root)[0].global_position, place + Vector2(3, 4))
	check(not controls("Label", root)[0].is_visible_in_tree(), "a HUD is not on the map")
	var level_path := root.scene_file_path
	await open_file(scene.resource_path)
	root.get_child(0).position = Vector2(5, 6)
	save()
	await open_file(level_path)
	check_equal(controls("Sprite2D", root)[0].global_position, place + Vector2(5, 6))


func test_it_moves_with_the_layers_and_yields_to_a_real_map():
	await open(level())
	await select(generator.get_node("Layer"))
	await type_key(KEY_MASK_SHIFT | KEY_DELETE as Key)
	await settle()
	check_equal([generator.get_child_count(), shown()], [0, expected_tiles()])
	await undo()
	check_equal(Fixtures.tiles_of(generator.get_node("Layer")), expected_tiles())
	check_equal(shown(), expected_tiles())
	generator.generate_async()
	await generator.request_ended
	await settle()
	check_equal(shown(), expected_tiles(), "no tile is there twice")
	generator.clear()
	await settle()
	check_equal(shown(), expected_tiles())


func test_a_dragged_slider_keeps_drawing():
	await open(level())
	var pictures := {}
	var drag := func():
		generator.seed += 1
		pictures[shown().hash()] = true
		check(not shown().is_empty(), "it never blinks")
		return pictures.size() > 5
	await until(drag, 20.0)


func test_a_large_map_comes_in_slices_and_stops_at_a_limit():
	await open(level({algorithm = MapGenerator.ALGORITHM_CAVES}))
	generator.map_width = 200
	generator.map_height = 200
	await until(func(): return controls("Sprite2D", root))
	check(shown().size() < 5000, "only a first slice")
	await settle()
	check_equal(shown(), expected_tiles())
	check_equal(controls("Sprite2D", root), [])
	generator.map_width = 1000
	await settle()
	check(shown().size() > 50_000 and shown().size() < 90_000)
	check_equal(controls("Sprite2D", root)[0].texture.get_size(), Vector2(1000, 200))


func test_closing_or_deleting_mid_preview_leaves_nothing():
	var is_building := func(): return backend.get_report(generator).is_busy
	var is_painting := func(): return controls("Sprite2D", root)
	for stage in [is_building, is_painting]:
		await open(level({algorithm = MapGenerator.ALGORITHM_CAVES}))
		generator.map_width = 700
		generator.map_height = 700
		await until(stage)
		check(backend.get_report(generator).is_busy)
		await close()
	var scene := level({}, false)
	scene.get_child(0).floor_layer = Fixtures.layer(scene)
	await open(scene)
	var tiles := shown()
	await type_key(KEY_MASK_SHIFT | KEY_DELETE as Key)
	check(generator == null and shown().is_empty())
	history().undo()
	await settle()
	check_equal(shown(), tiles)


func test_a_duplicate_has_a_preview_of_its_own():
	for has_layer in [true, false]:
		await open(level({}, has_layer))
		await type_key(KEY_MASK_CTRL | KEY_D as Key)
		var copy: MapGenerator = root.get_child(1)
		copy.seed = 9
		await settle(copy)
		check_equal(Fixtures.tiles_of(copy), expected_tiles(null, copy))
		check_equal(Fixtures.tiles_of(generator), expected_tiles())
		check("tile_map_data" not in save())


func test_warnings_are_those_of_the_game():
	await open(level())
	check("configuration warning" not in await warning())
	generator.room_min_size = 20
	expect_logged("room_m")
	generator.build()
	check(generator.get_last_error() in await warning())
	check_equal(control("Status").text, generator.get_last_error())
	check(control("Bake").disabled)
	generator.room_min_size = 6
	generator.max_rooms = 500
	check(generator.build().get_warnings()[0] in await warning())


func test_hand_painted_cells_are_kept_and_not_covered():
	await open(level({preview = false}, true, Fixtures.tile_set()))
	var layer: TileMapLayer = generator.get_node("Layer")
	layer.set_cell(Vector2i(3, 3), 0, Fixtures.WALL)
	check("hand-painted" not in await warning())
	generator.preview = true
	check('hand-painted cells of layer "Layer"' in await warning())
	check_equal(layer.get_used_cells(), [Vector2i(3, 3)])
	check_equal(layer.get_children(true), [], "no preview covers them")
	await press("Clear")
	check("hand-painted" not in await warning())
	await undo()
	check_equal(layer.get_used_cells(), [Vector2i(3, 3)])
	layer.clear()
	layer.set_cell(Vector2i(-3, 3), 0, Fixtures.WALL)
	check("hand-painted" not in await warning())
	check(layer.has_node("Preview"), "the cell lies beside the map")


func test_the_overlay_follows_it():
	var scene := level()
	scene.get_child(0).add_child(Fixtures.with(MapGenOverlay.new(), {name = "Overlay"}))
	await open(scene)
	var overlay: MapGenOverlay = generator.get_node("Overlay")
	generator.map_width = 60
	await settle()
	check_equal(overlay.get_step_image(-1).get_size(), Vector2i(60, 40))
	await select(overlay)
	await press("Replay generation")
	check(overlay.step >= 0)
	check("step" not in save())


func test_the_ready_made_scene_previews_on_its_three_layers():
	var scene := Node2D.new()
	scene.add_child(load("res://addons/map_generator/map_generator.tscn").instantiate())
	await open(scene)
	for title in ["Floor", "Walls", "Decor"]:
		check(Fixtures.tiles_of(generator.get_node(title)).size() > 20, title)
	check_equal(shown().keys(), expected_tiles().keys())
