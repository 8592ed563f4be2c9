extends SceneTree
## Runs `cases/test_*.gd`. Start it with `cargo xtask test`, which judges the output.

const Suite := preload("res://support/suite.gd")


func _initialize() -> void:
	await process_frame
	await Suite.run(root, "res://cases", "".join(OS.get_cmdline_user_args()))
	quit()
