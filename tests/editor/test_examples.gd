@tool
extends "res://support/editor_case.gd"
## From a painted room to a dungeon in its look, through the generator's inspector.

const Drawn := preload("res://support/drawn_levels.gd")
const ROOMY := {map_width = 64, map_height = 56, max_rooms = 4}


## A level whose generator has the crypt's example painted on its own layers.
func painted_level() -> Node2D:
	var scene := level(ROOMY, false)
	var room := Fixtures.built_in_theme("crypt").example.instantiate()
	var tiles: TileSet = room.get_child(0).tile_set.duplicate(true)
	for layer: TileMapLayer in room.get_children():
		var own := Fixtures.layer(scene.get_node("MapGenerator"), tiles)
		own.name = layer.name
		own.tile_map_data = layer.tile_map_data
	room.free()
	return scene


func cell_counts() -> Array:
	return generator.get_children().map(func(layer): return layer.get_used_cells().size())


func test_use_as_example_is_one_click_and_one_undo_step():
	await open(painted_level())
	var painted := cell_counts()
	check("Use as example" in control("Status").text)
	await press("Use as example")
	check_equal(cell_counts(), [0, 0, 0])
	check_equal([generator.wall_thickness, generator.build().get_wall_thickness()], [1, 4])
	var report: Dictionary = backend.get_report(generator)
	check_equal([report.error, report.warnings], ["", PackedStringArray()])
	var previewed := Fixtures.tiles_of(generator)
	check(previewed.size() > 300 and control("Use as example").disabled)

	await undo()
	check_equal([cell_counts(), generator.theme, generator.wall_thickness], [painted, null, 1])
	await redo()
	await reopen()
	check_equal(Fixtures.tiles_of(generator), previewed)
	await press("Bake")
	check(cell_counts().all(func(count): return count > 0), "the map is on the level's own layers")
	check_equal(Fixtures.tiles_of(generator), previewed)


func test_baking_an_example_keeps_its_layers():
	await open(level(ROOMY.merged({theme = Fixtures.built_in_theme("crypt")})))
	var previewed := Fixtures.tiles_of(generator)
	await press("Bake")
	await reopen()
	var names := generator.get_node("Layer").get_children().map(func(layer): return str(layer.name))
	check_equal(names, ["Floor", "Walls", "Ornaments", "Decor", "Doors"])
	check_equal(Fixtures.tiles_of(generator), previewed)


func marked_level(rows: Array, solid: String) -> void:
	var look := Fixtures.theme({example = stored(Fixtures.pack(Drawn.level(rows, solid)))})
	await open(level(ROOMY.merged({theme = look}), false))


func panel() -> Control:
	var panels := get_tree().root.find_children("Example", "VBoxContainer", true, false)
	return panels.filter(func(it): return not EditorInterface.get_inspector().is_ancestor_of(it))[0]


## Presses on the first cell, and lets go on the last.
func drag(editor: Control, tool: String, cells: Array) -> void:
	control(tool, editor).pressed.emit()
	var view := control("Reading", editor)
	var button := {
		button_index = MOUSE_BUTTON_LEFT, position = view.point_of(cells[0]), pressed = true
	}
	view._gui_input(Fixtures.with(InputEventMouseButton.new(), button))
	view._gui_input(
		Fixtures.with(InputEventMouseMotion.new(), {position = view.point_of(cells[-1])})
	)
	view._gui_input(
		Fixtures.with(InputEventMouseButton.new(), button.merged({pressed = false}, true))
	)
	await settle()


func test_a_stroke_marks_the_theme_changes_both_maps_and_is_one_undo_step():
	await marked_level(
		["########", "#fffggg#", "#......#", "#......#", "#......#", "########"], "#"
	)
	var scene_text := FileAccess.get_file_as_string(generator.theme.example.resource_path)
	await press("Check the example")
	var maps := func():
		return [Fixtures.tiles_of(generator), Fixtures.tiles_of(control("Sample", panel()))]
	var before: Array = maps.call()
	check(before[1].size() > 100)
	await drag(panel(), "Floor", [Vector2i(1, 1), Vector2i(6, 1)])
	var reading := generator.theme.read_example()
	check_equal([reading[Vector2i(2, 1)], reading[Vector2i(5, 1)]], [&"floor", &"floor"])
	check(generator.theme.example_marks.size() <= 2, "cells that have followed get no mark")
	check(maps.call()[0] != before[0] and maps.call()[1] != before[1])

	await undo()
	check_equal([generator.theme.example_marks.size(), maps.call()], [0, before])
	await redo()
	await drag(panel(), "Erase", [Vector2i(1, 1), Vector2i(6, 1)])
	check_equal(generator.theme.example_marks.size(), 0)
	await undo()
	await press("Close", panel())
	await reopen()
	check_equal(generator.theme.read_example(), reading)
	check_equal(FileAccess.get_file_as_string(generator.theme.example.resource_path), scene_text)


func test_an_unreadable_example_is_mended_in_the_themes_inspector():
	await marked_level(["..##", "..##", "..##", "..##"], "")
	check("mark one cell" in control("Status").text)
	check_equal(
		control("Check the example").icon,
		EditorInterface.get_editor_theme().get_icon("NodeWarning", "EditorIcons")
	)
	EditorInterface.edit_resource(generator.theme)
	await frames(5)
	check("mark one cell" in control("ReadingStatus").text)
	await drag(control("Example"), "Floor", [Vector2i(0, 0)])
	await drag(control("Example"), "Wall", [Vector2i(3, 3)])
	check("mark one cell" not in control("ReadingStatus").text)
	check_equal(backend.get_report(generator).error, "")


func test_a_new_example_painted_by_its_outline_lacks_nothing():
	await open(level({}, true, Fixtures.tile_set()))
	var level_path := root.scene_file_path
	await frames(2)
	control("New example").pressed.emit()
	save()
	await until(func(): return root.has_node("Outline"))
	var outline: Polygon2D = root.get_node("Outline")
	var floors: TileMapLayer = root.get_node("Floor")
	for square in outline.polygons:
		var cell := floors.local_to_map(
			(outline.polygon[square[0]] + outline.polygon[square[2]]) / 2
		)
		floors.set_cell(cell, 0, Fixtures.FLOOR)
	for cell in floors.get_used_cells():
		for offset in Fixtures.RING.filter(
			func(way): return floors.get_cell_source_id(cell + way) < 0
		):
			root.get_node("Walls").set_cell(cell + offset, 0, Fixtures.WALL)
	save()
	await open_file(level_path)
	var report: Dictionary = backend.get_report(generator)
	check_equal([report.error, report.warnings], ["", PackedStringArray()])
	check(Fixtures.tiles_of(generator).size() > 300)
