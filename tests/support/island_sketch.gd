@tool
extends MapGenSketch
## Land from noise, with features that the generator only knows by name.


func _draw(size: Vector2i, rng: RandomNumberGenerator) -> void:
	var noise := FastNoiseLite.new()
	noise.seed = rng.randi()
	noise.frequency = 3.0 / size.x
	for y in range(1, size.y - 1):
		for x in range(1, size.x - 1):
			var cell := Vector2i(x, y)
			var from_middle := (Vector2(cell) / Vector2(size) * 2.0 - Vector2.ONE).length()
			var height := 0.65 + 0.4 * noise.get_noise_2dv(cell) - from_middle
			if height < 0.0:
				set_feature(cell, &"sea")
			elif height < 0.1:
				set_feature(cell, &"beach")
			else:
				set_cell(cell, FLOOR)
