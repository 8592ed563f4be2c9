//! What a generator has in the scene: its current map, and older ones on their way out. The
//! scheduler owns it.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::Gd;

use crate::results::GeneratedMap;
use crate::view::{Limit, MapView};

#[derive(Default)]
pub(super) struct ShownMaps {
    current: RefCell<Option<Rc<MapView>>>,
    leaving: RefCell<Vec<Rc<MapView>>>,
}

impl ShownMaps {
    pub(super) fn current(&self) -> Option<Rc<MapView>> {
        self.current.borrow().clone()
    }

    pub(super) fn current_map(&self) -> Option<Gd<GeneratedMap>> {
        self.current()?.subject.map()
    }

    /// Makes `next` the current map. The old one's tiles and instances stay until they are removed.
    pub(super) fn replace(&self, next: Option<Rc<MapView>>) {
        if let Some(old) = self.current.replace(next) {
            old.halt();
            if let Some(mut map) = old.subject.map() {
                map.bind_mut().listener = None;
            }
            self.leaving.borrow_mut().push(old);
        }
    }

    pub(super) fn old(&self) -> Vec<Rc<MapView>> {
        self.leaving.borrow().clone()
    }

    /// Takes down the old maps. Under a limit, it works on the oldest only.
    pub(super) fn remove_old(&self, limit: Limit) {
        let most = if limit == Limit::None { usize::MAX } else { 1 };
        for old in self.old().iter().take(most) {
            if old.remove(limit) {
                self.leaving
                    .borrow_mut()
                    .retain(|other| !Rc::ptr_eq(other, old));
            }
        }
    }
}
