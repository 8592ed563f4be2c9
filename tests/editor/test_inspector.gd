@tool
extends "res://support/editor_case.gd"
## What keeps the inspector easy for a new user.


func test_a_long_status_moves_no_property():
	# The first lock shows more properties, and the inspector is then built anew.
	await open(level({lock_count = 1}))
	var toolbar: Control = control("Status").get_parent().get_parent()
	var height := toolbar.size.y
	generator.lock_count = 32
	generator.max_rooms = 900
	await settle()
	check("locks fit" in control("Status").text)
	check_equal(toolbar.size.y, height)


func test_a_prefabs_cells_have_even_columns_and_a_picture():
	await open(level())
	var shop := Fixtures.prefab({cells = Fixtures.SHOP})
	EditorInterface.edit_resource(shop)
	await frames(3)
	var box: TextEdit = control("Cells")
	var font := box.get_theme_font("font")
	check_equal(font.get_string_size("###").x, font.get_string_size("...").x)
	check_equal(control("Picture").texture.get_size(), Vector2(7, 5))
	box.text = "#+#\n#.#"
	box.text_changed.emit()
	check_equal([shop.cells, control("Picture").texture.get_size()], [box.text, Vector2(3, 2)])


func test_array_entries_show_their_names_unless_they_were_titled_by_hand():
	for kind in [
		[MapGenPrefab, "prefab_name"], [MapGenZone, "zone_name"], [MapGenSpawnRule, "rule_name"]
	]:
		var entry: Resource = kind[0].new()
		entry.set(kind[1], "sho")
		entry.set(kind[1], "shop")
		check_equal(entry.resource_name, "shop")
		entry.resource_name = "Mine"
		entry.set(kind[1], "inn")
		check_equal(entry.resource_name, "Mine")


func test_a_rule_with_no_scene_shows_in_the_preview():
	await open(level({spawn_rules = [Fixtures.rule({count = 5})]}))
	check_equal(generator.find_children("*", "Polygon2D", true, false).size(), 5)


func test_the_first_zone_starts_from_the_generators_layout():
	await open(level({algorithm = MapGenerator.ALGORITHM_CAVES, room_max_size = 9}))
	var zones: Array[MapGenZone] = []
	for count in 2:
		zones = zones + ([MapGenZone.new()] as Array[MapGenZone])
		var is_zones := func(it): return it.get_edited_property() == "zones"
		controls("EditorProperty").filter(is_zones)[0].emit_changed("zones", zones)
		await settle()
	var layouts := generator.zones.map(func(it): return [it.algorithm, it.room_max_size])
	check_equal(layouts, [[MapGenerator.ALGORITHM_CAVES, 9], [MapGenerator.ALGORITHM_ROOMS, 12]])


func test_a_rule_offers_its_scenes_exported_properties_with_their_own_editors():
	var source := "extends Node2D\n@export_range(1, 9) var gold := 3\n"
	source += "@export var pal: Node\nvar hp := 1"
	var script: GDScript = stored(Fixtures.script(source), "gd")
	var chest: Node2D = Fixtures.with(Node2D.new(), {script = script})
	var rule := Fixtures.rule({scene = stored(Fixtures.pack(chest)), properties = {hp = 4}})
	await open(level({spawn_rules = [rule]}))
	EditorInterface.edit_resource(rule)
	await frames(3)
	var is_offered := func(it): return it.get_edited_property().begins_with("scene_properties/")
	var rows := controls("EditorProperty").filter(is_offered)
	check_equal(rows.map(func(it): return it.label), ["Gold"])
	var slider: Range = controls("EditorSpinSlider", rows[0])[0]
	check_equal([slider.value, slider.max_value], [3.0, 9.0])
	slider.value = 7
	await frames(2)
	check_equal(rule.properties, {&"hp": 4, &"gold": 7})
	slider.value = 3
	await frames(2)
	check_equal(rule.properties, {&"hp": 4})
