@tool
extends "res://support/editor_case.gd"
## Paint a sketch, and sketches in the preview, the gallery and a bake.

const Manual := preload("res://support/manual.gd")

const FLOOR_TILE := Vector2i(0, 0)
const START_TILE := Vector2i(3, 0)
const ROW := """@tool
extends MapGenSketch
@export var length := 10
func _draw(size, rng):
	fill_rect(Rect2i(Vector2i.ZERO, size), ROCK)
	for index in rng.randi_range(2, 6):
		add_room(Rect2i(2 + index * 4, 2, 3, length))
"""


func sketch_from(source: String) -> MapGenSketch:
	var script := GDScript.new()
	script.source_code = source
	var sketch := MapGenSketch.new()
	sketch.set_script(stored(script, "gd"))
	return sketch


## The tiles below the generator, but for the sketch's.
func preview_tiles() -> Dictionary:
	return Fixtures.tiles_of(backend.get_layers(generator)[0], {})


func expected_with_sketch() -> Dictionary:
	var twin := Fixtures.generator(self)
	twin.generate_from_map(generator.build())
	var found := Fixtures.tiles_of(twin, {})
	twin.free()
	return found


## Returns its list, once that is full.
func open_gallery() -> ItemList:
	await press("Gallery")
	var gallery := control("Seed Gallery", EditorInterface.get_base_control())
	var list: ItemList = controls("ItemList", gallery)[0]
	await until(func(): return list.item_count == 48, 20.0)
	return list


func check_layer_lies_on_the_map(message: String) -> void:
	var layer := generator.sketch_layer
	for cell in [Vector2i.ZERO, Vector2i(7, 2), Vector2i(30, 21)]:
		var place := layer.to_global(layer.map_to_local(cell))
		check(place.is_equal_approx(generator.cell_to_global(cell)), message)
	layer.clear()
	layer.set_cell(Vector2i(7, 2), 0, START_TILE)
	check_equal(generator.build().get_start(), Vector2i(7, 2), message)


func test_the_button_adds_a_layer_in_one_step():
	await open(level({}, false))
	var plain := save()
	var before := preview_tiles()
	await press("Paint a sketch")
	var layer := generator.sketch_layer
	check_equal([layer.get_parent(), layer.owner, layer.visible], [generator, root, true])
	check_equal(EditorInterface.get_inspector().get_edited_object(), layer)
	check_equal(layer.tile_set.get_source(0).get_tiles_count(), 5)
	check(before and backend.get_layers(generator)[0] != layer)
	await undo()
	check_equal([generator.sketch_layer, save()], [null, plain])
	await redo()
	check_equal([generator.sketch_layer, layer.owner], [layer, root])
	await select(generator)
	check_equal(control("Paint a sketch").text, "Edit sketch")
	await press("Paint a sketch")
	check_equal([generator.sketch_layer, generator.get_child_count()], [layer, 1])
	generator.sketch_layer = null
	check(backend.get_layers(generator)[0] != layer, "it does not become the floor's")


func test_the_preview_follows_each_stroke():
	await open(level())
	await press("Paint a sketch")
	for corner in [Vector2i(1, 1), Vector2i(46, 1), Vector2i(46, 38)]:
		generator.sketch_layer.set_cell(corner, 0, FLOOR_TILE)
		var before := preview_tiles()
		await settle()
		check(preview_tiles() != before)
		check_equal(preview_tiles(), expected_with_sketch())
	check_equal(backend.get_report(generator).warnings, PackedStringArray())
	await select(generator)
	check(control("Clear").disabled and control("Use as example").disabled, "paint is no map")


func test_the_guide_tells_of_wrong_paint_while_the_layer_is_selected():
	await open(level())
	var guide: RefCounted = backend.get_child(0)._sketch_guide
	await press("Paint a sketch")
	check_equal([guide._generator, guide._problem], [generator, ""])
	for x in [4, 5]:
		generator.sketch_layer.set_cell(Vector2i(x, 4), 0, START_TILE)
	await until(func(): return "a second start" in guide._problem)
	await select(generator)
	check_equal(guide._generator, null)


func test_a_deleted_layer_is_no_sketch_until_it_is_back():
	await open(level())
	var plain := preview_tiles()
	await press("Paint a sketch")
	generator.sketch_layer.set_cell(Vector2i.ONE, 0, FLOOR_TILE)
	await settle()
	var sketched := preview_tiles()
	await type_key(KEY_MASK_SHIFT | KEY_DELETE as Key)
	await settle()
	check_equal([generator.get_child_count(), preview_tiles()], [1, plain])
	await undo()
	check(sketched != plain and preview_tiles() == sketched)


