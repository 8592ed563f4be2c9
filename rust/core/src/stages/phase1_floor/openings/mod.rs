//! The stages that dig one more passage into a floor that is connected already: from the map's
//! edge for a gate, and from the way out of a prefab.

pub(crate) mod gates;
mod goal;
mod search;
pub(crate) mod sites;
pub(crate) mod ways_out;
