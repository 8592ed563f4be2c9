//! Sends a generator's signals for the scheduler, in order, however deeply their handlers call
//! back.

use std::cell::{Cell as StdCell, RefCell};
use std::collections::{BTreeSet, VecDeque};

use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::map::Change;
use mapgen_core::{Error, Result};

use super::MapGenerator;
use crate::engine::{NodeRef, code_of, next_frame, to_vectors};
use crate::results::{GeneratedMap, delta_to_send};

/// A handler that answers each signal with a new request would recurse without end. From this depth
/// on, the chain goes on in the next frame.
const DEEPEST_NESTING: u32 = 8;

/// A signal that tells how a request ended.
enum Ending {
    Failed(String),
    Closed(Code),
}

#[derive(Default)]
pub(super) struct SignalQueue {
    node: NodeRef<MapGenerator>,
    /// How many signals are being emitted, one inside another's handler.
    nesting: StdCell<u32>,
    /// Whether `map_generation_completed` is being emitted.
    is_completing: StdCell<bool>,
    /// The endings that have yet to be sent, in order.
    endings: RefCell<VecDeque<Ending>>,
    endings_sent: StdCell<usize>,
    progress: StdCell<f64>,
    changed: RefCell<BTreeSet<Cell>>,
}

impl SignalQueue {
    pub(super) fn of(node: NodeRef<MapGenerator>) -> Self {
        Self {
            node,
            ..Self::default()
        }
    }

    /// Whether a request from the running handler must wait for the next frame.
    pub(super) fn must_queue(&self) -> bool {
        self.is_completing.get() || self.nesting.get() >= DEEPEST_NESTING
    }

    pub(super) fn reset_progress(&self) {
        self.progress.set(0.0);
    }

    pub(super) fn progressed(&self, ratio: f64) {
        if ratio > self.progress.get() {
            self.progress.set(ratio);
            self.emit("map_generation_progressed", vslice![ratio]);
        }
    }

    pub(super) fn completed(&self) {
        self.note_ending(Ok(()));
        let due = self.endings_due();
        let was_completing = self.is_completing.replace(true);
        self.emit("map_generation_completed", &[]);
        self.is_completing.set(was_completing);
        self.send_endings(due);
    }

    pub(super) fn end(&self, result: Result<()>) {
        self.note_ending(result);
        self.flush();
    }

    pub(super) fn end_next_frame(&self, error: Error) {
        self.note_ending(Err(error));
        self.flush_next_frame();
    }

    /// Closes the requests that have ended. A new request calls this first, or its `await` would
    /// get their result.
    pub(super) fn flush(&self) {
        self.send_endings(self.endings_due());
    }

    fn flush_next_frame(&self) {
        let node = self.node;
        let due = self.endings_due();
        next_frame(move || {
            if let Some(node) = node.get() {
                MapGenerator::scheduler(&node).signals.send_endings(due);
            }
        });
    }

    fn note_ending(&self, result: Result<()>) {
        let error = result.as_ref().err();
        let mut endings = self.endings.borrow_mut();
        if let Some(error) = error
            && *error != Error::Cancelled
        {
            endings.push_back(Ending::Failed(error.to_string()));
        }
        endings.push_back(Ending::Closed(error.map_or(Code::OK, code_of)));
    }

    /// What `endings_sent` will be once all the endings noted so far are sent.
    fn endings_due(&self) -> usize {
        self.endings_sent.get() + self.endings.borrow().len()
    }

    /// Sends endings until `endings_sent` reaches `due`. Endings that the handlers cause are left
    /// for their own turn, so that retries cannot loop here.
    fn send_endings(&self, due: usize) {
        while self.endings_sent.get() < due {
            if self.nesting.get() >= DEEPEST_NESTING {
                self.flush_next_frame();
                return;
            }
            let ending = self.endings.borrow_mut().pop_front();
            self.endings_sent.update(|sent| sent + 1);
            match ending {
                Some(Ending::Failed(message)) => {
                    self.emit("map_generation_failed", vslice![message])
                }
                Some(Ending::Closed(code)) => self.emit("request_ended", vslice![code]),
                None => {}
            }
        }
    }

    pub(super) fn note_changes(&self, changes: &[Change]) {
        self.changed
            .borrow_mut()
            .extend(changes.iter().filter_map(Change::edited_cell));
    }

    pub(super) fn forget_changes(&self) {
        self.changed.take();
    }

    pub(super) fn announce_delta(&self, mut map: Gd<GeneratedMap>) {
        let Some(node) = self.node.get() else { return };
        let delta = delta_to_send(&node, &mut map.bind_mut().map);
        match delta {
            Ok(Some(delta)) => self.emit("delta_ready", vslice![delta]),
            Ok(None) => {}
            Err(error) => node.bind().last_error.log(&error),
        }
    }

    pub(super) fn announce_changes(&self) {
        let cells = self.changed.take();
        if !cells.is_empty() {
            self.emit("cells_changed", vslice![to_vectors(cells)]);
        }
    }

    pub(super) fn lock_opened(&self, id: usize) {
        self.emit("lock_opened", vslice![id as i64]);
    }

    fn emit(&self, signal: &str, arguments: &[Variant]) {
        let Some(node) = self.node.get() else { return };
        self.nesting.update(|nesting| nesting + 1);
        node.upcast::<Object>().emit_signal(signal, arguments);
        self.nesting.update(|nesting| nesting - 1);
    }
}
