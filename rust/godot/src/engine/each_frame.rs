//! The frame loop of the streamer and the companions. It runs whatever a script does with
//! `_process`.

use std::cell::{Cell, RefCell};

use godot::classes::Engine;
use godot::classes::node::{ProcessMode, ProcessThreadGroup};
use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;

use super::frames::scene_tree;
use super::nodes::self_and_ancestors;
use super::{NodeRef, at_end_of_frame, next_frame};

/// The editor polls the configuration warnings, since they may depend on any other node.
const FRAMES_BETWEEN_WARNINGS: u64 = 30;

/// The group by which these nodes find each other.
const RUNNING_NODES: &str = "_map_generator_nodes";

pub(crate) trait EachFrame: WithBaseField + Inherits<Node> {
    /// Runs after the game's `_process`. The node is not bound, so signal handlers may call or free
    /// it.
    fn end_frame(this: Gd<Self>);

    /// Works out the configuration warnings. The node is not bound, since reading a painted room
    /// runs its tool scripts.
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
        // A closure, because `to_gd` panics in the notifications of a node's construction and
        // destruction.
        let this = || NodeRef::to(&self.to_gd());
        match what {
            NodeNotification::ENTER_TREE => {
                start_processing(self.to_gd().upcast());
                join_running_nodes(self.to_gd().upcast());
                go_on_while_paused(this());
                end_frame_later(this());
            }
            NodeNotification::PAUSED => go_on_while_paused(this()),
            NodeNotification::INTERNAL_PROCESS => end_frame_later(this()),
            _ => {}
        }
    }
}

/// Every streamer and companion in the game's tree.
pub(crate) fn running_nodes() -> Vec<Gd<Node>> {
    match scene_tree() {
        Some(tree) => tree
            .get_nodes_in_group(RUNNING_NODES)
            .iter_shared()
            .collect(),
        None => Vec::new(),
    }
}

fn join_running_nodes(mut node: Gd<Node>) {
    if !Engine::singleton().is_editor_hint() {
        node.add_to_group(RUNNING_NODES);
    }
}

/// What [`EachFrame`] keeps in a node.
#[derive(Default)]
pub(crate) struct FrameLoop {
    /// The configuration warnings that the editor was last told of.
    warnings: RefCell<PackedStringArray>,
    /// The last frame in which `go_on_while_paused` ran, so that it runs only once in each.
    last_paused_frame: Cell<Option<u64>>,
}

/// Turns on internal processing. The engine lets no Control process on another thread, so a Control
/// in a sub-thread group leaves that group first.
fn start_processing(mut node: Gd<Node>) {
    let must_leave_group = is_on_sub_thread(&node)
        && node.is_class("Control")
        && !Engine::singleton().is_editor_hint();
    if must_leave_group {
        node.call_deferred(
            "set_process_thread_group",
            vslice![ProcessThreadGroup::MAIN_THREAD],
        );
        node.call_deferred("set_process_internal", vslice![true]);
    } else {
        node.set_process_internal(true);
    }
}

fn is_on_sub_thread(node: &Gd<Node>) -> bool {
    let group = self_and_ancestors(node)
        .map(|node| node.get_process_thread_group())
        .find(|&group| group != ProcessThreadGroup::INHERIT);
    group == Some(ProcessThreadGroup::SUB_THREAD)
}

/// Keeps the frame loop running while the tree is paused, as when a loading screen waits for chunks
/// or a mesh. Changing the node's `process_mode` would not do, since its children inherit it.
fn go_on_while_paused<T: EachFrame>(this: NodeRef<T>) {
    next_frame(move || {
        let Some(node) = this.get() else { return };
        if !is_held_by_pause(&node.clone().upcast()) {
            return;
        }
        let frame = Some(Engine::singleton().get_process_frames());
        let last_frame = node.bind().frame_loop().last_paused_frame.replace(frame);
        if last_frame != frame {
            end_frame_later(this);
            go_on_while_paused(this);
        }
    });
}

fn is_held_by_pause(node: &Gd<Node>) -> bool {
    if !node.is_inside_tree() || node.can_process() {
        return false;
    }
    let mode = self_and_ancestors(node)
        .map(|node| node.get_process_mode())
        .find(|&mode| mode != ProcessMode::INHERIT);
    matches!(mode, None | Some(ProcessMode::PAUSABLE))
}

fn end_frame_later<T: EachFrame>(this: NodeRef<T>) {
    at_end_of_frame(move || {
        let Some(this) = this.get() else { return };
        let mut node = this.clone().upcast::<Node>();
        if is_time_to_poll_warnings() {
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

fn is_time_to_poll_warnings() -> bool {
    let engine = Engine::singleton();
    engine.is_editor_hint()
        && engine
            .get_process_frames()
            .is_multiple_of(FRAMES_BETWEEN_WARNINGS)
}
