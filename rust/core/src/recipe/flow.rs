//! An entry of a recipe's `flows`: the rooms of a planned level, and how they join.

use serde::{Deserialize, Serialize};

use super::PropertyReader;
use super::limits::is_within_depths;
use crate::foundation::{Error, FlowPart, Ratio, Result};

pub(super) const MAX_FLOWS: usize = 64;
/// The most rooms in a flow, with every room at its `max_count`.
pub const MAX_FLOW_ROOMS: usize = 256;
const MAX_FLOW_LINKS: usize = 512;
/// The most locked links and shortcuts in a flow, counted together.
const MAX_FLOW_LOCKS: usize = 128;
const MAX_NAME: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flow {
    /// The flow's index in the node's array, where empty slots count too. It is only reported, and
    /// has no effect on the map.
    pub slot: u32,
    pub rooms: Vec<FlowRoom>,
    pub links: Vec<FlowLink>,
    /// Empty means the first room.
    pub start_room: String,
    /// Empty means the last room.
    pub exit_room: String,
    pub min_depth: i32,
    pub max_depth: i32,
    pub weight: Ratio,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FlowRoom {
    pub name: String,
    pub role: String,
    pub min_count: i32,
    pub max_count: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FlowLink {
    pub from: String,
    pub to: String,
    pub kind: LinkKind,
    pub key_room: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    Open,
    Locked,
    Secret,
    Shortcut,
}

impl LinkKind {
    /// In the order of the `LINK_` constants.
    pub const ALL: [Self; 4] = [Self::Open, Self::Locked, Self::Secret, Self::Shortcut];

    pub(crate) fn is_lock(self) -> bool {
        matches!(self, Self::Locked | Self::Shortcut)
    }
}

impl Default for Flow {
    fn default() -> Self {
        Self {
            slot: 0,
            rooms: Vec::new(),
            links: Vec::new(),
            start_room: String::new(),
            exit_room: String::new(),
            min_depth: 0,
            max_depth: -1,
            weight: Ratio::ONE,
        }
    }
}

impl FlowRoom {
    pub fn new(name: &str, role: &str) -> Self {
        Self {
            name: name.into(),
            role: role.into(),
            min_count: 1,
            max_count: 1,
        }
    }

    /// What is wrong with the room's own settings, if anything is.
    fn problem(&self) -> Option<String> {
        let Self {
            name,
            role,
            min_count,
            max_count,
        } = self;
        let problem = if name.chars().count().max(role.chars().count()) > MAX_NAME {
            format!("its name and its role can each have at most {MAX_NAME} characters")
        } else if !(1..=MAX_FLOW_ROOMS as i32).contains(max_count) {
            format!("max_count is {max_count}, but must be from 1 to {MAX_FLOW_ROOMS}")
        } else if !(0..=*max_count).contains(min_count) {
            format!("min_count is {min_count}, but must be from 0 to max_count ({max_count})")
        } else {
            return None;
        };
        Some(problem)
    }
}

impl Flow {
    pub fn serves_every_depth(&self) -> bool {
        self.min_depth == 0 && self.max_depth == -1 && self.weight > Ratio::ZERO
    }

    pub(crate) fn appears_at(&self, depth: i32) -> bool {
        is_within_depths(depth, self.min_depth, self.max_depth)
    }

    /// An error that names the flow, and the room or link at fault.
    pub(crate) fn error(&self, part: FlowPart, problem: impl Into<String>) -> Error {
        let subject = match part {
            FlowPart::Whole => String::new(),
            FlowPart::Room(room) => format!(", room \"{:.MAX_NAME$}\"", self.rooms[room].name),
            FlowPart::Link(link) => {
                let FlowLink { from, to, .. } = &self.links[link];
                format!(", link from \"{from:.MAX_NAME$}\" to \"{to:.MAX_NAME$}\"")
            }
        };
        Error::Flow {
            slot: self.slot,
            part,
            subject,
            problem: problem.into(),
        }
    }

    /// Checks the flow's numbers. Its graph is checked by the flow stage.
    pub(crate) fn check(&self) -> Result<()> {
        let read = PropertyReader::titled(&format!("flow {}", self.slot));
        read.range("weight", self.weight, Ratio::ZERO..=Ratio::whole(1000))?;
        read.depths(self.min_depth, self.max_depth)?;
        read.range("The size of rooms", self.rooms.len(), 1..=MAX_FLOW_ROOMS)?;
        read.at_most("The size of links", self.links.len(), MAX_FLOW_LINKS)?;
        let locks = self.links.iter().filter(|link| link.kind.is_lock()).count();
        read.at_most(
            "The number of locked links and shortcuts",
            locks,
            MAX_FLOW_LOCKS,
        )?;
        for (index, room) in self.rooms.iter().enumerate() {
            if let Some(problem) = room.problem() {
                return Err(self.error(FlowPart::Room(index), problem));
            }
        }
        let most: usize = self.rooms.iter().map(|room| room.max_count as usize).sum();
        read.at_most("The sum of the rooms' max_count", most, MAX_FLOW_ROOMS)
    }
}
