//! The rooms that the others grow from: one around each fixed end, and a large one.

use super::cluster::Cluster;
use super::outline::Outline;
use crate::foundation::Rng;
use crate::grid::{Cell, Rect};
use crate::recipe::Shape;
use crate::stages::layout::area::ZoneArea;
use crate::stages::layout::room_style::RoomStyle;

const ATTEMPTS_PER_ROOM: i32 = 24;
/// So many attempts keep the large room near the middle. The later ones put it anywhere.
const ATTEMPTS_NEAR_MIDDLE: i32 = 8;

pub(super) fn add_around_ends(
    cluster: &mut Cluster,
    area: &ZoneArea,
    style: &RoomStyle,
    rng: &mut Rng,
) {
    for &end in &area.ends {
        let found =
            (0..ATTEMPTS_PER_ROOM).find_map(|_| propose_around(end, cluster, area, style, rng));
        if let Some((outline, corner)) = found {
            cluster.add_room(&outline, corner);
        }
    }
}

/// A random room with its centre at `end`, and its top left corner in the map. `None` if that room
/// does not fit, has no floor at `end`, or comes too near the other end.
fn propose_around(
    end: Cell,
    cluster: &Cluster,
    area: &ZoneArea,
    style: &RoomStyle,
    rng: &mut Rng,
) -> Option<(Outline, Cell)> {
    let bounds = area.room_bounds(cluster.draft);
    let size = style.propose(bounds, rng)?.size();
    let mut outline = Outline::random(&style.shapes, size, cluster.draft.min_widths(), rng);
    let rect = Rect::new(end - outline.center, size).pushed_into(bounds);
    outline.center = end - rect.min;

    let surroundings = rect.grown(style.least_gap);
    let is_near_other_end = area
        .ends
        .iter()
        .any(|&other| other != end && surroundings.contains(other));
    let fits = outline.floor.has(outline.center)
        && cluster.has_room_for(&outline.parts, rect.min)
        && !is_near_other_end;
    fits.then_some((outline, rect.min))
}

/// Adds a room about twice as long as the others, which shrinks until it fits.
pub(super) fn add_large_room(
    cluster: &mut Cluster,
    area: &ZoneArea,
    style: &RoomStyle,
    rng: &mut Rng,
) {
    let bounds = area.room_bounds(cluster.draft);
    let min_widths = cluster.draft.min_widths();
    for attempt in 0..ATTEMPTS_PER_ROOM {
        let size = large_size(bounds, style, attempt, rng);
        if size.x > bounds.width() || size.y > bounds.height() {
            continue;
        }
        let is_cavern = style.shapes.contains(&Shape::Cavern) && rng.below(4) > 0;
        let outline = if is_cavern {
            Outline::new(Shape::Cavern, size, min_widths, rng)
        } else {
            Outline::random(&style.shapes, size, min_widths, rng)
        };
        let stray = if attempt < ATTEMPTS_NEAR_MIDDLE {
            Cell::new(bounds.width() / 6, bounds.height() / 6)
        } else {
            bounds.size()
        };
        let around_middle = Rect::of_cell(bounds.center()).grown_by(stray);
        let center = rng.cell_in(around_middle.intersection(bounds));
        let rect = Rect::new(center - outline.center, size).pushed_into(bounds);
        if cluster.has_room_for(&outline.parts, rect.min) {
            cluster.add_room(&outline, rect.min);
            return;
        }
    }
}

/// A random size for the large room, which is smaller with each attempt.
fn large_size(bounds: Rect, style: &RoomStyle, attempt: i32, rng: &mut Rng) -> Cell {
    let mut random_side = |available: i32, percent_of_max_side: i32| {
        let largest = (style.max_side * percent_of_max_side / 100).min(available * 2 / 3);
        let side = rng.between(largest * 3 / 4, largest);
        let shrunk = side * (ATTEMPTS_PER_ROOM - attempt) / ATTEMPTS_PER_ROOM;
        shrunk.max(style.min_side)
    };
    let percent = if bounds.width() >= bounds.height() {
        Cell::new(220, 150)
    } else {
        Cell::new(150, 220)
    };
    let width = random_side(bounds.width(), percent.x);
    let height = random_side(bounds.height(), percent.y);
    Cell::new(width, height)
}
