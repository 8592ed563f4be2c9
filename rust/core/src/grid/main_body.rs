//! Finds the main part of an odd shape.

use super::bits::BitGrid;
use super::geometry::{Cell, Rect};

/// The best rectangle within the floor, where a squat one beats a thin one of the same area. The
/// last column must be empty.
pub(crate) fn main_body(floor: &BitGrid) -> Rect {
    let score = |rect: Rect| rect.area() * i64::from(rect.width().min(rect.height()));
    let mut best = Rect::default();
    let mut heights = vec![0; floor.size().x as usize];
    // The left edges and rising heights of the rectangles that end in this row and may grow wider.
    let mut growing: Vec<(i32, i32)> = Vec::new();
    for y in 0..floor.size().y {
        for (x, height) in (0..).zip(&mut heights) {
            *height = if floor.has(Cell::new(x, y)) {
                *height + 1
            } else {
                0
            };
            let mut left = x;
            while let Some((from, tall)) = growing.pop_if(|last| last.1 >= *height) {
                let rect = Rect::new(Cell::new(from, y + 1 - tall), Cell::new(x - from, tall));
                if score(rect) > score(best) {
                    best = rect;
                }
                left = from;
            }
            if *height > 0 {
                growing.push((left, *height));
            }
        }
    }
    best
}
