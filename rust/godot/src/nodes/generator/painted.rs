//! MapGenerator's methods that read what is painted.

use std::rc::Rc;

use godot::classes::{TileData, TileMapLayer};
use godot::prelude::*;

use super::MapGenerator;
use crate::engine::{to_cell, to_vector};
use crate::view::MapView;

#[godot_api(secondary)]
impl MapGenerator {
    /// The layers that have the map's tiles, from the lowest up: yours, the internal ones and those
    /// of painted rooms. The internal ones are freed with the map. Under a [MapGenStreamer], they
    /// are those of its chunks.
    #[func(gd_self)]
    fn get_painted_layers(this: Gd<Self>) -> Array<Gd<TileMapLayer>> {
        let streamer = this.bind().streamer();
        if let Some(mut streamer) = streamer {
            let layers = streamer.call("get_painted_layers", &[]);
            return layers.try_to().unwrap_or_default();
        }
        let view = Self::view_if_any(&this);
        view.iter().flat_map(|view| view.painted_layers()).collect()
    }

    /// The [TileData] of each tile on a cell, from the lowest up. It is empty where nothing is
    /// painted. Scene tiles have none. A tile may come from another TileSet, as a plain door does,
    /// so ask [method TileData.has_custom_data] first.
    #[func(gd_self)]
    fn get_tile_data_at(this: Gd<Self>, cell: Vector2i) -> Array<Gd<TileData>> {
        let streamer = this.bind().streamer();
        if let Some(mut streamer) = streamer {
            let tiles = streamer.call("get_tile_data_at", vslice![cell]);
            return tiles.try_to().unwrap_or_default();
        }
        match Self::view_if_any(&this) {
            Some(view) => view.tile_data_at(to_cell(cell)),
            None => Array::new(),
        }
    }

    /// The smallest rectangle of global positions that holds these cells, such as a room's
    /// [member GeneratedRoom.rect].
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

impl MapGenerator {
    fn view_if_any(this: &Gd<Self>) -> Option<Rc<MapView>> {
        let scheduler = Self::scheduler(this);
        scheduler.generate_if_due();
        scheduler.maps.current()
    }
}
