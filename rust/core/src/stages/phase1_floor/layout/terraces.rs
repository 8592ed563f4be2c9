//! Turns the slopes of organic floor into level terraces, for a side view.

use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect};

const WIDTHS: [i32; 2] = [3, 6];

/// Cuts the floor into upright bands, and makes each row of a band all floor or all rock. What is
/// then lower than `headroom` gets a higher ceiling.
pub(super) fn terraced(floor: &BitGrid, headroom: i32, rng: &mut Rng) -> BitGrid {
    let size = floor.size();
    let mut terraced = BitGrid::new(size);
    let mut x = 0;
    while x < size.x {
        let width = rng.between(WIDTHS[0], WIDTHS[1]);
        let row = |y: i32| Rect::new(Cell::new(x, y), Cell::new(width, 1));
        let is_open = |y: i32| {
            let cells = floor.word_from(Cell::new(x, y)) & ((1 << width) - 1);
            2 * cells.count_ones() as i32 > width
        };
        let mut open_rows = 0;
        for y in 0..=size.y {
            if is_open(y) {
                open_rows += 1;
                continue;
            }
            if open_rows > 1 {
                terraced.fill(row(y - 1).union(row(y - open_rows.max(headroom))));
            }
            open_rows = 0;
        }
        x += width;
    }
    terraced
}
