//! The cells as one tile sees them. Near a secret door they differ from the map's, so that the tile
//! is the one that it would be without that door.

use super::MapCells;
use crate::grid::{Cell, Rect, Side};
use crate::map::CellState;

pub(super) struct SeenCells<'a> {
    pub cells: &'a MapCells<'a>,
    /// The secret doors that are near enough to matter.
    pub passages: Vec<Rect>,
    /// Where floor is seen as rock.
    pub hidden: Vec<Rect>,
}

impl SeenCells<'_> {
    #[inline]
    pub(super) fn state(&self, cell: Cell) -> CellState {
        if self.passages.is_empty() {
            self.cells.state(cell)
        } else {
            self.state_near_a_secret(cell)
        }
    }

    pub(super) fn is_floor(&self, cell: Cell) -> bool {
        self.cells.state(cell).is_tiled_as_floor()
            && !self.hidden.iter().any(|area| area.contains(cell))
    }

    /// The zone whose theme paints the cell. Walls are up to `reach` cells deep.
    ///
    /// A wall shows the zone of the floor that it faces, or a border would leave stray tiles of the
    /// other theme.
    pub(super) fn zone_shown_at(&self, cell: Cell, reach: i32) -> usize {
        let map = self.cells.map;
        let zone_at = |cell| map.zone_at(map.bounds().clamp(cell)).unwrap_or(0);
        let is_floor = |other: &Cell| self.is_floor(*other);
        let mut nearest_first = [cell]
            .into_iter()
            .chain(cell.neighbors())
            .chain(cell.ring());
        if let Some(floor) = nearest_first.find(is_floor) {
            return zone_at(floor);
        }

        let own_zone = zone_at(cell);
        let is_near_a_border = Cell::RING
            .iter()
            .any(|&way| zone_at(cell + way * reach) != own_zone);
        if !is_near_a_border {
            return own_zone;
        }
        // Measuring from the cell below favours the floor under a tall wall.
        let below = cell + Side::Down.step();
        let floor_around = Rect::of_cell(cell).grown(reach).cells().filter(is_floor);
        let nearest = floor_around.min_by_key(|other| other.distance_squared(below));
        nearest.map_or(own_zone, zone_at)
    }

    fn state_near_a_secret(&self, cell: Cell) -> CellState {
        if self.is_floor(cell) {
            return self.cells.state(cell);
        }
        let is_wall = match self.passages.iter().find(|passage| passage.contains(cell)) {
            // Where a passage leads through rock, it must not be a line of wall in it.
            Some(&passage) => self.touches_floor(cell) || self.lies_between_walls(cell, passage),
            None => self.is_wall_anyway(cell),
        };
        if is_wall {
            CellState::Wall
        } else {
            CellState::Empty
        }
    }

    /// Whether the cell would be wall without the hidden floor.
    fn is_wall_anyway(&self, cell: Cell) -> bool {
        if self.hidden.iter().any(|area| area.grown(1).contains(cell)) {
            !self.is_floor(cell) && self.touches_floor(cell)
        } else {
            self.cells.state(cell) == CellState::Wall
        }
    }

    /// Whether the passage goes through wall here, as it does in a prefab with thick walls.
    fn lies_between_walls(&self, cell: Cell, passage: Rect) -> bool {
        let has_wall_at = |side| self.is_wall_anyway(passage.beside(side).clamp(cell));
        has_wall_at(Side::Left) && has_wall_at(Side::Right)
            || has_wall_at(Side::Up) && has_wall_at(Side::Down)
    }

    fn touches_floor(&self, cell: Cell) -> bool {
        cell.ring().into_iter().any(|other| self.is_floor(other))
    }
}
