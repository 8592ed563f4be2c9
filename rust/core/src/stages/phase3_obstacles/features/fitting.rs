//! Fits an outline into the map, so that it does no harm. It looks only at a window around the outline.
//!
//! Whatever was joined within the window stays joined within it, which keeps the whole map in one piece.

use super::board::{Board, FeatureRule};
use super::bridges::Crossings;
use super::proposal::FeatureProposal;
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect, Regions};
use crate::search::{connected_parts, walking};
use crate::stages::connect::tunnels_between;

/// The cells around an outline that a way round it may use.
pub(super) const MARGIN: i32 = 12;
/// Floor that a piece cuts off is drowned with it, if it has fewer cells than this.
const POCKET: u32 = 10;
/// Digging thin rock away can leave more, but such chains die out quickly.
const ROUNDS: usize = 6;

impl FeatureProposal {
    /// `None` if it would cut the map in two, unless `may_ford`: a strip of the old floor then stays dry.
    pub(super) fn fit(
        board: &Board,
        rule: &FeatureRule,
        window: Rect,
        outline: &BitGrid,
        may_ford: bool,
        rng: &mut Rng,
    ) -> Option<Self> {
        let open = board.open.cropped(window);
        let mut walkable = board.walkable.cropped(window);
        let mut free = rule.allowed.cropped(window);
        free.remove(
            &if rule.is_lake() || !rule.feature.walkable {
                &board.protected
            } else {
                &board.covered
            }
            .cropped(window),
        );
        let on_floor = outline.shared_with(&free).shared_with(&walkable);
        let dug = rule
            .digs()
            .then(|| {
                dig(
                    board,
                    rule,
                    window,
                    outline.shared_with(&free),
                    &free,
                    &open,
                )
            })
            .flatten();
        let mut proposal = Self {
            window,
            cells: dug.unwrap_or(on_floor),
            bridges: BitGrid::new(window.size()),
        };
        if rule.feature.walkable || proposal.cells.is_empty() {
            return Some(proposal);
        }

        // Where rooms may lack walls, the ways that lead in and out of them count too.
        let whole = (rule.stays_in_rooms && board.draft.may_have_rooms_without_walls())
            .then(|| walkable.clone());
        if rule.stays_in_rooms {
            walkable.keep(&board.draft.room_floor().cropped(window));
        }
        let body = board.draft.body_size();
        if whole.is_none() {
            proposal.drown_scraps(&walkable, &free, body);
        }
        let crossings = rule
            .bridge
            .map(|_| Crossings::new(board, &proposal, &walkable, rng));
        crossings
            .iter()
            .for_each(|crossings| crossings.join_parts(&mut proposal, &walkable));
        let sides = [body, 1].into_iter().take(1 + usize::from(body > 1));
        for (side, floor) in
            sides.flat_map(|side| whole.iter().chain([&walkable]).map(move |it| (side, it)))
        {
            let fords = proposal.fords(floor, side);
            if !fords.is_empty() && !may_ford {
                return None;
            }
            proposal.cells.remove(&fords.without(&proposal.bridges));
        }
        crossings.iter().for_each(|crossings| {
            crossings.save_detours(&mut proposal, &walkable, rule.feature.size)
        });
        Some(proposal)
    }

    /// Takes in the floor that the piece leaves too narrow for a body, or cuts off in small pockets.
    fn drown_scraps(&mut self, walkable: &BitGrid, free: &BitGrid, body: i32) {
        if body > 1 {
            let in_reach = |floor: BitGrid| floor.square_corners(body).squares(body);
            self.cells.add(
                &in_reach(walkable.clone())
                    .without(&in_reach(self.floor_left(walkable)))
                    .shared_with(free),
            );
        }
        let parts = connected_parts(&walking(&self.floor_left(walkable)));
        let beside = self.cells.with_neighbors();
        let mut touches = vec![false; parts.areas.len()];
        let mut is_free = vec![true; parts.areas.len()];
        for run in parts
            .runs
            .all()
            .iter()
            .filter(|run| parts.areas[run.label as usize] < POCKET)
        {
            touches[run.label as usize] |= beside.any_in(run.rect());
            is_free[run.label as usize] &= free.all_in(run.rect());
        }
        self.cells.add(&parts.to_bits(walkable.size(), |part| {
            touches[part as usize] && is_free[part as usize]
        }));
    }

