//! Reads `side_view` in the cells of the tiles that are in use, and finds its built-in theme.

use godot::init::is_main_thread;
use godot::prelude::*;
use mapgen_core::recipe::Jumper;
use mapgen_core::tiles::TileGrid;
use mapgen_core::{Error, Result};

use super::MapGenerator;
use crate::resources::MapGenTheme;
use crate::view::{floor_geometry, side_view_theme_for};

/// That of the built-in tiles.
pub(crate) const USUAL_CELL: Vector2 = Vector2::splat(16.0);

impl MapGenerator {
    pub(super) fn read_side_view(this: &Gd<Self>) -> Result<Option<Jumper>> {
        let Some(jumper) = this.bind().side_view.clone() else {
            return Ok(None);
        };
        let cell_size = Self::cell_size(this)?;
        jumper.bind().read(cell_size).map(Some)
    }

    /// The theme that paints a map. A side view has a built-in one of its own.
    pub(crate) fn theme_for(this: &Gd<Self>, is_side_view: bool) -> Option<Gd<MapGenTheme>> {
        let own = this.bind().theme.clone();
        if own.is_some() || !is_side_view || this.bind().is_3d() {
            return own;
        }
        side_view_theme_for(&Self::targets(this).floor)
    }

    /// The theme that paints the next map.
    pub(crate) fn next_theme(this: &Gd<Self>) -> Option<Gd<MapGenTheme>> {
        let is_side_view = this.bind().side_view.is_some();
        Self::theme_for(this, is_side_view)
    }

    /// Only the main thread can look at the layers, and `build()` on another relies on this.
    pub(super) fn measure_cells_ahead(this: &Gd<Self>) {
        if this.bind().side_view.is_some() {
            // An error is reported when a map is asked for.
            let _ = Self::cell_size(this);
        }
    }

    /// The size of a cell in the pixels that bodies move in, so with the layer's scale.
    pub(crate) fn cell_size(this: &Gd<Self>) -> Result<Vector2> {
        if !is_main_thread() && this.is_inside_tree() {
            return Ok(this.bind().known_cell_size.get(0).unwrap_or(USUAL_CELL));
        }
        if this.bind().is_3d() {
            return Ok(USUAL_CELL);
        }
        let geometry = floor_geometry(&Self::targets(this).floor, Self::next_theme(this).as_ref())?;
        if geometry.tile_grid != TileGrid::Square {
            let demand = "a side view needs square tiles, as it has no down otherwise. Use another \
                          TileSet, or empty side_view";
            return Err(Error::setting(
                "The TileSet's tile_shape",
                geometry.tile_grid,
                demand,
            ));
        }
        let size =
            geometry.tile_set.get_tile_size().to_vector2() * geometry.transform().scale().abs();
        this.bind().known_cell_size.set(0, size);
        Ok(size)
    }
}
