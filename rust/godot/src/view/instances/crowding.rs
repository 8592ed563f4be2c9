//! How much of a map gets its instances, if the engine has no room for them all.

use godot::classes::Engine;
use godot::prelude::*;

use super::Instances;
use crate::view::engine_limits::{EngineObject, NEAR_PLAYER, fits_alone};

impl Instances {
    /// The radius around the player in which instances are to exist. `None` for all of them.
    ///
    /// A map with painted rooms keeps all that fit, since those rooms are its walls.
    pub(in crate::view) fn radius_within_limits(&self) -> Option<i32> {
        let slots = self.spawner.slots().iter();
        let size = slots.filter(|slot| !slot.waits).map(|slot| slot.size).sum();
        let is_crowded = !fits_alone(EngineObject::CanvasItems, size)
            && self.subject.map().is_some()
            && self.rooms.entries().is_empty()
            && !Engine::singleton().is_editor_hint();
        if !is_crowded {
            return None;
        }
        self.assets.costs.warn_of_missing_scenes();
        Some(NEAR_PLAYER)
    }
}
