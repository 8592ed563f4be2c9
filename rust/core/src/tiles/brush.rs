//! A tile, and the brushes that the tiler picks one with.

use super::{Terrain, TileGrid};
use crate::foundation::{Ratio, Seed};

/// A tile as a TileMapLayer stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile {
    pub source: u16,
    pub atlas: [u16; 2],
    /// The alternative's id and the three transform bits, or a scene tile's id.
    pub alternative: u16,
}

impl Tile {
    pub const FLIP_H: u16 = 1 << 12;
    pub const FLIP_V: u16 = 1 << 13;
    pub const TRANSPOSE: u16 = 1 << 14;

    /// The tile as its TileSet knows it.
    pub fn untransformed(self) -> Tile {
        Tile {
            alternative: self.alternative & !(Self::FLIP_H | Self::FLIP_V | Self::TRANSPOSE),
            ..self
        }
    }

    pub fn toggled(self, bits: u16) -> Tile {
        Tile {
            alternative: self.alternative ^ bits,
            ..self
        }
    }

    /// The tile as it looks after these flips. The engine transposes first, so earlier flips trade axes.
    pub(super) fn flipped(self, flips: u16) -> Tile {
        let flips_differ =
            (self.alternative & Self::FLIP_H == 0) != (self.alternative & Self::FLIP_V == 0);
        let trades_axes = flips & Self::TRANSPOSE != 0 && flips_differ;
        self.toggled(flips).toggled(if trades_axes {
            Self::FLIP_H | Self::FLIP_V
        } else {
            0
        })
    }

    /// In tiles. Another source counts as far away.
    pub(super) fn distance_in_atlas(self, other: Tile) -> i32 {
        let steps = self.atlas[0]
            .abs_diff(other.atlas[0])
            .max(self.atlas[1].abs_diff(other.atlas[1]));
        i32::from(steps) + 16 * i32::from(self.source.abs_diff(other.source))
    }

    /// A quarter turn clockwise.
    pub(super) fn turned(self) -> Tile {
        self.flipped(Self::TRANSPOSE | Self::FLIP_H)
    }
}

/// One or more tiles to choose from, in proportion to their probability.
#[derive(Clone, Debug)]
pub struct Variants {
    tiles: Vec<Tile>,
    /// The running total of the weights.
    totals: Vec<i64>,
}

impl Variants {
    /// `None` if there are no tiles. If all have probability 0, they are equally likely.
    pub fn new(weighted: impl IntoIterator<Item = (Tile, Ratio)>) -> Option<Self> {
        let (tiles, weights): (Vec<Tile>, Vec<Ratio>) = weighted.into_iter().unzip();
        let least = i64::from(weights.iter().all(|&weight| weight <= Ratio::ZERO));
        let totals = weights.iter().scan(0, |total, weight| {
            *total += weight.millionths().clamp(least, 1 << 40);
            Some(*total)
        });
        (!tiles.is_empty()).then(|| Self {
            totals: totals.collect(),
            tiles,
        })
    }

    pub fn only(tile: Tile) -> Self {
        Self {
            tiles: vec![tile],
            totals: vec![1],
        }
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    pub(super) fn pick(&self, seed: Seed) -> Tile {
        let sum = self.totals[self.totals.len() - 1];
        let ticket = ((u128::from(seed.bits()) * sum as u128) >> 64) as i64;
        self.tiles[self.totals.partition_point(|&total| total <= ticket)]
    }
}

#[derive(Clone, Debug)]
pub enum Brush {
    Tiles {
        variants: Variants,
        random_flip: bool,
    },
    Terrain(Terrain),
    Scene(Tile),
}

impl Brush {
    /// `alike` gives the ring mask of the neighbours that are of this cell's kind.
    pub(super) fn pick(&self, seed: Seed, tile_grid: TileGrid, alike: impl FnOnce() -> u8) -> Tile {
        match self {
            Self::Tiles {
                variants,
                random_flip: false,
            } => variants.pick(seed),
            Self::Tiles {
                variants,
                random_flip: true,
            } => variants
                .pick(seed)
                .toggled(seed.numbered(1).bits() as u16 & tile_grid.harmless_flips()),
            Self::Terrain(terrain) => terrain.variants(alike()).pick(seed),
            Self::Scene(tile) => *tile,
        }
    }

    /// Every tile that the brush may paint, before any flip.
    pub fn tiles(&self) -> Vec<Tile> {
        match self {
            Self::Tiles { variants, .. } => variants.tiles.clone(),
            Self::Terrain(terrain) => terrain.tiles().collect(),
            Self::Scene(tile) => vec![*tile],
        }
    }
}

/// A door's tiles. They are drawn for a wall that runs from left to right.
#[derive(Clone, Debug)]
pub struct DoorBrush {
    pub brush: Brush,
    pub upright: UprightDoor,
}

/// What a door gets in a wall that runs from top to bottom.
#[derive(Clone, Debug)]
pub enum UprightDoor {
    /// The same tiles: a terrain suits its neighbours already, and an oblong tile would not fit if turned.
    Same,
    Turned,
    Own(Variants),
}

impl DoorBrush {
    /// Every tile that it may paint, before any turn.
    pub fn tiles(&self) -> Vec<Tile> {
        let upright = if let UprightDoor::Own(variants) = &self.upright {
            variants.tiles()
        } else {
            &[]
        };
        [&self.brush.tiles(), upright].concat()
    }

    pub(super) fn pick(
        &self,
        seed: Seed,
        tile_grid: TileGrid,
        is_upright: bool,
        alike: impl FnOnce() -> u8,
    ) -> Tile {
        let tile = self.brush.pick(seed, tile_grid, alike);
        match &self.upright {
            UprightDoor::Turned if is_upright => tile_grid.quarter_turned(tile),
            UprightDoor::Own(variants) if is_upright => variants.pick(seed),
            _ => tile,
        }
    }
}
