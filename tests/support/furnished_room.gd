@tool
extends RefCounted
## A room that is furnished by hand, with tiles and with nodes.

const DrawnLevels := preload("res://support/drawn_levels.gd")
const Fixtures := preload("res://support/fixtures.gd")

const CHEST := """extends StaticBody2D
@export var gold := 0
var spawn: GeneratedSpawn
func _ready():
	spawn = MapGenerator.spawn_of(self)
"""
## Shelves line the top wall. "TU" is a table between two chairs, and "X" a crate.
const FURNITURE := [
	"",
	" SSSSSSSSSS",
	"",
	"",
	"    cTUc",
	"",
	"",
	"",
	" X",
]


static func scene(is_furnished := true) -> PackedScene:
	var root := Node2D.new()
	root.name = "Den"
	var tiles := DrawnLevels.tile_set(".#STUcX", "#STUX")
	var floor_rows := []
	var wall_rows := []
	for y in 10:
		floor_rows.append(".".repeat(12))
		wall_rows.append("#".repeat(12) if y % 9 == 0 else "#" + " ".repeat(10) + "#")
	DrawnLevels.paint(Fixtures.layer(root, tiles), floor_rows).name = "First"
	DrawnLevels.paint(Fixtures.layer(root, tiles), wall_rows).name = "Second"
	if is_furnished:
		var layer := DrawnLevels.paint(Fixtures.layer(root, tiles), FURNITURE)
		Fixtures.with(layer, {name = "Things", y_sort_enabled = true, modulate = Color.GRAY})
		root.add_child(_chest())
		root.add_child(_sprite({name = "Candle", position = Vector2(85, 69)}))
		root.add_child(_sprite({name = "Player", position = Vector2(56, 104)}))
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var packed := PackedScene.new()
	packed.pack(root)
	root.free()
	return packed


static func kind(properties := {}) -> MapGenRoomKind:
	return Fixtures.with(MapGenRoomKind.new(), properties.merged({role = "den", example = scene()}))


## In the bottom right corner, and two pixels right of its cell's middle.
static func _chest() -> Node2D:
	var chest := StaticBody2D.new()
	chest.set_script(Fixtures.script(CHEST))
	chest.add_to_group("loot", true)
	var box := Fixtures.with(RectangleShape2D.new(), {size = Vector2(12, 12)}) as Shape2D
	chest.add_child(Fixtures.with(CollisionShape2D.new(), {name = "Shape", shape = box}))
	chest.add_child(_sprite({name = "Sprite"}))
	return Fixtures.with(chest, {name = "Chest", position = Vector2(170, 136), gold = 7})


static func _sprite(properties: Dictionary) -> Sprite2D:
	var texture := ImageTexture.create_from_image(Image.create(8, 8, false, Image.FORMAT_RGBA8))
	return Fixtures.with(Sprite2D.new(), properties.merged({texture = texture}))
