//! The ways from a chunk into its neighbours. Each has a fixed form, so the two chunks agree on it.
//!
//! A way to the side is level ground. A way up is a shaft with footholds on its left, from the
//! lowest row of the upper chunk down into the lower one, and a lane to fall through on its right.

use std::ops::Range;

use crate::draft::Draft;
use crate::grid::{Cell, Rect, Side};
use crate::jumping::mending::Site;
use crate::jumping::{Block, Footing};

/// The most rows from one fixed platform to the next.
const WIDEST_SPACING: i32 = 2;

/// Returns the position at which each crossing is left.
pub(super) fn build(site: &mut Site, draft: &Draft) -> Vec<Cell> {
    let size = draft.size();
    let mut positions = Vec::new();
    for &crossing in &draft.context().crossings {
        let bottom = crossing.end.y - 1;
        positions.push(match edge_of(crossing, size) {
            Side::Left => Cell::new(feet_column(site, 0), bottom),
            Side::Right => {
                let left = size.x - site.flight.footprint.x;
                Cell::new(feet_column(site, left), bottom)
            }
            Side::Up => build_shaft_up(site, crossing),
            Side::Down => build_shaft_down(site, crossing),
        });
    }
    positions
}

/// Adds the rung in a chunk's last row. While the chunk is mended, a fall would seem to end on it.
pub(super) fn finish_ladders(site: &mut Site, draft: &Draft) {
    for &shaft in &draft.context().crossings {
        if site.flight.rise() == 0 && edge_of(shaft, draft.size()) == Side::Down {
            put_rungs(site, shaft, shaft.end.y - 1..shaft.end.y);
        }
    }
}

/// Keeps obstacles off the crossings, and off the ground that a fall from above ends on.
pub(super) fn reserve(footing: &mut Footing, draft: &Draft) {
    for &crossing in &draft.context().crossings {
        footing.reserved.fill(crossing);
        if crossing.min.y == 0 {
            footing.reserved.fill(Rect::new(
                crossing.min,
                Cell::new(crossing.width(), draft.size().y),
            ));
        }
    }
}

fn edge_of(crossing: Rect, size: Cell) -> Side {
    if crossing.min.x == 0 {
        Side::Left
    } else if crossing.end.x == size.x {
        Side::Right
    } else if crossing.min.y == 0 {
        Side::Up
    } else {
        Side::Down
    }
}

/// The column of the feet of a body that begins in column `left`.
fn feet_column(site: &Site, left: i32) -> i32 {
    left + (site.flight.footprint.x - 1) / 2
}

/// Its footholds go on from those in the last row of the chunk above.
fn build_shaft_up(site: &mut Site, shaft: Rect) -> Cell {
    let height = site.flight.footprint.y;
    let spacing = site.flight.rise().min(WIDEST_SPACING);
    let feet = if spacing == 0 {
        // It reaches through all the rows that are kept, so that other ladders can join it.
        put_rungs(site, shaft, 0..height + 1);
        height - 1
    } else {
        let lowest = (height + spacing) / spacing * spacing - 1;
        put_platforms(site, shaft, spacing - 1..lowest + 1, spacing);
        lowest - 1
    };
    site.buildable.erase(part_of_shaft(shaft, 0..feet + 2));
    Cell::new(feet_column(site, shaft.min.x), feet)
}

fn build_shaft_down(site: &mut Site, shaft: Rect) -> Cell {
    let height = site.flight.footprint.y;
    let spacing = site.flight.rise().min(WIDEST_SPACING);
    let last = shaft.end.y - 1;
    // What falls through here leaves the chunk, so no move may count on ground beneath.
    site.terrain
        .fill(part_of_shaft(shaft, last..last + 1), Block::Deadly);
    let feet = if spacing == 0 {
        put_rungs(site, shaft, last - height..last);
        last - 1
    } else {
        // They go on through the rows that are kept, since no others can be built there.
        let highest = last - height / spacing * spacing;
        put_platforms(site, shaft, highest..last + 1, spacing);
        highest - 1
    };
    site.buildable
        .erase(part_of_shaft(shaft, last - height..last + 1));
    Cell::new(feet_column(site, shaft.min.x), feet)
}

fn put_rungs(site: &mut Site, shaft: Rect, rows: Range<i32>) {
    let x = feet_column(site, shaft.min.x);
    for y in rows {
        let rung = site.flight.rung_at(Cell::new(x, y));
        site.terrain.fill(rung, Block::Ladder);
    }
}

fn put_platforms(site: &mut Site, shaft: Rect, rows: Range<i32>, spacing: i32) {
    let lane = (site.flight.footprint.x + 1).min(shaft.width() - 2);
    for y in rows.step_by(spacing as usize) {
        let mut platform = part_of_shaft(shaft, y..y + 1);
        platform.end.x -= lane;
        site.terrain.fill(platform, Block::Platform);
    }
}

fn part_of_shaft(shaft: Rect, rows: Range<i32>) -> Rect {
    Rect {
        min: Cell::new(shaft.min.x, rows.start),
        end: Cell::new(shaft.end.x, rows.end),
    }
}
