//! A look that is learned from a level painted by hand. The tiler uses it in place of floor and wall brushes.
//!
//! There are three steps. `reading` says what each cell of the level is. `learning` chooses a piece for every
//! situation that a cell can be in, and writes them in a table. `block` paints a map by looking them up.

mod autotile;
mod block;
mod block_cache;
mod label;
mod learning;
mod level;
mod picture;
mod reading;
mod situation;
mod table;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use block::BlockInput;
pub(super) use block_cache::BlockCache;
pub use label::Label;
pub use level::{Art, ExampleLevel, LayerFacts, NodeFacts, Purpose, TileFacts, TileSets};
pub use picture::TilePicture;
pub use reading::{Door, DoorLook, Doubt, Reading, faces_without_collision};

use super::{Collision, LayerTile};
use crate::grid::Side;
use crate::recipe::MAX_WALL_THICKNESS;
use autotile::Autotile;
use level::Stack;
use situation::{Band, Borders, Situation};
use table::Table;

/// Percentages of the example's straight walls that are like the chosen ones.
const BADLY_EXPLAINED: usize = 35;
const WELL_EXPLAINED: usize = 80;

pub struct Example {
    table: Table,
    /// By their names.
    features: BTreeMap<String, Table>,
    autotiles: Vec<Autotile>,
    /// What `fill_solid` paints where the example leaves rock empty.
    filling: Stack,
    /// How each tile that may be painted collides. Those that do not are left out.
    collisions: BTreeMap<LayerTile, Collision>,
    /// The layers that must not collide, as a tile of theirs would get in the way on the floor.
    pub passable_layers: BTreeSet<usize>,
    /// Those of the straight walls.
    pub wall_tiles: Vec<LayerTile>,
    pub doubt: Option<Doubt>,
    /// The least `wall_thickness` at which the walls of two rooms do not overlap.
    pub wall_thickness: i32,
}

impl Example {
    /// `None` if the reading has no floor.
    pub fn learn(level: &ExampleLevel, reading: &Reading) -> Option<Self> {
        if reading.floor.is_empty() {
            return None;
        }
        let autotiles = autotile::followed_by(level, reading);
        let lesson = learning::floor_and_walls(level, reading, &autotiles);
        let features = reading
            .features
            .iter()
            .map(|(name, cells)| {
                (
                    name.clone(),
                    learning::feature(level, reading, &autotiles, cells),
                )
            })
            .collect();
        let table = lesson.table;
        let walls = Side::ALL.map(|side| {
            &table
                .rule(Situation {
                    band: Band::Ring(1),
                    borders: Borders::side(side),
                })
                .usual[0]
        });
        let has_thin_walls = walls.iter().all(|stack| {
            autotiles
                .iter()
                .any(|it| it.can_be_thin() && stack.iter().any(|&tile| it.owns(tile)))
        });
        let thickness = if has_thin_walls {
            table.bands.face_height + 1
        } else {
            lesson.thickness
        };
        let doubt = match reading.doubt {
            Some(Doubt::OnlyAnOutline) if lesson.explained >= WELL_EXPLAINED => None,
            None if lesson.explained < BADLY_EXPLAINED => Some(Doubt::UnevenWalls),
            doubt => doubt,
        };
        let wall_tiles = walls.into_iter().flatten().copied().collect();

        let mut example = Self {
            filling: table
                .rule(Situation {
                    band: Band::Ring(1),
                    borders: Borders::side(Side::Left),
                })
                .usual[0]
                .clone(),
            wall_tiles,
            features,
            table,
            autotiles,
            collisions: BTreeMap::new(),
            passable_layers: BTreeSet::new(),
            doubt: doubt.filter(|_| level.marks.is_empty()),
            wall_thickness: thickness.min(MAX_WALL_THICKNESS),
        };
        example.note_collisions(level);
        Some(example)
    }

    fn note_collisions(&mut self, level: &ExampleLevel) {
        let of_tables = self
            .features
            .values()
            .chain([&self.table])
            .flat_map(Table::stacks)
            .flatten()
            .copied();
        for tile in of_tables.chain(self.autotiles.iter().flat_map(Autotile::tiles)) {
            let collision = level.art.facts(tile).collision;
            if collision != Collision::None {
                self.collisions.insert(tile, collision);
            }
        }
        let floor_rules = self.table.rule_ids[0].iter().collect::<BTreeSet<_>>();
        let on_floor = floor_rules
            .into_iter()
            .flat_map(|&rule| self.table.rules[rule].stacks())
            .flatten();
        let in_the_way = on_floor.filter(|tile| self.collisions.contains_key(tile));
        let overhanging = self
            .table
            .stacks()
            .flatten()
            .filter(|tile| self.collisions.get(tile) == Some(&Collision::Overhanging));
        self.passable_layers = in_the_way
            .chain(overhanging)
            .map(|&(layer, _)| layer)
            .collect();
    }

    /// How far from the floor the walls reach.
    pub(super) fn wall_depth(&self) -> i32 {
        self.table.bands.depth()
    }

    pub(super) fn face_height(&self) -> i32 {
        self.table.bands.face_height
    }

    /// The tiles of floor and walls whose collision fills their cell.
    pub fn solid_tiles(&self) -> impl Iterator<Item = LayerTile> {
        self.collisions
            .keys()
            .copied()
            .filter(|&tile| self.collision(tile) == Collision::Whole)
    }

    /// Marks are typed by hand, so their case does not matter.
    fn feature(&self, name: &str) -> Option<&Table> {
        let alike = || {
            self.features
                .iter()
                .find(|(own, _)| own.eq_ignore_ascii_case(name))
                .map(|(_, table)| table)
        };
        self.features.get(name).or_else(alike)
    }

    /// The layers that a feature of this name is painted on. `None` if the example does not show it.
    pub fn layers_of_feature(&self, name: &str) -> Option<BTreeSet<usize>> {
        Some(
            self.feature(name)?
                .stacks()
                .flatten()
                .map(|&(layer, _)| layer)
                .collect(),
        )
    }
}
