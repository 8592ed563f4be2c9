extends Node2D
## A cave with no end. What is dug or picked up stays so, however far the hero walks.

var _chunks := 0
var _coins := 0

@onready var _streamer: MapGenStreamer = $MapGenerator/Streamer
@onready var _hero: Hero = $Hero


func _ready() -> void:
	_hero.global_position = _streamer.cell_to_global(_streamer.get_start())
	_streamer.load_now()
	$Hero/Camera.reset_smoothing()


func _process(_delta: float) -> void:
	var cell := _streamer.global_to_cell(_hero.global_position)
	%Status.text = "Cell %s\n%d chunks loaded\n%d coins" % [cell, _chunks, _coins]


func _on_chunk_loaded(_coords: Vector2i) -> void:
	_chunks += 1


func _on_chunk_unloaded(_coords: Vector2i) -> void:
	_chunks -= 1


func _on_hero_swung() -> void:
	var cell := _streamer.global_to_cell(_hero.get_aim())
	if _streamer.get_cell(cell) == GeneratedMap.CELL_WALL:
		_streamer.set_cell(cell, GeneratedMap.CELL_FLOOR)
		Sparks.burst(self, _streamer.cell_to_global(cell), Sparks.RUBBLE)


func _on_hero_touched(coin: Area2D) -> void:
	Sparks.burst(self, coin.global_position, Sparks.GOLD)
	_streamer.remove_spawn(MapGenerator.spawn_of(coin).id)
	_coins += 1
