//! Dungeon generation and tile choice, with no engine, no I/O and no clock.
//!
//! [`generate`] turns a [`Recipe`] into a [`Map`]. `docs/architecture.md` tells how.

#![forbid(unsafe_code)]

// Foundations.
mod error;
mod graph;
pub mod grid;
mod random;
mod ratio;

// What goes in and what comes out.
pub mod map;
pub mod recipe;

// The stages, and the pipeline that runs them.
mod chambers;
mod connect;
mod draft;
mod generate;
mod layout;
mod locks;
mod observer;
mod prefabs;
mod spawns;
mod survey;
mod walls;
mod zones;

// What works on a finished map.
pub mod navigation;
mod save;
pub mod search;
pub mod tiles;
pub mod world;

pub use error::{Error, Result};
pub use generate::{generate, validate};
pub use map::Map;
pub use observer::{Observer, Stage};
pub use random::{EXACT_IN_JSON, seed_from_text};
pub use ratio::Ratio;
pub use recipe::Recipe;
pub use save::{MAX_SAVE_BYTES, Save, blame_save, check_save_length};
