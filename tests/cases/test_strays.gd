extends "res://support/streamer_case.gd"
## Instances that the player carries, or that follow the player out of their chunk.


func set_up_map() -> void:
	var swords := Fixtures.rule({count = 2, scene = Fixtures.pack(Node2D.new())})
	generator = Fixtures.generator(self, {spawn_rules = [swords]})
	viewer = attach(Node2D.new(), self)
	generator.generate()


## Returns its spawn's id.
func pick_one_up() -> int:
	var id: int = coins().keys()[0]
	coins()[id].reparent(viewer)
	return id


func test_a_carried_item_is_neither_freed_nor_doubled():
	for is_removed in [false, true]:
		set_up_map()
		var before := generator.save_state()
		var id := pick_one_up()
		if is_removed:
			generator.get_map().remove_spawn(id)
		for save in [generator.save_state(), before, before]:
			generator.depth = 1
			generator.generate()
			generator.load_state(save)
			await frames(2)
			check_equal([viewer.get_child_count(), coins().size(), coins().has(id)], [1, 1, false])


func test_an_item_is_back_on_the_floor_if_the_game_empties_the_hand_as_it_loads():
	for is_freed_first in [false, true]:
		set_up_map()
		var save := generator.save_state()
		pick_one_up()
		if is_freed_first:
			viewer.get_child(0).queue_free()
		generator.load_state(save)
		viewer.get_child(0).queue_free()
		await frames(2)
		check_equal([viewer.get_child_count(), coins().size()], [0, 2])


func test_a_new_map_of_the_same_seed_has_all_of_its_items():
	set_up_map()
	pick_one_up()
	generator.generate()
	await frames(2)
	check_equal([viewer.get_child_count(), coins().size()], [1, 2])


func test_a_chunk_makes_no_second_one_of_an_item_that_is_carried():
	set_up()
	jump_to(Vector2i.ZERO)
	var id := pick_one_up()
	jump_to(Vector2i(9, 0))
	jump_to(Vector2i.ZERO)
	check(not coins().has(id))
	for far in 20:
		jump_to(Vector2i(far * 5, 50))
	check_equal(streamer.remove_spawn(id), OK)
	await frames(2)
	check_equal(viewer.get_child_count(), 1)


func lead_a_chaser_to(chunks: Array) -> int:
	set_up()
	jump_to(Vector2i.ZERO)
	var id: int = coins().keys()[0]
	for x in chunks:
		if check(coins().has(id), "at chunk %d" % x):
			coins()[id].global_position = streamer.cell_to_global(Vector2i(x * SIZE, 5))
		jump_to(Vector2i(x, 0))
	return id


func test_a_chaser_outlasts_its_chunk_and_is_not_doubled_when_that_returns():
	var id := lead_a_chaser_to(range(1, 7) + range(5, -1, -1))
	await frames(2)
	check_equal(streamer.global_to_cell(coins()[id].global_position), Vector2i(0, 5))


func test_a_chaser_goes_when_it_is_left_behind_removed_or_its_world_ends():
	var endings := {
		"left behind": func(_id): jump_to(Vector2i(40, 40)),
		"removed": func(id): check_equal(streamer.remove_spawn(id), OK),
		"cleared": func(_id): generator.clear(),
	}
	for ending in endings:
		var id := lead_a_chaser_to(range(1, 7))
		var chaser: Node = coins()[id]
		endings[ending].call(id)
		await frames(2)
		check(not is_instance_valid(chaser), ending)
