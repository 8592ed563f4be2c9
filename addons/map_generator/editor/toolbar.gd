@tool
extends VBoxContainer
## The buttons and the status line at the top of a generator's inspector.

signal gallery_requested
signal flow_requested(flow: MapGenFlow)

const Baker := preload("baker.gd")
const Change := preload("change.gd")
const Examples := preload("examples.gd")
const FlowButtons := preload("flow/buttons.gd")
const Gallery := preload("gallery.gd")
const GridBaker := preload("grid_baker.gd")
const Presets := preload("presets.gd")
const SketchButton := preload("sketch_button.gd")
const TileBaker := preload("tile_baker.gd")

## Short enough to read out and to type.
const LARGEST_NEW_SEED := 999_999_999
## As in the library's `editor/preview_scene.rs`.
const MOST_TILES_PREVIEWED := 80_000
## About four lines.
const STATUS_HEIGHT := 92

var _backend: Node
var _generator: MapGenerator
var _tile_baker: TileBaker
var _grid_baker: GridBaker
## The generator may get a GridMap, or lose it, at any time.
var _baker: Baker:
	get:
		return (_grid_baker as Baker) if _backend.get_grid(_generator) else _tile_baker
var _examples: Examples
var _use_example := Button.new()
var _bake := Button.new()
var _clear := Button.new()
var _status := Label.new()


func _init(backend: Node, generator: MapGenerator) -> void:
	_backend = backend
	_generator = generator
	_tile_baker = TileBaker.new(backend, generator)
	_grid_baker = GridBaker.new(backend, generator)
	_examples = Examples.new(backend, generator)

	var presets := MenuButton.new()
	presets.flat = false
	presets.theme_type_variation = &"Button"
	for title: String in Presets.ALL:
		presets.get_popup().add_item(title)
	presets.get_popup().index_pressed.connect(_apply_preset)
	var new_seed := Button.new()
	new_seed.pressed.connect(_draw_seed)
	var seeds := Button.new()
	seeds.pressed.connect(gallery_requested.emit)
	_bake.pressed.connect(
		_run.bind(func() -> String: return _baker.bake(), "The map was not baked.")
	)
	_clear.pressed.connect(func() -> void: _baker.clear())

	var new_example := Button.new()
	new_example.pressed.connect(_run.bind(_examples.start_new, "No example was made."))
	_use_example.pressed.connect(_run.bind(_examples.use_painted_layers, "No example was made."))

	var row := _add_row()
	_add(row, new_seed, "New seed", "RandomNumberGenerator", "Sets seed to a random number.")
	_add(row, seeds, "Gallery", "FileThumbnail", "Shows the maps of many seeds to choose from.")
	row = _add_row()
	_add(row, presets, "Presets", "", "Replaces the layout settings with a ready-made style.")
	_add(row, _bake, "Bake", "Bake", "Writes this map into the scene, to edit by hand.")
	_add(row, _clear, "Clear", "Clear", "Empties the layers, and removes what Bake added.")
	row = _add_row()
	_add(row, _use_example, "Use as example", "", "Makes maps in the look of the painted layers.")
	_add(row, new_example, "New example", "", "Opens an outline to paint in your own tiles.")
	add_child(SketchButton.new(backend, generator))
	var flow_buttons := FlowButtons.new(backend, generator)
	flow_buttons.flow_requested.connect(flow_requested.emit)
	add_child(flow_buttons)
	_status.name = "Status"
	_status.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_status.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_status.size_flags_horizontal = SIZE_EXPAND_FILL
	_status.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	# A fixed height, or each new message would move the properties under the pointer.
	var box := ScrollContainer.new()
	box.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	box.custom_minimum_size.y = STATUS_HEIGHT * EditorInterface.get_editor_scale()
	box.add_child(_status)
	add_child(box)


func _process(_delta: float) -> void:
	if not is_instance_valid(_generator) or not _generator.is_inside_tree():
		return
	var report: Dictionary = _backend.get_report(_generator)
	_bake.disabled = not report.error.is_empty()
	_clear.disabled = not _baker.can_clear()
	(_use_example.get_parent() as Control).visible = _backend.get_grid(_generator) == null
	_use_example.disabled = not _examples.has_painted_layers()
	var text := _describe(report)
	if _status.text != text:
		_status.text = text
		var color := "error" if report.error else "warning" if report.warnings else "font"
		_status.add_theme_color_override("font_color", get_theme_color(color + "_color", "Editor"))


func _describe(report: Dictionary) -> String:
	var lines := PackedStringArray()
	if report.error:
		lines.append(report.error)
	elif _baker.is_baked():
		lines.append("Baked. Clear brings the preview back.")
	elif not _generator.preview:
		lines.append("The preview is off, under Debug.")
	elif report.metrics:
		lines.append(Gallery.describe(report.metrics).replace("\n", ", "))
		if _generator.map_width * _generator.map_height > MOST_TILES_PREVIEWED:
			lines.append("Far from the start, the preview may be a flat picture.")
		if _generator.randomize_seed:
			lines.append("The game will draw another seed.")
	return "\n".join(lines + _advise_on_tiles(report.error) + report.warnings)


## The next step, for someone who has just given a layer a TileSet.
func _advise_on_tiles(error: String) -> PackedStringArray:
	var layers: Array[TileMapLayer] = _backend.get_layers(_generator)
	var tiles: TileSet = layers[0].tile_set if layers else null
	var art := _generator.theme
	if tiles and not art and not Presets.is_shipped(tiles):
		return ["Paint a room and press Use as example, or pick tiles under Theme."]
	if (
		tiles
		and art
		and not art.example
		and art.tile_set
		and art.tile_set != tiles
		and "theme" in error
	):
		return ["The theme was made for another TileSet than the layer's. Make a new one."]
	return []


func _add_row() -> HBoxContainer:
	var row := HBoxContainer.new()
	add_child(row)
	return row


func _add(row: Node, button: Button, text: String, icon: String, tooltip: String) -> void:
	button.name = text
	button.text = text
	button.tooltip_text = tooltip
	button.size_flags_horizontal = SIZE_EXPAND_FILL
	if icon:
		button.icon = EditorInterface.get_editor_theme().get_icon(icon, "EditorIcons")
	row.add_child(button)


func _draw_seed() -> void:
	var new_seed := RandomNumberGenerator.new().randi_range(0, LARGEST_NEW_SEED)
	Change.apply("New Seed", _generator, {seed = new_seed})


func _apply_preset(index: int) -> void:
	Presets.apply(Presets.ALL.keys()[index], _generator, _backend)


## The action returns the text of its error, if there is one.
func _run(action: Callable, failure: String) -> void:
	var error: String = action.call()
	if error:
		push_error(failure + " " + error)
