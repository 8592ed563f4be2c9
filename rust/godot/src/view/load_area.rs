//! Tells a stream, and a view with a `paint_radius`, which chunks belong in the scene.

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::{Error, Result};

/// A chunk stays until it is so many chunks past the radius, so that pacing on a border loads nothing.
const MARGIN: i32 = 1;
const MAX_RADIUS: i32 = 16;
/// The side of the largest square that a generator paints.
const MAX_SIDE: i32 = 2048;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct LoadArea {
    /// The viewer's chunk.
    pub center: Cell,
    pub radius: i32,
}

impl LoadArea {
    pub(crate) fn largest_radius(chunk_size: i32) -> i32 {
        ((MAX_SIDE / chunk_size - 1) / 2 - MARGIN).min(MAX_RADIUS)
    }

    pub(crate) fn check_radius(radius: i64, chunk_size: i32) -> Result<()> {
        let most = Self::largest_radius(chunk_size);
        let demand = format!("must be from 0 to {most} where chunk_size is {chunk_size}");
        let is_allowed = (0..=most.into()).contains(&radius);
        if is_allowed {
            Ok(())
        } else {
            Err(Error::setting("load_radius", radius, demand))
        }
    }

    pub(crate) fn wanted(self) -> Rect {
        Rect::of_cell(self.center).grown(self.radius)
    }

    pub(crate) fn tolerated(self) -> Rect {
        self.wanted().grown(MARGIN)
    }

    /// The chunks that the viewer may walk into next.
    pub(crate) fn urgent(self) -> Rect {
        Rect::of_cell(self.center).grown(1)
    }

    /// Painting reads a chunk's neighbours, and their walls depend on their own neighbours.
    pub(crate) fn remembered(self) -> Rect {
        self.tolerated().grown(2)
    }
}
