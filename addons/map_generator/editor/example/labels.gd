@tool
extends RefCounted
## What a cell of an example can be marked as, and the colour of each.

const FLOOR := &"floor"
const PLAIN: Dictionary[StringName, Color] = {
	FLOOR: Color("3ddc5a"),
	&"wall": Color("ff3b3b"),
	&"door": Color("ffe030"),
	&"prop": Color("e05cff"),
	&"ignore": Color("9a9a9a"),
}
## These are offered even where no generator says which features there are.
const READY_MADE: Array[StringName] = [&"water", &"lava", &"chasm", &"grass"]


static func color_of(label: StringName) -> Color:
	return PLAIN.get(label, Color.from_hsv(0.5 + (hash(label) % 16) / 100.0, 0.9, 1.0))


## The names of the features that the theme's cells could be marked as.
static func features_for(look: MapGenTheme) -> Array[StringName]:
	var names: Array[StringName] = READY_MADE.duplicate()
	var root := EditorInterface.get_edited_scene_root()
	var nodes: Array[Node] = (
		root.find_children("*", "MapGenerator") if root else ([] as Array[Node])
	)
	if root is MapGenerator:
		nodes.append(root)
	for generator: MapGenerator in nodes:
		for feature: MapGenFeature in generator.map_features.filter(is_instance_valid):
			names.append(StringName(feature.feature_name))
	names.append_array(marked_features(look))
	return _distinct(names)


static func marked_features(look: MapGenTheme) -> Array[StringName]:
	var names: Array[StringName] = []
	names.assign(look.example_marks.values())
	return _distinct(names)


static func _distinct(names: Array[StringName]) -> Array[StringName]:
	var features: Array[StringName] = []
	for title in names:
		if title and title not in PLAIN and title not in features:
			features.append(title)
	return features
