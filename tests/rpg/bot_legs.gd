extends RefCounted
## How the bot finds its way and walks: by physics queries, and with the player's own controls.

const STEP := 4
const SIDES: Array[Vector2i] = [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]
## The player's radius, and a little to spare.
const RADIUS := 5.5
const WORLD_LAYER := 1
const EXIT_LAYER := 8
## A search ends here, in case a level's walls have a gap.
const MOST_POINTS := 200_000
const FRAMES_PER_POINT := 20
## What a point touches, if that is no exit.
const NOTHING := 0
const SOLID := 1

var _player: CharacterBody2D
var _query := PhysicsShapeQueryParameters2D.new()
## For each point asked about: NOTHING, SOLID or an exit's instance id.
var _touched := {}


func _init(player: CharacterBody2D) -> void:
	var circle := CircleShape2D.new()
	circle.radius = RADIUS
	_player = player
	_query.shape = circle
	_query.collision_mask = WORLD_LAYER | EXIT_LAYER
	_query.collide_with_areas = true


## To be called when the level has changed.
func forget() -> void:
	_touched.clear()


## The way to the nearest of some nodes, each given with how near to get, as {node, points}. It is
## empty if there is none. It leads through no exit but these.
func find_way(distances: Dictionary) -> Dictionary:
	var goals := _goals_of(distances)
	var start := _point_at(_player.global_position)
	var came_from := {start: start}
	var queue: Array[Vector2i] = [start]
	var next := 0
	while next < queue.size() and next < MOST_POINTS:
		var point := queue[next]
		next += 1
		if goals.has(point):
			return {node = goals[point], points = _trace(came_from, point)}
		for side in SIDES:
			var beside := point + side
			if not came_from.has(beside) and _is_passable(beside, distances):
				came_from[beside] = point
				queue.append(beside)
	return {}


## Calls `should_stop` in each frame. Returns false if the player got stuck.
func walk(points: Array[Vector2], should_stop: Callable) -> bool:
	for point in points:
		var frames := 0
		while _player.global_position.distance_to(point) > 1.5:
			frames += 1
			if should_stop.call() or frames > FRAMES_PER_POINT:
				_steer(Vector2.ZERO)
				return frames <= FRAMES_PER_POINT
			_steer(_player.global_position.direction_to(point))
			await _player.get_tree().physics_frame
	_steer(Vector2.ZERO)
	return true


func _goals_of(distances: Dictionary) -> Dictionary:
	var goals := {}
	for node: Node2D in distances:
		var distance: float = distances[node]
		var middle := _point_at(node.global_position)
		var span := ceili(distance / STEP)
		for y in range(-span, span + 1):
			for x in range(-span, span + 1):
				var point := middle + Vector2i(x, y)
				if node.global_position.distance_to(point * STEP) <= distance:
					goals[point] = node
	return goals


func _is_passable(point: Vector2i, wanted: Dictionary) -> bool:
	if not _touched.has(point):
		_touched[point] = _look_at(point)
	var touched: int = _touched[point]
	return touched == NOTHING or touched != SOLID and wanted.has(instance_from_id(touched))


func _look_at(point: Vector2i) -> int:
	_query.transform = Transform2D(0, point * STEP)
	var touched := NOTHING
	for hit in _player.get_world_2d().direct_space_state.intersect_shape(_query, 4):
		if hit.collider is not Area2D:
			return SOLID
		if hit.collider.is_in_group("exits"):
			touched = hit.collider_id
	return touched


func _trace(came_from: Dictionary, end: Vector2i) -> Array[Vector2]:
	var points: Array[Vector2] = []
	var point := end
	while came_from[point] != point:
		points.append(Vector2(point * STEP))
		point = came_from[point]
	points.reverse()
	return points


func _steer(direction: Vector2) -> void:
	var strengths := {
		ui_left = -direction.x, ui_right = direction.x, ui_up = -direction.y, ui_down = direction.y
	}
	for action: String in strengths:
		if strengths[action] > 0:
			Input.action_press(action, strengths[action])
		else:
			Input.action_release(action)


func _point_at(position: Vector2) -> Vector2i:
	return Vector2i((position / STEP).round())
