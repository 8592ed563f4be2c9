//! `PLACE_FOCUS`: on the room's axis at the far side, facing the way in.

use super::brief::PatternBrief;
use crate::recipe::SpawnRule;
use crate::stages::spawns::arranged::floor_plan::FloorPlan;
use crate::stages::spawns::arranged::frame::{ViewFrame, from_the_middle, sides_from};
use crate::stages::spawns::arranged::offers::Offer;

/// How far from the axis, and from the far side of the room's main body, a focus may stand.
const REACH: i32 = 16;

pub(super) fn offers(plan: &FloorPlan, rule: &SpawnRule, brief: &PatternBrief) -> Vec<Offer> {
    let mut forwards = sides_from(plan.frame.forward).into_iter();
    let Some(forward) = forwards.find(|side| rule.may_face(side.opposite())) else {
        return Vec::new();
    };
    let frame = ViewFrame {
        forward,
        ..plan.frame
    };
    let size = rule.size();
    // Further things flank the first, and never stand before it.
    let flanked = plan.focus.filter(|_| forward == plan.frame.forward);
    let farthest = frame.back_of(flanked.unwrap_or(plan.bounds())).max(-REACH);
    let nearest = ((frame.depth() - size.y) / 2).min(REACH).max(farthest);
    let before_focus = flanked.map(|focus| focus.extended(forward.opposite(), frame.depth()));

    let mut offers = Vec::new();
    for across in from_the_middle(0, frame.width() - size.x).take(2 * REACH as usize + 1) {
        let column = offers.len();
        for back in farthest..=nearest {
            let pose = frame.facing_back(across, back, size);
            if before_focus.is_some_and(|lane| lane.intersects(pose.rect)) {
                break;
            }
            offers.push(Offer {
                is_fallback: offers.len() > column,
                ..Offer::new(pose, brief.room, frame)
            });
        }
    }
    offers
}
