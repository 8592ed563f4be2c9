@tool
extends Button
## Makes a room kind of the props in a theme's example. It shows while no kind has that example.

const Change := preload("../change.gd")
const ROLE := "furnished"

var _backend: Node
var _generator: MapGenerator


func _init(backend: Node, generator: MapGenerator) -> void:
	_backend = backend
	_generator = generator
	name = "Furnish like the example"
	text = name
	tooltip_text = "Adds a room kind that furnishes rooms with the props of the theme's example."
	visible = false
	pressed.connect(_add_kinds)


func _process(_delta: float) -> void:
	if is_instance_valid(_generator):
		visible = _zones_without_kind().size() > 0


func _add_kinds() -> void:
	var kinds := _generator.room_kinds.duplicate()
	var wanted := _zones_without_kind()
	for zone_name: String in wanted:
		var kind := MapGenRoomKind.new()
		kind.role = _free_role(kinds)
		kind.example = wanted[zone_name]
		kind.zone_name = zone_name
		kinds.append(kind)
	Change.apply(text, _generator, {room_kinds = kinds})


## The examples that have props and no kind, by the name of their zone. The generator's has none.
func _zones_without_kind() -> Dictionary[String, PackedScene]:
	var themes: Dictionary[String, MapGenTheme] = {"": _generator.theme}
	for index in _generator.zones.size():
		var zone: MapGenZone = _generator.zones[index]
		if zone:
			themes[zone.zone_name if zone.zone_name else str(index)] = zone.theme
	var used: Array[PackedScene] = []
	for kind: MapGenRoomKind in _generator.room_kinds.filter(is_instance_valid):
		used.append(kind.example)
	var examples: Dictionary[String, PackedScene] = {}
	for zone_name in themes:
		var look := themes[zone_name]
		if look and look.example and look.example not in used and _backend.has_furniture(look):
			examples[zone_name] = look.example
	return examples


func _free_role(kinds: Array) -> StringName:
	var roles: Array[String] = []
	for kind: MapGenRoomKind in kinds.filter(is_instance_valid):
		roles.append(String(kind.role))
	var role := ROLE
	var number := 1
	while role in roles:
		number += 1
		role = "%s_%d" % [ROLE, number]
	return role
