//! Gives generated rooms tiers of ledges, and shafts their footholds. Mending joins them up.

use crate::draft::Draft;
use crate::foundation::Rng;
use crate::grid::{Cell, Rect, Side};
use crate::jumping::mending::Site;
use crate::jumping::{Block, Terrain};
use crate::map::Rooms;

/// A tier has a ledge for each stretch of so many cells.
const STRETCH: i32 = 12;
const WIDTHS: [i32; 2] = [3, 6];
/// The rows from one tier to the next.
const TIER: i32 = 4;
/// The most rows between the footholds of a shaft.
const WIDEST_SPACING: i32 = 3;

pub(super) fn add(site: &mut Site, draft: &Draft, rooms: &Rooms, passage_width: i32) {
    for row in draft.corridors().without(draft.organic()).rows() {
        if row.width() <= passage_width && is_in_a_shaft(site, row) {
            add_to_shaft(site, row);
        }
    }
    let rng = &mut draft.context().seed.named("ledges").rng();
    for room in &rooms.list {
        if !room.is_chamber && room.prefab.is_none() {
            add_tiers(site, room.rect, rng);
        }
    }
}

/// Whether the row has rock at both ends.
fn is_in_a_shaft(site: &Site, row: Rect) -> bool {
    [Side::Left, Side::Right]
        .into_iter()
        .all(|side| site.terrain.block(row.beside(side).min) == Block::Solid)
}

/// A ladder along the wall, or platforms from side to side.
fn add_to_shaft(site: &mut Site, row: Rect) {
    let footprint = site.flight.footprint;
    if site.flight.climbs_ladders {
        return site.build_rung(row.min + Cell::new((footprint.x - 1) / 2, 0));
    }
    let spacing = site.flight.rise().min(WIDEST_SPACING);
    if row.min.y % spacing == 0 {
        let can_zigzag = spacing > 1 && site.flight.reach(spacing) >= row.width() - 1;
        let is_left = !can_zigzag || row.min.y / spacing % 2 == 0;
        let x = if is_left { row.min.x } else { row.end.x - 1 };
        add_ledge(
            site,
            Cell::new(x, row.min.y),
            (row.width() + 1 - footprint.x) / 2,
        );
    }
}

fn add_tiers(site: &mut Site, room: Rect, rng: &mut Rng) {
    let headroom = site.flight.footprint.y + 1;
    let spacing = TIER.max(headroom + 1);
    let count = (room.width() / STRETCH).max(1);
    let mut is_left = rng.coin();
    let mut y = room.end.y - site.flight.rise().min(TIER).max(headroom);
    // The top of a room stays empty, so that it does not look like a shelf.
    while y > room.min.y + headroom {
        for stretch in 0..count {
            let left = room.min.x + room.width() * stretch / count;
            let right = room.min.x + room.width() * (stretch + 1) / count - 1;
            let inset = rng.pick(&[0, 0, 2, 3]).unwrap_or(0).min((right - left) / 3);
            let x = if is_left { left + inset } else { right - inset };
            let width = rng.between(WIDTHS[0], WIDTHS[1]).min(room.width() / 2);
            add_ledge(site, Cell::new(x, y), width);
        }
        is_left = !is_left;
        y -= spacing;
    }
}

fn add_ledge(site: &mut Site, cell: Cell, width: i32) {
    if site.has_space_around(cell)
        && let Some(platform) = site.platform_through(cell)
        && site.leaves_a_lane(platform)
    {
        site.build_platform(platform);
        site.widen_platform(platform, width);
    }
}
