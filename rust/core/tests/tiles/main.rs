//! Tile choice, on examples and TileSets that are drawn as text.

mod art;
mod brushes;
mod examples;
mod pacing;
mod painted_rooms;
mod pieces;
mod reading;
mod secrets;
mod support;
