extends "res://support/test_case.gd"
## The manual's examples run, and its links lead somewhere.

## Long enough for deferred signals, and for a first `_process` and `_physics_process`.
const FRAMES_PER_EXAMPLE := 5


## Each is the script of a scene's root, whose children are `MapGenerator` and `Player`.
func test_examples_run_without_errors() -> void:
	var fence := RegEx.create_from_string("(?ms)^( *)```gdscript\\n(.*?)^ *```")
	for page in _pages():
		var text := FileAccess.get_file_as_string(page)
		for block in fence.search_all(text):
			var place := "%s:%d" % [page.get_file(), text.left(block.get_start()).count("\n") + 1]
			# An error in the log names no page, so this line tells where it came from.
			print("Running ", place)
			var source := ("\n" + block.get_string(2)).replace("\n" + block.get_string(1), "\n")
			await _run_example(source, place)


func test_links_and_pictures_exist() -> void:
	var link := RegEx.create_from_string("\\]\\(([^):#]*)(?:#([^)]+))?\\)")
	var code := RegEx.create_from_string("(?s)```.*?```|`[^`\\n]*`")
	for page in _pages():
		for hit in link.search_all(code.sub(FileAccess.get_file_as_string(page), "", true)):
			var place := "%s links to %s" % [page.get_file(), hit.get_string().substr(1)]
			var target := page.get_base_dir().path_join(hit.get_string(1))
			check(FileAccess.file_exists(target) or DirAccess.dir_exists_absolute(target), place)
			if hit.get_string(2):
				check(hit.get_string(2) in _anchors(target if hit.get_string(1) else page), place)


func _run_example(source: String, place: String) -> void:
	var script := GDScript.new()
	script.source_code = source
	if not check_equal(script.reload(), OK, place + " must compile"):
		return
	var scene: Node = script.new()
	var generator := MapGenerator.new()
	generator.name = "MapGenerator"
	scene.add_child(generator)
	var player := CharacterBody2D.new()
	player.name = "Player"
	scene.add_child(player)

	add_child(scene)
	await physics_frames(FRAMES_PER_EXAMPLE)
	await until(func(): return not generator.is_generating(), 20.0)
	await physics_frames(FRAMES_PER_EXAMPLE)
	scene.queue_free()
	get_tree().paused = false
	await frames()


func _pages() -> Array[String]:
	var repository := ProjectSettings.globalize_path("res://").path_join("..").simplify_path()
	var pages: Array[String] = []
	for folder in ["", "docs", "addons/map_generator"]:
		for file in DirAccess.get_files_at(repository.path_join(folder)):
			if file.ends_with(".md"):
				pages.append(repository.path_join(folder).path_join(file))
	return pages


## The names that GitHub gives a page's headings.
func _anchors(page: String) -> Array:
	var headings := RegEx.create_from_string("(?m)^#+ (.*)")
	var punctuation := RegEx.create_from_string("[^\\w -]")
	return headings.search_all(FileAccess.get_file_as_string(page)).map(
		func(hit): return punctuation.sub(hit.get_string(1).to_lower(), "", true).replace(" ", "-")
	)
