@tool
extends "res://support/editor_case.gd"
## Reads the pages that F1 shows.

const MANIFEST := "res://addons/map_generator/map_generator.gdextension"
const LACK := "There is currently no description"


func classes() -> Array:
	return Array(ClassDB.get_class_list()).filter(
		func(title):
			var is_ours: bool = ClassDB.class_get_api_type(title) == ClassDB.API_EXTENSION
			return is_ours and title != "MapGenEditorPlugin"
	)


func page_of(title: String) -> String:
	var editor := EditorInterface.get_script_editor()
	editor.goto_help("class_name:" + title)
	await frames(2)
	var shown := controls("EditorHelp", editor).filter(func(help): return help.visible)
	var page: RichTextLabel = controls("RichTextLabel", shown[0])[0]
	await until(page.is_finished)
	return page.get_parsed_text()


func test_every_class_and_member_has_help():
	check(classes().size() >= 15)
	for title in classes():
		var page := await page_of(title)
		var lacks := page.find(LACK)
		check(lacks < 0, "%s: %s" % [title, page.substr(lacks - 120, 200)])
		var members: Array = (
			[]
			+ (
				ClassDB.class_get_signal_list(title, true)
				+ ClassDB.class_get_method_list(title, true)
			)
		)
		for property in ClassDB.class_get_property_list(title, true):
			members += [] if property.usage & PROPERTY_USAGE_GROUP else [property]
		# The editor lists no method whose name begins with an underscore.
		for member in members.filter(func(it): return not it.name.begins_with("_")):
			check(member.name in page, "%s.%s is listed" % [title, member.name])
		var markup := RegEx.create_from_string("\\[(member|method|signal|constant|code) ?|`")
		check_equal(markup.search(page), null, title + " shows markup")


func test_a_lack_of_help_would_be_noticed():
	EditorInterface.get_script_editor().update_docs_from_script(Fixtures)
	check(LACK in await page_of('"support/fixtures.gd"'))


func test_every_class_has_an_icon():
	var manifest := ConfigFile.new()
	manifest.load(MANIFEST)
	for title in classes():
		var path := MANIFEST.get_base_dir().path_join(manifest.get_value("icons", title, ""))
		check(ResourceLoader.exists(path, "Texture2D"), title)
