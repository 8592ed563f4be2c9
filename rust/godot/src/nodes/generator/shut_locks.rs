//! Which locks of the current map have yet to be announced by `lock_opened`.

use std::cell::RefCell;

use mapgen_core::Map;

#[derive(Default)]
pub(super) struct ShutLocks {
    ids: RefCell<Vec<usize>>,
}

impl ShutLocks {
    /// Starts over with a new map. The locks that are open in it, as after loading, are no news.
    pub(super) fn watch(&self, map: &Map) {
        let is_shut = |&id: &usize| map.is_locked(&map.locks()[id]);
        let ids = (0..map.locks().len()).filter(is_shut).collect();
        self.ids.replace(ids);
    }

    /// The first lock that has opened and was not taken before.
    pub(super) fn take_opened(&self, map: &Map) -> Option<usize> {
        let mut ids = self.ids.borrow_mut();
        let is_open = |&id: &usize| !map.is_locked(&map.locks()[id]);
        let index = ids.iter().position(is_open)?;
        Some(ids.remove(index))
    }
}
