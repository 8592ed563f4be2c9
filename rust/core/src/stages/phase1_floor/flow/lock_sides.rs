//! Which doors of a flow's rooms must lie on which sides, for its locks to keep to `lock_sides`.

use super::layout::PositionedRoom;
use super::plan::{DirectedLink, FlowGraph, forward, reversed};
use super::templates::Template;
use crate::foundation::Rng;
use crate::grid::Side;
use crate::recipe::{LinkKind, LockLimits};

/// The end of a link that its lock is in.
#[derive(Clone, Copy, PartialEq)]
enum LockEnd {
    /// The door that a player leaves a room by.
    Leaving,
    /// The door that a player enters a room by.
    Entering,
}

pub(super) struct LockedDoors {
    limits: LockLimits,
    /// For each arc whose door holds a lock, which end of the link that is.
    ends: Vec<Option<LockEnd>>,
    /// Whether every lock has a door that can lie on an allowed side.
    pub is_complete: bool,
}

impl LockedDoors {
    /// Any door may lie on any side.
    pub(super) fn anywhere(limits: LockLimits) -> Self {
        Self {
            limits,
            ends: Vec::new(),
            is_complete: true,
        }
    }

    /// A lock goes in the door of the room that it guards, or else in that of the room before it.
    /// With `varies`, chance decides which is tried first.
    pub(super) fn choose(
        plan: &FlowGraph,
        templates: &[Template],
        limits: LockLimits,
        varies: bool,
        rng: &mut Rng,
    ) -> Self {
        let mut doors = Self::anywhere(limits);
        doors.ends = vec![None; 2 * plan.links.len()];
        let arcs = plan.arcs();
        let mut play = plan.play(true);
        // A shortcut has only one door to choose from, so it chooses first.
        let is_keyed = |link: usize| plan.links[link].kind == LinkKind::Locked;
        play.opened.sort_by_key(|&link| is_keyed(link));
        for &link in &play.opened {
            let mut choices = vec![(forward(link), LockEnd::Leaving)];
            if is_keyed(link) {
                let arc = plan.arc_as_played(link, &play.turns);
                choices = vec![(reversed(arc), LockEnd::Entering), (arc, LockEnd::Leaving)];
                if varies && plan.head(arc) != plan.exit {
                    rng.shuffle(&mut choices);
                }
            }
            let choice = choices.into_iter().find(|&(arc, end)| {
                let room = plan.tail(arc);
                doors.has_gate_for(end, &templates[room], &arcs[room])
            });
            match choice {
                Some((arc, end)) => doors.ends[arc] = Some(end),
                None => doors.is_complete = false,
            }
        }
        doors
    }

    /// Whether each of the room's locked doors lies on an allowed side.
    pub(super) fn admit(&self, room: &PositionedRoom) -> bool {
        room.doors.iter().all(|&(arc, door)| {
            let end = self.ends.get(arc).copied().flatten();
            end.is_none_or(|end| self.suits(end, door.gate.side))
        })
    }

    /// Whether the room, which `arcs` leave, has a gate left for one more lock.
    fn has_gate_for(&self, end: LockEnd, room: &Template, arcs: &[DirectedLink]) -> bool {
        let taken = arcs.iter().filter(|&&arc| self.ends[arc] == Some(end));
        let taken = taken.count();
        room.poses.iter().any(|pose| {
            let suited = pose.gates.iter().filter(|gate| self.suits(end, gate.side));
            suited.count() > taken
        })
    }

    fn suits(&self, end: LockEnd, side: Side) -> bool {
        match end {
            LockEnd::Leaving => self.limits.allows(side),
            LockEnd::Entering => self.limits.allows(side.opposite()),
        }
    }
}
