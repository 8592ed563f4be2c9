@tool
extends Node
## The ways of waiting that tests and benchmarks share.


func frames(count := 1) -> void:
	for frame in count:
		await get_tree().process_frame


## Returns once `count` whole physics steps have run.
func physics_frames(count := 1) -> void:
	# The signal comes before its step, so one more shows that the last step is over.
	for frame in count + 1:
		await get_tree().physics_frame
