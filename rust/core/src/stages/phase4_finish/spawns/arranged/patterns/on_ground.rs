//! Every pattern as a side view has it. Things stand upright on the room's stretches of ground.

use super::brief::PatternBrief;
use crate::grid::{Cell, Rect, Side};
use crate::recipe::{Placement, SpawnRule};
use crate::stages::spawns::arranged::frame::{ViewFrame, from_the_middle};
use crate::stages::spawns::arranged::offers::{Offer, upright};
use crate::stages::spawns::outcome::Pose;

/// `stretches` has the longest first.
pub(super) fn offers(stretches: &[Rect], rule: &SpawnRule, brief: &PatternBrief) -> Vec<Offer> {
    let (facing, size) = upright(rule);
    let mut offers = Vec::new();
    for &stretch in stretches {
        for offset in offsets_along(stretch, size.x, rule, brief) {
            let corner = stretch.min + Cell::new(offset, 1 - size.y);
            let pose = Pose {
                rect: Rect::new(corner, size),
                facing,
            };
            // A pair stands on both sides of its anchor, or else of the stretch's middle.
            let mut anchors = brief.anchors.iter().map(|anchor| anchor.pose.rect);
            let anchor = anchors.find(|anchor| anchor.intersects(pose.rect.grown(1)));
            let mirror = ViewFrame {
                bounds: anchor.unwrap_or(stretch),
                forward: Side::Up,
            };
            offers.push(Offer::new(pose, brief.room, mirror));
        }
    }
    offers
}

/// Where things may begin, from the left end of the stretch, best first.
fn offsets_along(stretch: Rect, width: i32, rule: &SpawnRule, brief: &PatternBrief) -> Vec<i32> {
    let last = stretch.width() - width;
    if last < 0 {
        return Vec::new();
    }
    let from_the_ends = |depth: i32| {
        (0..=depth)
            .flat_map(|offset| [offset, last - offset])
            .collect()
    };
    match rule.placement {
        Placement::Focus => from_the_middle(0, last).collect(),
        Placement::Corner => from_the_ends(last.min(2)),
        Placement::Rows => {
            let pitch = (width + 2 * brief.fringe + 1).max(rule.spacing);
            (last % pitch / 2..=last).step_by(pitch as usize).collect()
        }
        Placement::Beside => {
            let anchors = brief.anchors.iter().map(|anchor| anchor.pose.rect);
            anchors
                .filter(|anchor| anchor.end.y == stretch.end.y)
                .flat_map(|anchor| [anchor.min.x - width, anchor.end.x])
                .map(|x| x - stretch.min.x)
                .filter(|offset| (0..=last).contains(offset))
                .collect()
        }
        _ => from_the_ends(last / 2),
    }
}
