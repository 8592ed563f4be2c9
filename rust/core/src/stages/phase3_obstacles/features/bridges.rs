//! Finds the straight ways across a proposal, and builds those that keep the map whole or save a long walk.

use petgraph::unionfind::UnionFind;

use super::board::Board;
use super::proposal::FeatureProposal;
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::search::{connected_parts, joins_within, walking};

const LONGEST: i32 = 12;
/// A bridge that is not needed must save so many steps.
const SAVING: i32 = 14;
/// So many are tried for each one that a piece may get.
const TRIES: usize = 4;

struct Crossing {
    span: Rect,
    way: Side,
    /// The body positions at its two ends.
    ends: [Cell; 2],
    /// How many of its two sides have the feature all along.
    wet_sides: usize,
}

/// The best first.
pub(super) struct Crossings {
    all: Vec<Crossing>,
    body: i32,
}

impl Crossings {
    pub(super) fn new(
        board: &Board,
        proposal: &FeatureProposal,
        walkable: &BitGrid,
        rng: &mut Rng,
    ) -> Self {
        let body = board.draft.body_size();
        let cells = &proposal.cells;
        let mut all = Vec::new();
        let positions = proposal.floor_left(walkable).square_corners(body);
        let in_reach = board
            .draft
            .closed_off()
            .iter()
            .all(|&cell| !proposal.window.contains(cell));
        for way in [Side::Right, Side::Down].into_iter().filter(|_| in_reach) {
            for near in positions
                .shared_with(&cells.cropped(cells.bounds().moved(way.step() * body)))
                .cells()
            {
                let first = Rect::square(near, body).beside(way);
                let length = (0..=LONGEST)
                    .take_while(|&step| cells.all_in(first.moved(way.step() * step)))
                    .count() as i32;
                let span = first.extended(way, length - 1);
                let far = near + way.step() * (body + length);
                let wet_sides = flanks(span, way)
                    .into_iter()
                    .filter(|&flank| cells.all_in(flank))
                    .count();
                let around = span
                    .grown(1)
                    .cells()
                    .filter(|&cell| !cells.has(cell))
                    .map(|cell| cell + proposal.window.min);
                if (1..=LONGEST).contains(&length)
                    && positions.has(far)
                    && wet_sides > 0
                    && board.levels.shared_by(around).is_some()
                {
                    all.push(Crossing {
                        span,
                        way,
                        ends: [near, far],
                        wet_sides,
                    });
                }
            }
        }
        rng.shuffle(&mut all);
        all.sort_by_key(|crossing| {
            (
                2 - crossing.wet_sides,
                crossing.span.area().max(3 * i64::from(body)),
            )
        });
        Self { all, body }
    }

    /// Bridges the gaps between the parts that the proposal has cut apart.
    pub(super) fn join_parts(&self, proposal: &mut FeatureProposal, walkable: &BitGrid) {
        let [before, after] = [walkable.clone(), proposal.floor_left(walkable)]
            .map(|floor| connected_parts(&walking(&floor.square_corners(self.body))));
        let mut joined = UnionFind::new(after.areas.len());
        let mut floor = proposal.floor_left(walkable);
        for crossing in &self.all {
            let [[Some(a), Some(b)], old] =
                [&after, &before].map(|parts| crossing.ends.map(|end| parts.runs.label_at(end)))
            else {
                continue;
            };
            if old[0] == old[1] && !joined.equiv(a, b) && crossing.stands_free(proposal, &floor) {
                joined.union(a, b);
                floor.fill(crossing.span);
                proposal.bridges.fill(crossing.span);
            }
        }
    }

    /// Adds up to one bridge for every `size` cells of the piece.
    pub(super) fn save_detours(
        &self,
        proposal: &mut FeatureProposal,
        walkable: &BitGrid,
        size: i32,
    ) {
        let wanted = (proposal.cells.count() / i64::from(size.max(40))).max(1) as usize;
        let mut floor = proposal.floor_left(walkable);
        let mut built = 0;
        let mut positions = floor.clone().square_corners(self.body);
        let candidates = self.all.iter().filter(|crossing| {
            crossing.wet_sides == 2 && crossing.span.area() > i64::from(self.body)
        });
        // Neighbouring crossings save the same, so those that are tried are spread out.
        let mut tried = BitGrid::new(walkable.size());
        let fresh = candidates.filter(|crossing| {
            let is_fresh = !tried.any_in(crossing.span);
            if is_fresh {
                tried.fill(crossing.span.grown(1));
            }
            is_fresh
        });
        for crossing in fresh.take(wanted * TRIES) {
            let [near, far] = crossing.ends;
            if built < wanted
                && crossing.stands_free(proposal, &floor)
                && !joins_within(
                    &walking(&positions),
                    near,
                    far,
                    near.manhattan(far) + SAVING,
                )
            {
                built += 1;
                floor.fill(crossing.span);
                positions.fill(Rect::of_cell(near).union(Rect::of_cell(far)));
                proposal.bridges.fill(crossing.span);
            }
        }
    }
}

impl Crossing {
    /// Whether it lies on the feature, with no floor and no other bridge beside it.
    fn stands_free(&self, proposal: &FeatureProposal, floor: &BitGrid) -> bool {
        proposal.cells.all_in(self.span)
            && !proposal.bridges.any_in(self.span.grown(1))
            && !flanks(self.span, self.way)
                .into_iter()
                .any(|flank| floor.any_in(flank))
    }
}

fn flanks(span: Rect, way: Side) -> [Rect; 2] {
    [
        span.beside(way.clockwise()),
        span.beside(way.clockwise().opposite()),
    ]
}
