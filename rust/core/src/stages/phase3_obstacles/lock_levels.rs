//! How many locks lie before each cell. Bridges, dug features and secret doors must not join two such levels.

use super::landmarks::Landmarks;
use crate::grid::{BitGrid, Cell, Grid};
use crate::search::{connected_parts, walking};

/// 0 off the floor, and from 1 up on it. A map with no locks has no grid.
pub(super) struct LockLevels(Option<Grid<u8>>);

impl LockLevels {
    pub(super) fn of(walkable: &BitGrid, landmarks: &Landmarks) -> Self {
        let Some(ends) = landmarks.ends.filter(|_| !landmarks.locks.is_empty()) else {
            return Self(None);
        };
        let regions = connected_parts(&walking(walkable));
        let mut levels = vec![0; regions.areas.len()];
        let behind = landmarks.locks.iter().map(|lock| {
            lock.doors
                .iter()
                .flat_map(|door| door.neighbors())
                .collect()
        });
        for (level, cells) in (1..).zip(std::iter::once(vec![ends.start]).chain(behind)) {
            for region in cells
                .into_iter()
                .filter_map(|cell| regions.runs.label_at(cell))
            {
                levels[region as usize] = if levels[region as usize] == 0 {
                    level
                } else {
                    levels[region as usize]
                };
            }
        }
        let mut grid = Grid::new(walkable.size(), 0);
        for run in regions.runs.all() {
            run.rect()
                .cells()
                .for_each(|cell| grid[cell] = levels[run.label as usize]);
        }
        Self(Some(grid))
    }

    /// The one level of the floor among these cells. `None` if they lie on several.
    pub(super) fn shared_by(&self, cells: impl Iterator<Item = Cell>) -> Option<u8> {
        let Some(grid) = &self.0 else { return Some(0) };
        let mut levels = cells
            .filter_map(|cell| grid.get(cell))
            .filter(|&level| level > 0);
        let first = levels.next().unwrap_or(0);
        levels.all(|level| level == first).then_some(first)
    }

    pub(super) fn set(&mut self, cell: Cell, level: u8) {
        self.0.iter_mut().for_each(|grid| grid[cell] = level);
    }
}
