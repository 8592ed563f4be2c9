//! The ways from a chunk into its neighbours. Each has a fixed form, so the two chunks agree on it.
//!
//! A way to the side is level ground. A way up is a shaft with footholds on its left, from the
//! lowest row of the upper chunk down into the lower one, and a lane to fall through on its right.

use crate::draft::Draft;
use crate::grid::{Cell, Rect};
use crate::jumping::mending::Site;
use crate::jumping::{Block, Footing};

/// The most rows from one fixed platform to the next.
const WIDEST_SPACING: i32 = 2;

/// Returns the position at which each crossing is left.
pub(super) fn build(site: &mut Site, draft: &Draft) -> Vec<Cell> {
    let size = draft.size();
    let mut positions = Vec::new();
    for &crossing in &draft.context().crossings {
        let footprint = site.flight.footprint;
        let feet_x = |left: i32| left + (footprint.x - 1) / 2;
        let bottom = crossing.end.y - 1;
        if crossing.min.x == 0 {
            positions.push(Cell::new(feet_x(0), bottom));
        } else if crossing.end.x == size.x {
            positions.push(Cell::new(feet_x(size.x - footprint.x), bottom));
        } else {
            positions.push(build_shaft(site, crossing, feet_x(crossing.min.x)));
        }
    }
    positions
}

/// Adds the rung in a chunk's last row. While the chunk is mended, a fall would seem to end on it.
pub(super) fn finish_ladders(site: &mut Site, draft: &Draft) {
    if site.flight.rise() > 0 {
        return;
    }
    let size = draft.size();
    for crossing in &draft.context().crossings {
        if crossing.end.y == size.y && crossing.min.x > 0 && crossing.end.x < size.x {
            let position = Cell::new(
                crossing.min.x + (site.flight.footprint.x - 1) / 2,
                size.y - 1,
            );
            site.terrain
                .fill(site.flight.rung_at(position), Block::Ladder);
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

fn build_shaft(site: &mut Site, shaft: Rect, x: i32) -> Cell {
    let footprint = site.flight.footprint;
    let spacing = site.flight.rise().min(WIDEST_SPACING);
    let lane = (footprint.x + 1).min(shaft.width() - 2);
    let row = |y: i32, width: i32| Rect::new(Cell::new(shaft.min.x, y), Cell::new(width, 1));
    let is_top = shaft.min.y == 0;
    let feet = if is_top {
        footprint.y - 1
    } else {
        shaft.end.y - 2
    };
    if !is_top {
        // What falls through here leaves the chunk, so no move may count on ground beneath.
        site.terrain
            .fill(row(shaft.end.y - 1, shaft.width()), Block::Deadly);
    }

    let position = if spacing == 0 {
        // It reaches through all the rows that are kept, so that other ladders can join it.
        let rungs = if is_top {
            0..=feet + 1
        } else {
            feet + 1 - footprint.y..=feet
        };
        for y in rungs {
            site.terrain
                .fill(site.flight.rung_at(Cell::new(x, y)), Block::Ladder);
        }
        Cell::new(x, feet)
    } else {
        // They go on through the rows that are kept, since no others can be built there.
        let highest = if is_top {
            -1
        } else {
            feet + 1 - footprint.y / spacing * spacing
        };
        let mut y = highest;
        loop {
            if y >= 0 {
                site.terrain
                    .fill(row(y, shaft.width() - lane), Block::Platform);
            }
            if y > feet {
                break Cell::new(x, if is_top { y } else { highest } - 1);
            }
            y += spacing;
        }
    };
    let kept_rows = if is_top {
        0..position.y + 2
    } else {
        feet + 1 - footprint.y..shaft.end.y
    };
    for y in kept_rows {
        site.buildable.erase(row(y, shaft.width()));
    }
    position
}
