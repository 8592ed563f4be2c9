//! How much a view does at a time, so that its work fits in the frames.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use mapgen_core::tiles::Pace;

/// How much one call to a view may do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Limit {
    None,
    /// As much as fits in a frame with this budget.
    Frame(Duration),
    /// One block of cells or one instance, for a caller who shares a frame among several views.
    OneStep,
}

impl Limit {
    /// Calls `step`, which adds or removes one node, until it returns false or the time is up.
    pub(super) fn repeat(self, step: impl Fn() -> bool) {
        let began = Instant::now();
        let has_time = || match self {
            Self::None => true,
            // Nodes cost about as much again after the slice, when they are freed or first drawn.
            Self::Frame(budget) => began.elapsed() < budget / 2,
            Self::OneStep => false,
        };
        while step() && has_time() {}
    }
}

/// The kinds of work on cells. A cell costs more in one than in another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slice {
    PaintLayer(usize),
    PaintRooms,
    Erase,
}

/// Learns how large each kind of slice may be from the time that the last one took.
#[derive(Default)]
pub(super) struct Pacing {
    paces: RefCell<BTreeMap<Slice, Pace>>,
    /// What the engine has yet to spend on the last slice, later in this frame.
    pub time_owed: Cell<Duration>,
}

impl Pacing {
    /// How many cells the next slice of this kind may have.
    pub(super) fn allowance(&self, slice: Slice, limit: Limit) -> usize {
        match limit {
            Limit::None => usize::MAX,
            Limit::Frame(_) => self.pace(slice).allowance,
            Limit::OneStep => 1,
        }
    }

    /// Runs one slice of a known kind. `work` gets its allowance, and returns how many cells it
    /// did.
    pub(super) fn run(&self, slice: Slice, limit: Limit, work: impl FnOnce(usize) -> usize) {
        self.measure(limit, || (slice, work(self.allowance(slice, limit))));
    }

    /// Runs one slice that chooses its own kind. `work` returns the kind, and how many cells it
    /// did.
    pub(super) fn measure(&self, limit: Limit, work: impl FnOnce() -> (Slice, usize)) {
        let began = Instant::now();
        let (slice, done) = work();
        if let Limit::Frame(budget) = limit {
            let share_of_budget =
                (began.elapsed() + self.time_owed.take()).div_duration_f64(budget);
            let pace = self.pace(slice).after(done, share_of_budget);
            self.paces.borrow_mut().insert(slice, pace);
        }
    }

    fn pace(&self, slice: Slice) -> Pace {
        self.paces
            .borrow()
            .get(&slice)
            .copied()
            .unwrap_or(Pace::FIRST)
    }
}
