extends RefCounted
## The maps that must be the same on every platform.

const FEATURES: Array[String] = ["water", "lava", "chasm", "grass", "rubble"]


## A round outline, with a hall somewhere in it.
class Tower:
	extends MapGenSketch

	func _draw(size: Vector2i, rng: RandomNumberGenerator) -> void:
		for y in size.y:
			for x in size.x:
				if Vector2i(2 * x, 2 * y).distance_squared_to(size) > size.x * size.x:
					set_cell(Vector2i(x, y), SOLID)
		var hall := Rect2i(rng.randi_range(30, 60), rng.randi_range(30, 60), 9, 7)
		fill_rect(hall, FLOOR)
		add_room(hall)


## Each case's name, and the properties that it sets on a new MapGenerator.
static func all() -> Dictionary[String, Dictionary]:
	var cases: Dictionary[String, Dictionary] = {}
	for constant: String in ClassDB.class_get_integer_constant_list("MapGenerator", true):
		if constant.begins_with("ALGORITHM_"):
			var algorithm := ClassDB.class_get_integer_constant("MapGenerator", constant)
			cases[constant] = {algorithm = algorithm}
			cases[constant + " with features"] = {
				algorithm = algorithm, map_features = _load(FEATURES)
			}
	# Apart from the others, since a map without built rooms warns of them.
	cases["pillars"] = {map_features = _load(["pillars"])}
	cases["locks, secrets and stairs"] = {
		lock_count = 2, secret_doors = 2, align_stairs = true, depth = 3
	}
	cases["a drawn flow"] = {algorithm = MapGenerator.ALGORITHM_FLOW, flows = _flows()}
	cases["a sketch"] = {sketch = Tower.new(), max_rooms = 12, min_main_path = 5}
	cases["furnished rooms"] = {room_kinds = _kinds(["library", "storeroom"])}
	for algorithm: int in [MapGenerator.ALGORITHM_ROOMS, MapGenerator.ALGORITHM_CAVES]:
		cases["side view %d" % algorithm] = {
			algorithm = algorithm,
			side_view = MapGenJumper.new(),
			map_features = _load(["side_view/water", "side_view/spikes"]),
		}
	return cases


static func _flows() -> Array[MapGenFlow]:
	var flow := MapGenFlow.new()
	for room: String in ["gate", "hall", "crypt", "hoard", "lair"]:
		flow.add_room(room)
	flow.add_link("gate", "hall")
	flow.add_link("hall", "crypt")
	flow.add_link("crypt", "gate", MapGenFlow.LINK_SHORTCUT)
	flow.add_link("crypt", "hoard", MapGenFlow.LINK_SECRET)
	flow.add_link("hall", "lair", MapGenFlow.LINK_LOCKED, "crypt")
	return [flow]


static func _kinds(files: Array[String]) -> Array[MapGenRoomKind]:
	var kinds: Array[MapGenRoomKind] = []
	for file: String in files:
		kinds.append(load("res://addons/map_generator/room_kinds/%s.tres" % file))
	return kinds


static func _load(files: Array[String]) -> Array[MapGenFeature]:
	var features: Array[MapGenFeature] = []
	for file: String in files:
		features.append(load("res://addons/map_generator/features/%s.tres" % file))
	return features
