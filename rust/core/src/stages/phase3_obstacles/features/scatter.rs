//! Proposes lakes, patches and rivers at random places of a whole map, until a feature has its share.

use super::board::{Board, FeatureRule};
use super::fitting::MARGIN;
use super::proposal::FeatureProposal;
use super::shapes::Blob;
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect, Regions};
use crate::recipe::FeatureShape;

const PLACES_PER_PIECE: i64 = 48;
/// So many pieces in a row that find no place mean that the map is full.
const MAX_MISSES: usize = 6;

/// Returns how many cells got the feature.
pub(super) fn place(board: &mut Board, rule: &FeatureRule, wanted: i64, rng: &mut Rng) -> i64 {
    let floor = FloorCells::of(&rule.allowed.shared_with(&board.walkable));
    let size = rule.feature.size;
    let mut placed = 0;
    let mut misses = 0;
    for piece in 0..board.open.bounds().area() / 16 {
        if floor.ends.is_empty()
            || board.draft.context().cancelled.is_set()
            || misses == MAX_MISSES
            || placed > 0 && placed + i64::from(size) / 2 > wanted
        {
            break;
        }
        let seed = board
            .draft
            .context()
            .seed
            .named("features")
            .named(&rule.feature.name)
            .numbered(piece);
        let proposal = match rule.feature.shape {
            FeatureShape::River => {
                // A river along the map's edge would be in nobody's way.
                let inner = board.draft.context().inner;
                let through = inner
                    .grown_by(Cell::new(-inner.width() / 4, -inner.height() / 4))
                    .clamp(floor.pick(rng));
                let river = match rng.coin() {
                    true => Blob::river(seed, size, through.y, inner.min.x, inner.end.x),
                    false => {
                        Blob::river(seed, size, through.x, inner.min.y, inner.end.y).transposed()
                    }
                };
                let window = river.bounds().grown(MARGIN);
                FeatureProposal::fit(board, rule, window, &river.within(window), true, rng)
            }
            // Where a whole lake has not fitted, a smaller one may.
            _ => find_place(
                board,
                rule,
                Blob::round(
                    seed,
                    (size - size * misses as i32 / 7).max(1),
                    !rule.is_lake(),
                ),
                &floor,
                rng,
            ),
        };
        let added = proposal.map_or(0, |proposal| board.commit(rule, &proposal, None));
        placed += added;
        misses = if added == 0 { misses + 1 } else { 0 };
    }
    placed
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
    let is_cover = !rule.is_lake() && rule.feature.walkable;
    (0..PLACES_PER_PIECE).find_map(|attempt| {
        blob.corner = corner + floor.pick(rng);
        let bounds = blob.bounds();
        // A door that is left standing in a lake looks lost.
        if rule.digs()
            && attempt < PLACES_PER_PIECE * 3 / 4
            && blob.cells.overlaps(&board.bare.cropped(bounds))
        {
            return None;
        }
        let mut cells = blob.cells.shared_with(&rule.allowed.cropped(bounds));
        cells.remove(
            &if is_cover {
                &board.covered
            } else {
                &board.protected
            }
            .cropped(bounds),
        );
        let on_floor = cells.shared_with(&board.walkable.cropped(bounds));
        let cells = if rule.digs() { cells } else { on_floor.clone() };
        let least = if rule.digs() { 92 } else { 70 };
        let slack = attempt;
        if cells.count() * 100 < area * (least - slack)
            || on_floor.count() * 100 < area * (30 - attempt / 2)
        {
            return None;
        }
        let piece = Blob {
            cells: Regions::of(&cells).largest(bounds.size()),
            corner: blob.corner,
        };
        let window = bounds.grown(if is_cover { 1 } else { MARGIN });
        FeatureProposal::fit(board, rule, window, &piece.within(window), false, rng)
            .filter(|proposal| !proposal.cells.is_empty())
    })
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
        let ends = rows.iter().scan(0, |count, row| {
            *count += row.width() as u32;
            Some(*count)
        });
        Self {
            ends: ends.collect(),
            rows,
        }
    }

    fn pick(&self, rng: &mut Rng) -> Cell {
        let ticket = rng.below(self.ends[self.ends.len() - 1]);
        let row = self.ends.partition_point(|&end| end <= ticket);
        self.rows[row].min + Cell::new((self.ends[row] - ticket - 1) as i32, 0)
    }
}
