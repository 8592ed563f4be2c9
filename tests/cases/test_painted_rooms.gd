extends "res://support/test_case.gd"
## Prefabs that are painted in a scene.

const Make := preload("res://support/fixtures.gd")
## It has no symmetry. `a` is an altar with a marker and a statue, and `+` a wall with a marker.
const PLAN := ["#######", "#a....#", "+..#..+", "#.....#", "#....##", "##+###"]
const CORNER := Vector2i(-3, 5)
const ALTAR := Vector2i(6, 0)
const SOURCE := 4


func test_room_keeps_its_tiles_and_nodes_in_every_orientation():
	var ways := {}
	for value in 40:
		var generator := with_room({seed = value}, {})
		check_room(generator)
		var statue: Node2D = generator.find_child("Statue", true, false)
		var altar := generator.get_map().get_spawns()[0].cell
		var nudge := statue.global_position - generator.cell_to_global(altar)
		ways[nudge] = true
		check_equal(Make.sorted([absf(nudge.x), absf(nudge.y)]), [1.0, 3.0])
		check_equal(statue.global_rotation, 0.0)
		generator.free()
	check_equal(ways.size(), 8)


func test_turned_tiles_face_as_their_room_does():
	for value in 20:
		var generator := with_room({seed = value}, {})
		var layer: TileMapLayer = generator.find_child("Painted", true, false)
		var coords := layer.get_used_cells_by_id(SOURCE, ALTAR)[0]
		# The engine transposes first, then flips.
		var nudge := Vector2(1, 3) if layer.is_cell_transposed(coords) else Vector2(3, 1)
		nudge.x *= -1 if layer.is_cell_flipped_h(coords) else 1
		nudge.y *= -1 if layer.is_cell_flipped_v(coords) else 1
		var statue: Node2D = generator.find_child("Statue", true, false)
		check_equal(statue.global_position, layer.to_global(layer.map_to_local(coords)) + nudge)
		generator.free()


func test_room_on_every_algorithm_and_tile_shape():
	for algorithm in Make.unplanned_algorithms().filter(Make.indoor_algorithms().has):
		check_room(with_room({algorithm = algorithm}, {}))
	for value in 6:
		check_room(with_room({seed = value}, {tile_shape = 1, tile_layout = value}))
		check_room(with_room({seed = value}, {tile_shape = 1, tile_offset_axis = value % 2}))
		check_room(with_room({seed = value}, {tile_shape = 3, tile_offset_axis = value % 2}))


func test_room_goes_under_the_wall_layer_only_if_that_alone_is_y_sorted():
	for is_sorted in [false, true]:
		var walls: TileMapLayer = Make.with(Make.layer(self), {y_sort_enabled = is_sorted})
		var generator := with_room({wall_layer = walls}, {})
		var host: TileMapLayer = walls if is_sorted else generator.get_node("Layer")
		var statue: Node2D = host.find_child("Statue", true, false)
		var altar := generator.get_map().get_spawns()[0].cell
		check_equal(generator.global_to_cell(statue.global_position), altar)


func test_walls_collide_at_once_and_can_be_dug_and_rebuilt():
	var generator := with_room({position = Vector2(31, -8)}, {})
	var map := generator.get_map()
	var rect := room_of(generator).rect
	var inner := Make.cells_of(map, [GeneratedMap.CELL_WALL]).filter(rect.grow(-1).has_point)
	check(Make.is_solid_at(self, generator.cell_to_global(inner[0])))
	var before := Make.tiles_of(generator)
	map.set_cell(inner[0], GeneratedMap.CELL_FLOOR)
	await frames()
	check(not Make.is_solid_at(self, generator.cell_to_global(inner[0])))
	check_equal(generator.get_node("Layer").get_cell_atlas_coords(inner[0]), Make.FLOOR)
	map.set_cell(inner[0], GeneratedMap.CELL_WALL)
	check_equal(Make.tiles_of(generator), before)


func test_a_mirrored_and_moved_layer_is_read_and_shown_where_it_is_seen():
	var root := paint(PLAN, {})
	var floors: TileMapLayer = root.get_node("Painted")
	var walls := Make.layer(root, floors.tile_set)
	Make.with(walls, {position = floors.position + Vector2(48, 0), scale = Vector2(-1, 1)})
	for cell in floors.get_used_cells_by_id(SOURCE, Make.WALL):
		walls.set_cell(Vector2i(2 - cell.x, cell.y), SOURCE, Make.WALL)
		floors.erase_cell(cell)
	var expected := with_room({}, {})
	var generator := with_room({position = Vector2(4000, 0)}, {})
	generator.prefabs[0].scene = Make.pack(root)
	check_equal(generator.generate(), OK)
	var map := generator.get_map()
	check_equal(map.to_ascii(), expected.get_map().to_ascii())
	var kinds := [GeneratedMap.CELL_FLOOR, GeneratedMap.CELL_WALL]
	for cell in Make.cells_of(map, kinds).filter(room_of(generator).rect.grow(1).has_point):
		var is_solid := Make.is_solid_at(self, generator.cell_to_global(cell))
		check_equal(is_solid, map.get_cell(cell) == GeneratedMap.CELL_WALL, str(cell))


