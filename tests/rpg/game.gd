extends Node2D
## Holds the player and the current level, and saves and loads. F5 saves and F9 loads.

const GameState := preload("res://rpg/game_state.gd")
const Exit := preload("res://rpg/props/exit.gd")
const Player := preload("res://rpg/actors/player.gd")

const KEYS := {attack = KEY_X, interact = KEY_C, save_game = KEY_F5, load_game = KEY_F9}

@export_file("*.tscn") var first_level: String
@export var save_path := "user://rpg_save.json"

var level: Node2D
var is_travelling := false

@onready var player: Player = $Player
@onready var hud: Label = $Hud/Label


func _ready() -> void:
	for action: String in KEYS:
		if not InputMap.has_action(action):
			var event := InputEventKey.new()
			event.physical_keycode = KEYS[action]
			InputMap.add_action(action)
			InputMap.action_add_event(action, event)
	GameState.reset()
	await _open_level(first_level)
	_arrive_at((level.get_node("PlayerStart") as Marker2D).global_position)


func _process(_delta: float) -> void:
	hud.text = "Health %d   Coins %d   Keys %d" % [player.health, GameState.coins, GameState.keys]


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("save_game"):
		save_game()
	elif event.is_action_pressed("load_game"):
		load_game()


func change_level(path: String, exit_name: String) -> void:
	if is_travelling:
		return
	await _open_level(path)
	for exit: Exit in get_tree().get_nodes_in_group("exits"):
		if exit.name == exit_name:
			_arrive_at(exit.get_arrival())
			return
	push_error("%s has no exit named %s." % [path, exit_name])


func save_game() -> void:
	var data := {
		level = level.scene_file_path,
		x = player.global_position.x,
		y = player.global_position.y,
		state = GameState.to_dictionary(),
	}
	FileAccess.open(save_path, FileAccess.WRITE).store_string(JSON.stringify(data))


func load_game() -> void:
	if is_travelling or not FileAccess.file_exists(save_path):
		return
	var data: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(save_path))
	GameState.from_dictionary(data.state)
	await _open_level(data.level)
	_arrive_at(Vector2(data.x, data.y))


func _open_level(path: String) -> void:
	is_travelling = true
	# An exit calls this from a physics callback, where no body may be removed.
	await get_tree().process_frame
	player.process_mode = Node.PROCESS_MODE_DISABLED
	if level:
		level.queue_free()
		await level.tree_exited
		await get_tree().process_frame
	level = (load(path) as PackedScene).instantiate()
	level.add_to_group("level")
	add_child(level)
	move_child(level, 0)
	await get_tree().process_frame


func _arrive_at(place: Vector2) -> void:
	player.global_position = place
	player.respawn_point = place
	player.process_mode = Node.PROCESS_MODE_INHERIT
	is_travelling = false
