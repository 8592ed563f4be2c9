//! The stage that reads the rooms, their graph, the start, the exit and the main path from the finished floor.

mod again;
mod chambers;

pub(crate) use again::revise;
pub(crate) use chambers::MIN_CHAMBER_AREA;

use crate::draft::{Draft, DraftRoom};
use crate::foundation::Rng;
use crate::grid::{BorderTally, Cell, Regions, Runs};
use crate::map::{Ends, Room, RoomId, Rooms};
use crate::recipe::Placement;
use petgraph::unionfind::UnionFind;
use std::cell::LazyCell;

/// What the survey has found.
pub(crate) struct Survey {
    pub rooms: Rooms,
    /// `None` for a chunk of an endless world.
    pub ends: Option<Ends>,
}

pub(crate) fn survey(draft: &Draft) -> Survey {
    let [fixed_start, fixed_exit] = draft.fixed_ends();
    let pinned: Vec<Cell> = [draft.suggested_start(), fixed_exit, fixed_start]
        .into_iter()
        .flatten()
        .collect();
    let mut rooms = find_rooms(draft, &pinned);
    if draft.context().world.is_some() {
        return Survey { rooms, ends: None };
    }
    let ends = choose_ends(&rooms, draft, &mut draft.context().seed.named("ends").rng());
    if let Some(ends) = ends {
        trace_paths(&mut rooms, ends);
    }
    Survey { rooms, ends }
}

/// Built rooms keep the draft's order, and chambers follow. `pinned` cells become chamber centres.
pub(crate) fn find_rooms(draft: &Draft, pinned: &[Cell]) -> Rooms {
    let in_reach = (draft.body_size() > 1).then(|| draft.floor_in_reach());
    let chambers = chambers::cut(
        draft.organic(),
        pinned,
        in_reach.as_ref(),
        draft.context().seed.named("chambers"),
    );
    let mut built = Runs::of(draft.room_floor());
    if draft.has_interlocking_rooms() {
        let regions = Regions::of(draft.room_floor());
        let mut owners = vec![None; regions.areas.len()];
        for (id, room) in (0..).zip(draft.rooms()) {
            regions
                .runs
                .label_at(room.center)
                .inspect(|&region| owners[region as usize] = Some(id));
        }
        built = regions.runs.relabeled(|region| owners[region as usize]);
    } else {
        built.label_by(draft.rooms().iter().map(DraftRoom::interior));
    }
    let mut corridors = draft.corridors().without(draft.organic());
    chambers
        .leftovers
        .iter()
        .for_each(|&rect| corridors.fill(rect));
    let corridors = Regions::of(&corridors);

    let first_chamber = draft.rooms().len() as u32;
    let first_corridor = first_chamber + chambers.centers.len() as u32;
    // The chambers' borders with each other are known, so only rows with other floor are looked at again.
    let has_other_floor = |y: i32| !built.row(y).is_empty() || !corridors.runs.row(y).is_empty();
    let rows: Vec<i32> = (0..draft.size().y)
        .filter(|&y| has_other_floor(y) || has_other_floor(y + 1))
        .collect();
    let mut tally = BorderTally::new(first_corridor as usize + corridors.areas.len());
    chambers
        .touching
        .iter()
        .for_each(|&(a, b)| tally.add(first_chamber + a, first_chamber + b, 0));
    let places = built
        .merged(chambers.runs, first_chamber)
        .merged(corridors.runs, first_corridor);
    places.tally_borders(rows.into_iter(), &mut tally);

    let of_draft = |room: &DraftRoom| Room {
        prefab: room.prefab.as_deref().cloned(),
        label: room.label.clone(),
        ..Room::new(room.center, room.zone)
    };
    let chamber = |&at: &Cell| Room {
        is_chamber: true,
        ..Room::new(at, draft.zone_at(at).unwrap_or(0))
    };
    let mut list: Vec<Room> = draft
        .rooms()
        .iter()
        .map(of_draft)
        .chain(chambers.centers.iter().map(chamber))
        .collect();
    for (room, (rect, area)) in list.iter_mut().zip(places.extents(first_corridor as usize)) {
        room.rect = rect.map_or(room.rect, |rect| rect.union(room.rect));
        room.area = area;
    }
    let mut rooms = Rooms::new(list, places, corridors.areas.len(), &tally.borders);
    if draft.has_interlocking_rooms() {
        count_openings(&mut rooms, draft)
    } else {
        count_entrances(&mut rooms, draft)
    }
    rooms
}

/// A built room has an entrance for each doorway, and a chamber one for each place that it touches.
fn count_entrances(rooms: &mut Rooms, draft: &Draft) {
    let mut first_cells = draft
        .doorways()
        .map(|cells| cells.own & !cells.ring[0] & !cells.ring[6]);
    draft
        .doorless_ends()
        .iter()
        .for_each(|end| first_cells.set(end.span.min, true));
    for id in 0..rooms.list.len() {
        rooms.list[id].entrance_count = match draft.rooms().get(id) {
            Some(room) => first_cells.count_in(room.interior().grown(1)) as usize,
            None => rooms.graph.neighbors(id).count(),
        };
    }
}

