//! The solid things that stand on a map's floor: spawns with `blocks_movement`, and decor.
//!
//! Decor is art, so the map learns of it from whatever shows it. It is worked out block by block,
//! when a search first gets there.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::sync::{Arc, OnceLock};

use super::Map;
use crate::grid::{Cell, Rect};
use crate::search::{Ground, Hexagons};

/// The cells along each side of a block of decor: a block is one word.
const BLOCK: i32 = 8;

/// What the tiles that show a level mean for moving and seeing. It is no part of a save.
#[derive(Debug, Default)]
pub struct Scenery {
    /// `None` on squares and diamonds.
    pub hexagons: Option<Hexagons>,
    /// `None` if no decor collides.
    pub decor: Option<Box<dyn SolidDecor>>,
    /// For each zone and each side of a room, how many cells its walls are drawn on. It is empty if
    /// that is one everywhere.
    pub wall_reach: Vec<[i32; 4]>,
}

/// Tells where the decor of a look collides.
pub trait SolidDecor: Debug + Send + Sync {
    /// The tiles that collide in `area` of the map as generated. `origin` is the world cell of the
    /// map's corner.
    fn tiles_in(&self, map: &Map, origin: Cell, area: Rect) -> Vec<SolidTile>;

    /// How far an edit can be from a cell that it frees.
    fn reach(&self) -> i32;
}

#[derive(Clone, Copy, Debug)]
pub struct SolidTile {
    /// The cells that its collision lies in.
    pub blocked: Rect,
    /// The cells of its whole prop, which goes when one of them is edited.
    pub footprint: Rect,
}

/// All of it holds for the map as generated, so no change makes it stale.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solids {
    scenery: Arc<Scenery>,
    origin: Cell,
    /// In reading order.
    decor_blocks: OnceLock<Box<[OnceLock<DecorBlock>]>>,
    spawns: OnceLock<SolidSpawns>,
}

#[derive(Clone, Debug)]
struct DecorBlock {
    /// A bit for each cell that one of the tiles blocks.
    blocked: u64,
    tiles: Box<[SolidTile]>,
}

#[derive(Clone, Debug, Default)]
struct SolidSpawns {
    rect_by_id: BTreeMap<i64, Rect>,
    by_cell: BTreeSet<(Cell, i64)>,
}

impl Map {
    pub fn scenery(&self) -> &Arc<Scenery> {
        &self.solids.scenery
    }

    /// Tells the map how it is shown. `origin` is the world cell of its corner.
    pub fn set_scenery(&mut self, scenery: Arc<Scenery>, origin: Cell) {
        self.solids = Solids {
            scenery,
            origin,
            ..Solids::default()
        };
    }

    /// What a step onto the cell costs a body, or 0 if something stops it.
    pub fn move_cost(&self, cell: Cell) -> u32 {
        match self.cost(cell) {
            cost if cost > 0 && !self.has_solid_at(cell) => cost,
            _ => 0,
        }
    }

    /// Whether a solid spawn or solid decor stands on the cell now.
    #[inline]
    pub fn has_solid_at(&self, cell: Cell) -> bool {
        self.bounds().contains(cell) && (self.has_solid_spawn(cell) || self.has_solid_decor(cell))
    }

    /// If not, searches need not ask [`Map::has_solid_at`].
    pub(crate) fn may_have_solids(&self) -> bool {
        self.solids.scenery.decor.is_some() || !self.solid_spawns().by_cell.is_empty()
    }

    /// The footprint of a spawn with `blocks_movement`, removed since or not.
    pub(crate) fn solid_spawn_rect(&self, id: i64) -> Option<Rect> {
        self.solid_spawns().rect_by_id.get(&id).copied()
    }

    fn has_solid_spawn(&self, cell: Cell) -> bool {
        let spawns = &self.solid_spawns().by_cell;
        if spawns.is_empty() || !self.has_spawn_in(Rect::of_cell(cell), true) {
            return false;
        }
        spawns
            .range((cell, i64::MIN)..=(cell, i64::MAX))
            .any(|&(_, id)| !self.is_removed(id))
    }

    fn solid_spawns(&self) -> &SolidSpawns {
        self.solids.spawns.get_or_init(|| {
            let mut solid = SolidSpawns::default();
            for spawn in &self.spawns {
                if self.recipe.spawn_rules[spawn.rule].blocks_movement {
                    solid.rect_by_id.insert(spawn.id, spawn.rect);
                    solid
                        .by_cell
                        .extend(spawn.rect.cells().map(|cell| (cell, spawn.id)));
                }
            }
            solid
        })
    }

    fn has_solid_decor(&self, cell: Cell) -> bool {
        let Some(decor) = &self.solids.scenery.decor else {
            return false;
        };
        let block = self.decor_block(&**decor, cell);
        let blocks_it = |tile: &SolidTile| {
            tile.blocked.contains(cell) && !tile.footprint.cells().any(|own| self.is_edited(own))
        };
        block.blocked & bit_of(cell) != 0 && block.tiles.iter().any(blocks_it)
    }

    /// The block that holds a cell of the map.
    fn decor_block(&self, decor: &dyn SolidDecor, cell: Cell) -> &DecorBlock {
        let count = (self.cells.size() + Cell::splat(BLOCK - 1)).divided(Cell::splat(BLOCK));
        let unread = || vec![OnceLock::new(); (count.x * count.y) as usize].into();
        let blocks = self.solids.decor_blocks.get_or_init(unread);
        let coords = cell.divided(Cell::splat(BLOCK));
        blocks[(coords.y * count.x + coords.x) as usize].get_or_init(|| {
            let area = Rect::square(coords * BLOCK, BLOCK);
            let tiles = decor.tiles_in(self, self.solids.origin, area);
            let mut blocked = 0;
            for tile in &tiles {
                for cell in tile.blocked.intersection(area).cells() {
                    blocked |= bit_of(cell);
                }
            }
            DecorBlock {
                blocked,
                tiles: tiles.into(),
            }
        })
    }
}

fn bit_of(cell: Cell) -> u64 {
    1 << (cell.y % BLOCK * BLOCK + cell.x % BLOCK)
}

/// A map's ground with the solid things on it.
pub(crate) struct WithSolids<'a>(pub &'a Map);

impl Ground for WithSolids<'_> {
    fn bounds(&self) -> Rect {
        self.0.bounds()
    }

    #[inline]
    fn cost(&self, cell: Cell) -> u32 {
        self.0.cost(cell)
    }

    #[inline]
    fn has_solid(&self, cell: Cell) -> bool {
        self.0.has_solid_at(cell)
    }

    fn highest_cost(&self) -> u32 {
        self.0.highest_cost()
    }
}
