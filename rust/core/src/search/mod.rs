//! Paths, distances, connection and sight.
//!
//! No search here knows how a body moves. Each asks an [`Exits`] where a cell leads and what that
//! costs, so a new way to move is one more answer to that question.

mod connection;
mod distances;
mod exits;
mod hexagon_sight;
mod hexagons;
mod path;
mod sight;

pub(crate) use connection::{connected_parts, is_sole_passage, joins_within};
pub use distances::distance_map;
pub use exits::{DiagonalSteps, Exits, Ground, SideSteps};
pub(crate) use exits::{OpenWhere, walking};
pub use hexagons::{HexagonSteps, Hexagons};
pub use path::find_path;
pub use sight::{See, field_of_view, has_line_of_sight};