/// The same where rooms have no bounds of their own: each connected group of floor beside a built room counts.
fn count_openings(rooms: &mut Rooms, draft: &Draft) {
    let mut beside = vec![Vec::new(); draft.rooms().len()];
    for cell in draft
        .room_floor()
        .with_neighbors()
        .shared_with(&draft.floor().without(draft.room_floor()))
        .cells()
    {
        let ids = cell
            .neighbors()
            .into_iter()
            .filter(|&other| draft.room_floor().has(other));
        ids.filter_map(|other| rooms.id_at(other))
            .for_each(|id| beside[id.index()].push(cell));
    }
    for id in 0..rooms.list.len() {
        rooms.list[id].entrance_count = match beside.get(id) {
            Some(cells) => {
                let mut groups = UnionFind::new(cells.len());
                let earlier = |index: usize| {
                    let cell: Cell = cells[index];
                    [cell, cell - Cell::new(1, 0), cell - Cell::new(0, 1)]
                        .map(|other| (index, cells[..index].binary_search(&other)))
                };
                let pairs = (0..cells.len()).flat_map(earlier);
                cells.len()
                    - pairs
                        .filter(|&(index, other)| {
                            other.is_ok_and(|other| groups.union(index, other))
                        })
                        .count()
            }
            None => rooms.graph.neighbors(id).count(),
        };
    }
}

/// Prefabs and the layout may have fixed the start or the exit. The others are chosen far apart.
fn choose_ends(rooms: &Rooms, draft: &Draft, rng: &mut Rng) -> Option<Ends> {
    let prefab_at = |wanted: Placement| {
        rooms.ids().find(|&id| {
            rooms[id]
                .prefab
                .as_ref()
                .is_some_and(|placed| placed.placement == wanted)
        })
    };
    // A prefab may have been built over the layout's start.
    let own_start = draft
        .suggested_start()
        .and_then(|cell| rooms.id_at(cell))
        .filter(|&id| rooms[id].prefab.is_none());
    let in_reach = LazyCell::new(|| draft.floor_in_reach());
    let [fixed_start, wanted_exit] = draft
        .fixed_ends()
        .map(|end| Some((end?, rooms.id_at(end?)?)).filter(|&(end, _)| in_reach.has(end)));
    // An end that a prefab has claimed for the other end is given up.
    let room_of = |end: Option<(Cell, RoomId)>, other| {
        end.map(|end| end.1)
            .filter(|&id| Some(id) != prefab_at(other))
    };
    let fixed_exit = prefab_at(Placement::Exit).or(room_of(wanted_exit, Placement::Start));
    let own_start =
        room_of(fixed_start, Placement::Exit).or(own_start.filter(|&id| Some(id) != fixed_exit));
    let start_room = match (prefab_at(Placement::Start).or(own_start), fixed_exit) {
        (Some(room), _) => room,
        (None, None) => pick_plain(rooms, |_| true, rng)?,
        (None, Some(exit)) => {
            let steps = rooms.steps_from(exit);
            let far = (steps.iter().max()? * 2 + 2) / 3;
            pick_plain(rooms, |id| steps[id.index()] >= far, rng)?
        }
    };
    let exit_room = fixed_exit.or_else(|| {
        let steps = rooms.steps_from(start_room);
        let most = *steps.iter().max()?;
        let far_dead_end =
            |id| id != start_room && rooms[id].is_dead_end() && steps[id.index()] >= most - 1;
        pick_plain(rooms, far_dead_end, rng)
            .or_else(|| pick_plain(rooms, |id| steps[id.index()] == most, rng))
    })?;

    let fixed_in =
        |end: Option<(Cell, RoomId)>, room| end.filter(|end| end.1 == room).map(|end| end.0);
    let start = fixed_in(fixed_start, start_room).unwrap_or(rooms[start_room].center);
    let farthest = || {
        rooms
            .cells(start_room)
            .filter(|&at| in_reach.has(at))
            .max_by_key(|at| at.distance_squared(start))
    };
    let usual = || {
        if exit_room == start_room {
            farthest()
        } else {
            Some(rooms[exit_room].center)
        }
    };
    let exit = fixed_in(wanted_exit, exit_room)
        .filter(|&exit| exit != start)
        .or_else(usual)?;
    (exit != start).then_some(Ends { start, exit })
}

/// A random room among the candidates. Prefabs have a purpose already, so they come last.
fn pick_plain(
    rooms: &Rooms,
    is_candidate: impl Fn(RoomId) -> bool,
    rng: &mut Rng,
) -> Option<RoomId> {
    let candidates = rooms.ids().filter(|&id| is_candidate(id));
    let (plain, prefabs): (Vec<RoomId>, _) = candidates.partition(|&id| rooms[id].prefab.is_none());
    rng.pick(if plain.is_empty() { &prefabs } else { &plain })
}

/// Fills in each room's steps from the start, and marks the main path.
pub(crate) fn trace_paths(rooms: &mut Rooms, ends: Ends) {
    let (Some(start), Some(exit)) = (rooms.id_at(ends.start), rooms.id_at(ends.exit)) else {
        return;
    };
    let steps = rooms.steps_from(start);
    rooms
        .list
        .iter_mut()
        .zip(steps)
        .for_each(|(room, steps)| room.steps_from_start = steps);

    let steps_to = |id: RoomId| rooms[id].steps_from_start;
    let back = |&id: &RoomId| {
        rooms
            .neighbors(id)
            .into_iter()
            .find(|&other| steps_to(other) < steps_to(id))
    };
    let mut path: Vec<RoomId> = std::iter::successors(Some(exit), back).collect();
    path.reverse();
    path.iter()
        .for_each(|id| rooms.list[id.index()].on_main_path = true);
    rooms.main_path = path;
}
