//! Small types that every other module uses. They know nothing of maps or recipes.

mod cancel;
mod error;
mod graph;
mod json;
mod noise;
mod random;
mod ratio;
pub mod steps;
mod warning;

pub use cancel::CancelFlag;
pub use error::{Error, FlowPart, Result};
pub(crate) use graph::Graph;
pub use json::EXACT_IN_JSON;
pub(crate) use json::{MAX_TEXT_BYTES, is_default, number_as_text};
pub use random::seed_from_text;
pub(crate) use random::{Rng, Seed, hash_bytes};
pub use ratio::Ratio;
pub use warning::Warning;

pub(crate) use noise::{Noise, Point};
