//! Tells a stream, and a view with a `paint_radius`, which chunks belong in the scene.

use std::collections::BTreeSet;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::{Error, Result};

/// A chunk may stay this many chunks past the radius, so that a viewer who walks back and forth
/// over a border loads nothing.
const MARGIN: i32 = 1;
const MAX_RADIUS: i32 = 16;
/// The side of the largest square that a generator paints.
const MAX_SIDE: i32 = 2048;

#[derive(Clone, PartialEq)]
pub(crate) struct LoadArea {
    /// The viewers' chunks. There is at least one.
    centers: Vec<Cell>,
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

    pub(crate) fn around(center: Cell, radius: i32) -> Self {
        Self {
            centers: vec![center],
            radius,
        }
    }

    /// Without a viewer, as when the player has died, it stays where it is. Returns whether it has
    /// moved.
    pub(crate) fn move_to(&mut self, centers: Vec<Cell>) -> bool {
        let has_moved = !centers.is_empty() && centers != self.centers;
        if has_moved {
            self.centers = centers;
        }
        has_moved
    }

    /// The chunks that must be in the scene.
    pub(crate) fn wanted(&self) -> BTreeSet<Cell> {
        self.squares(self.radius).flat_map(Rect::cells).collect()
    }

    pub(crate) fn wants(&self, chunk: Cell) -> bool {
        self.is_within(self.radius, chunk)
    }

    /// Whether the chunk may stay in the scene.
    pub(crate) fn tolerates(&self, chunk: Cell) -> bool {
        self.is_within(self.radius + MARGIN, chunk)
    }

    /// Whether a viewer may walk into the chunk next.
    pub(crate) fn is_urgent(&self, chunk: Cell) -> bool {
        self.is_within(1, chunk)
    }

    /// The square of the distance to the nearest viewer's chunk.
    pub(crate) fn distance_to(&self, chunk: Cell) -> i64 {
        let distances = self
            .centers
            .iter()
            .map(|center| center.distance_squared(chunk));
        distances.min().unwrap_or_default()
    }

    /// The bounds of the chunks that may stay.
    pub(crate) fn bounds(&self) -> Rect {
        self.squares(self.radius + MARGIN)
            .reduce(Rect::union)
            .unwrap_or_default()
    }

    /// With more chunks in the scene than this, unloading has fallen behind.
    pub(crate) fn most_chunks(&self) -> i64 {
        self.squares(self.radius + MARGIN)
            .chain(self.squares(1))
            .map(Rect::area)
            .sum()
    }

    /// The chunks to keep in memory. Painting reads a chunk's neighbours, and their walls depend on
    /// their own neighbours.
    pub(crate) fn remembered(&self) -> Vec<Rect> {
        self.squares(self.radius + MARGIN + 2).collect()
    }

    fn is_within(&self, radius: i32, chunk: Cell) -> bool {
        self.squares(radius).any(|square| square.contains(chunk))
    }

    fn squares(&self, radius: i32) -> impl Iterator<Item = Rect> {
        self.centers
            .iter()
            .map(move |&center| Rect::of_cell(center).grown(radius))
    }
}
