//! Endless worlds: their guarantees, their changes and their saves.

mod changes;
mod chunks;
mod support;
