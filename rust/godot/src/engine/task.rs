//! Work on plain Rust data, for `generate_async`, the streamer and the editor: on a thread or, with
//! none, in steps.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use mapgen_core::{CancelFlag, Error, Observer, Result, Stage, steps};

/// One for the current task, and one for an older task that has yet to notice that it is cancelled.
const MOST_THREADS: usize = 2;

/// Threads that may still be running. Waiting for one when its task is dropped would stall a frame.
static ABANDONED: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// Tells the work that its result is no longer wanted, and tells the task how far the work has got.
#[derive(Default)]
pub(crate) struct CancelToken {
    cancelled: CancelFlag,
    progress: AtomicU64,
}

impl CancelToken {
    /// Records the share that is done. Returns whether the result is still wanted.
    pub(crate) fn report(&self, progress: f64) -> bool {
        self.progress.store(progress.to_bits(), Relaxed);
        !self.cancelled.is_set()
    }
}

impl Observer for &CancelToken {
    fn begin(&mut self, stage: Stage) -> bool {
        self.report(stage.progress())
    }

    fn cancel_flag(&self) -> CancelFlag {
        self.cancelled.clone()
    }
}

/// Counts the running threads of one node, each of which holds a clone.
#[derive(Default)]
pub(crate) struct Workers(Arc<()>);

type Steps<T> = Pin<Box<dyn Future<Output = Result<T>>>>;

enum TaskState<T> {
    /// Waits for a free thread. Holds the function that makes the work's steps, and the node's
    /// count of [`Workers`].
    Waiting(Arc<dyn Fn() -> Steps<T> + Send + Sync>, Weak<()>),
    OnThread(JoinHandle<()>, mpsc::Receiver<Result<T>>),
    InSteps(Steps<T>),
    Done,
}

/// A result that is on its way. Dropping it cancels the work.
pub(crate) struct Task<T> {
    token: Arc<CancelToken>,
    state: RefCell<TaskState<T>>,
}

impl<T: Send + 'static> Task<T> {
    /// With no `workers`, or where no thread can be started, the work is done within the calls of
    /// [`Task::take`].
    pub(crate) fn start(
        workers: Option<&Workers>,
        work: impl AsyncFn(&CancelToken) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        let token = Arc::<CancelToken>::default();
        let work = Arc::new(work);
        let own_token = token.clone();
        let make_steps = move || -> Steps<T> {
            let token = own_token.clone();
            let work = work.clone();
            Box::pin(async move { work(&token).await })
        };
        let state = match workers {
            Some(workers) => {
                TaskState::Waiting(Arc::new(make_steps), Arc::downgrade(&workers.0)).started()
            }
            None => TaskState::InSteps(make_steps()),
        };
        Self {
            token,
            state: state.into(),
        }
    }

    pub(crate) fn progress(&self) -> f64 {
        f64::from_bits(self.token.progress.load(Relaxed))
    }

    /// Returns the result if it is ready, and only once. Without a thread, it first does steps
    /// until `time` is up, and at least one.
    pub(crate) fn take(&self, time: Duration) -> Option<Result<T>> {
        let mut state = self.state.replace(TaskState::Done).started();
        let result = match &mut state {
            TaskState::OnThread(_, receiver) => receiver.try_recv().ok(),
            TaskState::InSteps(work) => run_steps(work, time),
            TaskState::Waiting(..) | TaskState::Done => None,
        };
        // A thread's handle is kept even after its result, so that the thread can be joined.
        if result.is_none() || matches!(state, TaskState::OnThread(..)) {
            self.state.replace(state);
        }
        result
    }
}

impl<T: Send + 'static> TaskState<T> {
    /// Moves waiting work to a thread if one is free. Any other state stays as it is.
    fn started(self) -> Self {
        let Self::Waiting(make_steps, workers) = &self else {
            return self;
        };
        // The count includes the node's own `Workers`, besides one for each thread.
        if workers.strong_count() > MOST_THREADS {
            return self;
        }
        let make_steps_on_thread = make_steps.clone();
        let slot = workers.upgrade();
        let (sender, receiver) = mpsc::channel();
        let run = move || {
            _ = sender.send(catch_panic(|| steps::finish(make_steps_on_thread())));
            drop(slot);
        };
        let builder = thread::Builder::new().name("map_generator".into());
        match builder.spawn(run) {
            Ok(thread) => Self::OnThread(thread, receiver),
            Err(_) => Self::InSteps(make_steps()),
        }
    }
}

/// Does steps until the work ends or `time` is up, and at least one.
fn run_steps<T>(work: &mut Steps<T>, time: Duration) -> Option<Result<T>> {
    let began = Instant::now();
    loop {
        match catch_panic(|| Ok(steps::step(work.as_mut()))) {
            Ok(Some(result)) => return Some(result),
            Ok(None) if began.elapsed() >= time => return None,
            Ok(None) => {}
            Err(error) => return Some(Err(error)),
        }
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.token.cancelled.set();
        let mut threads = abandoned();
        if let TaskState::OnThread(thread, _) = self.state.replace(TaskState::Done) {
            threads.push(thread);
        }
        for finished in threads.extract_if(.., |thread| thread.is_finished()) {
            _ = finished.join();
        }
    }
}

/// Turns a panic into an error, so that nothing waits for ever on a worker that has died.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::WorkerDied))
}

/// Waits for the threads of dropped tasks, since none may outlive the library that holds its code.
pub(crate) fn join_abandoned_tasks() {
    for thread in abandoned().drain(..) {
        _ = thread.join();
    }
}

fn abandoned() -> MutexGuard<'static, Vec<JoinHandle<()>>> {
    ABANDONED.lock().unwrap_or_else(PoisonError::into_inner)
}
