//! Fits an outline into the map, so that it cuts nothing off. It looks only at a window around the
//! outline.
//!
//! Whatever was joined within the window stays joined within it, which keeps the whole map in one
//! piece.

use super::board::{Board, FeatureRule};
use super::bridges::Crossings;
use super::digging;
use super::proposal::FeatureProposal;
use crate::foundation::Rng;
use crate::grid::{BitGrid, Rect, Regions};
use crate::search::{connected_parts, walking};
use crate::stages::connect::tunnels_between;

/// How far from an outline a way round it may lead.
pub(super) const MARGIN: i32 = 12;
/// Floor that a piece cuts off becomes part of the piece, if it has fewer cells than this.
const POCKET_AREA: u32 = 10;

impl FeatureProposal {
    /// `None` if the outline would cut the map in two. With `may_ford`, it gets a *ford* instead: a
    /// strip of the old floor that stays dry.
    pub(super) fn fit(
        board: &Board,
        rule: &FeatureRule,
        window: Rect,
        outline: &BitGrid,
        may_ford: bool,
        rng: &mut Rng,
    ) -> Option<Self> {
        let walkable = board.walkable.cropped(window);
        let free = board.free_cells(rule, window);
        let mut cells = outline.shared_with(&free);
        if rule.digs()
            && let Some(dug) = digging::dig(board, rule, window, &cells, &free)
        {
            cells = dug;
        } else {
            cells.keep(&walkable);
        }
        let proposal = Self {
            window,
            cells,
            bridges: BitGrid::new(window.size()),
        };
        if rule.feature.walkable || proposal.cells.is_empty() {
            return Some(proposal);
        }
        proposal.with_ways_across(board, rule, walkable, &free, may_ford, rng)
    }

    /// Gives a piece that cannot be walked on its bridges and fords. `None` if it needs a ford, and
    /// may have none.
    fn with_ways_across(
        mut self,
        board: &Board,
        rule: &FeatureRule,
        mut walkable: BitGrid,
        free: &BitGrid,
        may_ford: bool,
        rng: &mut Rng,
    ) -> Option<Self> {
        // The floors whose parts must each stay in one piece: `walkable`, and perhaps this one.
        let mut floor_beyond_rooms = None;
        if rule.stays_in_rooms {
            // Where rooms may lack walls, the ways that lead in and out of them count too.
            if board.draft.may_have_rooms_without_walls() {
                floor_beyond_rooms = Some(walkable.clone());
            }
            walkable.keep(&board.draft.room_floor().cropped(self.window));
        }
        let body = board.draft.body_size();
        if floor_beyond_rooms.is_none() {
            self.drown_scraps(&walkable, free, body);
        }

        let mut crossings = None;
        if rule.bridge.is_some() {
            let found = Crossings::new(board, &self, &walkable, rng);
            found.join_parts(&mut self, &walkable);
            crossings = Some(found);
        }

        // Neither a body nor a single cell may lose a way.
        let walker_sizes: &[i32] = if body > 1 { &[body, 1] } else { &[1] };
        for &walker_size in walker_sizes {
            for floor in floor_beyond_rooms.iter().chain([&walkable]) {
                let fords = self.fords(floor, walker_size);
                if !fords.is_empty() && !may_ford {
                    return None;
                }
                self.cells.remove(&fords.without(&self.bridges));
            }
        }

        if let Some(crossings) = crossings {
            crossings.save_detours(&mut self, &walkable, rule.feature.size);
        }
        Some(self)
    }

    /// Adds to the piece the floor that it leaves too narrow for a body, or cuts off in small
    /// pockets.
    fn drown_scraps(&mut self, walkable: &BitGrid, free: &BitGrid, body: i32) {
        if body > 1 {
            let wide_part_of = |floor: BitGrid| floor.square_corners(body).squares(body);
            let wide_before = wide_part_of(walkable.clone());
            let wide_after = wide_part_of(self.floor_left(walkable));
            self.cells
                .add(&wide_before.without(&wide_after).shared_with(free));
        }

        let parts = connected_parts(&walking(&self.floor_left(walkable)));
        let beside_piece = self.cells.with_neighbors();
        let mut is_pocket_at_piece = vec![false; parts.areas.len()];
        let mut is_free = vec![true; parts.areas.len()];
        for run in parts.runs.all() {
            let part = run.label as usize;
            if parts.areas[part] < POCKET_AREA {
                is_pocket_at_piece[part] |= beside_piece.any_in(run.rect());
                is_free[part] &= free.all_in(run.rect());
            }
        }
        let drowned = parts.to_bits(walkable.size(), |part| {
            is_pocket_at_piece[part as usize] && is_free[part as usize]
        });
        self.cells.add(&drowned);
    }

    /// The cells of the piece that must stay dry, so that a square of `side` cells still gets
    /// wherever it did.
    fn fords(&self, walkable: &BitGrid, side: i32) -> BitGrid {
        let before = walkable.clone().square_corners(side);
        let after = self.floor_left(walkable).square_corners(side);
        let new_parts = connected_parts(&walking(&after));
        let mut fords = BitGrid::new(walkable.size());
        if is_any_part_split(&before, &new_parts) {
            let ways = tunnels_between(&after, &new_parts, |cell| before.has(cell));
            for &position in ways.iter().flatten() {
                fords.fill(Rect::square(position, side));
            }
        }
        fords.shared_with(&self.cells)
    }
}

/// Whether some connected part of `before` has cells in two of the `new_parts`.
fn is_any_part_split(before: &BitGrid, new_parts: &Regions) -> bool {
    let old_parts = connected_parts(&walking(before));
    // For each old part, the first new part that was found to share a cell with it.
    let mut successors = vec![None; old_parts.areas.len()];
    for run in new_parts.runs.all() {
        let mut old_cells = run.rect().cells().filter(|&cell| before.has(cell));
        let Some(first) = old_cells.next() else {
            continue;
        };
        let last = old_cells.last().unwrap_or(first);
        for cell in [first, last] {
            if let Some(old_part) = old_parts.runs.label_at(cell) {
                let successor = successors[old_part as usize].get_or_insert(run.label);
                if *successor != run.label {
                    return true;
                }
            }
        }
    }
    false
}
