//! Where a cell lies in the walls, in a form so small that a table can hold every case.
//!
//! The floor is extended upwards by the *face* of a tall wall. *Rings* of wall, each one cell wide,
//! go round both. Beyond the last ring is rock.

use crate::grid::{BitGrid, Cell, Side};

pub(super) const MAX_FACE_HEIGHT: i32 = 4;
pub(super) const MAX_RINGS: i32 = 3;
pub(super) const MAX_WALL_DEPTH: i32 = MAX_FACE_HEIGHT + MAX_RINGS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Band {
    Floor,
    /// A row of the face, counted from 1 just above the floor.
    Face(i32),
    /// A ring of wall, counted from 1 on the inside.
    Ring(i32),
    Rock,
}

/// Some of a cell's neighbours, as bits in the order of [`Cell::RING`]. A corner is in it only if
/// neither side next to it is, which leaves 47 cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::tiles) struct Borders(pub u8);

impl Borders {
    const SIDES: u8 = 0b0101_0101;
    pub(super) const NONE: Self = Self(0);

    /// Drops the corners of a ring mask that lie next to one of its sides.
    pub(in crate::tiles) fn of_ring(ring: u8) -> Self {
        let sides = ring & Self::SIDES;
        Self(ring & !sides.rotate_left(1) & !sides.rotate_right(1))
    }

    pub(in crate::tiles) fn side(side: Side) -> Self {
        Self(1 << (2 * side as u8))
    }

    /// The corner between this side and the next one clockwise.
    pub(super) fn corner_after(side: Side) -> Self {
        Self(2 << (2 * side as u8))
    }

    pub(super) fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether it is one side and nothing else.
    pub(super) fn is_one_side(self) -> bool {
        Side::ALL.map(Self::side).contains(&self)
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn without_corners(self) -> Self {
        Self(self.0 & Self::SIDES)
    }

    /// All 47, the simplest first.
    pub(super) fn all() -> Vec<Self> {
        let mut all: Vec<Self> = (0..=u8::MAX)
            .map(Self)
            .filter(|&borders| Self::of_ring(borders.0) == borders)
            .collect();
        all.sort_by_key(|borders| borders.0.count_ones());
        all
    }

    /// Keeps only these sides, and the corners between two of them.
    pub(super) fn limited_to(self, sides: Self) -> Self {
        let corners = sides.0.rotate_left(1) & sides.0.rotate_right(1);
        Self(self.0 & (sides.0 | corners))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Situation {
    pub band: Band,
    /// For floor, where the walls are. For a ring, where the bands inside it are. A face has a side
    /// where it ends at floor, and an upper corner where it ends at another wall.
    pub borders: Borders,
}

impl Situation {
    pub(super) const OPEN_FLOOR: Self = Self {
        band: Band::Floor,
        borders: Borders::NONE,
    };
    pub(super) const ROCK: Self = Self {
        band: Band::Rock,
        borders: Borders::NONE,
    };

    /// A cell of the band that borders on nothing.
    pub(super) fn plain(band: Band) -> Self {
        Self {
            band,
            borders: Borders::NONE,
        }
    }

    /// A cell of the band that has a border on one side only.
    pub(super) fn along(band: Band, side: Side) -> Self {
        Self {
            band,
            borders: Borders::side(side),
        }
    }

    pub(super) fn with_borders(self, borders: Borders) -> Self {
        Self { borders, ..self }
    }
}

/// How many bands a look has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bands {
    pub face_height: i32,
    pub rings: i32,
}

impl Bands {
    /// How far from the floor the walls reach.
    pub(super) fn depth(self) -> i32 {
        self.face_height + self.rings
    }

    /// From the floor outwards.
    pub(super) fn all(self) -> impl Iterator<Item = Band> {
        let walls = (1..=self.face_height)
            .map(Band::Face)
            .chain((1..=self.rings).map(Band::Ring));
        [Band::Floor].into_iter().chain(walls).chain([Band::Rock])
    }

    /// The band's place in [`Bands::all`].
    pub(super) fn index_of(self, band: Band) -> usize {
        match band {
            Band::Floor => 0,
            Band::Face(height) => height as usize,
            Band::Ring(ring) => (self.face_height + ring) as usize,
            Band::Rock => self.depth() as usize + 1,
        }
    }
}

/// Floor with the bands of its walls around it.
pub(super) struct FloorPlan {
    bands: Bands,
    /// For each band but the rock, its cells and those of the bands inside it.
    within: Vec<BitGrid>,
}

impl FloorPlan {
    pub(super) fn new(floor: BitGrid, bands: Bands) -> Self {
        let mut within = vec![floor];
        for index in 0..bands.depth() {
            let inner = &within[index as usize];
            let is_face = index < bands.face_height;
            let grown = if is_face {
                // Adds each cell that has one of `inner` below it.
                inner.map(|cells| cells.own | cells.ring[4])
            } else {
                inner.dilated()
            };
            within.push(grown);
        }
        Self { bands, within }
    }

    pub(super) fn floor(&self) -> &BitGrid {
        &self.within[0]
    }

    pub(super) fn situation(&self, cell: Cell) -> Situation {
        let Some(index) = self.within.iter().position(|cells| cells.has(cell)) else {
            return Situation::ROCK;
        };
        let steps = index as i32;
        if steps == 0 {
            Situation {
                band: Band::Floor,
                borders: Borders::of_ring(!self.floor().ring_of(cell)),
            }
        } else if steps <= self.bands.face_height {
            Situation {
                band: Band::Face(steps),
                borders: self.ends_of_face(cell + Cell::new(0, steps - 1)),
            }
        } else {
            let borders = Borders::of_ring(self.within[index - 1].ring_of(cell));
            Situation {
                band: Band::Ring(steps - self.bands.face_height),
                borders,
            }
        }
    }

    /// The borders of a face whose lowest cell is `foot`. All rows above the foot share them.
    fn ends_of_face(&self, foot: Cell) -> Borders {
        let mut ends = Borders::NONE;
        let upper_left = Borders::corner_after(Side::Left);
        let upper_right = Borders::corner_after(Side::Up);
        for (side, corner) in [(Side::Left, upper_left), (Side::Right, upper_right)] {
            let beside = foot + side.step();
            if self.floor().has(beside) {
                ends = ends.with(Borders::side(side));
            } else if !self.floor().has(beside + Side::Down.step()) {
                ends = ends.with(corner);
            }
        }
        ends
    }
}
