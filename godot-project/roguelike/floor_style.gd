class_name FloorStyle
extends Resource
## How one floor of the roguelike is laid out and painted.

@export var title := ""
@export_enum("Rooms", "BSP", "Caves", "Drunkard", "Growth", "Room grid") var algorithm := 0
@export var lock_count := 1
@export var theme: MapGenTheme
