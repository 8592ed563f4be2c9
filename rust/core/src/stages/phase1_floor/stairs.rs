//! The stage for `align_stairs`: where a floor starts and ends, and how the map is made to have floor there.

use super::layout::ZoneLayout;
use super::prefab_site::{PrefabCopy, PrefabSite};
use crate::draft::{Draft, DraftRoom, FloorKind, Joining};
use crate::foundation::{Rng, Seed, Warning};
use crate::grid::{Cell, Rect};
use crate::map::Ends;
use crate::recipe::{Placement, Recipe};

/// The start and the exit. They depend on the seed, the depth and the size, and only the thickest walls push them in.
pub(crate) fn aligned_ends(recipe: &Recipe) -> Option<Ends> {
    let at = |depth| stairs(recipe.seed, depth, recipe.size(), recipe.wall_thickness);
    recipe.align_stairs.then(|| Ends {
        start: at(recipe.depth),
        exit: at(recipe.depth + 1),
    })
}

/// The stairs lie in the two outer thirds of the map's longer side by turns, so those of a floor are far apart.
fn stairs(seed: i64, depth: i32, size: Cell, wall_thickness: i32) -> Cell {
    let root = Seed::new(seed).named("stairs");
    let is_wide = size.x > size.y || size.x == size.y && root.below(2) == 0;
    let turn = |cell: Cell| if is_wide { cell } else { cell.transposed() };
    // Up to 6, the margin is the same for every thickness, so floors with different walls still line up.
    let margin = |side: i32| (side / 7).max(6).min((side - 6) / 2).max(wall_thickness);
    let inner =
        Rect::of_size(turn(size)).grown_by(Cell::new(-margin(turn(size).x), -margin(turn(size).y)));
    let band = Rect::new(
        inner.min,
        Cell::new((inner.width() / 4).max(1), inner.height()),
    );
    let is_far = (depth as u32 + root.named("side").below(2)) % 2 == 1;
    let band = band.moved(Cell::new(
        if is_far {
            inner.width() - band.width()
        } else {
            0
        },
        0,
    ));
    turn(root.numbered(depth.into()).rng().cell_in(band))
}

/// Builds the start and exit prefabs around the fixed ends, before the layouts fill the rest.
pub(crate) fn place_prefabs(
    draft: &mut Draft,
    copies: &[PrefabCopy],
    zones: &[ZoneLayout],
    rng: &mut Rng,
) {
    let body = draft.body_size();
    let ends = draft.fixed_ends();
    for (index, placement) in [Placement::Start, Placement::Exit].into_iter().enumerate() {
        let copy = copies
            .iter()
            .find(|copy| copy.parsed.prefab.placement == placement);
        let (Some(copy), Some(end)) = (copy, ends[index]) else {
            continue;
        };
        let shape = &copy.parsed.shape;
        let mut orientations = copy.parsed.shape.orientations.clone();
        rng.shuffle(&mut orientations);
        let mut cells: Vec<Cell> = shape.reached.cells().collect();
        cells.sort_by_key(|cell| cell.distance_squared(shape.center));
        let sites = cells.iter().flat_map(|&cell| {
            let turned = orientations
                .iter()
                .map(|&way| PrefabSite::at(copy.parsed, way, Cell::default()));
            turned.map(move |site| site.moved(end - site.locate(cell)))
        });
        let fits = |site: &PrefabSite| {
            let lane = site.bounds().grown(body);
            draft.is_diggable(lane)
                && ends[1 - index].is_none_or(|other| !lane.grown(body).contains(other))
        };
        if let Some(site) = sites.into_iter().find(fits) {
            let zone = draft.zone_at(end).unwrap_or(0);
            site.build(
                draft,
                zone,
                if zones[zone].is_organic {
                    Joining::Tunnels
                } else {
                    Joining::Corridors
                },
            );
        }
    }
}

/// Makes each fixed end the centre of its room, or digs a small cave where the layout left no floor.
pub(crate) fn dig_ends(draft: &mut Draft) {
    // The cave of one end may displace the room of the other, so each is looked at twice.
    let [start, exit] = draft.fixed_ends();
    for end in [exit, start, exit, start].into_iter().flatten() {
        let holds_end = |room: &DraftRoom| room.space().any(|part| part.contains(end));
        if draft.room_floor().has(end)
            && let Some(room) = draft.rooms().iter().position(holds_end)
        {
            if draft.rooms()[room].prefab.is_none() {
                draft.move_center(room, end);
            }
        } else if !draft.has_fixed_floor_in(Rect::of_cell(end)) {
            dig_cave_around(draft, end);
        }
    }
}

fn dig_cave_around(draft: &mut Draft, end: Cell) {
    let inner = draft.context().inner;
    let body = draft.body_size();
    let standing_room = Rect::square(end - Cell::splat(body / 2), body).pushed_into(inner);
    let cave = standing_room.grown(1).intersection(inner);
    draft.remove_rooms(|room| {
        room.prefab.is_none() && room.footprint().any(|part| part.intersects(cave))
    });
    for arm in [Cell::new(1, 0), Cell::new(0, 1)] {
        draft.dig(FloorKind::Organic, cave.grown_by(arm).intersection(inner));
    }
}

/// Whether joining the floor has kept both ends.
pub(crate) fn have_floor(draft: &Draft) -> bool {
    draft
        .fixed_ends()
        .iter()
        .flatten()
        .all(|&end| draft.room_floor().has(end) || draft.organic().has(end))
}

/// Warns of each end that is not where `align_stairs` wants it.
pub(crate) fn check_ends(draft: &mut Draft, aligned: Option<Ends>, actual: Option<Ends>) {
    let Some((aligned, actual)) = aligned.zip(actual) else {
        return;
    };
    for (end, wanted, actual) in [
        ("start", aligned.start, actual.start),
        ("exit", aligned.exit, actual.exit),
    ] {
        if wanted != actual {
            draft.warn(Warning::StairsNotAligned {
                end,
                wanted,
                actual,
            });
        }
    }
}
