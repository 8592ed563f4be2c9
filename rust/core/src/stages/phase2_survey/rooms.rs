//! Divides the floor into *places*, which are built rooms, chambers and corridors, and finds which
//! of them touch.

use super::chambers;
use super::entrances::count_entrances;
use super::wilds::Wilds;
use crate::draft::{Draft, DraftRoom};
use crate::grid::{BorderTally, Cell, Rect, Regions, Runs};
use crate::map::{Room, Rooms};

/// Built rooms keep the draft's order, and chambers follow. `pinned` cells become chamber centres.
/// If a chamber has several of them, the last one wins.
pub(crate) fn find_rooms(draft: &Draft, pinned: &[Cell]) -> Rooms {
    find_places(draft, pinned, Wilds::of(draft))
}

/// Like [`find_rooms`], with the land between the sites cut into chambers as a cave is.
pub(crate) fn find_rooms_and_stretches(draft: &Draft, pinned: &[Cell]) -> Rooms {
    find_places(draft, pinned, None)
}

fn find_places(draft: &Draft, pinned: &[Cell], wilds: Option<Wilds>) -> Rooms {
    let in_reach = if draft.body_size() > 1 {
        Some(draft.floor_in_reach())
    } else {
        None
    };
    let seed = draft.context().seed.named("chambers");
    let caves = wilds.as_ref().map(|_| draft.cave_floor());
    let organic = caves.as_ref().unwrap_or(draft.organic());
    let chambers = chambers::cut(organic, pinned, in_reach.as_ref(), seed);
    let built = built_room_floor(draft);
    let corridors = corridor_regions(draft, &chambers.leftovers, wilds.as_ref());

    // Places are numbered in one sequence: built rooms, then chambers, then corridors.
    let first_chamber = draft.rooms().len() as u32;
    let first_corridor = first_chamber + chambers.centers.len() as u32;
    let mut tally = BorderTally::new(first_corridor as usize + corridors.areas.len());
    for &(a, b) in &chambers.touching {
        tally.add(first_chamber + a, first_chamber + b, 0);
    }
    // The borders between chambers are now known, so only rows with other floor need a look.
    let has_other_floor = |y: i32| !built.row(y).is_empty() || !corridors.runs.row(y).is_empty();
    let rows: Vec<i32> = (0..draft.size().y)
        .filter(|&y| has_other_floor(y) || has_other_floor(y + 1))
        .collect();
    let places = built
        .merged(chambers.runs, first_chamber)
        .merged(corridors.runs, first_corridor);
    places.tally_borders(rows.into_iter(), &mut tally);

    let list = list_rooms(draft, &chambers.centers, &places);
    let mut rooms = match wilds {
        Some(wilds) => wilds.join(list, places, corridors.areas.len(), tally.borders),
        None => Rooms::new(list, places, corridors.areas.len(), &tally.borders),
    };
    count_entrances(&mut rooms, draft);
    rooms
}

/// The floor of the built rooms, labelled with each room's index.
fn built_room_floor(draft: &Draft) -> Runs {
    if !draft.has_interlocking_rooms() {
        let mut floor = Runs::of(draft.room_floor());
        floor.label_by(draft.rooms().iter().map(DraftRoom::interior));
        return floor;
    }
    // Bounds do not tell interlocking rooms apart, so each gets the region around its centre.
    let regions = Regions::of(draft.room_floor());
    let mut owners = vec![None; regions.areas.len()];
    for (id, room) in (0..).zip(draft.rooms()) {
        if let Some(region) = regions.runs.label_at(room.center) {
            owners[region as usize] = Some(id);
        }
    }
    regions.runs.relabeled(|region| owners[region as usize])
}

/// The connected corridors. They include the `leftovers` of organic floor, which are in no chamber.
fn corridor_regions(draft: &Draft, leftovers: &[Rect], wilds: Option<&Wilds>) -> Regions {
    let mut corridors = draft.corridors().without(draft.organic());
    for &rect in leftovers {
        corridors.fill(rect);
    }
    if let Some(wilds) = wilds {
        corridors.add(&wilds.without_sites);
    }
    Regions::of(&corridors)
}

/// The built rooms and then the chambers, each with its bounds and its area in `places`.
fn list_rooms(draft: &Draft, chamber_centers: &[Cell], places: &Runs) -> Vec<Room> {
    let built_rooms = draft.rooms().iter().map(|room| Room {
        prefab: room.prefab.as_deref().cloned(),
        label: room.label.clone(),
        is_chamber: room.is_clearing(),
        is_clearing: room.is_clearing(),
        ..Room::new(room.center, room.zone)
    });
    let chambers = chamber_centers.iter().map(|&center| Room {
        is_chamber: true,
        ..Room::new(center, draft.zone_at(center).unwrap_or(0))
    });
    let mut list: Vec<Room> = built_rooms.chain(chambers).collect();
    let extents = places.extents(list.len());
    for (room, (rect, area)) in list.iter_mut().zip(extents) {
        if let Some(rect) = rect {
            room.rect = rect.union(room.rect);
        }
        room.area = area;
    }
    list
}
