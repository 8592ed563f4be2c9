//! The height, moisture and heat of every place, as noise.

use crate::foundation::{Noise, Point, Seed};
use crate::grid::Cell;
use crate::recipe::AXES;

/// Height, moisture and heat. Only their order counts, since biomes go by rank.
pub(super) type Readings = [i32; AXES];
pub(super) const HEIGHT: usize = 0;

/// Each octave's width in 16ths of `land_scale`, and its weight.
const HEIGHT_OCTAVES: [(i32, i32); 3] = [(28, 12), (14, 13), (6, 13)];
const MOISTURE_OCTAVES: [(i32, i32); 2] = [(10, 16), (4, 9)];
/// Deserts and snowfields are wider than woods.
const HEAT_OCTAVES: [(i32, i32); 2] = [(56, 32), (7, 6)];
/// The octave whose creases become ranges of mountains.
const RIDGES: (i32, i32) = (13, 22);
/// The octave that makes every border ragged.
const DETAIL: (i32, i32) = (2, 9);
/// The weight of what is finer still, and differs from each place to the next.
const GRAIN: i32 = 6;

/// Where the noise of the ponds rises above the first, the land drops by the second for each step.
const POND_LEVEL: i32 = 300;
const POND_STEEPNESS: i32 = 200;

/// How far an island sinks from its middle to the edge of the map. Hills are about as high.
const ISLAND_BOWL: i64 = 19_000;
/// How much further it sinks on the outer third of the way.
const ISLAND_RIM: i64 = 12_000;
/// And on the last eighth, so that no cape touches the edge.
const ISLAND_BRINK: i64 = 30_000;
const WHOLE: i64 = 1024;

pub(super) struct Climate {
    warp: [Noise; 2],
    warp_reach: i32,
    octaves: [Vec<(Noise, i32)>; AXES],
    detail: Noise,
    ridges: Noise,
    ponds: Noise,
    island: Option<Island>,
    /// Added to each cell, to choose the part of the noise that the world begins in.
    pub offset: Cell,
}

struct Island {
    size: Cell,
    /// Capes and bays as large as the island has room for, however small its hills are.
    outline: Noise,
    /// Keeps the coast from running along the edge of the map.
    rim: Noise,
}

impl Climate {
    /// An axis that is not `used` gets no octaves, which saves the time.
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
            detail: Noise::new(seed.named("detail"), (scale * DETAIL.0 / 16).max(3)),
            ridges: Noise::new(seed.named("ridges"), scale * RIDGES.0 / 16),
            ponds: Noise::new(seed.named("ponds"), scale / 3),
            island: None,
            offset: Cell::default(),
        }
    }

    /// Sinks the land towards the edge of a map of this size.
    pub(super) fn make_island(&mut self, seed: Seed, size: Cell) {
        let side = size.x.min(size.y);
        self.island = Some(Island {
            size,
            outline: Noise::new(seed.named("outline"), side * 2 / 7),
            rim: Noise::new(seed.named("rim"), side / 6),
        });
    }

    pub(super) fn at(&self, cell: Cell) -> Readings {
        self.with_detail(self.broadly_at(cell), cell)
    }

    #[inline]
    pub(super) fn with_detail(&self, [height, moisture, heat]: Readings, cell: Cell) -> Readings {
        let cell = cell + self.offset;
        let grain = (self.detail.speckle(cell) >> 24) as i32 * GRAIN;
        let detail = self.detail.at(Point::of(cell)) * DETAIL.1;
        [
            height + detail + grain,
            moisture + (grain - detail) / 2,
            heat + (grain + detail) / 2,
        ]
    }

    /// The readings without their detail. They change so slowly that they can be blended.
    pub(super) fn broadly_at(&self, cell: Cell) -> Readings {
        let point = Point::of(cell + self.offset).warped(&self.warp, self.warp_reach);
        let mut readings = [0; AXES];
        for (reading, octaves) in readings.iter_mut().zip(&self.octaves) {
            for (noise, weight) in octaves {
                *reading += noise.at(point) * weight;
            }
        }
        readings[HEIGHT] -= self.ridges.at(point).abs() * RIDGES.1;
        readings[HEIGHT] -= self.pond_depth_at(point);
        if let Some(island) = &self.island {
            readings[HEIGHT] += island.rise_at(cell, point);
        }
        readings
    }

    fn pond_depth_at(&self, point: Point) -> i32 {
        let hollow = self.ponds.at(point);
        if hollow < POND_LEVEL / 2 {
            return 0;
        }
        // The banks are too steep for the common detail to make them ragged.
        let roughness = (self.detail.at(point) / 2).min(POND_LEVEL / 2);
        (hollow + roughness - POND_LEVEL).max(0) * POND_STEEPNESS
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

        let mut inlet = 0;
        if x.max(y) > WHOLE / 2 {
            inlet = i64::from(self.rim.at(warped).abs().min(500)) / 3;
        }
        let rim_of = |part: i64| (part + inlet - WHOLE * 2 / 3).max(0) * 3;
        let rim = (rim_of(x).pow(2) + rim_of(y).pow(2)) / WHOLE;
        let brink = (x.max(y) + inlet / 2 - WHOLE * 7 / 8).max(0) * 8;
        let sinking =
            (ISLAND_BOWL * bowl + ISLAND_RIM * rim + ISLAND_BRINK * brink * brink / WHOLE) / WHOLE;
        self.outline.at(warped) * 27 - sinking as i32
    }
}
