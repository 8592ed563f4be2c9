//! An example that was painted with a terrain need not show every situation: the TileSet knows the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::level::ExampleLevel;
use super::reading::Reading;
use crate::foundation::Seed;
use crate::tiles::{LayerTile, Terrain, TerrainMode, TerrainSet, Tile};

/// The least number of cells, and of different tiles, that show a terrain to be in use.
const LEAST_CELLS: usize = 8;
const LEAST_PATTERNS: usize = 4;
/// The neighbours of a wall that is one cell thick: across, and up and down.
const THIN_WALLS: [u8; 2] = [0b0100_0100, 0b0001_0001];

/// One terrain on one layer.
pub(super) struct Autotile {
    layer: usize,
    mode: TerrainMode,
    terrain: Terrain,
    /// The directions in which each of its tiles goes on.
    patterns: BTreeMap<Tile, u8>,
}

/// The terrains whose tiles suit their neighbours in at least four of five cells near the floor.
pub(super) fn followed_by(level: &ExampleLevel, reading: &Reading) -> Vec<Autotile> {
    let mut autotiles = Vec::new();
    for (layer, facts) in level.layers.iter().enumerate() {
        for set in &facts.terrains {
            let is_used = |tile: Tile| {
                level
                    .painting
                    .stacks
                    .iter()
                    .any(|stack| stack.contains(&(layer, tile)))
            };
            let used = set
                .tiles
                .iter()
                .filter(|tile| tile.terrain >= 0 && is_used(tile.tile));
            let ids: BTreeSet<i32> = used.map(|tile| tile.terrain).collect();
            autotiles.extend(
                ids.into_iter()
                    .filter_map(|id| Autotile::new(layer, set, id)),
            );
        }
    }
    autotiles.retain(|autotile| autotile.is_followed(level, reading));
    autotiles
}

impl Autotile {
    fn new(layer: usize, set: &TerrainSet, id: i32) -> Option<Self> {
        let pattern = |bits: [i32; 8]| {
            bits.iter()
                .rev()
                .fold(0, |mask, &bit| mask << 1 | u8::from(bit == id))
        };
        let own = set.tiles.iter().filter(|tile| tile.terrain == id);
        let patterns = own.map(|tile| (tile.tile, pattern(tile.bits))).collect();
        Some(Self {
            layer,
            mode: set.mode,
            terrain: set.alone(id)?,
            patterns,
        })
    }

    fn is_followed(&self, level: &ExampleLevel, reading: &Reading) -> bool {
        let painting = &level.painting;
        let own_tile = |stack: &[LayerTile]| stack.iter().copied().find(|&tile| self.owns(tile));
        let covered = painting.cells_where(|stack| own_tile(&painting.stacks[stack]).is_some());
        let near = covered.shared_with(&reading.floor.grown(2));
        let mut right = Vec::new();
        for cell in near.cells() {
            let pattern = own_tile(painting.stack(cell)).map(|(_, tile)| self.patterns[&tile]);
            right.extend(
                pattern.filter(|&pattern| pattern == self.mode.pattern(covered.ring_of(cell))),
            );
        }
        right.len() >= LEAST_CELLS
            && 5 * right.len() >= 4 * near.count() as usize
            && BTreeSet::from_iter(right).len() >= LEAST_PATTERNS
    }

    pub(super) fn owns(&self, (layer, tile): LayerTile) -> bool {
        layer == self.layer && self.patterns.contains_key(&tile)
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = LayerTile> {
        self.patterns.keys().map(|&tile| (self.layer, tile))
    }

    pub(super) fn can_be_thin(&self) -> bool {
        self.mode != TerrainMode::Corners
            && THIN_WALLS
                .into_iter()
                .all(|pattern| !self.terrain.lacks(pattern))
    }

    /// A better tile than this one of its own, if the terrain has one. `alike` is the neighbours with the terrain.
    pub(super) fn correction(&self, tile: Tile, alike: u8, seed: Seed) -> Option<Tile> {
        let wanted = self.mode.pattern(alike);
        let is_wrong = self.patterns[&tile] != wanted && !self.terrain.lacks(wanted);
        is_wrong.then(|| self.terrain.variants(alike).pick(seed))
    }
}
