//! Matches the terrain bits of a TileSet to each of the 256 neighbourhoods once, for terrain
//! brushes and examples.
//!
//! A *pattern* has one bit for each direction of [`Cell::RING`](crate::grid::Cell::RING), set where
//! the terrain goes on. A corner goes on only if all four cells around that corner are the
//! terrain's.

use std::collections::{BTreeMap, BTreeSet};

use super::{Tile, Variants};
use crate::foundation::Ratio;
use crate::grid::Cell;

/// The engine's value for a bit with no terrain.
const UNSET: i32 = -1;
const COMPASS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
/// The bits of a pattern that stand for sides.
const SIDES: u8 = 0b0101_0101;
/// The directions of the ring that are corners.
const CORNERS: [usize; 4] = [1, 3, 5, 7];

// A wrong side shows more than three wrong corners, and a wrong corner more than any choice of
// backdrop.
const WRONG_SIDE: u32 = 100;
const WRONG_CORNER: u32 = 30;

/// Which bits the tiles of a terrain set have. The order is the engine's.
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
        match self {
            Self::CornersAndSides => u8::MAX,
            Self::Corners => !SIDES,
            Self::Sides => SIDES,
        }
    }

    /// The pattern for a cell whose neighbours in the ring mask `alike` have its terrain.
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
    /// The patterns that no tile has.
    missing: Vec<u8>,
    /// On a dual grid: the tiles for a corner that no cell of this terrain touches, if it paints
    /// those too.
    pub other_cells: Option<Variants>,
}

impl Terrain {
    /// The end of a sentence that names the patterns that no tile has, if there are any.
    pub fn shortfall(&self) -> Option<String> {
        if self.missing.is_empty() {
            return None;
        }
        let patterns: Vec<String> = self.missing.iter().copied().map(describe_pattern).collect();
        let count = patterns.len();
        let all = self.choices.len();
        let list = patterns.join(", ");
        Some(format!(
            "lacks {count} of its {all} patterns, so the nearest tiles stand in. \
             The missing bits are {list}"
        ))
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
    /// `other` is the terrain of the other cells, if one is known. With `draws_both`, those cells
    /// get tiles too.
    pub fn dual_grid(&self, own: i32, other: Option<i32>, draws_both: bool) -> Option<Terrain> {
        let backdrop = other.unwrap_or_else(|| self.guess_backdrop(own));
        let mut terrain = self.matched(own, backdrop, |corners| corners | SIDES)?;
        // A corner that no cell of the terrain touches needs none of its tiles.
        terrain.missing.retain(|&pattern| pattern != 0);
        if draws_both {
            terrain.other_cells = self.plain_tiles(backdrop);
        }
        Some(terrain)
    }

    /// The tiles whose four corners all have the terrain.
    fn plain_tiles(&self, terrain: i32) -> Option<Variants> {
        let is_plain =
            |tile: &&TerrainTile| CORNERS.iter().all(|&corner| tile.bits[corner] == terrain);
        let plain = self.tiles.iter().filter(is_plain);
        Variants::new(plain.map(|tile| (tile.tile, tile.probability)))
    }

    /// The terrain that `own` ends against: none if a tile shows it ending against nothing, and
    /// otherwise the first other terrain in the set.
    fn guess_backdrop(&self, own: i32) -> i32 {
        let ends_against_nothing = self.tiles.iter().any(|tile| {
            let corners = CORNERS.map(|corner| tile.bits[corner]);
            corners.contains(&own) && corners.contains(&UNSET)
        });
        if ends_against_nothing {
            return UNSET;
        }
        let mut bits = self.tiles.iter().flat_map(|tile| tile.bits);
        bits.find(|&bit| bit != own && bit != UNSET)
            .unwrap_or(UNSET)
    }

    /// A terrain whose edges show `backdrop`. `None` if it has no such tiles.
    pub(super) fn against(&self, own: i32, backdrop: i32, is_dual: bool) -> Option<Terrain> {
        if !self.leads_into(own, backdrop) {
            None
        } else if is_dual {
            self.dual_grid(own, Some(backdrop), false)
        } else {
            let mut terrain = self.matched(own, backdrop, |alike| alike)?;
            // With corners alone, a cell that has none of its own shows only the backdrop.
            if self.mode == TerrainMode::Corners
                && let Some(plain) = self.plain_tiles(backdrop)
            {
                terrain.choices[0] = plain;
            }
            Some(terrain)
        }
    }

    /// Whether a tile of `own` shows its edge against `other`.
    pub(super) fn leads_into(&self, own: i32, other: i32) -> bool {
        let mut tiles = self.tiles.iter();
        own != other
            && tiles.any(|tile| self.belongs_to(tile, own, other) && tile.bits.contains(&other))
    }

    /// Whether the terrain has tiles for its edges, and not only for its middle.
    pub(super) fn has_edges(&self, own: i32) -> bool {
        let tiles = self
            .tiles
            .iter()
            .filter(|tile| self.belongs_to(tile, own, UNSET));
        BTreeSet::from_iter(tiles.map(|tile| tile.bits)).len() > 1
    }

    /// Whether it has edges that show no other terrain, and so can lie over any.
    pub fn can_lie_on_any(&self, own: i32) -> bool {
        let is_open_edge = |tile: &TerrainTile| {
            let mut used = (0..8).filter(|&direction| self.mode.uses(direction));
            tile.bits.contains(&own)
                && used.any(|direction| tile.bits[direction] == UNSET)
                && tile.bits.iter().all(|&bit| bit == own || bit == UNSET)
        };
        self.tiles.iter().any(is_open_edge)
    }

    /// Whether any tile can be painted for the terrain.
    pub fn has(&self, own: i32) -> bool {
        self.tiles
            .iter()
            .any(|tile| self.belongs_to(tile, own, UNSET))
    }

    /// The terrains that any tile has.
    pub(super) fn terrains(&self) -> BTreeSet<i32> {
        let all = self
            .tiles
            .iter()
            .flat_map(|tile| tile.bits.into_iter().chain([tile.terrain]));
        all.filter(|&terrain| terrain != UNSET).collect()
    }

    /// Floor and wall as two terrains that meet on one layer.
    ///
    /// Only one of them can draw the transition, or there would be two edges. The other is then
    /// whole.
    pub fn pair(&self, floor: i32, wall: i32) -> [Option<Terrain>; 2] {
        // A tile with no centre belongs to both terrains, and then the wall draws the transition.
        let leads_into = |own, other| {
            self.tiles
                .iter()
                .any(|tile| self.belongs_to(tile, own, UNSET) && tile.bits.contains(&other))
        };
        let with_edges = |own, other| self.matched(own, other, |alike| alike);
        let without_edges = |own| self.matched(own, UNSET, |_| u8::MAX);
        if floor != wall && leads_into(wall, floor) {
            [without_edges(floor), with_edges(wall, floor)]
        } else if floor != wall && leads_into(floor, wall) {
            [with_edges(floor, wall), without_edges(wall)]
        } else {
            [self.alone(floor), self.alone(wall)]
        }
    }

    /// Finds the best tiles of `own` for every pattern. `None` if it has no tiles.
    ///
    /// `backdrop` is the terrain wanted where `own` ends, and `seen` maps a ring mask to the one to
    /// match.
    fn matched(&self, own: i32, backdrop: i32, seen: fn(u8) -> u8) -> Option<Terrain> {
        // Tiles with equal centres and bits are of one kind, and are variants of each other.
        let mut kinds: BTreeMap<(i32, [i32; 8]), Vec<&TerrainTile>> = BTreeMap::new();
        for tile in &self.tiles {
            if self.belongs_to(tile, own, backdrop) {
                kinds
                    .entry((tile.terrain, tile.bits))
                    .or_default()
                    .push(tile);
            }
        }

        let pattern_of = |alike| self.mode.pattern(seen(alike));
        let patterns: BTreeSet<u8> = (0..=u8::MAX).map(pattern_of).collect();
        let patterns = Vec::from_iter(patterns);
        let index_of = |pattern: u8| patterns.partition_point(|&other| other < pattern) as u8;
        let choice_for = (0..=u8::MAX).map(pattern_of).map(index_of);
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
            let weighted = tiles.iter().map(|tile| (tile.tile, tile.probability));
            terrain.choices.push(Variants::new(weighted)?);
            // A terrain of one kind of tile is meant to be plain.
            if cost >= WRONG_CORNER && kinds.len() > 1 {
                terrain.missing.push(pattern);
            }
        }
        Some(terrain)
    }

