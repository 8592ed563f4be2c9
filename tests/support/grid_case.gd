extends "res://support/test_case.gd"
## The base of the tests of maps in GridMaps. It checks them by physics alone.

const Fixtures := preload("res://support/fixtures.gd")
const Kits := preload("res://support/kits.gd")

const WAYS := [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]


## Each walkable cell has ground at the height that is told, and is open to its walkable neighbours
## and closed to the others. `grid` converts cells, and `level` knows them. Returns what is wrong.
func leaks(grid: Node, level: Object, area: Rect2i) -> Array:
	var found := []
	var origin: Vector3 = grid.cell_to_global_3d(Vector2i.ZERO)
	var across: Vector3 = grid.cell_to_global_3d(Vector2i.RIGHT) - origin
	var up: Vector3 = (grid.cell_to_global_3d(Vector2i.DOWN) - origin).cross(across).normalized()
	var knee := up * across.length() * 0.2
	for y in range(area.position.y, area.end.y):
		for x in range(area.position.x, area.end.x):
			var cell := Vector2i(x, y)
			if not level.is_walkable(cell):
				continue
			var middle: Vector3 = grid.cell_to_global_3d(cell)
			var ground := ray(middle + knee, middle - knee)
			if not ground or ground.position.distance_to(middle) > 0.02:
				found.append("no ground on %s" % cell)
			for way in WAYS:
				var step: Vector3 = grid.cell_to_global_3d(cell + way) - middle
				var aside := step.cross(up) * 0.2
				for from in [middle + knee - aside, middle + knee + aside]:
					if ray(from, from + step).is_empty() != level.is_walkable(cell + way):
						found.append("%s to %s" % [cell, way])
	return found.slice(0, 5)


func leaks_of(generator: MapGenerator) -> Array:
	await physics_frames(2)
	var map := generator.get_map()
	return leaks(generator, map, Rect2i(Vector2i.ZERO, map.get_size()))


func ray(from: Vector3, to: Vector3) -> Dictionary:
	var space := get_viewport().find_world_3d().direct_space_state
	return space.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))


## How many items of each name can be seen below the node.
func counts_of(node: Node) -> Dictionary:
	var counts := {}
	for item in Kits.items_of(node):
		counts[item[0]] = counts.get(item[0], 0) + 1
	return counts


## The items in an order of their own, so that two builds can be compared.
func look_of(node: Node) -> Array:
	var to_text := func(item):
		return "%s %s" % [item[0], (item[1].get_center() * 100).round() + Vector3.ZERO]
	return Fixtures.sorted(Kits.items_of(node).map(to_text))
