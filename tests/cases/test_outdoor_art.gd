extends "res://support/test_case.gd"
## The outdoors in a game's own tiles.

const Fixtures := preload("res://support/fixtures.gd")
const ChainArt := preload("res://support/chain_art.gd")
const ISLAND := {algorithm = MapGenerator.ALGORITHM_OUTDOORS, map_width = 80, map_height = 70}


func land(brushes: Dictionary, more := []) -> Array:
	var features := []
	for title in brushes:
		features.append(
			Fixtures.feature("outdoors/" + title, {tile_set = null, brush = brushes[title]})
		)
	return features + more


func island(properties: Dictionary, tiles: TileSet = null) -> MapGenerator:
	var node := Fixtures.generator(self, properties.merged(ISLAND), tiles)
	check_equal(node.generate(), OK)
	return node


## Every cell has a tile, the tiles join, and what is water is shown as water.
func check_chain(art: ChainArt, node: MapGenerator) -> void:
	var shown := art.shown_by(node.get_painted_layers())
	check_equal(shown.size(), 80 * 70)
	check_equal(art.seams_in(shown), [])
	var map := node.get_map()
	var water := map.get_feature_cells(&"sea") + map.get_feature_cells(&"river")
	check(map.get_feature_cells(&"river").size() > 10)
	check(water.all(func(cell): return shown[cell] == art.middle(0)))
	check(shown.values().count(art.middle(2)) > 500)


func test_terrains_of_a_chain_never_meet_without_tiles():
	for mode in [TileSet.TERRAIN_MODE_MATCH_CORNERS_AND_SIDES, TileSet.TERRAIN_MODE_MATCH_CORNERS]:
		var art := ChainArt.new(mode)
		var brushes := {sea = Fixtures.terrain_brush(0), river = Fixtures.terrain_brush(0)}
		brushes.meadow = Fixtures.terrain_brush(2)
		# No biome is sand, so only the chain can put it between water and grass.
		check_chain(art, island({map_features = land(brushes)}, art.tiles))


func test_terrains_are_found_by_their_names():
	var art := ChainArt.new(TileSet.TERRAIN_MODE_MATCH_CORNERS)
	for number in 6:
		var node := island({seed = number}, art.tiles)
		var shown := art.shown_by(node.get_painted_layers())
		var mountains := node.get_map().get_feature_cells(&"mountain")
		mountains += node.get_map().get_feature_cells(&"peak")
		check_equal(art.seams_in(shown, mountains), [])
		var sea := node.get_map().get_feature_cells(&"sea")
		check(sea.all(func(at): return shown[at] == art.middle(0)))


func test_a_dual_grid_shows_each_corners_four_cells():
	var art := ChainArt.new(TileSet.TERRAIN_MODE_MATCH_CORNERS)
	var brushes := {}
	for index in 3:
		var brush := Fixtures.terrain_brush(index)
		brush.mode = MapGenBrush.MODE_DUAL_GRID
		brushes[["sea", "beach", "meadow"][index]] = brush
	var node := island({map_features = land(brushes)}, art.tiles)
	var shown := art.shown_by(node.get_painted_layers())
	check_equal(art.seams_in(shown), [])
	for cell in node.get_map().get_feature_cells(&"sea"):
		check_equal(art.bits[shown[cell]][3], 0)
	for layer in node.get_painted_layers():
		check_equal(layer.position, Vector2(-8, -8))


func test_plain_tiles_and_their_own_collision():
	var brushes := {
		sea = Fixtures.brush([Fixtures.WALL]), meadow = Fixtures.brush([Fixtures.FLOOR])
	}
	var node := island({map_features = land(brushes)}, Fixtures.tile_set())
	await physics_frames(3)
	var map := node.get_map()
	var tiles := Fixtures.tiles_of(node)
	for cell in Fixtures.cells_of(map, [GeneratedMap.CELL_FLOOR]):
		check_equal(
			Fixtures.is_solid_at(self, node.cell_to_global(cell)), not map.is_walkable(cell)
		)
		check(tiles.has(cell))


## A level as its owner would paint it, on one layer. It is another island than the tests make.
func painted_level(art: ChainArt) -> MapGenTheme:
	var model := ChainArt.new(TileSet.TERRAIN_MODE_MATCH_CORNERS_AND_SIDES)
	var brushes := {}
	for index in 3:
		brushes[["sea", "beach", "meadow"][index]] = Fixtures.terrain_brush(index)
	var features := land(brushes)
	features[1].height.y = 0.7
	var node := island({seed = 77, land_scale = 14, map_features = features}, model.tiles)
	var shown := model.shown_by(node.get_painted_layers())
	node.free()
	var layer := TileMapLayer.new()
	layer.tile_set = art.tiles
	for cell in shown:
		layer.set_cell(cell, 0, shown[cell])
	var marks: Dictionary[Vector2i, StringName] = {}
	marks[shown.find_key(art.middle(0))] = &"water"
	marks[shown.find_key(art.middle(1))] = &" Beach"
	return Fixtures.theme({example = Fixtures.pack(layer), example_marks = marks})


func test_a_painted_level_with_terrains_serves_as_the_example():
	var art := ChainArt.new(TileSet.TERRAIN_MODE_MATCH_CORNERS_AND_SIDES)
	var features := land({sea = null, beach = null, meadow = null, river = null})
	check_chain(art, island({theme = painted_level(art), map_features = features}))


