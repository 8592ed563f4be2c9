//! Tile choice.
