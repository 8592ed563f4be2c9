//! Matches the terrain bits of a TileSet to each of the 256 neighbourhoods once, for terrain brushes and examples.
//!
//! A *pattern* has one bit for each direction of [`Cell::RING`](crate::grid::Cell::RING), set where
//! the terrain goes on. A corner goes on only if all four cells around that corner are the terrain's.

use std::collections::{BTreeMap, BTreeSet};

use super::{Tile, Variants};
use crate::foundation::Ratio;

/// The engine's value for a bit with no terrain.
const UNSET: i32 = -1;
const COMPASS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
const SIDES: u8 = 0b0101_0101;

// A wrong side shows more than three wrong corners, and a wrong corner more than any choice of backdrop.
const WRONG_SIDE: u32 = 100;
const WRONG_CORNER: u32 = 30;

/// In the engine's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TerrainMode {
    CornersAndSides,
    Corners,
    Sides,
}

impl TerrainMode {
    pub const ALL: [Self; 3] = [Self::CornersAndSides, Self::Corners, Self::Sides];

    /// Whether tiles have a bit in this direction of the ring.
    pub fn uses(self, direction: usize) -> bool {
        self.used_bits() >> direction & 1 == 1
    }

    fn used_bits(self) -> u8 {
        [u8::MAX, !SIDES, SIDES][self as usize]
    }

