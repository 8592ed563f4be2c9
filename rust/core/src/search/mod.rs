//! Searches over the cells of a map.

mod distances;

pub use distances::flood_distances;