func test_regenerating_replaces_the_instance():
	var generator := with_room({}, {})
	generator.seed = 3
	generator.generate_async()
	await generator.request_ended
	check_equal(generator.get_node("Layer").get_child_count(), 1)
	check_room(generator)


func test_save_opens_after_the_scene_has_changed():
	var generator := with_room({}, {})
	var saved := generator.save_state()
	var cells := generator.get_map().get_cells()
	check_equal(generator.load_state(saved), OK)
	check_room(generator)
	expect_logged("another shape")
	generator.prefabs[0].scene = Make.pack(paint(["###+#", "#a..#", "#####"], {}))
	check_equal(generator.load_state(saved), OK)
	check_equal(generator.get_map().get_cells(), cells)
	check_equal(generator.get_node("Layer").get_used_cells().size(), cells.size() - cells.count(0))


func test_flawed_scenes_are_refused_by_name():
	var shifted := paint(PLAN, {})
	Make.with(Make.layer(shifted, Make.tile_set()), {name = "Rug", rotation = 0.5})
	var stray := paint(PLAN, {})
	stray.add_child(Make.with(Marker2D.new(), {name = "Entrance9", position = Vector2(900, 0)}))
	var wall_less := paint(["+..", "..."], {})
	wall_less.get_node("Painted").set_cell(CORNER, SOURCE, Make.FLOOR)
	var cases := {
		"no TileMapLayer": Node2D.new(),
		"no entrance": paint(["####", "#..#", "####"], {}),
		"no tile has a collision polygon": wall_less,
		"layer Rug": shifted,
		"marker Entrance9 lies outside": stray,
		"its tiles are Isometric": paint(PLAN, {tile_shape = 1}),
	}
	for message in cases:
		expect_logged(message)
		var prefab := Make.prefab({prefab_name = "crypt", scene = Make.pack(cases[message])})
		var generator := Make.generator(self, {prefabs = [prefab]})
		check_equal(generator.generate(), ERR_INVALID_PARAMETER)
		check(generator.get_last_error().begins_with('Prefab "crypt"'))


## The cap has no collision, and the two markers are on different rows of the wall.
func test_a_room_with_a_capped_thick_wall_is_entered_through_all_of_it_or_not_at_all():
	var plan := ["........", "##+#####", "#####+##", "#a.....#", "#......#", "########"]
	var prefab := Make.prefab({scene = Make.pack(paint(plan, {})), role = &"crypt"})
	prefab.placement = MapGenPrefab.PLACE_DEAD_END
	var generator := Make.generator(self, {prefabs = [prefab]}, Make.tile_set())
	check_equal(generator.generate(), OK)
	var corner := room_of(generator).rect.position
	check_equal(room_of(generator).rect.size, Vector2i(6, 2))
	var painted: TileMapLayer = generator.find_child("Painted", true, false)
	var columns := []
	for x in [1, 4]:
		var lane := [1, 2, 3].map(func(up): return corner + Vector2i(x, -up))
		var shown := lane.filter(
			func(cell):
				var coords := painted.local_to_map(painted.to_local(generator.cell_to_global(cell)))
				return painted.get_cell_source_id(coords) == SOURCE
		)
		columns.append([lane.map(generator.get_map().get_cell), shown.size()])
	check_equal(Make.sorted(columns), [[[2, 2, 2], 3], [[3, 1, 1], 0]])


func test_oblong_tiles_of_a_turned_room_are_never_transposed():
	var turned := 0
	for value in 8:
		var generator := with_room({seed = value}, {tile_size = Vector2i(16, 32)})
		var layer: TileMapLayer = generator.find_child("Painted", true, false)
		check(not layer.get_used_cells().any(layer.is_cell_transposed))
		turned += int(room_of(generator).rect.size.x == 4)
		generator.free()
	check(turned > 0)


