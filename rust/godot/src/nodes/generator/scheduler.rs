//! Decides when a generator's requests run, and which one wins. The node's methods call it.
//!
//! The game's code runs in the middle of a request, in signal handlers and in spawned nodes. It may
//! make another request or free the generator. So this state lives outside the node, and no borrow
//! is held across such code.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use godot::classes::Engine;
use godot::global::Error as Code;
use godot::obj::Singleton;
use godot::prelude::{Gd, Node};
use mapgen_core::map::Change;
use mapgen_core::{Error, Recipe, Result};

use super::early_map::EarlyMap;
use super::job::{Job, JobStep};
use super::peers::Peers;
use super::request::{PendingMap, Request, Timing};
use super::shown_maps::ShownMaps;
use super::shut_locks::ShutLocks;
use super::signal_queue::SignalQueue;
use super::{MapGenerator, Remembering, StreamerLink};
use crate::engine::{
    Deferred, NodeRef, StateMachine, Wakeup, WarnOnce, Workers, at_end_of_frame, code_of,
};
use crate::nodes::scenery::scenery_of;
use crate::resources::{MapGenFeature, ready_made_feature};
use crate::results::{GeneratedMap, Removal};
use crate::view::{Limit, MapAssets, MapView, Strays, Subject};

#[derive(Clone)]
pub(super) enum Work {
    Map(Rc<Job>),
    /// A request that went to a streamer, until its first chunks are loaded.
    World,
}

pub(super) struct RequestScheduler {
    pub state: StateMachine<Work>,
    pub maps: ShownMaps,
    pub signals: SignalQueue,
    pub workers: Workers,
    pub strays: Rc<Strays>,
    pub peers: Peers,
    pub early_map: RefCell<Option<EarlyMap>>,
    pub streamer: RefCell<Option<Weak<dyn StreamerLink>>>,
    node: NodeRef<MapGenerator>,
    this: Weak<Self>,
    /// Keeps the built-in art loaded until the first request. See [`RequestScheduler::read_ahead`].
    assets_read_ahead: RefCell<Option<MapAssets>>,
    /// The ready-made features that the last recipe implied. Godot would load them anew for each request.
    implied_features: RefCell<Vec<Gd<MapGenFeature>>>,
    /// Tells deferred work whether its request has been replaced.
    requests_begun: Cell<u64>,
    wakeup: Wakeup,
    layer_check: Wakeup,
    warnings: WarnOnce,
    /// Set while the current map is remembered. It is dropped after `maps`, so that the instances which
    /// go with the generator do not count as killed.
    remembering: RefCell<Option<Remembering>>,
    shut_locks: ShutLocks,
}

