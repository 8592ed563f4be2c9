//! Following changes to the settings: with a preview in the editor, and `regenerate_on_change` in the game.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;

use super::MapGenerator;
use super::watch::Watch;
use crate::editor::Preview;
use crate::engine::{NodeRef, at_end_of_frame};
use crate::settings::entries;

#[derive(Default)]
pub(super) struct Tuning {
    /// Only the editor has one.
    preview: OnceCell<Rc<Preview>>,
    watch: RefCell<Watch>,
    /// A hash of the settings that the latest request saw.
    requested: Cell<Option<u64>>,
    /// What the inspector's choice of properties last depended on: the zones' algorithms, and having no prefab.
    listed_for: RefCell<(Vec<i64>, bool)>,
}

impl MapGenerator {
    pub(crate) fn editor_preview(&self) -> Option<Rc<Preview>> {
        self.tuning.preview.get().cloned()
    }

    /// To be called with every notification.
    pub(super) fn follow_settings(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::ENTER_TREE if Engine::singleton().is_editor_hint() => {
                self.tuning.preview.get_or_init(Rc::default);
                self.poll_if_needed();
            }
            // A deleted node lives on in the undo history, and its layers may stay in the scene.
            CanvasItemNotification::EXIT_TREE => _ = self.editor_preview().inspect(|preview| preview.stop()),
            CanvasItemNotification::INTERNAL_PROCESS => {
                let this = NodeRef::to(&self.to_gd());
                at_end_of_frame(move || _ = this.get().map(Self::poll));
            }
            _ => {}
        }
    }

    pub(super) fn poll_if_needed(&mut self) {
        let is_needed = self.regenerate_on_change || self.editor_preview().is_some();
        self.base_mut().set_process_internal(is_needed);
    }

    /// The settings as they are now need no new map.
    pub(super) fn settle(&mut self) {
        let is_watched = self.regenerate_on_change && self.base().is_inside_tree();
        let (tuning, this) = (self.tuning.clone(), self.base_mut());
        tuning.requested.set(is_watched.then(|| tuning.watch.borrow_mut().hash_of(&this.clone().upcast())));
    }

    fn poll(mut this: Gd<Self>) {
        if !this.is_inside_tree() || this.is_queued_for_deletion() {
            return;
        }
        let tuning = this.bind().tuning.clone();
        if let Some(preview) = tuning.preview.get() {
            let listed_for = this.bind().listed_for();
            if tuning.listed_for.replace(listed_for.clone()) != listed_for {
                this.notify_property_list_changed();
            }
            preview.advance(&this);
        } else if this.bind().regenerate_on_change {
            let now = tuning.watch.borrow_mut().hash_of(&this.clone().upcast());
            if tuning.requested.replace(Some(now)).is_some_and(|before| before != now) {
                Self::generate(this);
            }
        }
    }

    fn listed_for(&self) -> (Vec<i64>, bool) {
        (entries(&self.zones).map(|zone| zone.resource.bind().algorithm).collect(), self.prefabs.0.is_empty())
    }
}
