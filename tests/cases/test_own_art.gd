extends "res://support/streamer_case.gd"
## What a map takes from an example besides floor and walls: marks, thickness, doors and features.

const Drawn := preload("res://support/drawn_levels.gd")
const ROOM := ["##########", "#........#", "#........#", "#........#", "#........#", "##########"]
const FACED := ["##########", "#ffffffff#", "#........#", "#........#", "#........#", "##########"]
const POOL := [
	"###########",
	"#.........#",
	"#..7889...#",
	"#..4556...#",
	"#..1223...#",
	"#.........#",
	"###########"
]


func look_of(scene: Node, marks := {}) -> MapGenTheme:
	return Fixtures.theme({example = Fixtures.pack(scene), example_marks = marks})


func generated(look: MapGenTheme, settings := {}) -> MapGenerator:
	var node := Fixtures.generator(self, settings.merged({theme = look, max_rooms = 4}))
	check_equal(node.generate(), OK)
	return node


func layer_named(node: Node, title: String) -> TileMapLayer:
	return node.find_child(title, true, false)


## The names of the visible layers that have a tile at the cell, with those tiles.
func shown_at(node: Node, cell: Vector2i) -> Array:
	var layers := node.find_children("*", "TileMapLayer", true, false).filter(
		func(layer): return layer.visible and layer.get_cell_source_id(cell) >= 0
	)
	return layers.map(func(layer): return [str(layer.name), layer.get_cell_atlas_coords(cell)])


func two_rooms(door: String) -> Array:
	var wall := "#".repeat(4) + door + "#".repeat(5 - door.length())
	return ["#########", "#.......#", "#.......#", wall, "#.......#", "#.......#", "#########"]


func test_marks_correct_the_reading_and_the_map_follows():
	var node := generated(look_of(Drawn.level(FACED, "#")))
	check_equal(node.theme.read_example()[Vector2i(7, 1)], &"wall")
	check_equal(node.get_map().get_wall_thickness(), 2)
	node.theme.example_marks[Vector2i(2, 1)] = &" Floor "
	check_equal(node.theme.read_example()[Vector2i(7, 1)], &"floor")
	check_equal(node.theme.read_example().size(), 60)
	node.generate()
	check_equal(node.get_map().get_wall_thickness(), 1)


func test_marks_are_saved_with_the_theme_and_may_be_given_untyped():
	var look := look_of(Drawn.level(FACED, "#"))
	look.set("example_marks", {Vector2i(2, 1): "prop"})
	ResourceSaver.save(look, "user://marked.tres")
	var loaded: MapGenTheme = ResourceLoader.load(
		"user://marked.tres", "", ResourceLoader.CACHE_MODE_IGNORE
	)
	check_equal(loaded.read_example()[Vector2i(7, 1)], &"prop")
	expect_logged("must be a Vector2i and a name")
	look.set("example_marks", {"here": "wall"})
	check_equal(look.example_marks, loaded.example_marks)


func test_an_unreadable_example_says_what_to_mark_and_the_old_map_stays():
	var node := generated(look_of(Drawn.level(ROOM, "#")))
	var before := Fixtures.tiles_of(node)
	node.theme = look_of(Drawn.level(["..##", "..##", "..##", "..##"], ""))
	expect_logged("mark one cell of the example as floor and one as wall")
	check_equal(node.generate(), ERR_INVALID_PARAMETER)
	check_equal(Fixtures.tiles_of(node), before)
	node.theme.example_marks = {Vector2i(0, 0): &"floor", Vector2i(3, 0): &"wall"}
	check_equal(node.generate(), OK)
	check_equal(Drawn.letter_at(layer_named(node, "Painted"), node.get_map().get_start()), ".")


func test_a_doubtful_reading_warns_until_it_has_a_mark():
	var rows := ["............", "...####.....", "...####.....", "............", "............"]
	expect_logged("may have been misread")
	var node := generated(look_of(Drawn.level(rows, "#")))
	check_equal(node.theme.read_example()[Vector2i(0, 0)], &"floor")


