//! The tiles of a painted room, cell by cell.

use std::ops::Index;

use mapgen_core::grid::{Cell, Grid};
use mapgen_core::map::CellState;
use mapgen_core::tiles::LayerTile;

/// The cells that have tiles, by their place in the room's text. Cells that are alike share a *kind*.
#[derive(Clone)]
pub(crate) struct PaintedCells {
    kinds: Vec<PaintedCell>,
    kind_at: Grid<Option<u32>>,
    count: usize,
}

#[derive(Clone)]
pub(crate) struct PaintedCell {
    /// Floor or wall.
    pub state: CellState,
    pub part: RoomPart,
    /// Whether the collision of one of its tiles fills it.
    pub is_solid: bool,
    /// The name of the feature that one of its tiles belongs to, or empty.
    pub feature: String,
    /// Each tile, with the index of its layer in [`layers_in`](crate::resources::layers_in).
    pub tiles: Vec<LayerTile>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RoomPart {
    Floor,
    /// Wall that is beside the floor, or is a part of the wall's face above the floor.
    InnerWall,
    OuterWall,
    /// Wall beside a gap that was drawn for an entrance.
    DoorFrame,
}

impl PaintedCells {
    pub(super) fn new(size: Cell) -> Self {
        Self {
            kinds: Vec::new(),
            kind_at: Grid::new(size, None),
            count: 0,
        }
    }

    /// Returns the number that [`PaintedCells::set`] takes.
    pub(super) fn add_kind(&mut self, kind: PaintedCell) -> u32 {
        self.kinds.push(kind);
        self.kinds.len() as u32 - 1
    }

    /// Each place is set once.
    pub(super) fn set(&mut self, place: Cell, kind: u32) {
        self.kind_at[place] = Some(kind);
        self.count += 1;
    }

    pub(crate) fn get(&self, place: Cell) -> Option<&PaintedCell> {
        let kind = self.kind_at.get(place)??;
        Some(&self.kinds[kind as usize])
    }

    pub(crate) fn has(&self, place: Cell) -> bool {
        self.get(place).is_some()
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// In reading order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Cell, &PaintedCell)> {
        let places = self.kind_at.bounds().cells();
        places.filter_map(|place| Some((place, self.get(place)?)))
    }
}

impl Index<Cell> for PaintedCells {
    type Output = PaintedCell;

    fn index(&self, place: Cell) -> &PaintedCell {
        self.get(place).expect("the place has tiles")
    }
}
