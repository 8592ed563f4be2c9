//! What a generator has in the scene: its current map, and older ones on their way out. The scheduler owns it.

use std::cell::RefCell;
use std::rc::Rc;

use crate::results::GeneratedMap;
use crate::view::{Limit, MapView};
use godot::prelude::Gd;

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
            old.subject
                .map()
                .into_iter()
                .for_each(|mut map| map.bind_mut().listener = None);
            self.leaving.borrow_mut().push(old);
        }
    }

    pub(super) fn old(&self) -> Vec<Rc<MapView>> {
        self.leaving.borrow().clone()
    }

    /// Under a limit, it works on one old map only.
    pub(super) fn remove_old(&self, limit: Limit) {
        for old in self
            .old()
            .iter()
            .take(if limit == Limit::None { usize::MAX } else { 1 })
        {
            if old.remove(limit) {
                self.leaving
                    .borrow_mut()
                    .retain(|other| !Rc::ptr_eq(other, old));
            }
        }
    }
}
