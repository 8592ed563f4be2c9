//! Random places for the next room, each at the end of a corridor from the door that leads to it.

use super::{
    CHOICES_FOR_CRUCIAL_ROOM, CHOICES_FOR_DEAD_END, CHOICES_FOR_OTHER_ROOM, LayoutSearch,
    PROPOSALS, Progress,
};
use crate::foundation::Rng;
use crate::grid::{Cell, Rect, Side};
use crate::stages::flow::corridor::{Corridor, FlowDoor, turns_between};
use crate::stages::flow::layout::{PositionedRoom, RoomProposal};
use crate::stages::flow::plan::{DirectedLink, link_of, reversed};
use crate::stages::flow::schedule::{Chain, ScheduleStep};
use crate::stages::prefab_site::PrefabSite;

/// A room with more failures below it than this may use any of its gates.
const FAILURES_BEFORE_ANY_GATE: i32 = 12;
/// How often a proposal is drawn again because a lock lies on the wrong side, and how many of those
/// still prefer a straight corridor, which may be the cause.
const REDRAWS: usize = 24;
const STRAIGHT_REDRAWS: usize = 4;

/// How long the straight parts of a proposed corridor are.
#[derive(Clone, Copy, PartialEq)]
enum Legs {
    /// The first leg is at least `least` long, and each leg gets up to `most_extra` more cells.
    Random { least: i32, most_extra: i32 },
    /// As long as it takes to put the room on the lattice.
    Lattice,
}

