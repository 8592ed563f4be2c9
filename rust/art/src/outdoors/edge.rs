//! The shape of a ground's tile, before any colour. Unlike the round corners of a pool indoors,
//! its corners are cut almost straight, so that a staircase of cells becomes a diagonal.

use crate::canvas::TILE;
use crate::features::mottle;
use crate::neighbours::Neighbours;

/// Distances are worked out in fractions of a pixel: this many to a pixel.
const PARTS: i32 = 16;

const SIDE: i32 = TILE * PARTS;

/// Where an edge runs in its cell. All in pixels.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// How far the edge lies from an open side, on average.
    pub(super) inset: i32,
    /// How far it may wander from there.
    pub(super) roughness: i32,
    /// Further inset in the east and the west.
    pub(super) flank: i32,
    /// Further inset in the south.
    pub(super) front: i32,
}

impl Shape {
    /// For the low grounds. They lie further in than water and rock do, so that they stay hidden
    /// where they are painted beneath those.
    pub(super) const LAND: Self = Self::flat(4, 3);

    pub(super) const fn flat(inset: i32, roughness: i32) -> Self {
        Self {
            inset,
            roughness,
            flank: 0,
            front: 0,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) neighbours: Neighbours,
    pub(super) seed: i32,
    pub(super) shape: Shape,
}

impl Edge {
    /// How many pixels inside the edge a pixel is: 0 for the outermost, and negative outside.
    pub(super) fn depth(&self, x: i32, y: i32) -> i32 {
        let corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)];
        let smooth = corners
            .into_iter()
            .map(|corner| self.corner_depth(corner, x, y))
            .fold(i32::MAX, i32::min);
        (smooth - self.shape.inset * PARTS + self.wander(x, y)).div_euclid(PARTS)
    }

    /// The depth, broken up by up to two pixels either way, as where one soil thins out on another.
    pub(super) fn frayed_depth(&self, x: i32, y: i32) -> i32 {
        let fray = (mottle(self.seed, 0, 2, x, y) - 50) / 18;
        self.depth(x, y) + fray
    }

    /// Dies away towards the sides that join another tile, so that any two seeds meet.
    fn wander(&self, x: i32, y: i32) -> i32 {
        let sides = [
            (-1, 0, x),
            (1, 0, TILE - 1 - x),
            (0, -1, y),
            (0, 1, TILE - 1 - y),
        ];
        let freedom = sides
            .into_iter()
            .filter(|&(dx, dy, _)| self.neighbours.is_alike(dx, dy))
            .map(|(_, _, distance)| distance + 1)
            .fold(6, i32::min);
        let broad = mottle(self.seed + 1000, 0, 8, x, y) - 50;
        let fine = mottle(self.seed + 2000, 0, 4, x, y) - 50;
        let swing = (broad * 3 / 2 + fine / 2).clamp(-50, 50);
        let wander = swing * self.shape.roughness * PARTS * freedom / (50 * 6);
        // Any further out, the cell's border would cut the edge off.
        wander.min(self.shape.inset * PARTS / 2)
    }

    /// The distance to the open cells among the three that touch one corner.
    fn corner_depth(&self, (dx, dy): (i32, i32), x: i32, y: i32) -> i32 {
        let front = if dy > 0 { self.shape.front } else { 0 };
        let across = self.distance(dx, x, self.shape.flank);
        let down = self.distance(dy, y, front);
        let length = |a: i32, b: i32| (a * a + b * b).isqrt();
        let alike = |dx, dy| self.neighbours.is_alike(dx, dy);
        match (alike(dx, 0), alike(0, dy)) {
            (false, false) if alike(-dx, 0) && alike(0, -dy) => {
                // A slight bulge keeps the middle of the cell near its own ground.
                let bulge = (SIDE - across) * (SIDE - down) / (3 * SIDE);
                across + down - SIDE + bulge
            }
            (false, false) => {
                // A tip would vanish if it were cut straight.
                let radius = SIDE / 2 + PARTS;
                let outside = length((radius - across).max(0), (radius - down).max(0));
                if outside > 0 {
                    radius - outside
                } else {
                    across.min(down)
                }
            }
            (false, true) => across,
            (true, false) => down,
            (true, true) if alike(dx, dy) => SIDE,
            (true, true) => (2 * (across + down) + length(across, down)) / 3,
        }
    }

    /// How far a pixel is from one side of the tile. The scale is bent to move the edge `further`
    /// pixels in, and still ends at the far side, where the next tile takes over.
    fn distance(&self, side: i32, at: i32, further: i32) -> i32 {
        let pixels = if side < 0 { at } else { TILE - 1 - at };
        let distance = pixels * PARTS + PARTS / 2;
        let inset = self.shape.inset * PARTS;
        let moved = inset + further * PARTS;
        if distance < moved {
            distance - further * PARTS
        } else {
            inset + (distance - moved) * (SIDE - inset) / (SIDE - moved)
        }
    }
}
