//! Lets a lake or a river replace rock, and leaves no rock behind that is too thin to be a wall.

use super::board::{Board, FeatureRule};
use crate::grid::{BitGrid, Cell, Rect, Regions};

/// How often thin rock is dug away. Doing so can leave more, but such chains die out quickly.
const ROUNDS: usize = 6;
/// How often a piece starts over, mostly after it has drawn back from rock that may not be dug.
const ATTEMPTS: i32 = 12;

/// The outline, with the thin rock that it would leave. `None` if the piece cannot be dug here. All
/// grids count from the corner of `window`, and `free` has the cells that the piece may take.
pub(super) fn dig(
    board: &Board,
    rule: &FeatureRule,
    window: Rect,
    outline: &BitGrid,
    free: &BitGrid,
) -> Option<BitGrid> {
    let site = DigSite {
        free,
        open: board.open.cropped(window),
        beyond_map: board.on_map(window).map(|cells| !cells.own),
        wall_thickness: board.draft.wall_thickness(),
    };
    let cells = site.without_new_flaws(outline.clone())?;
    if rule.feature.walkable && !suits_as_floor(&cells.without(&site.open), board, window) {
        return None;
    }
    Some(cells)
}

/// The window around a piece, before it is dug.
struct DigSite<'a> {
    free: &'a BitGrid,
    /// All floor, with the features that cannot be walked on.
    open: BitGrid,
    /// Counts as floor, because rock that is thin at the edge of a chunk may be thin in the world.
    beyond_map: BitGrid,
    wall_thickness: i32,
}

impl DigSite<'_> {
    /// Grows the outline over the flaws that it causes, or shrinks it where those may not be dug.
    fn without_new_flaws(&self, mut outline: BitGrid) -> Option<BitGrid> {
        let old_flaws = self.flaws_with(&BitGrid::new(outline.size()));
        for attempt in 0..ATTEMPTS {
            let mut cells = outline.clone();
            for _ in 0..ROUNDS {
                let new_flaws = self.flaws_with(&cells).without(&old_flaws);
                if new_flaws.is_empty() {
                    return Some(cells);
                }
                let undiggable = new_flaws.without(self.free);
                if !undiggable.is_empty() {
                    // The piece draws back only a little at first, and further in later attempts.
                    outline.remove(&undiggable.grown(1 + attempt / 2).without(&self.open));
                    break;
                }
                cells.add(&new_flaws);
            }
        }
        None
    }

    /// The rock that would be thin, stand alone or pinch the floor if `cells` were dug.
    fn flaws_with(&self, cells: &BitGrid) -> BitGrid {
        let mut floor = self.open.clone();
        floor.add(cells);
        let mut flaws = floor.pinches();
        // A lone cell of rock would stand in the lake like a post.
        let posts = floor.map(|cells| {
            !cells.own & cells.ring[0] & cells.ring[2] & cells.ring[4] & cells.ring[6]
        });
        flaws.add(&posts);
        flaws.keep(self.free);
        if self.wall_thickness > 1 {
            floor.add(&self.beyond_map);
            flaws.add(&floor.gaps_narrower_than(self.wall_thickness));
        }
        flaws
    }
}

/// Whether all the `dug` cells are joined to the old floor, and open no way round a lock.
fn suits_as_floor(dug: &BitGrid, board: &Board, window: Rect) -> bool {
    let walkable = board.walkable.cropped(window);
    let is_joined = |group: &Vec<Cell>| {
        let mut beside = group.iter().flat_map(|cell| cell.neighbors());
        beside.any(|cell| walkable.has(cell))
    };
    let stays_on_one_level = |group: &Vec<Cell>| {
        let around = group.iter().flat_map(|&cell| (cell + window.min).ring());
        board.levels.shared_by(around).is_some()
    };
    Regions::of(dug).cells().iter().all(is_joined)
        && Regions::with_diagonals(dug)
            .cells()
            .iter()
            .all(stays_on_one_level)
}