    /// Whether the tile is one of terrain `own`. In a set of corners, a tile's centre says little,
    /// so a single corner of `own` is enough.
    fn belongs_to(&self, tile: &TerrainTile, own: i32, backdrop: i32) -> bool {
        if tile.terrain == own {
            return true;
        }
        self.mode == TerrainMode::Corners
            && [backdrop, UNSET].contains(&tile.terrain)
            && tile.bits.contains(&own)
    }

    /// How badly the tile suits the pattern. A perfect match costs 0.
    fn cost(&self, tile: &TerrainTile, pattern: u8, own: i32, backdrop: i32) -> u32 {
        let cost_of = |direction: usize| {
            let should_go_on = pattern >> direction & 1 == 1;
            let bit = tile.bits[direction];
            if should_go_on != (bit == own) {
                let is_side = direction.is_multiple_of(2);
                if is_side { WRONG_SIDE } else { WRONG_CORNER }
            } else if bit == own || bit == backdrop {
                0
            } else if bit == UNSET {
                1
            } else {
                2
            }
        };
        let directions = (0..8).filter(|&direction| self.mode.uses(direction));
        directions.map(cost_of).sum::<u32>() + u32::from(tile.terrain != own)
    }
}

/// The four cells around a cell's top left corner, clockwise from the top right.
pub(super) fn cells_at_corner(cell: Cell) -> [Cell; 4] {
    [(0, -1), (0, 0), (-1, 0), (-1, -1)].map(|(x, y)| cell + Cell::new(x, y))
}

/// The ring mask for a dual grid, given which of the [`cells_at_corner`] have the terrain.
pub(super) fn corner_mask(are_own: [bool; 4]) -> u8 {
    let bits = CORNERS.into_iter().zip(are_own);
    bits.map(|(corner, is_own)| u8::from(is_own) << corner)
        .sum()
}

/// A pattern as users read it, such as `[N NE E]`.
fn describe_pattern(pattern: u8) -> String {
    if pattern == 0 {
        return "[none]".into();
    }
    let names: Vec<&str> = (0..8)
        .filter(|direction| pattern >> direction & 1 == 1)
        .map(|direction| COMPASS[direction])
        .collect();
    format!("[{}]", names.join(" "))
}