func test_a_painted_level_without_terrains_serves_too():
	var art := ChainArt.new(-1)
	var features := land({sea = null, beach = null, meadow = null, river = null})
	var node := island({theme = painted_level(art), map_features = features})
	var shown := art.shown_by(node.get_painted_layers())
	var terrains_at := func(cell): return art.bits[shown[cell]]
	var map := node.get_map()
	for cell in map.get_feature_cells(&"sea") + map.get_feature_cells(&"river"):
		check(0 in terrains_at.call(cell) and 2 not in terrains_at.call(cell), str(cell))
	var edges := shown.keys().filter(
		func(cell): return terrains_at.call(cell).min() != terrains_at.call(cell).max()
	)
	# The level cannot show every one of the 47 edges.
	check(art.seams_in(shown).size() < edges.size() * 0.15)


func test_trees_of_several_tiles_overlap_whole_and_go_with_their_cell():
	var tiles := Fixtures.tile_set()
	var pattern := TileMapPattern.new()
	for index in 6:
		pattern.set_cell(Vector2i(index % 3, index / 3), 0, Vector2i(index, 0), 0)
	tiles.add_pattern(pattern)
	var brush := Fixtures.brush([], {mode = MapGenBrush.MODE_PATTERN, patterns = [0]})
	var tree := Fixtures.feature("outdoors/tree", {tile_set = tiles, brush = brush})
	var node := island({map_features = [tree], map_width = 60, map_height = 60})
	var map := node.get_map()
	var layers := node.get_painted_layers().filter(func(layer): return layer.tile_set == tiles)
	var count := func(): return layers.map(func(layer): return layer.get_used_cells().size())
	var trees := map.get_feature_cells(&"tree")
	check_equal(count.call(), [0, 0, 0, 0, 0, 0].map(func(_none): return trees.size()))
	check(layers.all(func(layer): return layer.y_sort_enabled))
	check_equal(
		Fixtures.sorted(layers.map(func(layer): return layer.y_sort_origin)), [0, 0, 0, 16, 16, 16]
	)
	await physics_frames(3)
	for cell in trees:
		check(Fixtures.is_solid_at(self, node.cell_to_global(cell)))
		check(
			(
				not Fixtures.is_solid_at(self, node.cell_to_global(cell + Vector2i.UP))
				or not map.is_walkable(cell + Vector2i.UP)
			)
		)
	map.set_feature(trees[0], &"")
	await frames(2)
	check_equal(count.call().max(), trees.size() - 1)


func test_a_tree_may_be_a_scene():
	var tiles := TileSet.new()
	var scenes := TileSetScenesCollectionSource.new()
	scenes.create_scene_tile(Fixtures.pack(Marker2D.new()))
	tiles.add_source(scenes, 0)
	var brush := Fixtures.brush([], {mode = MapGenBrush.MODE_SCENE})
	var node := island(
		{map_features = [Fixtures.feature("outdoors/tree", {tile_set = tiles, brush = brush})]}
	)
	await frames(2)
	var count := node.get_map().get_feature_cells(&"tree").size()
	check(count > 20)
	check_equal(node.find_children("*", "Marker2D", true, false).size(), count)


func test_a_brush_that_cannot_paint_a_biome_is_refused():
	var art := ChainArt.new(TileSet.TERRAIN_MODE_MATCH_CORNERS)
	art.tiles.add_terrain(0)
	var settings := ISLAND.merged({map_features = land({meadow = Fixtures.terrain_brush(3)})})
	expect_logged('brush.terrain of feature "meadow"')
	check_equal(Fixtures.generator(self, settings, art.tiles).generate(), ERR_INVALID_PARAMETER)


func test_a_road_of_corners_is_painted_between_the_cells():
	var art := ChainArt.new(TileSet.TERRAIN_MODE_MATCH_CORNERS)
	var road := Fixtures.feature(
		"outdoors/road", {tile_set = art.tiles, brush = Fixtures.terrain_brush(1)}
	)
	var node := island({map_features = [road]})
	var shown := art.shown_by(node.get_painted_layers())
	var cells := node.get_map().get_feature_cells(&"road")
	check(cells.size() > 50)
	check(cells.all(func(cell): return art.bits[shown[cell]][3] == 1))
	check_equal(art.seams_in(shown), [])


func test_a_marked_tree_of_two_tiles_is_kept_whole():
	var tiles := Fixtures.tile_set()
	var source: TileSetAtlasSource = tiles.get_source(0)
	source.create_tile(Vector2i(3, 1))
	var level := Node2D.new()
	var ground := Fixtures.layer(level, tiles)
	var things := Fixtures.layer(level, tiles)
	for index in 100:
		ground.set_cell(Vector2i(index % 10, index / 10), 0, Fixtures.FLOOR)
	things.set_cell(Vector2i(4, 4), 0, Vector2i(3, 0))
	things.set_cell(Vector2i(4, 5), 0, Vector2i(3, 1))
	var marks: Dictionary[Vector2i, StringName] = {
		Vector2i(4, 5): &"tree", Vector2i(1, 1): &"meadow"
	}
	var node := island(
		{theme = Fixtures.theme({example = Fixtures.pack(level), example_marks = marks})}
	)
	var painted := Fixtures.tiles_of(node)
	var trees := node.get_map().get_feature_cells(&"tree")
	check(trees.size() > 20)
	for cell in trees:
		check(
			(
				[0, Vector2i(3, 1), 0] in painted[cell]
				and [0, Vector2i(3, 0), 0] in painted[cell + Vector2i.UP]
			)
		)
