//! `PLACE_BY_WALL`: unbroken runs, centred on the longest free stretches of wall.

use std::cmp::Reverse;

use super::brief::PatternBrief;
use crate::grid::Cell;
use crate::stages::spawns::arranged::fitter::PieceFitter;
use crate::stages::spawns::arranged::frame::ViewFrame;
use crate::stages::spawns::arranged::offers::Offer;

/// A shorter stretch of a cave's wall is only a notch, and gets a piece only to meet a count.
const SHORTEST_RUN_IN_CAVES: i32 = 3;

pub(super) fn offers(fitter: &mut PieceFitter, brief: &PatternBrief) -> Vec<Offer> {
    let rule = fitter.rule;
    let size = rule.size();
    let pitch = size.x.max(rule.spacing);
    let plan = fitter.plans.of(brief.room);
    let room = plan.frame;
    let is_chamber = plan.is_chamber;
    let mut stretches = free_stretches(fitter, brief);
    // Pairs belong on the walls to the left and right of the axis.
    stretches.sort_by_key(|wall| {
        let is_across = wall.forward.is_sideways() == room.forward.is_sideways();
        (
            rule.is_paired() && is_across,
            Reverse(wall.width()),
            wall.forward != room.forward,
        )
    });

    let mut offers = Vec::new();
    let mut offer = |wall: ViewFrame, across: i32| {
        offers.push(Offer::new(
            wall.facing_back(across, 0, size),
            brief.room,
            room,
        ));
    };
    let mut left = brief.wanted.map_or(i32::MAX, |wanted| {
        wanted / (1 + i32::from(rule.is_paired()))
    });
    for (index, &wall) in stretches.iter().enumerate() {
        if index > 0 && is_chamber && wall.width() < SHORTEST_RUN_IN_CAVES {
            continue;
        }
        let count = ((wall.width() - size.x) / pitch + 1).min(left);
        let first = (wall.width() - size.x - (count - 1) * pitch) / 2;
        for place in 0..count {
            offer(wall, first + place * pitch);
        }
        left -= count;
    }
    // Some of those may be refused, and then any place by a wall will do.
    if brief.wanted.is_some() {
        for &wall in &stretches {
            for across in 0..=wall.width() - size.x {
                offer(wall, across);
            }
        }
    }
    offers
}

/// The parts of the walls that earlier spawns have left, and that are long enough for a piece.
fn free_stretches(fitter: &mut PieceFitter, brief: &PatternBrief) -> Vec<ViewFrame> {
    let rule = fitter.rule;
    let walls = fitter.plans.of(brief.room).walls(fitter.map).to_vec();
    let mut stretches = Vec::with_capacity(walls.len());
    for wall in walls
        .into_iter()
        .filter(|wall| rule.may_face(wall.forward.opposite()))
    {
        if !fitter.is_taken(wall.bounds) {
            stretches.push(wall);
            continue;
        }
        let mut from = 0;
        for across in 0..=wall.width() {
            if across == wall.width() || fitter.is_taken(wall.rect(across, 0, Cell::splat(1))) {
                let bounds = wall.rect(from, 0, Cell::new(across - from, 1));
                stretches.push(ViewFrame { bounds, ..wall });
                from = across + 1;
            }
        }
    }
    stretches.retain(|wall| wall.width() >= rule.size().x);
    stretches
}
