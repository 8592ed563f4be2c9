//! How a stream shares each frame's time with the companions that follow it.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::obj::Singleton;

/// The share of the budget to aim for. The rest is for what the engine does with new and freed
/// nodes afterwards.
const AIM: f64 = 0.7;

#[derive(Default)]
pub(crate) struct FrameBudget {
    /// What companions have spent since the last turn.
    owed: Cell<Duration>,
    /// What the last turn left over.
    spare: Cell<Option<Duration>>,
    /// The last frame in which chunks were loaded without a limit.
    rushed_in: Cell<Option<u64>>,
    /// Whether the next turn has no deadline.
    is_lifted: Cell<bool>,
}

impl FrameBudget {
    /// Gives `work` its deadline, out of the frame's time. Companions can take half of that at
    /// most.
    pub(super) fn take_turn<T>(
        &self,
        frame_time: Duration,
        work: impl FnOnce(Option<Instant>) -> T,
    ) -> T {
        let owed = self.owed.take();
        let frame = Some(Engine::singleton().get_process_frames());
        let is_lifted = self.is_lifted.take();
        let deadline = if is_lifted {
            self.rushed_in.set(frame);
            None
        } else {
            let aim = frame_time.mul_f64(AIM);
            Some(Instant::now() + aim - owed.min(aim / 2))
        };
        let result = work(deadline);
        let spare = if self.rushed_in.get() == frame {
            None
        } else {
            deadline.map(|end| end.saturating_duration_since(Instant::now()))
        };
        self.spare.set(spare);
        result
    }

    /// The next turn has no deadline.
    pub(super) fn lift_next_turn(&self) {
        self.is_lifted.set(true);
    }

    /// What the last turn left over. `None` if chunks were loaded without a limit in that frame,
    /// which made it long anyway.
    pub(crate) fn spare(&self) -> Option<Duration> {
        self.spare.get()
    }

    pub(crate) fn start_timer(self: &Rc<Self>) -> BudgetTimer {
        BudgetTimer {
            budget: self.clone(),
            began: Instant::now(),
        }
    }
}

/// The time until this is dropped is taken from the stream's next turn.
pub(crate) struct BudgetTimer {
    budget: Rc<FrameBudget>,
    began: Instant,
}

impl Drop for BudgetTimer {
    fn drop(&mut self) {
        self.budget.owed.update(|owed| owed + self.began.elapsed());
    }
}
