//! Finds and digs one tunnel.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::Ground;
use crate::draft::Draft;
use crate::grid::{BitGrid, Cell, Grid, Rect, Side};
use crate::random::{Rng, Seed};
use crate::recipe::Gate;

/// Dijkstra's search through rock of uneven hardness, which makes a tunnel wind.
pub(super) struct Burrower<'a> {
    /// The floor before any tunnel.
    floor: &'a BitGrid,
    wild: &'a BitGrid,
    /// The cells where a tunnel may pass through a room's wall, and the gate that it then opens.
    doorways: BTreeMap<Cell, (usize, Gate)>,
    marks: Grid<Mark>,
    width: i32,
    seed: Seed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Mark {
    Unseen,
    Source,
    FromAbove,
    FromRight,
    FromBelow,
    FromLeft,
}

impl Mark {
    /// The mark of a cell reached by a step through each side.
    const AFTER_STEP: [Mark; 4] = [Mark::FromBelow, Mark::FromLeft, Mark::FromAbove, Mark::FromRight];
}

impl<'a> Burrower<'a> {
    pub(super) fn new(draft: &Draft, floor: &'a BitGrid, ground: &'a Ground, width: i32, seed: Seed) -> Self {
        let mut doorways = BTreeMap::new();
        for (index, plot) in draft.plots.iter().enumerate() {
            let mut gates = Vec::new();
            for side in Side::ALL {
                let all = draft.gates(plot, side, width);
                let middle =
                    all.get(all.len() / 2).filter(|_| plot.opened.iter().all(|gate| gate.side != side));
                gates.extend(if plot.gates.is_some() {
                    &all[..]
                } else {
                    middle.map_or(&[][..], std::slice::from_ref)
                });
            }
            if plot.dead_end {
                gates.sort_by_key(|gate: &Gate| gate.span.min.distance_squared(draft.inner.center()));
                gates.truncate(1);
            }
            for gate in gates {
                let lane = Gate { span: Rect::of_cell(gate.span.center()), ..gate };
                doorways.extend(lane.passage(plot.bounds).cells().map(|cell| (cell, (index, gate))));
            }
        }
        Self {
            floor,
            wild: &ground.wild,
            doorways,
            marks: Grid::new(draft.size(), Mark::Unseen),
            width,
            seed,
        }
    }

    /// The rock cells on the way from `sources` to other floor, and the floor cell where it ends.
    pub(super) fn nearest_floor(&mut self, draft: &Draft, sources: &[Rect]) -> Option<(Vec<Cell>, Cell)> {
        let mut seen: Vec<Cell> = sources.iter().flat_map(|rect| rect.cells()).collect();
        seen.iter().for_each(|&cell| self.marks[cell] = Mark::Source);
        // Entries are a cost and an index into `seen`, so equal costs come out in the order they went in.
        let mut open = BinaryHeap::new();
        let mut sources = (0..seen.len() as u32).map(|index| Reverse((0, index)));
        let mut end = None;
        'search: while let Some(Reverse((cost, index))) = sources.next().or_else(|| open.pop()) {
            for (next, mark) in seen[index as usize].neighbors().into_iter().zip(Mark::AFTER_STEP) {
                let walled = || {
                    draft.keep_out.has(next) && !self.floor.has(next) && !self.doorways.contains_key(&next)
                };
                if !draft.inner.contains(next) || self.marks[next] != Mark::Unseen || walled() {
                    continue;
                }
                self.marks[next] = mark;
                seen.push(next);
                if self.floor.has(next) {
                    end = Some(next);
                    break 'search;
                }
                open.push(Reverse((cost + self.hardness(next), seen.len() as u32 - 1)));
            }
        }
        let back = |&cell: &Cell| {
            let side = Mark::AFTER_STEP.iter().position(|&mark| mark == self.marks[cell])?;
            Some(cell - Side::ALL[side].step())
        };
        let found = end.map(|end| (std::iter::successors(Some(end), back).collect(), end));
        seen.iter().for_each(|&cell| self.marks[cell] = Mark::Unseen);
        found
    }

    fn hardness(&self, cell: Cell) -> u32 {
        if self.wild.has(cell) {
            1 + self.seed.at(Cell::new(cell.x / 2, cell.y / 2)).below(4).pow(2)
        } else {
            3
        }
    }

    /// Digs along the path, and returns what it dug.
    pub(super) fn dig(&self, draft: &mut Draft, path: &[Cell], rng: &mut Rng) -> Vec<Rect> {
        let mut parts = Vec::new();
        for &cell in path {
            if let Some(&(plot, gate)) = self.doorways.get(&cell) {
                draft.open(plot, gate);
                parts.push(gate.passage(draft.plots[plot].bounds));
            } else if !draft.keep_out.has(cell) {
                let wild = self.wild.has(cell);
                let side = self.width + i32::from(wild && rng.below(3) > 0);
                let back =
                    if wild { rng.cell_in(Rect::of_size(Cell::splat(side))) } else { Cell::splat(side / 2) };
                let brush = Rect::new(cell - back, Cell::splat(side)).pushed_into(draft.inner);
                // Beside a room the brush shrinks, since a clipped one could leave crumbs around a corner.
                let brush = if draft.keep_out.any_in(brush) { self.largest_free(draft, cell) } else { brush };
                if wild { &mut draft.organic } else { &mut draft.corridors }.fill(brush);
                parts.push(brush);
            }
        }
        parts
    }

    /// The largest square, up to the tunnel's width, that holds `cell` and spares all rooms.
    fn largest_free(&self, draft: &Draft, cell: Cell) -> Rect {
        let squares = (1..=self.width)
            .rev()
            .map(Cell::splat)
            .flat_map(|size| Rect::of_size(size).cells().map(move |back| Rect::new(cell - back, size)));
        squares.into_iter().find(|&square| draft.is_diggable(square)).unwrap_or(Rect::of_cell(cell))
    }
}
