//! The tiler's doors, and the hidden tile that closes what the walls' own collision leaves open.

use std::collections::BTreeSet;

use super::{DoorBrush, LayerTile, MapCells, Tile, TileGrid};
use crate::grid::{Cell, Side};
use crate::map::{CellKind, CellState};

/// The widest doorway that one door is made for. Each cell of a wider one gets a door of its own.
pub const WIDEST_DOORWAY: usize = 5;

/// What each state of a door is painted with, from the bottom up.
#[derive(Clone, Default)]
pub struct Doors {
    pub closed: Vec<DoorPart>,
    pub open: Vec<DoorPart>,
    pub locked: Vec<DoorPart>,
    /// Whether a lock's doorway gets no door once it is unlocked, since a scene is its door.
    pub skips_unlocked: bool,
}

#[derive(Clone)]
pub struct DoorPart {
    pub layer: usize,
    pub tiles: DoorTiles,
    /// If set, the part is painted only in walls that run this way.
    pub only_in: Option<WallDirection>,
}

#[derive(Clone)]
pub enum DoorTiles {
    /// A tile for each cell of the doorway.
    Brush(DoorBrush),
    /// One tile for the whole doorway, painted on its first cell. There is one for each width.
    Fitted([Tile; WIDEST_DOORWAY]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WallDirection {
    LeftToRight,
    TopToBottom,
}

/// An invisible tile that fills a cell with collision.
#[derive(Clone)]
pub struct Blocker {
    pub layer: usize,
    pub tile: Tile,
    /// False if only locks and features may need it.
    pub backs_walls: bool,
    /// The tiles whose own collision fills a cell, without their flips. They need no blocker.
    pub solid_tiles: BTreeSet<LayerTile>,
}

impl Blocker {
    /// Whether a cell in this state gets the blocker, unless it has one of the `solid_tiles`.
    pub(super) fn backs(&self, state: CellState) -> bool {
        state == CellState::LockedDoor || state == CellState::Wall && self.backs_walls
    }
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
    /// How far away a cell can be that decides a door's tile.
    pub(super) fn reach(&self) -> i32 {
        let is_fitted = self
            .closed
            .iter()
            .chain(&self.open)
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
            CellState::Door if self.skips_unlocked && cells.map.lock_at(cell).is_some() => return,
            CellState::Door => &self.closed,
            CellState::OpenDoor => &self.open,
            CellState::LockedDoor => &self.locked,
            CellState::Empty | CellState::Floor | CellState::Wall => return,
        };
        let is_upright = cells
            .map
            .is_in_upright_wall(cell, |other| cells.state(other));
        let direction = if is_upright {
            WallDirection::TopToBottom
        } else {
            WallDirection::LeftToRight
        };
        for part in parts {
            if part.only_in.is_some_and(|only| only != direction) {
                continue;
            }
            match &part.tiles {
                DoorTiles::Brush(brush) => {
                    let alike = || cells.ring_mask(cell, |state| state.kind() == CellKind::Door);
                    let tile = brush.pick(cells.seed_at(cell), tile_grid, is_upright, alike);
                    put(part.layer, tile);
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

/// The width of the fitted door that begins at this cell. `None` if the cell is covered by a door
/// that begins at another.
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
