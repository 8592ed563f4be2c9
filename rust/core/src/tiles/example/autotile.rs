//! An example that was painted with a terrain need not show every situation: the TileSet knows the
//! rest.

use std::collections::{BTreeMap, BTreeSet};

use super::level::ExampleLevel;
use super::reading::Reading;
use crate::foundation::Seed;
use crate::tiles::{LayerTile, Terrain, TerrainMode, TerrainSet, Tile};

/// The least number of cells, and of different patterns, that show a terrain to be in use.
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
        let stacks = &level.painting.stacks;
        let is_used = |tile: Tile| stacks.iter().any(|stack| stack.contains(&(layer, tile)));
        for set in &facts.terrains {
            let used_terrains: BTreeSet<i32> = set
                .tiles
                .iter()
                .filter(|tile| tile.terrain >= 0 && is_used(tile.tile))
                .map(|tile| tile.terrain)
                .collect();
            for id in used_terrains {
                if let Some(autotile) = Autotile::new(layer, set, id) {
                    autotiles.push(autotile);
                }
            }
        }
    }
    autotiles.retain(|autotile| autotile.is_followed(level, reading));
    autotiles
}

/// Whether the tile belongs to one of the terrains.
pub(super) fn any_owns(autotiles: &[Autotile], tile: LayerTile) -> bool {
    autotiles.iter().any(|autotile| autotile.owns(tile))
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
        // The pattern of each cell whose tile suits its neighbours.
        let mut suiting = Vec::new();
        for cell in near.cells() {
            let wanted = self.mode.pattern(covered.ring_of(cell));
            if let Some((_, tile)) = own_tile(painting.stack(cell))
                && self.patterns[&tile] == wanted
            {
                suiting.push(wanted);
            }
        }
        suiting.len() >= LEAST_CELLS
            && 5 * suiting.len() >= 4 * near.count() as usize
            && BTreeSet::from_iter(suiting).len() >= LEAST_PATTERNS
    }

    pub(super) fn owns(&self, (layer, tile): LayerTile) -> bool {
        layer == self.layer && self.patterns.contains_key(&tile)
    }

    pub(super) fn owns_any_of(&self, stack: &[LayerTile]) -> bool {
        stack.iter().any(|&tile| self.owns(tile))
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = LayerTile> {
        self.patterns.keys().map(|&tile| (self.layer, tile))
    }

    /// Whether the terrain has tiles for walls that are one cell thick.
    pub(super) fn can_be_thin(&self) -> bool {
        self.mode != TerrainMode::Corners
            && THIN_WALLS
                .into_iter()
                .all(|pattern| !self.terrain.lacks(pattern))
    }

    /// A tile that suits the neighbours better than `tile`, which must be one of this terrain's.
    /// `alike` is the ring mask of the neighbours that have the terrain.
    pub(super) fn correction(
        &self,
        (layer, tile): LayerTile,
        alike: u8,
        seed: Seed,
    ) -> Option<LayerTile> {
        let wanted = self.mode.pattern(alike);
        let is_wrong = self.patterns[&tile] != wanted && !self.terrain.lacks(wanted);
        is_wrong.then(|| (layer, self.terrain.variants(alike).pick(seed)))
    }
}
