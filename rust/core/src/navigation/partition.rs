//! Covers the free pieces of one block with few rectangles, whenever the mesh rebuilds it.

use super::inset_grid::BLOCK;
use crate::grid::{Cell, Rect};

/// Takes the largest rectangle whose top left corner is the first free piece, until no piece is
/// left. `rows` has a bit for each free piece.
pub(super) fn rectangles(mut rows: [u64; BLOCK as usize]) -> Vec<Rect> {
    let mut rects = Vec::new();
    for top in 0..rows.len() {
        while rows[top] != 0 {
            let left = rows[top].trailing_zeros();
            let (width, height) = largest_size(&rows[top..], left);
            let mask = u64::MAX >> (64 - width) << left;
            for row in &mut rows[top..][..height as usize] {
                *row &= !mask;
            }
            rects.push(Rect::new(
                Cell::new(left as i32, top as i32),
                Cell::new(width as i32, height as i32),
            ));
        }
    }
    rects
}

/// The width and height of the largest free rectangle that begins at bit `left` of the first row. A
/// tie goes to the tallest.
fn largest_size(rows: &[u64], left: u32) -> (u32, u32) {
    let mut best_width = 0;
    let mut best_height = 0;
    let mut free_in_all_rows = u64::MAX;
    for (row, height) in rows.iter().zip(1..) {
        free_in_all_rows &= row >> left;
        let width = free_in_all_rows.trailing_ones();
        if width == 0 {
            break;
        }
        if width * height >= best_width * best_height {
            best_width = width;
            best_height = height;
        }
    }
    (best_width, best_height)
}
