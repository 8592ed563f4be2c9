//! The graph of a terrain's ledges. A *ledge* is an unbroken row of positions where the body can
//! rest, or one rung of a ladder.

use super::moves::{Move, MoveVisitor, Mover};
use super::terrain::Terrain;
use crate::grid::{Cell, Grid, Rect};

pub(crate) type LedgeId = u32;
const NO_LEDGE: LedgeId = LedgeId::MAX;

/// Whether a search follows the moves, or goes against them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Outwards,
    Back,
}

pub(crate) struct LedgeGraph {
    /// The positions of each ledge.
    pub ledges: Vec<Rect>,
    ids: Grid<LedgeId>,
    corner: Cell,
    /// One move for each pair of ledges that has any, with the ledge that it leaves and the one
    /// that it reaches. They are in the order of the former.
    links: Vec<([LedgeId; 2], Move)>,
    /// The indices of the links, in the order of the ledge that they reach.
    by_arrival: Vec<u32>,
}

/// Collects the links of one ledge after another.
struct LinkCollector<'a> {
    graph: &'a mut LedgeGraph,
    ledge: LedgeId,
    /// For each ledge, the last one that was linked to it.
    linked_from: Vec<LedgeId>,
}

impl LedgeGraph {
    /// `rows` must hold every position that counts, in reading order.
    pub(crate) fn new(mover: &Mover<impl Terrain>, rows: impl Iterator<Item = Rect>) -> Self {
        let bounds = mover.terrain.bounds();
        let mut graph = Self {
            ledges: Vec::new(),
            ids: Grid::new(bounds.size(), NO_LEDGE),
            corner: bounds.min,
            links: Vec::new(),
            by_arrival: Vec::new(),
        };
        for row in rows {
            graph.add_ledges_in(row, mover);
        }
        let ledges = graph.ledges.clone();
        let mut collector = LinkCollector {
            linked_from: (0..ledges.len() as LedgeId).collect(),
            graph: &mut graph,
            ledge: 0,
        };
        for (id, ledge) in (0..).zip(ledges) {
            collector.ledge = id;
            collector.linked_from[id as usize] = id;
            mover.for_each_move_off(ledge, &mut collector);
        }
        graph.by_arrival = (0..graph.links.len() as u32).collect();
        graph
            .by_arrival
            .sort_by_key(|&link| graph.links[link as usize].0[1]);
        graph
    }

    #[inline]
    pub(crate) fn ledge_at(&self, position: Cell) -> Option<LedgeId> {
        self.ids
            .get(position - self.corner)
            .filter(|&id| id != NO_LEDGE)
    }

    /// Marks `first`, and every ledge that is not marked yet and is linked to it in this direction.
    /// `visit` gets each of them, with the move that links it.
    pub(crate) fn flood(
        &self,
        first: LedgeId,
        direction: Direction,
        marks: &mut [bool],
        mut visit: impl FnMut(LedgeId, Option<Move>),
    ) {
        let mut queue = std::collections::VecDeque::from([(first, None)]);
        while let Some((ledge, step)) = queue.pop_front() {
            if std::mem::replace(&mut marks[ledge as usize], true) {
                continue;
            }
            visit(ledge, step);
            if direction == Direction::Outwards {
                let start = self.links.partition_point(|([from, _], _)| *from < ledge);
                let own = self.links[start..]
                    .iter()
                    .take_while(|([from, _], _)| *from == ledge);
                queue.extend(own.map(|&([_, to], step)| (to, Some(step))));
            } else {
                let link = |index: &u32| self.links[*index as usize];
                let start = self.by_arrival.partition_point(|it| link(it).0[1] < ledge);
                let own = self.by_arrival[start..]
                    .iter()
                    .map(link)
                    .take_while(|([_, to], _)| *to == ledge);
                queue.extend(own.map(|([from, _], step)| (from, Some(step))));
            }
        }
    }

    pub(crate) fn moves(&self) -> impl Iterator<Item = Move> {
        self.links.iter().map(|&(_, step)| step)
    }

    /// Which ledges are linked to `home` in this direction.
    pub(crate) fn linked(&self, home: LedgeId, direction: Direction) -> Vec<bool> {
        let mut marks = vec![false; self.ledges.len()];
        self.flood(home, direction, &mut marks, |_, _| {});
        marks
    }

    fn add_ledges_in(&mut self, row: Rect, mover: &Mover<impl Terrain>) {
        let is_level_with_last = |position: Cell| {
            let last = position - Cell::new(1, 0);
            !mover.trips_between(last, position) && !mover.trips_between(position, last)
        };
        let mut stood_before = false;
        for x in row.min.x..row.end.x {
            let position = Cell::new(x, row.min.y);
            let stands = mover.is_supported(position) && mover.fits(position);
            if stands || mover.holds_ladder(position) {
                match self.ledges.last_mut() {
                    Some(ledge) if stands && stood_before && is_level_with_last(position) => {
                        ledge.end.x += 1
                    }
                    _ => self.ledges.push(Rect::of_cell(position)),
                }
                self.ids[position - self.corner] = self.ledges.len() as LedgeId - 1;
            }
            stood_before = stands;
        }
    }
}

impl MoveVisitor for LinkCollector<'_> {
    #[inline]
    fn wants(&self, to: Cell) -> bool {
        self.graph
            .ledge_at(to)
            .is_some_and(|to| self.linked_from[to as usize] != self.ledge)
    }

    fn visit(&mut self, step: Move) {
        if let Some(to) = self.graph.ledge_at(step.to) {
            self.linked_from[to as usize] = self.ledge;
            self.graph.links.push(([self.ledge, to], step));
        }
    }
}
