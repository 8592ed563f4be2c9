//! A flow as a graph of numbered rooms: how it is read, how its copies are made, and the order in which it is played.

use std::collections::BTreeMap;

use crate::foundation::{FlowPart, Result};
use crate::recipe::{Flow, LinkKind};

/// A link in one direction: twice its index, plus 1 if it is followed from `to` to `from`.
pub(super) type DirectedLink = usize;

#[derive(Clone)]
pub(super) struct Plan {
    /// For each room, the room of the flow that it is a copy of.
    pub rooms: Vec<usize>,
    pub links: Vec<PlanLink>,
    pub start: usize,
    pub exit: usize,
}

#[derive(Clone, Copy)]
pub(super) struct PlanLink {
    pub ends: [usize; 2],
    pub kind: LinkKind,
    pub key: Option<usize>,
    /// The link of the flow, unless this one joins two copies.
    pub source: Option<usize>,
}

/// What a player gets to who opens all that can be opened.
pub(super) struct Playthrough {
    /// For each room, how many were entered before it.
    pub turns: Vec<Option<usize>>,
    /// The locked links and the shortcuts, in the order that they open.
    pub opened: Vec<usize>,
}

impl Plan {
    /// With one copy of each room. Fails on a name that is unknown or repeated.
    pub(super) fn of(flow: &Flow) -> Result<Self> {
        let mut indices = BTreeMap::new();
        for (index, room) in flow.rooms.iter().enumerate() {
            if indices.insert(&room.name, index).is_some() {
                return Err(flow.error(FlowPart::Room(index), "another room has the same name"));
            }
        }
        let find = |part, property: &str, name: &String| {
            let unknown = || {
                flow.error(
                    part,
                    format!("{property} is \"{name:.100}\", but no room has that name"),
                )
            };
            indices.get(name).copied().ok_or_else(unknown)
        };
        let mut links = Vec::new();
        for (index, link) in flow.links.iter().enumerate() {
            let part = FlowPart::Link(index);
            let ends = [find(part, "from", &link.from)?, find(part, "to", &link.to)?];
            let key = (link.kind == LinkKind::Locked)
                .then(|| find(part, "key_room", &link.key_room))
                .transpose()?;
            links.push(PlanLink {
                ends,
                kind: link.kind,
                key,
                source: Some(index),
            });
        }
        let end = |property, name: &String, default| {
            if name.is_empty() {
                Ok(default)
            } else {
                find(FlowPart::Whole, property, name)
            }
        };
        let start = end("start_room", &flow.start_room, 0)?;
        let exit = end("exit_room", &flow.exit_room, flow.rooms.len() - 1)?;
        Ok(Self {
            rooms: (0..flow.rooms.len()).collect(),
            links,
            start,
            exit,
        })
    }

    /// With so many copies of each room, in a row. Links arrive at the first copy, and leave from the last.
    pub(super) fn with_copies(&self, counts: &[usize]) -> Self {
        let mut links = self.links.clone();
        for room in (0..counts.len()).filter(|&room| counts[room] == 0) {
            let own: Vec<PlanLink> = links
                .extract_if(.., |link| link.ends.contains(&room))
                .collect();
            if let [a, b] = own[..] {
                // The other ends keep their direction, and so the copy that they belong to.
                let other = |link: PlanLink| link.ends[usize::from(link.ends[0] == room)];
                let ends = if a.ends[1] == room {
                    [other(a), other(b)]
                } else {
                    [other(b), other(a)]
                };
                let is_there = links
                    .iter()
                    .any(|link| link.kind == LinkKind::Open && link.joins(ends));
                links.extend((ends[0] != ends[1] && !is_there).then_some(PlanLink { ends, ..a }));
            }
        }
        let rooms: Vec<usize> = (0..counts.len())
            .flat_map(|room| std::iter::repeat_n(room, counts[room]))
            .collect();
        let first = |room: usize| rooms.partition_point(|&other| other < room);
        let last = |room: usize| first(room) + counts[room] - 1;
        for link in &mut links {
            (link.ends, link.key) = (
                [last(link.ends[0]), first(link.ends[1])],
                link.key.map(last),
            );
        }
        let rows = (1..rooms.len()).filter(|&room| rooms[room - 1] == rooms[room]);
        links.extend(rows.map(|room| PlanLink {
            ends: [room - 1, room],
            kind: LinkKind::Open,
            key: None,
            source: None,
        }));
        Self {
            start: first(self.start),
            exit: last(self.exit),
            links,
            rooms,
        }
    }

    /// The room that the arc leaves.
    pub(super) fn tail(&self, arc: DirectedLink) -> usize {
        self.links[arc / 2].ends[arc % 2]
    }

    pub(super) fn head(&self, arc: DirectedLink) -> usize {
        self.tail(arc ^ 1)
    }

    /// For each room, the arcs that leave it.
    pub(super) fn arcs(&self) -> Vec<Vec<DirectedLink>> {
        let mut arcs = vec![Vec::new(); self.rooms.len()];
        (0..2 * self.links.len()).for_each(|arc| arcs[self.tail(arc)].push(arc));
        arcs
    }

    pub(super) fn keys_in(&self, room: usize) -> usize {
        self.links
            .iter()
            .filter(|link| link.key == Some(room))
            .count()
    }

    /// The player opens a lock only when there is no other way on, and looks for secrets last of all.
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
                    let open = arcs[room]
                        .iter()
                        .filter(|&&arc| self.links[arc / 2].kind == LinkKind::Open);
                    ahead.extend(open.map(|&arc| self.head(arc)));
                }
            }
            let is_reached = |room: usize| turns[room].is_some();
            let can_open = |link: PlanLink| match link.kind {
                LinkKind::Shortcut => is_reached(link.ends[0]),
                LinkKind::Secret if !finds_secrets => false,
                _ => link.ends.into_iter().any(is_reached) && link.key.is_none_or(is_reached),
            };
            let ready = (0..shut.len()).filter(|&index| can_open(self.links[shut[index]]));
            let Some(next) =
                ready.min_by_key(|&index| self.links[shut[index]].kind == LinkKind::Secret)
            else {
                return Playthrough { turns, opened };
            };
            let link = shut.remove(next);
            ahead.extend(self.links[link].ends);
            opened.extend(self.links[link].kind.is_lock().then_some(link));
        }
    }
}

impl PlanLink {
    pub(super) fn joins(self, [a, b]: [usize; 2]) -> bool {
        self.ends == [a, b] || self.ends == [b, a]
    }
}
