extends SceneTree
## Runs the scene that the argument names for a few frames, and prints how many tiles it has.


func _initialize() -> void:
	root.add_child(load(OS.get_cmdline_user_args()[0]).instantiate())
	for frame in 3:
		await process_frame
	var count := 0
	for layer in root.find_children("*", "TileMapLayer", true, false):
		count += layer.get_used_cells().size()
	print(count, " tiles")
	quit()