func test_the_palette_fits_every_grid():
	var shapes := [{tile_size = Vector2i(24, 32)}]
	for axis in 2:
		var shape := {tile_size = Vector2i(64, 32), tile_offset_axis = axis}
		shapes.append(shape.merged({tile_shape = TileSet.TILE_SHAPE_HEXAGON}))
		for layout in 6:
			shapes.append(
				shape.merged({tile_shape = TileSet.TILE_SHAPE_ISOMETRIC, tile_layout = layout})
			)
	await open(level({position = Vector2(30, 9)}, true, Fixtures.tile_set()))
	generator.get_node("Layer").transform = Transform2D(0.5, Vector2(2, 2), 0, Vector2(5, 70))
	# The first press adds the layer, and the others fit it to the new tiles.
	for shape in shapes:
		generator.get_node("Layer").tile_set = Fixtures.tile_set(shape)
		await select(generator)
		await press("Paint a sketch")
		check_layer_lies_on_the_map(str(shape))


func test_the_palette_follows_a_themes_tiles():
	var tiles := Fixtures.tile_set({tile_size = Vector2i(48, 48)})
	await open(level({theme = Fixtures.theme({tile_set = tiles})}, false))
	await press("Paint a sketch")
	check_layer_lies_on_the_map("48 pixels")


func test_the_scene_is_small_and_runs_in_a_game_with_the_layer_hidden():
	await open(level({}, false))
	await press("Paint a sketch")
	generator.sketch_layer.set_cell(Vector2i(9, 1), 0, START_TILE)
	var text := save()
	check(text.length() < 4000 and "ext_resource" not in text, text)
	# The palette's picture must outlast loading and saving in the editor, as in an export.
	var loaded := ResourceLoader.load(root.scene_file_path, "", ResourceLoader.CACHE_MODE_IGNORE)
	var path := stored(loaded, "scn").resource_path
	var script := "res://support/processes/painted_sketch.gd"
	var output: String = run_in_new_process(script, [path]).output
	check_equal(output.strip_edges(), "start (9, 1), visible false, palette (80, 16)")


func test_a_bake_holds_the_sketched_map_and_clear_keeps_the_paint():
	await open(level())
	await press("Paint a sketch")
	generator.sketch_layer.set_cell(Vector2i.ONE, 0, FLOOR_TILE)
	await select(generator)
	await press("Bake")
	check_equal(preview_tiles(), expected_with_sketch())
	await press("Clear")
	check_equal(generator.sketch_layer.get_used_cells(), [Vector2i.ONE])


func test_a_tool_script_shows_in_the_preview():
	await open(level({sketch = sketch_from(ROW)}))
	var before := preview_tiles()
	check_equal(before, expected_with_sketch())
	check(before.keys().all(func(cell): return cell.y < 20))
	generator.sketch.length = 30
	await settle()
	check(preview_tiles() != before and preview_tiles() == expected_with_sketch())
	generator.sketch.length = 0
	await settle()
	check("must have a cell on the map" in control("Status").text)


func test_a_tool_script_is_drawn_for_each_seed_of_the_gallery():
	await open(level({sketch = sketch_from(ROW)}))
	var list := await open_gallery()
	var counts := {}
	for index in list.item_count:
		generator.seed = index
		var rooms := generator.build().get_rooms().size()
		check("\n%d rooms" % rooms in list.get_item_text(index), list.get_item_text(index))
		counts[rooms] = true
	check(counts.size() > 2)
	var picture := list.get_item_icon(0)
	generator.sketch.length = 30
	await until(func(): return list.item_count == 48 and list.get_item_icon(0) != picture, 30.0)


func test_the_preview_follows_a_saved_script():
	await open(level({sketch = sketch_from(ROW)}))
	var before := preview_tiles()
	var script: GDScript = generator.sketch.get_script()
	# The script editor may hand over the text long before it saves and reloads it.
	script.source_code = ROW.replace("3, length", "2, length")
	await settle()
	script.reload(true)
	backend.resource_saved.emit(script)
	await settle()
	check(preview_tiles() != before and preview_tiles() == expected_with_sketch())


func test_the_preview_and_the_gallery_follow_a_mask_that_is_imported_again():
	var sketch := sketch_from(
		Manual.source("reference/sketch.md", "A mask from an image").strip_edges()
	)
	var image := Image.create(8, 8, false, Image.FORMAT_RGB8)
	image.fill(Color.WHITE)
	sketch.mask = image
	await open(level({sketch = sketch}))
	var list := await open_gallery()
	var before := [preview_tiles(), list.get_item_icon(0)]
	generator.sketch.mask.fill_rect(Rect2i(0, 0, 4, 8), Color.BLACK)
	EditorInterface.get_resource_filesystem().resources_reimported.emit(PackedStringArray())
	await settle()
	check(preview_tiles() != before[0] and preview_tiles() == expected_with_sketch())
	await until(func(): return list.item_count == 48 and list.get_item_icon(0) != before[1], 30.0)


func test_the_gallery_finishes_though_a_script_seeds_its_exported_noise():
	var source := ROW.replace("@export", "@export var noise := FastNoiseLite.new()\n@export")
	await open(level({sketch = sketch_from(source + "\tnoise.seed = rng.randi()")}))
	await open_gallery()


func test_a_script_without_tool_is_named_in_the_status_line():
	await open(level({sketch = sketch_from(ROW.trim_prefix("@tool\n"))}))
	check("Put @tool on its first line" in control("Status").text, control("Status").text)
