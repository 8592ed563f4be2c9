//! Where the links of a laid-out flow are locked or hidden. The later stages read this.

use std::cell::LazyCell;

use super::laid_out::LaidOutFlow;
use super::plan::{DirectedLink, forward, link_of, reversed};
use crate::grid::{Cell, Rect};
use crate::map::{Lock, RoomId, SecretDoor};
use crate::recipe::{Gate, LinkKind, LockLimits};

/// A flow's locks, in the order of play.
pub(crate) struct PlannedLocks {
    /// The door cells of each lock, and the room that is to hold its key.
    pub keyed: Vec<(Vec<Cell>, RoomId)>,
    pub shortcuts: Vec<Lock>,
    /// How many of them lie on a side that `lock_sides` rules out.
    pub on_other_sides: usize,
}

impl LaidOutFlow<'_> {
    pub(crate) fn locks(&self, limits: LockLimits) -> PlannedLocks {
        let play = self.plan.play(true);
        let mut keyed = Vec::new();
        let mut shortcuts = Vec::new();
        let mut on_other_sides = 0;
        for &link in &play.opened {
            if let Some(key_room) = self.plan.links[link].key {
                let arc = self.plan.arc_as_played(link, &play.turns);
                let (gate, is_allowed) = self.gate_of_lock(arc, limits);
                on_other_sides += usize::from(!is_allowed);
                keyed.push((gate.span.cells().collect(), RoomId(key_room as u32)));
            } else {
                // A shortcut opens from inside its `from` room.
                let (gate, _) = self.doorway(forward(link));
                on_other_sides += usize::from(!limits.allows(gate.side));
                shortcuts.push(Lock {
                    doors: gate.span.cells().collect(),
                    key: gate.inside(1).center(),
                    is_shortcut: true,
                });
            }
        }
        PlannedLocks {
            keyed,
            shortcuts,
            on_other_sides,
        }
    }

    /// The gate of the lock that a player passes along the arc, and whether its side is allowed. It
    /// is that of the room that it guards, unless only the other end of the corridor will do.
    fn gate_of_lock(&self, arc: DirectedLink, limits: LockLimits) -> (Gate, bool) {
        let (near, _) = self.doorway(arc);
        let (far, _) = self.doorway(reversed(arc));
        if limits.allows(far.side.opposite()) {
            (far, true)
        } else if limits.allows(near.side) {
            (near, true)
        } else {
            (far, false)
        }
    }

    pub(crate) fn secret_doors(&self) -> Vec<SecretDoor> {
        let turns = LazyCell::new(|| self.plan.play(true).turns);
        (0..self.plan.links.len())
            .filter(|&link| self.plan.links[link].kind == LinkKind::Secret)
            .map(|link| self.secret_door(self.plan.arc_as_played(link, &turns)))
            .collect()
    }

    /// Hides the doorway that the arc leaves by. A straight corridor is hidden as a whole.
    fn secret_door(&self, arc: DirectedLink) -> SecretDoor {
        let (near_gate, near_passage) = self.doorway(arc);
        let (far_gate, far_passage) = self.doorway(reversed(arc));
        let whole_way = near_passage.union(far_passage);
        let hides_whole_way = near_gate.width() == far_gate.width()
            && self.is_straight_within(link_of(arc), whole_way);
        SecretDoor {
            passage: if hides_whole_way {
                whole_way
            } else {
                near_passage
            },
            door: near_gate.span,
        }
    }

    /// Whether the link's corridor has no bend, and lies inside `area` of the map.
    fn is_straight_within(&self, link: usize, area: Rect) -> bool {
        let Some((_, corridor)) = &self.layout.corridors[link] else {
            return false;
        };
        let is_inside = |part: &Rect| area.encloses(part.moved(self.offset));
        corridor.bends == 0 && corridor.parts.iter().all(is_inside)
    }
}
