//! What the instances need of a map's prefabs that have scenes.

use std::collections::BTreeSet;

use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::RoomId;

use crate::engine::NodeRef;

#[derive(Clone)]
pub(in crate::view) struct RoomEntry {
    pub id: RoomId,
    pub scene: Gd<PackedScene>,
    /// The cells that it covers, walls included.
    pub area: Rect,
}

/// Only painted rooms have tiles of their own. The pieces of built ones are the surface's.
pub(in crate::view) trait RoomScenes {
    fn entries(&self) -> Vec<RoomEntry>;

    /// Returns the instance of an entry, and the parent that it is to get. With `in_slices`, a large
    /// room gets its tiles only from [`RoomScenes::paint_some`].
    fn make(&self, index: usize, in_slices: bool) -> Option<(Gd<Node>, NodeRef<Node>)>;

    fn root_of(&self, id: RoomId) -> Option<Gd<Node>>;

    fn squares_to_paint(&self) -> usize {
        0
    }

    /// Paints about `allowance` cells of the newest instances, and returns how many that was.
    fn paint_some(&self, _allowance: usize) -> usize {
        0
    }

    /// Makes the new tiles visible and solid now. Scene tiles run the game's code in here.
    fn update(&self) {}

    /// Shows or hides the rooms' own tiles, now that these cells or their neighbours have changed.
    fn repaint(&self, _stale: &BTreeSet<Cell>) {}

    fn halt(&self) {}
}
