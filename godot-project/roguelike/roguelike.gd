extends Node2D
## The roguelike's rules. What a floor looks like and holds is set in its file in `floors/`.

## The floors go through these in turn.
@export var styles: Array[FloorStyle] = []

var _run := Run.current
var _map: GeneratedMap

@onready var _generator: MapGenerator = $MapGenerator
@onready var _shared_rules := _generator.spawn_rules
@onready var _doors: Doors = $Doors
@onready var _fog: MapGenFog = $MapGenerator/Fog
@onready var _hero: Hero = $Hero
@onready var _camera: Camera2D = $Hero/Camera
@onready var _hud: Hud = $Hud
@onready var _mercy: Timer = $Mercy


func _ready() -> void:
	_enter_floor()


func _exit_tree() -> void:
	_save()


func _physics_process(_delta: float) -> void:
	var here := _hero.global_position
	_doors.open(_generator.global_to_cell(here), _run)
	_doors.open(_generator.global_to_cell(_hero.get_aim()), _run)
	_hero.is_slowed = _map.get_move_cost(_generator.global_to_cell(here)) > 1
	for enemy: Enemy in get_tree().get_nodes_in_group("enemies"):
		var cell := _generator.global_to_cell(enemy.global_position)
		_doors.open(cell, _run)
		enemy.visible = _fog.is_cell_visible(cell)
		enemy.hunt(here)
		if enemy.can_bite(here) and _mercy.is_stopped():
			enemy.recoil(here)
			_hurt(enemy.global_position)
	for trap: Trap in get_tree().get_nodes_in_group("traps"):
		if trap.can_hurt(here) and _mercy.is_stopped():
			_hurt(trap.global_position)
	_hero.modulate.a = 1.0 if _mercy.is_stopped() else 0.5
	_hud.show_run(_run)
	if _run.health == 0:
		_restart()


## Loads the run's floor if it has been saved, and otherwise generates it.
func _enter_floor() -> void:
	var style := styles[_run.depth % styles.size()]
	style.apply(_generator, _shared_rules)
	$Dusk.color = style.dusk
	_generator.seed = MapGenerator.seed_from_text(_run.seed_text)
	_generator.depth = _run.depth
	if _run.map.is_empty() or _generator.load_state(_run.map) != OK:
		_generator.generate()
		_run.position = _generator.cell_to_global(_generator.get_map().get_start())
		_run.keys.clear()

	_map = _generator.get_map()
	_hero.global_position = _run.position
	_camera.reset_smoothing()
	for chest: Chest in get_tree().get_nodes_in_group("chests"):
		chest.is_open = _map.get_spawn_state(MapGenerator.spawn_of(chest).id) == "open"
	_mercy.start()
	_hud.show_floor("Floor %d: %s" % [_run.depth + 1, style.title], _run.seed_text)
	_save()


func _save() -> void:
	_run.position = _hero.global_position
	_run.map = _generator.save_state()
	var error := _run.save()
	if error != OK:
		push_error("Cannot save to %s: %s." % [Run.save_path, error_string(error)])


func _hurt(from: Vector2) -> void:
	_mercy.start()
	_run.health -= 1
	_hud.flash(Color(0.85, 0.1, 0.15, 0.3))
	_camera.offset = from.direction_to(_hero.global_position) * 5.0
	var shake := create_tween().set_trans(Tween.TRANS_ELASTIC).set_ease(Tween.EASE_OUT)
	shake.tween_property(_camera, "offset", Vector2.ZERO, 0.5)


func _restart() -> void:
	var epitaph := "You died on floor %d, with %d coins." % [_run.depth + 1, _run.coins]
	_run = Run.new(_run.seed_text if _run.is_seed_chosen else "")
	Run.current = _run
	_enter_floor()
	_hud.say(epitaph)


func _open_chest(chest: Chest) -> void:
	_map.set_spawn_state(MapGenerator.spawn_of(chest).id, "open")
	chest.is_open = true
	Sparks.burst(self, chest.global_position, Sparks.GOLD)
	_run.coins += 5
	if _run.health < Run.MAX_HEALTH:
		_run.health += 1
		_hud.say("Five coins and a heart.")
	else:
		_run.digs += 2
		_hud.say("Five coins and two more digs.")


func _on_hero_touched(thing: Area2D) -> void:
	var spawn := MapGenerator.spawn_of(thing)
	match spawn.rule_name:
		"coin", "vault_coin":
			_run.coins += 1
			Sparks.burst(self, thing.global_position, Sparks.GOLD)
			_map.remove_spawn(spawn.id)
		"key":
			_run.keys.append(spawn.lock_id)
			_map.remove_spawn(spawn.id)
			_hud.say("A key.")
		"chest", "vault_chest" when not thing.is_open:
			_open_chest(thing)
		"stairs":
			_run.depth += 1
			_run.health = mini(_run.health + 2, Run.MAX_HEALTH)
			_run.map = ""
			_enter_floor()


func _on_hero_swung() -> void:
	var has_hit := false
	for enemy: Enemy in get_tree().get_nodes_in_group("enemies"):
		if enemy.visible and enemy.global_position.distance_to(_hero.get_aim()) < Hero.REACH + 2.0:
			has_hit = true
			enemy.take_hit(_hero.global_position)
			Sparks.burst(self, enemy.global_position, enemy.color)
			if enemy.health == 0:
				_map.remove_spawn(MapGenerator.spawn_of(enemy).id)

	var cell := _generator.global_to_cell(_hero.get_aim())
	if has_hit or _map.get_cell(cell) != GeneratedMap.CELL_WALL or _doors.search(cell):
		return
	if _run.digs == 0:
		_hud.say("No digs left. Chests hold more.")
	elif not Rect2i(Vector2i.ZERO, _map.get_size()).grow(-1).has_point(cell):
		_hud.say("Bedrock.")
	else:
		_map.set_cell(cell, GeneratedMap.CELL_FLOOR)
		_run.digs -= 1
		Sparks.burst(self, _generator.cell_to_global(cell), Sparks.RUBBLE)
