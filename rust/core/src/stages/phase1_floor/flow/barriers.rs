//! Where the links of a laid-out flow are locked or hidden. The later stages read this.

use super::LaidOutFlow;
use super::corridor::Corridor;
use super::plan::DirectedLink;
use crate::grid::Cell;
use crate::map::{Lock, RoomId, SecretDoor};
use crate::recipe::LinkKind;

/// A flow's locks, in the order of play.
pub(crate) struct PlannedLocks {
    /// The door cells of each lock, and the room that is to hold its key.
    pub keyed: Vec<(Vec<Cell>, RoomId)>,
    pub shortcuts: Vec<Lock>,
}

impl LaidOutFlow<'_> {
    pub(crate) fn locks(&self) -> PlannedLocks {
        let play = self.plan.play(true);
        let mut locks = PlannedLocks {
            keyed: Vec::new(),
            shortcuts: Vec::new(),
        };
        for &link in &play.opened {
            match self.plan.links[link].key {
                Some(key_room) => {
                    // The lock is on the room that it guards.
                    let (gate, _) = self.doorway(self.arc_of_play(link, &play.turns) ^ 1);
                    locks
                        .keyed
                        .push((gate.span.cells().collect(), RoomId(key_room as u32)));
                }
                None => {
                    let (gate, _) = self.doorway(2 * link);
                    locks.shortcuts.push(Lock {
                        doors: gate.span.cells().collect(),
                        key: gate.inside(1).center(),
                        is_shortcut: true,
                    });
                }
            }
        }
        locks
    }

    /// A straight corridor is hidden whole. Otherwise it is the doorway of the room that a player comes to first.
    pub(crate) fn secret_doors(&self) -> Vec<SecretDoor> {
        let links = (0..self.plan.links.len())
            .filter(|&link| self.plan.links[link].kind == LinkKind::Secret);
        let turns = std::cell::LazyCell::new(|| self.plan.play(true).turns);
        let secret = |link: usize| {
            let arc = self.arc_of_play(link, &turns);
            let [(gate, near), (other, far)] = [arc, arc ^ 1].map(|arc| self.doorway(arc));
            let is_within = |corridor: &Corridor| {
                corridor
                    .parts
                    .iter()
                    .all(|part| near.union(far).encloses(part.moved(self.offset)))
            };
            let is_straight = self.layout.corridors[link]
                .as_ref()
                .is_some_and(|(_, corridor)| corridor.bends == 0 && is_within(corridor));
            SecretDoor {
                passage: if is_straight && gate.width() == other.width() {
                    near.union(far)
                } else {
                    near
                },
                door: gate.span,
            }
        };
        links.map(secret).collect()
    }

    /// The link, from the room that is entered first.
    fn arc_of_play(&self, link: usize, turns: &[Option<usize>]) -> DirectedLink {
        let [from, to] = self.plan.links[link].ends;
        2 * link + usize::from(turns[to] < turns[from])
    }
}
