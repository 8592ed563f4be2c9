//! One request's way from its order to a finished scene, all at once or a slice a frame.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;
use std::time::{Duration, Instant};

use mapgen_core::{Error, Result};

use super::built::Built;
use super::order::{Order, Timing};
use super::stage::{Shown, Stage};
use crate::scene::Pace;

pub(super) enum Step {
    /// With the share that is done.
    NextFrame(f64),
    EndOfFrame,
    Done,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Building,
    Erasing,
    Painting,
    Populating,
}

impl Phase {
    /// Its part of the progress.
    fn span(self) -> Range<f64> {
        [0.0..0.1, 0.1..0.35, 0.35..0.9, 0.9..0.99][self as usize].clone()
    }
}

pub(super) struct Job {
    pub timing: Timing,
    /// An error on ready waits for the end of the frame as a map would, so that a newer request can drop it.
    order: Result<Order>,
    phase: Cell<Phase>,
    /// How much the phase had to do when it began.
    workload: Cell<usize>,
    shown: OnceCell<Rc<Shown>>,
    erasing_pace: Pace,
    painting_pace: Pace,
}

impl Job {
    pub(super) fn new(order: Result<Order>, timing: Timing) -> Self {
        Self {
            timing,
            order,
            phase: Phase::Building.into(),
            workload: 0.into(),
            shown: OnceCell::new(),
            erasing_pace: Pace::default(),
            painting_pace: Pace::default(),
        }
    }

    /// Whether its map has become the current one.
    pub(super) fn is_committed(&self) -> bool {
        self.shown.get().is_some()
    }

    /// Does this frame's work. `commit` is called once, to make the map the current one.
    ///
    /// The game's code runs in here, and may end the job. Its view is then halted, and the rest does nothing.
    pub(super) fn advance(
        &self,
        stage: &Stage,
        commit: impl FnOnce(Built, &Order) -> Rc<Shown>,
    ) -> Result<Step> {
        let was_building = self.phase.get() == Phase::Building;
        let order = match &self.order {
            Err(_) if self.phase.replace(Phase::Populating) == Phase::Building => {
                return Ok(Step::EndOfFrame);
            }
            order => order.as_ref().map_err(Error::clone)?,
        };
        if order.look.art.sheets.iter().any(|sheet| sheet.host.get().is_none()) {
            return Err(Error::setting(
                "A layer to paint",
                "freed",
                "it must last until the map is complete",
            ));
        }
        let shown = match self.shown.get() {
            Some(shown) => shown,
            None => match order.supply.take() {
                Some(built) => {
                    let shown = commit(built?, order);
                    self.begin(Phase::Erasing, stage.blocks_to_erase());
                    self.shown.get_or_init(|| shown)
                }
                None => return Ok(self.next_frame(order.supply.progress())),
            },
        };
        Ok(match order.budget {
            // Committing was this frame's work.
            Some(_) if was_building => self.next_frame(0.0),
            Some(budget) => self.do_slice(stage, shown, budget),
            None => self.do_all(stage, shown),
        })
    }

    fn do_all(&self, stage: &Stage, shown: &Shown) -> Step {
        if self.phase.replace(Phase::Populating) == Phase::Erasing {
            stage.wipe_old_tiles();
            shown.view.claim();
            shown.with_ground(|view, ground| view.paint_all(ground));
            if self.timing == Timing::OnReady || !shown.view.can_change_tree() {
                return Step::EndOfFrame;
            }
        }
        stage.sweep();
        shown.view.update();
        shown.view.populate(None);
        if shown.view.instances_to_add() > 0 { self.next_frame(0.0) } else { Step::Done }
    }

    fn do_slice(&self, stage: &Stage, shown: &Shown, budget: Duration) -> Step {
        let view = &shown.view;
        // Nodes cost about as much again after the slice, when they are freed or first drawn.
        let deadline_for_nodes = Some(Instant::now() + budget / 2);
        let left = match self.phase.get() {
            Phase::Building | Phase::Erasing if stage.has_old_instances() => {
                stage.dismiss_old(deadline_for_nodes);
                self.workload.get()
            }
            Phase::Building | Phase::Erasing if stage.blocks_to_erase() > 0 => {
                self.erasing_pace.run(budget, |allowance| stage.erase_old(allowance));
                stage.blocks_to_erase()
            }
            Phase::Building | Phase::Erasing => {
                stage.sweep();
                view.claim();
                view.update();
                self.begin(Phase::Painting, view.blocks_to_paint())
            }
            Phase::Painting => {
                self.painting_pace.run(budget, |allowance| {
                    let painted = shown.with_ground(|view, ground| view.paint_some(ground, allowance));
                    view.update();
                    painted
                });
                match view.blocks_to_paint() {
                    0 => self.begin(Phase::Populating, view.instances_to_add()),
                    left => left,
                }
            }
            Phase::Populating => {
                view.populate(deadline_for_nodes);
                view.instances_to_add()
            }
        };
        match (self.phase.get(), left) {
            (Phase::Populating, 0) => Step::Done,
            _ => self.next_frame(1.0 - left as f64 / self.workload.get().max(left).max(1) as f64),
        }
    }

    fn begin(&self, phase: Phase, workload: usize) -> usize {
        self.phase.set(phase);
        self.workload.set(workload);
        workload
    }

    /// `done` is a share of the current phase.
    fn next_frame(&self, done: f64) -> Step {
        let Range { start, end } = self.phase.get().span();
        Step::NextFrame(start + (end - start) * done)
    }
}
