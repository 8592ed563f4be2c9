extends "res://support/companion_case.gd"
## The base of the tests of fights. It has a level with enemies, and a tracker.

const ENEMIES_PER_ROOM := 2

var generator: MapGenerator
var tracker: MapGenRoomTracker
var viewer: Node2D
var things: Node2D
## A room that is not the start's.
var room: GeneratedRoom
var heard := []
var map: GeneratedMap:
	get:
		return generator.get_map()


## Replaces the level. Its viewer is outside the map.
func set_up(properties := {}, seals := true) -> void:
	for child in get_children():
		child.free()
	heard = []
	viewer = attach(Node2D.new(), self, {position = Vector2(-99, -99)})
	things = attach(Node2D.new(), self)
	var rule := Fixtures.rule({rule_name = "enemy", count = -1, max_per_room = ENEMIES_PER_ROOM})
	Fixtures.with(rule, {waits_for_entry = true, scene = Fixtures.pack(Node2D.new())})
	var settings := {map_width = 70, map_height = 60, spawn_rules = [rule], spawn_parent = things}
	generator = Fixtures.generator(self, settings.merged(properties, true))
	tracker = attach(MapGenRoomTracker.new(), generator, {viewer = viewer, seals_rooms = seals})
	for event in ["entered", "exited", "cleared"]:
		tracker.connect("room_" + event, func(which): heard.append([event, which.id]))
	generator.generate()
	room = map.get_rooms().filter(func(it): return not it.is_start)[0]
	await frames(2)


func stand_at(cell: Vector2i, nudge := Vector2.ZERO) -> void:
	viewer.global_position = generator.cell_to_global(cell) + nudge
	await frames(2)


func kill(count: int) -> void:
	for enemy in things.get_children().slice(0, count):
		enemy.queue_free()
	await frames(2)


func can_leave() -> bool:
	return not map.find_path(room.center, map.get_start()).is_empty()


func spawns_left() -> int:
	return map.get_spawns().filter(func(spawn): return spawn.room_id == room.id).size()


func events() -> Array:
	return heard.map(func(entry): return entry[0])
