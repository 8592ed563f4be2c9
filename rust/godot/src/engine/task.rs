//! Work on plain Rust data, for `generate_async`, the streamer and the editor: on a thread or, with none, in steps.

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
    /// For a free thread. It gives the work's steps.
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
    /// With no `workers`, or where no thread can be started, the work is done within the calls of [`Task::take`].
    pub(crate) fn start(
        workers: Option<&Workers>,
        work: impl AsyncFn(&CancelToken) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        let token = Arc::<CancelToken>::default();
        let work = Arc::new(work);
        let own_token = token.clone();
        let steps = move || -> Steps<T> {
            let token = own_token.clone();
            let work = work.clone();
            Box::pin(async move { work(&token).await })
        };
        let state = match workers {
            Some(workers) => {
                TaskState::Waiting(Arc::new(steps), Arc::downgrade(&workers.0)).started()
            }
            None => TaskState::InSteps(steps()),
        };
        Self {
            token,
            state: state.into(),
        }
    }

    pub(crate) fn progress(&self) -> f64 {
        f64::from_bits(self.token.progress.load(Relaxed))
    }

    /// The result, once. Without a thread, it does steps until `time` is up, and at least one.
    pub(crate) fn take(&self, time: Duration) -> Option<Result<T>> {
        let mut state = self.state.replace(TaskState::Done).started();
        let began = Instant::now();
        let result = match &mut state {
            TaskState::OnThread(_, result) => result.try_recv().ok(),
            TaskState::InSteps(work) => loop {
                let result = catch_panic(|| steps::step(work.as_mut()).transpose()).transpose();
                if result.is_some() || began.elapsed() >= time {
                    break result;
                }
            },
            TaskState::Waiting(..) | TaskState::Done => None,
        };
        if result.is_none() || matches!(state, TaskState::OnThread(..)) {
            self.state.replace(state);
        }
        result
    }
}

impl<T: Send + 'static> TaskState<T> {
    fn started(self) -> Self {
        let Self::Waiting(work, workers) = &self else {
            return self;
        };
        // The node's own `Workers` is one of the count.
        if workers.strong_count() > MOST_THREADS {
            return self;
        }
        let own_work = work.clone();
        let slot = workers.upgrade();
        let (sender, result) = mpsc::channel();
        let run = move || {
            _ = sender.send(catch_panic(|| steps::finish(own_work())));
            drop(slot);
        };
        let thread = thread::Builder::new()
            .name("map_generator".into())
            .spawn(run);
        thread.map_or_else(
            |_| Self::InSteps(work()),
            |thread| Self::OnThread(thread, result),
        )
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.token.cancelled.set();
        let mut threads = abandoned();
        if let TaskState::OnThread(thread, _) = self.state.replace(TaskState::Done) {
            threads.push(thread);
        }
        threads
            .extract_if(.., |thread| thread.is_finished())
            .for_each(|thread| _ = thread.join());
    }
}

/// Turns a panic into an error, so that nothing waits for ever on a worker that has died.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::WorkerDied))
}

/// No thread may outlive the library that holds its code.
pub(crate) fn join_abandoned_tasks() {
    abandoned().drain(..).for_each(|thread| _ = thread.join());
}

fn abandoned() -> MutexGuard<'static, Vec<JoinHandle<()>>> {
    ABANDONED.lock().unwrap_or_else(PoisonError::into_inner)
}
