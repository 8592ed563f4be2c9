@tool
extends Button
## Leads from a generator to the reading of its example, and warns if that is in doubt.

signal example_requested(theme: MapGenTheme)

var _backend: Node
var _generator: MapGenerator
## The theme that the button opens.
var _target: MapGenTheme


func _init(backend: Node, generator: MapGenerator) -> void:
	_backend = backend
	_generator = generator
	name = "Check the example"
	text = name
	tooltip_text = "Shows what each cell of the example was read as, and lets you correct it."
	visible = false
	pressed.connect(func() -> void: example_requested.emit(_target))


func _process(_delta: float) -> void:
	if not is_instance_valid(_generator):
		return
	var themes := _themes_with_examples()
	var in_doubt := themes.filter(_is_in_doubt)
	visible = not themes.is_empty()
	if visible:
		_target = in_doubt[0] if in_doubt else themes[0]
		icon = get_theme_icon("NodeWarning" if in_doubt else "Search", "EditorIcons")


func _themes_with_examples() -> Array[MapGenTheme]:
	var themes: Array[MapGenTheme] = [_generator.theme]
	for zone: MapGenZone in _generator.zones.filter(is_instance_valid):
		themes.append(zone.theme)
	var is_painted := func(look: MapGenTheme) -> bool:
		return look and look.example and not _backend.is_built_in_3d(look.example)
	return themes.filter(is_painted)


func _is_in_doubt(look: MapGenTheme) -> bool:
	var status: Dictionary = _backend.get_example_status(look)
	return status.error or status.doubt
