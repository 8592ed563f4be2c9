//! MapGenStreamer's methods that read what is painted.

use godot::classes::{TileData, TileMapLayer};
use godot::prelude::*;
use mapgen_core::level::Pieces;

use super::MapGenStreamer;
use crate::engine::{to_cell, to_vector};
use crate::view::MapView;

#[godot_api(secondary)]
impl MapGenStreamer {
    /// The layers that show the loaded chunks, chunk by chunk. Each counts its coordinates from its
    /// chunk's corner, and is freed when that unloads.
    #[func(gd_self)]
    fn get_painted_layers(this: Gd<Self>) -> Array<Gd<TileMapLayer>> {
        let Some(stream) = Self::stream(&this) else {
            return Array::new();
        };
        let loaded = stream.world.borrow().loaded.clone();
        let layers_of = |coords| stream.with_view(coords, MapView::painted_layers);
        loaded.into_iter().filter_map(layers_of).flatten().collect()
    }

    /// The [TileData] of each tile on a world cell, from the lowest up. It is empty while the
    /// cell's chunk is not painted. Scene tiles have none.
    #[func(gd_self)]
    fn get_tile_data_at(this: Gd<Self>, cell: Vector2i) -> Array<Gd<TileData>> {
        Self::tile_data_at(&this, cell).unwrap_or_default()
    }

    /// The smallest rectangle of global positions that holds these world cells.
    #[func(gd_self)]
    fn cells_to_global_rect(this: Gd<Self>, cells: Rect2i) -> Rect2 {
        Self::measure(&this, |grid| grid.cells_to_global_rect(cells))
    }

    /// The middle of the cell in a [GridMap], on the surface of its floor. On tiles, each cell counts
    /// as one unit wide.
    #[func(gd_self)]
    fn cell_to_global_3d(this: Gd<Self>, cell: Vector2i) -> Vector3 {
        Self::measure(&this, |grid| grid.cell_to_global_3d(to_cell(cell)))
    }

    /// The cell beneath or above a global position in 3D.
    #[func(gd_self)]
    fn global_to_cell_3d(this: Gd<Self>, position: Vector3) -> Vector2i {
        Self::measure(&this, |grid| to_vector(grid.global_to_cell_3d(position)))
    }
}

impl MapGenStreamer {
    fn tile_data_at(this: &Gd<Self>, cell: Vector2i) -> Option<Array<Gd<TileData>>> {
        let stream = Self::stream(this)?;
        let cell = to_cell(cell);
        let corner = stream.world.borrow().area_at(cell)?.min;
        let coords = stream.world.borrow().chunk_of(cell);
        stream.with_view(coords, |view| view.tile_data_at(cell - corner))
    }
}
