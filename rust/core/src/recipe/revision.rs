//! Lets a fix move cells without spoiling the saves of maps that were made before it.
//!
//! A new map has the newest revision, and a save keeps the one that it was made with. Each fix is one question here.
//! The branch that answers no is the migration for stored games, and nothing else may use it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Revision(u32);

impl Revision {
    /// That of 0.1.0 and 0.2.0, whose saves name none.
    pub const FIRST: Self = Self(1);
    pub const NEWEST: Self = Self(2);

    /// In a painted room, a face without collision is wall, and an entrance is as wide as the door drawn there.
    /// Up to commit 3c4f274, such a face was floor and the entrance was one cell.
    pub fn reads_faces_and_drawn_doors(self) -> bool {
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
