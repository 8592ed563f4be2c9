extends CharacterBody2D
## A plain platformer body that makes the moves of `find_jump_path`, as a game's script would.
## It steps itself, so a whole tour fits in one physics frame.

## A move that takes longer has gone wrong.
const SECONDS_A_CELL := 4.0

var made_moves := 0

var _jumper: MapGenJumper
var _grid: Node
var _level: Object
var _tile: Vector2
var _delta: float
var _is_climbing := false


## `grid` converts cells, and `level` finds paths. A streamer does both.
func _init(jumper: MapGenJumper, grid: Node, level: Object, is_capsule := false) -> void:
	_jumper = jumper
	_grid = grid
	_level = level
	_tile = grid.cell_to_global(Vector2i.ONE) - grid.cell_to_global(Vector2i.ZERO)
	_delta = 1.0 / Engine.physics_ticks_per_second
	collision_layer = 0
	var collision := CollisionShape2D.new()
	if is_capsule:
		collision.shape = CapsuleShape2D.new()
		collision.shape.radius = jumper.body.x / 2.0
		collision.shape.height = jumper.body.y
	else:
		collision.shape = RectangleShape2D.new()
		collision.shape.size = jumper.body
	collision.position.y = -jumper.body.y / 2.0
	add_child(collision)


## Puts the body where the way from one cell to another begins.
func set_out(from: Vector2i, to: Vector2i) -> void:
	var moves: Array[GeneratedMove] = _level.find_jump_path(from, to)
	global_position = _feet_at(from, moves[0].from_offset if moves else 0.0) + Vector2.UP * 0.1
	_step(global_position.x)


## Returns "" if it got there, or else what went wrong. It never plans again.
func travel(from: Vector2i, to: Vector2i) -> String:
	var moves: Array[GeneratedMove] = _level.find_jump_path(from, to)
	if moves.is_empty():
		return "no path from %s to %s" % [from, to]
	for move in moves:
		made_moves += 1
		if not _make(move):
			var cell: Vector2i = _grid.global_to_cell(global_position + Vector2.UP)
			return "move %d from %s to %s ended in %s" % [move.kind, move.from, move.to, cell]
	return ""


func _make(move: GeneratedMove) -> bool:
	var start := _feet_at(move.from, move.from_offset)
	var goal := _feet_at(move.to, move.to_offset)
	var steps := int((move.from.distance_to(move.to) + 2.0) * SECONDS_A_CELL / _delta)
	if move.kind == GeneratedMove.CLIMB:
		return _climb(goal, steps)
	if not _is_climbing:
		for step in steps:
			if _is_at(start):
				break
			_step(start.x)
	if move.kind == GeneratedMove.FALL and start.x == goal.x and not _is_climbing:
		position.y += maxf(2.0, _tile.y / 8.0)
	var is_straight_up := move.kind == GeneratedMove.JUMP and start.x == goal.x
	var seconds := 0.0
	for step in steps:
		var is_below := is_on_floor() and global_position.y > goal.y + _tile.y / 2.0
		var jumps := move.kind == GeneratedMove.JUMP and (step == 0 or is_straight_up and is_below)
		# It lets go of a ladder only once it is past it.
		_is_climbing = _is_climbing and absf(goal.x - global_position.x) > _tile.x / 16.0
		_step(goal.x if seconds >= move.delay else start.x, jumps)
		seconds += _delta
		if is_on_floor() and _is_at(goal):
			return true
	return false


func _climb(goal: Vector2, steps: int) -> bool:
	_is_climbing = true
	for step in steps:
		var rise := goal.y - 0.2 - global_position.y
		velocity.y = clampf(rise / _delta, -_jumper.run_speed, _jumper.run_speed)
		_step(goal.x if absf(rise) < 0.5 else global_position.x)
		if _is_at(goal) and absf(rise) < 0.5:
			_is_climbing = not test_move(global_transform, Vector2.DOWN * _tile.y / 4.0)
			velocity.y = 0.0
			for settling in 0 if _is_climbing else 3:
				_step(goal.x)
			return true
	return false


func _step(goal_x: float, jumps := false) -> void:
	if not is_on_floor() and not _is_climbing:
		velocity.y += _jumper.gravity * _delta
		if _jumper.max_fall_speed > 0.0:
			velocity.y = minf(velocity.y, _jumper.max_fall_speed)
	if jumps:
		velocity.y = -_jumper.jump_speed
	var gap := goal_x - global_position.x
	var speed := minf(absf(gap) / _delta, _jumper.run_speed)
	if _jumper.acceleration > 0.0:
		var change := _jumper.acceleration * _delta
		var braking := sqrt(2.0 * _jumper.acceleration * absf(gap) + change * change / 4.0)
		speed = minf(speed, braking - change / 2.0)
		velocity.x = move_toward(velocity.x, speed * signf(gap), change)
	else:
		velocity.x = speed * signf(gap)
	move_and_slide()


func _is_at(feet: Vector2) -> bool:
	var off := (global_position - feet).abs() / _tile
	return off.x < 0.03 and off.y < 0.25 and absf(velocity.x) * _delta < _tile.x * 0.03


func _feet_at(cell: Vector2i, offset: float) -> Vector2:
	return _grid.cell_to_global(cell) + Vector2(offset, 0.5) * _tile
