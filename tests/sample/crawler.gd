extends "player.gd"
## Walks through the 3D dungeon with the keyboard.


func take_the_key_and_the_stairs() -> void:
	await press("%Crawler")
	var generator: MapGenerator = node("MapGenerator")
	var map := generator.get_map()
	var lock: GeneratedLock = map.get_locks()[0]
	await walk_to(lock.key_cell, generator)
	seen.status = node("%Status").text
	for way: Vector2i in KEY_OF:
		if generator.depth == 0:
			await walk_to(lock.doors[0] + way, generator)
	await walk_to(map.get_exit(), generator)
	await wait()
	seen.depth = generator.depth


func walk_to(goal: Vector2i, generator: MapGenerator) -> void:
	var walker: CharacterBody3D = node("Walker")
	for cell: Vector2i in generator.get_map().find_path(
		generator.global_to_cell_3d(walker.position), goal
	):
		for _frame: int in 300:
			var way := walker.to_local(generator.cell_to_global_3d(cell))
			if way.length() < 0.4 or generator.depth > 0:
				break
			var angle := atan2(way.x, -way.z)
			steer(Vector2(angle * 30, -2 if absf(angle) < 0.3 else 0))
			await physics_frame
	steer(Vector2.ZERO)
	await wait()
