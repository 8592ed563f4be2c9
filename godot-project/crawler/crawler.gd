extends Node3D
## A dungeon in a GridMap, with doors that open, a key, and stairs to the next floor.

const WAYS: Array[Vector2i] = [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]

var _has_key := false

@onready var _generator: MapGenerator = $MapGenerator
@onready var _walker: Walker = $Walker


func _ready() -> void:
	_enter_floor()


func _physics_process(_delta: float) -> void:
	var map := _generator.get_map()
	var here := _generator.global_to_cell_3d(_walker.global_position)
	for way in WAYS:
		_open_door(map, here + way)
	%Status.text = "Floor %d%s" % [_generator.depth + 1, "\nYou have the key" if _has_key else ""]


func _enter_floor() -> void:
	_generator.generate()
	_has_key = false
	var map := _generator.get_map()
	var locks := map.get_locks()
	var route := map.find_path(
		map.get_start(), map.get_exit() if locks.is_empty() else locks[0].key_cell
	)
	_walker.global_position = _generator.cell_to_global_3d(map.get_start())
	_walker.look_at(_generator.cell_to_global_3d(route[mini(4, route.size() - 1)]))


func _open_door(map: GeneratedMap, cell: Vector2i) -> void:
	if map.get_cell(cell) != GeneratedMap.CELL_DOOR or map.is_door_open(cell):
		return
	if _has_key and not map.is_walkable(cell):
		map.unlock(map.get_lock_at(cell).id)
	if map.is_walkable(cell):
		map.set_door_open(cell, true)


func _on_walker_touched(thing: Area3D) -> void:
	var spawn := MapGenerator.spawn_of(thing)
	if spawn.rule_name == "key":
		_has_key = true
		_generator.get_map().remove_spawn(spawn.id)
	else:
		_generator.depth += 1
		# Bodies cannot be added while physics reports a contact.
		_enter_floor.call_deferred()
