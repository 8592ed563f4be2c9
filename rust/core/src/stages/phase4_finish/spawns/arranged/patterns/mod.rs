//! How each placement would arrange things in a room. A pattern need not ask what is in the way.

mod beside;
mod brief;
mod corners;
mod focus;
mod on_ground;
mod rows;
mod wall_runs;

pub(super) use brief::PatternBrief;

use super::fitter::PieceFitter;
use crate::recipe::Placement;
use brief::RoomPattern;

pub(super) fn lay_out(fitter: &mut PieceFitter, brief: &PatternBrief) -> RoomPattern {
    let map = fitter.map;
    let rule = fitter.rule;
    let body = map.recipe().body_size;
    if let Some(gravity) = &fitter.plans.ground.gravity {
        let offers = on_ground::offers(&gravity.stretches(map, brief.room), rule, brief);
        return RoomPattern {
            offers,
            aisle: None,
        };
    }
    let offers = match rule.placement {
        Placement::Rows => return rows::lay_out(fitter.plans.of(brief.room), rule, brief, body),
        Placement::Focus => focus::offers(fitter.plans.of(brief.room), rule, brief),
        Placement::Corner => corners::offers(map, fitter.plans.of(brief.room), rule, brief),
        Placement::Beside => beside::offers(rule, brief),
        _ => wall_runs::offers(fitter, brief),
    };
    RoomPattern {
        offers,
        aisle: None,
    }
}
