@tool
extends RefCounted
## Finds the generator that a resource in the inspector belongs to.


## The inspected generator. For a resource that was opened by itself, it is the scene's first.
static func generator() -> MapGenerator:
	var inspected := EditorInterface.get_inspector().get_edited_object()
	if inspected is MapGenerator:
		return inspected
	var root := EditorInterface.get_edited_scene_root()
	if not root or root is MapGenerator:
		return root as MapGenerator
	var found := root.find_children("*", "MapGenerator")
	return null if found.is_empty() else found[0] as MapGenerator
