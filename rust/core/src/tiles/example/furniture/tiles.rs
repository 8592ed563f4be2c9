//! Tells the tiles of furniture from those of the floor and the walls.

use std::collections::{BTreeMap, BTreeSet};

use crate::grid::{BitGrid, Cell, Side};
use crate::tiles::LayerTile;
use crate::tiles::example::label::Label;
use crate::tiles::example::level::{ExampleLevel, MATERIAL_DISTANCE, Purpose};
use crate::tiles::example::reading::Reading;
use crate::tiles::painting::{BLANK, percent_true, tally};

/// How far above the floor a thing may hang on a wall, or reach up it.
pub(super) const HIGHEST_HANGING: i32 = 3;
/// A layer with tiles on this share of the floor, or of the walls, is one of theirs.
const FLOOR_LAYER_PERCENT: usize = 60;
const WALL_LAYER_PERCENT: usize = 20;
/// A tile that is no rarer than this is a second paving.
const PAVING_PERCENT: usize = 20;
/// A patch of ground has a border along more of its edge than this.
const BORDER_PERCENT: usize = 60;
/// A shadow or a skirting lines at least this many cells.
const SHORTEST_TRIM: usize = 4;

/// All cells are the painting's.
pub(super) struct TileSurvey<'a> {
    level: &'a ExampleLevel<'a>,
    reading: &'a Reading,
    /// It goes on under all furniture, and leaves out the doors.
    pub floor: BitGrid,
    /// The cells whose tiles and nodes are no furniture.
    pub left_out: BitGrid,
    props: BitGrid,
    floor_layers: BTreeSet<usize>,
    wall_layers: BTreeSet<usize>,
}

impl<'a> TileSurvey<'a> {
    pub(super) fn of(level: &'a ExampleLevel<'a>, reading: &'a Reading) -> Self {
        let painting = &level.painting;
        let painted = painting.cells_where(|stack| stack != BLANK);
        let mut survey = Self {
            level,
            reading,
            floor: reading.floor.shared_with(&painted),
            left_out: BitGrid::new(painted.size()),
            props: BitGrid::new(painted.size()),
            floor_layers: reading.paving.iter().map(|&(layer, _)| layer).collect(),
            wall_layers: BTreeSet::new(),
        };
        // A game may have a picture or a colour for its floor, and no tiles.
        if reading.paving.is_empty() {
            survey.floor = reading.floor.clone();
        }
        let mut doors = BitGrid::new(painted.size());
        for (cell, label) in reading.labels() {
            let cell = cell - painting.corner;
            match label {
                Label::Prop => survey.props.set(cell, true),
                Label::Door => doors.set(cell, true),
                Label::Ignore | Label::Feature(_) => survey.left_out.set(cell, true),
                Label::Floor | Label::Wall => {}
            }
        }
        let covering = survey.layers_on(&survey.floor, FLOOR_LAYER_PERCENT);
        survey.floor_layers.extend(covering);
        survey.find_wall_layers(&painted);
        survey.add_floor_under_furniture();
        survey.floor.remove(&doors);
        survey.left_out.add(&doors);
        survey
    }

    /// Each tile of furniture, with its cell.
    pub(super) fn furniture(&self) -> BTreeSet<(Cell, LayerTile)> {
        let painting = &self.level.painting;
        let mut places = BTreeMap::<LayerTile, Vec<Cell>>::new();
        let near_floor = self.floor.grown(HIGHEST_HANGING);
        for cell in near_floor.without(&self.left_out).cells() {
            for &tile in painting.stack(cell) {
                let is_marker = self.level.layers[tile.0].purpose == Purpose::Marker;
                if !is_marker && !self.reading.paving.contains(&tile) {
                    places.entry(tile).or_default().push(cell);
                }
            }
        }
        let lined = Side::ALL.map(|side| {
            let by_wall = |cell: &Cell| !self.floor.has(*cell + side.step());
            self.floor.cells().filter(by_wall).count()
        });
        let floor_area = self.floor.count() as usize;

        let mut found = BTreeSet::new();
        places.retain(|&tile, _| !self.is_unseen(tile));
        for (tile, cells) in places {
            let is_structure = 100 * cells.len() >= PAVING_PERCENT * floor_area.max(50)
                && self.floor_layers.contains(&tile.0)
                || self.is_trim(tile, &cells, lined);
            for cell in cells {
                let is_prop = self.props.has(cell) && painting.stack(cell).last() == Some(&tile);
                if is_prop || (!is_structure && self.is_furniture(tile, cell)) {
                    found.insert((cell, tile));
                }
            }
        }
        found
    }

    /// Whether the tiles are the plain inside of a path or a clearing, which has a border of its own.
    pub(super) fn is_patch_of_ground(&self, tiles: &[(Cell, LayerTile)]) -> bool {
        let (_, tile) = tiles[0];
        if !self.floor_layers.contains(&tile.0)
            || self.level.art.collides(&[tile])
            || tiles.iter().any(|&(_, other)| other != tile)
        {
            return false;
        }
        let is_bordering =
            |other: &LayerTile| other.0 == tile.0 && !self.reading.paving.contains(other);
        let around = tiles.iter().flat_map(|(cell, _)| cell.neighbors());
        let stacks = around.map(|cell| self.level.painting.stack(cell));
        let outside = stacks.filter(|stack| !stack.contains(&tile));
        percent_true(outside.map(|stack| stack.iter().any(is_bordering))) > BORDER_PERCENT
    }

