//! The frame loop of the streamer and the companions. It runs whatever a script does with `_process`.

use std::cell::{Cell, RefCell};
use std::iter::successors;

use godot::classes::Engine;
use godot::classes::node::{ProcessMode, ProcessThreadGroup};
use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;

use super::{NodeRef, at_end_of_frame, next_frame};

/// In the editor, a warning may depend on any other node, and so is looked at every so many frames.
const FRAMES_BETWEEN_WARNINGS: u64 = 30;

pub(crate) trait EachFrame: WithBaseField + Inherits<Node> {
    /// Runs after the game's `_process`. The node is not bound, so signal handlers may call or free it.
    fn end_frame(this: Gd<Self>);

    /// The node is not bound, since reading a painted room runs its tool scripts.
    fn current_warnings(this: &Gd<Self>) -> PackedStringArray;

    fn frame_loop(&self) -> &FrameLoop;

    /// The answer to `get_configuration_warnings`, which the editor also calls unprompted.
    fn show_warnings(this: &Gd<Self>) -> PackedStringArray {
        let warnings = Self::current_warnings(this);
        this.bind().frame_loop().warnings.replace(warnings.clone());
        warnings
    }

    /// To be called with every notification.
    fn keep_running(&mut self, what: i32) {
        let what = NodeNotification::from(what);
        // `to_gd` is put off, because it panics in the notifications of a node's construction and destruction.
        let this = || NodeRef::to(&self.to_gd());
        match what {
            NodeNotification::ENTER_TREE => {
                start_processing(self.to_gd().upcast());
                go_on_while_paused(this());
                end_frame_later(this());
            }
            NodeNotification::PAUSED => go_on_while_paused(this()),
            NodeNotification::INTERNAL_PROCESS => end_frame_later(this()),
            _ => {}
        }
    }
}

/// What [`EachFrame`] keeps in a node.
#[derive(Default)]
pub(crate) struct FrameLoop {
    /// The configuration warnings that the editor was last told of.
    warnings: RefCell<PackedStringArray>,
    last_paused_frame: Cell<Option<u64>>,
}

/// The engine lets no Control process on another thread, so one in a sub-thread group leaves that group first.
fn start_processing(mut node: Gd<Node>) {
    let mut groups = successors(Some(node.clone()), |node| node.get_parent())
        .map(|node| node.get_process_thread_group());
    let is_on_sub_thread = groups.find(|&group| group != ProcessThreadGroup::INHERIT)
        == Some(ProcessThreadGroup::SUB_THREAD);
    if !is_on_sub_thread || !node.is_class("Control") || Engine::singleton().is_editor_hint() {
        return node.set_process_internal(true);
    }
    node.call_deferred(
        "set_process_thread_group",
        vslice![ProcessThreadGroup::MAIN_THREAD],
    );
    node.call_deferred("set_process_internal", vslice![true]);
}

/// A loading screen pauses the tree and waits for chunks or a mesh. The node's `process_mode` cannot be
/// changed for that, since its children would inherit it.
fn go_on_while_paused<T: EachFrame>(this: NodeRef<T>) {
    next_frame(move || {
        let Some(live) = this
            .get()
            .filter(|live| is_held_by_pause(&live.clone().upcast()))
        else {
            return;
        };
        let frame = Some(Engine::singleton().get_process_frames());
        if live.bind().frame_loop().last_paused_frame.replace(frame) != frame {
            end_frame_later(this);
            go_on_while_paused(this);
        }
    });
}

fn is_held_by_pause(node: &Gd<Node>) -> bool {
    let mut modes = successors(Some(node.clone()), |node| node.get_parent())
        .map(|node| node.get_process_mode());
    node.is_inside_tree()
        && !node.can_process()
        && matches!(
            modes.find(|&mode| mode != ProcessMode::INHERIT),
            None | Some(ProcessMode::PAUSABLE)
        )
}

fn end_frame_later<T: EachFrame>(this: NodeRef<T>) {
    at_end_of_frame(move || {
        let Some(this) = this.get() else { return };
        let mut node = this.clone().upcast::<Node>();
        let engine = Engine::singleton();
        if engine.is_editor_hint()
            && engine
                .get_process_frames()
                .is_multiple_of(FRAMES_BETWEEN_WARNINGS)
        {
            let before = this.bind().frame_loop().warnings.take();
            if T::show_warnings(&this) != before {
                node.update_configuration_warnings();
            }
        }
        if node.is_inside_tree() && !node.is_queued_for_deletion() {
            T::end_frame(this);
        }
    });
}
