//! What an example shows of the outdoors: the marked biomes with their edges, and the marked trees.
//!
//! The example's stacks are handed on as the tiles of a terrain set that is made up for them. They
//! are then matched like any other terrain.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::level::{ExampleLevel, Stack};
use super::reading::Reading;
use super::{Label, land_edges};
use crate::grid::{Cell, Rect};
use crate::tiles::painting::BLANK;
use crate::tiles::{LayerTile, TerrainSet, Tile};

/// The example's floor in the made-up set. The marked features follow it.
const FLOOR: i32 = 0;
/// How far a thing of several tiles may reach from its marked cell.
const THING_REACH: i32 = 3;

pub struct ExampleLand {
    /// The first of each tile's atlas coordinates is an index into `stacks`.
    pub set: Rc<TerrainSet>,
    pub stacks: Rc<Vec<Stack>>,
    pub floor: MarkedLand,
    marked: BTreeMap<String, MarkedLand>,
    /// Whether any mark names a feature, even one that stands for floor or wall.
    pub has_marks: bool,
}

/// One feature, as it can be used outdoors.
pub struct MarkedLand {
    /// In the made-up set.
    pub terrain: i32,
    /// The TileSet's own terrain, which knows more than the example shows.
    pub real_terrain: Option<RealTerrain>,
    /// The layer of the marked things.
    pub layer: usize,
    /// The tiles of each marked thing, such as a tree.
    pub things: Vec<Vec<(Cell, Tile)>>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct RealTerrain {
    pub layer: usize,
    pub set: usize,
    pub terrain: i32,
}

impl ExampleLand {
    pub(super) fn learn(level: &ExampleLevel, reading: &Reading) -> Self {
        let painting = &level.painting;
        let cells_marked = |name: &str| -> Vec<Cell> {
            let marks = level
                .marks
                .iter()
                .filter(|(_, label)| label.name().eq_ignore_ascii_case(name));
            let cells = marks.map(|(&cell, _)| cell - painting.corner);
            cells
                .filter(|&cell| painting.painted_area().contains(cell))
                .collect()
        };
        let paved = painting.cells_where(|stack| painting.stacks[stack] == reading.paving);
        let floor = Vec::from_iter(
            cells_marked("meadow")
                .into_iter()
                .chain(paved.cells())
                .take(1),
        );
        let middle_of =
            |cells: &[Cell]| cells.first().map_or(BLANK, |&cell| painting.stack_id(cell));
        let mut middles = vec![middle_of(&floor)];
        let mut marked = BTreeMap::new();
        for (terrain, name) in (FLOOR + 1..).zip(reading.features.keys()) {
            let cells = cells_marked(name);
            middles.push(middle_of(&cells));
            marked.insert(name.to_lowercase(), MarkedLand::at(level, terrain, &cells));
        }
        let has_marks = level
            .marks
            .values()
            .any(|label| matches!(label, Label::Feature(_)));
        Self {
            set: Rc::new(land_edges::made_up_set(
                level,
                if has_marks { &middles } else { &[] },
            )),
            stacks: Rc::new(painting.stacks.clone()),
            floor: MarkedLand::at(level, FLOOR, &floor),
            marked,
            has_marks,
        }
    }

    /// The example's layers that the made-up set paints on.
    pub fn layers(&self) -> BTreeSet<usize> {
        let stacks = self
            .set
            .tiles
            .iter()
            .map(|it| &self.stacks[usize::from(it.tile.atlas[0])]);
        stacks.flatten().map(|&(layer, _)| layer).collect()
    }

    /// Marks are typed by hand, so a name in another case will do.
    pub fn marked(&self, name: &str) -> Option<&MarkedLand> {
        self.marked.get(&name.to_lowercase())
    }
}

impl MarkedLand {
    fn at(level: &ExampleLevel, terrain: i32, cells: &[Cell]) -> Self {
        let top_at = |cell: Cell| level.painting.stack(cell).last().copied();
        let first = cells.iter().find_map(|&cell| top_at(cell));
        let layer = first.map_or(0, |(layer, _)| layer);
        let on_layer = cells
            .iter()
            .filter_map(|&cell| Some((cell, top_at(cell).filter(|top| top.0 == layer)?.1)));
        let things: BTreeSet<_> = on_layer
            .map(|(cell, tile)| thing_at(level, cell, tile))
            .collect();
        Self {
            terrain,
            real_terrain: first.and_then(|tile| real_terrain_of(level, tile)),
            layer,
            things: things.into_iter().collect(),
        }
    }
}

fn real_terrain_of(level: &ExampleLevel, (layer, tile): LayerTile) -> Option<RealTerrain> {
    for (index, set) in level.layers.get(layer)?.terrains.iter().enumerate() {
        let Some(own) = set.tiles.iter().find(|it| it.tile == tile.untransformed()) else {
            continue;
        };
        let terrain = [own.terrain]
            .into_iter()
            .chain(own.bits)
            .find(|&it| it >= 0)?;
        return Some(RealTerrain {
            layer,
            set: index,
            terrain,
        });
    }
    None
}

/// The tile, with those around it that go on with its picture as it lies in the atlas.
fn thing_at(level: &ExampleLevel, marked: Cell, tile: Tile) -> Vec<(Cell, Tile)> {
    let painting = &level.painting;
    let mut thing = vec![(Cell::default(), tile)];
    let mut next = 0;
    while let Some(&(from, _)) = thing.get(next) {
        next += 1;
        for offset in from.neighbors() {
            let [x, y] = tile.atlas.map(i32::from);
            let atlas = [(x + offset.x) as u16, (y + offset.y) as u16];
            let part = Tile { atlas, ..tile };
            let is_near = Rect::of_cell(Cell::default())
                .grown(THING_REACH)
                .contains(offset);
            let is_new = thing.iter().all(|&(known, _)| known != offset);
            let goes_on = |cell: Cell| {
                painting.painted_area().contains(cell)
                    && painting.stack(cell).iter().skip(1).any(|it| it.1 == part)
            };
            if is_near && is_new && goes_on(marked + offset) {
                thing.push((offset, part));
            }
        }
    }
    thing.sort_unstable();
    thing
}
