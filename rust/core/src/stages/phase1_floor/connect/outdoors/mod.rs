//! Joins the sites of the outdoors by roads, and the rest of the land to them.

mod islets;
mod network;
mod prefabs;
mod road_builder;
mod road_search;
mod settling;

use crate::draft::{Draft, DraftRoom, FloorKind};
use crate::foundation::Seed;
use crate::grid::{BitGrid, Rect};
use crate::recipe::Recipe;
use crate::search::{connected_parts, walking};
use road_builder::RoadBuilder;
pub(crate) use settling::settle;

/// On a finite map, tunnels then join whatever this could not, such as another zone.
pub(crate) fn join(draft: &mut Draft, recipe: &Recipe, seed: Seed) {
    let Some(mut land) = draft.take_land() else {
        return;
    };
    prefabs::set_into_land(draft, &mut land, recipe);
    let mut allowed =
        BitGrid::filled(draft.size(), draft.context().inner).without(draft.keep_out());
    let bare_clearings = || {
        draft
            .rooms()
            .iter()
            .filter(|room| room.is_clearing() && room.prefab.is_none())
    };
    for part in bare_clearings().flat_map(DraftRoom::space) {
        allowed.fill(part);
    }
    let stops = network::stops_of(draft, &land);
    // A small square shows where a road has arrived.

    let mut paved: Vec<Rect> = bare_clearings()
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
