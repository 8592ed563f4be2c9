@tool
extends "res://support/editor_case.gd"
## Fog, navigation, the minimap and the streamer in an edited scene.


## Opens a level whose generator has the node as a child. Returns the edited copy.
func open_with(node: Node, settings := {}) -> Node:
	var scene := level(settings)
	node.name = "Companion"
	scene.get_node("MapGenerator").add_child(node)
	await open(scene)
	return generator.get_node("Companion")


## What the signs beside a node say in the scene dock.
func signs_of(node: Node) -> String:
	var item := scene_dock().get_root()
	while item.get_text(0) != node.name:
		item = item.get_next_in_tree()
	return " ".join(range(item.get_button_count(0)).map(_tooltip.bind(item))).replace("\n", " ")


func until_warned(node: Node, text: String, is_warned := true) -> void:
	await until(func(): return (text in signs_of(node)) == is_warned, 20.0)


func test_a_streamer_warns_of_settings_as_they_change():
	var streamer = await open_with(MapGenStreamer.new())
	await until_warned(streamer, "Without a viewer")
	generator.lock_count = 1
	await until_warned(streamer, "lock_count is ignored")
	streamer.chunk_size = 8
	await until_warned(streamer, "chunk_size is 8")
	Fixtures.with(streamer, {chunk_size = 32, viewer = root})
	generator.lock_count = 0
	await until_warned(streamer, "configuration warning", false)
	check(not streamer.is_chunk_loaded(Vector2i.ZERO))


func test_navigation_warns_of_a_large_radius():
	var navigation = await open_with(Fixtures.with(MapGenNavigation.new(), {agent_radius = 9}))
	await until_warned(navigation, "agent_radius is 9")
	generator.corridor_width = 2
	await until_warned(navigation, "configuration warning", false)
	check_equal(navigation.get_child_count(true), 0)


func test_fog_warns_of_what_it_lacks():
	var fog = await open_with(MapGenFog.new())
	await until_warned(fog, "without a viewer")
	fog.generator = root
	await until_warned(fog, "nothing to follow")


func test_the_minimap_shows_the_preview():
	var minimap = await open_with(Fixtures.with(MapGenMinimap.new(), {size = Vector2(80, 80)}))
	for map_seed in [1, 2]:
		generator.seed = map_seed
		await settle()
		check_equal(minimap.local_to_cell(Vector2(40, 40)), generator.build().get_start())


func _tooltip(index: int, item: TreeItem) -> String:
	return item.get_button_tooltip_text(0, index)
