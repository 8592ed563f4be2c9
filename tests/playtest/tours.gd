extends SceneTree
## Has a real body go from start to exit and back on side views. The arguments are their number, and
## the number of the first.

const Fixtures := preload("res://support/fixtures.gd")
const JumperBody := preload("res://playtest/jumper_body.gd")

## For tiles of 16 pixels, except the numbers of Godot's template, which stay as they are.
const JUMPERS := {
	usual = {},
	weak = {run_speed = 80.0, jump_speed = 230.0},
	strong = {run_speed = 220.0, jump_speed = 480.0, body = Vector2(12, 28), drops_through = true},
	template = {run_speed = 300.0, jump_speed = 400.0},
	heavy = {acceleration = 700.0, max_fall_speed = 250.0, body = Vector2(20, 26)},
	climber = {jump_speed = 250.0, climbs_ladders = true},
	giant = {run_speed = 160.0, jump_speed = 380.0, body = Vector2(36, 44)},
}
const TILES := [16, 32, 64]
const RATES := [60, 60, 30, 60, 144]

var made_moves := 0


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	var first := arguments[1].to_int() if arguments.size() > 1 else 0
	var faults := 0
	for number in range(first, first + arguments[0].to_int()):
		var fault := await tour(number)
		if fault:
			faults += 1
			print("Tour %d: %s" % [number, fault])
	print("%s tours, %d faults, %d moves" % [arguments[0], faults, made_moves])
	quit(mini(faults, 1))


## The lengths of the lists have no common factor, so all their entries come to meet.
func tour(number: int) -> String:
	var algorithms := Fixtures.indoor_algorithms()
	var title: String = JUMPERS.keys()[number % JUMPERS.size()]
	var tile: int = TILES[number % TILES.size()]
	var is_capsule := number / algorithms.size() % 2 == 1
	Engine.physics_ticks_per_second = RATES[number % RATES.size()]
	var features := ["water", "lava", "spikes"].map(
		func(it): return Fixtures.feature("side_view/" + it)
	)
	var settings := {
		seed = number,
		algorithm = algorithms[number % algorithms.size()],
		side_view = jumper_for(title, tile),
		map_width = 90,
		map_height = 60,
		max_rooms = 8,
		map_features = features,
		theme = theme_for(tile),
	}
	var generator := Fixtures.generator(root, settings)
	var fault := generator.get_last_error() if generator.generate() != OK else ""
	if not fault:
		var map := generator.get_map()
		var body := JumperBody.new(settings.side_view, generator, map, is_capsule)
		generator.add_child(body)
		# A new physics rate holds from the next frame on.
		await process_frame
		await process_frame
		await physics_frame
		body.set_out(map.get_start(), map.get_exit())
		fault = body.travel(map.get_start(), map.get_exit())
		fault = fault if fault else body.travel(map.get_exit(), map.get_start())
		made_moves += body.made_moves
	generator.free()
	var facts := [title, "capsule" if is_capsule else "box", tile, Engine.physics_ticks_per_second]
	return fault + " (%s %s, %d px, %d Hz)" % facts if fault else ""


func jumper_for(title: String, tile: int) -> MapGenJumper:
	var jumper: MapGenJumper = Fixtures.with(MapGenJumper.new(), JUMPERS[title])
	jumper.body *= tile / 16.0
	if title != "template":
		for number in ["run_speed", "jump_speed", "gravity", "acceleration", "max_fall_speed"]:
			jumper.set(number, jumper.get(number) * tile / 16.0)
	return jumper


## The built-in theme, or one plain block of another size.
func theme_for(tile: int) -> MapGenTheme:
	if tile == 16:
		return null
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i.ONE * tile
	tiles.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(
		Image.create(tile, tile, false, Image.FORMAT_RGB8)
	)
	atlas.texture_region_size = tiles.tile_size
	tiles.add_source(atlas)
	atlas.create_tile(Vector2i.ZERO)
	var corners := [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]
	var data := atlas.get_tile_data(Vector2i.ZERO, 0)
	data.add_collision_polygon(0)
	data.set_collision_polygon_points(0, 0, corners.map(func(corner): return corner * tile / 2.0))
	return Fixtures.theme({tile_set = tiles})
