//! Surveys a map again once features and secret doors have changed its floor, so that its rooms stay true.

use std::cmp::Reverse;

use super::{MIN_CHAMBER_AREA, Survey, find_rooms, trace_paths};
use crate::draft::{Draft, FloorKind};
use crate::grid::{BitGrid, BorderTally, Cell, Rect, Regions};
use crate::map::{Lock, Room, Rooms, SecretDoor};

/// Returns the rooms as they are now. `survey` is from before the change.
pub(crate) fn revise(
    draft: &mut Draft,
    survey: &Survey,
    locks: &[Lock],
    secrets: &[SecretDoor],
) -> Rooms {
    let ends = survey.ends;
    let ends_first = ends.into_iter().flat_map(|ends| [ends.start, ends.exit]);
    let landmarks: Vec<Cell> = ends_first
        .chain(locks.iter().map(|lock| lock.key))
        .collect();
    keep_one_piece_each(draft, &survey.rooms, &landmarks);
    let mut pinned: Vec<Cell> = ends
        .into_iter()
        .flat_map(|ends| [ends.exit, ends.start])
        .collect();
    let mut rooms = find_rooms(draft, &pinned);
    if landmarks.iter().any(|&cell| rooms.id_at(cell).is_none()) {
        pinned.splice(
            0..0,
            landmarks
                .into_iter()
                .filter(|&cell| rooms.id_at(cell).is_none()),
        );
        rooms = find_rooms(draft, &pinned);
    }
    let Some(ends) = ends else { return rooms };
    trace_paths(&mut rooms, ends);
    if !secrets.is_empty() {
        // Steps and the main path go by the ways that can be seen. Only a hidden room is counted through its secret.
        let mut plain = without_secrets(&rooms, secrets, draft.size());
        trace_paths(&mut plain, ends);
        for (room, seen) in rooms.list.iter_mut().zip(plain.list) {
            room.on_main_path = seen.on_main_path;
            room.steps_from_start = if seen.steps_from_start < 0 {
                room.steps_from_start
            } else {
                seen.steps_from_start
            };
        }
        rooms.main_path = plain.main_path;
    }
    rooms
}

/// The same rooms, joined only by the ways that can be seen.
fn without_secrets(rooms: &Rooms, secrets: &[SecretDoor], size: Cell) -> Rooms {
    let count = rooms.list.len() as u32;
    let mut corridors = BitGrid::new(size);
    rooms
        .places
        .all()
        .iter()
        .filter(|run| run.label >= count)
        .for_each(|run| corridors.fill(run.rect()));
    secrets
        .iter()
        .for_each(|secret| corridors.erase(secret.passage));
    let corridors = Regions::of(&corridors);
    let floors = rooms.places.relabeled(|id| (id < count).then_some(id));
    let list: Vec<Room> = rooms
        .list
        .iter()
        .map(|room| Room::new(room.center, room.zone))
        .collect();
    let mut tally = BorderTally::new(list.len() + corridors.areas.len());
    let places = floors.merged(corridors.runs, count);
    places.tally_borders(0..places.height(), &mut tally);
    Rooms::new(list, places, corridors.areas.len(), &tally.borders)
}

/// A lake may cut a built room in pieces. One stays the room, and the others become chambers or corridors.
fn keep_one_piece_each(draft: &mut Draft, old: &Rooms, landmarks: &[Cell]) {
    draft.allow_interlocking_rooms();
    let in_reach = if draft.body_size() > 1 {
        draft.floor_in_reach()
    } else {
        draft.room_floor().clone()
    };
    let pieces = Regions::of(draft.room_floor());
    let mut reached = vec![0; pieces.areas.len()];
    let mut owners = vec![None; pieces.areas.len()];
    for run in pieces.runs.all() {
        reached[run.label as usize] += in_reach.count_in(run.rect());
        owners[run.label as usize].get_or_insert_with(|| old.id_at(run.rect().min));
    }
    let with_landmark: Vec<u32> = landmarks
        .iter()
        .filter_map(|&cell| pieces.runs.label_at(cell))
        .collect();
    let rank = |piece: u32| {
        (
            with_landmark
                .iter()
                .position(|&it| it == piece)
                .map(Reverse),
            reached[piece as usize],
        )
    };
    let mut kept: Vec<Option<u32>> = vec![None; draft.rooms().len()];
    for (piece, id) in (0..)
        .zip(owners)
        .filter_map(|(piece, id)| Some((piece, id??)))
    {
        let least = i64::from(old[id].area.min(MIN_CHAMBER_AREA) / 2).max(1);
        let is_a_room = reached[piece as usize] >= least
            || with_landmark.contains(&piece)
            || old[id].prefab.is_some()
            || draft.rooms()[id.index()].is_required
            || old[id].label.is_some() && reached[piece as usize] > 0;
        if is_a_room && kept[id.index()].is_none_or(|best| rank(piece) > rank(best)) {
            kept[id.index()] = Some(piece);
        }
    }

    let mut is_kept = vec![false; pieces.areas.len()];
    kept.iter()
        .flatten()
        .for_each(|&piece| is_kept[piece as usize] = true);
    for run in pieces
        .runs
        .all()
        .iter()
        .filter(|run| !is_kept[run.label as usize])
    {
        let is_chamber = pieces.areas[run.label as usize] >= MIN_CHAMBER_AREA
            || with_landmark.contains(&run.label);
        draft.fill_in(FloorKind::Room, run.rect());
        draft.dig(FloorKind::organic_or_corridor(is_chamber), run.rect());
    }
    let mut kept = kept.into_iter();
    draft.revise_rooms(|room| {
        let piece = kept.next().flatten()?;
        if pieces.runs.label_at(room.center) == Some(piece) && in_reach.has(room.center) {
            return Some(room.center);
        }
        let cells = pieces
            .runs
            .labelled(piece, room.bounds)
            .flat_map(Rect::cells);
        Some(new_center(cells, room.center, &in_reach))
    });
}

/// The cell nearest to the old centre, away from the water's edge if there is such a cell.
fn new_center(cells: impl Iterator<Item = Cell>, old: Cell, in_reach: &BitGrid) -> Cell {
    let is_at_edge = |cell: Cell| cell.ring().iter().any(|&other| !in_reach.has(other));
    cells
        .min_by_key(|&cell| {
            (
                !in_reach.has(cell),
                is_at_edge(cell),
                cell.distance_squared(old),
            )
        })
        .unwrap_or(old)
}
