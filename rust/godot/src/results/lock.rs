//! The GeneratedLock class, which `get_locks` hands to scripts.

use godot::prelude::*;

use super::GeneratedMap;
use crate::engine::{to_vector, to_vectors};

/// One or more doors of a [GeneratedMap] that a single key opens.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub(crate) struct GeneratedLock {
    /// What to pass to [method GeneratedMap.unlock]. Locks are opened in the order of their ids,
    /// from 0.
    #[var(no_set)]
    id: i64,
    /// The cells of its doors.
    #[var(no_set)]
    doors: Array<Vector2i>,
    /// Where its key lies. A player can get there once the locks before this one are open.
    #[var(no_set)]
    key_cell: Vector2i,
    /// Whether it is a shortcut of a flow, which has no key. Its [member key_cell] is just inside
    /// the side that opens it.
    #[var(no_set)]
    is_shortcut: bool,
    /// Whether it is still locked.
    #[var(get, no_set)]
    locked: PhantomVar<bool>,
    source: Gd<GeneratedMap>,
}

#[godot_api]
impl GeneratedLock {
    /// Returns [member locked].
    #[func]
    fn get_locked(&self) -> bool {
        let map = &self.source.bind().map;
        map.is_locked(&map.locks()[self.id as usize])
    }
}

impl GeneratedLock {
    pub(super) fn of(source: &Gd<GeneratedMap>, id: usize) -> Gd<Self> {
        let generated = source.bind();
        let lock = &generated.map.locks()[id];
        Gd::from_object(Self {
            id: id as i64,
            doors: to_vectors(lock.doors.iter().copied()),
            key_cell: to_vector(lock.key),
            is_shortcut: lock.is_shortcut,
            locked: PhantomVar::default(),
            source: source.clone(),
        })
    }
}
