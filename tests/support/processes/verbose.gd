extends SceneTree


func _init():
	var generator := MapGenerator.new()
	generator.seed = 9
	generator.verbose = true
	generator.generate()
	generator.free()
	quit()
