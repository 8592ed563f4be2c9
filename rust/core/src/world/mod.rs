//! Endless worlds.
