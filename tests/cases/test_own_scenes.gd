extends "res://support/streamer_case.gd"
## A game's own scenes as instances: their properties, their signal, their names and their drops.

const CHEST := """extends Node2D
@export var item := "nothing"
@export var loot: Array[String] = []
@export var icon: Texture2D
var gold := 0
var seen_in_ready := []
func _ready(): seen_in_ready = [item, loot.duplicate(), gold]
"""


func chests(properties := {}) -> MapGenSpawnRule:
	var scene := Fixtures.pack(Node2D.new(), CHEST)
	return Fixtures.rule({rule_name = "chest", count = 3, scene = scene, properties = properties})


func set_up_map(settings := {}) -> void:
	generator = Fixtures.generator(self, settings.merged({spawn_rules = [chests()]}))
	generator.generate()


func test_properties_are_set_before_ready_on_a_map_and_in_a_world():
	var rule := chests(
		{"item": "sword", " loot ": ["gem"], "gold": 7.0, "z_index": 2, "metadata/a": 1}
	)
	for is_world in [false, true]:
		if is_world:
			set_up({spawn_rules = [rule]})
			streamer.load_now()
		else:
			set_up_map({spawn_rules = [rule]})
		var made := coins().values()
		check(made.size() >= 3)
		for chest in made:
			check_equal(chest.seen_in_ready, ["sword", ["gem"], 7])
			check_equal([chest.z_index, chest.get_meta("a")], [2, 1])
		made[0].loot.clear()
		check_equal([made[1].loot, rule.properties[" loot "]], [["gem"], ["gem"]])


func test_a_property_that_the_scene_cannot_take_is_named_and_the_map_stays():
	set_up_map()
	var before := coins()
	var cases := {
		'"itme"': {itme = "sword"},
		'properties["gold"]': {gold = "much"},
		"as Texture2D": {icon = Curve.new()},
	}
	for cause in cases:
		expect_logged(cause)
		generator.spawn_rules = [chests(cases[cause])]
		check(generator.generate() != OK)
		check(cause in generator.get_last_error() and '"chest"' in generator.get_last_error())
		check_equal(coins(), before)


func test_a_property_that_only_an_instance_has_will_do():
	var rule := Fixtures.rule({scene = Fixtures.pack(Label.new())})
	rule.properties = {"theme_override_font_sizes/font_size": 9}
	set_up_map({spawn_rules = [rule]})
	check_equal(coins().values()[0].get_theme_font_size("font_size"), 9)


func test_instance_created_comes_before_ready_and_instances_are_found_by_their_spawn():
	for is_world in [false, true]:
		if is_world:
			set_up({spawn_rules = [chests()], generate_on_ready = false})
		else:
			generator = Fixtures.generator(self, {spawn_rules = [chests()]})
		var senders: Array = [generator, streamer] if is_world else [generator]
		for sender in senders:
			sender.instance_created.connect(
				func(node, spawn):
					node.gold += 1
					check_equal(sender.get_spawn_instance(spawn.id), node)
			)
		generator.generate()
		await frames(2)
		check(coins())
		for id in coins():
			check_equal(coins()[id].seen_in_ready[2], senders.size())
			check_equal(generator.get_spawn_instance(id), coins()[id])
		check_equal(generator.get_spawn_instance(5), null)


func test_a_handler_of_instance_created_may_do_anything():
	var deeds := {
		"free": func(node, _spawn): node.free(),
		"adopt": func(node, _spawn): add_child(node),
		"remove": func(_node, spawn): generator.get_map().remove_spawn(spawn.id),
		"clear": func(_node, _spawn): generator.clear(),
	}
	for deed in deeds:
		generator = Fixtures.generator(self, {spawn_rules = [chests()]})
		generator.instance_created.connect(deeds[deed], CONNECT_ONE_SHOT)
		generator.generate()
		await frames(2)
		check_equal(coins().size(), 0 if deed == "clear" else 2, deed)


