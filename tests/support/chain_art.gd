extends RefCounted
## Water, sand and grass, of which each has tiles only for its neighbour in that chain.

const Fixtures := preload("res://support/fixtures.gd")
const NAMES := ["Water", "Sand", "Grass"]
const COLORS := [Color.ROYAL_BLUE, Color.KHAKI, Color.FOREST_GREEN]
## Where each direction of the ring is drawn in a tile, as pixels.
const PARTS := [
	Rect2i(5, 0, 6, 5),
	Rect2i(11, 0, 5, 5),
	Rect2i(11, 5, 5, 6),
	Rect2i(11, 11, 5, 5),
	Rect2i(5, 11, 6, 5),
	Rect2i(0, 11, 5, 5),
	Rect2i(0, 5, 5, 6),
	Rect2i(0, 0, 5, 5),
]

var tiles := TileSet.new()
## The terrain in each direction of each tile, by its atlas coordinates.
var bits := {}
var _image := Image.create(256, 256, false, Image.FORMAT_RGBA8)
var _atlas := TileSetAtlasSource.new()
var _mode: int


## With a `mode` of -1, the TileSet has the pictures and no terrains.
func _init(mode: int) -> void:
	_mode = mode
	_atlas.texture = ImageTexture.create_from_image(_image)
	tiles.add_source(_atlas, 0)
	if mode >= 0:
		tiles.add_terrain_set()
		tiles.set_terrain_set_mode(0, mode)
		for terrain in 3:
			tiles.add_terrain(0)
			tiles.set_terrain_name(0, terrain, NAMES[terrain])
	_add(0, 255)
	for terrain in [1, 2]:
		var is_corners := mode == TileSet.TERRAIN_MODE_MATCH_CORNERS
		for pattern in _corner_patterns() if is_corners else Fixtures.blob_patterns():
			_add(terrain, pattern)
	_atlas.texture = ImageTexture.create_from_image(_image)


## The atlas coordinates of a terrain's plain tile.
func middle(terrain: int) -> Vector2i:
	return bits.find_key([0, 0, 0, 0, 0, 0, 0, 0].map(func(_bit): return terrain))


## The tile on top of each cell, as its atlas coordinates.
func shown_by(layers: Array) -> Dictionary:
	var shown := {}
	for layer: TileMapLayer in layers:
		if layer.tile_set == tiles:
			for cell in layer.get_used_cells():
				shown[cell] = layer.get_cell_atlas_coords(cell)
	return shown


## The cells whose tile does not go on into the one on its right or below it. A corner amid four
## `covered` cells cannot be seen.
func seams_in(shown: Dictionary, covered := []) -> Array:
	# Pairs of directions that touch. The first of each is the side.
	var touching := {
		Vector2i.RIGHT: [[2, 6], [1, 7], [3, 5]], Vector2i.DOWN: [[4, 0], [3, 1], [5, 7]]
	}
	var seams := []
	for cell in shown:
		for step in touching:
			var pairs = touching[step].slice(int(_mode == TileSet.TERRAIN_MODE_MATCH_CORNERS))
			var differs := func(pair):
				if bits[shown[cell]][pair[0]] == bits[shown[cell + step]][pair[1]]:
					return false
				var way: Vector2i = Fixtures.RING[pair[0]]
				var around := [Vector2i.ZERO, way, Vector2i(way.x, 0), Vector2i(0, way.y)]
				return not around.all(func(offset): return cell + offset in covered)
			if shown.has(cell + step) and pairs.any(differs):
				seams.append(cell)
	return seams


func _corner_patterns() -> Array:
	return range(256).filter(func(mask): return mask & 0x55 == 0x55 and mask != 0x55)


func _add(terrain: int, pattern: int) -> void:
	var coords := Vector2i(bits.size() % 16, bits.size() / 16)
	bits[coords] = range(8).map(func(way): return terrain - 1 + (pattern >> way & 1))
	_atlas.create_tile(coords)
	var data := _atlas.get_tile_data(coords, 0)
	_image.fill_rect(Rect2i(coords * 16, Vector2i(16, 16)), COLORS[terrain])
	if _mode >= 0:
		data.terrain_set = 0
		data.terrain = terrain
	for way in 8:
		var part: Rect2i = PARTS[way]
		if _mode == TileSet.TERRAIN_MODE_MATCH_CORNERS:
			if way % 2 == 0:
				continue
			part = Rect2i(part.position / 8 * 8, Vector2i(8, 8))
		_image.fill_rect(Rect2i(coords * 16 + part.position, part.size), COLORS[bits[coords][way]])
		if _mode >= 0:
			data.set_terrain_peering_bit(Fixtures.BITS[way], bits[coords][way])
