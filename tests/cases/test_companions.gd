extends "res://support/companion_case.gd"
## What fog, navigation and the minimap have in common.

var fog
var navigation
var minimap
var viewer


func add_companions(parent, generator = null):
	viewer = attach(Node2D.new(), self)
	fog = attach(MapGenFog.new(), parent, {generator = generator, viewer = viewer})
	navigation = attach(MapGenNavigation.new(), parent, {generator = generator})
	minimap = attach(MapGenMinimap.new(), parent, {generator = generator, size = Vector2(99, 99)})


func check_working(generator):
	var start = generator.get_map().get_start()
	viewer.position = generator.cell_to_global(start)
	await until(navigation.is_navigation_ready)
	check(is_on_mesh(viewer.position))
	check(fog.is_cell_visible(start))
	check_equal(minimap.local_to_cell(minimap.size / 2), start)
	return start


func check_idle(cell):
	await frames(3)
	check(not fog.is_cell_visible(cell))
	check(not navigation.is_navigation_ready())
	var map = navigation.get_world_2d().navigation_map
	await until(func(): return NavigationServer2D.map_get_regions(map).is_empty())


func test_they_wait_for_a_generator_and_for_its_map():
	add_companions(self)
	await check_idle(Vector2i.ZERO)
	var generator = attach(MapGenerator.new(), self, {generate_on_ready = false})
	for companion in [fog, navigation, minimap]:
		companion.generator = generator
	await check_idle(Vector2i.ZERO)
	generator.generate_async()
	await generator.request_ended
	var start = await check_working(generator)
	generator.clear()
	await check_idle(start)


func test_they_outlive_their_generator():
	var generator = attach(MapGenerator.new(), self)
	add_companions(self, generator)
	var start = await check_working(generator)
	generator.free()
	await check_idle(start)
	check_equal([fog.generator, navigation.generator, minimap.generator], [null, null, null])


func test_they_can_leave_the_tree_and_be_duplicated():
	var generator = attach(MapGenerator.new(), self)
	add_companions(generator)
	var start = await check_working(generator)
	remove_child(generator)
	await frames(3)
	check(not fog.is_cell_visible(start))
	add_child(generator)
	await check_working(generator)

	var twin = navigation.duplicate()
	navigation.free()
	check_equal(twin.get_child_count(true), 0)
	navigation = attach(twin, generator)
	await check_working(generator)


func test_a_script_with_its_own_process_leaves_them_working():
	var generator = attach(MapGenerator.new(), self)
	add_companions(generator)
	for companion in [fog, navigation, minimap]:
		var script = GDScript.new()
		script.source_code = "extends %s\nfunc _process(_delta): pass" % companion.get_class()
		script.reload()
		companion.set_script(script)
	await check_working(generator)


func test_handlers_may_free_them():
	var generator = attach(MapGenerator.new(), self)
	add_companions(generator)
	fog.sight_changed.connect(generator.generate)
	navigation.navigation_ready.connect(generator.queue_free)
	viewer.position = generator.cell_to_global(generator.get_map().get_start())
	await until(func(): return not is_instance_valid(navigation))
