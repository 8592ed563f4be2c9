//! Sight stops at the foot of a wall, but a look may draw that wall on several cells. This adds the
//! rest of it.

use super::{Level, Pieces};
use crate::grid::{Cell, Side};
use crate::map::Map;

impl<P: Pieces + ?Sized> Level<P> {
    /// The field of view and all cells of the walls in it, in reading order. It has no floor that
    /// the field of view lacks.
    pub fn view_with_whole_walls(&self, origin: Cell, radius: i32) -> Vec<Cell> {
        let mut seen = self.field_of_view(origin, radius);
        if self.pieces.scenery().wall_reach.is_empty() {
            return seen;
        }
        let mut rest = Vec::new();
        for &foot in seen.iter().filter(|&&cell| self.is_solid_at(cell)) {
            for side in Side::ALL {
                self.add_straight_wall(origin, foot, side, &mut rest);
                self.add_corner(origin, foot, side, &mut rest);
            }
        }
        seen.extend(rest);
        seen.sort_unstable();
        seen.dedup();
        seen
    }

    /// Adds the wall that lies on `side` of a floor, if the viewer is in front of it.
    fn add_straight_wall(&self, origin: Cell, foot: Cell, side: Side, cells: &mut Vec<Cell>) {
        if is_in_front(origin, foot, side)
            && let Some(reach) = self.reach_around(foot - side.step())
        {
            cells.extend(self.solid_run(foot, side, reach));
        }
    }

    /// Adds the corner between a floor's `side` and its next side clockwise.
    fn add_corner(&self, origin: Cell, foot: Cell, side: Side, cells: &mut Vec<Cell>) {
        let next = side.clockwise();
        let joins_a_wall =
            |side: Side| is_in_front(origin, foot, side) && self.is_solid_at(foot - side.step());
        if joins_a_wall(side)
            && joins_a_wall(next)
            && let Some(reach) = self.reach_around(foot - side.step() - next.step())
        {
            for start in self.solid_run(foot, side, reach) {
                cells.extend(self.solid_run(start, next, reach));
            }
        }
    }

    /// The cells from `start` towards `side`, until the wall ends or floor begins.
    fn solid_run(&self, start: Cell, side: Side, reach: [i32; 4]) -> impl Iterator<Item = Cell> {
        (0..reach[side as usize])
            .map(move |steps| start + side.step() * steps)
            .take_while(|&cell| self.is_solid_at(cell))
    }

    /// How far the walls around this floor are drawn. `None` if it is no floor.
    fn reach_around(&self, floor: Cell) -> Option<[i32; 4]> {
        let (piece, local) = self.loaded_at(floor)?;
        if !piece.state(local).is_tiled_as_floor() {
            return None;
        }
        let zone = piece.zone_at(local).unwrap_or(0);
        self.pieces.scenery().wall_reach.get(zone).copied()
    }

    fn is_solid_at(&self, cell: Cell) -> bool {
        self.loaded_at(cell)
            .is_some_and(|(piece, local)| !piece.state(local).is_tiled_as_floor())
    }

    fn loaded_at(&self, cell: Cell) -> Option<(&Map, Cell)> {
        let area = self.pieces.area_at(cell)?;
        Some((self.pieces.loaded_piece_at(cell)?, cell - area.min))
    }
}

/// Whether `origin` is on the floor's side of a wall that lies on `side` of that floor.
fn is_in_front(origin: Cell, foot: Cell, side: Side) -> bool {
    (foot - origin).dot(side.step()) > 0
}
