//! Decides when a generator's requests run, and which one wins. The node's methods call it.
//!
//! The game's code runs in the middle of a request, in signal handlers and in spawned nodes. It may make another
//! request or free the generator. So this state lives outside the node, and no borrow is held across such code.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::global::Error as Code;
use mapgen_core::map::Change;
use mapgen_core::{Error, Result};

use super::job::{Job, JobStep};
use super::request::{Request, Timing};
use super::shown_maps::ShownMaps;
use super::signal_queue::SignalQueue;

use super::{MapGenerator, StreamerLink};
use crate::engine::{
    Deferred, NodeRef, StateMachine, Wakeup, WarnOnce, Workers, at_end_of_frame, code_of,
};
use crate::results::GeneratedMap;
use crate::view::{Limit, MapView, Subject};
use godot::prelude::{Gd, Node2D};
use std::time::Duration;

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
    pub streamer: RefCell<Option<Weak<dyn StreamerLink>>>,
    node: NodeRef<MapGenerator>,
    this: Weak<Self>,
    /// Tells deferred work whether its request has been replaced.
    requests_begun: Cell<u64>,
    wakeup: Wakeup,
    layer_check: Wakeup,
    warnings: WarnOnce,
}

impl RequestScheduler {
    pub(super) fn of(node: NodeRef<MapGenerator>) -> Rc<Self> {
        let state = StateMachine::idle();
        let signals = SignalQueue::of(node);
        let (workers, maps, streamer, requests_begun, wakeup, layer_check, warnings) =
            Default::default();
        Rc::new_cyclic(|this| Self {
            state,
            maps,
            signals,
            workers,
            streamer,
            node,
            this: this.clone(),
            requests_begun,
            wakeup,
            layer_check,
            warnings,
        })
    }

    pub(super) fn awaits_world(&self) -> bool {
        matches!(self.state.work(), Some(Work::World))
    }

    pub(super) fn is_showing_a_new_map(&self) -> bool {
        self.job().is_some_and(|job| job.is_committed())
    }

    /// A script's own `_ready` runs before ours. It may still change settings, or already ask for the map.
    pub(super) fn generate_if_due(&self) {
        if self.state.take_due()
            && self.state.work().is_none()
            && self.maps.current().is_none()
            && let Some(node) = self.node.get().filter(|node| node.bind().generate_on_ready)
            && node.bind().streamer_link().is_none()
        {
            self.start(
                Request::from_settings(&node, Timing::OnReady),
                Timing::OnReady,
            );
        }
    }

