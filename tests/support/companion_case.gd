@tool
extends "res://support/test_case.gd"
## The base of the tests of fog, navigation, the minimap and the streamer.

const Fixtures := preload("res://support/fixtures.gd")
const Walker := preload("res://support/walker.gd")


## Sets the properties, then puts the node in the tree.
func attach(node: Node, parent: Node, properties := {}) -> Variant:
	parent.add_child(Fixtures.with(node, properties))
	return node


## A generator whose tiles are diamonds of 64 by 32 pixels: floor, and walls that collide.
func attach_isometric(layout: TileSet.TileLayout, properties := {}) -> MapGenerator:
	var shape := {tile_shape = TileSet.TILE_SHAPE_ISOMETRIC, tile_size = Vector2i(64, 32)}
	var tiles := Fixtures.tile_set(shape.merged({tile_layout = layout}))
	var diamond := [Vector2(0, -16), Vector2(32, 0), Vector2(0, 16), Vector2(-32, 0)]
	tiles.get_source(0).get_tile_data(Fixtures.WALL, 0).set_collision_polygon_points(0, 0, diamond)
	return attach(MapGenerator.new(), self, properties.merged({theme = plain_theme(tiles)}))


func plain_theme(tiles: TileSet) -> MapGenTheme:
	var brushes := {
		floor = Fixtures.brush([Fixtures.FLOOR]), wall = Fixtures.brush([Fixtures.WALL])
	}
	return Fixtures.theme(brushes.merged({tile_set = tiles}))


## The engine's path between two positions, or an empty one if it does not get there.
func navigate(from: Vector2, to: Vector2, layers := 1) -> PackedVector2Array:
	var map := get_viewport().find_world_2d().navigation_map
	var path := NavigationServer2D.map_get_path(map, from, to, true, layers)
	var arrives := path and path[0].distance_to(from) < 0.5 and path[-1].distance_to(to) < 0.5
	return path if arrives else PackedVector2Array()


func is_on_mesh(point: Vector2) -> bool:
	var map := get_viewport().find_world_2d().navigation_map
	return NavigationServer2D.map_get_closest_point(map, point).distance_to(point) < 0.1


func cells_in(rect: Rect2i) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y in range(rect.position.y, rect.end.y):
		for x in range(rect.position.x, rect.end.x):
			cells.append(Vector2i(x, y))
	return cells
