//! How good a proposed place is. Lower is better.
//!
//! The weights were tuned on trees, loops and lattices, and are frozen with the maps.

use super::Progress;
use crate::stages::flow::layout::{Obstacles, PositionedRoom, RoomProposal};
use crate::stages::flow::plan::{link_of, reversed};
use crate::stages::flow::schedule::{Chain, ScheduleStep};

impl Progress<'_> {
    /// Favours a short corridor, a small layout, and free space in front of every door that still
    /// needs a room.
    pub(super) fn cost(
        &self,
        step: &ScheduleStep,
        proposal: &RoomProposal,
        obstacles: &Obstacles,
    ) -> i64 {
        let RoomProposal { room, corridor } = proposal;
        let corridor_cost = 2 * corridor.length + 6 * corridor.bends;
        let position_cost =
            self.growth(room) / 2 + self.exit_cost(step, room) - self.outward_bonus(step, proposal);
        let crowding_cost = self.crowding(step, room, obstacles) * 8 / i64::from(self.pitch);
        i64::from(corridor_cost + position_cost) + crowding_cost
    }

    /// How much the room adds to the longer side of the layout.
    fn growth(&self, room: &PositionedRoom) -> i32 {
        let before = self.extent();
        let after = self.extent_with(Some(room), &[]);
        after.width().max(after.height()) - before.width().max(before.height())
    }

    /// Keeps a room on the way to a pinned exit near enough for the remaining links to get there.
    fn exit_cost(&self, step: &ScheduleStep, room: &PositionedRoom) -> i32 {
        if let Some(pins) = self.search.pins
            && let Some(links_left) = self.links_to_exit[self.search.plan.head(step.arc)]
        {
            let distance = room.bounds.center().manhattan(pins.exit);
            let bridgeable = links_left * self.pitch * 3 / 4;
            4 * (distance - bridgeable).max(0)
        } else {
            0
        }
    }

    /// Leads a large branch away from the rest of the layout, to where it has space to grow.
    fn outward_bonus(&self, step: &ScheduleStep, proposal: &RoomProposal) -> i32 {
        let RoomProposal { room, corridor } = proposal;
        let middle = self.extent().center();
        let room_distance = room.bounds.center().manhattan(middle);
        let door_distance = corridor.parts[0].min.manhattan(middle);
        let weight = self.search.schedule.weights[step.arc].min(24);
        (room_distance - door_distance - corridor.length) * weight / 6
    }

    /// A weighted count of cells: those that the room takes from in front of other doors, and those
    /// that are not free in front of its own.
    fn crowding(&self, step: &ScheduleStep, room: &PositionedRoom, obstacles: &Obstacles) -> i64 {
        // Two links need no space for a further room: the one that leads to this room, and the one
        // that closes the loop, if this is the last room of a chain.
        let closing_arc = match &step.chain {
            Some(chain) if chain.rooms_left() == Some(0) => chain.last_arc(),
            _ => step.arc,
        };
        let own_links = [link_of(step.arc), link_of(closing_arc)];
        let mut crowding = 2 * obstacles.wanted_in(room.bounds, &own_links);
        for &(arc, door) in &room.doors {
            if own_links.contains(&link_of(arc)) {
                continue;
            }
            let space = self.space_before(arc, door);
            let off_map = space.area() - space.intersection(self.usable_space()).area();
            crowding += 2 * (obstacles.taken_in(space) + off_map);
            crowding += obstacles.wanted_in(space, &own_links);
        }
        crowding
    }

    /// Steers a chain round to the door that closes its loop. The chain should turn evenly, and
    /// stay near enough for its remaining rooms to bridge the gap.
    pub(super) fn chain_cost(
        &self,
        chain: &Chain,
        proposal: &RoomProposal,
        turns_so_far: i32,
    ) -> i64 {
        let RoomProposal { room, corridor } = proposal;
        let plan = self.search.plan;
        let Some(goal) = self.layout.door(plan, reversed(chain.last_arc())) else {
            return 0;
        };
        let entry = room.door(reversed(chain.face[chain.index]));
        let exit = room.door(chain.face[chain.index + 1]);
        let rooms_left = chain.rooms_left().unwrap_or(0) as i32;
        let turns = corridor.turns + entry.turns_to(exit);
        let turns_due = 4 - turns_so_far;
        let distance = exit.anchor.manhattan(goal.anchor);
        if rooms_left == 0 {
            // Only a corridor is left. It is short and simple if each door lies ahead of the other.
            let gap = goal.anchor - exit.anchor;
            let goal_behind_exit = (-gap.dot(exit.gate.side.step())).max(0) as i32;
            let exit_behind_goal = gap.dot(goal.gate.side.step()).max(0) as i32;
            let behind = goal_behind_exit + exit_behind_goal;
            let extra_bends = ((turns_due - turns).abs() - 1).max(0);
            i64::from(4 * distance + 8 * behind + 2 * self.pitch * extra_bends)
        } else {
            let rooms = rooms_left + 1;
            let unevenness = (turns * rooms - turns_due).abs() * 2 * self.pitch / rooms;
            let too_far = (distance - rooms_left * self.pitch).max(0);
            let too_near = (self.pitch * rooms_left.min(2) / 2 - distance).max(0);
            i64::from(unevenness + 4 * too_far + 4 * too_near)
        }
    }
}
