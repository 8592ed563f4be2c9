//! The stages that dig the floor, until it is one connected region.

// In the order in which they run.
pub(crate) mod zones;

pub(crate) mod sketch;

pub(crate) mod stairs;

pub(crate) mod layout;

pub(crate) mod prefabs;

pub(crate) mod connect;

pub(crate) mod openings;

// Lays out and joins the rooms of `ALGORITHM_FLOW`, in place of `layout`, `prefabs` and `connect`.
pub(crate) mod flow;

// Shared by all stages that place prefabs.
pub(crate) mod prefab_site;
