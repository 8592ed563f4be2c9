//! What a generator looks at in each frame: its settings, for the preview and
//! `regenerate_on_change`, and its viewer.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::OnceLock;

use godot::classes::Engine;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;

use super::MapGenerator;
use super::inspector::InspectorInputs;
use super::settings_hasher::SettingsHasher;
use crate::engine::{NodeRef, at_end_of_frame};
use crate::view::MapView;

/// What a generator knows of its preview, which `editor` implements.
pub(crate) trait EditorPreview: Any {
    /// Does one frame's work.
    fn advance(&self, generator: &Gd<MapGenerator>);
    fn stop(&self);
    fn view(&self) -> Option<Rc<MapView>>;
    fn configuration_warnings(&self) -> PackedStringArray;
}

/// Set when the library is loaded.
pub(crate) static NEW_PREVIEW: OnceLock<fn() -> Rc<dyn EditorPreview>> = OnceLock::new();

#[derive(Default)]
pub(super) struct LiveSettings {
    /// Only the editor has one.
    preview: OnceCell<Rc<dyn EditorPreview>>,
    hasher: RefCell<SettingsHasher>,
    /// A hash of the settings that the latest request saw.
    requested: Cell<Option<u64>>,
    /// What the inspector's choice of properties last depended on.
    inspector_inputs: RefCell<InspectorInputs>,
}

impl MapGenerator {
    pub(crate) fn editor_preview(&self) -> Option<Rc<dyn EditorPreview>> {
        self.live.preview.get().cloned()
    }

    /// To be called with every notification.
    pub(super) fn follow_settings(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::ENTER_TREE if Engine::singleton().is_editor_hint() => {
                if let Some(new_preview) = NEW_PREVIEW.get() {
                    self.live.preview.get_or_init(new_preview);
                }
                self.poll_if_needed();
            }
            // A deleted node lives on in the undo history, and its layers may stay in the scene.
            CanvasItemNotification::EXIT_TREE => {
                if let Some(preview) = self.editor_preview() {
                    preview.stop();
                }
            }
            CanvasItemNotification::INTERNAL_PROCESS => {
                let this = NodeRef::to(&self.to_gd());
                at_end_of_frame(move || {
                    if let Some(this) = this.get() {
                        Self::poll(this);
                    }
                });
            }
            _ => {}
        }
    }

    /// Turns `poll` on or off, according to whether there is anything to look at in each frame.
    pub(super) fn poll_if_needed(&mut self) {
        let may_follow_a_viewer = self.scheduler.maps.current().is_some_and(|view| {
            view.follows_a_viewer()
                || view
                    .surface
                    .tiles()
                    .is_some_and(|tiles| tiles.may_pass_limits())
        });
        let is_needed = self.regenerate_on_change
            || self.editor_preview().is_some()
            || may_follow_a_viewer
            || self.limited_camera.get().is_some();
        self.base_mut().set_process_internal(is_needed);
    }

    /// Remembers the present settings, so that `regenerate_on_change` makes no new map for them.
    pub(super) fn mark_up_to_date(&mut self) {
        let is_watched = self.regenerate_on_change && self.base().is_inside_tree();
        let live = self.live.clone();
        // Hashing reads this node's properties through the engine, which `base_mut` allows.
        let this = self.base_mut();
        let hash = if is_watched {
            Some(live.hasher.borrow_mut().hash_of(&this.clone().upcast()))
        } else {
            None
        };
        live.requested.set(hash);
    }

    fn poll(mut this: Gd<Self>) {
        if !this.is_inside_tree() || this.is_queued_for_deletion() {
            return;
        }
        Self::limit_camera(&this);
        let live = this.bind().live.clone();
        let node = NodeRef::to(&this);
        let viewers = this.bind().viewers();
        let budget = this.bind().frame_budget().unwrap_or_default();
        Self::scheduler(&this).follow_viewers(viewers, budget);
        // The game's code has run, and may have freed the node.
        if node.get().is_none() {
            return;
        }
        if let Some(preview) = live.preview.get() {
            let inspector_inputs = this.bind().inspector_inputs();
            let before = live.inspector_inputs.replace(inspector_inputs.clone());
            if before != inspector_inputs {
                this.notify_property_list_changed();
            }
            preview.advance(&this);
        } else if this.bind().regenerate_on_change {
            let now = live.hasher.borrow_mut().hash_of(&this.clone().upcast());
            let before = live.requested.replace(Some(now));
            if before.is_some_and(|before| before != now) {
                Self::generate(this);
            }
        }
    }
}
