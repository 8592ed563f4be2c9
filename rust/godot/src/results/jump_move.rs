//! The GeneratedMove class, which `find_jump_path` hands to scripts.

use godot::prelude::*;
use mapgen_core::jumping::PathMove;

use crate::engine::to_vector;

/// One move of a path through a side view, from [method GeneratedMap.find_jump_path].
///
/// Each move begins at rest where the one before it ended. To make it, jump if it is a
/// [constant JUMP], wait for [member delay], steer towards the column of [member to], and stop
/// there.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub(crate) struct GeneratedMove {
    /// A [enum Kind].
    #[var(no_set)]
    kind: i64,
    /// The cell of the feet at the start.
    #[var(no_set)]
    from: Vector2i,
    /// The cell of the feet at the end.
    #[var(no_set)]
    to: Vector2i,
    /// How many cells to the right of the middle of [member from] the middle of the body is. It is
    /// 0 for a body that is narrower than a cell.
    #[var(no_set)]
    from_offset: f64,
    /// Like [member from_offset], for [member to].
    #[var(no_set)]
    to_offset: f64,
    /// The seconds from a jump's take-off until steering begins, so that the body rises clear of a
    /// ledge first. It may be off by a thirtieth of a second.
    #[var(no_set)]
    delay: f64,
}

impl GeneratedMove {
    pub(crate) fn of(step: PathMove) -> Gd<Self> {
        let [from_offset, to_offset] = step.offsets.map(|halves| f64::from(halves) / 2.0);
        Gd::from_object(Self {
            kind: step.kind as i64,
            from: to_vector(step.from),
            to: to_vector(step.to),
            from_offset,
            to_offset,
            delay: f64::from(step.delay) / 1000.0,
        })
    }
}
