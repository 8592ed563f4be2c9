## MeshLibraries and rooms in the ways that 3D kits are made.

enum { FLOOR, WALL }

const Fixtures := preload("res://support/fixtures.gd")

## The settings of a GridMap that is moved, turned and has oblong cells.
const ASKEW := {
	position = Vector3(30, -4, -70), rotation = Vector3(0, 0.7, 0), cell_size = Vector3(3, 1, 2.5)
}


## Boxes by name, each a list of `AABB`s. Their ids are in the order of the names.
static func library(items: Dictionary, collides := true) -> MeshLibrary:
	var result := MeshLibrary.new()
	for title in items:
		var id := result.get_last_unused_item_id()
		var tool := SurfaceTool.new()
		var shapes := []
		for box in items[title]:
			var mesh := BoxMesh.new()
			mesh.size = box.size
			var place := Transform3D(Basis(), box.get_center())
			tool.append_from(mesh, 0, place)
			shapes += [Fixtures.with(BoxShape3D.new(), {size = box.size}), place]
		tool.set_material(Fixtures.with(StandardMaterial3D.new(), {albedo_color = _color(id)}))
		result.create_item(id)
		result.set_item_name(id, title)
		result.set_item_mesh(id, tool.commit())
		result.set_item_shapes(id, shapes if collides else [])
	return result


## For cells of 2 m. `wall` tells how the walls were modelled.
static func kit(wall: String, collides := true) -> MeshLibrary:
	var north := AABB(Vector3(-1, 0, -1), Vector3(2, 3, 0.2))
	var west := AABB(Vector3(-1, 0, -1), Vector3(0.2, 3, 2))
	var floor := AABB(Vector3(-1, -0.2, -1), Vector3(2, 0.2, 2))
	var post := AABB(Vector3(-0.25, 0, -0.25), Vector3(0.5, 3.1, 0.5))
	var ways := {
		"block": {wall = [AABB(Vector3(-1, 0, -1), Vector3(2, 3, 2))]},
		"on an edge": {wall = [north], wall_corner = [north, west]},
		"on another edge": {wall = [west]},
		"centred": {wall = [AABB(Vector3(-1, 0, -0.15), Vector3(2, 3, 0.3))], corner = [post]},
		"from a corner": {wall = [AABB(Vector3(0, 0, -0.1), Vector3(2, 3, 0.2))], post = [post]},
	}
	if wall == "from a corner":
		floor.position += Vector3(1, 0, 1)
	return library({floor_tile = [floor]}.merged(ways[wall]), collides)


static func generator(parent: Node, settings := {}, grid_settings := {}) -> MapGenerator:
	var usual := {generate_on_ready = false, map_width = 40, map_height = 30, max_rooms = 6}
	var node: MapGenerator = Fixtures.with(MapGenerator.new(), usual.merged(settings, true))
	node.add_child(Fixtures.with(GridMap.new(), grid_settings.merged({name = "GridMap"})))
	parent.add_child(node)
	return node


static func brush(items: Array, mode := MapGenBrush.MODE_MESH) -> MapGenBrush:
	return Fixtures.with(MapGenBrush.new(), {mode = mode, items = items})


## A room of 5 by 4 cells with a floor in one GridMap, and its walls in others. Blocks are two high.
## The wall has a gap beside the cell `gap`.
static func room(wall: String, gap := Vector2i(-9, -9)) -> Node3D:
	var root := Node3D.new()
	var items := kit(wall)
	var grids := []
	for index in 3:
		grids.append(Fixtures.with(GridMap.new(), {mesh_library = items, cell_center_y = false}))
		root.add_child(grids[index])
	var inside := Rect2i(0, 0, 5, 4)
	for y in range(-1, 5):
		for x in range(-1, 6):
			var cell := Vector2i(x, y)
			if inside.has_point(cell):
				grids[0].set_cell_item(Vector3i(x, 0, y), FLOOR)
			if wall != "block":
				_add_panels(grids, cell, inside, gap)
			elif cell == gap:
				grids[0].set_cell_item(Vector3i(x, 0, y), FLOOR)
			elif not inside.has_point(cell):
				grids[1].set_cell_item(Vector3i(x, 0, y), WALL)
				grids[1].set_cell_item(Vector3i(x, 1, y), WALL)
	return root


## Each item that can be seen below the node, as its name and its box in the world.
static func items_of(node: Node, found := []) -> Array:
	if node is GridMap and not node.is_queued_for_deletion():
		for cell in node.get_used_cells():
			var id: int = node.get_cell_item(cell)
			var mesh: Mesh = node.mesh_library.get_item_mesh(id)
			if mesh:
				var place := Transform3D(node.get_cell_item_basis(cell), node.map_to_local(cell))
				place = (
					node.global_transform * place * node.mesh_library.get_item_mesh_transform(id)
				)
				found.append([node.mesh_library.get_item_name(id), place * mesh.get_aabb()])
	for child in node.get_children(true):
		items_of(child, found)
	return found


static func _add_panels(grids: Array, cell: Vector2i, inside: Rect2i, gap: Vector2i) -> void:
	for turns in 4:
		var turn := Basis(Vector3.UP, turns * PI / 2)
		var way := Vector3i((turn * Vector3.FORWARD).round())
		var beyond := cell + Vector2i(way.x, way.z)
		if inside.has_point(cell) and not inside.has_point(beyond) and beyond != gap:
			var grid: GridMap = grids[1 + turns % 2]
			var orientation := grid.get_orthogonal_index_from_basis(turn)
			grid.set_cell_item(Vector3i(cell.x, 0, cell.y), WALL, orientation)


static func _color(id: int) -> Color:
	return Color.from_hsv(id * 0.17, 0.35, 0.8)
