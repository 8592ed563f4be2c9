//! The steps that make a map, in four phases. `pipeline` runs them in order.
//!
//! Up to the walls they work on a [`Draft`](crate::draft::Draft). Whatever else a stage reads or
//! gives is in its signature.

mod observer;
mod phase1_floor;
pub(crate) mod phase2_survey;
mod phase3_obstacles;
mod phase4_finish;

pub use observer::{Observer, Stage};
pub(crate) use phase1_floor::{
    connect, flow, layout, openings, prefab_site, prefabs, sketch, stairs, zones,
};
pub(crate) use phase2_survey as survey;
pub(crate) use phase3_obstacles::{features, footholds, landmarks, locks, scatters, secrets};
pub(crate) use phase4_finish::{room_kinds, spawns, walls};
