//! Tells the game what a surface has painted, and where.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::map::RoomId;

use super::TilePainter;
use crate::view::LayerSpec;

impl TilePainter {
    /// Each layer of the theme's, and the coordinates that the map's `cell` has on it.
    pub(in crate::view) fn places_of(&self, cell: Cell) -> Vec<(Gd<TileMapLayer>, Cell)> {
        let coords = self.tiler().tile_grid.to_layer(cell);
        let mut places: Vec<(Gd<TileMapLayer>, Cell)> = Vec::new();
        for (spec, layer) in self.writer.specs.iter().zip(self.writer.live_layers()) {
            if let Some(layer) = layer
                && !only_collides(spec)
                && places.iter().all(|(known, _)| *known != layer)
            {
                places.push((layer, spec.own_coords(coords)));
            }
        }
        places
    }

    pub(in crate::view) fn painted_room_ids(&self) -> impl Iterator<Item = RoomId> {
        self.painted_rooms.list.iter().map(|room| room.id)
    }

    pub(in crate::view) fn painted_room_at(&self, cell: Cell) -> Option<RoomId> {
        let (index, _) = self.painted_rooms.painted_at(cell)?;
        Some(self.painted_rooms.list[index].id)
    }
}

fn only_collides(spec: &LayerSpec) -> bool {
    spec.extra.as_ref().is_some_and(|extra| extra.only_collides)
}
