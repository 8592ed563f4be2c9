@tool
extends Node
## The ways of waiting that tests and benchmarks share.


## How many times as long as usual a wait may take. `cargo xtask check-windows` sets it.
static func slowness() -> int:
	return maxi(1, OS.get_environment("MAP_GENERATOR_SLOWNESS").to_int())


func frames(count := 1) -> void:
	for frame in count:
		await get_tree().process_frame


## Returns once `count` whole physics steps have run.
func physics_frames(count := 1) -> void:
	# The signal comes before its step, so one more shows that the last step is over.
	for frame in count + 1:
		await get_tree().physics_frame
