use std::cell::Cell;
use std::time::{Duration, Instant};

/// The share of a budget to aim for, which leaves room for a slice that runs slow.
const AIM: f64 = 0.85;
const FIRST_ALLOWANCE: usize = 256;

/// Learns how many tiles fit into a frame's budget.
///
/// A clock cannot end the slice, because most of its cost comes afterwards, in the layer's update.
pub(crate) struct Pace {
    allowance: Cell<usize>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { allowance: FIRST_ALLOWANCE.into() }
    }
}

impl Pace {
    /// `work` is given a number of tiles, and returns how many it did, the update included.
    pub(crate) fn run(&self, budget: Duration, work: impl FnOnce(usize) -> usize) {
        let (began, allowance) = (Instant::now(), self.allowance.get());
        let done = work(allowance);
        let room = AIM * budget.div_duration_f64(began.elapsed());
        if done >= allowance || room < 1.0 {
            self.allowance
                .set(((allowance as f64 * room.clamp(0.5, 1.5)) as usize).max(FIRST_ALLOWANCE / 16));
        }
    }
}
