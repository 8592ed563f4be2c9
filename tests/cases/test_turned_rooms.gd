extends "res://support/companion_case.gd"
## The shapes and lines of a painted room turn with it. Its art and its creatures stay upright.

const SIZE := Vector2i(13, 7)
## Three cells that are not in a line. Each has a tile of its own, which shows where it went.
const CELLS: Array[Vector2i] = [Vector2i(1, 1), Vector2i(11, 1), Vector2i(1, 4)]
const ISOMETRIC := {
	tile_shape = TileSet.TILE_SHAPE_ISOMETRIC,
	tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN,
	tile_size = Vector2i(32, 16),
}


func hall(shape := {}) -> Node2D:
	var root := Node2D.new()
	var layer := Fixtures.layer(root, Fixtures.tile_set(shape))
	layer.name = "Painted"
	for cell in cells_in(Rect2i(Vector2i.ZERO, SIZE)):
		var is_inside := Rect2i(Vector2i.ZERO, SIZE).grow(-1).has_point(cell)
		layer.set_cell(cell, 0, Fixtures.FLOOR if is_inside else Fixtures.WALL)
	for index in CELLS.size():
		layer.set_cell(CELLS[index], 0, Vector2i(2 + index, 0))
	attach(Marker2D.new(), root, {name = "entrance", position = layer.map_to_local(Vector2i(6, 0))})
	return root


## The middles of the three cells, counted from `origin`.
func points_in(root: Node2D, origin: Vector2) -> PackedVector2Array:
	var layer: TileMapLayer = root.get_node("Painted")
	return CELLS.map(func(cell): return layer.map_to_local(cell) - origin)


func sprite() -> Sprite2D:
	var texture: Texture2D = Fixtures.with(PlaceholderTexture2D.new(), {size = Vector2(16, 32)})
	return Fixtures.with(
		Sprite2D.new(), {name = "Art", texture = texture, position = Vector2(0, -8)}
	)


func box(size: Vector2, position: Vector2) -> CollisionShape2D:
	var shape: Shape2D = Fixtures.with(RectangleShape2D.new(), {size = size})
	return Fixtures.with(CollisionShape2D.new(), {name = "Box", shape = shape, position = position})


## Calls `test` with an instance in each of the eight orientations, and the three cells' positions.
func in_every_orientation(root: Node2D, test: Callable) -> void:
	var theme := plain_theme(root.find_child("Painted", true, false).tile_set)
	var settings := {scene = Fixtures.pack(root), allow_rotation = true, allow_mirror = true}
	var node := Fixtures.generator(self, {theme = theme, prefabs = [Fixtures.prefab(settings)]})
	var ways := {}
	for value in 60:
		node.seed = value
		node.generate()
		var layer: TileMapLayer = node.find_child("Painted", true, false)
		var places := []
		for index in CELLS.size():
			var coords := layer.get_used_cells_by_id(0, Vector2i(2 + index, 0))[0]
			places.append(layer.to_global(layer.map_to_local(coords)))
		var way := [places[1] - places[0], places[2] - places[0]]
		if way not in ways:
			ways[way] = true
			test.call(layer.owner, places)
	check_equal(ways.size(), 8)
	node.free()


func check_points(node: Node2D, points: Array, places: Array) -> void:
	for index in points.size():
		check(node.to_global(points[index]).distance_to(places[index]) < 0.01, node.name)


func check_upright(node: Node2D) -> void:
	var basis := Transform2D(node.global_transform.x, node.global_transform.y, Vector2.ZERO)
	check(basis.is_equal_approx(Transform2D.IDENTITY), node.name)


func test_lines_and_polygons_keep_to_their_cells():
	for shape in [{}, {tile_size = Vector2i(16, 24)}, ISOMETRIC]:
		var root := hall(shape)
		var origin := Vector2(21, 37)
		var points := points_in(root, origin)
		var curve := Curve2D.new()
		for point in points:
			curve.add_point(point)
		var area: Area2D = attach(Area2D.new(), root, {name = "Area", position = origin})
		attach(CollisionPolygon2D.new(), area, {name = "Shape", polygon = points})
		attach(Path2D.new(), root, {name = "Path", position = origin, curve = curve})
		for title in ["Line2D", "Polygon2D", "LightOccluder2D", "NavigationRegion2D", "RayCast2D"]:
			attach(ClassDB.instantiate(title), root, {name = title, position = origin})
		var test := func(room: Node, places: Array) -> void:
			for title in [
				"Line2D", "Polygon2D", "LightOccluder2D", "NavigationRegion2D", "RayCast2D"
			]:
				check_points(room.get_node(title), points, places)
			check_points(room.get_node("Area/Shape"), points, places)
			var path: Path2D = room.get_node("Path")
			check_points(path, range(3).map(path.curve.get_point_position), places)
			check_upright(path)
		in_every_orientation(root, test)
		check_equal(PackedVector2Array(range(3).map(curve.get_point_position)), points)


func test_things_and_creatures_stay_upright_and_whole():
	var root := hall()
	var points := points_in(root, Vector2.ZERO)
	var region: Node = attach(NavigationRegion2D.new(), root, {name = "Region"})
	root.get_node("Painted").reparent(region, false)
	var statue: Node = attach(StaticBody2D.new(), root, {name = "Statue", position = points[0]})
	var guard: Node = attach(CharacterBody2D.new(), region, {name = "Guard", position = points[1]})
	for thing in [statue, guard]:
		thing.add_child(sprite())
		thing.add_child(box(Vector2(14, 6), Vector2(0, 5)))
	attach(RayCast2D.new(), guard, {name = "Sight", target_position = Vector2(90, 0)})
	var test := func(room: Node, places: Array) -> void:
		var things := [room.get_node("Statue"), room.get_node("Region/Guard")]
		for index in 2:
			check_points(things[index].get_node("Art"), [Vector2(0, 8)], [places[index]])
			check_points(things[index].get_node("Box"), [Vector2(0, -5)], [places[index]])
			things[index].get_children().map(check_upright)
	in_every_orientation(root, test)


func test_the_long_trigger_of_a_small_trap_turns():
	var root := hall()
	var points := points_in(root, Vector2.ZERO)
	var trap: Node2D = Fixtures.with(Area2D.new(), {name = "Trap"})
	trap.add_child(sprite())
	trap.add_child(box(Vector2(160, 8), Vector2(80, 0)))
	attach(trap, root, {position = points[0]})
	var test := func(room: Node, places: Array) -> void:
		check_points(room.get_node("Trap/Box"), [Vector2(-80, 0), Vector2(80, 0)], places)
		check_points(room.get_node("Trap/Art"), [Vector2(0, 8)], places)
		check_upright(room.get_node("Trap/Art"))
	in_every_orientation(root, test)
