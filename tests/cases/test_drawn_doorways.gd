extends "res://support/test_case.gd"
## Where a corridor meets a painted room that has a tall wall, or a door drawn in it.

const Drawn := preload("res://support/drawn_levels.gd")
const Fixtures := preload("res://support/fixtures.gd")
const FLOOR := ["#........#", "#........#", "#........#", "##########"]


func with_room(rows: Array, solid: String, marker: Vector2i, settings := {}) -> MapGenerator:
	var scene := Fixtures.pack(Drawn.level(rows, solid, {entrance = marker}))
	var prefab := Fixtures.prefab({scene = scene, role = &"shop"})
	var node := Fixtures.generator(self, settings.merged({prefabs = [prefab], max_rooms = 4}))
	check_equal(node.generate(), OK)
	return node


func room_of(node: MapGenerator) -> Rect2i:
	return node.get_map().get_rooms().filter(func(room): return room.role == &"shop")[0].rect


## The room's own tiles in the rows above its floor. A space is left to the theme.
func top_wall(node: MapGenerator, rows: int) -> Array:
	var painted: TileMapLayer = node.find_children("Painted", "", true, false)[-1]
	var room := room_of(node)
	var lines := []
	for y in range(room.position.y - rows, room.position.y):
		var line := ""
		for x in range(room.position.x, room.end.x):
			line += Drawn.letter_at(
				painted, painted.local_to_map(painted.to_local(node.cell_to_global(Vector2i(x, y))))
			)
		lines.append(line)
	return lines


func test_an_entrance_is_as_wide_as_the_door_that_is_drawn():
	for solid in ["#DE", "#"]:
		for marker in [Vector2i(4, 0), Vector2i(5, 0)]:
			var node := with_room(["####DE####"] + FLOOR, solid, marker, {body_size = 2})
			check_equal(top_wall(node, 1), ["###  ###"])
			node.free()


func test_an_entrance_goes_through_a_face_without_collision_wherever_its_marker_is():
	for y in 3:
		var node := with_room(
			["##########", "#fffDEfff#", "#gggpqggg#"] + FLOOR, "#", Vector2i(4, y)
		)
		check_equal(room_of(node).size, Vector2i(8, 3))
		check_equal(top_wall(node, 3), ["###  ###", "fff  fff", "ggg  ggg"])
		node.free()


func test_a_shadow_along_the_top_stays_floor():
	var node := with_room(["##########", "#........#"] + FLOOR, "#", Vector2i(4, 0))
	check_equal(room_of(node).size, Vector2i(8, 4))


func test_a_corridor_has_its_own_walls_through_the_rock_that_is_painted_around_a_room():
	var rows := ["############", "#........###", "#........###", "#........###", "############"]
	var node := with_room(rows, "#", Vector2i(9, 2))
	var lane := room_of(node).end - Vector2i(0, 2)
	var theme_layer: TileMapLayer = node.get_node("Layer")
	var by_theme := func(offset): return theme_layer.get_cell_source_id(lane + offset) >= 0
	check_equal(
		[Vector2i(0, 1), Vector2i(1, 1), Vector2i(2, 1), Vector2i(1, -1)].map(by_theme),
		[false, true, true, true]
	)


func test_in_the_themes_own_look_the_doorway_gets_its_corners():
	var crypt := Fixtures.built_in_theme("crypt")
	var scene := crypt.example.instantiate()
	scene.add_child(
		Fixtures.with(Marker2D.new(), {name = "entrance", position = Vector2(8.5, 16.5) * 16})
	)
	var prefab := Fixtures.prefab({scene = Fixtures.pack(scene), role = &"shop"})
	var settings := {
		theme = crypt, prefabs = [prefab], map_width = 70, map_height = 60, max_rooms = 3
	}
	var node := Fixtures.generator(self, settings)
	check_equal(node.generate(), OK)
	var map := node.get_map()
	var door: Vector2i = map.get_doors().filter(room_of(node).grow(1).has_point)[0]
	var walls: TileMapLayer = node.get_node("Layer/Walls")
	var beside := [Vector2i(-1, 0), Vector2i(1, 0)].map(
		func(way): return walls.get_cell_atlas_coords(door + way)
	)
	var straight := [Vector2i(-1, 1), Vector2i(1, 1)].map(
		func(way): return walls.get_cell_atlas_coords(door + way)
	)
	check(
		Vector2i(-1, -1) not in beside and beside[0] not in straight and beside[1] not in straight,
		str(beside, straight)
	)
