//! Runs the nodes' deferred work. It depends on no node, since one may be paused, freed or outside
//! the tree.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, Os, ProjectSettings};
use godot::init::is_main_thread;
use godot::prelude::*;
use mapgen_core::{Error, Result};

use super::log_error;

/// Work that runs later, on the main thread. It is `Send` because a node in a sub-thread process
/// group asks for it from that thread.
pub(crate) trait Deferred: FnOnce() + Send + Sync + 'static {}

impl<F: FnOnce() + Send + Sync + 'static> Deferred for F {}

pub(crate) fn at_end_of_frame(work: impl Deferred) {
    once(work).call_deferred(&[]);
}

pub(crate) fn next_frame(work: impl Deferred) {
    if is_main_thread()
        && let Some(tree) = scene_tree()
    {
        on_next_process_frame(tree, work);
        return;
    }
    // This is another thread, or the `_init` of a script that extends SceneTree, which runs before
    // that tree is the main loop.
    at_end_of_frame(move || match scene_tree() {
        Some(tree) => on_next_process_frame(tree, work),
        None => log_error("Generating over several frames needs a SceneTree as the main loop."),
    });
}

fn on_next_process_frame(tree: Gd<SceneTree>, work: impl Deferred) {
    connect_quietly(
        tree.upcast(),
        "process_frame",
        &once(work),
        ConnectFlags::ONE_SHOT,
    );
}

/// Refuses `call` off the main thread if the node is in the tree. Outside the tree, any one thread
/// may use the node.
pub(crate) fn require_tree_access(node: &Node, call: &'static str) -> Result<()> {
    if is_main_thread() || !node.is_inside_tree() {
        Ok(())
    } else {
        Err(Error::WrongThread(call))
    }
}

/// Whether worker threads may be used. A web export may have none, and the project setting lets a
/// game try that case on the desktop.
pub(crate) fn has_threads() -> bool {
    let settings = ProjectSettings::singleton();
    let is_allowed = settings
        .get_setting_ex("map_generator/use_threads")
        .default_value(&true.to_variant())
        .done();
    is_allowed.booleanize() && Os::singleton().has_feature("threads")
}

/// A call in the next frame that is made once, however often it is asked for until then.
#[derive(Default)]
pub(crate) struct Wakeup(Arc<AtomicBool>);

impl Wakeup {
    pub(crate) fn request(&self, work: impl Deferred) {
        let was_requested = self.0.swap(true, Relaxed);
        if was_requested {
            return;
        }
        let is_requested = self.0.clone();
        next_frame(move || {
            is_requested.store(false, Relaxed);
            work();
        });
    }
}

/// Connects a signal by a dynamic call. gdext's own `connect` makes the editor warn of hot
/// reloading when it quits, although the addon is never reloaded.
pub(crate) fn connect_quietly(
    mut source: Gd<Object>,
    signal: &str,
    callable: &Callable,
    flags: ConnectFlags,
) {
    source.call("connect", vslice![signal, callable.clone(), flags]);
}

/// Whether a signal such as `body_entered` is being sent, during which no body or area may come or
/// go.
pub(crate) fn is_in_physics_callback() -> bool {
    // The engine counts a physics step before it sends those signals, and the tree counts it
    // afterwards.
    let engine = Engine::singleton();
    is_main_thread()
        && engine.is_in_physics_frame()
        && scene_tree().is_some_and(|tree| engine.get_physics_frames() as i64 > tree.get_frame())
}

pub(super) fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

fn once(work: impl Deferred) -> Callable {
    let mut work = Some(work);
    any_thread_callable("map_generator", move |_| {
        if let Some(work) = work.take() {
            work();
        }
    })
}

/// A callable that any thread may call. A web build without threads has no `from_sync_fn`, and
/// needs none.
pub(crate) fn any_thread_callable<R: ToGodot>(
    name: &'static str,
    function: impl FnMut(&[&Variant]) -> R + Send + Sync + 'static,
) -> Callable {
    #[cfg(all(target_os = "emscripten", not(target_feature = "atomics")))]
    return Callable::from_fn(name, function);
    #[cfg(any(not(target_os = "emscripten"), target_feature = "atomics"))]
    Callable::from_sync_fn(name, function)
}
