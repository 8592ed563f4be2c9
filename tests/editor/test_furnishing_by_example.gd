@tool
extends "res://support/editor_case.gd"
## A kind's example in the editor.

const FurnishedRoom := preload("res://support/furnished_room.gd")
const BUTTON := "Furnish like the example"


func chests() -> Array[Node]:
	var is_chest := func(node): return node.get_meta("spawn", {}).get("rule_name") == "Chest"
	return root.find_children("*", "", true, false).filter(is_chest)


func test_one_button_makes_a_kind_of_a_themes_props():
	var theme := Fixtures.theme({example = stored(FurnishedRoom.scene())})
	await open(level({theme = theme}, false))
	await press(BUTTON)
	await settle()
	check_equal(generator.room_kinds.size(), 1)
	check_equal(generator.room_kinds[0].example, generator.theme.example)
	check(not chests().is_empty())
	check(not control(BUTTON) or not control(BUTTON).visible)
	await undo()
	await settle()
	check_equal([generator.room_kinds.size(), chests().size()], [0, 0])


func test_baked_furniture_is_saved_with_its_scripts_and_tiles():
	var kind := FurnishedRoom.kind({example = stored(FurnishedRoom.scene())})
	await open(level({room_kinds = [kind]}))
	await press("Bake")
	await reopen()
	check(not chests().is_empty())
	for chest in chests():
		check(chest.name.begins_with("Chest"))
		check_equal([chest.get("gold"), chest.get_child_count()], [7, 2])
	var layers := root.find_children("Tiles", "TileMapLayer")
	check(not layers.is_empty())
	check(layers.all(func(layer): return not layer.get_used_cells().is_empty()))
