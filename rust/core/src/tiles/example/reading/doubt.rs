//! The reasons to ask the user to check how an example was read.

/// Why a reading may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    #[error("nothing but the outline of its tiles says which are walls")]
    OnlyAnOutline,
    #[error("no walls enclose its floor")]
    NotEnclosed,
    #[error("most of what borders its floor differs from the wall that was found")]
    UnevenWalls,
}
