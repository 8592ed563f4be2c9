//! Tells `tunnels` where a tunnel may go, and digs it.
//!
//! A tunnel is the trail of a body. A position is the body's top left cell.

use std::collections::BTreeMap;

use crate::draft::{Draft, FloorKind};
use crate::foundation::{Rng, Seed};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::recipe::Gate;

pub(super) struct TunnelCarver<'a> {
    organic_zones: &'a BitGrid,
    /// The positions where a tunnel may pass through a room's wall, and the gate that it then opens.
    doorways: BTreeMap<Cell, (usize, Gate)>,
    width: i32,
    seed: Seed,
}

impl<'a> TunnelCarver<'a> {
    pub(super) fn new(draft: &Draft, organic_zones: &'a BitGrid, width: i32, seed: Seed) -> Self {
        let mut doorways = BTreeMap::new();
        for (index, room) in draft.rooms().iter().enumerate() {
            let mut gates = Vec::new();
            for side in Side::ALL {
                let all = draft.gates(room, side, width);
                let middle = all
                    .get(all.len() / 2)
                    .filter(|_| room.opened.iter().all(|gate| gate.side != side));
                let middle = middle.map_or(&[][..], std::slice::from_ref);
                gates.extend(if room.gates.is_some() {
                    &all[..]
                } else {
                    middle
                });
            }
            if room.dead_end {
                gates.sort_by_key(|gate: &Gate| {
                    gate.span
                        .min
                        .distance_squared(draft.context().inner.center())
                });
                gates.truncate(1);
            }
            let body = draft.body_size();
            for (earlier, &gate) in gates.iter().enumerate() {
                if gates[..earlier]
                    .iter()
                    .any(|&other| room.are_too_close(other, gate))
                {
                    continue;
                }
                let lane = gate.narrowed(body).passage(room.bounds);
                let trail = lane
                    .extended(gate.side, body - 1)
                    .extended(gate.side.opposite(), body - 1);
                let positions = Rect {
                    end: trail.end - Cell::splat(body - 1),
                    ..trail
                };
                doorways.extend(positions.cells().map(|cell| (cell, (index, gate))));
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
        let is_spared = || draft.is_spared_from_tunnels(Rect::square(cell, draft.body_size()));
        if !is_free && !self.doorways.contains_key(&cell) || is_spared() {
            None
        } else if self.organic_zones.has(cell) {
            Some(
                1 + self
                    .seed
                    .at(Cell::new(cell.x / 2, cell.y / 2))
                    .below(4)
                    .pow(2),
            )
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
                let side = self.width + i32::from(is_organic && rng.below(3) > 0);
                let slack = side - body + 1;
                let offsets = Rect::of_size(Cell::splat(slack));
                let back = if is_organic {
                    rng.cell_in(offsets)
                } else {
                    offsets.center()
                };
                let brush =
                    Rect::new(cell - back, Cell::splat(side)).pushed_into(draft.context().inner);
                // Beside a room the brush shrinks, since a clipped one could leave crumbs around a corner.
                let brush = if draft.keep_out().any_in(brush) {
                    self.largest_free(draft, cell)
                } else {
                    brush
                };
                draft.dig(FloorKind::organic_or_corridor(is_organic), brush);
                parts.push(brush);
            }
        }
        parts
    }

    /// The largest square, up to the tunnel's width, that holds a body at `cell` and spares all rooms.
    fn largest_free(&self, draft: &Draft, cell: Cell) -> Rect {
        let body = draft.body_size();
        let mut squares = (body..=self.width).rev().flat_map(|side| {
            Rect::of_size(Cell::splat(side - body + 1))
                .cells()
                .map(move |back| Rect::square(cell - back, side))
        });
        squares
            .find(|&square| draft.is_diggable(square))
            .unwrap_or(Rect::square(cell, body))
    }
}
