//! Tells `tunnels` where a tunnel may go, and digs it.
//!
//! A tunnel is the trail of a body. A position is the body's top left cell.

use std::collections::BTreeMap;

use crate::draft::{Draft, DraftRoom, FloorKind};
use crate::foundation::{Rng, Seed};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::recipe::Gate;

pub(super) struct TunnelCarver<'a> {
    organic_zones: &'a BitGrid,
    /// The positions where a tunnel may pass through a room's wall, and the gate that it then
    /// opens.
    doorways: BTreeMap<Cell, (usize, Gate)>,
    width: i32,
    seed: Seed,
}

impl<'a> TunnelCarver<'a> {
    pub(super) fn new(draft: &Draft, organic_zones: &'a BitGrid, width: i32, seed: Seed) -> Self {
        let mut doorways = BTreeMap::new();
        for (index, room) in draft.rooms().iter().enumerate() {
            let gates = tunnel_gates(draft, room, width);
            for (rank, &gate) in gates.iter().enumerate() {
                let earlier = &gates[..rank];
                if earlier.iter().any(|&other| room.are_too_close(other, gate)) {
                    continue;
                }
                for position in positions_through(gate, room, draft.body_size()).cells() {
                    doorways.insert(position, (index, gate));
                }
            }
        }
        Self {
            organic_zones,
            doorways,
            width,
            seed,
        }
    }

    /// The cost of digging at the position, if that is allowed. Uneven rock makes a tunnel wind.
    pub(super) fn hardness(&self, draft: &Draft, cell: Cell) -> Option<u32> {
        let is_free = match draft.body_size() {
            1 => draft.context().inner.contains(cell) && !draft.keep_out().has(cell),
            body => draft.is_diggable(Rect::square(cell, body)),
        };
        let may_pass = is_free || self.doorways.contains_key(&cell);
        if !may_pass || draft.is_spared_from_tunnels(Rect::square(cell, draft.body_size())) {
            return None;
        }
        if self.organic_zones.has(cell) {
            // Each block of 2x2 cells has its own hardness.
            let block = Cell::new(cell.x / 2, cell.y / 2);
            Some(1 + self.seed.at(block).below(4).pow(2))
        } else {
            Some(3)
        }
    }

    /// Digs along the path, and returns what it dug.
    pub(super) fn dig(&self, draft: &mut Draft, path: &[Cell], rng: &mut Rng) -> Vec<Rect> {
        let mut parts = Vec::new();
        let body = draft.body_size();
        for &cell in path {
            if let Some(&(room, gate)) = self.doorways.get(&cell) {
                draft.open(room, gate);
                parts.push(gate.passage(draft.rooms()[room].bounds));
            } else if !draft.keep_out().any_in(Rect::square(cell, body)) {
                let is_organic = self.organic_zones.has(cell);
                let brush = self.brush_at(draft, cell, is_organic, rng);
                draft.dig(FloorKind::organic_or_corridor(is_organic), brush);
                parts.push(brush);
            }
        }
        parts
    }

    /// The square to dig around a body at `cell`. In an organic zone its size and its place vary,
    /// which makes the tunnel rough.
    fn brush_at(&self, draft: &Draft, cell: Cell, is_organic: bool, rng: &mut Rng) -> Rect {
        let is_wider = is_organic && rng.below(3) > 0;
        let side = self.width + i32::from(is_wider);
        // The places of the body within the brush.
        let offsets = Rect::of_size(Cell::splat(side - draft.body_size() + 1));
        let offset = if is_organic {
            rng.cell_in(offsets)
        } else {
            offsets.center()
        };
        let brush = Rect::square(cell - offset, side).pushed_into(draft.context().inner);
        // Beside a room the brush shrinks, since a clipped one could leave crumbs around a corner.
        if draft.keep_out().any_in(brush) {
            self.largest_free(draft, cell)
        } else {
            brush
        }
    }

    /// The largest square, up to the tunnel's width, that holds a body at `cell` and spares all
    /// rooms.
    fn largest_free(&self, draft: &Draft, cell: Cell) -> Rect {
        let body = draft.body_size();
        for side in (body..=self.width).rev() {
            let offsets = Rect::of_size(Cell::splat(side - body + 1));
            for offset in offsets.cells() {
                let square = Rect::square(cell - offset, side);
                if draft.is_diggable(square) {
                    return square;
                }
            }
        }
        Rect::square(cell, body)
    }
}

/// The gates through which a tunnel may enter the room.
///
/// A room with fixed gates offers all that can open. Any other offers the middle gate of each side
/// that has no open gate yet. A dead end offers only the gate nearest to the middle of the map.
fn tunnel_gates(draft: &Draft, room: &DraftRoom, width: i32) -> Vec<Gate> {
    let mut gates = Vec::new();
    for side in Side::ALL {
        let all = draft.gates(room, side, width);
        if room.gates.is_some() {
            gates.extend(all);
        } else if room.opened.iter().all(|gate| gate.side != side)
            && let Some(&middle) = all.get(all.len() / 2)
        {
            gates.push(middle);
        }
    }
    if room.dead_end {
        let map_middle = draft.context().inner.center();
        gates.sort_by_key(|gate| gate.span.min.distance_squared(map_middle));
        gates.truncate(1);
    }
    gates
}

/// The positions where a body overlaps the doorway on its way through the middle of the gate.
fn positions_through(gate: Gate, room: &DraftRoom, body: i32) -> Rect {
    let lane = gate.narrowed(body).passage(room.bounds);
    let trail = lane
        .extended(gate.side, body - 1)
        .extended(gate.side.opposite(), body - 1);
    Rect {
        end: trail.end - Cell::splat(body - 1),
        ..trail
    }
}