    /// The least old floor that a square of `side` cells needs, to get wherever it did.
    fn fords(&self, walkable: &BitGrid, side: i32) -> BitGrid {
        let before = walkable.clone().square_corners(side);
        let after = self.floor_left(walkable).square_corners(side);
        let old = connected_parts(&walking(&before));
        let new = connected_parts(&walking(&after));
        let mut fords = BitGrid::new(walkable.size());
        let mut heirs = vec![None; old.areas.len()];
        let mut kept = new.runs.all().iter().filter_map(|run| {
            let shared = run.rect().cells().filter(|&cell| before.has(cell));
            let ends = [shared.clone().next()?, shared.last()?];
            Some(ends.map(|cell| (old.runs.label_at(cell), run.label)))
        });
        let is_cut = |(old, new): (Option<u32>, u32)| {
            old.is_some_and(|old| *heirs[old as usize].get_or_insert(new) != new)
        };
        if kept.by_ref().flatten().any(is_cut) {
            let ways = tunnels_between(&after, &new, |cell| before.has(cell));
            ways.iter()
                .flatten()
                .for_each(|&cell| fords.fill(Rect::square(cell, side)));
        }
        fords.shared_with(&self.cells)
    }
}

/// The cells with the rock that they eat, and the thin rock that they would leave. `None` if that cannot be.
fn dig(
    board: &Board,
    rule: &FeatureRule,
    window: Rect,
    mut outline: BitGrid,
    free: &BitGrid,
    open: &BitGrid,
) -> Option<BitGrid> {
    // Rock that is thin at the edge of a chunk would be thin in the world, so the window ends with the map.
    let beyond = BitGrid::filled(window.size(), board.open.bounds().moved(window.min * -1))
        .map(|cells| !cells.own);
    let flaws = |cells: &BitGrid| {
        let mut floor = open.clone();
        floor.add(cells);
        let mut flaws = floor.pinches();
        // A lone cell of rock would stand in the lake like a post.
        flaws.add(&floor.map(|cells| {
            !cells.own & cells.ring[0] & cells.ring[2] & cells.ring[4] & cells.ring[6]
        }));
        flaws.keep(free);
        if board.draft.wall_thickness() > 1 {
            floor.add(&beyond);
            flaws.add(&floor.gaps_narrower_than(board.draft.wall_thickness()));
        }
        flaws
    };
    let old = flaws(&BitGrid::new(window.size()));
    let cells = (0..2 * ROUNDS as i32).find_map(|retreat| {
        let mut cells = outline.clone();
        for _ in 0..ROUNDS {
            let new = flaws(&cells).without(&old);
            let stuck = new.without(free);
            if new.is_empty() {
                return Some(cells);
            } else if !stuck.is_empty() {
                // The piece draws back from thin rock that may not be dug, as little as will do.
                outline.remove(&stuck.grown(1 + retreat / 2).without(open));
                break;
            }
            cells.add(&new);
        }
        None
    })?;
    // What can be walked on must be joined to the floor, and must open no way round a lock.
    let walkable = board.walkable.cropped(window);
    let around = |piece: &[Cell]| {
        piece
            .iter()
            .flat_map(|&cell| (cell + window.min).ring())
            .collect::<Vec<_>>()
    };
    let is_joined = |piece: &Vec<Cell>| {
        piece
            .iter()
            .flat_map(|cell| cell.neighbors())
            .any(|cell| walkable.has(cell))
    };
    let is_sound = || {
        let dug = cells.without(open);
        Regions::of(&dug).cells().iter().all(is_joined)
            && Regions::with_diagonals(&dug)
                .cells()
                .iter()
                .all(|piece| board.levels.shared_by(around(piece).into_iter()).is_some())
    };
    (!rule.feature.walkable || is_sound()).then_some(cells)
}