impl Progress<'_> {
    /// The cheapest of the first few proposals that fit.
    pub(super) fn best_proposal(&self, step: &ScheduleStep, rng: &mut Rng) -> Option<RoomProposal> {
        let LayoutSearch {
            plan,
            templates,
            spread,
            ..
        } = *self.search;
        let link = link_of(step.arc);
        let from = self.layout.door(plan, step.arc)?;
        let least = self.least_first_leg(step, rng);
        // The most that is added to a leg grows from the first proposal to the last.
        let first_extra = if step.chain.is_some() {
            self.pitch / 2
        } else {
            2
        };
        let last_extra = self.pitch * (2 + spread.min(4)) / 2;
        let room_side = templates[plan.head(step.arc)].longer_side();
        let radius = least.max(self.lattice_pitch) + 2 * last_extra + 2 * room_side + self.pitch;
        let obstacles = self.obstacles(from.mouth.grown(radius));
        let turns_so_far = match &step.chain {
            Some(chain) => self.layout.turns_around(plan, &chain.face),
            None => 0,
        };

        let mut best: Option<RoomProposal> = None;
        let mut best_cost = i64::MAX;
        let mut choices_left = self.choices_for(step);
        for attempt in 0..PROPOSALS {
            // A link that has found no place twice may leave its lattice.
            let legs = if step.is_on_lattice() && (self.misses[link] < 2 || rng.coin()) {
                Legs::Lattice
            } else {
                let most_extra = first_extra.max(last_extra * attempt as i32 / PROPOSALS as i32);
                Legs::Random { least, most_extra }
            };
            let prefers_straight = attempt < PROPOSALS / 6 || rng.coin();
            let mut proposal = self.propose(step.arc, from, legs, prefers_straight, rng);
            for redraw in 0..REDRAWS {
                if self.search.locked_doors.admit(&proposal.room) {
                    break;
                }
                let prefers_straight = prefers_straight && redraw < STRAIGHT_REDRAWS;
                proposal = self.propose(step.arc, from, legs, prefers_straight, rng);
            }
            if !self.fits(&proposal.room, &proposal.corridor.parts, link, &obstacles) {
                continue;
            }
            let mut cost = self.cost(step, &proposal, &obstacles) + i64::from(rng.below(8));
            if let Some(chain) = &step.chain {
                cost += self.chain_cost(chain, &proposal, turns_so_far);
            }
            if cost < best_cost {
                best_cost = cost;
                best = Some(proposal);
            }
            choices_left -= 1;
            if choices_left == 0 {
                break;
            }
        }
        best
    }

    /// How many proposals that fit are compared for the step's room.
    fn choices_for(&self, step: &ScheduleStep) -> usize {
        let LayoutSearch { plan, schedule, .. } = *self.search;
        let is_last_of_chain = step.chain.as_ref().and_then(Chain::rooms_left) == Some(0);
        let begins_large_branch = schedule.weights[step.arc] > 5;
        if is_last_of_chain || begins_large_branch {
            CHOICES_FOR_CRUCIAL_ROOM
        } else if schedule.around[plan.head(step.arc)].len() > 1 {
            CHOICES_FOR_OTHER_ROOM
        } else {
            CHOICES_FOR_DEAD_END
        }
    }

    /// The least length of the corridor's first leg. Two large branches side by side each need a
    /// long corridor, and so does a branch that has found no place before.
    fn least_first_leg(&self, step: &ScheduleStep, rng: &mut Rng) -> i32 {
        let LayoutSearch {
            plan,
            schedule,
            spread,
            ..
        } = *self.search;
        // A branch is about as many rooms wide as the square root of its weight.
        let own_width = schedule.weights[step.arc].max(1).isqrt();
        let heaviest_sibling = schedule.around[plan.tail(step.arc)]
            .iter()
            .filter(|&&arc| arc != step.arc)
            .map(|&arc| schedule.weights[arc])
            .max()
            .unwrap_or(0);
        let narrower_width = heaviest_sibling.clamp(1, own_width * own_width).isqrt();
        let for_sibling = (narrower_width - 1) * (10 + spread * 3);

        let failures = self.failures_below[plan.head(step.arc)];
        let urgency = (failures / 2).min(6) * (1 + spread) / 2;
        let mut scale = own_width;
        if step.chain.is_none() {
            scale -= 1;
        }
        if failures > 4 {
            scale = scale.max(1);
        }
        let for_failures = rng.between(0, urgency * scale * 5);

        // Both lengths are in twentieths of the pitch.
        (for_sibling + for_failures) * self.pitch / 20
    }

    /// The room at the arc's head, in a random pose at the end of a random corridor.
    fn propose(
        &self,
        arc: DirectedLink,
        from: FlowDoor,
        legs: Legs,
        prefers_straight: bool,
        rng: &mut Rng,
    ) -> RoomProposal {
        let room = self.search.plan.head(arc);
        let poses = &self.search.templates[room].poses;
        let pose = rng.index(poses.len());
        let bounds = poses[pose].bounds;
        let gates = &poses[pose].gates;

        let mut entry = rng.index(gates.len());
        if prefers_straight {
            // The next gate from there on that faces `from`, if there is one.
            entry = (entry..gates.len())
                .chain(0..entry)
                .find(|&gate| gates[gate].side == from.gate.side.opposite())
                .unwrap_or(entry);
        }
        let wish = self.search.wishes[reversed(arc)];
        entry = (entry..gates.len())
            .chain(0..entry)
            .find(|&gate| wish.allows(gates[gate], &poses[pose].ways))
            .unwrap_or(entry);
        let to = FlowDoor::new(gates[entry], bounds, self.search.width);
        let corridor = self.random_corridor(from, to, bounds, legs, prefers_straight, rng);
        let corner = corridor.end() - to.anchor;
        let placed = self.room_at(room, pose, corner, Some((reversed(arc), entry)), rng);
        RoomProposal {
            corridor: corridor.enter(placed.door(reversed(arc))),
            room: placed,
        }
    }

    /// A corridor from the door `from`, at whose end a room can be entered by the door `to`. That
    /// room has no place yet, so `to` and `room_bounds` count from its own corner.
    fn random_corridor(
        &self,
        from: FlowDoor,
        to: FlowDoor,
        room_bounds: Rect,
        legs: Legs,
        prefers_straight: bool,
        rng: &mut Rng,
    ) -> Corridor {
        let LayoutSearch { width, wall, .. } = *self.search;
        let outwards = from.gate.side;
        let inwards = to.gate.side.opposite();
        let sideways = if rng.coin() {
            outwards.clockwise()
        } else {
            outwards.clockwise().opposite()
        };
        // How far the room extends from its door to one side. After a bend the room lies beside
        // the corridor's first leg, and must clear both that and the room that it comes from.
        let overhang = |side: Side| {
            let to_edge = room_bounds.beside(side).min - to.anchor;
            to_edge.dot(side.step()).abs() as i32
        };
        let (least, most_extra) = match legs {
            Legs::Random { least, most_extra } => (least, most_extra),
            Legs::Lattice => ((self.lattice_pitch - from.reach - to.reach).max(0), 0),
        };
        let mut draw_extra = || rng.between(0, most_extra);

        let mut corridor = Corridor::leaving(from, width);
        match turns_between(outwards, inwards) {
            // The doors face each other: a straight line, or else a Z.
            0 if prefers_straight || legs == Legs::Lattice => {
                corridor.go(outwards, least + draw_extra());
            }
            0 => {
                corridor.go(outwards, least + draw_extra());
                corridor.go(sideways, 1 + draw_extra());
                corridor.go(outwards, draw_extra());
            }
            // The doors face the same way: a U.
            2 => {
                corridor.go(outwards, least + draw_extra());
                let clearance = overhang(sideways.opposite()) + width + wall;
                corridor.go(sideways, clearance + 2 * draw_extra());
            }
            // The doors are at a right angle: an L.
            _ if legs == Legs::Lattice => {
                corridor.go(outwards, (self.lattice_pitch - from.reach).max(0));
                corridor.go(inwards, (self.lattice_pitch - to.reach).max(0));
            }
            _ => {
                let clearance = overhang(outwards.opposite()) - 1;
                corridor.go(outwards, least + draw_extra().max(clearance));
                corridor.go(inwards, draw_extra());
            }
        }
        corridor
    }

    /// The room in a random pose, with `pin` on its floor. Early attempts put the room's centre on
    /// the pin, and later ones any cell of its floor.
    pub(super) fn room_around(
        &self,
        room: usize,
        pin: Cell,
        attempt: usize,
        rng: &mut Rng,
    ) -> PositionedRoom {
        let template = &self.search.templates[room];
        let pose = rng.index(template.poses.len());
        let is_centered = attempt < PROPOSALS / 3;
        let bounds = template.poses[pose].bounds;
        let pinned_cell = match template.prefab {
            Some(parsed) => {
                let random_cell = rng.cell_in(parsed.shape.bounds);
                let cell = if !is_centered && parsed.shape.reached.has(random_cell) {
                    random_cell
                } else {
                    parsed.shape.center
                };
                let orientation = template.poses[pose].orientation;
                PrefabSite::at(parsed, orientation, Cell::default()).locate(cell)
            }
            None if is_centered => bounds.center(),
            None => rng.cell_in(bounds.grown(-self.search.wall)),
        };
        self.room_at(room, pose, pin - pinned_cell, None, rng)
    }

    /// The room with its corner on `corner`. Its links get random gates, in their order around the
    /// room. `entry` is an arc whose gate is chosen already, with the index of that gate.
    fn room_at(
        &self,
        room: usize,
        pose: usize,
        corner: Cell,
        entry: Option<(DirectedLink, usize)>,
        rng: &mut Rng,
    ) -> PositionedRoom {
        let LayoutSearch {
            schedule,
            templates,
            width,
            ..
        } = *self.search;
        let posed = &templates[room].poses[pose];
        let gates = &posed.gates;
        let bounds = posed.bounds.moved(corner);
        let arcs = &schedule.around[room];
        let (first_arc, first_gate) = match entry {
            Some((arc, gate)) => {
                let position = arcs.iter().position(|&other| other == arc);
                (position.unwrap_or(0), gate)
            }
            None => (0, rng.index(gates.len())),
        };
        let arc_at = |index: usize| arcs[(first_arc + index) % arcs.len()];
        // Whether unused gates may lie between this door and the next. In a room with one gate a
        // side, a small loop needs two gates that are next to each other.
        let may_skip_after = |index: usize| {
            gates.len() > 4
                || self.failures_below[room] > FAILURES_BEFORE_ANY_GATE
                || !schedule.is_on_small_loop[arc_at(index + 1)]
        };
        let mut gaps_left = (0..arcs.len())
            .filter(|&index| may_skip_after(index))
            .count();
        let mut spare_gates = gates.len() - arcs.len();
        let mut next_gate = first_gate;
        let mut doors = Vec::with_capacity(arcs.len());
        for index in 0..arcs.len() {
            let gate = gates[next_gate % gates.len()].moved(corner);
            doors.push((arc_at(index), FlowDoor::new(gate, bounds, width)));
            next_gate += 1;
            if may_skip_after(index) {
                let skipped = gates_in_next_gap(spare_gates, gaps_left, rng);
                next_gate += skipped;
                spare_gates -= skipped;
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

/// Deals each spare gate to one of the gaps at random, and counts those that the first gap gets.
fn gates_in_next_gap(spare_gates: usize, gaps: usize, rng: &mut Rng) -> usize {
    let mut count = 0;
    for _ in 0..spare_gates {
        if rng.index(gaps) == 0 {
            count += 1;
        }
    }
    count
}
