//! Decides when requests run, and which one wins.
//!
//! The game's code runs in the middle of a request, in signal handlers and in spawned nodes. It may make another
//! request or free the generator. So this state lives outside the node, and no borrow is held across such code.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::classes::Engine;
use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::map::Change;
use mapgen_core::{Error, Result};

use super::built::Built;
use super::herald::Herald;
use super::job::{Job, Step};
use super::order::{Order, Timing};
use super::stage::{Shown, Stage};
use super::{MapGenerator, Tenant};
use crate::engine::{NodeRef, at_end_of_frame, code_of, next_frame};
use crate::results::GeneratedMap;
use crate::scene::View;

pub(super) struct Director {
    pub stage: Stage,
    pub herald: Herald,
    pub tenant: RefCell<Option<Weak<dyn Tenant>>>,
    /// From a request that went to a streamer until its first chunks are loaded.
    pub awaits_world: Cell<bool>,
    node: NodeRef<MapGenerator>,
    this: Weak<Self>,
    job: RefCell<Option<Rc<Job>>>,
    /// From just before the node's `_ready` until `generate_on_ready` has been seen to.
    is_due: Cell<bool>,
    /// While nodes are being added or removed, which must not be nested.
    is_busy: Cell<bool>,
    needs_sweep: Cell<bool>,
    is_waking: Cell<bool>,
}

impl Director {
    pub(super) fn of(node: NodeRef<MapGenerator>) -> Rc<Self> {
        Rc::new_cyclic(|this| {
            let (stage, tenant, awaits_world, job, is_due, is_busy, needs_sweep, is_waking) =
                Default::default();
            let (herald, this) = (Herald::of(node), this.clone());
            Self {
                stage,
                herald,
                tenant,
                awaits_world,
                node,
                this,
                job,
                is_due,
                is_busy,
                needs_sweep,
                is_waking,
            }
        })
    }

    pub(super) fn is_working(&self) -> bool {
        self.job.borrow().is_some() || self.awaits_world.get()
    }

    pub(super) fn expect_ready(&self) {
        self.is_due.set(!Engine::singleton().is_editor_hint());
    }

    /// A script's own `_ready` runs before ours. It may still change settings, or already ask for the map.
    pub(super) fn generate_if_due(&self) {
        if self.is_due.take()
            && !self.is_working()
            && self.stage.current().is_none()
            && let Some(node) = self.node.get().filter(|node| node.bind().generate_on_ready)
            && node.bind().tenant().is_none()
        {
            self.start(Order::from_settings(&node, Timing::OnReady), Timing::OnReady);
        }
    }

    /// A request that is refused leaves a running one alone.
    pub(super) fn request(&self, order: Result<Order>, timing: Timing) -> Code {
        self.herald.catch_up();
        let Err(error) = order else { return self.start(order, timing) };
        let code = self.report(&error);
        if timing == Timing::Sliced {
            self.herald.end_next_frame(error)
        } else {
            self.herald.end(Err(error))
        }
        code
    }

    pub(super) fn cancel(&self) {
        let stopped = self.swap_job(None);
        self.sweep();
        self.announce_skipped(stopped);
    }

    pub(super) fn clear(&self) {
        self.is_due.set(false);
        self.show(None);
        self.cancel();
    }

    fn start(&self, order: Result<Order>, timing: Timing) -> Code {
        self.node.get().inspect(|node| node.bind().record(order.as_ref().err()));
        let job = Rc::new(Job::new(order, timing));
        let replaced = self.swap_job(Some(job.clone()));
        self.herald.began();
        self.announce_skipped(replaced);
        if timing == Timing::Sliced || self.is_busy.get() || self.herald.must_queue() {
            self.wake_next_frame();
            return Code::OK;
        }
        self.run(&job)
    }

