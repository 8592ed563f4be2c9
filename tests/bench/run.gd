extends SceneTree
## Runs `bench/bench_*.gd`. Start it with `cargo xtask bench`.

const BenchCase := preload("res://support/bench_case.gd")
const Discovery := preload("res://support/discovery.gd")


func _initialize() -> void:
	await process_frame
	print("%s, %d threads" % [OS.get_processor_name(), OS.get_processor_count()])
	var benches := Discovery.find("res://bench", "bench_", "".join(OS.get_cmdline_user_args()))
	var misses := 0
	for bench in benches:
		print("\n", bench.name)
		misses += await _run(bench.path, bench.method)
	print("\n%d in-engine benchmark(s) ran, %d target(s) missed" % [benches.size(), misses])
	quit()


## A function of its own, so that a script error ends one benchmark and still lets the run quit.
func _run(path: String, method: String) -> int:
	var bench: BenchCase = load(path).new()
	root.add_child(bench)
	await bench.call(method)
	var misses := bench.misses
	bench.queue_free()
	await process_frame
	await process_frame
	return misses
