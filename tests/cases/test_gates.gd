extends "res://support/test_case.gd"
## Gates in the outer wall, and prefabs with a way in and a way out.

const Drawn := preload("res://support/drawn_levels.gd")
const Fixtures := preload("res://support/fixtures.gd")
const OUTWARDS := {
	north = Vector2i.UP, east = Vector2i.RIGHT, south = Vector2i.DOWN, west = Vector2i.LEFT
}
const ARENA := ["#######", "#.....#", "#.....#", "#.....#", "#######"]


func with_shape(node: CollisionObject2D, size: float) -> CollisionObject2D:
	var square: RectangleShape2D = Fixtures.with(
		RectangleShape2D.new(), {size = Vector2.ONE * size}
	)
	node.add_child(Fixtures.with(CollisionShape2D.new(), {shape = square}))
	return node


func gate(properties: Dictionary) -> MapGenGate:
	return Fixtures.with(MapGenGate.new(), properties)


func crossroads(properties := {}) -> MapGenerator:
	var scene := Fixtures.pack(with_shape(Area2D.new(), 16))
	var gates: Array[MapGenGate] = []
	for title: String in OUTWARDS:
		gates.append(gate({gate_name = title, side = 1 << gates.size(), scene = scene}))
	gates[0].is_exit = true
	gates[2].is_start = true
	var usual := {
		map_gates = gates, map_width = 56, map_height = 56, max_rooms = 3, room_max_size = 7
	}
	return Fixtures.generator(self, properties.merged(usual))


func instances(node: MapGenerator) -> Dictionary:
	var found := {}
	for area in node.find_children("*", "Area2D", true, false):
		found[MapGenerator.spawn_of(area).rule_name] = area
	return found


## Walks a body out through each gate.
func check_gates_hold_and_trigger(node: MapGenerator) -> void:
	check_equal(node.generate(), OK)
	var map := node.get_map()
	var areas := instances(node)
	for title: String in OUTWARDS:
		var body: CharacterBody2D = with_shape(CharacterBody2D.new(), 10)
		body.position = node.cell_to_global(map.get_gate_arrival(title))
		node.add_child(body)
		await physics_frames(3)
		check(not areas[title].overlaps_body(body), title + " is touched on arrival")
		check(body.move_and_collide(OUTWARDS[title] * 200.0) != null, title + " lets a body out")
		await physics_frames(3)
		check(areas[title].overlaps_body(body), title + " is not touched")
		check(map.is_walkable(node.global_to_cell(body.position)))
	node.free()


func test_a_body_reaches_the_instance_and_stays_in_with_any_theme():
	await check_gates_hold_and_trigger(crossroads())
	await check_gates_hold_and_trigger(crossroads({wall_thickness = 3, fill_solid = true}))
	await check_gates_hold_and_trigger(crossroads({theme = Fixtures.built_in_theme("crypt")}))
	var example := Fixtures.pack(Drawn.level(ARENA, "#"))
	await check_gates_hold_and_trigger(crossroads({theme = Fixtures.theme({example = example})}))


func test_a_gate_is_painted_open_until_it_is_walled_up():
	var look := Fixtures.theme(
		{
			tile_set = Fixtures.tile_set(),
			floor = Fixtures.brush([Fixtures.FLOOR]),
			wall = Fixtures.brush([Fixtures.WALL])
		}
	)
	var node := crossroads({theme = look})
	check_equal(node.generate(), OK)
	var layer: TileMapLayer = node.get_node("Layer")
	var corner := node.get_map().get_gate_rect("north").position
	var row := range(-1, 3).map(
		func(x): return layer.get_cell_atlas_coords(corner + Vector2i(x, 0))
	)
	check_equal(row, [Fixtures.WALL, Fixtures.FLOOR, Fixtures.FLOOR, Fixtures.WALL])
	check_equal(layer.get_used_rect(), Rect2i(Vector2i.ZERO, node.get_map().get_size()))
	check_equal(node.get_map().set_cell(corner + Vector2i.DOWN, GeneratedMap.CELL_WALL), OK)
	await frames()
	check_equal(layer.get_cell_atlas_coords(corner), Fixtures.WALL)


