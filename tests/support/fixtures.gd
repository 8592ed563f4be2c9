@tool
extends RefCounted
## Settings, TileSets and scenes for tests, built in code.

const FLOOR := Vector2i(0, 0)
const WALL := Vector2i(1, 0)
const SHOP := "#######\n#.....#\n+..k..+\n#.....#\n###+###"
## The eight neighbours, clockwise from north, and the engine's peering bit for each.
const RING := [
	Vector2i(0, -1),
	Vector2i(1, -1),
	Vector2i(1, 0),
	Vector2i(1, 1),
	Vector2i(0, 1),
	Vector2i(-1, 1),
	Vector2i(-1, 0),
	Vector2i(-1, -1)
]
const BITS := [
	TileSet.CELL_NEIGHBOR_TOP_SIDE,
	TileSet.CELL_NEIGHBOR_TOP_RIGHT_CORNER,
	TileSet.CELL_NEIGHBOR_RIGHT_SIDE,
	TileSet.CELL_NEIGHBOR_BOTTOM_RIGHT_CORNER,
	TileSet.CELL_NEIGHBOR_BOTTOM_SIDE,
	TileSet.CELL_NEIGHBOR_BOTTOM_LEFT_CORNER,
	TileSet.CELL_NEIGHBOR_LEFT_SIDE,
	TileSet.CELL_NEIGHBOR_TOP_LEFT_CORNER
]


static func with(object, properties: Dictionary):
	for key in properties:
		assert(key in object, "no property " + key)
		object.set(key, properties[key])
	return object


static func algorithms() -> Array:
	var constants := Array(ClassDB.class_get_integer_constant_list("MapGenerator", true))
	return range(constants.filter(func(title): return title.begins_with("ALGORITHM_")).size())


## Those whose maps have walls of the theme, and always a place for a lock.
static func indoor_algorithms() -> Array:
	return algorithms().filter(func(each): return each != MapGenerator.ALGORITHM_OUTDOORS)


## Those that can fill a zone or a world, and that place prefabs by their own counts.
static func unplanned_algorithms() -> Array:
	return algorithms().filter(func(each): return each != MapGenerator.ALGORITHM_FLOW)


## A small generator that waits to be asked, with a child named Layer.
static func generator(parent: Node, properties := {}, tiles: TileSet = null) -> MapGenerator:
	var small := {generate_on_ready = false, map_width = 48, map_height = 40, max_rooms = 6}
	var node: MapGenerator = with(MapGenerator.new(), small.merged(properties, true))
	layer(node, tiles).name = "Layer"
	parent.add_child(node)
	return node


static func layer(parent: Node, tiles: TileSet = null) -> TileMapLayer:
	var node: TileMapLayer = with(TileMapLayer.new(), {tile_set = tiles})
	parent.add_child(node)
	return node


static func rule(properties: Dictionary) -> MapGenSpawnRule:
	return with(MapGenSpawnRule.new(), properties)


static func prefab(properties: Dictionary) -> MapGenPrefab:
	return with(MapGenPrefab.new(), properties)


static func zone(properties: Dictionary) -> MapGenZone:
	return with(MapGenZone.new(), properties)


static func theme(properties: Dictionary) -> MapGenTheme:
	return with(MapGenTheme.new(), properties)


static func brush(coords: Array, properties := {}) -> MapGenBrush:
	return with(MapGenBrush.new(), properties.merged({atlas_coords = coords}))


static func terrain_brush(terrain: int) -> MapGenBrush:
	return with(MapGenBrush.new(), {mode = MapGenBrush.MODE_TERRAIN, terrain = terrain})


static func built_in_theme(title: String) -> MapGenTheme:
	return load("res://addons/map_generator/themes/%s.tres" % title)


static func feature(title: String, properties := {}) -> MapGenFeature:
	return with(load("res://addons/map_generator/features/%s.tres" % title).duplicate(), properties)


## An atlas with room for 16 by 16 tiles, and none yet.
static func atlas(tiles: TileSet, id := 0) -> TileSetAtlasSource:
	var source := TileSetAtlasSource.new()
	var size := tiles.tile_size * 16
	source.texture = ImageTexture.create_from_image(
		Image.create(size.x, size.y, false, Image.FORMAT_RGBA8)
	)
	source.texture_region_size = tiles.tile_size
	tiles.add_source(source, id)
	return source


## Eight tiles in a row, of which only WALL collides.
static func tile_set(properties := {}, source_id := 0) -> TileSet:
	var tiles: TileSet = with(TileSet.new(), properties)
	tiles.add_physics_layer()
	var source := atlas(tiles, source_id)
	for x in 8:
		source.create_tile(Vector2i(x, 0))
	make_solid(source.get_tile_data(WALL, 0))
	return tiles


