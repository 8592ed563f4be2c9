//! Cells, rectangles and four ways to store a plane of them. Every other module builds on these.

mod bits;
mod borders;
mod dense;
mod geometry;
mod main_body;
mod morphology;
mod rect_cells;
mod regions;
mod run;
mod runs;
mod sparse;

pub(crate) use bits::BitGrid;
pub(crate) use borders::{Border, BorderTally};
pub use dense::Grid;
pub use geometry::{Cell, Rect, Side};
pub(crate) use main_body::main_body;
pub(crate) use regions::Regions;
pub(crate) use run::Run;
pub(crate) use runs::Runs;
pub(crate) use sparse::SparseGrid;
