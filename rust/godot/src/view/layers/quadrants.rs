//! The sizes of a layer's quadrants, which the tile writer fits to the way that a map is painted.
//!
//! A layer's update rebuilds each changed quadrant whole, and then re-sorts all rendering
//! quadrants, changed or not.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::tiles::schedule::BLOCK;

/// With more blocks than this, sorting small quadrants costs more than redrawing wide ones.
pub(crate) const MOST_SMALL_QUADRANTS: usize = 1024;
/// Each physics quadrant is a body, and the engine has room for only so many.
pub(crate) const MOST_PHYSICS_QUADRANTS: i64 = 1 << 16;

#[derive(Clone, Copy)]
pub(crate) enum Quadrant {
    Rendering,
    /// Godot 4.4 has no physics quadrants. It makes a body for each tile.
    Physics,
}

impl Quadrant {
    /// The layer's property, and the metadata that holds the size that we gave it.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Rendering => (
                "rendering_quadrant_size",
                "_map_generator_rendering_quadrant",
            ),
            Self::Physics => ("physics_quadrant_size", "_map_generator_physics_quadrant"),
        }
    }

    /// Call it before painting. A size that the user chose is left alone.
    pub(crate) fn resize(self, layer: &mut Gd<TileMapLayer>, size: i32) {
        let (property, meta) = self.names();
        if layer.get(property) == BLOCK.to_variant() {
            layer.set(property, &size.to_variant());
            layer.set_meta(meta, &size.to_variant());
        }
    }
}

/// Undoes [`Quadrant::resize`], unless the game has set another size since.
pub(crate) fn restore_quadrants(layer: &mut Gd<TileMapLayer>) {
    for (property, meta) in [Quadrant::Rendering, Quadrant::Physics].map(Quadrant::names) {
        if layer.has_meta(meta) && layer.get(property) == layer.get_meta(meta) {
            layer.set(property, &BLOCK.to_variant());
        }
        layer.remove_meta(meta);
    }
}
