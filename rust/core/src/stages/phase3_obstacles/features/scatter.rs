//! Proposes lakes, patches and rivers at random places of a whole map, until a feature has its
//! share.

use super::board::{Board, FeatureRule};
use super::fitting::MARGIN;
use super::proposal::FeatureProposal;
use super::shapes::Blob;
use crate::foundation::{Rng, Seed};
use crate::grid::{BitGrid, Cell, Rect, Regions};
use crate::recipe::FeatureShape;

/// How many places are tried for one lake or patch.
const PLACES_PER_PIECE: i64 = 48;
/// When this many pieces in a row find no place, the map counts as full.
const MAX_MISSES: i32 = 6;

/// Returns how many cells got the feature.
pub(super) fn place(board: &mut Board, rule: &FeatureRule, wanted: i64, rng: &mut Rng) -> i64 {
    let floor = FloorCells::of(&rule.allowed.shared_with(&board.walkable));
    if floor.is_empty() {
        return 0;
    }
    let size = rule.feature.size;
    let feature_seed = board
        .draft
        .context()
        .seed
        .named("features")
        .named(&rule.feature.name);
    let mut placed = 0;
    let mut misses = 0;
    for piece in 0..board.open.bounds().area() / 16 {
        let has_enough = placed > 0 && placed + i64::from(size) / 2 > wanted;
        if has_enough || misses == MAX_MISSES || board.draft.context().cancelled.is_set() {
            break;
        }
        let seed = feature_seed.numbered(piece);
        let proposal = if rule.feature.shape == FeatureShape::River {
            propose_river(board, rule, seed, &floor, rng)
        } else {
            // Where a whole lake has not fitted, a smaller one may.
            let reduced_size = (size - size * misses / 7).max(1);
            let blob = Blob::round(seed, reduced_size, !rule.is_lake());
            find_place(board, rule, blob, &floor, rng)
        };
        let added = match proposal {
            Some(proposal) => board.commit(rule, &proposal, None),
            None => 0,
        };
        placed += added;
        misses = if added == 0 { misses + 1 } else { 0 };
    }
    placed
}

/// A river across the whole map, from left to right or from top to bottom.
fn propose_river(
    board: &Board,
    rule: &FeatureRule,
    seed: Seed,
    floor: &FloorCells,
    rng: &mut Rng,
) -> Option<FeatureProposal> {
    let size = rule.feature.size;
    let inner = board.draft.context().inner;
    // A river along the map's edge would be in nobody's way.
    let middle = inner.grown_by(Cell::new(-inner.width() / 4, -inner.height() / 4));
    let through = middle.clamp(floor.pick(rng));
    let river = if rng.coin() {
        Blob::river(seed, size, through.y, inner.min.x, inner.end.x)
    } else {
        Blob::river(seed, size, through.x, inner.min.y, inner.end.y).transposed()
    };
    let window = river.bounds().grown(MARGIN);
    FeatureProposal::fit(board, rule, window, &river.within(window), true, rng)
}

/// Tries the blob around random floor cells, and grows less choosy with each.
fn find_place(
    board: &Board,
    rule: &FeatureRule,
    mut blob: Blob,
    floor: &FloorCells,
    rng: &mut Rng,
) -> Option<FeatureProposal> {
    let area = blob.cells.count();
    let corner = blob.corner;
    let margin = if rule.only_covers_floor() { 1 } else { MARGIN };
    for attempt in 0..PLACES_PER_PIECE {
        blob.corner = corner + floor.pick(rng);
        let Some(cells) = usable_cells(board, rule, &blob, area, attempt) else {
            continue;
        };
        let piece = Blob {
            cells: Regions::of(&cells).largest(cells.size()),
            corner: blob.corner,
        };
        let window = blob.bounds().grown(margin);
        if let Some(proposal) =
            FeatureProposal::fit(board, rule, window, &piece.within(window), false, rng)
            && !proposal.cells.is_empty()
        {
            return Some(proposal);
        }
    }
    None
}

/// The cells of the blob that may get the feature. `None` if they are too small a share of its
/// `area` for this attempt.
fn usable_cells(
    board: &Board,
    rule: &FeatureRule,
    blob: &Blob,
    area: i64,
    attempt: i64,
) -> Option<BitGrid> {
    let bounds = blob.bounds();
    // A door that is left standing in a lake looks lost.
    let avoids_doors = rule.digs() && attempt < PLACES_PER_PIECE * 3 / 4;
    if avoids_doors && blob.cells.overlaps(&board.bare.cropped(bounds)) {
        return None;
    }
    let free = blob.cells.shared_with(&board.free_cells(rule, bounds));
    let on_floor = free.shared_with(&board.walkable.cropped(bounds));
    let min_percent_on_floor = 30 - attempt / 2;
    if on_floor.count() * 100 < area * min_percent_on_floor {
        return None;
    }
    let usable = if rule.digs() { free } else { on_floor };
    let first_min_percent = if rule.digs() { 92 } else { 70 };
    let is_enough = usable.count() * 100 >= area * (first_min_percent - attempt);
    is_enough.then_some(usable)
}

/// A set of cells to draw from.
struct FloorCells {
    rows: Vec<Rect>,
    /// The number of cells up to the end of each row.
    ends: Vec<u32>,
}

impl FloorCells {
    fn of(cells: &BitGrid) -> Self {
        let rows: Vec<Rect> = cells.rows().collect();
        let mut ends = Vec::with_capacity(rows.len());
        let mut count = 0;
        for row in &rows {
            count += row.width() as u32;
            ends.push(count);
        }
        Self { rows, ends }
    }

    fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    fn pick(&self, rng: &mut Rng) -> Cell {
        let ticket = rng.below(self.ends[self.ends.len() - 1]);
        let row = self.ends.partition_point(|&end| end <= ticket);
        self.rows[row].min + Cell::new((self.ends[row] - ticket - 1) as i32, 0)
    }
}
