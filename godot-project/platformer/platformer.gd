extends Node2D
## Caves seen from the side. The stairs lead to the next one, and spikes or lava back to the start.

const DEADLY: Array[StringName] = [&"spikes", &"lava"]
## From the middle of a cell to the ground beneath it.
const TO_GROUND := Vector2(0, 8)

var _coins := 0

@onready var _generator: MapGenerator = $MapGenerator
@onready var _runner: Runner = $Runner


func _ready() -> void:
	_enter_level()


func _physics_process(_delta: float) -> void:
	var map := _generator.get_map()
	var feet := _runner.global_position + Vector2.UP
	var feature := map.get_feature(_generator.global_to_cell(feet))
	var half_width := Vector2(_runner.jumper.body.x / 2.0, 0)
	_runner.is_at_ladder = _is_ladder(feet - half_width) or _is_ladder(feet + half_width)
	if feature in DEADLY:
		Sparks.burst(self, feet, Color.ORANGE_RED)
		_go_to_start()
	%Status.text = "Cave %d\nCoins: %d" % [_generator.depth + 1, _coins]


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("regenerate"):
		_generator.seed = randi()
		_enter_level()
	elif event.is_action_pressed("replay"):
		$MapGenerator/Overlay.visible = not $MapGenerator/Overlay.visible


func _enter_level() -> void:
	_generator.generate()
	_go_to_start()


func _go_to_start() -> void:
	_runner.put_at(_generator.cell_to_global(_generator.get_map().get_start()) + TO_GROUND)


func _is_ladder(point: Vector2) -> bool:
	return _generator.get_map().get_feature(_generator.global_to_cell(point)) == &"ladder"


func _on_runner_touched(thing: Area2D) -> void:
	var spawn := MapGenerator.spawn_of(thing)
	if spawn.rule_name == "stairs":
		_generator.depth += 1
		# Bodies cannot be added while physics reports a contact.
		_enter_level.call_deferred()
	else:
		_coins += 1
		Sparks.burst(self, thing.global_position, Sparks.GOLD)
		_generator.get_map().remove_spawn(spawn.id)
