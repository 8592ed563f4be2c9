@tool
extends RefCounted
## Reads the manual's examples, and builds the scenes that they are written for.

const Fixtures := preload("res://support/fixtures.gd")


static func repository() -> String:
	return ProjectSettings.globalize_path("res://").path_join("..").simplify_path()


## Each has `source`, `place` and the `heading` that it stands under.
static func examples(page: String) -> Array[Dictionary]:
	var fence := RegEx.create_from_string("(?ms)^( *)```gdscript\\n(.*?)^ *```")
	var headings := RegEx.create_from_string("(?m)^#+ (.*)")
	var text := FileAccess.get_file_as_string(page)
	var found: Array[Dictionary] = []
	for block in fence.search_all(text):
		var before := text.left(block.get_start())
		var example := {
			source = ("\n" + block.get_string(2)).replace("\n" + block.get_string(1), "\n"),
			place = "%s:%d" % [page.get_file(), before.count("\n") + 1],
			heading = headings.search_all(fence.sub(before, "", true))[-1].get_string(1),
		}
		found.append(example)
	return found


## The first example under a heading of a page in `docs`.
static func source(page: String, heading: String) -> String:
	var all := examples(repository().path_join("docs").path_join(page))
	return all.filter(func(example): return example.heading == heading)[0].source


## A scene with this script on its root, and the children that examples may count on.
static func scene(script: GDScript, settings := {}) -> Node:
	var root: Node = script.new()
	var children := {
		MapGenerator = Fixtures.with(MapGenerator.new(), settings),
		Player = CharacterBody3D.new() if root is Node3D else CharacterBody2D.new(),
		GridMap = GridMap.new(),
	}
	for title in children:
		children[title].name = title
		root.add_child(children[title])
	return root


## The features that the island asks for.
static func sea_and_beach() -> Array:
	var drawn := {shape = MapGenFeature.SHAPE_NONE, shore = null}
	return [
		Fixtures.feature("water", drawn.merged({feature_name = "sea"})),
		Fixtures.feature("rubble", drawn.merged({feature_name = "beach"})),
	]
