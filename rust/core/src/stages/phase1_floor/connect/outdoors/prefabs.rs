//! Sets the prefabs into the land. One that is walled all round keeps the theme's floor. Any other,
//! such as a village, stands open on the ground.

use crate::draft::{Draft, DraftRoom, FloorKind, Land};
use crate::grid::{BitGrid, Cell, Rect};
use crate::recipe::{Gate, Recipe};

pub(super) fn set_into_land(draft: &mut Draft, land: &mut Land, recipe: &Recipe) {
    for index in 0..draft.rooms().len() {
        if can_stand_open(draft, &draft.rooms()[index], land) {
            open_to_the_land(draft, index, land, recipe);
        }
    }
    make_way_for_walls(draft, land);
    for index in 0..draft.rooms().len() {
        open_entrances(draft, index, land, recipe);
    }
    draft.dig_cells(FloorKind::Organic, &land.walkable());
    draft.fill_in_forbidden_organic();
    let clearings = draft.room_floor().shared_with(&land.country);
    draft.fill_in_cells(FloorKind::Organic, &clearings);
}

/// Whether a prefab leaves out a wall that it would get indoors. One with a way in needs them all.
fn can_stand_open(draft: &Draft, room: &DraftRoom, land: &Land) -> bool {
    let Some(prefab) = &room.prefab else {
        return false;
    };
    let mut drawn = draft.room_floor().cropped(room.bounds);
    for &(cell, _) in &prefab.features {
        drawn.set(cell - room.bounds.min, true);
    }
    let around = drawn.with_neighbors();
    for &cell in &prefab.walls {
        drawn.set(cell - room.bounds.min, true);
    }
    !around.without(&drawn).is_empty()
        && !prefab.ways.has_direction()
        && land.country.all_in(room.bounds)
}

/// Makes the prefab a clearing. Its entrances become land, where roads will end.
fn open_to_the_land(draft: &mut Draft, index: usize, land: &mut Land, recipe: &Recipe) {
    let room = &draft.rooms()[index];
    let bounds = room.bounds;
    let entrances: Vec<Rect> = room
        .gates
        .iter()
        .flatten()
        .map(|gate| gate.passage(bounds))
        .collect();
    let is_entrance = |cell: Cell| entrances.iter().any(|entrance| entrance.contains(cell));
    let mut walls = BitGrid::new(bounds.size());
    let mut features = walls.clone();
    if let Some(prefab) = &room.prefab {
        for &cell in prefab.walls.iter().filter(|&&cell| !is_entrance(cell)) {
            walls.set(cell - bounds.min, true);
        }
        for &(cell, _) in &prefab.features {
            features.set(cell - bounds.min, true);
        }
    }

    let floor = draft.room_floor().cropped(bounds);
    let is_inside = |cell: Cell| draft.context().inner.contains(cell);
    for cell in bounds.cells() {
        if floor.has(cell - bounds.min) || (is_entrance(cell) && is_inside(cell)) {
            land.clear(cell, recipe);
        }
    }
    let on_map = |part: &BitGrid| {
        let mut cells = BitGrid::new(draft.size());
        cells.paste(part, bounds.min, true);
        cells
    };
    land.give_up(&on_map(&walls));
    land.remove_cells(&on_map(&features.without(&floor)));

    let mut own = floor;
    own.add(&walls);
    own.add(&features);
    draft.make_clearing(index, own.rows().map(|row| row.moved(bounds.min)).collect());
}

/// Takes the rooms that have walls out of the land. What such a prefab does not draw of its bounds
/// looks like a hedge.
fn make_way_for_walls(draft: &Draft, land: &mut Land) {
    let mut footprints = BitGrid::new(draft.size());
    let mut drawn_walls = BitGrid::new(draft.size());
    for room in draft.rooms().iter().filter(|room| !room.is_clearing()) {
        for part in room.footprint() {
            footprints.fill(part);
        }
        for &cell in room.prefab.iter().flat_map(|prefab| &prefab.walls) {
            drawn_walls.set(cell, true);
        }
    }
    if !footprints.is_empty() {
        let mut indoors = drawn_walls.grown(draft.wall_thickness() - 1);
        indoors.add(draft.room_floor());
        land.wall_up(&footprints);
        land.give_up(&indoors.shared_with(&footprints));
    }
}

/// Opens the entrances that have dry land in front of them, or else makes some in front of one.
fn open_entrances(draft: &mut Draft, index: usize, land: &mut Land, recipe: &Recipe) {
    let bounds = draft.rooms()[index].bounds;
    let body = draft.body_size();
    let landing_of = |gate: &Gate| gate.landing(bounds, body);
    let mut gates = draft.rooms()[index].gates.clone().unwrap_or_default();
    gates.retain(|gate| land.country.all_in(landing_of(gate)));
    gates.sort_by_key(|gate| land.blocked.any_in(landing_of(gate)));
    for gate in gates {
        let room = &draft.rooms()[index];
        let is_wanted = room.opened.is_empty() || !land.blocked.any_in(landing_of(&gate));
        if is_wanted && draft.can_open(room, gate) {
            draft.open(index, gate);
            for cell in landing_of(&gate).cells() {
                land.clear(cell, recipe);
            }
        }
    }
}
