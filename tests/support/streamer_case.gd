extends "res://support/companion_case.gd"
## The base of the tests of endless worlds. It starts with small chunks of caves, and coins in them.

const SIZE := 20

var generator: MapGenerator
var streamer: MapGenStreamer
var viewer: Node2D
## Each signal, as "+" or "-" and the coordinates.
var heard := []


func set_up(settings := {}, properties := {}) -> void:
	var coins := Fixtures.rule({rule_name = "coin", count = 3, scene = Fixtures.pack(Node2D.new())})
	var usual := {algorithm = MapGenerator.ALGORITHM_CAVES, spawn_rules = [coins]}
	generator = Fixtures.with(MapGenerator.new(), settings.merged(usual))
	add_streamer(properties)
	add_child(generator)


func add_streamer(properties := {}) -> void:
	viewer = attach(Node2D.new(), self, {position = Vector2(8, 8)})
	var usual := {viewer = viewer, chunk_size = SIZE, load_radius = 1}
	streamer = attach(MapGenStreamer.new(), generator, properties.merged(usual))
	streamer.chunk_loaded.connect(func(coords): heard.append(["+", coords]))
	streamer.chunk_unloaded.connect(func(coords): heard.append(["-", coords]))


func jump_to(chunk: Vector2i) -> void:
	viewer.global_position = streamer.cell_to_global(chunk * SIZE + Vector2i(5, 5))
	streamer.load_now()


## The chunks that are loaded, by the signals, in reading order.
func loaded() -> Array:
	var now := {}
	for event: Array in heard:
		assert(now.has(event[1]) == (event[0] == "-"), "signals out of turn for %s" % event[1])
		if not now.erase(event[1]):
			now[event[1]] = true
	return Fixtures.sorted(now.keys())


func chunks_around(center: Vector2i, radius := 1) -> Array:
	return Fixtures.sorted(cells_in(Rect2i(center, Vector2i.ONE).grow(radius)))


## A floor cell of the chunk, in world cells.
func floor_in(chunk: Vector2i) -> Vector2i:
	return chunk * SIZE + streamer.get_chunk(chunk).get_rooms()[0].center


## The instances in the scene, by spawn id.
func coins() -> Dictionary:
	var found := {}
	for node in generator.get_children():
		if node.has_meta("spawn") and not node.is_queued_for_deletion():
			assert(not found.has(node.get_meta("spawn").id), "spawned twice")
			found[node.get_meta("spawn").id] = node
	return found


## The tiles in the scene by the world cell that they are seen on, as [atlas coords, alternative].
func tiles() -> Dictionary:
	var found := {}
	for layer: TileMapLayer in generator.find_children("*", "TileMapLayer", true, false):
		for coords in layer.get_used_cells():
			var cell := streamer.global_to_cell(layer.to_global(layer.map_to_local(coords)))
			var tile := [
				layer.get_cell_atlas_coords(coords), layer.get_cell_alternative_tile(coords)
			]
			found.get_or_add(cell, []).append(tile)
	return found