static func make_solid(data: TileData) -> void:
	data.add_collision_polygon(0)
	var square := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	data.set_collision_polygon_points(0, 0, square)


## The ring masks of a 47-tile set: a corner counts only between its two sides.
static func blob_patterns() -> Array:
	return range(256).filter(
		func(mask):
			return [1, 3, 5, 7].all(
				func(i): return not mask >> i & 1 or (mask >> i - 1 & 1 and mask >> (i + 1) % 8 & 1)
			)
	)


## Terrain 0 is "Floor", with one tile, and 1 is "WALL", with a solid tile for each pattern.
static func terrain_tile_set(patterns: Array, mode := 0, backdrop := -1, bits := BITS) -> TileSet:
	var tiles := TileSet.new()
	if bits != BITS:
		tiles.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
	tiles.add_physics_layer()
	tiles.add_terrain_set()
	tiles.set_terrain_set_mode(0, mode)
	for title in ["Floor", "WALL"]:
		tiles.add_terrain(0)
		tiles.set_terrain_name(0, tiles.get_terrains_count(0) - 1, title)
	var sources := [atlas(tiles, 3), atlas(tiles, 7)]
	for index in patterns.size() + 1:
		var coords := Vector2i(index % 16, index >> 4)
		var source: TileSetAtlasSource = sources[index % 2]
		source.create_tile(coords)
		var alternative := source.create_alternative_tile(coords) if index % 3 == 2 else 0
		var data := source.get_tile_data(coords, alternative)
		data.terrain_set = 0
		data.terrain = mini(index, 1)
		for i in range(8).filter(func(i): return data.is_valid_terrain_peering_bit(bits[i])):
			var bit: int = 0 if index == 0 else 1 if patterns[index - 1] >> i & 1 else backdrop
			data.set_terrain_peering_bit(bits[i], bit)
		if index > 0:
			make_solid(data)
	return tiles


## Packs the node with all below it, and frees it.
static func pack(root: Node, source := "") -> PackedScene:
	root.name = root.name if root.name else &"Root"
	if source:
		root.set_script(script(source))
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


static func script(source: String) -> GDScript:
	var result := GDScript.new()
	result.source_code = source
	result.reload()
	return result


## The generator's signals as they come, without progress.
static func listen(node: MapGenerator) -> Array:
	var heard := []
	node.map_generation_completed.connect(func(): heard.append("completed"))
	node.map_generation_failed.connect(func(_message): heard.append("failed"))
	node.request_ended.connect(func(error): heard.append(error))
	return heard


## The tiles of every layer below the node, internal ones too, as {coords: [tile, ...]}.
static func tiles_of(node: Node, found := {}) -> Dictionary:
	if node is TileMapLayer:
		for coords in node.get_used_cells():
			var tile := [
				node.get_cell_source_id(coords),
				node.get_cell_atlas_coords(coords),
				node.get_cell_alternative_tile(coords)
			]
			found.get_or_add(coords, []).append(tile)
	for child in node.get_children(true):
		tiles_of(child, found)
	found.sort()
	return found


static func cells_of(map: GeneratedMap, kinds: Array) -> Array:
	var cells := []
	var all := map.get_cells()
	var width := map.get_size().x
	for index in all.size():
		if all[index] in kinds:
			@warning_ignore("integer_division")
			cells.append(Vector2i(index % width, index / width))
	return cells


static func sorted(items: Array) -> Array:
	var copy := [] + items
	copy.sort()
	return copy


## Whether a small body at this position touches anything.
static func is_solid_at(parent: Node, position: Vector2) -> bool:
	var body := CharacterBody2D.new()
	var shape: CircleShape2D = with(CircleShape2D.new(), {radius = 3.0})
	body.add_child(with(CollisionShape2D.new(), {shape = shape}))
	parent.add_child(body)
	var touches := body.test_move(Transform2D(0, position), Vector2.ZERO, null, 0.08, true)
	body.free()
	return touches


## A painted room that is one square hall, with an entrance in its top wall.
static func painted_hall(side: int) -> PackedScene:
	var room := Node2D.new()
	var tiles := layer(room, tile_set())
	tiles.name = "Painted"
	for y in side:
		for x in side:
			var is_wall := x % (side - 1) == 0 or y % (side - 1) == 0
			tiles.set_cell(Vector2i(x, y), 0, WALL if is_wall else FLOOR)
	room.add_child(with(Marker2D.new(), {name = "entrance", position = Vector2(40, 8)}))
	return pack(room)


## A released save as it is written today. Only its format version differs.
static func in_todays_format(save: String) -> String:
	return RegEx.create_from_string('"version":[12],').sub(save, '"version":3,')
