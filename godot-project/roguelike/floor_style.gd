class_name FloorStyle
extends Resource
## The character of one floor of the roguelike. But for the first two, its properties are the
## generator's own.

const SETTINGS: Array[String] = [
	"algorithm",
	"theme",
	"max_rooms",
	"room_min_size",
	"room_max_size",
	"room_shapes",
	"door_chance",
	"secret_doors",
	"lock_count",
	"map_features",
	"prefabs",
	"room_kinds",
]

@export var title := ""
## Tints all that no flame lights.
@export var dusk := Color(0.8, 0.8, 0.92)

@export_enum("Rooms", "BSP", "Caves", "Drunkard", "Growth", "Room grid", "Accretion", "Flow")
var algorithm := 0
@export var theme: MapGenTheme
@export var max_rooms := 14
@export var room_min_size := 6
@export var room_max_size := 10
@export_flags("Rectangle", "Round", "L", "Composite", "Cross", "Cavern") var room_shapes := 15
@export_range(0.0, 1.0) var door_chance := 1.0
@export var secret_doors := 2
@export var lock_count := 1
@export var map_features: Array[MapGenFeature] = []
@export var prefabs: Array[MapGenPrefab] = []
@export var room_kinds: Array[MapGenRoomKind] = []
## They run after the rules that all floors share.
@export var spawn_rules: Array[MapGenSpawnRule] = []


func apply(generator: MapGenerator, shared_rules: Array[MapGenSpawnRule]) -> void:
	for setting: String in SETTINGS:
		generator.set(setting, get(setting))
	generator.spawn_rules = shared_rules + spawn_rules
