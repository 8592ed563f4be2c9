use godot::classes::TileSet;
use godot::prelude::*;

use super::MapGenBrush;

/// Which tiles stand for floor, walls, doors and decor.
///
/// Give one to [member MapGenerator.theme] or [member MapGenZone.theme]. The addon's `themes` folder has
/// three. A change of theme never changes the layout.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenTheme {
    /// The TileSet for layers that have none of their own.
    #[export]
    pub tile_set: Option<Gd<TileSet>>,
    /// Paints the floor. With none, the TileSet's terrain named "floor" or its first tile without collision does.
    #[export]
    pub floor: Option<Gd<MapGenBrush>>,
    /// Paints walls. With none, the TileSet's terrain named "wall" or its first tile with collision does.
    #[export]
    pub wall: Option<Gd<MapGenBrush>>,
    /// Paints closed doors, on the wall layer. Draw the tile for a wall that runs from left to right, and give
    /// it no collision. With none, a door looks like floor.
    #[export]
    pub door: Option<Gd<MapGenBrush>>,
    /// Paints open doors. With none, they look like floor.
    #[export]
    pub open_door: Option<Gd<MapGenBrush>>,
    /// Paints locked doors, whose tile should have collision. With none, they look like wall.
    #[export]
    pub locked_door: Option<Gd<MapGenBrush>>,
    /// Scatters tiles over the floor, away from entrances and narrow passages.
    #[export]
    pub decor: Option<Gd<MapGenBrush>>,
    /// The share of floor cells that get decor.
    #[export(range = (0.0, 1.0, 0.001))]
    #[init(val = 0.05)]
    pub decor_density: f64,
}
