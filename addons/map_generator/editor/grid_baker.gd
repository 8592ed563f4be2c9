@tool
extends "baker.gd"
## Bake and Clear, for a generator that builds in a GridMap.

## On a GridMap that had no MeshLibrary before Bake.
const BORROWS_LIBRARY := "_map_generator_borrows_library"


func can_clear() -> bool:
	return is_baked() or not _grid().get_used_cells().is_empty()


func bake() -> String:
	var grid := _grid()
	if not _is_saved(grid):
		return "The GridMap is part of another scene. Bake there, or turn on Editable Children."
	var spawn_parent := _generator.spawn_parent
	var has_spawn_parent := spawn_parent and _is_saved(spawn_parent)
	var space := (spawn_parent if has_spawn_parent else grid) as Node3D
	var spawns := Node3D.new()
	spawns.transform = space.global_transform if space else Transform3D()
	var copies: Variant = _paint_copies(spawns)
	if copies is String:
		spawns.free()
		return copies

	var change := Change.new("Bake Map", _generator)
	_erase(change)
	_fill_grid(change, grid, copies[grid])
	_name_children(spawns)
	if has_spawn_parent:
		_move_children(change, spawns, spawn_parent)
	elif spawns.get_child_count() > 0:
		spawns.name = "Spawns"
		spawns.transform = Transform3D()
		_add(change, spawns, grid, -1)
	else:
		spawns.free()
	_commit_bake(change)
	return ""


## A library that an earlier bake left must not outrank the theme's.
func _paint_copies(spawns: Node) -> Variant:
	var grid := _grid()
	var library := grid.mesh_library
	if _borrows_library(grid):
		grid.mesh_library = null
	var copies: Variant = _backend.paint_copies(_generator, spawns)
	grid.mesh_library = library
	return copies


func _erase(change: Change) -> void:
	super(change)
	var grid := _grid()
	change.assign(grid, {data = {cells = PackedInt32Array()}})
	if _borrows_library(grid):
		change.assign(grid, {mesh_library = null})
		change.mark(grid, BORROWS_LIBRARY, null)


func _fill_grid(change: Change, grid: GridMap, copy: GridMap) -> void:
	if copy.mesh_library != grid.mesh_library or _borrows_library(grid):
		change.assign(grid, {mesh_library = copy.mesh_library, cell_size = copy.cell_size})
		change.mark(grid, BORROWS_LIBRARY, copy.mesh_library)
	change.assign(grid, {data = copy.get("data")})
	_name_children(copy)
	for child in copy.get_children():
		child.set_meta("_map_generator_grid", null)
		_open_room(child, copy)
	_move_children(change, copy, grid)


func _grid() -> GridMap:
	return _backend.get_grid(_generator)


static func _borrows_library(grid: GridMap) -> bool:
	return grid.has_meta(BORROWS_LIBRARY) and grid.get_meta(BORROWS_LIBRARY) == grid.mesh_library
