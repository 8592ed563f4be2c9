//! Sends a generator's signals and log messages.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::Error;
use mapgen_core::grid::Cell as MapCell;

use super::MapGenerator;
use crate::engine::{NodeRef, code_of, next_frame, to_vectors};

/// A handler that answers each signal with a new request would recurse without end. From this depth on, the
/// chain goes on in the next frame.
const DEEPEST_NESTING: u32 = 8;

pub(super) struct Herald {
    node: NodeRef<MapGenerator>,
    nesting: Cell<u32>,
    is_completing: Cell<bool>,
    progress: Cell<f64>,
    changed: RefCell<BTreeSet<MapCell>>,
    warned: RefCell<BTreeSet<String>>,
}

impl Herald {
    pub(super) fn of(node: NodeRef<MapGenerator>) -> Self {
        let (nesting, is_completing, progress, changed, warned) = Default::default();
        Self { node, nesting, is_completing, progress, changed, warned }
    }

    /// Whether a request from the running handler must wait for the next frame.
    pub(super) fn must_queue(&self) -> bool {
        self.is_completing.get() || self.nesting.get() >= DEEPEST_NESTING
    }

    pub(super) fn began(&self) {
        self.progress.set(0.0);
    }

    pub(super) fn progressed(&self, ratio: f64) {
        if ratio > self.progress.get() {
            self.progress.set(ratio);
            self.emit("map_generation_progressed", vslice![ratio]);
        }
    }

    pub(super) fn completed(&self) {
        let was_completing = self.is_completing.replace(true);
        self.emit("map_generation_completed", &[]);
        self.is_completing.set(was_completing);
        self.emit("request_ended", vslice![Code::OK]);
    }

    /// Closes a request that went to a streamer.
    pub(super) fn handed_over(&self) {
        let node = self.node;
        next_frame(move || {
            node.get().inspect(|node| _ = node.clone().emit_signal("request_ended", vslice![Code::OK]));
        });
    }

    /// Closes a request that failed or was cancelled.
    pub(super) fn ended(&self, error: Error) {
        if self.nesting.get() >= DEEPEST_NESTING {
            return self.end_next_frame(error);
        }
        if error != Error::Cancelled {
            self.emit("map_generation_failed", vslice![error.to_string()]);
        }
        self.emit("request_ended", vslice![code_of(&error)]);
    }

    pub(super) fn end_next_frame(&self, error: Error) {
        let node = self.node;
        next_frame(move || {
            let director = node.get().map(|node| node.bind().director.clone());
            director.inspect(|director| director.herald.ended(error));
        });
    }

    pub(super) fn note_changed(&self, cells: Vec<MapCell>) {
        self.changed.borrow_mut().extend(cells);
    }

    pub(super) fn forget_changed(&self) {
        self.changed.take();
    }

    pub(super) fn announce_changed(&self) {
        let cells = self.changed.take();
        if !cells.is_empty() {
            self.emit("cells_changed", vslice![to_vectors(cells)]);
        }
    }

    /// Each text is logged once, since a game may generate on every floor and every retry.
    pub(super) fn warn<'a>(&self, warnings: impl IntoIterator<Item = &'a String>) {
        for warning in warnings {
            if self.warned.borrow_mut().insert(warning.clone()) {
                godot_warn!("{warning}");
            }
        }
    }

    fn emit(&self, signal: &str, arguments: &[Variant]) {
        let Some(node) = self.node.get() else { return };
        self.nesting.update(|nesting| nesting + 1);
        node.upcast::<Object>().emit_signal(signal, arguments);
        self.nesting.update(|nesting| nesting - 1);
    }
}
