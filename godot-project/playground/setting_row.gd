class_name SettingRow
extends HBoxContainer
## A slider for one number property of an object.

signal changed

var slider := HSlider.new()

var _target: Object
var _figure := Label.new()


func _init(target: Object, property: String, limits: Array) -> void:
	_target = target
	name = property

	var title := Label.new()
	title.text = property
	title.theme_type_variation = &"Note"
	title.custom_minimum_size.x = 124
	add_child(title)

	slider.min_value = limits[0]
	slider.max_value = limits[1]
	slider.step = limits[2]
	slider.value = target.get(property)
	slider.size_flags_horizontal = SIZE_EXPAND_FILL
	slider.size_flags_vertical = SIZE_SHRINK_CENTER
	slider.value_changed.connect(_on_value_changed)
	add_child(slider)

	_figure.text = str(target.get(property))
	_figure.custom_minimum_size.x = 40
	_figure.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	add_child(_figure)


func _on_value_changed(value: float) -> void:
	_target.set(name, type_convert(value, typeof(_target.get(name))))
	_figure.text = str(_target.get(name))
	changed.emit()