## Every cell has exactly one tile, of the right kind, and the room's are its own.
func check_room(generator: MapGenerator) -> void:
	var map := generator.get_map()
	var painted: TileMapLayer = generator.find_child("Painted", true, false)
	var found := {}
	for layer in [generator.get_node("Layer"), painted]:
		for coords in layer.get_used_cells():
			var position: Vector2 = layer.to_global(layer.map_to_local(coords))
			var cell := generator.global_to_cell(position)
			check(position.is_equal_approx(generator.cell_to_global(cell)) and not found.has(cell))
			check_equal(layer.get_cell_atlas_coords(coords) != Make.WALL, map.is_walkable(cell))
			found[cell] = [layer.get_cell_source_id(coords), layer.get_cell_atlas_coords(coords)]
	check_equal(Make.sorted(found.keys()), Make.sorted(Make.cells_of(map, [1, 2, 3])))
	check(room_of(generator).get_cells().all(func(cell): return found[cell][0] == SOURCE))
	var altar := map.get_spawns()[0].cell
	check_equal(found[altar], [SOURCE, ALTAR])
	var statue: Node2D = generator.find_child("Statue", true, false)
	check_equal(generator.global_to_cell(statue.global_position), altar)


func with_room(settings: Dictionary, shape: Dictionary) -> MapGenerator:
	var scene := Make.pack(paint(PLAN, shape))
	var prefab := Make.prefab({scene = scene, role = &"crypt", allow_rotation = true})
	prefab.allow_mirror = true
	var rule := Make.rule({placement = MapGenSpawnRule.PLACE_MARKER, marker = "Altar"})
	var content := {prefabs = [prefab], spawn_rules = [rule], map_width = 60}
	var generator := Make.generator(self, settings.merged(content), Make.tile_set(shape))
	check_equal(generator.generate(), OK)
	return generator


func paint(plan: Array, shape: Dictionary) -> Node2D:
	var root := Node2D.new()
	var layer := Make.layer(root, Make.tile_set(shape, SOURCE))
	Make.with(layer, {name = "Painted", position = Vector2(40, -6)})
	var props: Node2D = Make.with(Node2D.new(), {position = Vector2(5, 5)})
	root.add_child(props)
	var ruler := Make.generator(self, {}, layer.tile_set)
	for y in plan.size():
		for x in plan[y].length():
			var coords := ruler.cell_to_layer(CORNER + Vector2i(x, y))
			var middle := layer.position + layer.map_to_local(coords)
			var symbol: String = plan[y][x]
			layer.set_cell(coords, SOURCE, {".": Make.FLOOR, "a": ALTAR}.get(symbol, Make.WALL))
			if symbol in "+a":
				var title := "Altar" if symbol == "a" else "Entrance%d%d" % [x, y]
				root.add_child(Make.with(Marker2D.new(), {name = title, position = middle}))
			if symbol == "a":
				var place := middle - props.position + Vector2(3, 1)
				props.add_child(Make.with(Sprite2D.new(), {name = "Statue", position = place}))
	ruler.free()
	return root


func room_of(generator: MapGenerator) -> GeneratedRoom:
	return generator.get_map().get_rooms().filter(func(room): return room.role == &"crypt")[0]


## A large room's tiles are read from its packed scene, unless a layer has a script.
func test_a_large_room_reads_alike_with_and_without_a_script_on_its_layer():
	var maps := []
	for source in ["", "extends TileMapLayer"]:
		var room := Make.painted_hall(40).instantiate()
		var inner := Node2D.new()
		room.add_child(inner)
		var pillars := Make.layer(inner, Make.tile_set())
		pillars.position.x = 16 * 30
		pillars.scale.x = -1
		pillars.set_cell(Vector2i(4, 9), 0, Make.WALL)
		if source:
			pillars.set_script(Make.script(source))
		var hall := Make.prefab({scene = Make.pack(room), min_count = 1})
		var settings := {prefabs = [hall], max_rooms = 3, map_width = 80, map_height = 80}
		var map := Make.generator(self, settings).build()
		var placed: GeneratedRoom = map.get_rooms().filter(func(it): return it.prefab_name)[0]
		check_equal(map.get_cell(placed.rect.position + Vector2i(24, 8)), GeneratedMap.CELL_WALL)
		maps.append(map.to_ascii())
	check_equal(maps[0], maps[1])


func test_a_waiting_generator_reads_its_rooms_as_it_gets_ready():
	var source := "extends Node2D\nfunc _init(): Engine.set_meta('was_read', true)"
	var hall := Make.prefab({scene = Make.pack(Make.painted_hall(7).instantiate(), source)})
	Engine.remove_meta("was_read")
	var generator: MapGenerator = Make.with(MapGenerator.new(), {generate_on_ready = false})
	generator.prefabs = [hall]
	add_child(generator)
	check(Engine.has_meta("was_read"))
	check_equal(generator.get_map(), null)
	Engine.remove_meta("was_read")
