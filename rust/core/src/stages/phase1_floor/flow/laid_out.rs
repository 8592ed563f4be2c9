//! A flow whose rooms and corridors all have a place.

use std::borrow::Cow;

use super::layout::FlowLayout;
use super::plan::{DirectedLink, FlowGraph};
use super::templates::Template;
use crate::grid::{Cell, Rect};
use crate::map::Ends;
use crate::recipe::{Flow, Gate};

/// The result of a search. `dig.rs` writes it into the draft, and `barriers.rs` reads its locks
/// and secret doors.
pub(crate) struct LaidOutFlow<'a> {
    /// Borrowed from the recipe, or owned if it is an invented mission.
    pub(super) flow: Cow<'a, Flow>,
    pub(super) plan: FlowGraph,
    /// One for each room of the plan.
    pub(super) templates: Vec<Template<'a>>,
    pub(super) layout: FlowLayout,
    /// Added to a cell of the layout, it gives the cell of the map.
    pub(super) offset: Cell,
    /// The cells of the start and the exit, if the layout keeps to aligned stairs.
    pub(super) pins: Option<Ends>,
}

impl LaidOutFlow<'_> {
    /// The flow, if it was invented for this map.
    pub(crate) fn mission(&self) -> Option<Flow> {
        match &self.flow {
            Cow::Owned(mission) => Some(mission.clone()),
            Cow::Borrowed(_) => None,
        }
    }

    /// The gate that the arc leaves by, and the passage through its wall, in the map's cells.
    pub(super) fn doorway(&self, arc: DirectedLink) -> (Gate, Rect) {
        let room = self.layout.rooms[self.plan.tail(arc)]
            .as_ref()
            .expect("the layout is finished");
        let gate = room.door(arc).gate.moved(self.offset);
        (gate, gate.passage(room.bounds.moved(self.offset)))
    }
}

impl LaidOutFlow<'_> {
    /// For pins that have only drawn rooms near their gates. Those rooms keep their true centres.
    pub(crate) fn forget_pins(&mut self) {
        self.pins = None;
    }
}
