//! The kinds of evidence for which of an example's cells are walls.

/// What says that a cell is wall. The number multiplies a reading's score, so a higher one is
/// trusted more.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clue {
    Outline = 1,
    Layer = 2,
    Name = 4,
    Collision = 6,
}