func test_a_gate_is_a_spawn_and_may_be_an_end_and_is_saved():
	var node := crossroads({spawn_rules = [Fixtures.rule({rule_name = "west"})]})
	check_equal(node.generate(), OK)
	var before := node.get_map()
	check_equal(node.load_state(node.save_state()), OK)
	await frames()
	var map := node.get_map()
	check_equal(map.get_fingerprint(), before.get_fingerprint())
	check_equal(map.get_start(), map.get_gate_arrival("south"))
	check_equal(map.get_exit(), map.get_gate_arrival("north"))
	check_equal(instances(node).size(), 4)
	var spawn := MapGenerator.spawn_of(instances(node).west)
	check_equal([spawn.rect, spawn.is_upright], [map.get_gate_rect("west"), true])
	check_equal(map.get_gate_rect("cellar"), Rect2i())
	check_equal(map.get_gate_arrival("cellar"), Vector2i(-1, -1))


func test_a_bad_gate_is_named_and_the_old_map_stays():
	var node := crossroads()
	check_equal(node.generate(), OK)
	var map := node.get_map()
	var cases := {
		'width of gate "a" is 99': [gate({gate_name = "a", width = 99})],
		'side of gate "0" is 3': [gate({side = 3})],
		'"a" twice': [gate({gate_name = "a"}), gate({gate_name = "a"})],
	}
	for message in cases:
		expect_logged(message)
		node.map_gates = cases[message]
		check_equal(node.generate(), ERR_INVALID_PARAMETER)
		check_equal(node.get_map(), map)


func test_a_prefab_is_entered_by_its_way_in():
	var markers := {entrance_out = Vector2i(3, 0), entrance_in = Vector2i(3, 4)}
	var painted := Fixtures.prefab({scene = Fixtures.pack(Drawn.level(ARENA, "#", markers))})
	var text := "###+###\n#.....#\n#.....#\n#.....#\n###+###"
	var written := Fixtures.prefab({cells = text, entrance_in_side = GeneratedRoom.DOOR_DOWN})
	var flow := MapGenFlow.new()
	flow.add_room("first")
	flow.add_room("arena", &"arena")
	flow.add_room("last")
	flow.add_link("first", "arena")
	flow.add_link("arena", "last")
	for prefab: MapGenPrefab in [painted, written]:
		prefab.role = &"arena"
		var settings := {prefabs = [prefab], flows = [flow], map_width = 64, map_height = 56}
		var node := Fixtures.generator(self, settings.merged({max_rooms = 7}))
		for algorithm in Fixtures.algorithms():
			for value in 3:
				var map: GeneratedMap = (
					Fixtures.with(node, {algorithm = algorithm, seed = value}).build()
				)
				var arena: GeneratedRoom = map.get_rooms().filter(func(room): return room.role)[0]
				check(arena.center + Vector2i.DOWN in map.find_path(map.get_start(), arena.center))


func test_a_marker_off_the_floor_matters_only_to_a_rule_that_asks_for_it():
	var room := Drawn.level(ARENA, "#", {entrance = Vector2i(3, 0)})
	var turret: Node2D = Fixtures.with(Node2D.new(), {name = "Turret"})
	turret.add_child(Fixtures.with(Marker2D.new(), {name = "Muzzle", position = Vector2(-90, 0)}))
	room.add_child(turret)
	var node := Fixtures.generator(
		self, {prefabs = [Fixtures.prefab({scene = Fixtures.pack(room)})]}
	)
	check_equal(node.generate(), OK)
	node.spawn_rules = [
		Fixtures.rule({placement = MapGenSpawnRule.PLACE_MARKER, marker = "Muzzle"})
	]
	expect_logged('marker "Turret/Muzzle" is not on floor')
	check_equal(node.generate(), ERR_INVALID_PARAMETER)
