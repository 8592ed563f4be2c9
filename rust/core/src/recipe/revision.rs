//! Lets a fix move cells without spoiling the saves of maps that were made before it.
//!
//! A new map has the newest revision, and a save keeps the one that it was made with. Each fix is a
//! method here, which tells whether a revision has that fix. The code for revisions without the fix
//! is there to load old saves, and nothing else may use it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Revision(u32);

impl Revision {
    /// The revision of releases 0.1.0 and 0.2.0, whose saves do not name a revision.
    pub const FIRST: Self = Self(1);
    pub const NEWEST: Self = Self(2);

    /// In a painted room, a face without collision is wall, and an entrance is as wide as the door
    /// drawn there. In the first revision, such a face is floor and the entrance is one cell.
    pub fn reads_faces_and_drawn_doors(self) -> bool {
        self >= Self(2)
    }

    /// A prefab is entered only at its entrances. In the first revision, a neighbour on a room grid
    /// may break through its wall.
    pub(crate) fn opens_prefabs_only_at_entrances(self) -> bool {
        self >= Self(2)
    }

    /// Where a rule places keys, every lock gets one. In the first revision, some may get none.
    pub(crate) fn gives_every_lock_a_key(self) -> bool {
        self >= Self(2)
    }

    /// The marker "enemy" matches "enemy2". In the first revision, a rule had to ask for that.
    pub(crate) fn matches_numbered_markers(self) -> bool {
        self >= Self(2)
    }

    /// A seal takes in the cells that join the parts of a room. In the first revision, it follows
    /// the room's edge, and may divide the room.
    pub(crate) fn seals_keep_rooms_whole(self) -> bool {
        self >= Self(2)
    }

    /// A map whose exit prefab has ended up beside the start is tried again. The first revision keeps
    /// it.
    pub(crate) fn retries_a_near_exit(self) -> bool {
        self >= Self(2)
    }

    /// No secret door lies where a tunnel has cut a sketch's lake. In the first revision, one may.
    pub(crate) fn keeps_secrets_off_drawn_lakes(self) -> bool {
        self >= Self(2)
    }

    pub(super) fn first() -> Self {
        Self::FIRST
    }

    pub(super) fn is_first(&self) -> bool {
        *self == Self::FIRST
    }
}

impl TryFrom<u32> for Revision {
    type Error = String;

    fn try_from(number: u32) -> Result<Self, String> {
        let newest = Self::NEWEST.0;
        if (Self::FIRST.0..=newest).contains(&number) {
            Ok(Self(number))
        } else {
            Err(format!(
                "it is {number}, and this addon knows 1 to {newest}. Update the addon"
            ))
        }
    }
}

impl From<Revision> for u32 {
    fn from(revision: Revision) -> Self {
        revision.0
    }
}
