extends "res://support/companion_case.gd"

const CORNER := Vector2(30, 20)
const MIDDLE := Vector2(100, 75)

var screen
var generator
var minimap
var clicks = []


func set_up(properties = {}):
	screen = attach(SubViewport.new(), self, {size = Vector2i(400, 300)})
	generator = attach(MapGenerator.new(), self)
	properties.merge({generator = generator, position = CORNER, size = MIDDLE * 2})
	minimap = attach(MapGenMinimap.new(), screen, properties)
	minimap.cell_clicked.connect(clicks.append)
	screen.notification(NOTIFICATION_VP_MOUSE_ENTER)
	return generator.get_map()


func button(at, is_down, index = MOUSE_BUTTON_LEFT):
	var event = InputEventMouseButton.new()
	event.position = CORNER + at
	event.button_index = index
	event.pressed = is_down
	screen.push_input(event)


func move(to):
	var event = InputEventMouseMotion.new()
	event.position = CORNER + to
	screen.push_input(event)


func click(at, index = MOUSE_BUTTON_LEFT):
	button(at, true, index)
	button(at, false, index)


func test_it_opens_on_the_start_of_each_new_map():
	var map = set_up()
	check_equal(minimap.cell_to_local(map.get_start()), MIDDLE)
	minimap.center_on(map.get_exit())
	await frames(2)
	check_equal(minimap.local_to_cell(MIDDLE), map.get_exit())
	generator.seed = 3
	generator.generate()
	check_equal(minimap.local_to_cell(MIDDLE), generator.get_map().get_start())


func test_it_follows_the_viewer_from_cell_to_cell():
	var viewer = attach(Node2D.new(), self)
	var map = set_up({viewer = viewer})
	viewer.position = generator.cell_to_global(map.get_exit())
	check_equal(minimap.local_to_cell(MIDDLE), map.get_exit())
	minimap.center_on(Vector2i(1, 2))
	viewer.position.x += 2
	check_equal(minimap.local_to_cell(MIDDLE), Vector2i(1, 2))
	viewer.position.x += 16
	check_equal(minimap.local_to_cell(MIDDLE), map.get_exit() + Vector2i.RIGHT)


func test_a_click_reports_the_cell_under_it():
	var map = set_up({cell_size = 6, cell_gap = 2})
	click(MIDDLE)
	click(MIDDLE + Vector2(16, -8))
	click(MIDDLE, MOUSE_BUTTON_RIGHT)
	button(MIDDLE, true)
	move(MIDDLE + Vector2(2, 0))
	button(MIDDLE + Vector2(2, 0), false)
	check_equal(clicks, [map.get_start(), map.get_start() + Vector2i(2, -1), map.get_start()])


func test_cells_that_are_not_shown_take_no_clicks():
	var map = set_up({explored_only = true})
	click(MIDDLE)
	map.mark_explored([map.get_start()])
	click(MIDDLE)
	minimap.explored_only = false
	minimap.center_on(Vector2i(-1, 0))
	click(MIDDLE)
	check_equal(clicks, [map.get_start()])


func test_dragging_pans_and_is_no_click():
	var map = set_up()
	button(MIDDLE, true)
	move(MIDDLE + Vector2(20, 0))
	move(MIDDLE + Vector2(40, -12))
	button(MIDDLE + Vector2(40, -12), false)
	move(MIDDLE)
	check_equal(minimap.cell_to_local(map.get_start()), MIDDLE + Vector2(40, -12))
	check_equal(clicks, [])


func test_the_wheel_zooms_about_the_pointer_within_limits():
	set_up()
	var pointer = Vector2(44, 31)
	var cell = minimap.local_to_cell(pointer)
	for notch in 20:
		click(pointer, MOUSE_BUTTON_WHEEL_UP)
		check_equal(minimap.local_to_cell(pointer), cell)
	check_equal(minimap.zoom, 16)
	check_equal(minimap.cell_to_local(cell + Vector2i.RIGHT).x - minimap.cell_to_local(cell).x, 64)
	for notch in 40:
		click(pointer, MOUSE_BUTTON_WHEEL_DOWN)
	check_equal(minimap.zoom, 1.0 / 16)


func test_senseless_sizes_do_no_harm():
	var map = set_up()
	for value in [0.0, -3.0, NAN, INF]:
		for property in ["cell_size", "cell_gap", "zoom"]:
			minimap.set(property, value)
		click(MIDDLE, MOUSE_BUTTON_WHEEL_UP)
		await frames(2)
		minimap.center_on(map.get_start())
		check(minimap.cell_to_local(map.get_start()).distance_to(MIDDLE) < 1, str(value))
