//! The rounded, uneven shape of a terrain tile, before any colour.

use super::texture::mottle;
use crate::canvas::TILE;
use crate::neighbours::Neighbours;

/// Distances are worked out in fractions of a pixel: this many to a pixel.
const PARTS: i32 = 16;

pub(super) struct Outline {
    pub(super) neighbours: Neighbours,
    pub(super) seed: i32,
    /// How many pixels the edge may wander in from the cell's border.
    pub(super) roughness: i32,
}

impl Outline {
    /// How many pixels inside the edge a pixel is: 0 for the outermost, and negative on bare floor.
    /// The tile's outermost pixels are always bare on an open side.
    pub(super) fn depth(&self, x: i32, y: i32) -> i32 {
        let corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)];
        let smooth = corners
            .into_iter()
            .map(|corner| self.corner_depth(corner, x, y))
            .fold(i32::MAX, i32::min);
        let wander =
            (mottle(1, self.seed, 4, x, y) + mottle(2, self.seed, 8, x, y) - 40).clamp(0, 120);
        (smooth - PARTS - wander * self.roughness * PARTS / 120).div_euclid(PARTS)
    }

    /// The distance to the open cells among the three that touch one corner.
    fn corner_depth(&self, (dx, dy): (i32, i32), x: i32, y: i32) -> i32 {
        let inset = |side, at| {
            let pixels = if side < 0 { at } else { TILE - 1 - at };
            pixels * PARTS + PARTS / 2
        };
        let across = inset(dx, x);
        let down = inset(dy, y);
        let length = |a: i32, b: i32| (a * a + b * b).isqrt();
        let alike = |dx, dy| self.neighbours.is_alike(dx, dy);
        match (alike(dx, 0), alike(0, dy)) {
            (false, false) => {
                // A corner with room to spare is cut wider, so that a diagonal shore is less of a
                // staircase.
                let has_room = alike(-dx, 0) && alike(0, -dy);
                let radius = if has_room { 14 * PARTS } else { 8 * PARTS };
                radius - length((radius - across).max(0), (radius - down).max(0))
            }
            (false, true) => across,
            (true, false) => down,
            (true, true) if alike(dx, dy) => TILE * PARTS,
            (true, true) => length(across, down),
        }
    }

    /// How many pixels lie between this one and bare floor straight above it, if the tile shows
    /// any.
    pub(super) fn drop(&self, x: i32, y: i32) -> Option<i32> {
        (0..y).find(|rows| self.depth(x, y - rows - 1) < 0)
    }
}
