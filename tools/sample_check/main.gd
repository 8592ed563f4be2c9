extends Node
## Prints the fingerprint of each case. In a browser, it then measures speed and plays the sample.
## `cargo xtask check-web` and `check-windows` run it on both sides, and fail if anything is logged.

const Cases := preload("cases.gd")
const Speed := preload("speed.gd")
const Tour := preload("tour.gd")

## It needs more than the 32 bits of a browser's pointers.
const SEED := 0x5EED_0000_0042

@onready var _speed: Speed = $Speed
@onready var _tour: Tour = $Tour


func _ready() -> void:
	var cases := Cases.all()
	for title: String in cases:
		var fingerprint := await _fingerprint(cases[title], false)
		if fingerprint != await _fingerprint(cases[title], true):
			push_error("generate_async() made another map than generate() for %s." % title)
		print("fingerprint %s %s" % [fingerprint, title])
	if OS.has_feature("web"):
		await _speed.measure()
		await _tour.play()
		print("done")
	else:
		get_tree().quit()


func _fingerprint(properties: Dictionary, is_async: bool) -> String:
	var generator := MapGenerator.new()
	generator.generate_on_ready = false
	generator.randomize_seed = false
	generator.seed = SEED
	# Drawing is slow without a GPU, and the tour does enough of it.
	generator.visible = false
	for property: String in properties:
		generator.set(property, properties[property])
		if generator.get(property) != properties[property]:
			push_error("MapGenerator did not take the property %s." % property)
	add_child(generator)
	if is_async:
		generator.generate_async()
		await generator.map_generation_completed
	else:
		generator.generate()
	generator.queue_free()
	return generator.get_map().get_fingerprint()