func test_a_kill_is_recorded_while_its_animation_plays():
	for is_world in [false, true]:
		if is_world:
			set_up()
			streamer.load_now()
		else:
			set_up_map()
		var id: int = coins().keys()[0]
		var dying: Node = coins()[id]
		var level: Object = streamer if is_world else generator.get_map()
		check_equal(level.remove_spawn(id, false), OK)
		check_equal(level.remove_spawn(id), OK)
		await frames(2)
		check(is_instance_valid(dying) and str(id) in level.save_state())
		generator.clear()
		await frames(2)
		check(not is_instance_valid(dying), "it goes with the map")


func test_unique_names_differ_between_maps_and_survive_a_save():
	set_up_map()
	var names := {}
	for pair in [[1, 0], [1, 1], [2, 0], [2, 1]]:
		Fixtures.with(generator, {seed = pair[0], depth = pair[1]}).generate()
		generator.load_state(generator.save_state())
		for spawn in generator.get_map().get_spawns():
			names[spawn.unique_name] = true
			check_equal(MapGenerator.spawn_of(coins()[spawn.id]).unique_name, spawn.unique_name)
	check_equal(names.size(), 12)


func test_drops_go_with_their_map_and_nothing_else_does():
	for way in ["generate", "generate_async", "clear", "world", "off"]:
		generator = Fixtures.generator(self, {spawn_rules = [chests()], viewer_group = &"heroes"})
		var stays: Array[Node] = [attach(Node2D.new(), generator)]
		if way == "world":
			add_streamer()
		generator.generate()
		await frames(2)
		generator.clears_drops = way != "off"
		var drops := [
			attach(Node2D.new(), generator), attach(coins().values()[0].duplicate(), generator)
		]
		var cart: Node2D = attach(Node2D.new(), generator)
		stays.append(attach(MapGenFog.new(), generator, {viewer = attach(Node2D.new(), cart)}))
		stays.append_array([cart, attach(Node2D.new(), generator)])
		stays[-1].add_to_group(&"heroes")
		generator.call(way if generator.has_method(way) else "generate")
		await until(func(): return not generator.is_generating())
		await frames(2)
		check_equal(
			drops.map(func(it): return is_instance_valid(it)), [way == "off", way == "off"], way
		)
		check(stays.all(func(it): return is_instance_valid(it)), way)
		generator.free()


func test_a_gates_instance_gets_its_properties():
	var gate := {gate_name = "north", scene = chests().scene, properties = {item = "map"}}
	set_up_map({spawn_rules = [], map_gates = [Fixtures.with(MapGenGate.new(), gate)]})
	check_equal(coins().values().map(func(it): return it.seen_in_ready[0]), ["map"])


func test_an_instance_is_named_by_its_gate_or_its_properties():
	var gate := {gate_name = "North", scene = chests().scene}
	set_up_map(
		{
			spawn_rules = [chests({name = "Box"})],
			map_gates = [Fixtures.with(MapGenGate.new(), gate)]
		}
	)
	var names := coins().values().map(func(it): return str(it.name))
	check_equal(Fixtures.sorted(names), ["Box", "Box_2", "Box_3", "North"])


func test_a_lock_scene_is_the_only_door_of_every_lock():
	var doors := Fixtures.rule({placement = MapGenSpawnRule.PLACE_LOCK, scene = chests().scene})
	var settings := {spawn_rules = [doors], lock_count = 2, lock_doorways = 1, loop_ratio = 0}
	generator = Fixtures.generator(self, settings, Fixtures.tile_set())
	generator.theme = plain_theme(generator.get_node("Layer").tile_set)
	generator.generate()
	var map := generator.get_map()
	check_equal(coins().size(), 2)
	map.unlock(0)
	var tiles := Fixtures.tiles_of(generator, {})
	var plain_door: Vector2i = map.get_doors().filter(func(it): return not map.get_lock_at(it))[0]
	check_equal([tiles[map.get_locks()[0].doors[0]].size(), tiles[plain_door].size()], [1, 2])
