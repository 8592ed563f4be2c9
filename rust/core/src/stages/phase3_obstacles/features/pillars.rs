//! Stands pillars in two mirrored rows in built rooms. Each has free floor all round, so none is ever in the way.

use super::board::{Board, FeatureRule};
use super::proposal::FeatureProposal;
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::Rooms;

/// Returns how many it placed.
pub(super) fn place(
    board: &mut Board,
    rule: &FeatureRule,
    rooms: &Rooms,
    wanted: i64,
    rng: &mut Rng,
) -> i64 {
    let mut ids: Vec<_> = rooms.ids().filter(|&id| !rooms[id].is_chamber).collect();
    rng.shuffle(&mut ids);
    let body = board.draft.body_size();
    let mut placed = 0;
    for id in ids {
        let rect = rooms[id].rect;
        let center = rooms[id].center;
        let stands_free = |&cell: &Cell| {
            let around = Rect::of_cell(cell).grown(body);
            rule.allowed.has(cell)
                && !board.protected.has(cell)
                && board.draft.room_floor().all_in(around)
                && rooms.id_at(cell) == Some(id)
                && cell != center
        };
        // The rows move in from the walls until at least four pillars fit.
        let mut insets = body.max(2)..=(rect.width().min(rect.height()) - body - 2) / 2;
        let found = insets.find_map(|inset| {
            let fours = rows(rect, inset, body, rule.feature.size)
                .filter(|four| four.iter().all(stands_free));
            Some(fours.flatten().collect::<Vec<Cell>>())
                .filter(|cells| cells.len() >= 4 && spans_a_square(cells))
        });
        if let Some(pillars) = found.filter(|_| placed < wanted) {
            let window = rect.grown(1);
            let mut cells = BitGrid::new(window.size());
            let bridges = BitGrid::new(window.size());
            pillars
                .into_iter()
                .for_each(|cell| cells.set(cell - window.min, true));
            placed += board.commit(
                rule,
                &FeatureProposal {
                    window,
                    cells,
                    bridges,
                },
                None,
            );
        }
    }
    placed
}

/// The pillars of two rows along the room's longer side, about `most` in all. Each comes with its mirror images.
fn rows(rect: Rect, inset: i32, body: i32, most: i32) -> impl Iterator<Item = [Cell; 4]> {
    let turn = move |cell: Cell| {
        if rect.width() >= rect.height() {
            cell
        } else {
            cell.transposed()
        }
    };
    let last = turn(rect.size()) - Cell::splat(1);
    let spacing = ((last.x - 2 * inset) / (most / 2 - 1).max(1)).max(body + 2);
    let columns = (inset..=last.x / 2)
        .step_by(spacing as usize)
        .filter(move |&x| 2 * x == last.x || last.x - 2 * x > body);
    columns.map(move |x| {
        [
            (x, inset),
            (last.x - x, inset),
            (x, last.y - inset),
            (last.x - x, last.y - inset),
        ]
        .map(|(x, y)| rect.min + turn(Cell::new(x, y)))
    })
}

/// The middle column's mirror images are itself, and it makes no row alone.
fn spans_a_square(cells: &[Cell]) -> bool {
    Rect::around(cells.iter().copied()).is_some_and(|rect| rect.width().min(rect.height()) > 1)
}
