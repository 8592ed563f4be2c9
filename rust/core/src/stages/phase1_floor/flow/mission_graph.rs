//! The rooms and links of a mission while it is invented, and the flow that they become.

use std::collections::BTreeMap;

use crate::recipe::{Flow, FlowLink, FlowRoom, LinkKind};

pub(super) const ENTRANCE: usize = 0;

/// What it takes to pass a link.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LinkAccess {
    Open,
    Locked { key_room: usize },
    Secret,
    Shortcut,
}

#[derive(Clone, Copy)]
pub(super) struct MissionLink {
    /// The rooms `from` and `to`.
    pub ends: [usize; 2],
    pub access: LinkAccess,
    pub is_on_loop: bool,
    /// The odds that a room is put into the link to make the way longer.
    pub stretch: i64,
}

#[derive(Default)]
pub(super) struct MissionGraph {
    /// The role of each room.
    pub roles: Vec<&'static str>,
    /// How many links each room has.
    pub link_counts: Vec<usize>,
    pub links: Vec<MissionLink>,
    pub boss: usize,
}

impl MissionGraph {
    /// Returns the new room.
    pub(super) fn add_room(&mut self, role: &'static str) -> usize {
        self.roles.push(role);
        self.link_counts.push(0);
        self.roles.len() - 1
    }

    /// Returns the new link.
    pub(super) fn add_link(&mut self, ends: [usize; 2], access: LinkAccess, stretch: i64) -> usize {
        for room in ends {
            self.link_counts[room] += 1;
        }
        self.links.push(MissionLink {
            ends,
            access,
            is_on_loop: false,
            stretch,
        });
        self.links.len() - 1
    }

    /// Puts a fight into the link, behind its lock if it has one. Returns the new room.
    pub(super) fn split(&mut self, index: usize) -> usize {
        let link = self.links[index];
        let room = self.add_room("combat");
        self.link_counts[room] = 2;
        self.links[index].ends[1] = room;
        self.links.push(MissionLink {
            ends: [room, link.ends[1]],
            access: LinkAccess::Open,
            ..link
        });
        room
    }

    pub(super) fn into_flow(self) -> Flow {
        // A flow's first room is its start, and its last is its exit.
        let mut order = self.rooms_from_entrance();
        order.sort_by_key(|&room| room == self.boss);
        let names = self.room_names(&order);
        let rooms = order
            .iter()
            .map(|&room| FlowRoom::new(&names[room], self.roles[room]))
            .collect();
        let links = self
            .links
            .iter()
            .map(|link| link.to_flow_link(&names))
            .collect();
        Flow {
            rooms,
            links,
            ..Flow::default()
        }
    }

    /// All rooms, breadth first.
    fn rooms_from_entrance(&self) -> Vec<usize> {
        let mut next_rooms = vec![Vec::new(); self.roles.len()];
        for link in &self.links {
            next_rooms[link.ends[0]].push(link.ends[1]);
        }
        let mut is_listed = vec![false; self.roles.len()];
        is_listed[ENTRANCE] = true;
        let mut order = vec![ENTRANCE];
        for turn in 0..self.roles.len() {
            for &room in &next_rooms[order[turn]] {
                if !std::mem::replace(&mut is_listed[room], true) {
                    order.push(room);
                }
            }
        }
        order
    }

    /// Names each room for its role, numbered in this order, as in "combat" and "combat 2".
    fn room_names(&self, order: &[usize]) -> Vec<String> {
        let mut names = vec![String::new(); order.len()];
        let mut counts = BTreeMap::new();
        for &room in order {
            let role = self.roles[room];
            let count = counts.entry(role).or_insert(0);
            *count += 1;
            names[room] = if *count == 1 {
                role.into()
            } else {
                format!("{role} {count}")
            };
        }
        names
    }
}

impl LinkAccess {
    pub(super) fn kind(self) -> LinkKind {
        match self {
            Self::Open => LinkKind::Open,
            Self::Locked { .. } => LinkKind::Locked,
            Self::Secret => LinkKind::Secret,
            Self::Shortcut => LinkKind::Shortcut,
        }
    }
}

impl MissionLink {
    fn to_flow_link(self, room_names: &[String]) -> FlowLink {
        let key_room = match self.access {
            LinkAccess::Locked { key_room } => room_names[key_room].clone(),
            _ => String::new(),
        };
        let [from, to] = self.ends.map(|end| room_names[end].clone());
        FlowLink {
            from,
            to,
            kind: self.access.kind(),
            key_room,
        }
    }
}
