@tool
extends "res://support/editor_case.gd"
## Room kinds and spawn tables in the editor.


func test_furnishing_shows_a_tables_odds_at_the_generators_depth():
	var entries := [{entry_name = "rat", weight = 3}, {entry_name = "ogre", min_depth = 2}].map(
		func(properties): return Fixtures.with(MapGenSpawnEntry.new(), properties)
	)
	await open(level({spawn_rules = [Fixtures.rule({entries = entries})]}))
	EditorInterface.edit_resource(generator.spawn_rules[0])
	await frames(3)
	check_equal(control("Odds").text, "Odds at depth 0:\nrat: 100.0%\nogre: 0.0%")
	generator.depth = 2
	await frames(3)
	check_equal(control("Odds").text, "Odds at depth 2:\nrat: 75.0%\nogre: 25.0%")


func test_furnishing_is_previewed_and_follows_an_edit():
	var crates := Fixtures.rule({placement = MapGenSpawnRule.PLACE_CORNER, count = 2})
	var store := {role = "store", max_count = 1, spawn_rules = [crates]}
	await open(level({room_kinds = [Fixtures.with(MapGenRoomKind.new(), store)]}))
	var count := func(): return generator.find_children("Placeholder*", "", true, false).size()
	check_equal(count.call(), 2)
	generator.room_kinds[0].spawn_rules[0].count = 3
	await settle()
	check_equal(count.call(), 3)
