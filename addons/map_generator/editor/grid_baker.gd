@tool
extends "baker.gd"
## Bake and Clear, for a generator that builds in a GridMap.

## On a baked GridMap: its library and cell size, as `own` from before Bake and as `lent` by it.
const SETTINGS := "_map_generator_settings"


func _has_cells() -> bool:
	return not _grid().get_used_cells().is_empty()


func _new_holder(spawn_parent: Node) -> Node:
	var holder := Node3D.new()
	var space := (spawn_parent if spawn_parent else _grid()) as Node3D
	holder.transform = space.global_transform if space else Transform3D()
	return holder


## What an earlier bake lent must not outrank the theme.
func _paint_copies(spawns: Node) -> Variant:
	var grid := _grid()
	if not _is_saved(grid):
		return "The GridMap is part of another scene. Bake there, or turn on Editable Children."
	var settings := _settings_of(grid)
	_set_all(grid, _own_settings())
	var copies: Variant = super(spawns)
	_set_all(grid, settings)
	return copies


func _fill(change: Change, copies: Dictionary, spawns: Node) -> void:
	var grid := _grid()
	var copy: GridMap = copies[grid]
	change.assign(grid, _settings_of(copy))
	change.mark(grid, SETTINGS, {own = _own_settings(), lent = _settings_of(copy)})
	change.assign(grid, {data = copy.get("data")})
	_name_children(copy)
	for child in copy.get_children():
		child.set_meta("_map_generator_grid", null)
		_open_room(child, copy)
	_move_children(change, copy, grid)
	if spawns is Node3D:
		spawns.transform = Transform3D()
		_add(change, spawns, grid, -1)


func _erase(change: Change) -> void:
	super(change)
	change.assign(_grid(), {data = {cells = PackedInt32Array()}})
	change.assign(_grid(), _own_settings())
	change.mark(_grid(), SETTINGS, null)


## Those from before Bake, but for any that the user has changed since.
func _own_settings() -> Dictionary:
	var settings := _settings_of(_grid())
	var baked: Dictionary = _grid().get_meta(SETTINGS, {})
	for property: String in settings:
		if baked and baked.lent[property] == settings[property]:
			settings[property] = baked.own[property]
	return settings


func _grid() -> GridMap:
	return _backend.get_grid(_generator)


static func _settings_of(grid: GridMap) -> Dictionary:
	return {"mesh_library": grid.mesh_library, "cell_size": grid.cell_size}


static func _set_all(grid: GridMap, settings: Dictionary) -> void:
	for property: String in settings:
		grid.set(property, settings[property])
