extends "res://support/test_case.gd"
## A game's own camera and layer scripts, and what it can read of the painted tiles.

const Make := preload("res://support/fixtures.gd")

const CRYPT := preload("res://addons/map_generator/themes/crypt_example.tscn")
const MEASURES := "extends TileMapLayer\nvar seen\nfunc _ready(): seen = get_used_rect()\n"
const SMALL := {map_width = 48, map_height = 40, max_rooms = 5}


func test_limits_follow_the_map_and_are_given_back() -> void:
	var camera: Camera2D = Make.with(Camera2D.new(), {limit_left = -7})
	add_child(camera)
	var own := _limits(camera)
	var generator := Make.generator(self, {limited_camera = camera})
	check_equal(_limits(camera), own, "with no map")
	generator.generate()
	check_equal(_limits(camera), Rect2(0, 0, 768, 640))
	camera.limit_right = 100
	await frames(2)
	check_equal(camera.limit_right, 100, "the game may narrow them")
	generator.generate()
	check_equal(camera.limit_right, 768, "until the next map")
	generator.position = Vector2(10, -20)
	generator.scale = Vector2(2, 2)
	await frames(2)
	check_equal(_limits(camera), Rect2(10, -20, 1536, 1280))
	generator.map_width = 60
	generator.generate_async()
	await generator.request_ended
	check_equal(_limits(camera), Rect2(10, -20, 1920, 1280))
	generator.limited_camera = null
	check_equal(_limits(camera), own)
	generator.limited_camera = camera
	check_equal(camera.limit_left, 10)
	generator.clear()
	check_equal(_limits(camera), own)
	camera.free()
	check_equal(generator.generate(), OK)


func test_a_world_sets_no_limits_and_says_so() -> void:
	expect_logged("limited_camera does nothing under a MapGenStreamer")
	var camera := Camera2D.new()
	add_child(camera)
	var own := _limits(camera)
	_stream(Make.generator(self, {limited_camera = camera}))
	await frames(2)
	check_equal(_limits(camera), own)


func test_a_rect_of_cells_holds_just_their_tiles_on_every_grid() -> void:
	var shapes := [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_ISOMETRIC]
	for shape: int in shapes + [TileSet.TILE_SHAPE_HEXAGON]:
		var generator := Make.generator(self, {}, Make.tile_set({tile_shape = shape}))
		generator.transform = Transform2D(0, Vector2(-2, 3), 0, Vector2(5, 9))
		for cells: Rect2i in [Rect2i(3, 4, 5, 7), Rect2i(-2, -1, 1, 1), Rect2i(0, 1, 4, 2)]:
			var expected := Rect2(generator.cell_to_global(cells.position), Vector2.ZERO)
			for y in range(cells.position.y, cells.end.y):
				for x in range(cells.position.x, cells.end.x):
					expected = expected.expand(generator.cell_to_global(Vector2i(x, y)))
			expected = expected.grow_individual(16, 24, 16, 24)
			check_equal(generator.cells_to_global_rect(cells), expected, "shape %d" % shape)
		check(not generator.cells_to_global_rect(Rect2i(2, 2, 0, 5)).has_area())
		check(generator.cells_to_global_rect(Rect2i(Vector2i.MAX, Vector2i.MAX)).is_finite())


func test_a_layers_ready_sees_the_tiles_wherever_the_layer_is() -> void:
	for is_child: bool in [true, false]:
		var level := Node2D.new()
		var layer: TileMapLayer = Make.script(MEASURES).new()
		var generator: MapGenerator = Make.with(MapGenerator.new(), SMALL)
		(generator if is_child else level).add_child(layer)
		generator.floor_layer = layer
		generator.randomize_seed = true
		# On a rare seed a loop finds no route, and warns.
		generator.loop_ratio = 0.0
		level.add_child(generator)
		var heard := Make.listen(generator)
		add_child(level)
		await frames(2)
		check(layer.get_used_rect().has_area())
		check_equal(layer.get("seen"), layer.get_used_rect())
		check_equal(heard, ["completed", OK])
		check_equal(layer.get_child_count(true), _layers_below(layer))


