//! Lets long work stop and go on, where there is no thread to run it on. Such work is an `async fn`
//! that pauses.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Ends the current step.
pub(crate) async fn pause() {
    let mut has_paused = false;
    poll_fn(|_| {
        if has_paused {
            return Poll::Ready(());
        }
        has_paused = true;
        Poll::Pending
    })
    .await
}

/// Ends a step after every so many turns of a long loop.
pub(crate) struct Pacer {
    turns_per_step: usize,
    turns: usize,
}

impl Pacer {
    /// A step should take well under a millisecond on a desktop.
    pub(crate) fn new(turns_per_step: usize) -> Self {
        Self {
            turns_per_step,
            turns: 0,
        }
    }

    /// Counts a turn, and tells whether it is time to [`pause`].
    pub(crate) fn is_due(&mut self) -> bool {
        self.turns += 1;
        let is_due = self.turns == self.turns_per_step;
        if is_due {
            self.turns = 0;
        }
        is_due
    }
}

/// Does the work up to its next pause. Returns its result once it has one.
pub fn step<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

/// Does all of the work at once.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(result) = step(work.as_mut()) {
            return result;
        }
    }
}
