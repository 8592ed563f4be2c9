//! The shape of a TileSet's cells, and how they are laid out.

use godot::classes::TileSet;
use godot::classes::tile_set::{TileOffsetAxis, TileShape};
use godot::prelude::*;
use mapgen_core::tiles::{TileGrid, TileLayout};
use mapgen_core::{Error, Result};

pub(crate) fn tile_grid_of(tile_set: &Gd<TileSet>) -> Result<TileGrid> {
    let layout = TileLayout::ALL[tile_set.get_tile_layout().ord() as usize % TileLayout::ALL.len()];
    let upright = tile_set.get_tile_offset_axis() == TileOffsetAxis::VERTICAL;
    match tile_set.get_tile_shape() {
        TileShape::SQUARE => Ok(TileGrid::Square),
        TileShape::ISOMETRIC => Ok(TileGrid::Isometric { layout, upright }),
        TileShape::HEXAGON if layout == TileLayout::Stacked => Ok(TileGrid::Hexagon { upright }),
        TileShape::HEXAGON => Err(Error::setting(
            "The TileSet's tile_layout",
            format!("{layout:?}"),
            "hexagons must be Stacked",
        )),
        _ => Err(Error::setting(
            "The TileSet's tile_shape",
            "Half-Offset Square",
            "must be Square, Isometric or Hexagon",
        )),
    }
}

/// A TileSet with no tiles, whose cells lie where those of `like` do.
pub(crate) fn grid_like(like: &Gd<TileSet>) -> Gd<TileSet> {
    let mut grid = TileSet::new_gd();
    grid.set_tile_shape(like.get_tile_shape());
    grid.set_tile_layout(like.get_tile_layout());
    grid.set_tile_offset_axis(like.get_tile_offset_axis());
    grid.set_tile_size(like.get_tile_size());
    grid
}
