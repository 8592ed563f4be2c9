//! Finds the main part of an odd shape.

use super::bits::BitGrid;
use super::geometry::{Cell, Rect};

/// The best rectangle within the floor, where a squat one beats a thin one of the same area.
pub(crate) fn main_body(floor: &BitGrid) -> Rect {
    let score = |size: Cell| i64::from(size.x * size.y) * i64::from(size.x.min(size.y));
    let mut best = Rect::default();
    let mut best_score = 0;
    // How many cells of floor each column has without a break, up from this row.
    let mut heights = vec![0; floor.size().x as usize];
    // The left edges and rising heights of the rectangles that end in this row and may grow wider.
    let mut growing: Vec<(i32, i32)> = Vec::new();
    for y in 0..floor.size().y {
        let mut gap_start = 0;
        for span in floor.spans(y) {
            let columns = span.start as usize..span.end as usize;
            heights[gap_start..columns.start].fill(0);
            gap_start = columns.end;
            let mut tallest = 0;
            for height in &mut heights[columns] {
                *height += 1;
                tallest = tallest.max(*height);
            }
            // If the floor goes on below, each rectangle here is part of a better one.
            let below = Rect::new(
                Cell::new(span.start, y + 1),
                Cell::new(span.len() as i32, 1),
            );
            if score(Cell::new(below.width(), tallest)) <= best_score || floor.all_in(below) {
                continue;
            }
            for x in span.start..=span.end {
                let height = if x < span.end { heights[x as usize] } else { 0 };
                let mut left = x;
                while let Some((from, tall)) = growing.pop_if(|last| last.1 >= height) {
                    let size = Cell::new(x - from, tall);
                    if score(size) > best_score {
                        best = Rect::new(Cell::new(from, y + 1 - tall), size);
                        best_score = score(size);
                    }
                    left = from;
                }
                if height > 0 {
                    growing.push((left, height));
                }
            }
        }
        heights[gap_start..].fill(0);
    }
    best
}
