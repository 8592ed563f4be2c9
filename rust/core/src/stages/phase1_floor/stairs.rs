//! The stage for `align_stairs`: where a floor starts and ends, and how the map is made to have
//! floor there.

use super::layout::ZoneLayout;
use super::prefab_site::{ParsedPrefab, PrefabCopy, PrefabSite};
use crate::draft::{Draft, DraftRoom, FloorKind};
use crate::foundation::{Rng, Seed, Warning};
use crate::grid::{Cell, Rect};
use crate::map::Ends;
use crate::recipe::{Placement, Recipe};

/// The start and the exit, if `align_stairs` is on. They depend on the seed, the depth and the
/// size. Only very thick walls move them, further from the map's edge.
pub(crate) fn aligned_ends(recipe: &Recipe) -> Option<Ends> {
    if !recipe.align_stairs {
        return None;
    }
    let stairs_at = |depth| stairs(recipe.seed, depth, recipe.size(), recipe.wall_thickness);
    Some(Ends {
        start: stairs_at(recipe.depth),
        exit: stairs_at(recipe.depth + 1),
    })
}

/// The cell of the stairs that lead to `depth`. From one depth to the next they alternate between
/// the two outer thirds of the map's longer side, so a floor's start and exit are far apart.
fn stairs(seed: i64, depth: i32, size: Cell, wall_thickness: i32) -> Cell {
    let root = Seed::new(seed).named("stairs");
    let is_wide = size.x > size.y || (size.x == size.y && root.below(2) == 0);
    // From here on x runs along the longer side.
    let turn = |cell: Cell| if is_wide { cell } else { cell.transposed() };
    let size = turn(size);
    // Walls up to 6 thick all get the same margin, so floors with different walls still line up.
    let margin = |side: i32| (side / 7).max(6).min((side - 6) / 2).max(wall_thickness);
    let inner = Rect::of_size(size).grown_by(Cell::new(-margin(size.x), -margin(size.y)));

    let band_width = (inner.width() / 4).max(1);
    let mut band = Rect::new(inner.min, Cell::new(band_width, inner.height()));
    let is_far = (depth as u32 + root.named("side").below(2)) % 2 == 1;
    if is_far {
        band = band.moved(Cell::new(inner.width() - band_width, 0));
    }
    let mut rng = root.numbered(depth.into()).rng();
    turn(rng.cell_in(band))
}

/// Builds the start and exit prefabs around the fixed ends, before the layouts fill the rest.
pub(crate) fn place_prefabs(
    draft: &mut Draft,
    copies: &[PrefabCopy],
    zones: &[ZoneLayout],
    rng: &mut Rng,
) {
    let [start, exit] = draft.fixed_ends();
    for (placement, end, other_end) in [
        (Placement::Start, start, exit),
        (Placement::Exit, exit, start),
    ] {
        let copy = copies
            .iter()
            .find(|copy| copy.parsed.prefab.placement == placement);
        if let Some(copy) = copy
            && let Some(end) = end
            && let Some(site) = site_around(end, other_end, copy.parsed, draft, rng)
        {
            let zone = draft.zone_at(end).unwrap_or(0);
            site.build(draft, zone, zones[zone].prefab_joining());
        }
    }
}

/// A place for the prefab that has `end` on its floor, as near to its centre as possible. It leaves
/// a lane around the prefab, and keeps clear of `other_end`.
fn site_around<'a>(
    end: Cell,
    other_end: Option<Cell>,
    parsed: &'a ParsedPrefab<'a>,
    draft: &Draft,
    rng: &mut Rng,
) -> Option<PrefabSite<'a>> {
    let body = draft.body_size();
    let shape = &parsed.shape;
    let mut orientations = shape.orientations.clone();
    rng.shuffle(&mut orientations);
    let mut cells: Vec<Cell> = shape.reached.cells().collect();
    cells.sort_by_key(|cell| cell.distance_squared(shape.center));
    for cell in cells {
        for &orientation in &orientations {
            let turned = PrefabSite::at(parsed, orientation, Cell::default());
            let site = turned.moved(end - turned.locate(cell));
            let lane = site.bounds().grown(body);
            let is_near_other_end = other_end.is_some_and(|other| lane.grown(body).contains(other));
            if draft.is_diggable(lane) && !is_near_other_end {
                return Some(site);
            }
        }
    }
    None
}

/// Makes each fixed end the centre of its room, or digs a small cave where the layout left no
/// floor.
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

/// Whether every fixed end is still floor. The connect stage may have filled one in.
pub(crate) fn have_floor(draft: &Draft) -> bool {
    draft
        .fixed_ends()
        .iter()
        .flatten()
        .all(|&end| draft.room_floor().has(end) || draft.organic().has(end))
}

/// Warns of each end that is not where `align_stairs` wants it.
pub(crate) fn check_ends(draft: &mut Draft, aligned: Option<Ends>, actual: Option<Ends>) {
    let Some(aligned) = aligned else { return };
    let Some(actual) = actual else { return };
    let actual = actual.at_gates(draft.map_gates());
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
