extends SceneTree
## Prints the fingerprint of the default map, made with `generate_async()`.


func _initialize() -> void:
	var generator := MapGenerator.new()
	generator.generate_async()
	await generator.request_ended
	print(generator.get_map().get_fingerprint())
	await process_frame
	generator.free()
	quit()
