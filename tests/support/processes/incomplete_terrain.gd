extends SceneTree

const Make := preload("res://support/fixtures.gd")


func _initialize():
	var tiles := Make.terrain_tile_set([28, 124, 112, 31, 255, 241, 7, 199, 193])
	var generator := Make.generator(root, {randomize_seed = true, max_rooms = 2}, tiles)
	for lap in 3:
		generator.generate()
	quit()
