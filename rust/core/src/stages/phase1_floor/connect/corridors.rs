//! Digs a corridor for each link that the stage chose. Simple shapes are tried first, and then a
//! search.

use super::detour;
use super::forms::{self, Reuse};
use super::lanes::Lanes;
use super::links::Link;
use super::route::{Route, brush};
use super::settings::ConnectSettings;
use crate::draft::{Draft, DraftRoom, FloorKind, usual_gate};
use crate::foundation::Rng;
use crate::grid::{Cell, Rect};
use crate::recipe::{Gate, MinWidths};
use crate::stages::Observer;

/// The tries of each simple form. Without straightening there are as many, but none reuses a gate.
const TRIES: [Reuse; 5] = [
    Reuse::Neither,
    Reuse::From,
    Reuse::To,
    Reuse::Neither,
    Reuse::Neither,
];
/// The most rock between two corridors in line that straightening digs through.
const SMALL_GAP: i32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LinkPriority {
    /// The corridor is dug narrower, or beside another, if it has to be.
    Required,
    Optional,
}

pub(super) struct Router<'a> {
    draft: &'a mut Draft,
    settings: ConnectSettings,
    /// Stays empty when corridors are not straightened.
    lanes: Lanes,
    /// The two ends and the width of each straight stretch in `lanes`, for `close_gaps`.
    lines: Vec<(Cell, Cell, i32)>,
    rng: Rng,
    observer: &'a mut dyn Observer,
}

impl<'a> Router<'a> {
    pub(super) fn new(
        draft: &'a mut Draft,
        settings: ConnectSettings,
        rng: Rng,
        observer: &'a mut dyn Observer,
    ) -> Self {
        let lanes = Lanes::new(draft.size(), draft.wall_thickness());
        Self {
            draft,
            settings,
            lanes,
            lines: Vec::new(),
            rng,
            observer,
        }
    }

    /// Digs the link, and tells whether it could.
    pub(super) fn dig(&mut self, link: Link, priority: LinkPriority) -> bool {
        let rooms = self.rooms(link);
        if rooms[0].bounds.intersects(rooms[1].bounds) {
            return self.open_shared_wall(link);
        }
        let narrowest = match priority {
            LinkPriority::Required => self.draft.body_size(),
            LinkPriority::Optional => self.settings.width,
        };
        for width in (narrowest..=self.settings.width).rev() {
            let route = self
                .simple_route(link, width)
                .or_else(|| self.searched_route(link, width, priority));
            if let Some(route) = route {
                self.commit(link, &route);
                return true;
            }
        }
        false
    }

    /// Joins corridors that lie in one line with a small gap between them.
    pub(super) fn close_gaps(&mut self) {
        for (from, to, width) in std::mem::take(&mut self.lines) {
            let step = Cell::new((to.x - from.x).signum(), (to.y - from.y).signum());
            self.close_gap_beyond(to, step, width);
            self.close_gap_beyond(from, step * -1, width);
        }
    }

    /// Digs on from the `end` of a straight stretch, if another corridor soon resumes its line.
    fn close_gap_beyond(&mut self, end: Cell, step: Cell, width: i32) {
        let resumption = (0..=width + SMALL_GAP)
            .map(|distance| end + step * distance)
            .find(|&at| self.lanes.is_used(at, at + step));
        let Some(far) = resumption else {
            return;
        };
        let gap = brush(end, width).union(brush(far, width));
        if far != end && self.draft.is_diggable(gap) && !self.lanes.is_crowded(end, far) {
            self.draft.dig(FloorKind::Corridor, gap);
            self.lanes.record(end, far, width);
            self.observer.dug(&[gap]);
        }
    }

    fn rooms(&self, (a, b): Link) -> [&DraftRoom; 2] {
        [&self.draft.rooms()[a], &self.draft.rooms()[b]]
    }

    /// Opens a gate of the first room that leads straight onto the floor of the second.
    fn open_shared_wall(&mut self, link: Link) -> bool {
        let [room, other] = self.rooms(link);
        let mut gates = room.gates.iter().flatten();
        let Some(&gate) = gates.find(|&&gate| self.leads_into(room, gate, other)) else {
            return false;
        };
        let passage = gate.passage(room.bounds);
        let far_end = facing_gate(self.draft, other, gate);

        // The door goes in the lower end, where a tall wall has its face.
        let upper_end = std::cmp::min_by_key(gate, far_end, |end| end.span);
        if upper_end.span != passage {
            self.draft.add_doorless_end(upper_end);
        }
        self.draft.mark_opened(link.0, gate);
        self.draft.dig(FloorKind::Corridor, passage);
        self.observer.dug(&[passage]);
        true
    }

