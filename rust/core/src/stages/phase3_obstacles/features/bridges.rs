//! Finds the straight ways across a proposal, and builds those that keep the map whole or save a
//! long walk.

use std::cmp::Reverse;

use petgraph::unionfind::UnionFind;

use super::board::Board;
use super::proposal::FeatureProposal;
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::search::{connected_parts, joins_within, walking};

const MAX_LENGTH: i32 = 12;
/// A bridge that the map could do without must save a detour of more than this many steps.
const MIN_STEPS_SAVED: i32 = 14;
/// How many crossings are tried for each such bridge that a piece may get.
const TRIES_PER_BRIDGE: usize = 4;

/// A place where a bridge could be.
struct Crossing {
    span: Rect,
    way: Side,
    /// The body positions at its two ends.
    ends: [Cell; 2],
    /// How many of its two sides have the feature all along.
    wet_sides: usize,
}

/// All crossings of a proposal, the best first.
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
        let positions = proposal.floor_left(walkable).square_corners(body);
        let is_by_closed_off_floor = board
            .draft
            .closed_off()
            .iter()
            .any(|&cell| proposal.window.contains(cell));
        let mut all = Vec::new();
        if is_by_closed_off_floor {
            return Self { all, body };
        }
        for way in [Side::Right, Side::Down] {
            let facing_feature = cells.cropped(cells.bounds().moved(way.step() * body));
            for near in positions.shared_with(&facing_feature).cells() {
                if let Some(crossing) = Crossing::starting_at(near, way, cells, body)
                    && positions.has(crossing.ends[1])
                    && crossing.wet_sides > 0
                    && crossing.stays_on_one_level(board, proposal)
                {
                    all.push(crossing);
                }
            }
        }
        rng.shuffle(&mut all);
        // Bridges of up to three cells' length count as equally short.
        all.sort_by_key(|crossing| {
            let area = crossing.span.area().max(3 * i64::from(body));
            (Reverse(crossing.wet_sides), area)
        });
        Self { all, body }
    }

    /// Bridges the gaps between the parts that the proposal has cut apart.
    pub(super) fn join_parts(&self, proposal: &mut FeatureProposal, walkable: &BitGrid) {
        let mut floor = proposal.floor_left(walkable);
        let before = connected_parts(&walking(&walkable.clone().square_corners(self.body)));
        let after = connected_parts(&walking(&floor.clone().square_corners(self.body)));
        let mut joined = UnionFind::new(after.areas.len());
        for crossing in &self.all {
            let [near, far] = crossing.ends;
            if let Some(near_part) = after.runs.label_at(near)
                && let Some(far_part) = after.runs.label_at(far)
                && before.runs.label_at(near) == before.runs.label_at(far)
                && !joined.equiv(near_part, far_part)
                && crossing.stands_free(proposal, &floor)
            {
                joined.union(near_part, far_part);
                floor.fill(crossing.span);
                proposal.bridges.fill(crossing.span);
            }
        }
    }

    /// Adds bridges that save a long walk, up to one for every `size` cells of the piece.
    pub(super) fn save_detours(
        &self,
        proposal: &mut FeatureProposal,
        walkable: &BitGrid,
        size: i32,
    ) {
        let wanted = (proposal.cells.count() / i64::from(size.max(40))).max(1) as usize;
        let mut floor = proposal.floor_left(walkable);
        let mut positions = floor.clone().square_corners(self.body);
        // Neighbouring crossings save the same detour, so only one of them is tried.
        let mut tried = BitGrid::new(walkable.size());
        let mut tries = 0;
        let mut built = 0;
        for crossing in &self.all {
            if built == wanted || tries == wanted * TRIES_PER_BRIDGE {
                break;
            }
            let looks_like_a_bridge =
                crossing.wet_sides == 2 && crossing.span.area() > i64::from(self.body);
            if !looks_like_a_bridge || tried.any_in(crossing.span) {
                continue;
            }
            tried.fill(crossing.span.grown(1));
            tries += 1;

            let [near, far] = crossing.ends;
            let short_walk = near.manhattan(far) + MIN_STEPS_SAVED;
            if crossing.stands_free(proposal, &floor)
                && !joins_within(&walking(&positions), near, far, short_walk)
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
    /// The way over the feature's `cells` from the body position `near`, unless it is too long.
    fn starting_at(near: Cell, way: Side, cells: &BitGrid, body: i32) -> Option<Self> {
        let first = Rect::square(near, body).beside(way);
        let length = (0..=MAX_LENGTH)
            .take_while(|&step| cells.all_in(first.moved(way.step() * step)))
            .count() as i32;
        if !(1..=MAX_LENGTH).contains(&length) {
            return None;
        }
        let span = first.extended(way, length - 1);
        let far = near + way.step() * (body + length);
        let wet_sides = flanks(span, way)
            .into_iter()
            .filter(|&flank| cells.all_in(flank))
            .count();
        Some(Self {
            span,
            way,
            ends: [near, far],
            wet_sides,
        })
    }

    /// Whether all dry floor around it has one lock level.
    fn stays_on_one_level(&self, board: &Board, proposal: &FeatureProposal) -> bool {
        let dry_cells = self
            .span
            .grown(1)
            .cells()
            .filter(|&cell| !proposal.cells.has(cell))
            .map(|cell| cell + proposal.window.min);
        board.levels.shared_by(dry_cells).is_some()
    }

    /// Whether it lies on the feature, with no floor and no other bridge beside it.
    fn stands_free(&self, proposal: &FeatureProposal, floor: &BitGrid) -> bool {
        proposal.cells.all_in(self.span)
            && !proposal.bridges.any_in(self.span.grown(1))
            && !flanks(self.span, self.way)
                .into_iter()
                .any(|flank| floor.any_in(flank))
    }
}

/// The lines of cells to the right and to the left of a bridge.
fn flanks(span: Rect, way: Side) -> [Rect; 2] {
    [
        span.beside(way.clockwise()),
        span.beside(way.clockwise().opposite()),
    ]
}