    /// A request that is refused leaves a running one alone.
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
        let replaced = self.replace_work(Some(work));
        self.signals.reset_progress();
        self.announce_skipped(replaced);
    }

    /// A request for a world is left to its streamer.
    pub(super) fn cancel(&self) {
        let stopped = self.job().and_then(|_| self.replace_work(None));
        self.remove_old_if_idle();
        self.announce_skipped(stopped);
    }

    pub(super) fn clear(&self) {
        self.state.take_due();
        self.show(None);
        self.node.get().inspect(MapGenerator::free_copied_instances);
        self.cancel();
    }

    fn start(&self, request: Result<Request>, timing: Timing) -> Code {
        self.node
            .get()
            .inspect(|node| node.bind().last_error.set(request.as_ref().err()));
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
        match step {
            _ if !self.is_running(job) => return Code::ERR_SKIP,
            Ok(JobStep::NextFrame(_)) => self.wake_next_frame(),
            Ok(JobStep::EndOfFrame) => {
                let number = self.requests_begun.get();
                at_end_of_frame(self.later(move |this| {
                    this.job()
                        .filter(|_| this.requests_begun.get() == number)
                        .inspect(|job| _ = this.run(job));
                }));
            }
            Ok(JobStep::Done) => {
                self.state.replace(None);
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

    fn commit(&self, mut map: Gd<GeneratedMap>, request: &Request) -> Rc<MapView> {
        self.warnings.warn(
            map.bind()
                .map
                .warnings()
                .iter()
                .chain(&request.assets.themes.warnings),
        );
        let assets = request.assets.clone();
        let specs = request.assets.themes.specs.clone();
        let subject = Subject::Map(map.clone());
        let view = Rc::new(MapView::new(
            subject,
            assets,
            specs,
            request.spawn_parent,
            request.paint_radius,
        ));
        self.show(Some(view.clone()));
        let this = self.this.clone();
        map.bind_mut().listener = Some(Rc::new(move |edits| {
            _ = this.upgrade().map(|this| this.follow(edits))
        }));
        if let Some(mut node) = self.node.get() {
            view.look_at(node.bind().paint_viewer);
            node.bind_mut().poll_if_needed();
        }
        self.follow_layers();
        view
    }

    /// Moves the painted part of the map along with the viewer.
    pub(super) fn follow_viewer(&self, viewer: NodeRef<Node2D>, budget: Duration) {
        if let Some(view) = self
            .maps
            .current()
            .filter(|view| view.follows_a_viewer() && view.can_change_tree())
        {
            let is_finished = !self.is_showing_a_new_map();
            self.state.step(|| {
                view.look_at(viewer);
                is_finished.then(|| view.keep_up(budget))
            });
            self.remove_old_if_idle();
        }
    }

    /// Nothing announces a change of a layer's `self_modulate`, so the layers are looked at in each frame. That
    /// stops outside the tree, where another thread may be using the generator.
    pub(super) fn follow_layers(&self) {
        let node = self.node;
        let in_tree = move || {
            node.get()
                .filter(|node| node.is_inside_tree() && !node.is_queued_for_deletion())
        };
        if in_tree().is_some()
            && self
                .maps
                .current()
                .is_some_and(|view| view.surface.has_extra_layers())
        {
            self.layer_check.request(move || {
                if let Some(this) = in_tree().map(|node| MapGenerator::scheduler(&node)) {
                    this.maps
                        .current()
                        .inspect(|view| view.surface.follow_layers());
                    this.follow_layers();
                }
            });
        }
    }

    fn follow(&self, changes: &[Change]) {
        self.maps.current().inspect(|view| view.apply(changes));
        if !changes.is_empty() {
            self.signals.note_changes(changes);
            self.wake_next_frame();
        }
    }

    fn show(&self, next: Option<Rc<MapView>>) {
        let next_map = next.as_ref().and_then(|view| view.subject.map());
        // Guests still need the changes of a map that is only painted again.
        if next_map != self.maps.current_map() {
            self.signals.forget_changes();
            if let Some(mut map) = next_map {
                map.bind_mut().map.discard_unsent();
            }
        }
        self.maps.replace(next);
    }

    /// A map that was only partly shown does not stay the current one.
    fn replace_work(&self, next: Option<Work>) -> Option<Work> {
        if self.is_showing_a_new_map() {
            self.show(None);
        }
        self.state.replace(next)
    }

    fn announce_skipped(&self, stopped: Option<Work>) {
        // Nobody asked for the request on ready, so nobody is waiting for it to end.
        if stopped
            .is_some_and(|work| !matches!(work, Work::Map(job) if job.timing == Timing::OnReady))
        {
            self.signals.end(Err(Error::Cancelled));
        }
    }

    fn report(&self, error: &Error) -> Code {
        self.node
            .get()
            .map(|node| node.bind().last_error.report::<()>(Err(error.clone())));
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

    /// A running job removes the old maps itself. Inside a step this does nothing, and `run` calls it afterwards.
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
            job.inspect(|job| _ = this.run(job));
        }));
    }

    /// Work that is dropped if the generator has been freed by then, or is about to be.
    fn later<F: FnOnce(&Self) + Send + Sync + 'static>(&self, work: F) -> impl Deferred + use<F> {
        let node = self.node;
        move || {
            let node = node.get().filter(|node| !node.is_queued_for_deletion());
            node.map(|node| MapGenerator::scheduler(&node))
                .inspect(|this| work(this));
        }
    }
}

impl Drop for RequestScheduler {
    /// A finished map stays on layers that outlive the generator. Half a map does not.
    fn drop(&mut self) {
        self.replace_work(None);
        self.maps.old().iter().for_each(|old| old.abandon());
        let finished = self.maps.current_map();
        finished
            .into_iter()
            .for_each(|mut map| map.bind_mut().listener = None);
    }
}
