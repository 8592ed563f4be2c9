//! A cell's *lock level* tells how many locks lie between it and the start. Bridges, dug features
//! and secret doors must not join two levels, as that would open a way round a lock.

use super::landmarks::Landmarks;
use crate::grid::{BitGrid, Cell, Grid};
use crate::search::{connected_parts, walking};

/// Each cell's level: 0 off the floor, and 1 before the first lock. A map with no locks has no
/// grid.
pub(super) struct LockLevels(Option<Grid<u8>>);

impl LockLevels {
    pub(super) fn of(walkable: &BitGrid, landmarks: &Landmarks) -> Self {
        let Some(ends) = landmarks.ends else {
            return Self(None);
        };
        if landmarks.locks.is_empty() {
            return Self(None);
        }
        let regions = connected_parts(&walking(walkable));
        let mut region_levels = vec![0; regions.areas.len()];
        // The region in front of a lock has its level already, so only the one behind it gets a new
        // one.
        let mut set_level_once = |cell: Cell, level: u8| {
            if let Some(region) = regions.runs.label_at(cell)
                && region_levels[region as usize] == 0
            {
                region_levels[region as usize] = level;
            }
        };
        set_level_once(ends.start, 1);
        for (level, lock) in (2..).zip(&landmarks.locks) {
            for cell in lock.doors.iter().flat_map(|door| door.neighbors()) {
                set_level_once(cell, level);
            }
        }

        let mut grid = Grid::new(walkable.size(), 0);
        for run in regions.runs.all() {
            for cell in run.rect().cells() {
                grid[cell] = region_levels[run.label as usize];
            }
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
        if let Some(grid) = &mut self.0 {
            grid[cell] = level;
        }
    }
}
