//! The moves between two cells, for enemies and bots.

use super::moves::{Move, MoveKind, Mover};
use super::terrain::Terrain;
use crate::grid::{Cell, Rect};
use crate::search::{self, Exits};

/// What a cell to the side costs. A cell up or down costs 1.
const SIDEWAYS: u32 = 4;
/// A jump costs more than the walk that it saves, and a long one much more, as it is less safe.
const JUMP: u32 = 8;
const HIGHEST_COST: u32 = 255;

/// A move as a game gets it. Each end is a cell under the feet that holds the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathMove {
    pub kind: MoveKind,
    pub from: Cell,
    pub to: Cell,
    /// For each end, the half cells from the middle of that cell to the middle of the body.
    pub offsets: [i32; 2],
    /// The milliseconds from a jump's take-off until the player steers.
    pub delay: i32,
}

/// Nothing if there is no way. A body in the air is taken to drop first.
pub(crate) fn find_jump_path(mover: &Mover<impl Terrain>, from: Cell, to: Cell) -> Vec<PathMove> {
    let cell_of = |position: Cell| {
        let feet = mover.under(position).moved(Cell::new(0, -1));
        let is_held = |cell: Cell| mover.terrain.block(cell + Cell::new(0, 1)).supports();
        let rank = |&cell: &Cell| (!is_held(cell), cell != from && cell != to, cell != position);
        feet.cells().min_by_key(rank).unwrap_or(position)
    };
    let offset_of =
        |position: Cell| 2 * (position.x - cell_of(position).x) + 1 - mover.flight.footprint.x % 2;
    let to_path_move = |step: Move| PathMove {
        kind: step.kind,
        from: cell_of(step.from),
        to: cell_of(step.to),
        offsets: [step.from, step.to].map(offset_of),
        delay: step.delay,
    };
    find_moves(mover, from, to)
        .into_iter()
        .map(to_path_move)
        .collect()
}

fn find_moves(mover: &Mover<impl Terrain>, from: Cell, to: Cell) -> Vec<Move> {
    let bounds = mover.terrain.bounds();
    if !bounds.contains(from) || !bounds.contains(to) {
        return Vec::new();
    }
    let (Some(from), Some(to)) = (mover.resting_place(from), mover.resting_place(to)) else {
        return Vec::new();
    };
    let mut moves: Vec<Move> = Vec::new();
    for pair in search::find_path(mover, from, to, &[]).windows(2) {
        let mut candidates = Vec::new();
        mover.for_each_move(pair[0], &mut |step| candidates.push(step));
        candidates.retain(|step| step.to == pair[1]);
        let Some(step) = candidates.into_iter().min_by_key(cost_of) else {
            continue;
        };
        match moves.last_mut() {
            Some(last) if goes_on(last, &step) => last.to = step.to,
            _ => moves.push(step),
        }
    }
    moves
}

/// Whether two moves are one walk, or one climb along a ladder.
fn goes_on(first: &Move, second: &Move) -> bool {
    let is_along_ladder = first.kind == MoveKind::Climb && first.from.x == second.to.x;
    first.kind == second.kind && (first.kind == MoveKind::Walk || is_along_ladder)
}

fn cost_of(step: &Move) -> u32 {
    let across = step.from.x.abs_diff(step.to.x);
    let height = step.from.y.abs_diff(step.to.y);
    let effort = match step.kind {
        MoveKind::Jump => JUMP + across * across,
        MoveKind::Climb => height * SIDEWAYS,
        MoveKind::Walk | MoveKind::Fall => 0,
    };
    (across * SIDEWAYS + height + effort).min(HIGHEST_COST)
}

impl<T: Terrain> Mover<'_, T> {
    /// Where a body that is in this cell comes to rest.
    pub(crate) fn resting_place(&self, cell: Cell) -> Option<Cell> {
        let positions = || self.flight.positions_on(cell);
        let at_rest = positions().find(|&position| self.rests(position));
        at_rest.or_else(|| positions().find_map(|position| self.landing_below(position)))
    }
}

impl<T: Terrain> Exits for Mover<'_, T> {
    fn bounds(&self) -> Rect {
        self.terrain.bounds()
    }

    fn is_open(&self, position: Cell) -> bool {
        self.rests(position)
    }

    fn for_each_exit(&self, position: Cell, mut visit: impl FnMut(Cell, u32)) {
        self.for_each_move(position, &mut |step: Move| visit(step.to, cost_of(&step)));
    }

    fn highest_cost(&self) -> u32 {
        HIGHEST_COST
    }

    fn estimate(&self, from: Cell, to: Cell) -> u32 {
        from.x.abs_diff(to.x) * SIDEWAYS
    }
}
