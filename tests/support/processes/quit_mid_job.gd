extends SceneTree
## Quits once generate_async() has got as far as the argument says.


func _initialize():
	var ratio := float(OS.get_cmdline_user_args()[0])
	var generator := MapGenerator.new()
	generator.algorithm = MapGenerator.ALGORITHM_CAVES
	generator.map_width = 2000 if ratio == 0.0 else 100
	generator.map_height = generator.map_width
	root.add_child(generator)
	generator.generate_async()
	var progress := 0.0
	while progress < ratio:
		progress = await generator.map_generation_progressed
	print("quitting")
	quit()
