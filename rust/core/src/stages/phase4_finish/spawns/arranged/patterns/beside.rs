//! `PLACE_BESIDE`: around the spawns of another rule, and facing them.

use super::brief::PatternBrief;
use crate::recipe::SpawnRule;
use crate::stages::spawns::arranged::frame::{ViewFrame, from_the_middle, turned};
use crate::stages::spawns::arranged::offers::Offer;
use crate::stages::spawns::outcome::Pose;

/// The anchors take turns, so that a few chairs are shared among all tables.
pub(super) fn offers(rule: &SpawnRule, brief: &PatternBrief) -> Vec<Offer> {
    let mut offers = Vec::new();
    for anchor in brief.anchors {
        // A pair flanks its anchor, wherever in the room that stands.
        let mirror = ViewFrame {
            bounds: anchor.pose.rect,
            forward: anchor.pose.facing,
        };
        for (turn, pose) in poses_around(anchor.pose, rule) {
            offers.push((turn, Offer::new(pose, brief.room, mirror)));
        }
    }
    offers.sort_by_key(|&(turn, _)| turn);
    offers.into_iter().map(|(_, offer)| offer).collect()
}

/// Each with its turn. The long sides come first, or for pairs the flanks.
fn poses_around(anchor: Pose, rule: &SpawnRule) -> impl Iterator<Item = ((bool, usize), Pose)> {
    let size = rule.size();
    let own = turned(anchor.rect.size(), anchor.facing);
    let flanks_first = rule.is_paired() || own.y > own.x;
    let flank = anchor.facing.clockwise();
    let sides = [
        anchor.facing,
        anchor.facing.opposite(),
        flank,
        flank.opposite(),
    ];
    let allowed = sides
        .into_iter()
        .enumerate()
        .filter(|(_, side)| rule.may_face(side.opposite()));
    allowed.flat_map(move |(index, side)| {
        let frame = ViewFrame::outside(anchor.rect, side);
        let pitch = size.x.max(rule.spacing);
        let more = ((frame.width() - size.x) / pitch).max(0);
        let first = (frame.width() - size.x - more * pitch) / 2;
        let is_late = (index >= 2) != flanks_first;
        from_the_middle(0, more)
            .enumerate()
            .map(move |(turn, place)| {
                let pose = Pose {
                    rect: frame.rect(first + place * pitch, 0, size),
                    facing: side.opposite(),
                };
                ((is_late, 2 * turn + index % 2), pose)
            })
    })
}
