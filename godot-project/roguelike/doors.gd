class_name Doors
extends Node
## Opens the doors that the hero walks into, and gives the secret ones away.

@export var generator: MapGenerator
@export var hero: Hero
@export var hud: Hud


## A shortcut opens from the cell before it, and any other lock with its key.
func open(cell: Vector2i, run: Run) -> void:
	var map := generator.get_map()
	if map.get_cell(cell) != GeneratedMap.CELL_DOOR or map.is_door_open(cell):
		return
	var lock := map.get_lock_at(cell)
	if lock and lock.locked:
		if lock.id in run.keys:
			run.keys.remove_at(run.keys.find(lock.id))
			hud.say("Unlocked.")
		elif lock.is_shortcut and generator.global_to_cell(hero.global_position) == lock.key_cell:
			hud.say("A shortcut.")
		else:
			hud.say("It opens from behind." if lock.is_shortcut else "Locked. Find its key.")
			return
		map.unlock(lock.id)
	map.set_door_open(cell, true)


## Returns whether the cell hid a door.
func search(cell: Vector2i) -> bool:
	if cell not in generator.get_map().get_secret_doors():
		return false
	generator.get_map().reveal(cell)
	Sparks.burst(generator, generator.cell_to_global(cell), Sparks.GOLD)
	hud.say("A secret door!")
	return true


func _on_dust_timeout() -> void:
	for cell: Vector2i in generator.get_map().get_secret_doors():
		var place := generator.cell_to_global(cell)
		if place.distance_to(hero.global_position) < 64.0:
			Sparks.burst(generator, place, Sparks.RUBBLE)
