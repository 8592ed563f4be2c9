extends Node2D
## The rules of both the island and its cave. Each generator has a `remember_as`, so its map comes
## back as it was left: felled trees, taken coins, explored cells and all.

const CHOPPABLE: Array[String] = ["tree", "bush"]
const LEAVES := Color(0.4, 0.68, 0.3)

# Static, so that they outlast a change of scene.
static var _is_travelling := false
static var _coins := 0
static var _wood := 0

## The scene that this one's passage leads to.
@export_file("*.tscn") var leads_to: String

var _map: GeneratedMap

@onready var _generator: MapGenerator = $MapGenerator
@onready var _hero: Hero = $Hero


func _ready() -> void:
	if not _is_travelling:
		_start_new_game()
	_generator.generate()
	_map = _generator.get_map()
	var cell := _find_arrival() if _is_travelling else _map.get_start()
	_is_travelling = false
	_hero.global_position = _generator.cell_to_global(cell)
	$Hero/Camera.reset_smoothing()


func _process(_delta: float) -> void:
	%Status.text = "Coins: %d\nWood: %d" % [_coins, _wood]


func _start_new_game() -> void:
	MapGenerator.forget_remembered()
	_coins = 0
	_wood = 0


## The marker in front of the passage. On the passage itself, the hero would be sent straight back.
func _find_arrival() -> Vector2i:
	for spawn: GeneratedSpawn in _map.get_spawns():
		if spawn.rule_name == "arrival":
			return spawn.cell
	return _map.get_start()


func _on_hero_swung() -> void:
	var cell := _generator.global_to_cell(_hero.get_aim())
	if _map.get_feature(cell) in CHOPPABLE and _map.set_feature(cell, "") == OK:
		_wood += 1
		Sparks.burst(self, _generator.cell_to_global(cell), LEAVES)


func _on_hero_touched(thing: Area2D) -> void:
	var spawn := MapGenerator.spawn_of(thing)
	match spawn.rule_name:
		"coin", "forest_coin":
			_coins += 1
			Sparks.burst(self, thing.global_position, Sparks.GOLD)
			_map.remove_spawn(spawn.id)
		"passage":
			_is_travelling = true
			get_tree().change_scene_to_file(leads_to)
