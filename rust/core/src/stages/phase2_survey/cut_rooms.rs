//! Deals with built rooms that a feature, such as a lake, has cut in pieces.

use std::cmp::Reverse;

use super::chambers::MIN_CHAMBER_AREA;
use crate::draft::{Draft, FloorKind};
use crate::grid::{BitGrid, Cell, Rect, Regions};
use crate::map::{RoomId, Rooms};

/// A connected piece of what is left of a built room's floor.
#[derive(Clone, Default)]
struct RoomPiece {
    /// The room that it was part of.
    owner: Option<RoomId>,
    /// How many of its cells a body can get to.
    cells_in_reach: i64,
    /// The index of the first landmark that lies in it.
    first_landmark: Option<usize>,
}

impl RoomPiece {
    /// The piece with the highest rank stays the room: the one with the most important landmark, or
    /// else the one with the most floor in reach.
    fn rank(&self) -> impl Ord {
        (self.first_landmark.map(Reverse), self.cells_in_reach)
    }
}

/// One piece of each built room stays the room, and the others become chambers or corridors. A room
/// with too little left of it is removed.
///
/// `old` has the rooms from before they were cut. `landmarks` are the cells that must stay in a
/// room, the most important first.
pub(super) fn keep_one_piece_each(draft: &mut Draft, old: &Rooms, landmarks: &[Cell]) {
    draft.allow_interlocking_rooms();
    let in_reach = if draft.body_size() > 1 {
        draft.floor_in_reach()
    } else {
        draft.room_floor().clone()
    };
    let regions = Regions::of(draft.room_floor());
    let pieces = describe_pieces(&regions, old, &in_reach, landmarks);
    let kept = choose_pieces(&pieces, draft, old);
    convert_other_pieces(draft, &regions, &pieces, &kept);

    // `revise_rooms` visits the rooms in order, as `kept` lists them.
    let mut kept = kept.into_iter();
    draft.revise_rooms(|room| {
        let piece = kept.next().flatten()?;
        if regions.runs.label_at(room.center) == Some(piece) && in_reach.has(room.center) {
            return Some(room.center);
        }
        let cells = regions
            .runs
            .labelled(piece, room.bounds)
            .flat_map(Rect::cells);
        Some(new_center(cells, room.center, &in_reach))
    });
}

/// A piece for each of the regions.
fn describe_pieces(
    regions: &Regions,
    old: &Rooms,
    in_reach: &BitGrid,
    landmarks: &[Cell],
) -> Vec<RoomPiece> {
    let mut pieces = vec![RoomPiece::default(); regions.areas.len()];
    let mut is_seen = vec![false; regions.areas.len()];
    for run in regions.runs.all() {
        let label = run.label as usize;
        if !is_seen[label] {
            is_seen[label] = true;
            pieces[label].owner = old.id_at(run.rect().min);
        }
        pieces[label].cells_in_reach += in_reach.count_in(run.rect());
    }
    for (index, &cell) in landmarks.iter().enumerate() {
        if let Some(label) = regions.runs.label_at(cell) {
            pieces[label as usize].first_landmark.get_or_insert(index);
        }
    }
    pieces
}

/// For each built room, the piece that stays the room, if any is fit to.
fn choose_pieces(pieces: &[RoomPiece], draft: &Draft, old: &Rooms) -> Vec<Option<u32>> {
    let mut kept: Vec<Option<u32>> = vec![None; draft.rooms().len()];
    for (label, piece) in (0..).zip(pieces) {
        let Some(id) = piece.owner else {
            continue;
        };
        let room = &old[id];
        let least_cells = i64::from(room.area.min(MIN_CHAMBER_AREA) / 2).max(1);
        let can_stay_a_room = piece.cells_in_reach >= least_cells
            || piece.first_landmark.is_some()
            || room.prefab.is_some()
            || draft.rooms()[id.index()].is_required
            || (room.label.is_some() && piece.cells_in_reach > 0);
        let best = &mut kept[id.index()];
        if can_stay_a_room && best.is_none_or(|best| piece.rank() > pieces[best as usize].rank()) {
            *best = Some(label);
        }
    }
    kept
}

/// Turns each piece that is not `kept` into organic floor, or into corridor if it is small and has
/// no landmark.
fn convert_other_pieces(
    draft: &mut Draft,
    regions: &Regions,
    pieces: &[RoomPiece],
    kept: &[Option<u32>],
) {
    let mut is_kept = vec![false; pieces.len()];
    for &label in kept.iter().flatten() {
        is_kept[label as usize] = true;
    }
    for run in regions.runs.all() {
        let label = run.label as usize;
        if is_kept[label] {
            continue;
        }
        let is_chamber =
            regions.areas[label] >= MIN_CHAMBER_AREA || pieces[label].first_landmark.is_some();
        draft.fill_in(FloorKind::Room, run.rect());
        draft.dig(FloorKind::organic_or_corridor(is_chamber), run.rect());
    }
}

/// The cell nearest to the old centre. If it can be, it is in reach and away from the floor's edge.
fn new_center(cells: impl Iterator<Item = Cell>, old: Cell, in_reach: &BitGrid) -> Cell {
    let rank_of = |&cell: &Cell| {
        let is_at_edge = cell.ring().iter().any(|&other| !in_reach.has(other));
        (!in_reach.has(cell), is_at_edge, cell.distance_squared(old))
    };
    cells.min_by_key(rank_of).unwrap_or(old)
}
