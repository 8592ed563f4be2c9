extends "res://support/test_case.gd"
## Spawn rules as instances in the scene.

const Make := preload("res://support/fixtures.gd")
const WITNESS := """extends Node2D
var seen: Array
func _ready():
	seen = [get_meta("spawn").duplicate(), global_position]
"""


func test_instances_know_their_spawn_and_place_when_ready():
	var parent: Node2D = Make.with(Node2D.new(), {position = Vector2(50, 9), scale = Vector2(2, 2)})
	add_child(parent)
	var chests := {rule_name = "chest", placement = MapGenSpawnRule.PLACE_ROOM_CENTER, count = -1}
	var rules := [
		Make.rule(chests.merged({scene = Make.pack(Node2D.new(), WITNESS)})), Make.rule({})
	]
	var generator := Make.generator(self, {spawn_rules = rules, spawn_parent = parent})
	generator.position = Vector2(-70, 3)
	generator.generate()
	var map := generator.get_map()
	check_equal([parent.get_child_count(), map.get_spawns().size()], [6, 7])
	check_equal(map.get_spawns()[6].rule_name, "1", "a rule with no scene is data only")
	for spawn in map.get_spawns().slice(0, 6):
		var meta := {id = spawn.id, rule_name = "chest", cell = spawn.cell, room_id = spawn.room_id}
		meta.unique_name = spawn.unique_name
		var seen := [meta, generator.cell_to_global(spawn.cell)]
		check(parent.get_children().any(func(child): return child.seen == seen), str(seen))
		check_equal(map.get_rooms()[spawn.room_id].center, spawn.cell)


func test_keys_know_their_lock():
	var keys := {placement = MapGenSpawnRule.PLACE_KEY, count = -1, scene = Make.pack(Node2D.new())}
	var generator := Make.generator(self, {spawn_rules = [Make.rule(keys)], lock_count = 2})
	generator.generate()
	var locks := generator.get_map().get_locks()
	check_equal([locks.size(), instances_of(generator).size()], [2, 2])
	for key in instances_of(generator):
		var lock := locks[key.get_meta("spawn").lock_id]
		check_equal(generator.global_to_cell(key.global_position), lock.key_cell)


func test_grid_room_scene_shows_its_doors():
	var source := """extends Node2D
var sides := 0
func _ready():
	sides = get_parent().get_map().get_rooms()[get_meta("spawn").room_id].door_sides
"""
	var rule := Make.rule({placement = 4, count = -1, scene = Make.pack(Node2D.new(), source)})
	var generator := Make.generator(self, {algorithm = 5, spawn_rules = [rule]})
	generator.generate()
	check_equal(instances_of(generator).size(), 6)
	for node in instances_of(generator):
		var room := generator.get_map().get_room_at(generator.global_to_cell(node.position))
		check(node.sides > 0 and node.sides == room.door_sides)


func test_regenerating_removes_exactly_its_own_instances_first():
	var generator := spawning(Make.pack(Node2D.new()))
	generator.generate()
	var old := instances_of(generator)
	var stranger := Node.new()
	generator.add_child(stranger)
	old[0].free()
	old[1].queue_free()
	old[2].reparent(self)
	var events := []
	generator.child_exiting_tree.connect(func(_node): events.append("out"))
	generator.child_entered_tree.connect(func(_node): events.append("in"))
	generator.generate()
	check_equal(events, ["out", "out", "in", "in", "in", "in"])
	await frames(2)
	check_equal(old.map(is_instance_valid), [false, false, true, false])
	check_equal(stranger.get_parent(), generator)


func test_remove_spawn_frees_the_instance():
	var generator := spawning(Make.pack(Node2D.new()))
	generator.generate()
	var map := generator.get_map()
	var nodes := instances_of(generator)
	var id: int = nodes[0].get_meta("spawn").id
	check_equal([map.remove_spawn(id), map.remove_spawn(id)], [OK, OK])
	nodes[1].free()
	await frames(2)
	check(not is_instance_valid(nodes[0]))
	check_equal(map.get_spawns().size(), 3, "freeing directly is not recorded")
	check(map.get_spawns().all(func(spawn): return spawn.id != id))


func test_spawn_removed_before_its_instance_is_made_never_appears():
	var generator := spawning(Make.pack(Node2D.new()), {generate_on_ready = true})
	generator.get_map().remove_spawn(generator.get_map().get_spawns()[0].id)
	await generator.map_generation_completed
	check_equal(instances_of(generator).size(), 3)


func test_instance_may_call_back_when_ready():
	var cases := {
		"get_map().remove_spawn(get_meta('spawn').id)": ["completed", OK],
		"clear()": [ERR_SKIP],
		"cancel()": [ERR_SKIP],
		"spawn_rules.clear(); get_parent().generate()": [ERR_SKIP, "completed", OK],
	}
	for call in cases:
		for method in ["generate", "generate_async"]:
			var source: String = "extends Node\nfunc _ready():\n\tget_parent()." + call
			var generator := spawning(Make.pack(Node.new(), source))
			var heard := Make.listen(generator)
			generator.call(method)
			await until(func(): return not generator.is_generating())
			await frames(2)
			check_equal(heard, cases[call], call)
			check_equal(instances_of(generator), [], call)
			check_equal(Make.tiles_of(generator).is_empty(), OK not in heard, call)


func test_instance_may_call_back_when_it_leaves():
	var source := "extends Node\nfunc _exit_tree():\n\tget_parent().clear()"
	var generator := spawning(Make.pack(Node.new(), source))
	generator.generate()
	check_equal(generator.generate(), ERR_SKIP)
	check_equal([instances_of(generator), Make.tiles_of(generator)], [[], {}])


func test_shortfall_warns_with_the_numbers():
	expect_logged("altar")
	var rule := Make.rule({rule_name = "altar", placement = 4, count = 50})
	var generator := Make.generator(self, {spawn_rules = [rule]})
	generator.generate()
	var warning := generator.get_map().get_warnings()[0]
	check("50" in warning and "6" in warning, warning)


func spawning(scene: PackedScene, settings := {}) -> MapGenerator:
	var rules := [Make.rule({scene = scene, count = 4})]
	return Make.generator(self, settings.merged({spawn_rules = rules}))


func instances_of(generator: MapGenerator) -> Array:
	return generator.get_children().filter(func(child): return child.has_meta("spawn"))


func test_an_instance_may_ask_for_the_next_map_as_it_leaves_the_tree():
	expect_logged("Parent node is busy")
	var rule := Make.rule({scene = Make.pack(Node2D.new()), count = 3})
	var generator := Make.generator(self, {spawn_rules = [rule]})
	generator.generate()
	var boss := generator.get_child(-1)
	boss.tree_exiting.connect(Make.with(generator, {depth = 1}).generate)
	boss.queue_free()
	await generator.map_generation_completed
	var spawned := instances_of(generator).map(func(node): return node.get_meta("spawn").cell)
	var cells := generator.get_map().get_spawns().map(func(spawn): return spawn.cell)
	check_equal([Make.sorted(spawned), cells.size()], [Make.sorted(cells), 3])
