extends RefCounted
## Where a square body can walk, worked out from the cells alone. A place is its top left cell.

var body: int
var _map: GeneratedMap
var _barrels := {}
var _grid := AStarGrid2D.new()


func _init(map: GeneratedMap, body_size: int) -> void:
	_map = map
	body = body_size
	for spawn in map.get_spawns():
		if spawn.rule_name == "barrel":
			_barrels[spawn.cell] = true
	_grid.region = Rect2i(Vector2i.ZERO, map.get_size())
	_grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_NEVER
	_grid.update()
	_grid.fill_solid_region(_grid.region)
	var kinds := map.get_cells()
	for index in kinds.size():
		if kinds[index] != GeneratedMap.CELL_EMPTY and kinds[index] != GeneratedMap.CELL_WALL:
			@warning_ignore("integer_division")
			var place := Vector2i(index % map.get_size().x, index / map.get_size().x)
			_grid.set_point_solid(place, not fits(place))


func update(cells: Array[Vector2i]) -> void:
	for cell in cells:
		for place in places_near(cell, 0):
			_grid.set_point_solid(place, not fits(place))


func fits(place: Vector2i) -> bool:
	for y in body:
		for x in body:
			var cell := place + Vector2i(x, y)
			if _barrels.has(cell) or not _map.is_walkable(cell):
				return false
	return true


## The places where the body covers the cell, or comes within `reach` of it.
func places_near(cell: Vector2i, reach: int) -> Array[Vector2i]:
	var places: Array[Vector2i] = []
	for y in range(1 - body - reach, reach + 1):
		for x in range(1 - body - reach, reach + 1):
			if _grid.is_in_boundsv(cell + Vector2i(x, y)):
				places.append(cell + Vector2i(x, y))
	return places


## The places from `from` to within `reach` of a cell, or none.
func route(from: Vector2i, cell: Vector2i, reach: int) -> Array[Vector2i]:
	for place in places_near(cell, reach):
		if not _grid.is_point_solid(place):
			var places := _grid.get_id_path(from, place)
			if places:
				return places
	return []
