@tool
extends "res://support/editor_case.gd"
## The gallery, the presets and the tile picker.


func gallery() -> Control:
	return control("Seed Gallery", EditorInterface.get_base_control())


func gallery_texts(count: int) -> Array:
	var list: ItemList = controls("ItemList", gallery())[0]
	await until(func(): return list.item_count == count, 30.0)
	return range(count).map(list.get_item_text)


func numbers_in(text: String) -> Array:
	var hits := RegEx.create_from_string("\\d+").search_all(text)
	return hits.map(func(hit): return int(hit.get_string()))


func choose(menu: OptionButton, title: String) -> void:
	var index := range(menu.item_count).map(menu.get_item_text).find(title)
	if check(index >= 0, title + " is offered"):
		menu.select(index)
		menu.item_selected.emit(index)
	await settle()


func apply_preset(index: int) -> void:
	control("Presets").get_popup().index_pressed.emit(index)
	await settle()


func menu_of(property: String) -> OptionButton:
	var rows := controls("EditorProperty").filter(
		func(row): return row.get_edited_property() == property
	)
	return controls("OptionButton", rows[0])[0]


func inspect(object: Object) -> void:
	EditorInterface.inspect_object(object)
	await frames(5)


## The fixtures' atlas is 16 tiles wide.
func click_tile(coords: Vector2i, with_shift := false) -> void:
	var click := InputEventMouseButton.new()
	click.position = (Vector2(coords) + Vector2(0.5, 0.5)) * control("Sheet").size.x / 16
	Fixtures.with(
		click, {button_index = MOUSE_BUTTON_LEFT, pressed = true, shift_pressed = with_shift}
	)
	control("Sheet").gui_input.emit(click)
	await settle()


func test_the_gallery_tells_the_truth_of_each_seed():
	await open(
		level({algorithm = MapGenerator.ALGORITHM_ROOM_GRID, grid_room_size = Vector2i(3, 3)})
	)
	await press("Gallery")
	await gallery_texts(48)
	generator.max_rooms = 25
	await press("More seeds", gallery())
	var texts := await gallery_texts(96)
	for index in texts.size():
		generator.seed = index
		var rooms := generator.build().get_rooms()
		var doors := generator.build().get_doors().size()
		var on_path := rooms.filter(func(room): return room.on_main_path).size()
		var dead_ends := rooms.filter(func(room): return room.neighbors.size() == 1).size()
		check_equal(numbers_in(texts[index]), [index, 25, on_path, doors - 24, dead_ends])


func test_the_gallery_sorts_and_a_click_applies_a_seed():
	await open(level({seed = 1000, max_rooms = 30, loop_ratio = 0.3}))
	await press("Gallery")
	await gallery_texts(48)
	var titles := ["Seed", "Rooms", "Main path", "Loops", "Dead ends"]
	for key in range(1, 5):
		await choose(controls("OptionButton", gallery())[0], titles[key])
		var values := (await gallery_texts(48)).map(func(text): return -numbers_in(text)[key])
		check(values == Fixtures.sorted(values) and values[0] != values[-1], titles[key])
	var list: ItemList = controls("ItemList", gallery())[0]
	list.item_selected.emit(5)
	await settle()
	check_equal(generator.seed, numbers_in(list.get_item_text(5))[0])
	check(list.is_selected(5))
	await undo()
	check_equal([generator.seed, list.is_anything_selected()], [1000, false])
	generator.map_width = 2000
	await frames(3)
	await close()
	check_equal(gallery(), null)


func test_each_preset_is_one_step_and_meets_its_wishes():
	await open(level({cave_smoothing = 1, seed = 3}))
	var plain := save()
	var fingerprints := {}
	for index in control("Presets").get_popup().item_count:
		await apply_preset(index)
		check_equal([generator.seed, generator.cave_smoothing], [3, 5])
		check_equal(Fixtures.tiles_of(root), expected_tiles())
		fingerprints[generator.build().get_fingerprint()] = true
		for other in 50:
			generator.seed = other
			check_equal(generator.build().get_warnings(), PackedStringArray(), "preset %d" % index)
		generator.seed = 3
		await undo()
		check_equal(save(), plain)
	check_equal(fingerprints.size(), 15)


