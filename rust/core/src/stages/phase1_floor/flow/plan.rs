//! A flow as a graph of numbered rooms: how it is read, how the copies of its rooms are made, and
//! the order in which it is played.

use std::collections::BTreeMap;

use crate::foundation::{FlowPart, Result};
use crate::recipe::{Flow, LinkKind};

/// A link in one direction, called an *arc*. It leads from its *tail* room to its *head* room.
///
/// The number is twice the link's index, plus 1 if the link is followed from `to` to `from`.
pub(super) type DirectedLink = usize;

/// The arc that follows the link from `from` to `to`.
pub(super) fn forward(link: usize) -> DirectedLink {
    2 * link
}

/// The arc that follows the same link the other way.
pub(super) fn reversed(arc: DirectedLink) -> DirectedLink {
    arc ^ 1
}

pub(super) fn both_arcs(link: usize) -> [DirectedLink; 2] {
    [forward(link), reversed(forward(link))]
}

pub(super) fn link_of(arc: DirectedLink) -> usize {
    arc / 2
}

#[derive(Clone)]
pub(super) struct FlowGraph {
    /// For each room, the room of the flow that it is a copy of.
    pub rooms: Vec<usize>,
    pub links: Vec<PlanLink>,
    pub start: usize,
    pub exit: usize,
}

#[derive(Clone, Copy)]
pub(super) struct PlanLink {
    /// The rooms `from` and `to`.
    pub ends: [usize; 2],
    pub kind: LinkKind,
    /// The room with the key, if the link is locked.
    pub key: Option<usize>,
    /// The link of the flow that it stands for. `None` if it joins two copies of one room.
    pub source: Option<usize>,
}

/// How far a player gets by opening everything that can be opened.
pub(super) struct Playthrough {
    /// For each room, how many rooms were entered before it. `None` if it is never reached.
    pub turns: Vec<Option<usize>>,
    /// The locked links and the shortcuts, in the order that they open.
    pub opened: Vec<usize>,
}

impl FlowGraph {
    /// The flow's graph, with one copy of each room. Fails on a name that is unknown or repeated.
    pub(super) fn of(flow: &Flow) -> Result<Self> {
        let mut indices = BTreeMap::new();
        for (index, room) in flow.rooms.iter().enumerate() {
            if indices.insert(&room.name, index).is_some() {
                return Err(flow.error(FlowPart::Room(index), "another room has the same name"));
            }
        }
        let find_room = |part, property: &str, name: &String| {
            indices.get(name).copied().ok_or_else(|| {
                let problem = format!("{property} is \"{name:.100}\", but no room has that name");
                flow.error(part, problem)
            })
        };
        let mut links = Vec::new();
        for (index, link) in flow.links.iter().enumerate() {
            let part = FlowPart::Link(index);
            let from = find_room(part, "from", &link.from)?;
            let to = find_room(part, "to", &link.to)?;
            let key = if link.kind == LinkKind::Locked {
                Some(find_room(part, "key_room", &link.key_room)?)
            } else {
                None
            };
            links.push(PlanLink {
                ends: [from, to],
                kind: link.kind,
                key,
                source: Some(index),
            });
        }
        let start = if flow.start_room.is_empty() {
            0
        } else {
            find_room(FlowPart::Whole, "start_room", &flow.start_room)?
        };
        let exit = if flow.exit_room.is_empty() {
            flow.rooms.len() - 1
        } else {
            find_room(FlowPart::Whole, "exit_room", &flow.exit_room)?
        };
        Ok(Self {
            rooms: (0..flow.rooms.len()).collect(),
            links,
            start,
            exit,
        })
    }

    /// The plan with `counts[room]` copies of each room, joined in a row. Links arrive at the first
    /// copy, and leave from the last.
    pub(super) fn with_copies(&self, counts: &[usize]) -> Self {
        let mut links = self.links.clone();
        let mut rooms = Vec::new();
        for (room, &count) in counts.iter().enumerate() {
            if count == 0 {
                leave_out(room, &mut links);
            }
            rooms.extend(std::iter::repeat_n(room, count));
        }
        let first_copy = |room: usize| rooms.partition_point(|&other| other < room);
        let last_copy = |room: usize| first_copy(room) + counts[room] - 1;
        for link in &mut links {
            let [from, to] = link.ends;
            link.ends = [last_copy(from), first_copy(to)];
            link.key = link.key.map(last_copy);
        }
        for room in 1..rooms.len() {
            if rooms[room - 1] == rooms[room] {
                links.push(PlanLink {
                    ends: [room - 1, room],
                    kind: LinkKind::Open,
                    key: None,
                    source: None,
                });
            }
        }
        Self {
            start: first_copy(self.start),
            exit: last_copy(self.exit),
            links,
            rooms,
        }
    }