func test_what_other_scripts_set_in_ready_still_counts() -> void:
	var plain := Make.generator(self, {seed = 9})
	plain.generate()
	for line: String in ["seed = 9", "seed = 9; generate()", "generate_on_ready = false"]:
		var generator: MapGenerator = (
			Make.script("extends MapGenerator\nfunc _ready(): " + line).new()
		)
		Make.with(generator, SMALL.merged({max_rooms = 6}, true))
		generator.add_child(Make.script(MEASURES).new())
		add_child(generator)
		await frames(2)
		check_equal(Make.tiles_of(generator), Make.tiles_of(plain) if "9" in line else {}, line)


func test_a_layers_ready_may_still_paint_and_clear() -> void:
	var paints := "clear(); set_cell(Vector2i.ZERO, 0, Vector2i(5, 0))"
	var source := "extends TileMapLayer\nfunc _ready(): " + paints
	var layer: TileMapLayer = Make.with(Make.script(source).new(), {tile_set = Make.tile_set()})
	var generator: MapGenerator = Make.with(MapGenerator.new(), SMALL)
	generator.add_child(layer)
	add_child(generator)
	await frames(2)
	check(layer.get_cell_tile_data(generator.get_map().get_start()))
	generator.clear()
	check_equal(layer.get_used_cells(), [Vector2i.ZERO])


func test_copies_of_an_examples_layers_keep_groups_and_metadata() -> void:
	var room := CRYPT.instantiate()
	var layers := room.find_children("*", "TileMapLayer")
	for layer in layers:
		layer.add_to_group("ground", true)
		layer.set_meta("title", layer.name)
	var count := layers.size()
	var theme := Make.theme({example = Make.pack(room)})
	var generator := Make.generator(self, {theme = theme, max_rooms = 3})
	for turn in 2:
		generator.generate()
		var found := get_tree().get_nodes_in_group("ground")
		check_equal(found.size(), count)
		for layer: TileMapLayer in found:
			check_equal(layer.get_meta("title"), layer.name)
			check_equal(layer in generator.get_painted_layers(), layer.get_used_rect().has_area())
	for layer in generator.get_painted_layers():
		check(layer.visible, "%s is only there to collide" % layer.name)
	generator.clear()
	check_equal(get_tree().get_nodes_in_group("ground"), [])
	check_equal(generator.get_painted_layers(), [])


func test_tile_data_is_found_on_every_cell_painted_rooms_included() -> void:
	var hall := Make.prefab({scene = Make.painted_hall(7), min_count = 1, max_count = 1})
	var tiles := Make.tile_set()
	var generator := Make.generator(self, {prefabs = [hall], place_doors = false}, tiles)
	check_equal(generator.generate(), OK)
	check_equal(generator.get_painted_layers().size(), 2)
	var map := generator.get_map()
	var wrong := []
	for cell: Vector2i in Make.cells_of(map, [GeneratedMap.CELL_FLOOR, GeneratedMap.CELL_WALL]):
		var found := generator.get_tile_data_at(cell)
		if found.size() != 1 or _collides(found[0]) == map.is_walkable(cell):
			wrong.append(cell)
	check_equal(wrong, [])
	for cell: Vector2i in [Vector2i(-1, -1), Vector2i.MAX, Vector2i.MIN]:
		check_equal(generator.get_tile_data_at(cell), [])


func test_a_streamer_gives_its_chunks_layers_and_tiles() -> void:
	var settings := {algorithm = MapGenerator.ALGORITHM_CAVES}
	var generator := Make.generator(self, settings, Make.tile_set())
	generator.get_node("Layer").add_to_group("ground")
	var streamer := _stream(generator)
	check_equal(streamer.get_painted_layers().size(), 9)
	check_equal(generator.get_painted_layers(), streamer.get_painted_layers())
	check(streamer.get_painted_layers().all(func(layer): return layer.is_in_group("ground")))
	var wrong := []
	for y in range(-20, 40):
		for x in range(-20, 40):
			var cell := Vector2i(x, y)
			var found := generator.get_tile_data_at(cell)
			if streamer.is_walkable(cell) != (found.size() == 1 and not _collides(found[0])):
				wrong.append(cell)
	check_equal(wrong, [])
	for cell: Vector2i in [Vector2i(500, 500), Vector2i.MAX, Vector2i.MIN]:
		check_equal(streamer.get_tile_data_at(cell), [])
	check_equal(streamer.cells_to_global_rect(Rect2i(-2, 0, 3, 1)), Rect2(-32, 0, 48, 16))


