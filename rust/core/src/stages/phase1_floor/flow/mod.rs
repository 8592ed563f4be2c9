//! The stage of `ALGORITHM_FLOW`: lays out a graph of rooms, so that the map has exactly those
//! rooms and links.
//!
//! The search for a layout can fail. Checking a recipe therefore finds one layout from a fixed
//! seed, which every other seed can fall back on.

// Which graph is laid out.
mod check;
mod flows;
mod lock_sides;
mod mission;
mod mission_graph;
mod plan;
mod roles;

// The search for its layout.
mod attempts;
mod corridor;
mod directions;
mod faces;
mod layout;
mod ranked_sets;
mod schedule;
mod search;
mod templates;

// The result, and how it gets into the map.
mod barriers;
mod dig;
mod laid_out;

pub(crate) use barriers::PlannedLocks;
pub(crate) use flows::Flows;
pub(crate) use laid_out::LaidOutFlow;
pub(crate) use mission::{PLAIN_ROLE, ROLES};
