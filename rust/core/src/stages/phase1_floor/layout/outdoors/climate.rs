//! The height, moisture and heat of every place, as noise.

use crate::foundation::{Noise, Point, Seed};
use crate::grid::Cell;
use crate::recipe::AXES;

/// Height, moisture and heat. Only their order counts, since biomes go by rank.
pub(super) type Readings = [i32; AXES];
pub(super) const HEIGHT: usize = 0;

/// Each octave's width in 16ths of `land_scale`, and its weight.
const HEIGHT_OCTAVES: [(i32, i32); 5] = [(28, 12), (14, 16), (7, 12), (3, 7), (1, 3)];
const MOISTURE_OCTAVES: [(i32, i32); 3] = [(10, 16), (4, 9), (2, 5)];
/// Deserts and snowfields are wider than woods.
const HEAT_OCTAVES: [(i32, i32); 3] = [(56, 32), (10, 6), (3, 2)];

/// Where the noise of the ponds rises above the first, the land drops by the second for each step.
const POND_LEVEL: i32 = 330;
const POND_STEEPNESS: i32 = 90;

/// How far an island sinks from its middle to the edge of the map. Hills are about as high.
const ISLAND_BOWL: i64 = 16_000;
/// How much further it sinks on the last stretch, so that no land touches the edge.
const ISLAND_RIM: i64 = 26_000;
const WHOLE: i64 = 1024;

pub(super) struct Climate {
    warp: [Noise; 2],
    warp_reach: i32,
    octaves: [Vec<(Noise, i32)>; AXES],
    ponds: Noise,
    island: Option<Island>,
    /// Added to each cell, to choose the part of the noise that the world begins in.
    pub offset: Cell,
}

struct Island {
    size: Cell,
    /// Capes and bays as large as the island has room for, however small its hills are.
    outline: Noise,
}

impl Climate {
    /// An axis that is not `used` reads 0 everywhere, which saves the time.
    pub(super) fn new(seed: Seed, scale: i32, used: [bool; AXES]) -> Self {
        let tables = [&HEIGHT_OCTAVES[..], &MOISTURE_OCTAVES, &HEAT_OCTAVES];
        let octaves_of = |axis: usize| {
            let mut octaves = Vec::new();
            for &(width, weight) in tables[axis].iter().filter(|_| used[axis]) {
                let seed = seed.numbered(axis as i64).numbered(width.into());
                octaves.push((Noise::new(seed, (scale * width / 16).max(3)), weight));
            }
            octaves
        };
        Self {
            warp: ["x", "y"].map(|name| Noise::new(seed.named(name), scale / 2)),
            warp_reach: scale / 3,
            octaves: std::array::from_fn(octaves_of),
            ponds: Noise::new(seed.named("ponds"), scale * 2 / 5),
            island: None,
            offset: Cell::default(),
        }
    }

    /// Sinks the land towards the edge of a map of this size.
    pub(super) fn make_island(&mut self, seed: Seed, size: Cell) {
        let outline = Noise::new(seed.named("outline"), size.x.min(size.y) * 2 / 7);
        self.island = Some(Island { size, outline });
    }

    pub(super) fn at(&self, cell: Cell) -> Readings {
        let point = Point::of(cell + self.offset).warped(&self.warp, self.warp_reach);
        let mut readings = [0; AXES];
        for (reading, octaves) in readings.iter_mut().zip(&self.octaves) {
            for (noise, weight) in octaves {
                *reading += noise.at(point) * weight;
            }
        }
        readings[HEIGHT] -= (self.ponds.at(point) - POND_LEVEL).max(0) * POND_STEEPNESS;
        if let Some(island) = &self.island {
            readings[HEIGHT] += island.rise_at(cell, point);
        }
        readings
    }
}

impl Island {
    fn rise_at(&self, cell: Cell, warped: Point) -> i32 {
        // 0 in the middle, and `WHOLE` at the edge.
        let outwards =
            |at: i32, side: i32| i64::from((2 * at + 1 - side).abs() * WHOLE as i32 / side);
        let x = outwards(cell.x, self.size.x);
        let y = outwards(cell.y, self.size.y);
        let bowl = (x * x + y * y) / WHOLE;

        let rim_of = |part: i64| (part - WHOLE * 3 / 4).max(0) * 4;
        let rim = (rim_of(x).pow(3) + rim_of(y).pow(3)) / (WHOLE * WHOLE);
        let sinking = (ISLAND_BOWL * bowl + ISLAND_RIM * rim) / WHOLE;
        self.outline.at(warped) * 20 - sinking as i32
    }
}
