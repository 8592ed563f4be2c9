//! A GridMap builds its meshes and bodies at the end of the frame, and cannot be asked to do so
//! sooner. This measures that work, so that a slice can count it in advance.

use std::cell::Cell;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::engine::at_end_of_frame;

/// What is assumed at first.
const FIRST_GUESS: Sample = Sample {
    time: Duration::from_millis(4),
    pieces: 500,
};
/// The next physics step then sorts the new shapes in, which cannot be measured from here.
const WITH_PHYSICS: f64 = 1.5;
/// Older measurements fade once there are this many pieces in the sample.
const MOST_PIECES: u32 = 8000;

#[derive(Clone, Copy)]
struct Sample {
    time: Duration,
    pieces: u32,
}

pub(crate) struct LateCost {
    sample: Arc<Mutex<Sample>>,
    owed: Cell<Duration>,
}

impl Default for LateCost {
    fn default() -> Self {
        Self {
            sample: Arc::new(FIRST_GUESS.into()),
            owed: Cell::default(),
        }
    }
}

impl LateCost {
    /// `write` changes GridMaps, and returns how many pieces that was. Deferred calls run in order,
    /// so the engine's work falls between the two here.
    pub(crate) fn measure(&self, write: impl FnOnce() -> usize) -> usize {
        let began = Arc::new(Mutex::new(Instant::now()));
        let start = began.clone();
        at_end_of_frame(move || {
            if let Ok(mut start) = start.lock() {
                *start = Instant::now();
            }
        });
        let pieces = write();
        if let Ok(sample) = self.sample.lock() {
            self.owed.update(|owed| {
                owed + (sample.time * pieces as u32 / sample.pieces).mul_f64(WITH_PHYSICS)
            });
        }
        let sample = self.sample.clone();
        at_end_of_frame(move || {
            if let (Ok(mut sample), Ok(began)) = (sample.lock(), began.lock()) {
                sample.add(began.elapsed(), pieces as u32);
            }
        });
        pieces
    }

    /// The time that the engine will need for what was written since the last call.
    pub(crate) fn take_owed(&self) -> Duration {
        self.owed.take()
    }
}

impl Sample {
    fn add(&mut self, time: Duration, pieces: u32) {
        if self.pieces > MOST_PIECES {
            self.time /= 2;
            self.pieces /= 2;
        }
        self.time += time;
        self.pieces += pieces;
    }
}
