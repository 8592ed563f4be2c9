//! How good a proposed place is. The weights were tuned on trees, loops and lattices, and are frozen with the maps.

use super::Progress;
use super::proposals::RoomProposal;
use crate::grid::Rect;
use crate::stages::flow::corridor::FlowDoor;
use crate::stages::flow::layout::Obstacles;
use crate::stages::flow::plan::DirectedLink;
use crate::stages::flow::schedule::{Chain, ScheduleStep};

impl Progress<'_> {
    /// Lower is better: a short corridor, a small layout, and space in front of every door that still needs a room.
    pub(super) fn cost(
        &self,
        step: &ScheduleStep,
        RoomProposal { room, corridor }: &RoomProposal,
        obstacles: &Obstacles,
    ) -> i64 {
        let closing = step
            .chain
            .as_ref()
            .filter(|chain| chain.rooms_left() == Some(0))
            .map(|chain| chain.face[chain.length - 1]);
        let own = [step.arc / 2, closing.unwrap_or(step.arc) / 2];
        let mut crowding = 2 * obstacles.wanted_in(room.bounds, &own);
        for &(arc, door) in room
            .doors
            .iter()
            .filter(|(arc, _)| !own.contains(&(arc / 2)))
        {
            let space = self.space_before(arc, door);
            let off_map = space.area() - space.intersection(self.reach()).area();
            crowding +=
                2 * (obstacles.taken_in(space) + off_map) + obstacles.wanted_in(space, &own);
        }
        let [before, after] = [
            self.extent_with(None, &[]),
            self.extent_with(Some(room), &[]),
        ]
        .map(|extent| extent.width().max(extent.height()));
        let middle = self.extent_with(None, &[]).center();
        let pull = self
            .search
            .pins
            .zip(self.links_to_exit[self.search.plan.head(step.arc)])
            .map_or(0, |(pins, links)| {
                (room.bounds.center().manhattan(pins[1]) - links * self.pitch * 3 / 4).max(0) * 4
            });
        // A large branch heads away from the rest, where it has space to grow.
        let outwards = (room.bounds.center().manhattan(middle)
            - corridor.parts[0].min.manhattan(middle)
            - corridor.length)
            * self.search.schedule.weights[step.arc].min(24)
            / 6;
        i64::from(2 * corridor.length + 6 * corridor.bends + (after - before) / 2 + pull - outwards)
            + crowding * 8 / i64::from(self.pitch)
    }

    /// Steers a chain round to its last door: it turns evenly, and stays as near as its remaining rooms can bridge.
    pub(super) fn chain_cost(
        &self,
        chain: &Chain,
        RoomProposal { room, corridor }: &RoomProposal,
        turns_so_far: i32,
    ) -> i64 {
        let Some(goal) = self
            .layout
            .door(self.search.plan, chain.face[chain.length - 1] ^ 1)
        else {
            return 0;
        };
        let entry = room.door(chain.face[chain.index] ^ 1);
        let exit = room.door(chain.face[chain.index + 1]);
        let left = chain.rooms_left().unwrap_or(0) as i32;
        let turns = corridor.turns + entry.turns_to(exit);
        let due = 4 - turns_so_far;
        let gap = goal.anchor - exit.anchor;
        let distance = exit.anchor.manhattan(goal.anchor);
        i64::from(if left == 0 {
            let behind = [
                -gap.dot(exit.gate.side.step()),
                gap.dot(goal.gate.side.step()),
            ];
            4 * distance
                + 8 * behind.iter().map(|&cells| cells.max(0) as i32).sum::<i32>()
                + 2 * self.pitch * ((due - turns).abs() - 1).max(0)
        } else {
            let uneven = (turns * (left + 1) - due).abs() * 2 * self.pitch / (left + 1);
            uneven
                + 4 * (distance - left * self.pitch).max(0)
                + 4 * (self.pitch * left.min(2) / 2 - distance).max(0)
        })
    }

    /// What a door would like to be free: a room's worth, and more where many rooms hang from it.
    pub(super) fn space_before(&self, arc: DirectedLink, door: FlowDoor) -> Rect {
        let side = door.gate.side;
        let depth = self.pitch * (2 + self.search.schedule.weights[arc].max(1).isqrt().min(6)) / 3;
        let across = self.pitch * (2 + self.search.schedule.weights[arc].min(30) / 10) / 5;
        door.mouth
            .extended(side, depth)
            .extended(side.clockwise(), across)
            .extended(side.clockwise().opposite(), across)
    }
}
