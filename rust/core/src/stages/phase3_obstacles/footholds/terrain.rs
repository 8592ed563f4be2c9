//! Reads the draft as a terrain, and tells where it may be changed.

use super::Layout;
use crate::draft::{Draft, FloorKind};
use crate::grid::{BitGrid, Cell, Rect, Regions};
use crate::jumping::mending::Site;
use crate::jumping::{Block, BlockGrid, Flight};
use crate::recipe::Recipe;

pub(super) fn site_of(draft: &mut Draft, layout: &Layout, flight: Flight, recipe: &Recipe) -> Site {
    fill_cracks(draft, layout, &flight);
    let floor = draft.floor();
    let mut terrain = BlockGrid::solid(Rect::of_size(draft.size()));
    for row in floor.rows() {
        terrain.fill(row, Block::Air);
    }
    if let Some(ids) = &layout.features.ids {
        for cell in layout.features.covered.cells() {
            terrain.set(cell, Block::of_feature(ids[cell], recipe));
        }
    }

    let mut site = Site::new(flight, terrain, draft.context().seed.named("footholds"));
    site.wall_thickness = draft.wall_thickness();
    site.buildable = floor.without(&layout.features.covered);
    for room in draft.rooms().iter().filter(|room| room.prefab.is_some()) {
        let own = room.interior();
        site.buildable
            .paste(&draft.room_floor().cropped(own), own.min, false);
    }
    site.avoided = upright_doorways(&layout.landmarks.doorways, draft);

    // A new opening could join rooms that a flow keeps apart.
    if !recipe.uses_flows() {
        site.diggable = BitGrid::filled(draft.size(), draft.context().inner);
        site.diggable.remove(draft.keep_out());
        site.diggable.remove(&floor);
        site.diggable.remove(&layout.landmarks.doorways.grown(1));
    }
    site
}

/// A hole in a floor or a ceiling is left open, since a door would lie flat there.
pub(super) fn upright_doorways(doorways: &BitGrid, draft: &Draft) -> BitGrid {
    let beside_rooms = draft
        .room_floor()
        .map(|cells| cells.ring[2] | cells.ring[6]);
    doorways.shared_with(&beside_rooms)
}

/// Fills in the generated floor that the body cannot get into. A body that nearly fits could jam
/// there.
fn fill_cracks(draft: &mut Draft, layout: &Layout, flight: &Flight) {
    if flight.footprint == Cell::splat(1) {
        return;
    }
    let mut open = draft.floor();
    open.add(&layout.features.covered);
    let corners = Regions::of(&open.clone().rect_corners(flight.footprint));
    let mut kept = corners.largest(draft.size()).rects(flight.footprint);
    kept.add(&draft.unchangeable_cells());
    kept.add(&layout.features.covered);
    for room in draft.rooms().iter().filter(|room| room.prefab.is_some()) {
        kept.fill(room.bounds);
    }
    for door in layout.landmarks.locked_doors() {
        kept.set(door, true);
    }
    kept.keep(&open);
    // A crack may be where a wall was too thin, and was opened.
    loop {
        let thin_walls = kept
            .gaps_narrower_than(draft.wall_thickness())
            .shared_with(&open);
        if thin_walls.is_empty() {
            break;
        }
        kept.add(&thin_walls);
    }
    // What is kept for its own sake may need a crack to stay joined to the rest.
    if Regions::of(&kept).areas.len() == 1 {
        for kind in FloorKind::ALL {
            draft.fill_in_all_but(kind, &kept);
        }
    }
}
