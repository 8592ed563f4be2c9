extends "res://support/test_case.gd"
## Flows that are built in code, invented missions, and what their maps tell a script.

const Make := preload("res://support/fixtures.gd")
const HALL := "####+####\n#.......#\n+.e...t.+\n#.......#\n####+####"


## A loop with a shortcut home, a secret closet, and a boss behind a key.
func keep() -> MapGenFlow:
	var flow := MapGenFlow.new()
	flow.add_room("gate")
	flow.add_room("fight", &"combat")
	for title in ["vault", "closet", "boss"]:
		flow.add_room(title)
	flow.add_link("gate", "fight")
	flow.add_link("fight", "vault")
	flow.add_link("vault", "gate", MapGenFlow.LINK_SHORTCUT)
	flow.add_link("fight", "closet", MapGenFlow.LINK_SECRET)
	flow.add_link("gate", "boss", MapGenFlow.LINK_LOCKED, "vault")
	return flow


func lone(title: String, properties := {}) -> MapGenFlow:
	var flow: MapGenFlow = Make.with(MapGenFlow.new(), properties)
	flow.add_room(title)
	return flow


func following(flows: Array, properties := {}) -> MapGenerator:
	var settings := {algorithm = MapGenerator.ALGORITHM_FLOW, map_width = 90, map_height = 80}
	return Make.generator(self, settings.merged({flows = flows}).merged(properties, true))


func named(map: GeneratedMap, title: String) -> Array:
	return map.get_rooms().filter(func(room): return room.room_name == title)


func links_of(map: GeneratedMap) -> Array:
	var rooms := map.get_rooms()
	var links := []
	for room in rooms:
		for other in Array(room.neighbors).filter(func(id): return id > room.id):
			links.append("-".join(Make.sorted([room.room_name, rooms[other].room_name])))
	return Make.sorted(links)


func is_shown_by(property: String, object: Object) -> bool:
	return object.get_property_list().any(
		func(entry): return entry.name == property and entry.usage & PROPERTY_USAGE_EDITOR
	)


## A room of 9 by 7 cells, with an entrance on each side and these markers in a row.
func painted(markers: Array) -> PackedScene:
	var room := Node2D.new()
	var layer := Make.layer(room, Make.tile_set())
	for y in 7:
		for x in 9:
			var is_floor := Rect2i(1, 1, 7, 5).has_point(Vector2i(x, y))
			layer.set_cell(Vector2i(x, y), 0, Make.FLOOR if is_floor else Make.WALL)
	var cells := [Vector2i(4, 0), Vector2i(0, 3), Vector2i(8, 3), Vector2i(4, 6)]
	var titles := ["entrance", "entrance2", "entrance3", "entrance4"] + markers
	cells += range(markers.size()).map(func(index): return Vector2i(1 + index, 1))
	for index in titles.size():
		var marker := {name = titles[index], position = layer.map_to_local(cells[index])}
		room.add_child(Make.with(Marker2D.new(), marker))
	return Make.pack(room)


func test_each_seed_has_exactly_the_flows_rooms_and_links():
	var generator := following([keep()], {lock_count = 5, secret_doors = 4, loop_ratio = 1.0})
	var fingerprints := {}
	for value in 20:
		generator.seed = value
		var map := generator.build()
		fingerprints[map.get_fingerprint()] = true
		var links := ["boss-gate", "closet-fight", "fight-gate", "fight-vault", "gate-vault"]
		check_equal(links_of(map), links)
		check_equal(map.get_room_at(map.get_start()).room_name, "gate")
		check_equal(map.get_room_at(map.get_exit()).room_name, "boss")
		check_equal(named(map, "fight")[0].role, &"combat")
	check_equal(fingerprints.size(), 20)


func test_the_key_opens_the_boss_and_the_shortcut_has_none():
	var keys := Make.rule({placement = MapGenSpawnRule.PLACE_KEY, count = -1})
	var map := following([keep()], {spawn_rules = [keys]}).build()
	var locks := map.get_locks()
	check_equal(locks.map(func(lock): return lock.is_shortcut), [false, true])
	check_equal(map.get_spawns().map(func(spawn): return spawn.cell), [locks[0].key_cell])
	check_equal(map.get_room_at(locks[0].key_cell).room_name, "vault")
	check(map.find_path(map.get_start(), map.get_exit()).is_empty())
	map.unlock(locks[0].id)
	check(map.find_path(map.get_start(), map.get_exit()))

	var round_the_loop := map.find_path(locks[1].key_cell, map.get_start())
	check(round_the_loop, "the side that opens it can be reached")
	check_equal((locks[1].key_cell - locks[1].doors[0]).length(), 1.0)
	map.unlock(locks[1].id)
	check(map.find_path(locks[1].key_cell, map.get_start()).size() < round_the_loop.size())


func test_copies_share_a_name_and_a_room_may_be_left_out():
	var flow := lone("gate")
	Make.with(flow.add_room("fight"), {min_count = 0, max_count = 2})
	flow.add_room("boss")
	flow.add_link("gate", "fight")
	flow.add_link("fight", "boss")
	var generator := following([flow])
	var counts := {}
	for value in 30:
		generator.seed = value
		var map := generator.build()
		counts[named(map, "fight").size()] = true
		check_equal(named(map, "boss")[0].steps_from_start, named(map, "fight").size() + 1)
	check_equal(Make.sorted(counts.keys()), [0, 1, 2])


func test_flows_are_chosen_by_depth_and_weight():
	var flows := [lone("top", {max_depth = 0}), null, lone("deep", {min_depth = 1})]
	var generator := following(flows + [lone("never", {weight = 0.0})])
	for value in 12:
		Make.with(generator, {seed = value, depth = value % 3})
		check_equal(generator.build().get_rooms()[0].room_name, "deep" if value % 3 else "top")


