@tool
extends "res://support/editor_case.gd"
## The jumper's picture in the inspector.


func test_the_inspector_says_how_far_the_jump_goes_or_why_it_cannot():
	await open(level({side_view = MapGenJumper.new()}))
	EditorInterface.edit_resource(generator.side_view)
	await frames(3)
	check("2.9 cells high and 5.0 far" in control("Summary").text, control("Summary").text)
	check("2 up" in control("Summary").text, control("Summary").text)
	generator.side_view.jump_speed = 100.0
	await until(func(): return "climbs_ladders" in control("Summary").text)
	await settle()
