//! How saves and deltas write cells: as stretches of one row that share a value.

use serde::{Deserialize, Serialize};

use crate::grid::Cell;

/// In JSON it is `[x, y, length, value]`. One that was read may lie anywhere, with any length.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stretch<T>(i32, i32, i32, T);

impl<T> Stretch<T> {
    pub(super) fn first(&self) -> Cell {
        Cell::new(self.0, self.1)
    }

    pub(super) fn length(&self) -> i32 {
        self.2
    }

    pub(super) fn value(&self) -> &T {
        &self.3
    }

    /// The cell just after its last.
    pub(super) fn end(&self) -> Cell {
        Cell::new(self.0.saturating_add(self.2), self.1)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        let y = self.1;
        (self.0..self.end().x).map(move |x| Cell::new(x, y))
    }
}

/// Joins cells that come in reading order.
pub(super) fn stretches<T: PartialEq>(
    cells: impl IntoIterator<Item = (Cell, T)>,
) -> Vec<Stretch<T>> {
    let mut stretches: Vec<Stretch<T>> = Vec::new();
    for (cell, value) in cells {
        match stretches.last_mut() {
            Some(last) if last.end() == cell && *last.value() == value => last.2 += 1,
            _ => stretches.push(Stretch(cell.x, cell.y, 1, value)),
        }
    }
    stretches
}

/// Finds a stretch that begins before the previous one has ended, and returns its first cell. If
/// there is none, no cell comes twice, which bounds the work of applying them.
pub(super) fn first_out_of_order<T>(stretches: &[Stretch<T>]) -> Option<Cell> {
    let [_, late] = stretches
        .array_windows()
        .find(|[before, after]| after.first() < before.end())?;
    Some(late.first())
}

/// The value of a cell in stretches that are in order.
pub(super) fn value_at<T>(stretches: &[Stretch<T>], cell: Cell) -> Option<&T> {
    let stretch = stretches.get(stretches.partition_point(|stretch| stretch.end() <= cell))?;
    (stretch.first() <= cell).then(|| stretch.value())
}
