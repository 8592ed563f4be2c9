//! Turns the rectangles that a sketch has named into built rooms, with doorways.

use crate::draft::{Draft, DraftRoom, FloorKind, Joining};
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::map::RoomLabel;
use crate::recipe::SketchRoom;

/// A wider opening in a room's wall gets no door.
const WIDEST_DOORWAY: i64 = 5;

pub(super) fn add(draft: &mut Draft, rooms: &[SketchRoom], drawn_floor: &BitGrid) {
    let in_reach = draft.floor_in_reach();
    let other_doorways = draft.doorways();
    let mut added = Vec::new();
    for room in rooms {
        if add_room(draft, room, drawn_floor, &in_reach) {
            added.push(room.rect());
        }
    }
    mark_doorways(draft, &added, other_doorways);
}

/// The largest piece of drawn floor in the rectangle becomes the room. Returns false if a body can
/// get to none of it.
fn add_room(
    draft: &mut Draft,
    room: &SketchRoom,
    drawn_floor: &BitGrid,
    in_reach: &BitGrid,
) -> bool {
    let rect = room.rect();
    let floor = Regions::of(&drawn_floor.cropped(rect)).largest(rect.size());
    let cells = floor
        .cells()
        .map(|cell| cell + rect.min)
        .filter(|&cell| in_reach.has(cell));
    // The start is the best centre, then the exit, and then the cell nearest to the middle.
    let rank = |&cell: &Cell| {
        let [start, exit] = draft.fixed_ends();
        let distance = cell.distance_squared(rect.center());
        (start != Some(cell), exit != Some(cell), distance)
    };
    let Some(center) = cells.min_by_key(rank) else {
        return false;
    };

    draft.dig_patch(FloorKind::Room, &floor, rect.min);
    draft.fill_in_patch(FloorKind::Organic, &floor, rect.min);
    // What a tunnel has cut inside the rectangle is no doorway.
    let tunnels = draft.corridors().cropped(rect).without(&floor);
    draft.dig_patch(FloorKind::Organic, &tunnels, rect.min);
    draft.fill_in(FloorKind::Corridor, rect);

    let label = RoomLabel {
        name: String::new(),
        role: room.role.clone(),
    };
    let zone = draft.zone_at(center).unwrap_or(0);
    draft.add_room(DraftRoom {
        label: Some(Box::new(label)),
        parts: vec![rect],
        ..DraftRoom::new(rect, draft.wall_thickness(), center, zone, Joining::Tunnels)
    });
    draft.allow_interlocking_rooms();
    true
}

/// Corridor cells beside a room get doors. So a plain gap in a room's wall becomes corridor, and
/// any other opening becomes organic floor. `doorways` begins with those of the other rooms.
fn mark_doorways(draft: &mut Draft, rooms: &[Rect], mut doorways: BitGrid) {
    let floor = draft.floor();
    let mut other_openings = BitGrid::new(draft.size());
    let mut gaps = Vec::new();
    for &room in rooms {
        for side in Side::ALL {
            for opening in openings(room, side, &floor) {
                if is_plain_gap(draft, opening, side, &floor) {
                    doorways.fill(opening);
                    gaps.push(opening);
                } else {
                    other_openings.fill(opening);
                }
                draft.fill_in(FloorKind::Corridor, opening);
                draft.dig(FloorKind::Organic, opening);
            }
        }
    }
    // Two rooms may share a gap, but two doors must not touch.
    for gap in gaps {
        if !other_openings.any_in(gap) && doorways.count_in(gap.grown(1)) == gap.area() {
            draft.dig(FloorKind::Corridor, gap);
            draft.fill_in(FloorKind::Organic, gap);
        }
    }
}

/// The unbroken stretches of floor in one wall of a room, its corners included.
fn openings(room: Rect, side: Side, floor: &BitGrid) -> Vec<Rect> {
    let along = side.clockwise();
    let wall = room
        .beside(side)
        .extended(along, 1)
        .extended(along.opposite(), 1);
    let cells: Vec<Cell> = wall.cells().collect();
    cells
        .split(|&cell| !floor.has(cell))
        .filter_map(|stretch| Rect::around(stretch.iter().copied()))
        .collect()
}

/// Whether an opening suits a door: it is narrow, has floor on both sides, and no lake beside it.
fn is_plain_gap(draft: &Draft, opening: Rect, side: Side, floor: &BitGrid) -> bool {
    let is_by_a_lake = draft
        .fixed_lakes()
        .is_some_and(|lakes| lakes.any_in(opening.grown(1)));
    // A road may yet be cut through the land, so that makes no doorpost. A clearing has no doors.
    let frame = [opening.widened(side, 1), opening.beside(side.opposite())];
    let is_on_land = draft
        .land()
        .is_some_and(|land| frame.iter().any(|&part| land.country.any_in(part)));
    (draft.body_size().into()..=WIDEST_DOORWAY).contains(&opening.area())
        && draft.room_floor().all_in(opening.beside(side.opposite()))
        && floor.all_in(opening.beside(side))
        && !is_by_a_lake
        && !is_on_land
}
