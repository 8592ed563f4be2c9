@tool
extends EditorInspectorPlugin
## Adds the generator's buttons, the overlay's and the flow's button, the prefab's text box, the
## theme's example, the brush's pickers, a spawn table's odds and a jumper's arc to the inspector.

signal gallery_requested(generator: MapGenerator)
signal flow_requested(flow: MapGenFlow)
signal example_requested(theme: MapGenTheme)

const AtlasPicker := preload("atlas_picker.gd")
const BrushChoice := preload("brush_choice.gd")
const BrushTiles := preload("brush_tiles.gd")
const CellsEditor := preload("cells_editor.gd")
const ExampleButton := preload("example/button.gd")
const ExampleEditor := preload("example/editor.gd")
const FurnishButton := preload("example/furnish_button.gd")
const ItemPicker := preload("item_picker.gd")
const JumpPreview := preload("jump_preview.gd")
const SpawnOdds := preload("spawn_odds.gd")
const Toolbar := preload("toolbar.gd")

## For each brush mode, the property that becomes a list of names. It sets the other ids as well.
const CHOICES: Array[String] = ["source_id", "terrain", "scene_id", "terrain"]
const CHOICE_LABELS: Array[String] = ["Atlas", "Terrain", "Scene", "Terrain"]

var backend: Node

## The flows that have opened their panel since the inspector turned to its object.
var _opened_flows: Array[int] = []


func _init() -> void:
	EditorInterface.get_inspector().edited_object_changed.connect(_forget_flows)


func _can_handle(object: Object) -> bool:
	return (
		object is MapGenerator
		or object is MapGenOverlay
		or object is MapGenBrush
		or object is MapGenPrefab
		or object is MapGenFlow
		or object is MapGenTheme
		or object is MapGenSpawnRule
		or object is MapGenJumper
	)


func _parse_begin(object: Object) -> void:
	if object is MapGenerator:
		var toolbar := Toolbar.new(backend, object)
		toolbar.gallery_requested.connect(gallery_requested.emit.bind(object))
		toolbar.flow_requested.connect(flow_requested.emit)
		add_custom_control(toolbar)
		var check := ExampleButton.new(backend, object)
		check.example_requested.connect(example_requested.emit)
		add_custom_control(check)
		add_custom_control(FurnishButton.new(backend, object))
	elif object is MapGenFlow:
		var edit := Button.new()
		edit.name = "Edit as a graph"
		edit.text = edit.name
		edit.pressed.connect(flow_requested.emit.bind(object))
		add_custom_control(edit)
		_open_once.call_deferred(object)
	elif object is MapGenJumper:
		add_custom_control(JumpPreview.new(backend, object))
	elif object is MapGenOverlay:
		var play := Button.new()
		play.name = "Replay generation"
		play.text = play.name
		play.icon = EditorInterface.get_editor_theme().get_icon("Play", "EditorIcons")
		play.pressed.connect((object as MapGenOverlay).play)
		add_custom_control(play)
	elif object is MapGenBrush and object.mode < MapGenBrush.MODE_MESH:
		_add_hint_for(BrushTiles.new(backend, object))


func _parse_property(
	object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_wide: bool
) -> bool:
	if object is MapGenBrush and property == "items":
		add_property_editor(property, ItemPicker.new(BrushTiles.new(backend, object)))
		return true
	var shows_example: bool = object is MapGenTheme and property == "example" and object.example
	if shows_example and not backend.is_built_in_3d(object.example):
		var editor := ExampleEditor.new(backend, object, true)
		editor.enlarge_requested.connect(example_requested.emit.bind(object))
		add_property_editor(property, editor, true)
	if object is MapGenSpawnRule and property == "entries":
		add_custom_control(SpawnOdds.new(object))
	if object is MapGenPrefab and property == "cells":
		add_property_editor(property, CellsEditor.new())
		return true
	var brush := object as MapGenBrush
	if not brush or brush.mode < 0 or brush.mode >= CHOICES.size():
		return false
	var tiles := BrushTiles.new(backend, brush)
	var is_picked := property in CHOICES + ["terrain_set", "atlas_coords", "side_coords"]
	if not is_picked or not tiles.tile_set():
		return false
	if property == CHOICES[brush.mode]:
		add_property_editor(property, BrushChoice.new(tiles), false, CHOICE_LABELS[brush.mode])
	elif property == "atlas_coords":
		add_property_editor(property, AtlasPicker.new(tiles), false, "Tiles")
	elif property == "side_coords" and tiles.has_side_tiles():
		add_property_editor(property, AtlasPicker.new(tiles), false, "Side Tiles")
	return true


func _add_hint_for(tiles: BrushTiles) -> void:
	var hint := Label.new()
	hint.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	if tiles.is_for_a_grid():
		hint.text = "For a GridMap, set the mode to Mesh or Mesh Edge."
	elif not tiles.tile_set():
		hint.text = "To pick tiles by sight, give the theme a TileSet, or open it from a generator."
	hint.visible = not hint.text.is_empty()
	add_custom_control(hint)


## The inspector is rebuilt after many an edit, which must not bring the panel back each time.
func _open_once(flow: MapGenFlow) -> void:
	if flow.get_instance_id() not in _opened_flows:
		_opened_flows.append(flow.get_instance_id())
		flow_requested.emit(flow)


func _forget_flows() -> void:
	_opened_flows.clear()
