@tool
extends RefCounted
## Levels that are drawn as text. Each character is a tile, in one plain colour of its own.

const Fixtures := preload("res://support/fixtures.gd")


static func coords_of(letter: String) -> Vector2i:
	var code := letter.unicode_at(0)
	return Vector2i(code % 16, code >> 4)


static func letter_at(layer: TileMapLayer, cell: Vector2i) -> String:
	var coords := layer.get_cell_atlas_coords(cell)
	return " " if coords.x < 0 else char(coords.x + 16 * coords.y)


## It has a tile for each of `letters`. Those that are also in `solid` collide.
static func tile_set(letters: String, solid: String) -> TileSet:
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	var source := Fixtures.atlas(tiles)
	var image := Image.create(256, 256, false, Image.FORMAT_RGBA8)
	for letter in letters:
		var coords := coords_of(letter)
		if letter in " \n" or source.has_tile(coords):
			continue
		var color := Color.from_hsv(fmod(letter.unicode_at(0) * 0.618, 1.0), 0.8, 0.9)
		image.fill_rect(Rect2i(coords * 16, Vector2i(16, 16)), color)
		source.create_tile(coords)
		if letter in solid:
			Fixtures.make_solid(source.get_tile_data(coords, 0))
	source.texture = ImageTexture.create_from_image(image)
	return tiles


static func paint(layer: TileMapLayer, rows: Array) -> TileMapLayer:
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] != " ":
				layer.set_cell(Vector2i(x, y), 0, coords_of(rows[y][x]))
	return layer


## A scene's root with one layer, named Painted, and a Marker2D for each name and cell of `markers`.
static func level(rows: Array, solid: String, markers := {}) -> Node2D:
	var root := Node2D.new()
	var layer := paint(Fixtures.layer(root, tile_set("".join(rows), solid)), rows)
	layer.name = "Painted"
	for title in markers:
		var position := layer.map_to_local(markers[title])
		root.add_child(Fixtures.with(Marker2D.new(), {name = title, position = position}))
	return root
