@tool
extends "res://support/waiting.gd"
## The base of every in-engine test.
##
## Each `test_*` method runs on a fresh instance in the tree, and may `await`. The instance and its
## children are freed afterwards. A test fails if it makes no check, leaves a node outside the tree,
## or logs an error or a warning that it did not announce with `expect_logged`.

const LONGEST_VALUE_SHOWN := 400
const NEW_PROCESS_SECONDS := 50

var checks_made := 0
var test_has_ended := false


## Prints a line for the judge.
static func mark(kind: String, text := "") -> void:
	print("@@test %s %s" % [kind, text.replace("\n", "\\n")])


## Called by the suite, which watches `test_has_ended` so that it can give up on a test.
func start_test(method: String) -> void:
	await call(method)
	test_has_ended = true


func check(condition: Variant, message := "") -> bool:
	return _record(true if condition else false, "check failed", message)


## Values of different types are unequal, except int and float, and String and StringName.
func check_equal(actual: Variant, expected: Variant, message := "") -> bool:
	if _are_comparable(actual, expected) and actual == expected:
		return _record(true, "", message)
	return _record(false, "got %s, expected %s" % [_show(actual), _show(expected)], message)


## Waits until the condition holds, trying it once a frame. It counts as a check.
func until(condition: Callable, seconds := 5.0) -> bool:
	# After an await, the stack no longer holds the caller.
	var place := _caller()
	var deadline := Time.get_ticks_msec() + int(seconds * slowness() * 1000)
	checks_made += 1
	while not condition.call():
		if Time.get_ticks_msec() >= deadline:
			mark("fail", "%sstill false after %s s" % [place, seconds])
			return false
		await get_tree().process_frame
	return true


## This test must log an error or a warning that contains the text, once or more. It counts as a
## check. Script errors and Rust panics cannot be expected.
func expect_logged(text: String) -> void:
	if check(not text.is_empty(), "an empty text would excuse every error"):
		mark("expect", text)


## Runs a script that extends SceneTree in a second, headless engine, where the arguments are
## `OS.get_cmdline_user_args()`. Returns {code, output}. What it logs is only in `output`.
## `engine_args` come last among the engine's own, so they can name another `--path`.
func run_in_new_process(script_path: String, args := [], engine_args := []) -> Dictionary:
	var project := ProjectSettings.globalize_path("res://")
	var command := ["--headless", "--no-header", "--path", project, "--script", script_path]
	command += engine_args + ["--"]
	var process := OS.execute_with_pipe(OS.get_executable_path(), command + args.map(str), false)
	if process.is_empty():
		_record(false, "cannot start a second engine", script_path)
		return {"code": -1, "output": ""}
	var deadline := Time.get_ticks_msec() + NEW_PROCESS_SECONDS * slowness() * 1000
	var printed := PackedByteArray()
	var logged := PackedByteArray()
	var is_running := true
	while is_running and Time.get_ticks_msec() < deadline:
		OS.delay_msec(5)
		is_running = OS.is_process_running(process.pid)
		printed.append_array(_drain(process.stdio))
		logged.append_array(_drain(process.stderr))
	var output := (printed + logged).get_string_from_utf8()
	if is_running:
		OS.kill(process.pid)
		_record(false, "timed out, having printed " + _show(output), script_path)
	return {"code": -1 if is_running else OS.get_process_exit_code(process.pid), "output": output}


func _record(passed: bool, problem: String, message: String) -> bool:
	checks_made += 1
	if not passed:
		mark("fail", _caller() + (message + ": " if message else "") + problem)
	return passed


## "file:line: " for each frame of the stack that belongs to the test, outermost first.
static func _caller() -> String:
	var places := ""
	for frame: Dictionary in get_stack():
		if (
			frame.source
			not in ["res://support/test_case.gd", "res://support/suite.gd", "res://run.gd"]
		):
			places = "%s:%d: %s" % [frame.source.replace("res://", "tests/"), frame.line, places]
	return places


## `==` is a script error for most pairs of different types.
static func _are_comparable(a: Variant, b: Variant) -> bool:
	for kin: Array in [
		[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME], [TYPE_NIL, TYPE_OBJECT]
	]:
		if typeof(a) in kin and typeof(b) in kin:
			return true
	return typeof(a) == typeof(b)


static func _show(value: Variant) -> String:
	var text := str(value)
	if text.length() > LONGEST_VALUE_SHOWN:
		text = text.left(LONGEST_VALUE_SHOWN) + "..."
	return "%s (%s)" % [text, type_string(typeof(value))]


static func _drain(pipe: FileAccess) -> PackedByteArray:
	var bytes := PackedByteArray()
	var chunk := pipe.get_buffer(4096)
	while not chunk.is_empty():
		bytes.append_array(chunk)
		chunk = pipe.get_buffer(4096)
	return bytes