func test_walls_get_their_thickness_from_a_theme_a_zone_and_under_a_streamer():
	var crypt := Fixtures.built_in_theme("crypt")
	check_equal(generated(crypt).get_map().get_wall_thickness(), 4)
	check_equal(generated(crypt).build().get_wall_thickness(), 4)
	check_equal(
		generated(crypt, {wall_thickness = 5, max_rooms = 2}).get_map().get_wall_thickness(), 5
	)
	var zones := [Fixtures.zone({}), Fixtures.zone({theme = crypt})]
	var node := generated(null, {zones = zones, map_width = 80})
	check_equal([node.get_map().get_wall_thickness(), node.wall_thickness], [4, 1])
	set_up({theme = crypt})
	check_equal(streamer.build_chunk(Vector2i.ZERO).get_wall_thickness(), 4)


func test_the_thickness_is_saved():
	var node := generated(Fixtures.built_in_theme("crypt"))
	var plain := Fixtures.generator(self)
	check_equal(plain.load_state(node.save_state()), OK)
	check_equal(plain.get_map().to_ascii(), node.get_map().to_ascii())
	check_equal(plain.get_map().get_wall_thickness(), 4)


func test_a_map_that_is_too_small_for_its_walls_gets_thinner_ones():
	expect_logged("4 cells thick, but only 3 fit")
	var settings := {map_width = 12, map_height = 12, max_rooms = 1}
	check_equal(
		generated(Fixtures.built_in_theme("crypt"), settings).get_map().get_wall_thickness(), 3
	)


func test_another_thread_builds_the_same_map_while_the_main_one_waits():
	var node := Fixtures.generator(self, {theme = look_of(Drawn.level(FACED, "#"))})
	var thread := Thread.new()
	thread.start(node.build)
	var map: GeneratedMap = thread.wait_to_finish()
	check_equal([map.get_wall_thickness(), map.to_ascii()], [2, node.build().to_ascii()])


func test_a_door_tile_of_the_example_is_the_maps_door_and_lets_a_body_through():
	var node := generated(look_of(Drawn.level(two_rooms("D"), "#D")), {lock_count = 1})
	var map := node.get_map()
	var doors := layer_named(node, "PaintedDoors")
	var locked := map.get_locks()[0].doors
	for door in map.get_doors():
		check_equal(Drawn.letter_at(doors, door), "D")
		check_equal(doors.is_cell_transposed(door), not map.is_walkable(door + Vector2i.UP))
		check_equal(Fixtures.is_solid_at(self, node.cell_to_global(door)), door in locked)
		check_equal(layer_named(node, "StandInDoors").get_cell_source_id(door) >= 0, door in locked)
	check(
		(
			"D"
			not in layer_named(node, "Painted").get_used_cells().map(
				func(cell): return Drawn.letter_at(layer_named(node, "Painted"), cell)
			)
		)
	)


func test_a_wide_door_is_fitted_to_each_doorway():
	for width in [1, 2]:
		var node := generated(look_of(Drawn.level(two_rooms("DE"), "#")), {corridor_width = width})
		var covered := []
		for picture: TileMapLayer in layer_named(node, "DoorScenes").find_children(
			"Painted", "", true, false
		):
			for cell in picture.get_used_cells():
				covered.append(node.global_to_cell(picture.to_global(picture.map_to_local(cell))))
		var doors := node.get_map().get_doors()
		check_equal(covered.size() * width, 2 * doors.size())
		check(doors.all(func(door): return door in covered))
		node.free()


func test_a_node_in_a_doorway_is_the_maps_door_without_its_script_or_its_body():
	var scene := Drawn.level(two_rooms("."), "#")
	var body: StaticBody2D = Fixtures.with(
		StaticBody2D.new(), {name = "Slab", position = Vector2(72, 56)}
	)
	body.add_child(Fixtures.with(CollisionShape2D.new(), {shape = RectangleShape2D.new()}))
	var texture: Texture2D = Fixtures.with(PlaceholderTexture2D.new(), {size = Vector2(16, 16)})
	body.add_child(Fixtures.with(Sprite2D.new(), {name = "Leaf", texture = texture}))
	body.set_script(Fixtures.script("extends StaticBody2D\nfunc _ready(): assert(false)"))
	scene.add_child(body)
	var node := generated(look_of(scene))
	var map := node.get_map()
	var leaves := func():
		var sprites := node.find_children("Leaf", "", true, false)
		return Fixtures.sorted(
			sprites.map(func(leaf): return node.global_to_cell(leaf.global_position))
		)
	var doors := Fixtures.sorted(map.get_doors())
	check_equal(leaves.call(), doors)
	check(not Fixtures.is_solid_at(self, node.cell_to_global(doors[0])))
	map.set_door_open(doors[0], true)
	await frames(2)
	check_equal(leaves.call(), doors.slice(1))


