//! Where the land ends: at the edge of the map, at another zone, and at a sketch's rock.

use crate::draft::{Draft, Land};
use crate::foundation::{Noise, Point, Seed};
use crate::grid::BitGrid;
use crate::recipe::Recipe;

/// The deepest that a hedge gets.
const MAX_HEDGE: i32 = 4;
/// A map has a cell of hedge for each so many cells of its shorter side.
const SIDE_PER_HEDGE_CELL: i32 = 20;

/// The cells of a zone that look like the outdoors, and those of them that are land. The rest of the
/// zone is left for the walls of other zones and of drawn rooms.
pub(super) fn country_and_land(draft: &Draft, zone: usize, outdoor_zones: &[bool]) -> [BitGrid; 2] {
    let mut indoors = BitGrid::new(draft.size());
    for (area, _) in draft
        .zone_areas()
        .iter()
        .zip(outdoor_zones)
        .filter(|it| !it.1)
    {
        indoors.add(area);
    }
    let context = draft.context();
    let space = if context.world.is_some() {
        context.inner
    } else {
        context.room_area
    };
    let mut country = draft.zone_areas()[zone].clone();
    let mut land = draft.free_cells(space, 0);
    if !indoors.is_empty() {
        let walls = indoors.grown(draft.wall_thickness());
        country.remove(&walls);
        land.remove(&walls.dilated());
    }
    if let Some(mask) = draft.mask() {
        land.add(&mask.floor);
        for &(cell, _) in &mask.features {
            land.set(cell, true);
        }
        let mut room_walls = BitGrid::new(draft.size());
        for room in &mask.rooms {
            room_walls.fill(room.grown(draft.wall_thickness()));
        }
        room_walls.keep(&mask.reserved);
        country.remove(&room_walls.without(&land));
    }
    land.keep(&country);
    [country, land]
}

/// Grows a ragged hedge on those `cells` that lie near the end of the land.
pub(super) fn grow_hedge(
    land: &mut Land,
    cells: &BitGrid,
    beyond: &BitGrid,
    recipe: &Recipe,
    seed: Seed,
) {
    let deepest = (recipe.map_width.min(recipe.map_height) / SIDE_PER_HEDGE_CELL).min(MAX_HEDGE);
    let noise = Noise::new(seed, 2 * MAX_HEDGE);
    let mut near = beyond.clone();
    // Sea and mountain close the land by themselves.
    for cell in beyond
        .cells()
        .filter(|&cell| recipe.blocks_walking(land.ground[cell]))
    {
        near.set(cell, false);
    }
    for depth in 0..deepest {
        let nearer = std::mem::replace(&mut near, BitGrid::new(cells.size()));
        near = nearer.with_neighbors();
        let mut ring = near.without(&nearer);
        ring.keep(cells);
        ring.remove(&land.blocked);
        for cell in ring.cells() {
            let is_covered = depth == 0 || noise.at(Point::of(cell)) > (depth - 2) * 120;
            if is_covered && let Some(hedge) = recipe.hedge_on(land.ground[cell]) {
                land.put(cell, hedge, recipe);
            }
        }
    }
}
