extends "player.gd"
## Plays the platformer with the keyboard, by the moves of `find_jump_path`.


func reach_the_stairs() -> void:
	await press("%Platformer")
	var generator: MapGenerator = node("MapGenerator")
	var runner: CharacterBody2D = node("Runner")
	var map := generator.get_map()
	var kinds := {}
	for move in map.find_jump_path(map.get_start(), map.get_exit()):
		kinds[move.kind] = true
		await make(move, generator, runner)
	await wait()
	seen.kinds_of_move = kinds.size()
	seen.depth = generator.depth
	seen.status = node("%Status").text
	await tap(KEY_ESCAPE)
	seen.left_to = str(current_scene.name)


func make(move: GeneratedMove, generator: MapGenerator, runner: CharacterBody2D) -> void:
	var goal := generator.cell_to_global(move.to) + Vector2(0, 8)
	var climbs := move.kind == GeneratedMove.CLIMB
	for step in 240:
		var gap := goal - runner.global_position
		var is_there := absf(gap.x) <= 1.5 and absf(gap.y) <= 1.5
		if generator.depth > 0 or is_there and (climbs or runner.is_on_floor()):
			break
		hold(KEY_SPACE, move.kind == GeneratedMove.JUMP and runner.is_on_floor())
		var may_steer := step / 60.0 >= move.delay and not (climbs and absf(gap.y) > 1.5)
		steer(Vector2(gap.x if may_steer else 0.0, gap.y if climbs else 0.0))
		await physics_frame
	hold(KEY_SPACE, false)
	steer(Vector2.ZERO)
	await wait(2)