    pub(super) fn pattern(self, alike: u8) -> u8 {
        let corners = alike & alike.rotate_left(1) & alike.rotate_right(1) & !SIDES;
        (alike & SIDES | corners) & self.used_bits()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TerrainTile {
    pub tile: Tile,
    pub probability: Ratio,
    pub is_solid: bool,
    pub terrain: i32,
    /// The terrain in each direction of the ring, or -1. Those that the mode does not use are -1.
    pub bits: [i32; 8],
}

/// All tiles of one of a TileSet's terrain sets.
#[derive(Clone, Debug)]
pub struct TerrainSet {
    pub mode: TerrainMode,
    pub tiles: Vec<TerrainTile>,
}

/// The tiles of one terrain for every neighbourhood.
#[derive(Clone, Debug)]
pub struct Terrain {
    choices: Vec<Variants>,
    /// An index into `choices` for each ring mask.
    choice_for: Vec<u8>,
    missing: Vec<u8>,
    /// On a dual grid: the tiles for a corner that no cell of this terrain touches, if it paints those too.
    pub other_cells: Option<Variants>,
}

impl Terrain {
    /// The end of a sentence that names the patterns that no tile has, if there are any.
    pub fn shortfall(&self) -> Option<String> {
        let describe = |&pattern: &u8| {
            let names = (0..8)
                .filter(|direction| pattern >> direction & 1 == 1)
                .map(|direction| COMPASS[direction]);
            format!(
                "[{}]",
                if pattern == 0 {
                    "none".into()
                } else {
                    names.collect::<Vec<_>>().join(" ")
                }
            )
        };
        let patterns: Vec<String> = self.missing.iter().map(describe).collect();
        (!patterns.is_empty()).then(|| {
            let count = patterns.len();
            let all = self.choices.len();
            let list = patterns.join(", ");
            format!("lacks {count} of its {all} patterns, so the nearest tiles stand in. The missing bits are {list}")
        })
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.choices.iter().flat_map(Variants::tiles).copied()
    }

    pub(super) fn lacks(&self, pattern: u8) -> bool {
        self.missing.contains(&pattern)
    }

    pub(super) fn variants(&self, alike: u8) -> &Variants {
        &self.choices[usize::from(self.choice_for[usize::from(alike)])]
    }
}

impl TerrainSet {
    /// A terrain that ends against nothing, as on a layer of its own. `None` if it has no tiles.
    pub fn alone(&self, terrain: i32) -> Option<Terrain> {
        self.matched(terrain, UNSET, |alike| alike)
    }

    /// A terrain whose tiles lie on the corners between cells. `None` if it has no tiles.
    ///
    /// `other` is the terrain of the other cells, if one is known. With `draws_both`, they get its tiles too.
    pub fn dual_grid(&self, own: i32, other: Option<i32>, draws_both: bool) -> Option<Terrain> {
        let any_other = || {
            self.tiles
                .iter()
                .flat_map(|tile| tile.bits)
                .find(|bit| ![own, UNSET].contains(bit))
        };
        let has_edges_alone = self.tiles.iter().any(|tile| {
            let corners = [1, 3, 5, 7].map(|corner| tile.bits[corner]);
            corners.contains(&own) && corners.contains(&UNSET)
        });
        let backdrop = other
            .or_else(|| any_other().filter(|_| !has_edges_alone))
            .unwrap_or(UNSET);
        let mut terrain = self.matched(own, backdrop, |corners| corners | SIDES)?;
        let is_all_other = |tile: &&TerrainTile| {
            [1, 3, 5, 7]
                .iter()
                .all(|&corner| tile.bits[corner] == backdrop)
        };
        let plain = self
            .tiles
            .iter()
            .filter(is_all_other)
            .map(|tile| (tile.tile, tile.probability));
        terrain.missing.retain(|&pattern| pattern != 0);
        terrain.other_cells = Variants::new(plain).filter(|_| draws_both);
        Some(terrain)
    }

    /// Floor and wall as two terrains that meet on one layer.
    ///
    /// Only one of them can draw the transition, or there would be two edges. The other is then whole.
    pub fn pair(&self, floor: i32, wall: i32) -> [Option<Terrain>; 2] {
        // A tile with no centre belongs to both terrains, and then the wall draws the transition.
        let is_of =
            |tile: &TerrainTile, own| tile.terrain == own || self.is_shared(tile, own, UNSET);
        let leads_into = |own, other| {
            self.tiles
                .iter()
                .any(|tile| is_of(tile, own) && tile.bits.contains(&other))
        };
        let edged = |own, other| self.matched(own, other, |alike| alike);
        let whole = |_| u8::MAX;
        if floor != wall && leads_into(wall, floor) {
            [self.matched(floor, UNSET, whole), edged(wall, floor)]
        } else if floor != wall && leads_into(floor, wall) {
            [edged(floor, wall), self.matched(wall, UNSET, whole)]
        } else {
            [self.alone(floor), self.alone(wall)]
        }
    }

    /// `backdrop` is the terrain wanted where `own` ends, and `seen` maps a ring mask to the one to match.
    fn matched(&self, own: i32, backdrop: i32, seen: fn(u8) -> u8) -> Option<Terrain> {
        let mut kinds: BTreeMap<(i32, [i32; 8]), Vec<&TerrainTile>> = BTreeMap::new();
        for tile in self
            .tiles
            .iter()
            .filter(|tile| tile.terrain == own || self.is_shared(tile, own, backdrop))
        {
            kinds
                .entry((tile.terrain, tile.bits))
                .or_default()
                .push(tile);
        }

        let pattern_of = |alike| self.mode.pattern(seen(alike));
        let patterns: Vec<u8> = (0..=u8::MAX)
            .map(pattern_of)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let choice_for =
            (0..=u8::MAX).map(|alike| patterns.partition_point(|&p| p < pattern_of(alike)) as u8);
        let mut terrain = Terrain {
            choices: Vec::new(),
            choice_for: choice_for.collect(),
            missing: Vec::new(),
            other_cells: None,
        };
        for &pattern in &patterns {
            let costed = kinds
                .values()
                .map(|tiles| (self.cost(tiles[0], pattern, own, backdrop), tiles));
            let (cost, tiles) = costed.min_by_key(|&(cost, _)| cost)?;
            terrain.choices.push(Variants::new(
                tiles.iter().map(|tile| (tile.tile, tile.probability)),
            )?);
            // A terrain of one kind of tile is meant to be plain.
            if cost >= WRONG_CORNER && kinds.len() > 1 {
                terrain.missing.push(pattern);
            }
        }
        Some(terrain)
    }

    /// In a set of corners, a tile's centre says little: one with a single corner of `own` is still its tile.
    fn is_shared(&self, tile: &TerrainTile, own: i32, backdrop: i32) -> bool {
        self.mode == TerrainMode::Corners
            && [backdrop, UNSET].contains(&tile.terrain)
            && tile.bits.contains(&own)
    }

    fn cost(&self, tile: &TerrainTile, pattern: u8, own: i32, backdrop: i32) -> u32 {
        let cost_of = |direction: usize| match (pattern >> direction & 1 == 1, tile.bits[direction])
        {
            (wanted, bit) if wanted != (bit == own) => [WRONG_SIDE, WRONG_CORNER][direction % 2],
            (_, bit) if bit == own || bit == backdrop => 0,
            (_, UNSET) => 1,
            _ => 2,
        };
        let directions = (0..8).filter(|&direction| self.mode.uses(direction));
        directions.map(cost_of).sum::<u32>() + u32::from(tile.terrain != own)
    }
}