func test_the_adventure_brings_locks_unless_there_are_some():
	await open(level())
	await apply_preset(9)
	var keyed := generator.build().get_locks().filter(func(lock): return not lock.is_shortcut)
	check_equal([generator.algorithm, keyed.size()], [MapGenerator.ALGORITHM_FLOW, 2])
	generator.lock_count = 1
	await apply_preset(9)
	check_equal(generator.lock_count, 1)


func test_a_preset_leaves_the_users_art_alone():
	await open(level({}, true, Fixtures.tile_set()))
	await apply_preset(5)
	check_equal([generator.theme, generator.zones.size()], [null, 3])
	check(generator.zones.all(func(zone): return zone.theme == null))
	check_equal(backend.get_report(generator).error, "")


func test_the_status_line_leads_from_a_presets_art_to_ones_own():
	await open(level())
	await apply_preset(2)
	generator.get_node("Layer").tile_set = Fixtures.tile_set()
	await settle()
	check("made for another TileSet" in control("Status").text)
	generator.theme = null
	await settle()
	check("under Theme" in control("Status").text)
	generator.theme = MapGenTheme.new()
	await settle()
	check("Theme" not in control("Status").text)


func test_tiles_are_picked_by_clicking():
	var theme := Fixtures.theme({floor = MapGenBrush.new()})
	await open(level({theme = theme}, true, Fixtures.tile_set({}, 4)))
	var brush := generator.theme.floor
	await inspect(brush)
	await choose(menu_of("source_id"), "Atlas 4")
	await click_tile(Vector2i(2, 0))
	await click_tile(Vector2i(3, 0))
	await click_tile(Vector2i(5, 0), true)
	await click_tile(Vector2i(9, 9))
	check_equal([brush.source_id, brush.atlas_coords], [4, [Vector2i(3, 0), Vector2i(5, 0)]])
	await click_tile(Vector2i(3, 0), true)
	check_equal(brush.atlas_coords, [Vector2i(5, 0)])
	check_equal(Fixtures.tiles_of(root)[generator.build().get_start()], [[4, Vector2i(5, 0), 0]])
	await undo()
	await reopen()
	check_equal(generator.theme.floor.atlas_coords, [Vector2i(3, 0), Vector2i(5, 0)])


func test_terrains_and_scenes_are_picked_by_name():
	var tiles := Fixtures.terrain_tile_set(Fixtures.blob_patterns())
	var scenes := TileSetScenesCollectionSource.new()
	var torch: PackedScene = stored(Fixtures.pack(Node2D.new()))
	scenes.create_scene_tile(torch, 6)
	tiles.add_source(scenes, 9)
	var theme := Fixtures.theme({tile_set = tiles, wall = Fixtures.terrain_brush(0)})
	await open(level({zones = [Fixtures.zone({theme = theme})]}))
	var brush: MapGenBrush = generator.zones[0].theme.wall
	await inspect(brush)
	await choose(menu_of("terrain"), "WALL")
	check_equal([brush.terrain_set, brush.terrain], [0, 1])
	brush.mode = MapGenBrush.MODE_SCENE
	await frames(5)
	await choose(menu_of("scene_id"), torch.resource_path.get_file())
	check_equal([brush.source_id, brush.scene_id], [9, 6])
	await inspect(Fixtures.brush([]))
	check_equal(control("Sheet"), null, "a lone brush keeps the plain fields")


func test_the_inspector_follows_a_zones_algorithm():
	await open(level({zones = [Fixtures.zone({})]}))
	var listed := func():
		return controls("EditorProperty").map(func(r): return r.get_edited_property())
	check("cave_fill" not in listed.call() and "max_rooms" in listed.call())
	generator.zones[0].algorithm = MapGenerator.ALGORITHM_CAVES
	await until(func(): return "cave_fill" in listed.call() and "max_rooms" not in listed.call())
