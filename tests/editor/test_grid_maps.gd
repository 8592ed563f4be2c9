@tool
extends "res://support/editor_case.gd"
## The preview, baking and the item picker for a GridMap.

const Kits := preload("res://support/kits.gd")


func test_the_preview_follows_the_grid_and_is_not_saved():
	await open(_level({spawn_rules = [Fixtures.rule({count = 2})]}))
	var grid: GridMap = generator.get_node("GridMap")
	var widths := func():
		return (
			Kits
			. items_of(grid)
			. filter(func(it): return it[0] == "Floor")
			. map(func(it): return roundi(it[1].size.x))
		)
	check(widths.call().size() > 100 and widths.call()[0] == 2)
	check_equal(grid.find_children("Placeholder*", "", true, false).size(), 2)
	check(grid.get_used_cells().is_empty() and not grid.mesh_library and not grid.get_children())
	grid.cell_size = Vector3.ONE * 4
	await settle()
	check(widths.call().all(func(width): return width == 4))


func test_selecting_the_generator_keeps_the_3d_view():
	await open(_level({}))
	var view_3d: Control = EditorInterface.get_editor_viewport_3d().get_parent()
	await select(generator.get_node("GridMap"))
	await select(generator)
	check(view_3d.is_visible_in_tree())
	await open(level())
	check(not view_3d.is_visible_in_tree())


func test_bake_gives_plain_nodes_and_clear_takes_them_away():
	var rule := Fixtures.rule({count = 2, scene = stored(Fixtures.pack(Node3D.new()))})
	await open(_level({spawn_rules = [rule]}))
	var grid: GridMap = generator.get_node("GridMap")
	var previewed := Kits.items_of(grid).size()
	for _again in 2:
		await press("Bake")
		await settle()
	var packed := PackedScene.new()
	packed.pack(EditorInterface.get_edited_scene_root())
	var saved := packed.instantiate()
	add_child(saved)
	check_equal(Kits.items_of(saved).size(), previewed)
	check_equal(saved.find_child("Spawns").get_child_count(), 2)
	saved.free()
	await press("Clear")
	check(grid.get_used_cells().is_empty() and not grid.mesh_library and not grid.get_children())


func test_clear_gives_back_the_library_and_the_cell_size_from_before_bake():
	await open(_level({}))
	var grid: GridMap = generator.get_node("GridMap")
	var library: MeshLibrary = load("res://addons/map_generator/themes/meshes.tres")
	grid.mesh_library = library
	grid.cell_size = Vector3.ONE * 3
	await settle()
	for _again in 2:
		await press("Bake")
		await settle()
	check(grid.mesh_library != library and not grid.get_used_cells().is_empty())
	await press("Clear")
	check_equal([grid.mesh_library, grid.cell_size], [library, Vector3.ONE * 3])


func test_items_are_picked_from_a_list():
	await open(_level({theme = Fixtures.theme({wall = Kits.brush([1])})}))
	EditorInterface.edit_resource(generator.theme.wall)
	await frames(3)
	var list: ItemList = control("Items")
	check_equal([list.get_item_text(1), list.is_selected(1)], ["Wall", true])
	list.select(9, false)
	list.multi_selected.emit(9, true)
	await frames(2)
	check_equal(generator.theme.wall.items, [1, 9])
	await settle()


func _level(settings: Dictionary) -> Node3D:
	var scene := Node3D.new()
	Kits.generator(scene, settings.merged({generate_on_ready = true})).name = "MapGenerator"
	return scene
