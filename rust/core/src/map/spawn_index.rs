//! Finds the generated spawns by id and by place, for the tiler.

use std::collections::BTreeMap;

use super::Spawn;
use crate::grid::Rect;

/// Spawns are indices into the list that it was made of.
#[derive(Clone, Debug)]
pub(crate) struct SpawnIndex {
    by_id: BTreeMap<i64, usize>,
    /// The row and the column of each cell of each spawn, in order.
    by_cell: Vec<((i32, i32), usize)>,
}

impl SpawnIndex {
    pub(super) fn of(spawns: &[Spawn]) -> Self {
        let mut by_id = BTreeMap::new();
        let mut by_cell = Vec::new();
        for (index, spawn) in spawns.iter().enumerate() {
            by_id.insert(spawn.id, index);
            by_cell.extend(spawn.area().cells().map(|cell| ((cell.y, cell.x), index)));
        }
        by_cell.sort_unstable();
        Self { by_id, by_cell }
    }

    pub(crate) fn with_id(&self, id: i64) -> Option<usize> {
        self.by_id.get(&id).copied()
    }

    /// The spawns that have a cell in the area, in order.
    pub(crate) fn touching(&self, area: Rect) -> Vec<usize> {
        let position_of = |place| self.by_cell.partition_point(|&(other, _)| other < place);
        let mut found = Vec::new();
        for y in area.min.y..area.end.y {
            let rest = self.by_cell[position_of((y, area.min.x))..].iter();
            let row = rest.take_while(|&&(place, _)| place < (y, area.end.x));
            found.extend(row.map(|&(_, index)| index));
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}
