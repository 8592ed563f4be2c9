extends Node2D
## Every algorithm, with its settings on sliders.

## The least value, the greatest and the step of each slider.
const SLIDERS: Dictionary[String, Array] = {
	"map_width": [24, 200, 1],
	"map_height": [24, 200, 1],
	"body_size": [1, 5, 1],
	"max_rooms": [1, 200, 1],
	"room_min_size": [3, 20, 1],
	"room_max_size": [3, 20, 1],
	"corridor_style": [0, 1, 1],
	"corridor_width": [1, 5, 1],
	"loop_ratio": [0, 1, 0.05],
	"grid_branching": [0, 1, 0.05],
	"cave_fill": [0.3, 0.6, 0.01],
	"cave_smoothing": [0, 10, 1],
	"coverage": [0.1, 0.8, 0.01],
	"growth_chance": [0, 1, 0.05],
	"land_scale": [8, 128, 1],
	"lock_count": [0, 5, 1],
	"secret_doors": [0, 8, 1],
}
const LAYERS: Array[String] = [
	"show_rooms", "show_links", "show_main_path", "show_steps", "show_locks"
]

## By algorithm. They repeat if there are more algorithms.
@export var themes: Array[MapGenTheme] = []
## A theme that learns its look from a painted room.
@export var example_theme: MapGenTheme
## Each gets a switch.
@export var features: Array[MapGenFeature] = []

@onready var _generator: MapGenerator = $MapGenerator
@onready var _overlay: MapGenOverlay = $MapGenerator/Overlay
@onready var _camera: MapCamera = $Camera
@onready var _step: HSlider = %Step


func _ready() -> void:
	for property: Dictionary in _generator.get_property_list():
		if property.name == "algorithm":
			for title: String in property.hint_string.split(","):
				%Algorithm.add_item(title.get_slice(":", 0))
	%Algorithm.select(_generator.algorithm)
	for property: String in SLIDERS:
		var row := SettingRow.new(_generator, property, SLIDERS[property])
		row.changed.connect(_on_setting_changed.bind(property))
		%Settings.add_child(row)
	var island := _add_switch(%Settings, "island", _generator.island)
	island.toggled.connect(_on_island_toggled)
	for property: String in LAYERS:
		var switch := _add_switch(%Layers, property.trim_prefix("show_"), _overlay.get(property))
		switch.toggled.connect(func(is_on: bool) -> void: _overlay.set(property, is_on))
	for feature: MapGenFeature in features:
		var is_used := feature in _generator.map_features
		_add_switch(%Features, feature.feature_name, is_used).pressed.connect(_on_features_changed)
	_on_algorithm_selected(_generator.algorithm)


func _process(_delta: float) -> void:
	_step.set_value_no_signal(_overlay.step if _overlay.step >= 0 else int(_step.max_value))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("regenerate"):
		_reseed()
	elif event.is_action_pressed("replay"):
		_replay()


func _add_switch(parent: Control, title: String, is_on: bool) -> Button:
	var switch := Button.new()
	switch.name = title
	switch.text = title.capitalize()
	switch.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	switch.toggle_mode = true
	switch.button_pressed = is_on
	parent.add_child(switch)
	return switch


func _generate() -> void:
	# build() makes the data alone, so the two times show what the tiles cost.
	var started := Time.get_ticks_usec()
	var map := _generator.build()
	var built := Time.get_ticks_usec()
	if map == null or _generator.generate() != OK:
		%Report.text = _generator.get_last_error()
		return
	var times := [(built - started) / 1000.0, (Time.get_ticks_usec() - built) / 1000.0]
	%Report.text = "Seed %d: %d rooms\n" % [map.get_seed(), map.get_rooms().size()]
	%Report.text += "Built in %.2f ms, %.1f ms with tiles\n" % times
	%Report.text += "\n".join(map.get_warnings())
	_step.max_value = _overlay.get_step_count()
	_overlay.step = -1
	var corner := _generator.cell_to_global(map.get_size())
	_camera.frame(Rect2(Vector2.ZERO, corner), $Ui/Panel.size.x)


func _reseed() -> void:
	_generator.seed = randi() % 100_000
	_generate()


func _replay() -> void:
	_overlay.play()


func _on_algorithm_selected(algorithm: int) -> void:
	_generator.algorithm = algorithm
	_generator.theme = (
		example_theme if %Example.button_pressed else themes[algorithm % themes.size()]
	)
	# The generator hides from the inspector what an algorithm does not use. Do the same here.
	for property: Dictionary in _generator.get_property_list():
		if property.name in SLIDERS or property.name == "island":
			%Settings.get_node(property.name).visible = property.usage & PROPERTY_USAGE_EDITOR != 0
	_generate()


func _on_example_toggled(_is_on: bool) -> void:
	_on_algorithm_selected(_generator.algorithm)


func _on_island_toggled(is_on: bool) -> void:
	_generator.island = is_on
	_generate()


func _on_features_changed() -> void:
	_generator.map_features.clear()
	for index: int in features.size():
		if %Features.get_child(index).button_pressed:
			# Lava and chasms are on only half of the maps as they come.
			var feature: MapGenFeature = features[index].duplicate()
			feature.chance = 1.0
			_generator.map_features.append(feature)
	_generate()


## The two room sizes push each other along, since a minimum above the maximum is an error.
func _on_setting_changed(property: String) -> void:
	if _generator.room_min_size <= _generator.room_max_size:
		_generate()
	elif property == "room_min_size":
		%Settings/room_max_size.slider.value = _generator.room_min_size
	else:
		%Settings/room_min_size.slider.value = _generator.room_max_size


func _on_step_changed(value: float) -> void:
	_overlay.step = int(value) if value < _step.max_value else -1
