extends "res://support/waiting.gd"
## The base of every in-engine benchmark. Each `bench_*` method runs on a fresh instance in the
## tree, and may `await`.

var misses := 0


## The median time of a synchronous call, in milliseconds.
func median_ms(work: Callable, repeats := 9) -> float:
	var times: Array[float] = []
	for repeat in repeats:
		var start := Time.get_ticks_usec()
		work.call()
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	return median(times)


func median(values: Array[float]) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return (sorted[(sorted.size() - 1) >> 1] + sorted[sorted.size() >> 1]) / 2.0


## Prints one row of the table. A row without a target is only a measurement.
func report(title: String, value: float, unit: String, target_text := "", met := true) -> void:
	var verdict := "MISSED" if not met else "met" if target_text else ""
	var row := "  %-56s %10.2f %-6s %-18s %s" % [title, value, unit, target_text, verdict]
	print(row.strip_edges(false))
	if not met:
		misses += 1
