//! Reads back a view's layers and tiles: the theme's, and those of its painted rooms.

use std::iter::successors;

use godot::classes::{CanvasItem, TileData, TileMapLayer};
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::map::RoomId;

use super::MapView;
use crate::engine::{to_vector, transform_within};
use crate::resources::layers_in;

/// A layer's coordinates have 16 bits.
const FARTHEST_CELL: u32 = 1 << 15;

impl MapView {
    /// The layers that have tiles now, from the lowest z-index up.
    pub(crate) fn painted_layers(&self) -> Vec<Gd<TileMapLayer>> {
        let Some(tiles) = self.surface.tiles() else {
            return Vec::new();
        };
        let places = tiles.places_of(Cell::default());
        let mut layers: Vec<_> = places.into_iter().map(|(layer, _)| layer).collect();
        for room in tiles.painted_room_ids() {
            layers.extend(self.layers_of_room(room));
        }
        layers.retain(|layer| layer.get_used_rect().has_area());
        layers.sort_by_cached_key(total_z_index);
        layers
    }

    /// The tiles on a cell of the map or the chunk, in the order of [`MapView::painted_layers`].
    pub(crate) fn tile_data_at(&self, cell: Cell) -> Array<Gd<TileData>> {
        let is_near = cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= FARTHEST_CELL;
        let Some(tiles) = self.surface.tiles().filter(|_| is_near) else {
            return Array::new();
        };
        let mut places = Vec::new();
        for (layer, coords) in tiles.places_of(cell) {
            places.push((layer, to_vector(coords)));
        }
        places.extend(self.places_in_room(cell).unwrap_or_default());
        places.retain(|(layer, _)| layer.get_tile_set().is_some());
        places.sort_by_cached_key(|(layer, _)| total_z_index(layer));
        places
            .iter()
            .filter_map(|(layer, coords)| layer.get_cell_tile_data(*coords))
            .collect()
    }

    /// A room's layers may be turned or moved, so this goes by position.
    fn places_in_room(&self, cell: Cell) -> Option<Vec<(Gd<TileMapLayer>, Vector2i)>> {
        let tiles = self.surface.tiles()?;
        let room = tiles.painted_room_at(cell)?;
        let floor = tiles.geometry()?;
        let middle = floor.cell_to_local(cell);
        let floor_node = floor.layer.upcast::<Node>();
        let mut places = Vec::new();
        for layer in self.layers_of_room(room) {
            let to_floor = transform_within(&layer.clone().upcast(), Some(&floor_node));
            if to_floor.determinant() != 0.0 {
                let coords = layer.local_to_map(to_floor.affine_inverse() * middle);
                places.push((layer, coords));
            }
        }
        Some(places)
    }

    fn layers_of_room(&self, room: RoomId) -> Vec<Gd<TileMapLayer>> {
        let root = self.instances.of_room(room);
        root.as_ref().map(layers_in).unwrap_or_default()
    }
}

fn total_z_index(layer: &Gd<TileMapLayer>) -> i32 {
    let counts_from = |item: &Gd<CanvasItem>| {
        let parent = item.get_parent().filter(|_| item.is_z_relative())?;
        parent.try_cast().ok()
    };
    successors(Some(layer.clone().upcast()), counts_from)
        .map(|item| item.get_z_index())
        .sum()
}
