//! Surveys a map again once features and secret doors have changed its floor, so that its rooms
//! stay true.

use super::Survey;
use super::cut_rooms::keep_one_piece_each;
use super::paths::trace_paths;
use super::rooms::find_rooms;
use super::wilds::Wilds;
use crate::draft::Draft;
use crate::grid::{BitGrid, BorderTally, Cell, Regions};
use crate::map::{Ends, Lock, Room, Rooms, SecretDoor};

/// Returns the rooms as they are now. `survey` is from before the change.
pub(crate) fn revise(
    draft: &mut Draft,
    survey: &Survey,
    locks: &[Lock],
    secrets: &[SecretDoor],
) -> Rooms {
    // The cells that must stay in a room, the most important first.
    let mut landmarks = Vec::new();
    if let Some(ends) = survey.ends {
        landmarks.extend([ends.start, ends.exit]);
    }
    landmarks.extend(locks.iter().map(|lock| lock.key));

    keep_one_piece_each(draft, &survey.rooms, &landmarks);
    let mut rooms = find_rooms_around(draft, survey.ends, &landmarks);
    if let Some(ends) = survey.ends {
        trace_paths(&mut rooms, ends);
        if !secrets.is_empty() {
            prefer_visible_ways(&mut rooms, ends, secrets, draft);
        }
    }
    rooms
}

/// Finds the rooms with the two ends as chamber centres. If that leaves a landmark in no room, it
/// finds them once more, with that landmark as a centre too.
fn find_rooms_around(draft: &Draft, ends: Option<Ends>, landmarks: &[Cell]) -> Rooms {
    let pinned_ends = match ends {
        Some(ends) => vec![ends.exit, ends.start],
        None => Vec::new(),
    };
    let rooms = find_rooms(draft, &pinned_ends);
    let mut pinned: Vec<Cell> = landmarks
        .iter()
        .copied()
        .filter(|&cell| rooms.id_at(cell).is_none())
        .collect();
    if pinned.is_empty() {
        return rooms;
    }
    pinned.extend(pinned_ends);
    find_rooms(draft, &pinned)
}

/// Makes the steps and the main path go by the ways that can be seen. Only a hidden room keeps the
/// steps that were counted through a secret door.
fn prefer_visible_ways(rooms: &mut Rooms, ends: Ends, secrets: &[SecretDoor], draft: &Draft) {
    let mut visible = without_secrets(rooms, secrets, draft);
    trace_paths(&mut visible, ends);
    for (room, as_seen) in rooms.list.iter_mut().zip(visible.list) {
        room.on_main_path = as_seen.on_main_path;
        let is_hidden = as_seen.steps_from_start < 0;
        if !is_hidden {
            room.steps_from_start = as_seen.steps_from_start;
        }
    }
    rooms.main_path = visible.main_path;
}

/// A copy of the rooms, joined only by the ways that can be seen.
fn without_secrets(rooms: &Rooms, secrets: &[SecretDoor], draft: &Draft) -> Rooms {
    // Among the places, corridors are numbered after the rooms.
    let first_corridor = rooms.list.len() as u32;
    let mut corridors = BitGrid::new(draft.size());
    for run in rooms.places.all() {
        if run.label >= first_corridor {
            corridors.fill(run.rect());
        }
    }
    for secret in secrets {
        corridors.erase(secret.passage);
    }
    let wilds = Wilds::of(draft);
    if let Some(wilds) = &wilds {
        corridors.remove(&wilds.cells);
    }
    let corridors = Regions::of(&corridors);
    let room_floor = rooms
        .places
        .clone()
        .relabeled(|place| (place < first_corridor).then_some(place));
    let list: Vec<Room> = rooms
        .list
        .iter()
        .map(|room| Room::new(room.center, room.zone))
        .collect();
    let mut tally = BorderTally::new(list.len() + corridors.areas.len());
    let places = room_floor.merged(corridors.runs, first_corridor);
    places.tally_borders(0..places.height(), &mut tally);
    match wilds {
        Some(wilds) => wilds.join(list, places, corridors.areas.len(), tally.borders),
        None => Rooms::new(list, places, corridors.areas.len(), &tally.borders),
    }
}
