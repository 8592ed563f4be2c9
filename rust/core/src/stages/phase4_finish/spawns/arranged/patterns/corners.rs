//! `PLACE_CORNER`: first in the corners themselves, and then along the walls next to them.

use std::cmp::Reverse;

use super::brief::PatternBrief;
use crate::grid::{Cell, Rect, Side};
use crate::map::Map;
use crate::recipe::SpawnRule;
use crate::stages::spawns::arranged::floor_plan::FloorPlan;
use crate::stages::spawns::arranged::frame::ViewFrame;
use crate::stages::spawns::arranged::offers::Offer;
use crate::stages::spawns::outcome::Pose;

/// A ragged room has a corner at every step of its wall, so only the best are filled at first.
const CORNERS_AT_ONCE: usize = 4;
/// How many pieces may line each wall of a corner.
const PIECES_PER_WALL: i32 = 3;

#[derive(Clone, Copy)]
struct RoomCorner {
    cell: Cell,
    /// Towards the wall that the piece in the corner has behind it.
    behind: Side,
    /// Towards the other wall.
    aside: Side,
}

pub(super) fn offers(
    map: &Map,
    plan: &FloorPlan,
    rule: &SpawnRule,
    brief: &PatternBrief,
) -> Vec<Offer> {
    let size = rule.size();
    let pitch = size.x.max(rule.spacing);
    let mut corners = corners_of(map, plan, rule);
    if brief.wanted.is_none() && plan.is_chamber {
        corners.truncate(CORNERS_AT_ONCE);
    }
    // The second wall's pieces leave the front of the first wall's open.
    let past_front = size.y + map.recipe().body_size;
    let mut offers = Vec::new();
    let mut offer = |corner: RoomCorner, distance: i32| {
        if rule.may_face(corner.behind.opposite()) {
            offers.push(Offer::new(
                corner.pose_at(distance, size),
                brief.room,
                plan.frame,
            ));
        }
    };
    for group in corners.chunks(CORNERS_AT_ONCE) {
        for place in 0..PIECES_PER_WALL {
            for &corner in group {
                offer(corner, place * pitch);
            }
            for corner in group.iter().filter(|_| place > 0) {
                offer(corner.swapped(), past_front + (place - 1) * pitch);
            }
        }
    }
    offers
}

impl RoomCorner {
    /// A piece against the wall behind, `distance` cells from the other wall.
    fn pose_at(self, distance: i32, size: Cell) -> Pose {
        let facing = self.behind.opposite();
        let away = self.aside.opposite();
        let rect = Rect::of_cell(self.cell + away.step() * distance)
            .extended(away, size.x - 1)
            .extended(facing, size.y - 1);
        Pose { rect, facing }
    }

    fn swapped(self) -> Self {
        Self {
            cell: self.cell,
            behind: self.aside,
            aside: self.behind,
        }
    }
}

/// The deepest corners come first, and of those the farthest from the way in.
fn corners_of(map: &Map, plan: &FloorPlan, rule: &SpawnRule) -> Vec<RoomCorner> {
    let is_wall = |cell| map.is_wall_of(plan.room, cell);
    let along_axis = |side: Side| side.is_sideways() == plan.frame.forward.is_sideways();
    let mut corners = Vec::new();
    for wall in plan
        .walls(map)
        .iter()
        .filter(|wall| wall.forward.is_sideways())
    {
        for (cell, aside) in ends_of(*wall) {
            if !is_wall(cell + aside.step()) {
                continue;
            }
            let corner = RoomCorner {
                cell,
                behind: wall.forward,
                aside,
            };
            let faults = |way: &RoomCorner| {
                (
                    !rule.may_face(way.behind.opposite()),
                    !along_axis(way.behind),
                )
            };
            corners.extend([corner, corner.swapped()].into_iter().min_by_key(faults));
        }
    }
    let wall_length = |corner: RoomCorner| {
        let cells = (0..PIECES_PER_WALL).map(|step| corner.cell - corner.aside.step() * step);
        cells
            .take_while(|&cell| !is_wall(cell) && is_wall(cell + corner.behind.step()))
            .count()
    };
    corners.sort_by_cached_key(|&corner| {
        let depth = wall_length(corner) * wall_length(corner.swapped());
        (
            Reverse(depth),
            plan.frame.back_of(Rect::of_cell(corner.cell)),
        )
    });
    corners
}

/// The two end cells of a stretch that runs up and down, each with the side that leads off it.
fn ends_of(wall: ViewFrame) -> [(Cell, Side); 2] {
    let last = wall.bounds.end - Cell::splat(1);
    [(wall.bounds.min, Side::Up), (last, Side::Down)]
}
