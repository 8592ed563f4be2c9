extends "res://support/streamer_case.gd"
## Saves that 0.2.0 wrote of maps with an example or a painted room, each beside its map as text.

const Drawn := preload("res://support/drawn_levels.gd")
## `f` is a face without collision, and so is `de`, the foot of the door `DE`.
const SHOP := [
	"####DE####", "#fffdefff#", "#........#", "#........#", "#........D", "#........D", "##########"
]


func crypt_level() -> MapGenerator:
	return Fixtures.generator(self, {theme = Fixtures.built_in_theme("crypt"), lock_count = 1})


func shop_level() -> MapGenerator:
	var markers := {entrance = Vector2i(4, 0), entrance2 = Vector2i(9, 4)}
	var shop := Fixtures.prefab({scene = Fixtures.pack(Drawn.level(SHOP, "#DE", markers))})
	return Fixtures.generator(self, {prefabs = [shop], body_size = 1, secret_doors = 1})


func released(title: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string("res://fixtures/looks/%s.json" % title))


func test_a_map_whose_walls_were_thinner_than_its_example_needs_opens_as_it_was():
	var node := crypt_level()
	check_equal(node.load_state(released("crypt").save), OK)
	check_equal(node.get_map().to_ascii(), released("crypt").map)
	check_equal(node.save_state(), Fixtures.in_todays_format(released("crypt").save))


func test_a_map_with_a_painted_room_opens_with_that_room():
	var node := shop_level()
	check_equal(node.load_state(released("shop").save), OK)
	check_equal(node.get_map().to_ascii(), released("shop").map)
	check(node.find_child("Painted", true, false).get_used_cells().size() > 60)
	check_equal(node.save_state(), Fixtures.in_todays_format(released("shop").save))


func test_a_world_goes_on_with_the_walls_that_it_had():
	set_up({theme = Fixtures.built_in_theme("crypt")})
	check_equal(streamer.load_state(released("world").save), OK)
	jump_to(Vector2i.ZERO)
	check_equal(streamer.get_chunk(Vector2i.ONE).to_ascii(), released("world").map)
	check_equal(streamer.save_state(), Fixtures.in_todays_format(released("world").save))
