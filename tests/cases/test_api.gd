extends "res://support/test_case.gd"
## Holds the public API to `fixtures/api.txt`. A released line changes only with the changelog.

const Fixtures := preload("res://support/fixtures.gd")
const RECORD := "res://fixtures/api.txt"


func typed(info: Dictionary) -> String:
	if info.class_name:
		return info.class_name
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if info.hint == PROPERTY_HINT_ARRAY_TYPE:
		return "Array[%s]" % info.hint_string
	return type_string(info.type)


## Godot 4.4 prints fewer digits of a colour than later versions.
func written(value: Variant) -> String:
	return 'Color("%s")' % value.to_html() if value is Color else var_to_str(value)


func signature(info: Dictionary) -> String:
	var args: Array = info.args.map(func(arg): return "%s: %s" % [arg.name, typed(arg)])
	var first_default: int = args.size() - info.default_args.size()
	for index in range(first_default, args.size()):
		args[index] += " = " + written(info.default_args[index - first_default])
	return "%s(%s)" % [info.name, ", ".join(args)]


func members_of(title: String) -> Array:
	var lines := ["extends " + ClassDB.get_parent_class(title)]
	for constant in ClassDB.class_get_integer_constant_list(title, true):
		var value := ClassDB.class_get_integer_constant(title, constant)
		lines.append("const %s = %d" % [constant, value])
	for enum_name in ClassDB.class_get_enum_list(title, true):
		var keyword := "flags" if ClassDB.is_class_enum_bitfield(title, enum_name) else "enum"
		for constant in ClassDB.class_get_enum_constants(title, enum_name, true):
			lines.append("%s %s has %s" % [keyword, enum_name, constant])
	var accessors := []
	for info in ClassDB.class_get_property_list(title, true):
		if info.usage & PROPERTY_USAGE_GROUP:
			continue
		accessors.append(ClassDB.class_get_property_getter(title, info.name))
		accessors.append(ClassDB.class_get_property_setter(title, info.name))
		var line := "var %s: %s" % [info.name, typed(info)]
		if info.usage & PROPERTY_USAGE_STORAGE and ClassDB.can_instantiate(title):
			line += " = " + written(ClassDB.class_get_property_default_value(title, info.name))
		lines.append(line)
	for info in ClassDB.class_get_signal_list(title, true):
		lines.append("signal " + signature(info))
	for info in ClassDB.class_get_method_list(title, true):
		if StringName(info.name) not in accessors:
			var keyword := "static func" if info.flags & METHOD_FLAG_STATIC else "func"
			lines.append("%s %s -> %s" % [keyword, signature(info), typed(info["return"])])
	return lines


## Whether the method has only gained optional arguments at its end.
func extends_call(now: String, recorded: String) -> bool:
	var parts := recorded.rsplit(") -> ", true, 1)
	if parts.size() != 2 or not now.begins_with(parts[0]) or not now.ends_with(") -> " + parts[1]):
		return false
	var added := now.trim_prefix(parts[0]).trim_prefix(", ").split(", ")
	return Array(added).all(func(argument): return " = " in argument)


func test_the_api_is_as_recorded():
	var actual := []
	for title in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(title) == ClassDB.API_EXTENSION:
			actual += members_of(title).map(func(member): return "%s: %s" % [title, member])
	var recorded := Array(FileAccess.get_file_as_string(RECORD).split("\n", false))
	for line in recorded:
		check(line in actual or actual.any(extends_call.bind(line)), "changed or gone: " + line)
	for line in actual:
		check(line in recorded, "not recorded: " + line)


func test_every_constant_belongs_to_an_enum():
	for title in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(title) == ClassDB.API_EXTENSION:
			for constant in ClassDB.class_get_integer_constant_list(title, true):
				check(ClassDB.class_get_integer_constant_enum(title, constant, true), constant)


func test_scripts_name_the_enums():
	var algorithm: MapGenerator.Algorithm = MapGenerator.Algorithm.ALGORITHM_CAVES
	var map := Fixtures.generator(self, {algorithm = algorithm}).build()
	var kind := map.get_cell(map.get_start()) as GeneratedMap.CellKind
	check_equal([algorithm, kind], [2, GeneratedMap.CellKind.CELL_FLOOR])
