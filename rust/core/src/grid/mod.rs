//! Cells, rectangles and three ways to store a plane of them.

mod bits;
mod borders;
mod dense;
mod geometry;
mod regions;
mod runs;

pub(crate) use bits::BitGrid;
pub(crate) use borders::{Border, BorderTally};
pub use dense::Grid;
pub use geometry::{Cell, Rect, Side};
pub(crate) use regions::Regions;
pub(crate) use runs::{Run, Runs};
