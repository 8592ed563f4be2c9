extends SceneTree
## Has a CharacterBody3D follow its agent from start to exit, and then run into the walls at random.

const Fixtures := preload("res://support/fixtures.gd")
const Kits := preload("res://support/kits.gd")

const SPEED := 12.0


func _initialize() -> void:
	await process_frame
	var walks := 0
	var faults := 0
	for algorithm in Fixtures.algorithms():
		for has_panels in [false, true]:
			for grid_settings in [{}, Kits.ASKEW]:
				var fault := await walk(algorithm, has_panels, grid_settings)
				walks += 1
				if fault:
					faults += 1
					print(
						(
							"Algorithm %d, panels %s, %s: %s"
							% [algorithm, has_panels, grid_settings, fault]
						)
					)
	print("%d walks, %d faults" % [walks, faults])
	quit()


func walk(algorithm: int, has_panels: bool, grid_settings: Dictionary) -> String:
	var wall := Kits.brush([2, 3], MapGenBrush.MODE_MESH_EDGE) if has_panels else null
	var settings := {
		algorithm = algorithm,
		map_width = 56,
		map_height = 44,
		theme = Fixtures.theme({wall = wall})
	}
	var generator := Kits.generator(root, settings, grid_settings)
	var navigation := MapGenNavigation.new()
	generator.add_child(navigation)
	generator.generate()
	await navigation.navigation_ready
	var map := generator.get_map()
	var body := _new_body()
	var agent: NavigationAgent3D = body.get_child(1)
	generator.add_child(body)
	body.global_position = generator.cell_to_global_3d(map.get_start()) + Vector3.UP * 0.05
	agent.target_position = generator.cell_to_global_3d(map.get_exit())
	await physics_frame
	for _frame in 4000:
		var way := agent.get_next_path_position() - body.global_position
		if agent.is_navigation_finished():
			break
		_move(body, way)
		await physics_frame
	var cell := generator.global_to_cell_3d(body.global_position)
	var fault := "" if cell == map.get_exit() else "it stopped at %s" % cell

	var random := RandomNumberGenerator.new()
	random.seed = algorithm
	var height := generator.cell_to_global_3d(cell).y
	for _turn in 30:
		var way := Vector3.RIGHT.rotated(Vector3.UP, random.randf() * TAU)
		for _step in 40:
			_move(body, way)
		cell = generator.global_to_cell_3d(body.global_position)
		if not map.is_walkable(cell) or absf(body.global_position.y - height) > 0.1:
			fault = "it left the floor at %s" % cell
	generator.free()
	return fault


func _move(body: CharacterBody3D, way: Vector3) -> void:
	body.velocity = Vector3(way.x, 0, way.z).normalized() * SPEED + Vector3.DOWN * 3
	body.move_and_slide()


func _new_body() -> CharacterBody3D:
	var body := CharacterBody3D.new()
	var shape := Fixtures.with(CapsuleShape3D.new(), {radius = 0.35, height = 1.8}) as Shape3D
	body.add_child(
		Fixtures.with(CollisionShape3D.new(), {shape = shape, position = Vector3.UP * 0.9})
	)
	body.add_child(
		Fixtures.with(
			NavigationAgent3D.new(), {path_desired_distance = 0.25, target_desired_distance = 0.4}
		)
	)
	return body
