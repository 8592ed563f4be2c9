//! Covers the free pieces of one block with few rectangles, whenever the mesh rebuilds it.

use super::inset_grid::BLOCK;
use crate::grid::{Cell, Rect};

/// Takes the largest rectangle that hangs from the first free piece, until none is left.
pub(super) fn rectangles(mut rows: [u64; BLOCK as usize]) -> Vec<Rect> {
    let mut rects = Vec::new();
    for top in 0..rows.len() {
        while rows[top] != 0 {
            let left = rows[top].trailing_zeros();
            let widths = rows[top..].iter().scan(u64::MAX, |common, row| {
                *common &= row >> left;
                Some(common.trailing_ones()).filter(|&width| width > 0)
            });
            let largest = widths
                .zip(1..)
                .max_by_key(|&(width, height)| width * height);
            let (width, height) = largest.expect("the first piece is free");
            let mask = u64::MAX >> (64 - width) << left;
            rows[top..][..height as usize]
                .iter_mut()
                .for_each(|row| *row &= !mask);
            rects.push(Rect::new(
                Cell::new(left as i32, top as i32),
                Cell::new(width as i32, height as i32),
            ));
        }
    }
    rects
}
