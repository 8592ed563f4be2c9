//! Writes a map's pieces to GridMaps.

mod host;
mod late_cost;
mod writer;

pub(crate) use host::{GridHost, own_library};
pub(crate) use late_cost::LateCost;
pub(crate) use writer::GridWriter;
