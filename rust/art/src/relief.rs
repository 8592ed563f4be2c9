//! The shape of a wall tile, before any colour: what is top, what is front face, and what is
//! ground.

use crate::canvas::TILE;
use crate::neighbours::Neighbours;

/// The first row of a front face. It is also the widest that a cap can be, because the tile above
/// cannot know of the face and is plain deep rock.
pub(crate) const FACE_TOP: i32 = 7;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Surface {
    Top,
    Face,
    Ground,
}

/// The surface of a square-cut wall. The pixel may lie in a neighbouring tile.
pub(crate) fn square(neighbours: Neighbours, x: i32, y: i32) -> Surface {
    let dx = x.div_euclid(TILE);
    let dy = y.div_euclid(TILE);
    if !neighbours.is_alike(dx, dy) {
        Surface::Ground
    } else if dy == 0 && y >= FACE_TOP && !neighbours.is_alike(dx, 1) {
        Surface::Face
    } else {
        Surface::Top
    }
}

/// The offset from a pixel of the wall's top to the nearest pixel that is not part of the top, if
/// one is within a cap's width. Of two equally near, a straight offset wins over a diagonal one.
pub(crate) fn nearest_edge(
    surface: impl Fn(i32, i32) -> Surface,
    (x, y): (i32, i32),
    distance: impl Fn(i32, i32) -> i32,
) -> Option<(i32, i32)> {
    let reach = || -FACE_TOP..=FACE_TOP;
    reach()
        .flat_map(|dy| reach().map(move |dx| (dx, dy)))
        .filter(|&(dx, dy)| surface(x + dx, y + dy) != Surface::Top)
        .min_by_key(|&(dx, dy)| (distance(dx, dy), dx != 0 && dy != 0))
}
