extends "player.gd"
## Tries the scenes other than the roguelike.

@warning_ignore_start("untyped_declaration")


func playground() -> void:
	await press("%Playground")
	var generator: MapGenerator = node("MapGenerator")
	var choice: OptionButton = node("%Algorithm")
	seen.maps = []
	seen.sliders = []
	for algorithm in choice.item_count:
		choice.select(algorithm)
		choice.item_selected.emit(algorithm)
		seen.maps.append(generator.get_map().get_fingerprint())
		var rows := node("%Settings").get_children().filter(func(row): return row.visible)
		seen.sliders.append(rows.map(func(row): return str(row.name)))
	await tap(KEY_R)
	seen.maps.append(generator.get_map().get_fingerprint())

	seen.last_title = choice.text
	seen.land_changes = []
	for setting in [node("%Settings/island"), node("%Settings/land_scale").slider]:
		var before := generator.get_map().get_fingerprint()
		setting.grab_focus()
		await tap(KEY_ENTER if setting is Button else KEY_RIGHT)
		seen.land_changes.append(generator.get_map().get_fingerprint() != before)

	# The rest is about rooms and their walls.
	choice.select(MapGenerator.ALGORITHM_FLOW)
	choice.item_selected.emit(MapGenerator.ALGORITHM_FLOW)
	seen.lava = []
	for toggle in 2:
		await press("%Features/lava")
		seen.lava.append(generator.get_map().to_ascii().contains("^"))

	var width := generator.get_map().get_size().x
	node("%Settings/map_width").slider.grab_focus()
	await tap(KEY_RIGHT)
	seen.widened_by = generator.get_map().get_size().x - width
	seen.report = node("%Report").text

	node("%Settings/room_min_size").slider.value = generator.room_max_size + 1
	seen.room_sizes = [generator.room_min_size, generator.room_max_size]

	node("%Settings/max_rooms").slider.value = 4
	node("%Example").button_pressed = true
	var ornaments: TileMapLayer = generator.find_child("Ornaments", true, false)
	seen.has_tall_walls = (
		generator.get_map().get_wall_thickness() == 4 and ornaments.get_used_rect().has_area()
	)

	await tap(KEY_P)
	seen.replayed_step = node("MapGenerator/Overlay").step
	await _leave()


func room_grid() -> void:
	await press("%RoomGrid")
	await tap(KEY_R)
	var generator: MapGenerator = node("MapGenerator")
	var map := generator.get_map()
	var reach: Vector2i = (generator.grid_room_size + Vector2i.ONE) / 2
	seen.room_count = map.get_rooms().size()
	seen.rooms = []
	for scene: GridRoom in get_nodes_in_group("rooms"):
		var center := generator.global_to_cell(scene.global_position)
		var room := map.get_room_at(center)
		var sides := [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]
		var report := {
			"doors":
			["Up", "Right", "Down", "Left"].map(func(door): return scene.get_node(door).visible),
			"gaps": sides.map(func(side): return map.is_walkable(center + side * reach)),
			"label": scene.get_node("Steps").text,
			"steps": room.steps_from_start,
			"is_tinted": scene.get_node("Tint").color.a > 0.0,
			"is_an_end": room.is_start or room.is_exit,
		}
		seen.rooms.append(report)
	await _leave()


## Digs straight east, through whatever is in the way, until it has crossed a chunk.
func endless() -> void:
	await press("%Endless")
	var streamer: MapGenStreamer = node("MapGenerator/Streamer")
	var hero: Hero = node("Hero")
	var home := streamer.global_to_cell(hero.global_position)
	hold(KEY_D)
	hold(KEY_SPACE)
	seen.steps_in_rock = 0
	for step in 3000:
		var cell := streamer.global_to_cell(hero.global_position)
		seen.steps_in_rock += int(streamer.get_cell(cell) == GeneratedMap.CELL_WALL)
		seen.cells_walked = cell.x - home.x
		if seen.cells_walked >= 100:
			break
		# The game's clock runs far ahead of the real one here, and chunks are built in real time.
		OS.delay_msec(1)
		await physics_frame
	await _leave()


func _leave() -> void:
	await tap(KEY_ESCAPE)
	seen.left_to = str(current_scene.name)
