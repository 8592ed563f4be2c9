extends "res://support/test_case.gd"
## The manual's examples run, and its links lead somewhere.

const Manual := preload("res://support/manual.gd")

## Long enough for deferred signals, and for a first `_process` and `_physics_process`.
const FRAMES_PER_EXAMPLE := 5


## Each is a sketch, or the script of a scene's root.
func test_examples_run_without_errors() -> void:
	for page in _pages():
		for example in Manual.examples(page):
			# An error in the log names no page, so this line tells where it came from.
			print("Running ", example.place)
			var script := GDScript.new()
			script.source_code = example.source
			if not check_equal(script.reload(), OK, example.place + " must compile"):
				continue
			if script.get_instance_base_type() == "MapGenSketch":
				_run_sketch(script.new(), example.place)
			else:
				await _run_scene(Manual.scene(script))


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


func test_every_page_is_in_its_index() -> void:
	for page in _pages():
		if "/docs/" in page and page.get_file() not in ["README.md", "architecture.md"]:
			var index := FileAccess.get_file_as_string(page.get_base_dir().path_join("README.md"))
			check("(%s)" % page.get_file() in index, page)


func test_the_csharp_example_is_the_one_that_the_workflow_runs() -> void:
	var read := func(path): return FileAccess.get_file_as_string(Manual.repository() + path)
	var source: String = read.call("/tools/csharp_project/Level.cs")
	check(source and source in read.call("/docs/csharp.md"))


func test_the_guides_key_opens_its_lock_and_its_stairs_lead_on() -> void:
	var keys := Manual.Fixtures.rule({rule_name = "key", placement = MapGenSpawnRule.PLACE_KEY})
	var script := Manual.Fixtures.script(Manual.source("keys-and-stairs.md", "Add keys and stairs"))
	var scene := Manual.scene(script, {lock_count = 2, spawn_rules = [keys]})
	add_child(scene)
	await physics_frames(2)
	var map: GeneratedMap = scene.generator.get_map()
	for lock in map.get_locks():
		check_equal(map.find_path(map.get_start(), map.get_exit()).size(), 0)
		scene.player.global_position = scene.generator.cell_to_global(lock.key_cell)
		await physics_frames(2)
	check(map.find_path(map.get_start(), map.get_exit()))
	check_equal(map.get_spawns(), [])

	scene.player.global_position = scene.generator.cell_to_global(map.get_exit())
	await physics_frames(2)
	check_equal(scene.generator.depth, 1)
	var start: Vector2i = scene.generator.get_map().get_start()
	check_equal(scene.generator.global_to_cell(scene.player.global_position), start)


func _run_sketch(sketch: MapGenSketch, place: String) -> void:
	var settings := {sketch = sketch}
	check_equal(Manual.Fixtures.generator(self, settings).generate(), OK, place)


func _run_scene(scene: Node) -> void:
	var generator: MapGenerator = scene.get_node("MapGenerator")
	if scene is Node3D:
		generator.add_child(GridMap.new())
	add_child(scene)
	await physics_frames(FRAMES_PER_EXAMPLE)
	await until(func(): return not generator.is_generating(), 20.0)
	await physics_frames(FRAMES_PER_EXAMPLE)
	scene.queue_free()
	get_tree().paused = false
	await frames()


func _pages() -> Array[String]:
	var repository := Manual.repository()
	var pages: Array[String] = []
	for folder in ["", "docs", "docs/reference", "addons/map_generator"]:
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
