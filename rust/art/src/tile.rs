//! A drawn tile and what it is for. Doors and themes make them, and the atlas and the resources
//! read them.

use crate::canvas::Canvas;
use crate::neighbours::Neighbours;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Wall(Neighbours),
    Floor,
    Door,
    OpenDoor,
    LockedDoor,
    Decor,
}

pub(crate) struct Tile {
    pub(crate) role: Role,
    /// Its weight among the tiles of the same role.
    pub(crate) probability: f32,
    pub(crate) image: Canvas,
}
