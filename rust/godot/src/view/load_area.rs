//! Tells a stream, and a view with a `paint_radius`, which chunks belong in the scene.

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::{Error, Result};

/// A chunk may stay this many chunks past the radius, so that a viewer who walks back and forth
/// over a border loads nothing.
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
        if !(0..=most.into()).contains(&radius) {
            let demand = format!("must be from 0 to {most} where chunk_size is {chunk_size}");
            return Err(Error::setting("load_radius", radius, demand));
        }
        Ok(())
    }

    /// The chunks that must be in the scene.
    pub(crate) fn wanted(self) -> Rect {
        Rect::of_cell(self.center).grown(self.radius)
    }

    /// The chunks that may stay in the scene.
    pub(crate) fn tolerated(self) -> Rect {
        self.wanted().grown(MARGIN)
    }

    /// The chunks that the viewer may walk into next.
    pub(crate) fn urgent(self) -> Rect {
        Rect::of_cell(self.center).grown(1)
    }

    /// The chunks to keep in memory. Painting reads a chunk's neighbours, and their walls depend on
    /// their own neighbours.
    pub(crate) fn remembered(self) -> Rect {
        self.tolerated().grown(2)
    }
}
