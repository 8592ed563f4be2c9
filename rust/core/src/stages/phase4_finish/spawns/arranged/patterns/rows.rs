//! `PLACE_ROWS`: ranks that face the far side, with an aisle down the middle and one before each.

use super::brief::{PatternBrief, RoomPattern};
use crate::grid::Cell;
use crate::recipe::SpawnRule;
use crate::stages::spawns::arranged::floor_plan::FloorPlan;
use crate::stages::spawns::arranged::frame::{ViewFrame, turned};
use crate::stages::spawns::arranged::offers::Offer;
use crate::stages::spawns::outcome::Pose;

/// A rank is broken by another aisle after this many cells.
const LONGEST_BLOCK: i32 = 8;

pub(super) fn lay_out(
    plan: &FloorPlan,
    rule: &SpawnRule,
    brief: &PatternBrief,
    body: i32,
) -> RoomPattern {
    let ahead = plan.frame.forward;
    let facings = [
        ahead,
        ahead.opposite(),
        ahead.clockwise(),
        ahead.clockwise().opposite(),
    ];
    let facing = facings
        .into_iter()
        .find(|&side| rule.may_face(side))
        .unwrap_or(ahead);
    let is_turned = facing.is_sideways() != ahead.is_sideways();
    // The main body of an odd room has more floor around it, which can serve as its side aisles.
    let is_odd = plan.frame.bounds != plan.bounds();
    let frame = ViewFrame {
        bounds: plan
            .frame
            .bounds
            .grown(i32::from(is_odd))
            .intersection(plan.bounds()),
        forward: if is_turned { facing } else { ahead },
    };
    let size = rule.size();
    // Pews and shelves join up. Beds and tables stand apart.
    let stands_apart = size.y > size.x || brief.fringe > 0;
    let pitch = (size.x + if stands_apart { body } else { 0 }).max(rule.spacing);
    let (columns, aisle_width) = columns(frame.width(), size.x, pitch, body);

    let first = match plan.focus {
        Some(focus) if !is_turned => frame.back_of(focus) + turned(focus.size(), ahead).y + body,
        _ => body,
    };
    let first = first.max(body) + brief.fringe;
    let step = (size.y + body + 2 * brief.fringe).max(rule.spacing);
    let slack = frame.depth() - body - brief.fringe - size.y - first;
    // A room that is too shallow for its aisles still gets one rank.
    let ranks = (slack / step + 1).max(1);
    let shift = if slack < 0 {
        slack / 2
    } else if plan.focus.is_some() {
        0
    } else {
        slack % step / 2
    };
    let first = first + shift;

    let mut offers = Vec::with_capacity(ranks as usize * columns.len());
    for rank in 0..ranks {
        for &across in &columns {
            let rect = frame.rect(across, first + rank * step, size);
            offers.push(Offer::new(Pose { rect, facing }, brief.room, frame));
        }
    }
    let aisle_size = Cell::new(aisle_width, (ranks - 1) * step + size.y);
    let aisle = frame.rect((frame.width() - aisle_width) / 2, first, aisle_size);
    RoomPattern {
        offers,
        aisle: (aisle_width > 0).then_some(aisle),
    }
}

/// Where the pieces of a rank begin, from the middle outwards, and the width of the middle aisle. A
/// narrow room gives up its side aisles first, and then the middle one.
fn columns(width: i32, piece: i32, pitch: i32, body: i32) -> (Vec<i32>, i32) {
    let least_aisle = body.max(pitch - piece);
    let aisle = least_aisle + (width - least_aisle).rem_euclid(2);
    let half = (width - aisle) / 2;
    if half < piece {
        return (vec![(width - piece) / 2], 0);
    }
    let margin = if half >= piece + body { body } else { 0 };
    let mut columns = Vec::new();
    let mut left = half - piece;
    let mut block = 0;
    while left >= margin {
        columns.extend([left, width - piece - left]);
        left -= pitch;
        block += pitch;
        if pitch < piece + body && block + piece > LONGEST_BLOCK {
            left -= body;
            block = 0;
        }
    }
    (columns, aisle)
}
