//! The kinds of evidence for which of an example's cells are walls.

/// What says that a cell is wall, and how far that is trusted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clue {
    Outline = 1,
    Layer = 2,
    Name = 4,
    Collision = 6,
}
