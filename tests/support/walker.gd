extends CharacterBody2D
## A round body that follows a NavigationAgent2D, many short steps to a physics frame.

const RADIUS := 4.0
const STEP := 1.5
const STEPS_PER_FRAME := 100

var agent := NavigationAgent2D.new()
## How many steps ran into something.
var bumps := 0


func _init() -> void:
	var circle := CircleShape2D.new()
	circle.radius = RADIUS
	var shape := CollisionShape2D.new()
	shape.shape = circle
	add_child(shape)
	motion_mode = MOTION_MODE_FLOATING
	agent.path_desired_distance = 1.0
	agent.target_desired_distance = 1.0
	add_child(agent)


## Returns whether it arrived. It gives up after a frame without progress.
func walk_to(target: Vector2) -> bool:
	agent.target_position = target
	var before := Vector2.INF
	while global_position.distance_to(before) > STEP:
		before = global_position
		await get_tree().physics_frame
		for step in STEPS_PER_FRAME:
			var way := agent.get_next_path_position() - global_position
			velocity = way.limit_length(STEP) / get_physics_process_delta_time()
			bumps += int(move_and_slide())
	return global_position.distance_to(target) <= STEP
