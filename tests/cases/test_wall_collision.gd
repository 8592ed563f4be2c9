extends "res://support/test_case.gd"
## No body leaves the floor or passes a seal, and none is stopped on it, whatever the art.

const Drawn := preload("res://support/drawn_levels.gd")
const Fixtures := preload("res://support/fixtures.gd")
const ROOM := ["##########", "#........#", "#........#", "#........#", "#........#", "##########"]
const STRIP := Rect2(-8, 5, 16, 3)
const WALL_LAYER := 1 << 2


func give_collision(tiles: TileSet, letter: String, rect: Rect2) -> void:
	var data: TileData = tiles.get_source(0).get_tile_data(Drawn.coords_of(letter), 0)
	var corners := [
		rect.position,
		Vector2(rect.end.x, rect.position.y),
		rect.end,
		Vector2(rect.position.x, rect.end.y)
	]
	data.set_collision_polygons_count(0, 1)
	data.set_collision_polygon_points(0, 0, corners)
	tiles.set_physics_layer_collision_layer(0, WALL_LAYER)


func room_with(rect: Rect2, markers := {}) -> Node2D:
	var scene := Drawn.level(ROOM, "", markers)
	give_collision(scene.get_node("Painted").tile_set, "#", rect)
	return scene


## Probes the middle and the corners of each cell, on the walls' physics layer.
func check_exactly_the_walls_collide(node: MapGenerator) -> void:
	check_equal(node.generate(), OK)
	var map := node.get_map()
	check_equal(map.set_room_sealed(map.get_room_at(map.get_start()).id, true), OK)
	await physics_frames(3)
	var query: PhysicsPointQueryParameters2D = Fixtures.with(
		PhysicsPointQueryParameters2D.new(), {collision_mask = WALL_LAYER}
	)
	var wrong := []
	for cell in Fixtures.cells_of(
		map, [GeneratedMap.CELL_FLOOR, GeneratedMap.CELL_WALL, GeneratedMap.CELL_DOOR]
	):
		for offset in [
			Vector2(1, 0), Vector2(-7, -6), Vector2(7, -6), Vector2(-7, 6), Vector2(7, 6)
		]:
			query.position = node.cell_to_global(cell) + offset
			if (
				node.get_world_2d().direct_space_state.intersect_point(query).is_empty()
				!= map.is_walkable(cell)
			):
				wrong.append(cell)
	check_equal(wrong, [])


func with_example(scene: Node, marks := {}) -> MapGenerator:
	var look := Fixtures.theme({example = Fixtures.pack(scene), example_marks = marks})
	return Fixtures.generator(self, {theme = look, lock_count = 1})


func test_an_example_whose_walls_collide_along_one_edge():
	await check_exactly_the_walls_collide(with_example(room_with(STRIP)))


func test_an_example_whose_walls_collide_beyond_their_cells():
	await check_exactly_the_walls_collide(with_example(room_with(Rect2(-8, -8, 16, 28))))


func test_an_example_whose_floor_collides():
	var scene := room_with(STRIP)
	give_collision(scene.get_node("Painted").tile_set, ".", STRIP)
	await check_exactly_the_walls_collide(with_example(scene, {Vector2i(2, 2): &"floor"}))


func test_brushes_whose_walls_collide_along_one_edge():
	var tiles := Drawn.tile_set(".#", "")
	give_collision(tiles, "#", STRIP)
	await check_exactly_the_walls_collide(Fixtures.generator(self, {lock_count = 1}, tiles))


func test_a_painted_room_whose_walls_collide_along_one_edge():
	var tiles := Drawn.tile_set(".#", "")
	give_collision(tiles, "#", Rect2(-8, -8, 16, 16))
	var prefab := Fixtures.prefab(
		{scene = Fixtures.pack(room_with(STRIP, {entrance = Vector2i(4, 0)}))}
	)
	await check_exactly_the_walls_collide(Fixtures.generator(self, {prefabs = [prefab]}, tiles))
