@tool
extends RefCounted
## Starting points for a generator's settings.

const Change := preload("change.gd")

const BUILT_SHAPES := (
	MapGenerator.SHAPE_RECTANGLE
	| MapGenerator.SHAPE_ROUND
	| MapGenerator.SHAPE_L
	| MapGenerator.SHAPE_COMPOSITE
)
const ROOM_KINDS := [
	"library",
	"shrine",
	"barracks",
	"dining_hall",
	"storeroom",
	"prison",
	"crypt",
	"forge",
	"treasury",
	"throne_room",
	"garden",
	"camp",
]
## A theme is the name of a built-in one, and none is the dungeon. So is each feature, with the
## properties to change in a copy of it. Each zone is a dictionary of MapGenZone properties.
## Each room kind is the role of a ready-made one. A side view keeps the generator's jumper.
const ALL := {
	"Classic dungeon": {map_width = 80, map_height = 50, max_rooms = 14, room_min_size = 4},
	"Castle":
	{
		algorithm = MapGenerator.ALGORITHM_BSP,
		map_width = 80,
		map_height = 64,
		max_rooms = 18,
		room_min_size = 8,
		room_max_size = 18,
		corridor_width = 2,
		loop_ratio = 0.4,
		theme = "temple",
	},
	"Caves":
	{algorithm = MapGenerator.ALGORITHM_CAVES, map_height = 70, cave_fill = 0.5, theme = "cave"},
	"Mine":
	{
		map_height = 70,
		max_rooms = 32,
		room_min_size = 3,
		room_max_size = 8,
		room_shapes = MapGenerator.SHAPE_ROUND | MapGenerator.SHAPE_COMPOSITE,
		corridor_style = MapGenerator.CORRIDOR_ZIGZAG,
		straighten_corridors = false,
		loop_ratio = 0.1,
		place_doors = false,
		theme = "cave",
	},
	"Isaac-like floor":
	{
		algorithm = MapGenerator.ALGORITHM_ROOM_GRID,
		map_height = 58,
		max_rooms = 12,
		grid_branching = 0.8,
	},
	"Mixed zones":
	{
		map_width = 120,
		map_height = 80,
		max_rooms = 24,
		room_shapes = BUILT_SHAPES,
		zones =
		[
			{zone_name = "dungeon", room_min_size = 5, room_max_size = 10},
			{zone_name = "caves", algorithm = MapGenerator.ALGORITHM_CAVES, theme = "cave"},
			{zone_name = "temple", algorithm = MapGenerator.ALGORITHM_BSP, theme = "temple"},
		],
	},
	"Sunken ruin":
	{
		algorithm = MapGenerator.ALGORITHM_ACCRETION,
		map_width = 80,
		map_height = 50,
		max_rooms = 60,
		room_min_size = 4,
		room_shapes = BUILT_SHAPES | MapGenerator.SHAPE_CROSS | MapGenerator.SHAPE_CAVERN,
		door_chance = 0.4,
		secret_doors = 2,
		theme = "temple",
		map_features = {water = {coverage = 0.22}, pillars = {}, grass = {}, rubble = {}},
	},
	"Lava keep":
	{
		algorithm = MapGenerator.ALGORITHM_ACCRETION,
		map_width = 80,
		map_height = 50,
		max_rooms = 28,
		room_min_size = 6,
		room_max_size = 14,
		room_shapes =
		MapGenerator.SHAPE_RECTANGLE | MapGenerator.SHAPE_CROSS | MapGenerator.SHAPE_L,
		corridor_width = 2,
		secret_doors = 1,
		map_features =
		{
			pillars = {coverage = 0.04},
			lava = {shape = MapGenFeature.SHAPE_RIVER, chance = 1.0, size = 110, coverage = 0.15},
			rubble = {},
		},
	},
	"Chasm mine":
	{
		algorithm = MapGenerator.ALGORITHM_ACCRETION,
		map_width = 90,
		map_height = 56,
		max_rooms = 36,
		room_min_size = 6,
		room_max_size = 16,
		room_shapes = MapGenerator.SHAPE_CAVERN | MapGenerator.SHAPE_ROUND,
		loop_ratio = 0.1,
		place_doors = false,
		theme = "cave",
		map_features =
		{chasm = {chance = 1.0, coverage = 0.28, size = 130}, rubble = {coverage = 0.08}},
	},
	"Adventure":
	{
		algorithm = MapGenerator.ALGORITHM_FLOW,
		map_width = 110,
		map_height = 90,
		max_rooms = 16,
		room_max_size = 10,
		room_shapes = BUILT_SHAPES,
		loop_ratio = 0.2,
		lock_count = 2,
		secret_doors = 1,
		theme = "temple",
	},
	"Furnished keep":
	{
		algorithm = MapGenerator.ALGORITHM_ACCRETION,
		map_width = 80,
		map_height = 56,
		max_rooms = 24,
		room_min_size = 7,
		room_max_size = 11,
		room_kinds = ROOM_KINDS,
	},
	"Island": {algorithm = MapGenerator.ALGORITHM_OUTDOORS, map_width = 140, max_rooms = 10},
	"Forest":
	{
		algorithm = MapGenerator.ALGORITHM_OUTDOORS,
		map_height = 70,
		max_rooms = 8,
		room_min_size = 7,
		land_scale = 36,
		island = false,
		loop_ratio = 0.3,
		map_features =
		{
			"outdoors/sea": {height = Vector2(0, 0.06)},
			"outdoors/forest": {moisture = Vector2(0.2, 1)},
			"outdoors/meadow": {},
			"outdoors/river": {coverage = 0.005},
			"outdoors/road": {},
			"outdoors/tree": {coverage = 0.4, spacing = 0, size = 40},
			"outdoors/bush": {coverage = 0.04},
			"outdoors/rock": {},
			"outdoors/flowers": {coverage = 0.1},
		},
	},
	"Endless overworld":
	{
		algorithm = MapGenerator.ALGORITHM_OUTDOORS,
		max_rooms = 2,
		land_scale = 64,
		island = false,
		map_features =
		{
			"outdoors/sea": {height = Vector2(0, 0.3)},
			"outdoors/beach": {height = Vector2(0.3, 0.35)},
			"outdoors/mountain": {height = Vector2(0.91, 1)},
			"outdoors/snow": {},
			"outdoors/desert": {},
			"outdoors/swamp": {height = Vector2(0.35, 0.55)},
			"outdoors/forest": {},
			"outdoors/meadow": {},
			"outdoors/river": {},
			"outdoors/road": {},
			"outdoors/tree": {},
			"outdoors/pine": {},
			"outdoors/peak": {},
			"outdoors/cactus": {},
			"outdoors/bush": {},
			"outdoors/rock": {},
			"outdoors/flowers": {},
			"outdoors/reeds": {},
		},
	},
	"Platformer":
	{
		algorithm = MapGenerator.ALGORITHM_CAVES,
		map_width = 96,
		map_height = 54,
		side_view = true,
		map_features = {"side_view/water": {}, "side_view/spikes": {}},
	},
}