func test_doors_and_locks_can_be_seen_in_any_look():
	var tiles := Fixtures.tile_set()
	var own_door := Fixtures.theme({tile_set = tiles, door = Fixtures.brush([Vector2i(4, 0)])})
	var nodes := [
		Fixtures.generator(self, {lock_count = 1}, tiles),
		Fixtures.generator(
			self,
			{lock_count = 1},
			Fixtures.tile_set({tile_shape = 1, tile_layout = 5, tile_size = Vector2i(64, 32)})
		),
		Fixtures.generator(self, {lock_count = 1, theme = own_door}),
		Fixtures.generator(self, {lock_count = 1, theme = look_of(Drawn.level(ROOM, "#"))}),
	]
	for node: MapGenerator in nodes:
		node.generate()
		var map := node.get_map()
		var lock := map.get_locks()[0].doors[0]
		var door: Vector2i = map.get_doors().filter(map.is_walkable)[0]
		var wall: Vector2i = Fixtures.cells_of(map, [GeneratedMap.CELL_WALL])[0]
		var looks := [lock, door, wall, map.get_start()].map(
			func(cell): return shown_at(node, cell)
		)
		check(looks.all(func(look): return looks.count(look) == 1), str(looks))
		check(Fixtures.is_solid_at(self, node.cell_to_global(lock)))
		check(not Fixtures.is_solid_at(self, node.cell_to_global(door)))
		node.free()


func test_a_game_that_spawns_its_doors_gets_no_others():
	var scene := Fixtures.pack(Node2D.new())
	var rule := Fixtures.rule(
		{placement = MapGenSpawnRule.PLACE_DOORWAY, count = -1, scene = scene}
	)
	var node := generated(look_of(Drawn.level(ROOM, "#")), {spawn_rules = [rule]})
	var map := node.get_map()
	check_equal(shown_at(node, map.get_doors()[0]), shown_at(node, map.get_start()))


func test_a_marked_pool_paints_the_feature_of_that_name_with_its_edges():
	var water := Fixtures.feature("water", {size = 40, coverage = 0.2})
	var settings := {map_features = [water], algorithm = MapGenerator.ALGORITHM_CAVES}
	var node := generated(look_of(Drawn.level(POOL, "#"), {Vector2i(4, 3): &"water"}), settings)
	var map := node.get_map()
	var is_dry := func(cell):
		return (
			map.get_cell(cell) == GeneratedMap.CELL_FLOOR
			and map.get_feature(cell) in [&"", &"shallows"]
		)
	var seen := {}
	for cell in map.get_feature_cells(&"water"):
		var letter := char(shown_at(node, cell)[-1][1].x + 16 * shown_at(node, cell)[-1][1].y)
		var dry := [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT].map(
			func(way): return "x" if is_dry.call(cell + way) else "-"
		)
		var expected: String = (
			{
				"x---": "8",
				"-x--": "6",
				"--x-": "2",
				"---x": "4",
				"xx--": "9",
				"-xx-": "3",
				"--xx": "1",
				"x--x": "7"
			}
			. get("".join(dry), "")
		)
		check(
			letter == expected or not expected and letter.is_valid_int(),
			"%s at %s" % [letter, cell]
		)
		check(Fixtures.is_solid_at(self, node.cell_to_global(cell)))
		seen[letter] = true
	check_equal(seen.size(), 9)
	check(
		map.get_feature_cells(&"shallows").all(func(cell): return shown_at(node, cell).size() == 1)
	)
	check(not Drawn.letter_at(layer_named(node, "Painted"), map.get_start()).is_valid_int())
