//! A GridMap builds its meshes and bodies at the end of the frame, and cannot be asked to do so
//! sooner. This measures that work, so that a slice can count it in advance.

use std::cell::Cell;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;

use crate::engine::at_end_of_frame;

/// What is assumed at first.
const FIRST_GUESS: Sample = Sample {
    time: Duration::from_millis(4),
    pieces: 500,
};
/// The next physics step then sorts the new shapes in. That cannot be measured from here, but takes
/// about this share of the time again.
const PHYSICS_SHARE: f64 = 0.5;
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
    /// The number of the next physics step, and the time that it has been given to do.
    physics: Cell<(u64, Duration)>,
}

impl Default for LateCost {
    fn default() -> Self {
        Self {
            sample: Arc::new(FIRST_GUESS.into()),
            owed: Cell::default(),
            physics: Cell::default(),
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
            self.owed
                .update(|owed| owed + sample.time * pieces as u32 / sample.pieces);
        }
        let sample = self.sample.clone();
        at_end_of_frame(move || {
            if let (Ok(mut sample), Ok(began)) = (sample.lock(), began.lock()) {
                sample.add(began.elapsed(), pieces as u32);
            }
        });
        pieces
    }

    /// The time that the engine will need for what was written since the last call. Where frames are
    /// quicker than physics, one step gets the work of several, so all that waits for it counts.
    pub(crate) fn take_owed(&self) -> Duration {
        let owed = self.owed.take();
        let step = Engine::singleton().get_physics_frames();
        let (known_step, earlier) = self.physics.get();
        let mut waiting = owed.mul_f64(PHYSICS_SHARE);
        if known_step == step {
            waiting += earlier;
        }
        self.physics.set((step, waiting));
        if owed.is_zero() { owed } else { owed + waiting }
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