    fn run(&self, job: &Rc<Job>) -> Code {
        if !self.is_running(job) {
            return Code::ERR_SKIP;
        }
        let step = self.while_busy(|| job.advance(&self.stage, |built, order| self.commit(built, order)));
        if job.timing == Timing::Sliced && self.is_running(job) {
            match step {
                Ok(Step::NextFrame(ratio)) => self.herald.progressed(ratio),
                Ok(Step::Done) => self.herald.progressed(1.0),
                _ => {}
            }
        }
        match step {
            _ if !self.is_running(job) => return Code::ERR_SKIP,
            Ok(Step::NextFrame(_)) => self.wake_next_frame(),
            Ok(Step::EndOfFrame) => {
                let job = Rc::downgrade(job);
                at_end_of_frame(self.later(move |director| _ = job.upgrade().map(|job| director.run(&job))));
            }
            Ok(Step::Done) => {
                self.job.take();
                self.herald.completed();
            }
            Err(error) => {
                let code = self.report(&error);
                self.swap_job(None);
                self.sweep();
                self.herald.end(Err(error));
                return code;
            }
        }
        Code::OK
    }

    fn commit(&self, built: Built, order: &Order) -> Rc<Shown> {
        if self.node.get().is_some_and(|node| node.bind().verbose) {
            built.print();
        }
        self.herald.warn(built.map.warnings().iter().chain(&order.look.art.warnings));
        let (look, sheets) = (order.look.clone(), order.look.art.sheets.clone());
        let view = View::new(&built.map, look, sheets, order.spawn_parent, Default::default());
        let (mut map, this) = (GeneratedMap::of(built.map), self.this.clone());
        map.bind_mut().follower =
            Some(Rc::new(move |changes| _ = this.upgrade().map(|this| this.follow(changes))));
        let shown = Rc::new(Shown { map, view });
        self.show(Some(shown.clone()));
        shown
    }

    fn follow(&self, changes: &[Change]) {
        let cells = self.stage.current().map(|shown| shown.follow(changes)).unwrap_or_default();
        if !cells.is_empty() {
            self.herald.note_changed(cells);
            self.wake_next_frame();
        }
    }

    fn show(&self, next: Option<Rc<Shown>>) {
        self.stage.replace(next);
        self.herald.forget_changed();
    }

    /// A map that was only partly shown does not stay the current one.
    fn swap_job(&self, next: Option<Rc<Job>>) -> Option<Rc<Job>> {
        self.job.replace(next).inspect(|stopped| {
            if stopped.is_committed() {
                self.show(None);
            }
        })
    }

    fn announce_skipped(&self, stopped: Option<Rc<Job>>) {
        // Nobody asked for the request on ready, so nobody is waiting for it to end.
        if stopped.is_some_and(|job| job.timing != Timing::OnReady) {
            self.herald.end(Err(Error::Cancelled));
        }
    }

    fn report(&self, error: &Error) -> Code {
        self.node.get().inspect(|node| node.bind().record(Some(error)));
        godot_error!("{error}");
        code_of(error)
    }

    fn is_running(&self, job: &Rc<Job>) -> bool {
        self.job.borrow().as_ref().is_some_and(|running| Rc::ptr_eq(running, job))
    }

    fn sweep(&self) {
        self.needs_sweep.set(true);
        if !self.is_busy.get() {
            self.while_busy(|| ());
        }
    }

    fn while_busy<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_busy.set(true);
        let result = work();
        while self.needs_sweep.take() {
            self.stage.sweep();
        }
        self.is_busy.set(false);
        result
    }

    fn wake_next_frame(&self) {
        if !self.is_waking.replace(true) {
            next_frame(self.later(|director| {
                director.is_waking.set(false);
                let job = director.job.borrow().clone();
                director.herald.announce_changed();
                job.inspect(|job| _ = director.run(job));
            }));
        }
    }

    /// Work that is dropped if the generator has been freed by then, or is about to be.
    fn later<F: FnOnce(&Self)>(&self, work: F) -> impl FnOnce() + use<F> {
        let this = self.this.clone();
        move || {
            let is_alive =
                |this: &Rc<Self>| this.node.get().is_some_and(|node| !node.is_queued_for_deletion());
            if let Some(this) = this.upgrade().filter(is_alive) {
                work(&this);
            }
        }
    }
}

impl Drop for Director {
    /// A finished map stays on layers that outlive the generator. Half a map does not.
    fn drop(&mut self) {
        self.swap_job(None);
        self.stage.abandon_old();
    }
}
