//! Work on plain Rust data, off the main thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};

use mapgen_core::{Observer, Stage};

/// Threads that may still be running. Waiting for one when its task is dropped would stall a frame.
static ABANDONED: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// What a task and its work tell each other.
#[derive(Default)]
pub(crate) struct Tether {
    is_cancelled: AtomicBool,
    progress: AtomicU64,
}

impl Tether {
    /// Records the share that is done. Returns whether the result is still wanted.
    pub(crate) fn report(&self, progress: f64) -> bool {
        self.progress.store(progress.to_bits(), Relaxed);
        !self.is_cancelled.load(Relaxed)
    }
}

impl Observer for &Tether {
    fn begin(&mut self, stage: Stage) -> bool {
        self.report(stage.progress())
    }
}

/// A result that is on its way. Dropping it cancels the work.
pub(crate) struct Task<T> {
    tether: Arc<Tether>,
    result: mpsc::Receiver<T>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Task<T> {
    /// Where no thread can be started, the work is done before this returns.
    pub(crate) fn start(work: impl Fn(&Tether) -> T + Send + Sync + 'static) -> Self {
        let tether = Arc::<Tether>::default();
        let (sender, result) = mpsc::channel();
        let run = {
            let (tether, work) = (tether.clone(), Arc::new(work));
            move || _ = sender.send(work(&tether))
        };
        let thread = thread::Builder::new().name("map_generator".into()).spawn(run.clone()).ok();
        if thread.is_none() {
            run();
        }
        Self { tether, result, thread }
    }

    pub(crate) fn progress(&self) -> f64 {
        f64::from_bits(self.tether.progress.load(Relaxed))
    }

    /// The result, once.
    pub(crate) fn take(&self) -> Option<T> {
        self.result.try_recv().ok()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.tether.is_cancelled.store(true, Relaxed);
        let mut threads = abandoned();
        threads.extend(self.thread.take());
        threads.extract_if(.., |thread| thread.is_finished()).for_each(|thread| _ = thread.join());
    }
}

/// No thread may outlive the library that holds its code.
pub(crate) fn join_abandoned_tasks() {
    abandoned().drain(..).for_each(|thread| _ = thread.join());
}

fn abandoned() -> MutexGuard<'static, Vec<JoinHandle<()>>> {
    ABANDONED.lock().unwrap_or_else(PoisonError::into_inner)
}
