//! The tiler's doors, and the hidden tile that closes what the walls' own collision leaves open.

use std::collections::BTreeSet;

use super::{DoorBrush, LayerTile, MapCells, Tile, TileGrid};
use crate::grid::{Cell, Side};
use crate::map::{CellKind, CellState, is_in_upright_wall};

/// The widest doorway that one door is made for. Each cell of a wider one gets a door of its own.
pub const WIDEST_DOORWAY: usize = 5;

/// What each state of a door is painted with, from the bottom up.
#[derive(Clone, Default)]
pub struct Doors {
    pub closed: Vec<DoorPart>,
    pub open: Vec<DoorPart>,
    pub locked: Vec<DoorPart>,
}

#[derive(Clone)]
pub struct DoorPart {
    pub layer: usize,
    pub tiles: DoorTiles,
    /// The part is left out of the other kind of wall.
    pub only_in: Option<WallDirection>,
}

#[derive(Clone)]
pub enum DoorTiles {
    /// One for each cell.
    Brush(DoorBrush),
    /// One for the doorway's first cell, by the doorway's width.
    Fitted([Tile; WIDEST_DOORWAY]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WallDirection {
    LeftToRight,
    TopToBottom,
}

/// Fills a cell with collision, and cannot be seen.
#[derive(Clone)]
pub struct Blocker {
    pub layer: usize,
    pub tile: Tile,
    /// False if only locks and features may need it.
    pub backs_walls: bool,
    /// The tiles that do so themselves, without their flips.
    pub solid_tiles: BTreeSet<LayerTile>,
}

impl DoorPart {
    pub fn brush(layer: usize, brush: DoorBrush) -> Self {
        Self {
            layer,
            tiles: DoorTiles::Brush(brush),
            only_in: None,
        }
    }
}

impl Doors {
    /// How far from a cell its tiles look.
    pub(super) fn reach(&self) -> i32 {
        let is_fitted = self
            .closed
            .iter()
            .chain(&self.locked)
            .any(|part| matches!(part.tiles, DoorTiles::Fitted(_)));
        if is_fitted { WIDEST_DOORWAY as i32 } else { 1 }
    }

    pub(super) fn tiles_at(
        &self,
        cells: &MapCells,
        tile_grid: TileGrid,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        let parts = match cells.map.state(cell) {
            CellState::Door => &self.closed,
            CellState::OpenDoor => &self.open,
            CellState::LockedDoor => &self.locked,
            CellState::Empty | CellState::Floor | CellState::Wall => return,
        };
        let is_upright = is_in_upright_wall(cell, |other| cells.state(other));
        let direction = if is_upright {
            WallDirection::TopToBottom
        } else {
            WallDirection::LeftToRight
        };
        for part in parts
            .iter()
            .filter(|part| part.only_in.is_none_or(|only| only == direction))
        {
            match &part.tiles {
                DoorTiles::Brush(brush) => {
                    let alike = || cells.ring_mask(cell, |state| state.kind() == CellKind::Door);
                    put(
                        part.layer,
                        brush.pick(cells.seed_at(cell), tile_grid, is_upright, alike),
                    );
                }
                DoorTiles::Fitted(tiles) => {
                    if let Some(width) = width_of_door_at(cells, cell, is_upright) {
                        put(part.layer, tiles[width - 1]);
                    }
                }
            }
        }
    }
}

/// `None` if the door that covers the cell begins at another.
fn width_of_door_at(cells: &MapCells, cell: Cell, is_upright: bool) -> Option<usize> {
    let along = if is_upright { Side::Down } else { Side::Right };
    let cells_towards = |side: Side| {
        let line = (1..=WIDEST_DOORWAY as i32).map(|steps| cell + side.step() * steps);
        line.take_while(|&other| cells.state(other) == cells.state(cell))
            .count()
    };
    let before = cells_towards(along.opposite());
    let width = before + 1 + cells_towards(along);
    if width > WIDEST_DOORWAY {
        Some(1)
    } else if before == 0 {
        Some(width)
    } else {
        None
    }
}