    /// Whether a gate of `room` can open through a shared wall, straight onto the floor of `other`.
    fn leads_into(&self, room: &DraftRoom, gate: Gate, other: &DraftRoom) -> bool {
        let far_end = facing_gate(self.draft, other, gate);
        let may_break_in = !self.settings.revision.opens_prefabs_only_at_entrances()
            && self.draft.min_widths() == MinWidths::ONE;
        far_end.passage(other.bounds) == gate.passage(room.bounds)
            && room.admits(gate)
            && (may_enter_by(other, far_end) || may_break_in)
    }

    /// The first route of a simple form that nothing is in the way of.
    fn simple_route(&mut self, link: Link, width: i32) -> Option<Route> {
        let rooms = [&self.draft.rooms()[link.0], &self.draft.rooms()[link.1]];
        let tries = if self.settings.straighten {
            TRIES
        } else {
            [Reuse::Neither; TRIES.len()]
        };
        for form in forms::of_style(
            self.settings.style,
            self.draft.is_side_view(),
            &mut self.rng,
        ) {
            for reuse in tries {
                let Some(route) =
                    forms::propose(self.draft, rooms, form, width, reuse, &mut self.rng)
                else {
                    continue;
                };
                let legs = route.legs(rooms);
                if legs.iter().all(|&leg| self.draft.is_diggable(leg))
                    && !self.is_crowded(&route)
                    && !self.touches_diagonally(&legs)
                {
                    return Some(route);
                }
            }
        }
        None
    }

    /// The cheapest route of any form. An optional link does without one that would make a double
    /// lane, or touch another corridor by a corner.
    fn searched_route(&self, link: Link, width: i32, priority: LinkPriority) -> Option<Route> {
        let rooms = self.rooms(link);
        let route = detour::search(self.draft, &self.lanes, rooms, width)?;
        if priority == LinkPriority::Optional
            && (self.is_crowded(&route) || self.touches_diagonally(&route.legs(rooms)))
        {
            return None;
        }
        Some(route)
    }

    /// Whether the legs would touch another corridor by a corner alone.
    fn touches_diagonally(&self, legs: &[Rect]) -> bool {
        let is_dug =
            |cell| self.draft.corridors().has(cell) || legs.iter().any(|leg| leg.contains(cell));
        for &leg in legs {
            for (x, y) in [(-1, -1), (1, -1), (1, 1), (-1, 1)] {
                let corner = leg.clamp(leg.center() + Cell::new(x * leg.width(), y * leg.height()));
                if self.draft.corridors().has(corner + Cell::new(x, y))
                    && !is_dug(corner + Cell::new(x, 0))
                    && !is_dug(corner + Cell::new(0, y))
                {
                    return true;
                }
            }
        }
        false
    }

    fn is_crowded(&self, route: &Route) -> bool {
        route
            .lines()
            .any(|(from, to)| self.lanes.is_crowded(from, to))
    }

    fn commit(&mut self, link: Link, route: &Route) {
        let mut parts = route.legs(self.rooms(link));
        for &leg in &parts {
            self.draft.dig(FloorKind::Corridor, leg);
        }
        for (room, gate) in [link.0, link.1].into_iter().zip(route.gates) {
            self.draft.open(room, gate);
            parts.push(gate.passage(self.draft.rooms()[room].bounds));
        }
        self.observer.dug(&parts);
        if self.settings.straighten {
            for (from, to) in route.lines().filter(|(from, to)| from != to) {
                self.lanes.record(from, to, route.width);
                self.lines.push((from, to, route.width));
            }
        }
    }
}

/// The usual gate in the wall of `room` that faces another room's `gate`.
fn facing_gate(draft: &Draft, room: &DraftRoom, gate: Gate) -> Gate {
    usual_gate(
        room.interior(),
        gate.side.opposite(),
        gate.width(),
        draft.is_side_view(),
    )
}

/// A generated room may be entered anywhere, and a prefab only by an entrance that can still open.
fn may_enter_by(room: &DraftRoom, gate: Gate) -> bool {
    if room.prefab.is_none() {
        return true;
    }
    let is_entrance = room.gates.iter().flatten().any(|&own| own == gate);
    is_entrance && room.admits(gate)
}
