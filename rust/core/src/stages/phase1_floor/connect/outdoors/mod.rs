//! Joins the sites of the outdoors by roads, and the rest of the land to them.

mod islets;
mod network;
mod road_builder;
mod road_search;
mod settling;

use crate::draft::{Draft, FloorKind, Land};
use crate::foundation::Seed;
use crate::grid::{BitGrid, Rect};
use crate::recipe::{Gate, Recipe};
use crate::search::{connected_parts, walking};
use road_builder::RoadBuilder;
pub(crate) use settling::settle;

/// On a finite map, tunnels then join whatever this could not, such as another zone.
pub(crate) fn join(draft: &mut Draft, recipe: &Recipe, seed: Seed) {
    let Some(mut land) = draft.take_land() else {
        return;
    };
    make_way_for_rooms(draft, &mut land);
    open_prefabs(draft, &land);
    let mut allowed =
        BitGrid::filled(draft.size(), draft.context().inner).without(draft.keep_out());
    allowed.add(&draft.room_floor().shared_with(&land.cells));
    let stops = network::stops_of(draft, &land);
    // A small square shows where a road has arrived.
    let clearings = draft.rooms().iter().filter(|room| room.is_clearing());
    let mut paved: Vec<Rect> = clearings
        .map(|room| Rect::of_cell(room.center).grown(1))
        .collect();
    paved.retain(|&square| draft.room_floor().all_in(square.grown(1)));
    paved.extend(&draft.context().crossings);

    let builder = &mut RoadBuilder::new(draft, &mut land, recipe, allowed, seed.named("roads"));
    network::lay(builder, &stops, recipe.loop_ratio);
    for rect in paved {
        builder.pave(rect);
    }
    if builder.draft.context().world.is_some() {
        keep_only_floor_at_roads(draft);
    } else {
        islets::join_or_sink(builder, &stops, recipe.land_scale);
    }
    draft.set_land(land);
}

/// Takes the rooms that have walls out of the land, and digs the rest of it. A wall that a prefab
/// needs but does not draw looks like a hedge.
fn make_way_for_rooms(draft: &mut Draft, land: &mut Land) {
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
    draft.dig_cells(FloorKind::Organic, &land.walkable());
    draft.fill_in_forbidden_organic();
    let clearings = draft.room_floor().shared_with(&land.cells);
    draft.fill_in_cells(FloorKind::Organic, &clearings);
}

/// Opens the entrances that have dry land in front of them, or else one that leads to the water.
fn open_prefabs(draft: &mut Draft, land: &Land) {
    let body = draft.body_size();
    for index in 0..draft.rooms().len() {
        let bounds = draft.rooms()[index].bounds;
        let is_wet = |gate: &Gate| land.blocked.any_in(gate.landing(bounds, body));
        let mut gates = draft.rooms()[index].gates.clone().unwrap_or_default();
        gates.retain(|gate| land.country.all_in(gate.landing(bounds, body)));
        gates.sort_by_key(is_wet);
        for gate in gates {
            let room = &draft.rooms()[index];
            if draft.can_open(room, gate) && (room.opened.is_empty() || !is_wet(&gate)) {
                draft.open(index, gate);
            }
        }
    }
}

/// In a chunk, the floor is what its roads lead to. So no site and no spawn is ever cut off.
fn keep_only_floor_at_roads(draft: &mut Draft) {
    let reached = match draft.context().crossings.first() {
        Some(crossing) => {
            connected_parts(&walking(&draft.floor())).around(crossing.min, draft.size())
        }
        None => BitGrid::new(draft.size()),
    };
    draft.remove_rooms(|room| !reached.has(room.center));
    draft.fill_in_all_but(FloorKind::Organic, &reached);
    draft.fill_in_all_but(FloorKind::Corridor, &reached);
}
