//! Nodes that work once a frame, whatever a script that extends them does with `_process`.

use std::cell::RefCell;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;

use super::{NodeRef, at_end_of_frame};

/// In the editor, a warning may depend on any other node, and so is looked at every so many frames.
const FRAMES_BETWEEN_WARNINGS: u64 = 30;

pub(crate) trait EachFrame: WithBaseField + Inherits<Node> {
    /// Runs after the game's `_process`. The node is not bound, so signal handlers may call or free it.
    fn end_frame(this: Gd<Self>);

    /// The node is bound for reading only, since finding its warnings may lead back to it.
    fn current_warnings(&self) -> PackedStringArray;

    /// The configuration warnings that the editor was last told of.
    fn shown_warnings(&self) -> &RefCell<PackedStringArray>;

    /// The answer to `get_configuration_warnings`, which the editor also calls unprompted.
    fn show_warnings(&self) -> PackedStringArray {
        let warnings = self.current_warnings();
        self.shown_warnings().replace(warnings.clone());
        warnings
    }

    /// To be called with every notification.
    fn keep_running(&mut self, what: i32) {
        match NodeNotification::from(what) {
            NodeNotification::ENTER_TREE => self.to_gd().upcast::<Node>().set_process_internal(true),
            NodeNotification::INTERNAL_PROCESS => {}
            _ => return,
        }
        // Not earlier: the first and the last notification come while there is no whole object.
        let this = NodeRef::to(&self.to_gd());
        at_end_of_frame(move || {
            let Some(this) = this.get() else { return };
            let (mut node, engine) = (this.clone().upcast::<Node>(), Engine::singleton());
            if engine.is_editor_hint() && engine.get_process_frames().is_multiple_of(FRAMES_BETWEEN_WARNINGS)
            {
                let before = this.bind().shown_warnings().take();
                if this.bind().show_warnings() != before {
                    node.update_configuration_warnings();
                }
            }
            if node.is_inside_tree() && !node.is_queued_for_deletion() {
                Self::end_frame(this);
            }
        });
    }
}
