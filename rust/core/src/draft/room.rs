//! One built room of a draft, and the gates in its walls.

use crate::grid::{Cell, Rect, Side};
use crate::map::{PlacedPrefab, RoomLabel};
use crate::recipe::Gate;

/// A built room with its walls, before the survey has read it from the cells.
pub(crate) struct DraftRoom {
    /// The room with its walls.
    pub bounds: Rect,
    pub wall_thickness: i32,
    /// The rectangles of its floor, if it leaves the rest of its bounds to others. Empty for a room
    /// that has its whole interior to itself.
    pub parts: Vec<Rect>,
    pub center: Cell,
    pub zone: usize,
    pub joining: Joining,
    /// The only ways in, or `None` if a gate may be anywhere in the wall.
    pub gates: Option<Vec<Gate>>,
    pub opened: Vec<Gate>,
    /// Whether the room must keep to one entrance.
    pub dead_end: bool,
    /// Whether the map must have this room whatever happens to its floor, as with those of a flow.
    pub is_required: bool,
    pub prefab: Option<Box<PlacedPrefab>>,
    pub label: Option<Box<RoomLabel>>,
}

/// How a room comes to be joined to the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Joining {
    /// By the spanning tree and its loops.
    Corridors,
    /// By doors in the walls that it shares.
    SharedWalls,
    /// By the organic floor around it.
    Tunnels,
}

impl DraftRoom {
    pub(crate) fn new(
        interior: Rect,
        wall: i32,
        center: Cell,
        zone: usize,
        joining: Joining,
    ) -> Self {
        Self {
            bounds: interior.grown(wall),
            wall_thickness: wall,
            parts: Vec::new(),
            center,
            zone,
            joining,
            gates: None,
            opened: Vec::new(),
            dead_end: false,
            is_required: false,
            prefab: None,
            label: None,
        }
    }

    /// Whether it is a site of the outdoors that has no walls.
    pub(crate) fn is_clearing(&self) -> bool {
        self.wall_thickness == 0
    }

    pub(crate) fn interior(&self) -> Rect {
        self.bounds.grown(-self.wall_thickness)
    }

    /// The cells that are this room's alone, without its walls.
    pub(crate) fn space(&self) -> impl Iterator<Item = Rect> {
        let whole_interior = if self.parts.is_empty() {
            Some(self.interior())
        } else {
            None
        };
        self.parts.iter().copied().chain(whole_interior)
    }

    /// The room's [space](Self::space) with the walls around it.
    pub(crate) fn footprint(&self) -> impl Iterator<Item = Rect> {
        self.space().map(|part| part.grown(self.wall_thickness))
    }

    /// Whether `gate` is open already, or could open and leave wall between itself and the others.
    pub(crate) fn admits(&self, gate: Gate) -> bool {
        let clashes = |open: &Gate| self.dead_end || self.are_too_close(*open, gate);
        self.opened.contains(&gate) || !self.opened.iter().any(clashes)
    }

    /// Whether the wall between two gates would be too thin if both were open.
    pub(crate) fn are_too_close(&self, a: Gate, b: Gate) -> bool {
        let cells_of = |gate: Gate| {
            if self.wall_thickness > 1 {
                gate.passage(self.bounds)
            } else {
                gate.span
            }
        };
        a.side == b.side
            && cells_of(a)
                .grown(self.wall_thickness)
                .intersects(cells_of(b))
    }
}

/// The gate `offset` cells along one wall of `interior`, narrowed if the wall is shorter than
/// `width`.
pub(crate) fn gate_at(interior: Rect, side: Side, offset: i32, width: i32) -> Gate {
    let wall = interior.beside(side);
    let span = if side.is_sideways() {
        Rect::new(wall.min + Cell::new(0, offset), Cell::new(1, width))
    } else {
        Rect::new(wall.min + Cell::new(offset, 0), Cell::new(width, 1))
    };
    Gate {
        span: span.pushed_into(wall),
        side,
    }
}

pub(crate) fn middle_gate(interior: Rect, side: Side, width: i32) -> Gate {
    let wall_length = interior.beside(side).area() as i32;
    gate_at(interior, side, (wall_length - width) / 2, width)
}

/// The gate in the middle of a wall or, in a side view, at floor level.
pub(crate) fn usual_gate(interior: Rect, side: Side, width: i32, is_side_view: bool) -> Gate {
    if is_side_view && side.is_sideways() {
        gate_at(interior, side, interior.height() - width, width)
    } else {
        middle_gate(interior, side, width)
    }
}
