//! Cells, rectangles and three ways to store a plane of them.

mod bits;
mod dense;
mod geometry;
mod runs;

pub(crate) use bits::BitGrid;
pub use dense::Grid;
pub use geometry::{Cell, Rect, Side};
pub(crate) use runs::{Border, Regions, Run, Runs};