func test_fog_shows_a_seen_wall_to_its_top_and_no_more_floor() -> void:
	var generator := Make.generator(self, {theme = Make.built_in_theme("crypt"), max_rooms = 3})
	var fog := _fog_at_start(generator)
	var map := generator.get_map()
	var in_view := map.compute_fov(map.get_start(), fog.radius)
	var feet := _northern_feet(map, in_view)
	check(feet.size() > 3)
	for foot in feet:
		for rows in 3:
			check(fog.is_cell_visible(foot + Vector2i.UP * rows), "%s, row %d" % [foot, rows])
			check(map.is_explored(foot + Vector2i.UP * rows))
	var floors := Make.cells_of(map, [GeneratedMap.CELL_FLOOR])
	check_equal(floors.filter(fog.is_cell_visible), floors.filter(in_view.has))


func test_fog_shows_the_top_of_a_tall_tile() -> void:
	for is_tall: bool in [false, true]:
		var tiles := Make.tile_set()
		var atlas: TileSetAtlasSource = tiles.get_source(0)
		if is_tall:
			atlas.move_tile_in_atlas(Make.WALL, Make.WALL, Vector2i(1, 2))
			atlas.get_tile_data(Make.WALL, 0).texture_origin.y = 8
		var generator := Make.generator(self, {wall_thickness = 3, max_rooms = 3}, tiles)
		var fog := _fog_at_start(generator)
		var map := generator.get_map()
		var in_view := map.compute_fov(map.get_start(), fog.radius)
		for foot in _northern_feet(map, in_view):
			var top := foot + Vector2i.UP
			check_equal(fog.is_cell_visible(top), is_tall or top in in_view)


func test_fill_solid_uses_a_backdrop_that_lies_apart_from_the_room() -> void:
	var room := Node2D.new()
	var tiles := Make.tile_set()
	var atlas: TileSetAtlasSource = tiles.get_source(0)
	var image := atlas.texture.get_image()
	for column in 8:
		image.fill_rect(Rect2i(column * 16, 0, 16, 16), Color.from_hsv(column / 8.0, 1, 1))
	atlas.texture = ImageTexture.create_from_image(image)
	var layer := Make.layer(room, tiles)
	for y in 10:
		for x in 10:
			var is_wall := x % 9 == 0 or y % 9 == 0
			layer.set_cell(Vector2i(x, y), 0, Make.WALL if is_wall else Make.FLOOR)
			layer.set_cell(Vector2i(x % 3 + 13, y), 0, Vector2i(6, 0))
	var generator := Make.generator(self, {theme = Make.theme({example = Make.pack(room)})})
	for fill_solid: bool in [false, true]:
		generator.fill_solid = fill_solid
		generator.generate()
		var rock: Vector2i = Make.cells_of(generator.get_map(), [GeneratedMap.CELL_EMPTY])[0]
		var expected := [atlas.get_tile_data(Vector2i(6, 0), 0)] if fill_solid else []
		check_equal(generator.get_tile_data_at(rock), expected)


func _stream(generator: MapGenerator) -> MapGenStreamer:
	var settings := {chunk_size = 20, load_radius = 1, viewer = generator}
	var streamer: MapGenStreamer = Make.with(MapGenStreamer.new(), settings)
	generator.add_child(streamer)
	generator.generate()
	streamer.load_now()
	return streamer


func _fog_at_start(generator: MapGenerator) -> MapGenFog:
	var fog: MapGenFog = Make.with(MapGenFog.new(), {viewer = Node2D.new()})
	generator.add_child(fog.viewer)
	generator.add_child(fog)
	generator.generate()
	fog.viewer.global_position = generator.cell_to_global(generator.get_map().get_start())
	return fog


## The walls in view that lie above the start, and have floor below them.
func _northern_feet(map: GeneratedMap, in_view: Array[Vector2i]) -> Array[Vector2i]:
	var is_foot := func(cell: Vector2i) -> bool:
		var is_wall := map.get_cell(cell) == GeneratedMap.CELL_WALL
		return is_wall and cell.y < map.get_start().y and map.is_walkable(cell + Vector2i.DOWN)
	return in_view.filter(is_foot)


func _limits(camera: Camera2D) -> Rect2:
	var corner := Vector2(camera.limit_left, camera.limit_top)
	return Rect2(corner, Vector2(camera.limit_right, camera.limit_bottom) - corner)


func _layers_below(node: Node) -> int:
	return node.get_children(true).filter(func(child): return child is TileMapLayer).size()


func _collides(data: TileData) -> bool:
	return data.get_collision_polygons_count(0) > 0
