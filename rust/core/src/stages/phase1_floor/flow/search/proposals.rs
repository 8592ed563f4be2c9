//! Random places for the next room, each at the end of a corridor from the door that leads to it.

use super::{CHOICES, FAILURES_BEFORE_ANY_GATE, LayoutSearch, PROPOSALS, Progress};
use crate::foundation::Rng;
use crate::grid::Cell;
use crate::grid::Side;
use crate::stages::flow::corridor::{Corridor, FlowDoor, turns_between};
use crate::stages::flow::layout::PositionedRoom;
use crate::stages::flow::plan::DirectedLink;
use crate::stages::flow::schedule::{Chain, ScheduleStep};
use crate::stages::prefab_site::PrefabSite;

/// How long the straight parts of a proposed corridor are.
#[derive(Clone, Copy, PartialEq)]
enum Legs {
    /// The first is at least `least` long, and each up to `reach` more.
    Random {
        least: i32,
        reach: i32,
    },
    Lattice,
}

pub(super) struct RoomProposal {
    pub room: PositionedRoom,
    pub corridor: Corridor,
}

impl Progress<'_> {
    pub(super) fn best_proposal(&self, step: &ScheduleStep, rng: &mut Rng) -> Option<RoomProposal> {
        let LayoutSearch {
            plan,
            schedule,
            templates,
            spread,
            ..
        } = *self.search;
        let from = self.layout.door(plan, step.arc)?;
        let room = plan.head(step.arc);
        let left = step.chain.as_ref().and_then(Chain::rooms_left);
        let is_heavy = schedule.weights[step.arc] > 5;
        let weight = schedule.weights[step.arc].max(1).isqrt();
        let choices = if left == Some(0) || is_heavy {
            CHOICES[2]
        } else {
            CHOICES[usize::from(schedule.around[room].len() > 1)]
        };
        // Two large branches side by side need a long corridor each, and so does one that has found no place before.
        let siblings = schedule.around[plan.tail(step.arc)]
            .iter()
            .filter(|&&arc| arc != step.arc);
        let rival = siblings
            .map(|&arc| schedule.weights[arc])
            .max()
            .unwrap_or(0)
            .clamp(1, weight * weight)
            .isqrt();
        let failures_below = (self.failures_below[room] / 2).min(6) * (1 + spread) / 2
            * (weight - i32::from(left.is_none())).max(i32::from(self.failures_below[room] > 4));
        let least = ((rival - 1) * (10 + spread * 3) + rng.between(0, failures_below * 5))
            * self.pitch
            / 20;
        let longest = self.pitch * (2 + spread.min(4)) / 2;
        let size = templates[room].poses[0].bounds.size();
        let obstacles = self.obstacles(from.mouth.grown(
            least.max(self.lattice_pitch) + 2 * longest + 2 * size.x.max(size.y) + self.pitch,
        ));
        let turns_so_far = step
            .chain
            .as_ref()
            .map_or(0, |chain| self.layout.turns_around(plan, &chain.face));
        let mut best = None::<(i64, RoomProposal)>;
        let mut found = 0;
        for attempt in 0..PROPOSALS {
            // The first proposals are short and straight.
            let reach = (if left.is_some() { self.pitch / 2 } else { 2 })
                .max(longest * attempt as i32 / PROPOSALS as i32);
            let is_regular = step.chain.as_ref().is_some_and(|chain| chain.is_regular)
                && (self.misses[step.arc / 2] < 2 || rng.coin());
            let legs = if is_regular {
                Legs::Lattice
            } else {
                Legs::Random { least, reach }
            };
            let proposal = self.propose(
                step.arc,
                from,
                legs,
                attempt < PROPOSALS / 6 || rng.coin(),
                rng,
            );
            if self.fits(
                &proposal.room,
                &proposal.corridor.parts,
                step.arc / 2,
                &obstacles,
            ) {
                let on_chain = step
                    .chain
                    .as_ref()
                    .map_or(0, |chain| self.chain_cost(chain, &proposal, turns_so_far));
                let cost =
                    self.cost(step, &proposal, &obstacles) + on_chain + i64::from(rng.below(8));
                best = best
                    .filter(|(least, _)| *least <= cost)
                    .or(Some((cost, proposal)));
                found += 1;
            }
            if found == choices {
                break;
            }
        }
        best.map(|(_, proposal)| proposal)
    }

    /// The room at the end of a random corridor.
    fn propose(
        &self,
        arc: DirectedLink,
        from: FlowDoor,
        legs: Legs,
        prefers_straight: bool,
        rng: &mut Rng,
    ) -> RoomProposal {
        let LayoutSearch {
            plan,
            templates,
            width,
            wall,
            ..
        } = *self.search;
        let room = plan.head(arc);
        let out = from.gate.side;
        let poses = &templates[room].poses;
        let pose = rng.index(templates[room].poses.len());
        let gates = &poses[pose].gates;
        let first = rng.index(poses[pose].gates.len());
        let facing = (0..gates.len())
            .map(|step| (first + step) % gates.len())
            .find(|&gate| gates[gate].side == out.opposite());
        let entry = facing.filter(|_| prefers_straight).unwrap_or(first);
        let door = FlowDoor::new(gates[entry], poses[pose].bounds, width);
        let heading = gates[entry].side.opposite();
        let mut corridor = Corridor::from(from, width);
        let aside = if rng.coin() {
            out.clockwise()
        } else {
            out.clockwise().opposite()
        };
        // After a bend, the room lies beside the corridor's first leg, and must clear the room that it comes from.
        let clearance = |side: Side| {
            (poses[pose].bounds.beside(side).min - door.anchor)
                .dot(side.step())
                .abs() as i32
        };
        let (least, reach) = match legs {
            Legs::Random { least, reach } => (least, reach),
            Legs::Lattice => ((self.lattice_pitch - from.reach - door.reach).max(0), 0),
        };
        let mut leg = || rng.between(0, reach);
        let to_lattice = |door: FlowDoor| (self.lattice_pitch - door.reach).max(0);
        match turns_between(out, heading) {
            1 | -1 if legs == Legs::Lattice => {
                [(out, to_lattice(from)), (heading, to_lattice(door))]
                    .into_iter()
                    .for_each(|(way, steps)| corridor.go(way, steps))
            }
            0 if prefers_straight || legs == Legs::Lattice => corridor.go(out, least + leg()),
            0 => [(out, least + leg()), (aside, 1 + leg()), (out, leg())]
                .into_iter()
                .for_each(|(way, steps)| corridor.go(way, steps)),
            2 => [
                (out, least + leg()),
                (
                    aside,
                    clearance(aside.opposite()) + width + wall + 2 * leg(),
                ),
            ]
            .into_iter()
            .for_each(|(way, steps)| corridor.go(way, steps)),
            _ => [
                (out, least + leg().max(clearance(out.opposite()) - 1)),
                (heading, leg()),
            ]
            .into_iter()
            .for_each(|(way, steps)| corridor.go(way, steps)),
        }
        let placed = self.room_at(
            room,
            pose,
            corridor.end() - door.anchor,
            Some((arc ^ 1, entry)),
            rng,
        );
        RoomProposal {
            corridor: corridor.enter(placed.door(arc ^ 1)),
            room: placed,
        }
    }

    /// The room in a random pose with `pin` on its floor: at first on its centre, and later anywhere.
    pub(super) fn room_around(
        &self,
        room: usize,
        pin: Option<Cell>,
        attempt: usize,
        rng: &mut Rng,
    ) -> PositionedRoom {
        let template = &self.search.templates[room];
        let pose = rng.index(template.poses.len());
        let is_centered = attempt < PROPOSALS / 3;
        let bounds = template.poses[pose].bounds;
        let cell = match template.prefab {
            Some(parsed) => {
                let any = Some(rng.cell_in(parsed.shape.bounds))
                    .filter(|&cell| !is_centered && parsed.shape.reached.has(cell));
                PrefabSite::at(parsed, template.poses[pose].orientation, Cell::default())
                    .locate(any.unwrap_or(parsed.shape.center))
            }
            None if is_centered => bounds.center(),
            None => rng.cell_in(bounds.grown(-self.search.wall)),
        };
        self.room_at(room, pose, pin.unwrap_or_default() - cell, None, rng)
    }

    /// Gives the room's links random gates, in their order around it. One link may have its gate already.
    fn room_at(
        &self,
        room: usize,
        pose: usize,
        corner: Cell,
        entry: Option<(DirectedLink, usize)>,
        rng: &mut Rng,
    ) -> PositionedRoom {
        let own = &self.search.templates[room].poses[pose];
        let around = &self.search.schedule.around[room];
        let bounds = own.bounds.moved(corner);
        let count = own.gates.len();
        let (first_arc, first_gate) = match entry {
            Some((arc, gate)) => (
                around.iter().position(|&other| other == arc).unwrap_or(0),
                gate,
            ),
            None => (0, rng.index(count)),
        };
        let arc_at = |index: usize| around[(first_arc + index) % around.len()];
        // With one gate a side, a small loop needs the two that are next to each other.
        let may_skip = |&index: &usize| {
            count > 4
                || self.failures_below[room] > FAILURES_BEFORE_ANY_GATE
                || !self.search.schedule.is_on_small_loop[arc_at(index + 1)]
        };
        let gaps = (0..around.len()).filter(may_skip).count();
        let mut doors = Vec::with_capacity(around.len());
        let mut gate = first_gate;
        let mut spare = count - around.len();
        let mut gaps_left = gaps;
        for index in 0..around.len() {
            doors.push((
                arc_at(index),
                FlowDoor::new(
                    own.gates[gate % count].moved(corner),
                    bounds,
                    self.search.width,
                ),
            ));
            gate += 1;
            if may_skip(&index) {
                let skipped = (0..spare).filter(|_| rng.index(gaps_left) == 0).count();
                gate += skipped;
                spare -= skipped;
                gaps_left -= 1;
            }
        }
        PositionedRoom {
            pose,
            bounds,
            doors,
        }
    }
}
