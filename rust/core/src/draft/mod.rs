//! The map while the stages work on it. The pipeline makes one for each attempt.
//!
//! Its fields are private. Stages dig and build through the methods here and in the files beside
//! this one.

mod context;
mod ends;
mod floor;
mod gates;
mod land;
mod mask;
mod room;
mod rooms;

use std::sync::Arc;

pub(crate) use context::MapContext;
pub(crate) use floor::FloorKind;
pub(crate) use land::Land;
pub(crate) use mask::Mask;
pub(crate) use room::{DraftRoom, Joining, gate_at, middle_gate, usual_gate};

use crate::foundation::Warning;
use crate::grid::{BitGrid, Cell};
use crate::map::PlacedGate;
use crate::recipe::MinWidths;

pub(crate) struct Draft {
    context: MapContext,
    zone_areas: Arc<[BitGrid]>,
    min_widths: MinWidths,
    floor: floor::DraftFloor,
    rooms: rooms::BuiltRooms,
    ends: ends::WantedEnds,
    fixed: mask::FixedCells,
    land: Option<Box<Land>>,
    map_gates: Vec<PlacedGate>,
    warnings: Vec<Warning>,
}

impl Draft {
    pub(crate) fn new(
        context: &MapContext,
        zone_areas: Vec<BitGrid>,
        min_widths: MinWidths,
    ) -> Self {
        Self {
            context: context.clone(),
            zone_areas: zone_areas.into(),
            min_widths,
            floor: floor::DraftFloor::new(context.size),
            rooms: Default::default(),
            ends: Default::default(),
            fixed: Default::default(),
            land: None,
            map_gates: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub(crate) fn context(&self) -> &MapContext {
        &self.context
    }

    pub(crate) fn size(&self) -> Cell {
        self.context.size
    }

    pub(crate) fn is_side_view(&self) -> bool {
        self.context.is_side_view
    }

    pub(crate) fn min_widths(&self) -> MinWidths {
        self.min_widths
    }

    pub(crate) fn wall_thickness(&self) -> i32 {
        self.min_widths.wall
    }

    pub(crate) fn body_size(&self) -> i32 {
        self.min_widths.body
    }

    /// The cells of each zone.
    pub(crate) fn zone_areas(&self) -> &Arc<[BitGrid]> {
        &self.zone_areas
    }

    pub(crate) fn zone_at(&self, cell: Cell) -> Option<usize> {
        self.zone_areas.iter().position(|area| area.has(cell))
    }

    /// Tells the game maker of a wish that this map does not meet.
    pub(crate) fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    pub(crate) fn into_warnings(self) -> Vec<Warning> {
        self.warnings
    }
}
