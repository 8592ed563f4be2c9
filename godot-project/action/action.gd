extends Node2D
## A level of painted rooms, laid out from `flow.tres`. The tracker runs the fights: it brings in a
## room's enemies, shuts the doors, and opens them when the last enemy is freed.

## The hero's hearts, coins and keys.
var _run: Run
var _map: GeneratedMap

@onready var _generator: MapGenerator = $MapGenerator
@onready var _doors: Doors = $Doors
@onready var _hero: Hero = $Hero
@onready var _hud: Hud = $Hud
@onready var _mercy: Timer = $Mercy


func _ready() -> void:
	_start("Find the key, and beat the boss.")


func _physics_process(_delta: float) -> void:
	# In a fight the doors are sealed, and no key opens them.
	if not get_tree().has_group("enemies"):
		_doors.open(_generator.global_to_cell(_hero.get_aim()), _run)
	for enemy: Enemy in get_tree().get_nodes_in_group("enemies"):
		enemy.hunt(_hero.global_position)
		if enemy.can_bite(_hero.global_position) and _mercy.is_stopped():
			_mercy.start()
			_run.health -= 1
			_hud.flash(Color(0.85, 0.1, 0.15, 0.3))
			enemy.recoil(_hero.global_position)
	_hero.modulate.a = 1.0 if _mercy.is_stopped() else 0.5
	_hud.show_run(_run)
	if _run.health == 0:
		_start("You died. The temple shifts.")


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("regenerate"):
		_start("The same flow, laid out anew.")


func _start(message: String) -> void:
	_run = Run.new()
	_generator.generate()
	_map = _generator.get_map()
	_hero.global_position = _generator.cell_to_global(_map.get_start())
	$Hero/Camera.reset_smoothing()
	$Things/Stairs.hide()
	_hud.show_floor("The Temple", str(_map.get_seed()))
	_hud.say(message)


func _on_room_entered(room: GeneratedRoom) -> void:
	if _map.is_room_sealed(room.id):
		_hud.say("The boss!" if room.role == &"boss" else "The doors slam shut.")
	# The roguelike's enemies start hidden, for its fog.
	for enemy: Enemy in get_tree().get_nodes_in_group("enemies"):
		enemy.show()
		Sparks.burst(self, enemy.global_position, enemy.color)


func _on_room_cleared(room: GeneratedRoom) -> void:
	_run.health = mini(_run.health + 1, Run.MAX_HEALTH)
	_hud.say("The stairs appear." if room.is_exit else "The doors open.")
	if room.is_exit:
		$Things/Stairs.show()


func _on_hero_swung() -> void:
	_doors.search(_generator.global_to_cell(_hero.get_aim()))
	for enemy: Enemy in get_tree().get_nodes_in_group("enemies"):
		if enemy.global_position.distance_to(_hero.get_aim()) < Hero.REACH + 2.0:
			enemy.take_hit(_hero.global_position)
			Sparks.burst(self, enemy.global_position, enemy.color)
			if enemy.health == 0:
				enemy.queue_free()


func _on_hero_touched(thing: Area2D) -> void:
	var spawn := MapGenerator.spawn_of(thing)
	match spawn.rule_name:
		"coin":
			_run.coins += 1
			_map.remove_spawn(spawn.id)
		"key":
			_run.keys.append(spawn.lock_id)
			_map.remove_spawn(spawn.id)
			_hud.say("The boss's key.")
		"chest" when not thing.is_open:
			thing.is_open = true
			_run.health = Run.MAX_HEALTH
			_hud.say("Your hearts are full.")
		"stairs" when thing.visible:
			_start("You won! Here is another temple.")