impl RequestScheduler {
    pub(super) fn of(node: NodeRef<MapGenerator>) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            state: StateMachine::idle(),
            maps: ShownMaps::default(),
            signals: SignalQueue::of(node),
            workers: Workers::default(),
            strays: Rc::default(),
            peers: Peers::default(),
            early_map: RefCell::default(),
            streamer: RefCell::default(),
            node,
            this: this.clone(),
            assets_read_ahead: RefCell::default(),
            implied_features: RefCell::default(),
            requests_begun: Cell::default(),
            wakeup: Wakeup::default(),
            layer_check: Wakeup::default(),
            warnings: WarnOnce::default(),
            remembering: RefCell::default(),
            shut_locks: ShutLocks::default(),
        })
    }

    pub(super) fn requests_begun(&self) -> u64 {
        self.requests_begun.get()
    }

    pub(super) fn awaits_world(&self) -> bool {
        matches!(self.state.work(), Some(Work::World))
    }

    pub(super) fn is_showing_a_new_map(&self) -> bool {
        self.job().is_some_and(|job| job.is_committed())
    }

    /// Makes the map that `generate_on_ready` asks for, if that has yet to be checked. A script's
    /// own `_ready` runs before the node's, and may change settings or ask for the map first.
    pub(super) fn generate_if_due(&self) {
        let was_due = self.state.take_due();
        if was_due
            && let Some(early) = self.early_map.take()
            && let Some(node) = self.node.get()
        {
            early.drop_if_stale(&node);
        }
        if !was_due || self.state.work().is_some() || self.maps.current().is_some() {
            return;
        }
        let Some(node) = self.node.get() else { return };
        if node.bind().generate_on_ready && node.bind().streamer_link().is_none() {
            let request = Request::from_settings(&node, Timing::OnReady);
            self.start(request, Timing::OnReady);
        }
    }

    /// Loads the art and reads the painted rooms while the scene loads, so that a later request need
    /// not. An error is left for that request to report.
    pub(super) fn read_ahead(&self) {
        let Some(node) = self.node.get() else { return };
        if self.requests_begun.get() > 0
            || node.bind().generate_on_ready
            || Engine::singleton().is_editor_hint()
        {
            return;
        }
        let Ok(recipe) = MapGenerator::undrawn_recipe(&node) else {
            return;
        };
        self.keep_implied_features(&node, &recipe);
        self.assets_read_ahead
            .replace(MapGenerator::checked_assets(&node, &recipe).ok());
    }

    fn keep_implied_features(&self, node: &Gd<MapGenerator>, recipe: &Recipe) {
        let own = node.bind().features();
        let implied = recipe
            .map_features
            .iter()
            .filter(|feature| own.named(&feature.name).is_none());
        let loaded = implied.filter_map(|feature| ready_made_feature(&feature.name));
        self.implied_features.replace(loaded.collect());
    }

    /// Starts a request, or reports why it was refused. A refusal leaves a running request alone.
    pub(super) fn request(&self, request: Result<Request>, timing: Timing) -> Code {
        self.signals.flush();
        let Err(error) = request else {
            return self.start(request, timing);
        };
        let code = self.report(&error);
        match timing {
            Timing::Sliced => self.signals.end_next_frame(error),
            Timing::Now | Timing::OnReady => self.signals.end(Err(error)),
        }
        code
    }

    /// Makes `work` the running request, in place of any other.
    pub(super) fn begin(&self, work: Work) {
        self.requests_begun.update(|count| count + 1);
        self.assets_read_ahead.take();
        let replaced = self.replace_work(Some(work));
        self.signals.reset_progress();
        self.announce_skipped(replaced);
    }

    /// Stops the running request for a map. A request for a world is left to its streamer.
    pub(super) fn cancel(&self) {
        let stopped = if self.job().is_some() {
            self.replace_work(None)
        } else {
            None
        };
        self.remove_old_if_idle();
        self.announce_skipped(stopped);
    }

    pub(super) fn clear(&self) {
        self.state.take_due();
        self.show(None);
        if let Some(node) = self.node.get() {
            MapGenerator::free_copied_instances(&node);
            MapGenerator::limit_camera(&node);
        }
        self.cancel();
    }

    fn start(&self, request: Result<Request>, timing: Timing) -> Code {
        if let Some(node) = self.node.get() {
            node.bind().last_error.set(request.as_ref().err());
        }
        let job = Rc::new(Job::new(request, timing));
        self.begin(Work::Map(job.clone()));
        if timing == Timing::Sliced || self.signals.must_queue() {
            self.wake_next_frame();
            return Code::OK;
        }
        self.run(&job)
    }

    fn run(&self, job: &Rc<Job>) -> Code {
        if !self.is_running(job) {
            return Code::ERR_SKIP;
        }
        let step = self
            .state
            .step(|| job.advance(&self.maps, |built, request| self.commit(built, request)));
        // A request that is made from inside another's step waits for the next frame.
        let step = step.unwrap_or(Ok(JobStep::NextFrame(0.0)));
        self.remove_old_if_idle();
        if job.timing == Timing::Sliced && self.is_running(job) {
            match step {
                Ok(JobStep::NextFrame(ratio)) => self.signals.progressed(ratio),
                Ok(JobStep::Done) => self.signals.progressed(1.0),
                _ => {}
            }
        }
        // The game's code may have ended the job, in the step or in a signal's handler.
        if !self.is_running(job) {
            return Code::ERR_SKIP;
        }
        match step {
            Ok(JobStep::NextFrame(_)) => self.wake_next_frame(),
            Ok(JobStep::EndOfFrame) => self.run_at_end_of_frame(),
            Ok(JobStep::Done) => {
                self.state.replace(None);
                // A frame later, the game has put its player back and emptied its hands.
                if self
                    .maps
                    .current()
                    .is_some_and(|view| view.instances.must_catch_up())
                {
                    self.wake_next_frame();
                }
                self.signals.completed();
            }
            Err(error) => {
                let code = self.report(&error);
                self.replace_work(None);
                self.remove_old_if_idle();
                self.signals.end(Err(error));
                return code;
            }
        }
        Code::OK
    }

    /// Goes on with the running job at the end of the frame, unless a newer request has begun by
    /// then.
    fn run_at_end_of_frame(&self) {
        let number = self.requests_begun.get();
        at_end_of_frame(self.later(move |this| {
            if this.requests_begun.get() == number
                && let Some(job) = this.job()
            {
                this.run(&job);
            }
        }));
    }

    /// Makes `map` the current map, and returns its view, which has painted nothing yet.
    fn commit(&self, mut map: Gd<GeneratedMap>, request: &Request) -> Rc<MapView> {
        self.warnings.warn(map.bind().map.warnings());
        self.warnings.warn(&request.assets.warnings);
        let scenery = scenery_of(&request.assets);
        map.bind_mut().map.set_scenery(scenery, Default::default());
        let assets = request.assets.clone();
        let hosts = assets.hosts();
        let subject = Subject::Map(map.clone());
        let view = Rc::new(MapView::new(
            subject,
            assets,
            hosts,
            request.site.clone(),
            request.paint_radius,
        ));
        self.show(Some(view.clone()));
        let this = self.this.clone();
        map.bind_mut().listener = Some(Rc::new(move |edits, removal| {
            if let Some(this) = this.upgrade() {
                this.follow_edits(edits, removal);
            }
        }));
        if let Some(mut node) = self.node.get() {
            if matches!(request.map, PendingMap::Restoring { .. }) {
                node.bind_mut().adopt_seed(map.bind().map.recipe());
            }
            self.keep_implied_features(&node, map.bind().map.recipe());
            self.remembering.replace(Remembering::of_map(&node, &view));
            view.look_at(node.bind().viewers());
            node.bind_mut().poll_if_needed();
            MapGenerator::limit_camera_anew(&node);
        }
        self.follow_layers();
        view
    }

    /// For a map that was never played, and so must not come back.
    pub(super) fn forget_map_if_new(&self) {
        if let Some(remembering) = self.remembering.take() {
            remembering.forget_if_new();
        }
    }

    /// A room tracker records kills at the end of the frame, which is too late for a remembered map
    /// that goes in the same frame.
    pub(super) fn record_last_kills(&self) {
        if self.remembering.borrow().is_some()
            && let Some(view) = self.maps.current()
            && let Some(mut map) = view.subject.map()
        {
            for id in view.instances.freed_waiting_spawns() {
                _ = map.bind_mut().map.remove_spawn(id);
            }
        }
    }

    /// Adds the instances that a save or a delta has made due, if the tree may change now.
    pub(super) fn catch_up(&self) {
        if let Some(view) = self.maps.current()
            && !self.is_showing_a_new_map()
            && view.can_change_tree()
        {
            self.state.step(|| view.instances.catch_up());
            self.remove_old_if_idle();
        }
    }

    /// Moves the painted part of the map along with the viewer.
    pub(super) fn follow_viewers(&self, viewers: Vec<NodeRef<Node>>, budget: Duration) {
        let Some(view) = self.maps.current() else {
            return;
        };
        if !view.follows_a_viewer() || !view.can_change_tree() {
            return;
        }
        let is_finished = !self.is_showing_a_new_map();
        self.state.step(|| {
            view.look_at(viewers);
            if is_finished {
                view.keep_up(budget);
            }
        });
        self.remove_old_if_idle();
    }

    /// Keeps the view's extra layers looking like their hosts. Nothing announces a change of a
    /// layer's `self_modulate`, so this repeats in each frame. It stops outside the tree, where
    /// another thread may be using the generator.
    pub(super) fn follow_layers(&self) {
        let node = self.node;
        if generator_in_tree(node).is_none() {
            return;
        }
        let has_extra_layers = self.maps.current().is_some_and(|view| {
            view.surface
                .tiles()
                .is_some_and(|tiles| tiles.has_extra_layers())
        });
        if !has_extra_layers {
            return;
        }
        self.layer_check.request(move || {
            let Some(generator) = generator_in_tree(node) else {
                return;
            };
            let this = MapGenerator::scheduler(&generator);
            if let Some(view) = this.maps.current() {
                view.follow_layers();
            }
            this.follow_layers();
        });
    }

    /// Shows edits of the current map now, and announces them in the next frame. A lock that has
    /// opened is announced at once, so that its door moves in the frame in which it lets bodies by.
    fn follow_edits(&self, changes: &[Change], removal: Removal) {
        if let Some(view) = self.maps.current() {
            view.apply(changes, removal);
        }
        if !changes.is_empty() {
            self.signals.note_changes(changes);
            self.wake_next_frame();
        }
        self.announce_opened_locks();
    }

    /// A handler may open another lock or replace the map, so each lock is looked for anew.
    fn announce_opened_locks(&self) {
        while let Some(map) = self.maps.current_map() {
            let opened = self.shut_locks.take_opened(&map.bind().map);
            let Some(id) = opened else { return };
            self.signals.lock_opened(id);
        }
    }

    fn show(&self, next: Option<Rc<MapView>>) {
        self.record_last_kills();
        self.remembering.take();
        let next_map = next.as_ref().and_then(|view| view.subject.map());
        // If the same map is only painted again, its unsent changes are kept for other machines.
        if next_map != self.maps.current_map() {
            self.signals.forget_changes();
            if let Some(mut map) = next_map {
                map.bind_mut().map.discard_unsent();
                self.shut_locks.watch(&map.bind().map);
            }
        }
        self.maps.replace(next);
    }

    /// Replaces the running work, and returns it. A map that it had only partly shown does not stay
    /// the current one.
    fn replace_work(&self, next: Option<Work>) -> Option<Work> {
        if self.is_showing_a_new_map() {
            self.show(None);
        }
        self.state.replace(next)
    }

    fn announce_skipped(&self, stopped: Option<Work>) {
        let is_awaited = match stopped {
            // Nobody asked for the request on ready, so nobody is waiting for it to end.
            Some(Work::Map(job)) => job.timing != Timing::OnReady,
            Some(Work::World) => true,
            None => false,
        };
        if is_awaited {
            self.signals.end(Err(Error::Cancelled));
        }
    }

    fn report(&self, error: &Error) -> Code {
        if let Some(node) = self.node.get() {
            node.bind().last_error.log(error);
        }
        code_of(error)
    }

    fn job(&self) -> Option<Rc<Job>> {
        if let Some(Work::Map(job)) = self.state.work() {
            Some(job)
        } else {
            None
        }
    }

    fn is_running(&self, job: &Rc<Job>) -> bool {
        self.job().is_some_and(|running| Rc::ptr_eq(&running, job))
    }

    /// Removes the old maps at once, unless a job is running, which removes them itself. Inside a
    /// step this does nothing, and `run` calls it afterwards.
    fn remove_old_if_idle(&self) {
        self.state.step(|| {
            while self.job().is_none() && !self.maps.old().is_empty() {
                self.maps.remove_old(Limit::None);
            }
        });
    }

    fn wake_next_frame(&self) {
        self.wakeup.request(self.later(|this| {
            let job = this.job();
            if let Some(map) = this.maps.current_map() {
                this.signals.announce_delta(map);
            }
            this.signals.announce_changes();
            this.catch_up();
            if let Some(job) = job {
                this.run(&job);
            }
        }));
    }

    /// Wraps `work` to be deferred. It is skipped if the generator has been freed by then, or is
    /// about to be.
    fn later<F: FnOnce(&Self) + Send + Sync + 'static>(&self, work: F) -> impl Deferred + use<F> {
        let node = self.node;
        move || {
            if let Some(node) = node.get()
                && !node.is_queued_for_deletion()
            {
                work(&MapGenerator::scheduler(&node));
            }
        }
    }
}

impl Drop for RequestScheduler {
    /// A finished map stays on layers that outlive the generator. Half a map does not.
    fn drop(&mut self) {
        self.replace_work(None);
        for old in &self.maps.old() {
            old.abandon();
        }
        if let Some(mut finished) = self.maps.current_map() {
            finished.bind_mut().listener = None;
        }
    }
}

/// The generator, if it is in the tree and is not about to be freed.
fn generator_in_tree(node: NodeRef<MapGenerator>) -> Option<Gd<MapGenerator>> {
    node.get()
        .filter(|node| node.is_inside_tree() && !node.is_queued_for_deletion())
}
