//! Dungeon generation and tile choice, with no engine, no I/O and no clock.
//!
//! [`generate`] turns a [`Recipe`] into a [`Map`]. `docs/architecture.md` tells how. Each module imports only
//! those above it.

#![forbid(unsafe_code)]

pub mod grid;

mod foundation;

// What goes in.
pub mod recipe;

// What comes out, and what reads it.
pub mod map;
pub mod navigation;
pub mod search;
pub mod tiles;

// The steps from one to the other.
mod stages;

// The order in which they run.
mod pipeline;

// What generates a map again, or many of them.
mod save;
pub mod world;

pub use foundation::{
    EXACT_IN_JSON, Error, FlowPart, Ratio, Result, Warning, seed_from_text, steps,
};
pub use map::Map;
pub use pipeline::{generate, generate_in_steps, validate};
pub use recipe::Recipe;
pub use save::{
    Deltas, MAX_SAVE_BYTES, Save, as_save_error, check_delta_length, check_save_length,
};
pub use stages::{CancelFlag, Observer, Stage};
