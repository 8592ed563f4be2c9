//! Lets the floor go on where the painting merely ends, so that nothing learns a wall of empty
//! cells.

use std::collections::BTreeSet;

use super::enclosure::Enclosures;
use crate::grid::{BitGrid, Cell, Side};
use crate::tiles::example::level::ExampleLevel;
use crate::tiles::example::situation::MAX_WALL_DEPTH;
use crate::tiles::painting::{BLANK, StackId, line_at};

/// Returns the cells that would have been painted if the level went on, and so teach nothing.
pub(super) fn extend_floor(level: &ExampleLevel, rooms: &mut Enclosures) -> BitGrid {
    let painting = &level.painting;
    let mut ground: BTreeSet<StackId> = rooms
        .floor
        .cells()
        .map(|cell| painting.stack_id(cell))
        .collect();
    ground.insert(BLANK);
    ground.extend(painting.backdrop(&rooms.floor));
    // Any other tile beside the floor is a part of a wall, with collision or without.
    let open = painting
        .cells_where(|stack| ground.contains(&stack))
        .without(&rooms.walls);
    // The cells just beyond one side of the floor: the open ones, and then the walled ones.
    let open_and_walled = |side: Side| {
        line_at(&rooms.floor, side, 1).partition::<Vec<Cell>, _>(|&cell| open.has(cell))
    };
    let (open_above, walled_above) = open_and_walled(Side::Up);
    let has_back_wall = walled_above.len() > 3 * open_above.len();
    let mut extension = BitGrid::new(open.size());
    for side in Side::ALL {
        let (open_ends, walled) = open_and_walled(side);
        // Some looks leave out the walls that would hide the floor from the camera.
        let faces_camera = side == Side::Down || side == Side::Right && level.is_isometric;
        if faces_camera && has_back_wall && open_ends.len() > 3 * walled.len() {
            continue;
        }
        for end in open_ends {
            let ray = (0..=MAX_WALL_DEPTH).map(|steps| end + side.step() * steps);
            for cell in ray.take_while(|&cell| open.has(cell)) {
                extension.set(cell, true);
            }
        }
    }
    extension.remove(&rooms.floor);
    let unpainted = extension
        .grown(MAX_WALL_DEPTH / 2)
        .shared_with(&open)
        .without(&rooms.floor);
    rooms.floor.add(&extension);
    unpainted
}
