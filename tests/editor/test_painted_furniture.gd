@tool
extends "res://support/editor_case.gd"
## Painted furniture in the editor.

const BrushTiles := preload("res://addons/map_generator/editor/brush_tiles.gd")
const BARRACKS := "res://addons/map_generator/room_kinds/barracks.tres"


## The tiles of this TileSet by their places on the canvas.
func painted(tile_set: TileSet) -> Array:
	var found := []
	for layer: TileMapLayer in controls("TileMapLayer", root):
		if layer.tile_set == tile_set:
			for cell in layer.get_used_cells():
				var place := layer.to_global(layer.map_to_local(cell))
				found.append([place, layer.get_cell_atlas_coords(cell)])
	return Fixtures.sorted(found)


func test_painted_furniture_is_previewed_without_placeholders_and_baked():
	var kind: MapGenRoomKind = load(BARRACKS)
	await open(level({room_kinds = [kind]}))
	var previewed := painted(kind.tile_set)
	check(previewed.size() > 100)
	check_equal(generator.find_children("Placeholder*", "", true, false), [])
	await press("Bake")
	await reopen()
	check_equal(painted(kind.tile_set), previewed)


func test_the_brushes_of_a_kind_pick_from_its_tile_set():
	var kind: MapGenRoomKind = load(BARRACKS)
	await open(level({room_kinds = [kind]}))
	for brush: MapGenBrush in [kind.floor, kind.spawn_rules[0].brush]:
		var tiles := BrushTiles.new(backend, brush)
		check_equal(
			[tiles.tile_set(), tiles.has_side_tiles()], [kind.tile_set, brush != kind.floor]
		)