## The seed, prefabs, flows, spawn rules and locks stay, and so does any art of the user's own.
## A preset with locks gives them only to a generator that has none.
static func apply(title: String, generator: MapGenerator, backend: Node) -> void:
	var sets_art: bool = (
		backend.get_tile_sets(generator).all(is_shipped)
		and (not generator.theme or is_shipped(generator.theme))
	)
	var settings := _with_art(ALL[title], sets_art)
	if generator.lock_count > 0:
		settings.erase("lock_count")
	if "side_view" in settings:
		settings.side_view = generator.side_view if generator.side_view else MapGenJumper.new()
	# What a preset does not mention goes back to its default.
	for property: String in backend.get_preset_properties():
		settings.get_or_add(
			property, ClassDB.class_get_property_default_value("MapGenerator", property)
		)
	var zones: Array[MapGenZone] = []
	for zone_settings: Dictionary in settings.get("zones", []):
		zones.append(_zone(_with_art(zone_settings, sets_art)))
	settings.zones = zones
	var features: Array[MapGenFeature] = []
	for feature: String in settings.get("map_features", {}):
		features.append(_feature(feature, settings.map_features[feature]))
	settings.map_features = features
	if not generator.map_features.all(_is_ready_made):
		settings.erase("map_features")
	var kinds: Array[MapGenRoomKind] = []
	for role: String in settings.get("room_kinds", []):
		kinds.append(load(_room_kinds().path_join(role + ".tres")))
	settings.room_kinds = kinds
	if not generator.room_kinds.all(_is_ready_made_kind):
		settings.erase("room_kinds")
	Change.apply("Apply Preset: " + title, generator, settings)


static func is_shipped(art: Resource) -> bool:
	return art.resource_path.begins_with(_themes())


static func _feature(title: String, settings: Dictionary) -> MapGenFeature:
	var feature: MapGenFeature = load(
		_themes().path_join("../features/%s.tres" % title).simplify_path()
	)
	if settings:
		feature = feature.duplicate()
	for property: String in settings:
		feature.set(property, settings[property])
	return feature


static func _is_ready_made(feature: MapGenFeature) -> bool:
	var folder := _themes().path_join("../features").simplify_path()
	return not feature or (feature.tile_set and feature.tile_set.resource_path.begins_with(folder))


static func _is_ready_made_kind(kind: MapGenRoomKind) -> bool:
	return not kind or kind.resource_path.begins_with(_room_kinds())


static func _room_kinds() -> String:
	return _themes().path_join("../room_kinds").simplify_path()


static func _zone(settings: Dictionary) -> MapGenZone:
	var zone := MapGenZone.new()
	for property: String in settings:
		zone.set(property, settings[property])
	return zone


static func _with_art(preset: Dictionary, sets_art: bool) -> Dictionary:
	var settings := preset.duplicate()
	if sets_art:
		settings.theme = load(_themes() + preset.theme + ".tres") if "theme" in preset else null
	else:
		settings.erase("theme")
	return settings


static func _themes() -> String:
	return (Change as Script).resource_path.get_base_dir().get_base_dir().path_join("themes/")
