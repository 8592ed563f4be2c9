//! The stage that fills each zone with rooms or organic floor. Each algorithm is a
//! [`Layout`](algorithm::Layout) in its own file.

// The algorithms.
mod accretion;
mod bsp;
mod caves;
mod drunkard;
mod growth;
mod outdoors;
mod room_grid;
mod rooms;

// What the algorithms share.
mod algorithm;
mod area;
mod room_limit;
mod room_style;
pub(crate) mod shapes;
mod terraces;

// What the stage knows of each zone.
mod room_counts;
mod zone_layout;

use super::prefab_site::{PrefabCopy, unplaced};
use crate::draft::{Draft, FloorKind};
use crate::foundation::Seed;
use crate::grid::{BitGrid, Cell};
use area::ZoneArea;
pub(crate) use outdoors::road_crossings;
use room_counts::rooms_in_zone;
pub(crate) use room_counts::warn_of_room_counts;
pub(crate) use room_limit::RoomLimit;
pub(crate) use zone_layout::ZoneLayout;

/// Lays out every zone. `will_pack_prefabs` tells whether the required prefabs will be packed over
/// the result.
pub(crate) async fn fill(
    draft: &mut Draft,
    zones: &[ZoneLayout],
    copies: &[PrefabCopy<'_>],
    will_pack_prefabs: bool,
    seed: Seed,
) {
    let copies = unplaced(copies, draft);
    // Beside gates only a sketch has floor outside the rooms' area. A chunk's caves reach its edge.
    let context = draft.context();
    let space = if context.world.is_some() {
        context.inner
    } else {
        context.room_area
    };
    for (index, zone) in zones.iter().enumerate() {
        let mut cells = if zone.layout.covers_fixed_cells() {
            BitGrid::filled(draft.size(), space)
        } else {
            draft.free_cells(space, 0)
        };
        cells.keep(&draft.zone_areas()[index]);
        let Some(bounds) = cells.extent() else {
            continue;
        };
        let prefabs: Vec<_> = copies
            .iter()
            .copied()
            .filter(|copy| copy.zone == index)
            .collect();
        let rooms = rooms_to_add(zone, rooms_in_zone(draft, index), prefabs.len());
        let ends = ends_without_rooms(draft, &cells);
        let seed = seed.named(zone.name.as_deref().unwrap_or_default());
        let area = ZoneArea {
            zone: index,
            cells,
            bounds,
            rooms,
            prefabs,
            ends,
            will_pack_prefabs,
            seed,
            cancelled: draft.context().cancelled.clone(),
        };
        let start = zone.layout.fill(draft, &area, &mut seed.rng()).await;
        if zone.is_organic && draft.is_side_view() {
            cut_terraces(draft, &area);
        }
        if index == 0
            && let Some(start) = start
        {
            draft.suggest_start(start);
        }
    }
}

fn cut_terraces(draft: &mut Draft, area: &ZoneArea) {
    let rng = &mut area.seed.named("terraces").rng();
    let floor = draft.organic().shared_with(&area.cells);
    let terraced = terraces::terraced(&floor, draft.body_size() + 1, rng);
    draft.fill_in_cells(FloorKind::Organic, &floor);
    draft.dig_cells(FloorKind::Organic, &terraced.shared_with(&area.cells));
}

/// The zone's share of rooms, less those that are `built` and the `prefabs` that will be attached.
/// It is at least 1 unless the share is 0.
fn rooms_to_add(zone: &ZoneLayout, built: usize, prefabs: usize) -> usize {
    let attached = if zone.layout.attaches_prefabs() {
        prefabs
    } else {
        0
    };
    let least = zone.rooms.min(1);
    zone.rooms.saturating_sub(attached + built).max(least)
}

/// The fixed ends that lie in `cells` and have no room yet.
fn ends_without_rooms(draft: &Draft, cells: &BitGrid) -> Vec<Cell> {
    let ends = draft.fixed_ends().into_iter().flatten();
    ends.filter(|&end| cells.has(end) && !draft.keep_out().has(end))
        .collect()
}
