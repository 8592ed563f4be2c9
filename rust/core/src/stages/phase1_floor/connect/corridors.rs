//! Digs a corridor for each link that the stage chose. Simple shapes are tried first, and then a search.

use super::forms::{self, Reuse};
use super::lanes::Lanes;
use super::links::Link;
use super::route::{Route, brush};
use super::{ConnectSettings, detour};
use crate::draft::{Draft, DraftRoom, FloorKind, middle_gate};
use crate::foundation::{Rng, Warning};
use crate::grid::{Cell, Rect};
use crate::recipe::{Gate, MinWidths};
use crate::stages::Observer;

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
    /// Dug narrower, or beside another, if it has to be.
    Required,
    Optional,
}

pub(super) struct Router<'a> {
    draft: &'a mut Draft,
    settings: ConnectSettings,
    /// Stays empty when corridors are not straightened.
    lanes: Lanes,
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
    pub(super) fn dig(&mut self, link: Link, kind: LinkPriority) -> bool {
        let rooms = self.rooms(link);
        if rooms[0].bounds.intersects(rooms[1].bounds) {
            return self.open_shared_wall(link);
        }
        let narrowest = if kind == LinkPriority::Required {
            self.draft.body_size()
        } else {
            self.settings.width
        };
        let route = (narrowest..=self.settings.width).rev().find_map(|width| {
            self.simple_route(link, width).or_else(|| {
                let found = detour::search(self.draft, &self.lanes, self.rooms(link), width);
                let is_clean = |route: &Route| {
                    !self.is_crowded(route)
                        && !self.touches_diagonally(&route.legs(self.rooms(link)))
                };
                found.filter(|route| kind == LinkPriority::Required || is_clean(route))
            })
        });
        route.map(|route| self.commit(link, &route)).is_some()
    }

    /// Joins corridors that lie in one line with a small gap between them.
    pub(super) fn close_gaps(&mut self) {
        for (from, to, width) in std::mem::take(&mut self.lines) {
            let step = Cell::new((to.x - from.x).signum(), (to.y - from.y).signum());
            for (end, step) in [(to, step), (from, step * -1)] {
                let resumes = |far: &Cell| self.lanes.is_used(*far, *far + step);
                let far = (0..=width + SMALL_GAP)
                    .map(|distance| end + step * distance)
                    .find(resumes);
                let Some(far) = far.filter(|&far| far != end) else {
                    continue;
                };
                let gap = brush(end, width).union(brush(far, width));
                if self.draft.is_diggable(gap) && !self.lanes.is_crowded(end, far) {
                    self.draft.dig(FloorKind::Corridor, gap);
                    self.lanes.record(end, far, width);
                    self.observer.dug(&[gap]);
                }
            }
        }
    }

    fn rooms(&self, (a, b): Link) -> [&DraftRoom; 2] {
        [&self.draft.rooms()[a], &self.draft.rooms()[b]]
    }

    /// Opens a gate of the first room that leads straight onto the floor of the second.
    fn open_shared_wall(&mut self, link: Link) -> bool {
        let [room, other] = self.rooms(link);
        let far_end =
            |gate: Gate| middle_gate(other.interior(), gate.side.opposite(), gate.width());
        let is_marked = |gate: Gate| {
            other.prefab.is_none()
                || other
                    .gates
                    .iter()
                    .flatten()
                    .any(|&own| own == far_end(gate) && other.admits(own))
        };
        let leads_in = |gate: &&Gate| {
            // Released maps are frozen with doors that break through a prefab's wall, so those only get a warning.
            far_end(**gate).passage(other.bounds) == gate.passage(room.bounds)
                && room.admits(**gate)
                && (is_marked(**gate) || self.draft.min_widths() == MinWidths::ONE)
        };
        let Some(&gate) = room.gates.iter().flatten().find(leads_in) else {
            return false;
        };
        let passage = gate.passage(room.bounds);
        let ends = [gate, far_end(gate)];
        if !is_marked(gate) {
            self.draft.warn(Warning::DoorOffEntrance(gate.span.min));
        }
        // The door goes in the lower end, where a tall wall has its face.
        let upper_end = ends.into_iter().min_by_key(|end| end.span);
        if let Some(end) = upper_end
            && end.span != passage
        {
            self.draft.add_doorless_end(end);
        }
        self.draft.mark_opened(link.0, gate);
        self.draft.dig(FloorKind::Corridor, passage);
        self.observer.dug(&[passage]);
        true
    }

    fn simple_route(&mut self, link: Link, width: i32) -> Option<Route> {
        let rooms = [&self.draft.rooms()[link.0], &self.draft.rooms()[link.1]];
        for form in forms::of_style(self.settings.style, &mut self.rng) {
            for reuse in if self.settings.straighten {
                TRIES
            } else {
                TRIES.map(|_| Reuse::Neither)
            } {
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

    /// Whether the legs would touch another corridor by a corner alone.
    fn touches_diagonally(&self, legs: &[Rect]) -> bool {
        let is_dug =
            |cell| self.draft.corridors().has(cell) || legs.iter().any(|leg| leg.contains(cell));
        legs.iter().any(|&leg| {
            [(-1, -1), (1, -1), (1, 1), (-1, 1)]
                .into_iter()
                .any(|(x, y)| {
                    let corner =
                        leg.clamp(leg.center() + Cell::new(x * leg.width(), y * leg.height()));
                    self.draft.corridors().has(corner + Cell::new(x, y))
                        && !is_dug(corner + Cell::new(x, 0))
                        && !is_dug(corner + Cell::new(0, y))
                })
        })
    }

    fn is_crowded(&self, route: &Route) -> bool {
        route
            .lines()
            .any(|(from, to)| self.lanes.is_crowded(from, to))
    }

    fn commit(&mut self, link: Link, route: &Route) {
        let mut parts = route.legs(self.rooms(link));
        parts
            .iter()
            .for_each(|&leg| self.draft.dig(FloorKind::Corridor, leg));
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
