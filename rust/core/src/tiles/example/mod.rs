//! A look that is learned from a level painted by hand. The tiler uses it in place of floor and
//! wall brushes.
//!
//! There are three steps. `reading` says what each cell of the level is. `learning` chooses a piece
//! for every situation that a cell can be in, and writes them in a table. `block` paints a map by
//! looking them up.

mod autotile;
mod block;
mod block_cache;
mod footholds;
mod furniture;
mod label;
mod land;
mod land_edges;
mod learning;
mod level;
mod picture;
mod reading;
mod situation;
mod table;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use block::BlockInput;
pub(super) use block_cache::BlockCache;
pub use furniture::{Furniture, FurnitureNode, FurniturePiece, FurnitureProblem, PieceSource};
pub use label::Label;
pub use land::{ExampleLand, MarkedLand};
pub use level::{Art, ExampleLevel, LayerFacts, NodeFacts, Purpose, TileFacts, TileSets};
pub use picture::TilePicture;
pub use reading::{Door, DoorLook, Doubt, Reading, faces_without_collision};
pub(super) use situation::Borders;

use super::{Collision, LayerTile};
use crate::grid::Side;
use crate::recipe::MAX_WALL_THICKNESS;
use autotile::Autotile;
use footholds::FootholdTiles;
use level::Stack;
use situation::{Band, Situation};
use table::Table;

/// Limits for the percentage of the example's straight walls that are like the chosen pieces. Below
/// the first the reading is in doubt, and from the second on even an outline is trusted.
const BADLY_EXPLAINED: usize = 35;
const WELL_EXPLAINED: usize = 80;

pub struct Example {
    table: Table,
    /// A table for each feature that the example shows, by the feature's name.
    features: BTreeMap<String, Table>,
    /// Likewise, for platforms and ladders.
    footholds: BTreeMap<String, FootholdTiles>,
    pub land: ExampleLand,
    autotiles: Vec<Autotile>,
    /// What `fill_solid` paints where the example leaves rock empty.
    filling: Stack,
    /// How each tile that may be painted collides. Tiles without collision are left out.
    collisions: BTreeMap<LayerTile, Collision>,
    /// The layers that must not collide, as a tile of theirs would get in the way on the floor.
    pub passable_layers: BTreeSet<usize>,
    /// The tiles of the straight walls.
    pub wall_tiles: Vec<LayerTile>,
    /// For each side of a room, how many cells of wall lie there.
    pub wall_reach: [i32; 4],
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
        let mut features = BTreeMap::new();
        let mut footholds = BTreeMap::new();
        for (name, cells) in &reading.features {
            if let Some(tiles) = FootholdTiles::learn(level, name, cells) {
                footholds.insert(name.clone(), tiles);
                continue;
            }
            let table = learning::feature(level, reading, &autotiles, cells);
            features.insert(name.clone(), table);
        }
        let table = lesson.table;
        let walls =
            Side::ALL.map(|side| &table.rule(Situation::along(Band::Ring(1), side)).usual[0]);
        let has_thin_walls = walls.iter().all(|stack| {
            autotiles
                .iter()
                .any(|autotile| autotile.can_be_thin() && autotile.owns_any_of(stack))
        });
        let thickness = if has_thin_walls {
            table.bands.face_height + 1
        } else {
            lesson.thickness
        };
        let doubt = match reading.doubt {
            // A user who has set marks has seen the reading already.
            _ if !level.marks.is_empty() => None,
            Some(Doubt::OnlyAnOutline) if lesson.explained >= WELL_EXPLAINED => None,
            None if lesson.explained < BADLY_EXPLAINED => Some(Doubt::UnevenWalls),
            doubt => doubt,
        };
        let wall_tiles = walls.into_iter().flatten().copied().collect();

        let mut example = Self {
            filling: learning::filling(level, reading, &table),
            wall_reach: lesson.reach,
            wall_tiles,
            land: ExampleLand::learn(level, reading),
            features,
            footholds,
            table,
            autotiles,
            collisions: BTreeMap::new(),
            passable_layers: BTreeSet::new(),
            doubt,
            wall_thickness: thickness.min(MAX_WALL_THICKNESS),
        };
        example.note_collisions(level);
        example.passable_layers = example.find_passable_layers();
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
    }

    /// The layers that have a colliding tile on the floor, or a tile whose collision reaches into
    /// other cells.
    fn find_passable_layers(&self) -> BTreeSet<usize> {
        let floor_band = self.table.bands.index_of(Band::Floor);
        let floor_rules = BTreeSet::from_iter(&self.table.rule_ids[floor_band]);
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
        in_the_way
            .chain(overhanging)
            .map(|&(layer, _)| layer)
            .collect()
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

    /// The table of the feature with this name. Marks are typed by hand, so a name in another case
    /// will do.
    fn feature(&self, name: &str) -> Option<&Table> {
        if let Some(table) = self.features.get(name) {
            return Some(table);
        }
        let (_, table) = self
            .features
            .iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))?;
        Some(table)
    }

    /// The layers that a feature of this name is painted on. `None` if the example does not show
    /// it.
    pub fn layers_of_feature(&self, name: &str) -> Option<BTreeSet<usize>> {
        Some(
            self.tiles_of_feature(name)?
                .into_iter()
                .map(|(layer, _)| layer)
                .collect(),
        )
    }

    /// `None` if the example does not show the feature.
    pub fn tiles_of_feature(&self, name: &str) -> Option<Vec<LayerTile>> {
        match self.footholds.get(name) {
            Some(tiles) => Some(tiles.all().collect()),
            None => Some(self.feature(name)?.stacks().flatten().copied().collect()),
        }
    }
}