    /// The room that the arc leaves.
    pub(super) fn tail(&self, arc: DirectedLink) -> usize {
        self.links[link_of(arc)].ends[arc % 2]
    }

    /// The room that the arc enters.
    pub(super) fn head(&self, arc: DirectedLink) -> usize {
        self.tail(reversed(arc))
    }

    /// For each room, the arcs that leave it.
    pub(super) fn arcs(&self) -> Vec<Vec<DirectedLink>> {
        let mut arcs = vec![Vec::new(); self.rooms.len()];
        for arc in 0..2 * self.links.len() {
            arcs[self.tail(arc)].push(arc);
        }
        arcs
    }

    /// The arc of the link that leaves the room which a player enters first.
    pub(super) fn arc_as_played(&self, link: usize, turns: &[Option<usize>]) -> DirectedLink {
        let [from, to] = self.links[link].ends;
        if turns[to] < turns[from] {
            reversed(forward(link))
        } else {
            forward(link)
        }
    }

    pub(super) fn is_open(&self, arc: DirectedLink) -> bool {
        self.links[link_of(arc)].kind == LinkKind::Open
    }

    pub(super) fn keys_in(&self, room: usize) -> usize {
        self.links
            .iter()
            .filter(|link| link.key == Some(room))
            .count()
    }

    /// Plays the level. The player opens a lock only when there is no other way on, and looks for
    /// secrets last of all.
    pub(super) fn play(&self, finds_secrets: bool) -> Playthrough {
        let arcs = self.arcs();
        let mut turns = vec![None; self.rooms.len()];
        let mut opened = Vec::new();
        let mut shut: Vec<usize> = (0..self.links.len())
            .filter(|&link| self.links[link].kind != LinkKind::Open)
            .collect();
        let mut ahead = vec![self.start];
        let mut entered = 0;
        loop {
            while let Some(room) = ahead.pop() {
                if turns[room].is_none() {
                    turns[room] = Some(entered);
                    entered += 1;
                    let open_arcs = arcs[room].iter().filter(|&&arc| self.is_open(arc));
                    ahead.extend(open_arcs.map(|&arc| self.head(arc)));
                }
            }
            let next = (0..shut.len())
                .filter(|&index| self.links[shut[index]].can_open(&turns, finds_secrets))
                .min_by_key(|&index| self.links[shut[index]].kind == LinkKind::Secret);
            let Some(next) = next else {
                return Playthrough { turns, opened };
            };
            let link = shut.remove(next);
            ahead.extend(self.links[link].ends);
            if self.links[link].kind.is_lock() {
                opened.push(link);
            }
        }
    }
}

/// Removes the links of a room that gets no copy. If it lay between two rooms, they are joined.
fn leave_out(room: usize, links: &mut Vec<PlanLink>) {
    let removed: Vec<PlanLink> = links
        .extract_if(.., |link| link.ends.contains(&room))
        .collect();
    let [first, second] = removed[..] else {
        return;
    };
    // The new link keeps the direction of the first, which decides the copies that it joins.
    let ends = if first.ends[1] == room {
        [first.other_end(room), second.other_end(room)]
    } else {
        [second.other_end(room), first.other_end(room)]
    };
    let is_joined_already = links
        .iter()
        .any(|link| link.kind == LinkKind::Open && link.joins(ends));
    if ends[0] != ends[1] && !is_joined_already {
        links.push(PlanLink { ends, ..first });
    }
}

impl PlanLink {
    /// Whether it lies between these two rooms, in either direction.
    pub(super) fn joins(self, [a, b]: [usize; 2]) -> bool {
        self.ends == [a, b] || self.ends == [b, a]
    }

    fn other_end(self, room: usize) -> usize {
        let [from, to] = self.ends;
        if from == room { to } else { from }
    }

    /// Whether a player can open it who has been to the rooms that have a turn.
    fn can_open(self, turns: &[Option<usize>], finds_secrets: bool) -> bool {
        let is_reached = |room: usize| turns[room].is_some();
        match self.kind {
            LinkKind::Shortcut => is_reached(self.ends[0]),
            LinkKind::Secret if !finds_secrets => false,
            _ => self.ends.into_iter().any(is_reached) && self.key.is_none_or(is_reached),
        }
    }
}
