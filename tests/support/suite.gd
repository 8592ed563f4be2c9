@tool
extends RefCounted
## Runs a folder of tests, and prints the marker lines that `rust/xtask/src/judge` reads.

const Discovery := preload("res://support/discovery.gd")
const TestCase := preload("res://support/test_case.gd")

const TIME_LIMIT_SECONDS := 60


static func run(parent: Node, folder: String, filter: String) -> void:
	var tree := parent.get_tree()
	for test in Discovery.find(folder, "test_", filter):
		TestCase.mark("begin", test.name)
		var orphans_before := _count_orphans()
		await _run_test(parent, test.path, test.method)
		tree.paused = false
		Engine.time_scale = 1.0
		# Queued frees and deferred calls belong to the test that made them.
		await tree.process_frame
		await tree.process_frame
		var orphans := _count_orphans() - orphans_before
		if orphans > 0:
			TestCase.mark("fail", "leaked %d node(s) outside the tree" % orphans)
		TestCase.mark("end")
	TestCase.mark("done")


static func _run_test(parent: Node, path: String, method: String) -> void:
	var test := _instantiate(path, method)
	if test == null:
		return
	parent.add_child(test)
	var deadline := Time.get_ticks_msec() + TIME_LIMIT_SECONDS * TestCase.slowness() * 1000
	test.start_test(method)
	while not test.test_has_ended and Time.get_ticks_msec() < deadline:
		await parent.get_tree().process_frame
	if not test.test_has_ended:
		TestCase.mark("fail", "timed out after %d s" % TIME_LIMIT_SECONDS)
	elif test.checks_made == 0:
		TestCase.mark("fail", "made no check")
	test.queue_free()


static func _instantiate(path: String, method: String) -> TestCase:
	var script := load(path) as GDScript
	if script == null or not script.can_instantiate():
		var hint := ", or lacks @tool" if Engine.is_editor_hint() else ""
		TestCase.mark("fail", "%s does not parse%s" % [path, hint])
		return null
	if method.is_empty():
		TestCase.mark("fail", "%s has no test_ method" % path)
		return null
	var test: Object = script.new()
	if test is not TestCase:
		TestCase.mark("fail", "%s does not extend test_case.gd" % path)
	return test as TestCase


static func _count_orphans() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))
