//! Divides an example's floor into rooms, since it may be a whole level.

use crate::grid::{BitGrid, Cell, Grid, Rect, Regions, main_body};

/// Narrower floor is a passage between two rooms.
const NARROWEST_ROOM: i32 = 3;
/// Floor that is longer than this, and fills less of its bounds, is several rooms with wide
/// openings.
const LONGEST_ODD_ROOM: i32 = 16;
const LEAST_FILL_PERCENT: i64 = 65;
/// How many rooms are taken out of such floor, and the least side of each.
const MOST_PARTS: usize = 8;
const NARROWEST_PART: i32 = 4;

pub(super) struct ExampleRooms {
    pub bounds: Vec<Rect>,
    indices: Grid<Option<usize>>,
}

impl ExampleRooms {
    pub(super) fn room_at(&self, cell: Cell) -> Option<usize> {
        self.indices.get(cell).flatten()
    }

    fn add(&mut self, bounds: Rect, cells: impl Iterator<Item = Cell>) {
        for cell in cells {
            self.indices[cell] = Some(self.bounds.len());
        }
        self.bounds.push(bounds);
    }
}

pub(super) fn of_floor(floor: &BitGrid) -> ExampleRooms {
    let mut wide = floor
        .clone()
        .square_corners(NARROWEST_ROOM)
        .squares(NARROWEST_ROOM);
    if wide.is_empty() {
        wide = floor.clone();
    }
    let mut rooms = ExampleRooms {
        bounds: Vec::new(),
        indices: Grid::new(floor.size(), None),
    };
    for cells in Regions::of(&wide).cells() {
        let bounds = Rect::around(cells.iter().copied()).unwrap_or_default();
        let parts = parts_of(&cells, bounds);
        if parts.is_empty() {
            rooms.add(bounds, cells.into_iter());
        }
        for part in parts {
            rooms.add(part, part.cells());
        }
    }
    rooms
}

/// Empty if the cells are one room.
fn parts_of(cells: &[Cell], bounds: Rect) -> Vec<Rect> {
    let is_full = 100 * cells.len() as i64 >= LEAST_FILL_PERCENT * bounds.area();
    if is_full || bounds.width().max(bounds.height()) <= LONGEST_ODD_ROOM {
        return Vec::new();
    }
    let mut left = BitGrid::new(bounds.size() + Cell::splat(1));
    for &cell in cells {
        left.set(cell - bounds.min, true);
    }
    let mut parts = Vec::new();
    while parts.len() < MOST_PARTS {
        let part = main_body(&left);
        if part.width().min(part.height()) < NARROWEST_PART {
            break;
        }
        left.erase(part);
        parts.push(part.moved(bounds.min));
    }
    parts
}
