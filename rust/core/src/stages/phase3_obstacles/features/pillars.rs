//! Stands pillars in two mirrored rows in built rooms. Each has free floor all round, so none is
//! ever in the way.

use super::board::{Board, FeatureRule};
use super::proposal::FeatureProposal;
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::{RoomId, Rooms};

/// Gives random rooms their pillars, until there are `wanted` pillars or no room is left.
pub(super) fn place(
    board: &mut Board,
    rule: &FeatureRule,
    rooms: &Rooms,
    wanted: i64,
    rng: &mut Rng,
) {
    let mut ids: Vec<_> = rooms.ids().filter(|&id| !rooms[id].is_chamber).collect();
    rng.shuffle(&mut ids);
    let mut placed = 0;
    for id in ids {
        if placed >= wanted {
            break;
        }
        let Some(pillars) = pillars_for_room(board, rule, rooms, id) else {
            continue;
        };
        let window = rooms[id].rect.grown(1);
        let mut proposal = FeatureProposal {
            window,
            cells: BitGrid::new(window.size()),
            bridges: BitGrid::new(window.size()),
        };
        for cell in pillars {
            proposal.cells.set(cell - window.min, true);
        }
        placed += board.commit(rule, &proposal, None);
    }
}

/// The rows move in from the walls until at least four pillars fit. `None` if they never do.
fn pillars_for_room(
    board: &Board,
    rule: &FeatureRule,
    rooms: &Rooms,
    id: RoomId,
) -> Option<Vec<Cell>> {
    let body = board.draft.body_size();
    let room = &rooms[id];
    let stands_free = |&cell: &Cell| {
        rule.allowed.has(cell)
            && !board.protected.has(cell)
            && board
                .draft
                .room_floor()
                .all_in(Rect::of_cell(cell).grown(body))
            && rooms.id_at(cell) == Some(id)
            && cell != room.center
    };
    let shorter_side = room.rect.width().min(room.rect.height());
    for inset in body.max(2)..=(shorter_side - body - 2) / 2 {
        let pillars: Vec<Cell> = mirrored_fours(room.rect, inset, body, rule.feature.size)
            .filter(|four| four.iter().all(stands_free))
            .flatten()
            .collect();
        if pillars.len() >= 4 && !lie_in_one_line(&pillars) {
            return Some(pillars);
        }
    }
    None
}

/// The pillars of two rows along the room's longer side, about `most` in all. Each comes with its
/// three mirror images.
fn mirrored_fours(rect: Rect, inset: i32, body: i32, most: i32) -> impl Iterator<Item = [Cell; 4]> {
    // The rows are worked out for a wide room, and turned for a tall one.
    let turn = move |cell: Cell| {
        if rect.width() >= rect.height() {
            cell
        } else {
            cell.transposed()
        }
    };
    let last = turn(rect.size()) - Cell::splat(1);
    let gaps_per_row = (most / 2 - 1).max(1);
    let spacing = ((last.x - 2 * inset) / gaps_per_row).max(body + 2);
    // A column must be the middle one, or leave room for a body between itself and its mirror
    // image.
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

/// True where only the middle column fits. It is its own mirror image, so its four pillars are two.
fn lie_in_one_line(cells: &[Cell]) -> bool {
    Rect::around(cells.iter().copied()).is_none_or(|rect| rect.width().min(rect.height()) <= 1)
}
