//! The brushes that the tiler picks a tile with.

use super::{Terrain, Tile, TileGrid, Variants};
use crate::foundation::Seed;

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
                random_flip,
            } => {
                let tile = variants.pick(seed);
                if *random_flip {
                    let random_bits = seed.numbered(1).bits() as u16;
                    tile.toggled(random_bits & tile_grid.harmless_flips())
                } else {
                    tile
                }
            }
            Self::Terrain(terrain) => terrain.variants(alike()).pick(seed),
            Self::Scene(tile) => *tile,
        }
    }

    /// Every tile that the brush may paint, before any flip.
    pub fn tiles(&self) -> Vec<Tile> {
        match self {
            Self::Tiles { variants, .. } => variants.tiles().to_vec(),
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
    /// The door's usual tiles, not turned. A terrain suits its neighbours already, and an oblong
    /// tile would not fit if turned.
    Same,
    Turned,
    Own(Variants),
}

impl DoorBrush {
    /// Every tile that it may paint, before any turn.
    pub fn tiles(&self) -> Vec<Tile> {
        let mut tiles = self.brush.tiles();
        if let UprightDoor::Own(variants) = &self.upright {
            tiles.extend(variants.tiles());
        }
        tiles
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
