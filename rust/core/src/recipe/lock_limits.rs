//! The limits that a game's own doors put on the locks.

use super::Recipe;
use super::limits::ALL_SIDES;
use crate::grid::Side;

#[derive(Clone, Copy)]
pub(crate) struct LockLimits {
    /// The most doorways of one lock.
    pub doorways: usize,
    sides: i32,
}

impl LockLimits {
    pub(crate) fn of(recipe: &Recipe) -> Self {
        Self {
            doorways: match recipe.lock_doorways {
                0 => usize::MAX,
                most => most as usize,
            },
            sides: recipe.lock_sides,
        }
    }

    /// Whether a player may pass a lock by walking towards `way`. That is the side of the room
    /// before it that the lock is in.
    pub(crate) fn allows(self, way: Side) -> bool {
        self.sides & i32::from(way.flag()) != 0
    }

    pub(crate) fn limits_sides(self) -> bool {
        self.sides != ALL_SIDES
    }

    pub(crate) fn limits_anything(self) -> bool {
        self.limits_sides() || self.doorways != usize::MAX
    }
}