    /// Where the engine gives no pixels, all tiles seem invisible, and none counts as that.
    fn is_unseen(&self, tile: LayerTile) -> bool {
        let art = &self.level.art;
        art.picture(&[tile]).is_invisible()
            && !art.collides(&[tile])
            && art.facts(tile).data_hash == 0
            && !art.picture(&self.reading.paving).is_invisible()
    }

    fn is_furniture(&self, tile: LayerTile, cell: Cell) -> bool {
        let art = &self.level.art;
        let is_on_floor_layer = self.floor_layers.contains(&tile.0);
        if !self.floor.has(cell) {
            let is_above_floor = |rows| self.floor.has(cell + Cell::new(0, rows));
            return !is_on_floor_layer
                && !self.wall_layers.contains(&tile.0)
                && self.level.painting.stack(cell).first() != Some(&tile)
                && (1..=HIGHEST_HANGING).any(is_above_floor);
        }
        if !is_on_floor_layer {
            return true;
        }
        let paving = &self.reading.paving;
        if art.collides(&[tile]) {
            return self.level.painting.stack(cell).last() == Some(&tile);
        }
        let is_alike = art
            .picture(&[tile])
            .can_be_compared_with(&art.picture(paving))
            && (art.shows(&[tile], paving)
                || art.material_distance(&[tile], paving) <= MATERIAL_DISTANCE);
        !is_alike && !self.lies_only_by_walls(&[cell])
    }

    /// Whether the tile is a shadow, a skirting or the overhang of a wall. `lined` has the number of
    /// floor cells along the walls of each side.
    fn is_trim(&self, tile: LayerTile, cells: &[Cell], lined: [usize; 4]) -> bool {
        if !self.lies_only_by_walls(cells) {
            return false;
        }
        if self.wall_layers.contains(&tile.0) {
            return true;
        }
        let lines = |(side, all): (Side, usize)| {
            let by_wall = |cell: &&Cell| !self.floor.has(**cell + side.step());
            let count = cells.iter().filter(by_wall).count();
            count >= SHORTEST_TRIM && 3 * count >= 2 * all
        };
        !self.level.art.collides(&[tile]) && Side::ALL.into_iter().zip(lined).any(lines)
    }

    fn lies_only_by_walls(&self, cells: &[Cell]) -> bool {
        cells
            .iter()
            .all(|&cell| self.floor.ring_of(cell) != u8::MAX)
    }

    /// The layers that have a tile on so many percent of the cells.
    fn layers_on(&self, cells: &BitGrid, percent: usize) -> BTreeSet<usize> {
        let tiles = cells
            .cells()
            .flat_map(|cell| self.level.painting.stack(cell));
        let mut counts = tally(tiles.map(|&(layer, _)| layer));
        let all = cells.count() as usize;
        counts.retain(|_, count| 100 * *count >= percent * all);
        counts.into_keys().collect()
    }

    /// Goes by the cells that cannot be furniture: those with no floor below, and the outermost.
    fn find_wall_layers(&mut self, painted: &BitGrid) {
        let near = self.floor.grown(HIGHEST_HANGING).shared_with(painted);
        let mut walls = near.without(&self.floor);
        for cell in walls.clone().cells() {
            if self.has_floor_tile(cell) && painted.ring_of(cell) == u8::MAX {
                walls.set(cell, false);
            }
        }
        if walls.is_empty() {
            walls = near.without(&self.floor);
        }
        self.wall_layers = self.layers_on(&walls, WALL_LAYER_PERCENT);
        for (index, layer) in self.level.layers.iter().enumerate() {
            if layer.purpose == Purpose::Wall {
                self.wall_layers.insert(index);
            }
        }
    }

    fn has_floor_tile(&self, cell: Cell) -> bool {
        let stack = self.level.painting.stack(cell);
        stack.len() > 1
            && self.floor_layers.contains(&stack[0].0)
            && !self.level.art.collides(&stack[..1])
    }

    /// Shelves along a whole wall are read as that wall. Their layer tells them apart.
    fn add_floor_under_furniture(&mut self) {
        let painting = &self.level.painting;
        let mut unseen: Vec<Cell> = self.floor.cells().collect();
        while let Some(cell) = unseen.pop() {
            for next in cell.neighbors() {
                let is_loose = |&(layer, _): &LayerTile| {
                    !self.wall_layers.contains(&layer) && !self.floor_layers.contains(&layer)
                };
                if !self.floor.has(next)
                    && self.has_floor_tile(next)
                    && self.reading.paving.contains(&painting.stack(next)[0])
                    && painting.stack(next)[1..].iter().all(is_loose)
                {
                    self.floor.set(next, true);
                    unseen.push(next);
                }
            }
        }
    }
}