func test_a_faulty_flow_is_refused_by_name():
	var faults := {
		'to is "nowhere"': func(flow): flow.links[0].to = "nowhere",
		'room "attic": it is cut off': func(flow): flow.add_room("attic"),
		"behind its own lock": func(flow): flow.links[4].key_room = "boss",
		"without a secret door": func(flow): flow.exit_room = "closet",
		"The kind of a link": func(flow): flow.links[0].kind = 9,
	}
	for text in faults:
		var flow := keep()
		faults[text].call(flow)
		expect_logged(text)
		check(following([flow]).generate() != OK, text)


func test_a_mission_has_roles_and_its_last_lock_on_the_exit():
	var generator := following([], {max_rooms = 14, lock_count = 2})
	for value in 10:
		generator.seed = value
		var map := generator.build()
		var keyed := map.get_locks().filter(func(lock): return not lock.is_shortcut)
		var exit := map.get_room_at(map.get_exit())
		check_equal([keyed.size(), exit.role], [2, &"boss"])
		check_equal(map.get_room_at(map.get_start()).role, &"entrance")
		map.unlock(keyed[0].id)
		check(map.find_path(map.get_start(), map.get_exit()).is_empty())
		map.unlock(keyed[1].id)
		check(map.find_path(map.get_start(), map.get_exit()))


func test_a_room_tells_its_prefab_and_a_spawn_its_marker():
	var hall := Make.prefab({prefab_name = "hall", role = &"combat", cells = HALL})
	var rules := [Make.rule({placement = MapGenSpawnRule.PLACE_MARKER, count = -1}), Make.rule({})]
	var generator := following([keep()], {prefabs = [hall], spawn_rules = rules})
	generator.generate()
	var map := generator.get_map()
	for room in map.get_rooms():
		check_equal(room.prefab_name, "hall" if room.room_name == "fight" else "")
		check_equal(generator.get_room_instance(room.id), null, "no room is painted")
	check_equal(Make.sorted(map.get_spawns().map(func(spawn): return spawn.marker)), ["", "e", "t"])


func test_a_painted_room_gives_its_instance():
	var hall := Make.prefab({role = &"combat", scene = painted(["altar"])})
	var generator := following([keep()], {prefabs = [hall]})
	check_equal(generator.get_room_instance(0), null, "there is no map")
	generator.generate()
	var room: GeneratedRoom = named(generator.get_map(), "fight")[0]
	var altar: Node2D = generator.get_room_instance(room.id).get_node("altar")
	check_equal(generator.global_to_cell(altar.global_position), room.rect.position)
	check_equal([-1, 99].map(generator.get_room_instance), [null, null])
	generator.clear()
	check_equal(generator.get_room_instance(room.id), null)


func test_numbered_markers_match_unless_a_rule_names_them():
	var hall := Make.prefab({role = &"combat", scene = painted(["foe", "foe2", "foe_3", "foes"])})
	var rule := Make.rule({placement = MapGenSpawnRule.PLACE_MARKER, marker = "foe", count = -1})
	Make.with(rule, {scene = Make.pack(Node2D.new())})
	var things := Node2D.new()
	add_child(things)
	var generator := following([keep()], {prefabs = [hall], spawn_rules = [rule]})
	generator.spawn_parent = things
	generator.generate()
	var markers := things.get_children().map(func(thing): return thing.get_meta("spawn").marker)
	check_equal(Make.sorted(markers), ["foe", "foe2", "foe_3"])
	var second := Make.rule({placement = MapGenSpawnRule.PLACE_MARKER, marker = "foe2"})
	generator.spawn_rules = [rule, second]
	generator.generate()
	markers = things.get_children().map(func(thing): return thing.get_meta("spawn").marker)
	check_equal(Make.sorted(markers), ["foe", "foe_3"])


func test_a_save_brings_its_own_flow():
	var generator := following([keep()])
	generator.generate()
	generator.get_map().unlock(1)
	var other := Make.generator(self)
	check_equal(other.load_state(generator.save_state()), OK)
	check_equal(links_of(other.get_map()), links_of(generator.get_map()))
	check_equal(other.get_map().get_locks().map(func(lock): return lock.locked), [true, false])


func test_the_inspector_hides_what_a_flow_decides():
	var generator := following([])
	var decided := ["max_rooms", "lock_count", "loop_ratio", "secret_doors"]
	var shown := func(): return (decided + ["flows", "zones"]).filter(is_shown_by.bind(generator))
	check_equal(shown.call(), decided + ["flows"])
	generator.flows = [lone("top", {max_depth = 0})]
	check_equal(shown.call(), decided + ["flows"], "deeper floors are missions")
	generator.flows = [keep()]
	check_equal(shown.call(), ["flows"])
	generator.algorithm = MapGenerator.ALGORITHM_ROOMS
	check_equal(shown.call(), decided + ["zones"])


func test_the_inspector_hides_a_key_and_a_marker_that_do_not_apply():
	var shown := keep().links.map(func(link): return is_shown_by("key_room", link))
	check_equal(shown, [false, false, false, false, true])
	var rule := MapGenSpawnRule.new()
	check(not is_shown_by("marker", rule))
	rule.placement = MapGenSpawnRule.PLACE_MARKER
	check(is_shown_by("marker", rule))


func test_generate_async_leaves_the_search_of_the_check_to_the_request():
	var generator := following([keep()])
	generator.generate()
	var map := generator.get_map()
	Make.with(generator, {map_width = 14, map_height = 14, room_max_size = 6})
	expect_logged("too small")
	check_equal(generator.generate_async(), OK)
	check_equal(await generator.request_ended, ERR_INVALID_PARAMETER)
	check_equal(generator.get_map(), map)
