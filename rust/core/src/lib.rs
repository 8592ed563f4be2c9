//! Dungeon generation and tile choice, with no engine, no I/O and no clock.
//!
//! [`generate`] turns a [`Recipe`] into a [`Map`]. A [`Level`] then holds that map, or an endless
//! world, while it is played. `docs/architecture.md` tells how. Each module imports only those
//! above it.

#![forbid(unsafe_code)]

pub mod grid;

mod foundation;

pub mod search;

// What goes in.
pub mod recipe;

// How the player of a side view moves.
pub mod jumping;

// What comes out, and what reads it.
pub mod map;
pub mod navigation;
pub mod tiles;

// How one becomes the other: the map in the making, the steps, and their order.
mod draft;

mod stages;

mod pipeline;

// A map or an endless world in play.
pub mod level;

pub mod world;

mod save;

pub use foundation::{
    CancelFlag, EXACT_IN_JSON, Error, FlowPart, Ratio, Result, Warning, seed_from_text, steps,
};
pub use level::Level;
pub use map::Map;
pub use pipeline::{generate, generate_in_steps, validate, validate_settings};
pub use recipe::Recipe;
pub use save::{
    Savable, Save, SaveName, as_save_error, check_save_length, read_collection, write_collection,
};
pub use stages::{Observer, Stage};
