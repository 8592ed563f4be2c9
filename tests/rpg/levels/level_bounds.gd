extends TileMapLayer
## Keeps the camera within this layer's tiles.


func _ready() -> void:
	var used := get_used_rect()
	var size := tile_set.tile_size
	get_tree().call_group("camera", "set_bounds", Rect2i(used.position * size, used.size * size))
