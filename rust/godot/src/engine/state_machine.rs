//! The states of a generator and of a streamer. `docs/architecture.md` has the diagram.

use std::cell::{Cell, RefCell};

enum MachineState<Work> {
    Idle,
    /// `generate_on_ready` has yet to be checked. A script may have started other work before that.
    Due(Option<Work>),
    Running(Work),
}

impl<Work> MachineState<Work> {
    fn running_or_idle(work: Option<Work>) -> Self {
        match work {
            Some(work) => Self::Running(work),
            None => Self::Idle,
        }
    }
}

/// No borrow outlasts a call, so the game's code may change the state from inside a step.
pub(crate) struct StateMachine<Work> {
    state: RefCell<MachineState<Work>>,
    is_in_step: Cell<bool>,
}

impl<Work: Clone> StateMachine<Work> {
    pub(crate) fn idle() -> Self {
        Self {
            state: MachineState::Idle.into(),
            is_in_step: false.into(),
        }
    }

    pub(crate) fn work(&self) -> Option<Work> {
        match &*self.state.borrow() {
            MachineState::Idle => None,
            MachineState::Due(work) => work.clone(),
            MachineState::Running(work) => Some(work.clone()),
        }
    }

    /// Starts or ends work, and returns what was running. A check that is due stays due.
    pub(crate) fn replace(&self, next: Option<Work>) -> Option<Work> {
        let old = self.work();
        let is_due = matches!(*self.state.borrow(), MachineState::Due(_));
        let state = if is_due {
            MachineState::Due(next)
        } else {
            MachineState::running_or_idle(next)
        };
        self.state.replace(state);
        old
    }

    pub(crate) fn make_due(&self) {
        self.state.replace(MachineState::Due(self.work()));
    }

    /// Leaves `Due`, and tells whether that was the state.
    pub(crate) fn take_due(&self) -> bool {
        let next = MachineState::running_or_idle(self.work());
        let previous = self.state.replace(next);
        matches!(previous, MachineState::Due(_))
    }

    /// Runs a step that adds or removes nodes. Steps must not nest, so inside another it does
    /// nothing.
    pub(crate) fn step<T>(&self, step: impl FnOnce() -> T) -> Option<T> {
        /// Ends the step even if it panics, which would otherwise block every later one.
        struct Guard<'a>(&'a Cell<bool>);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                self.0.set(false);
            }
        }
        if self.is_in_step.get() {
            return None;
        }
        self.is_in_step.set(true);
        let _guard = Guard(&self.is_in_step);
        Some(step())
    }
}
