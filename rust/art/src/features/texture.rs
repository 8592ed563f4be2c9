//! Patterns that run on unbroken from one tile to the next, whatever the two tiles' seeds are.

use crate::canvas::TILE;
use crate::noise::roll;

/// Smooth noise from 0 to 99, with bumps `step` pixels apart. Each `layer` is a different pattern.
/// The seed changes only the inside of the tile.
pub(crate) fn mottle(layer: i32, seed: i32, step: i32, x: i32, y: i32) -> i32 {
    let x = x.rem_euclid(TILE);
    let y = y.rem_euclid(TILE);
    let corner = |dx, dy| {
        let x = (x / step + dx) * step % TILE;
        let y = (y / step + dy) * step % TILE;
        let is_on_border = x == 0 || y == 0;
        let seed = if is_on_border { 0 } else { seed };
        roll(layer + 100 * seed, x, y, 100)
    };
    let blend = |from, to, at| from * (step - at % step) + to * (at % step);
    let upper = blend(corner(0, 0), corner(1, 0), x);
    let lower = blend(corner(0, 1), corner(1, 1), x);
    blend(upper, lower, y) / (step * step)
}

/// A gentle swing that repeats every four steps.
pub(crate) fn sway(step: i32) -> i32 {
    [0, 1, 0, -1][step.rem_euclid(4) as usize]
}

/// The middles of the cells that cross a tile's border, which are the same in every tile.
const SHARED_CELLS: [(i32, i32); 3] = [(1, 2), (9, 0), (15, 10)];

/// How far a pixel is from the nearest seam in a net of rounded cells, in quarter pixels.
/// The cells circle about as the frames pass.
pub(super) fn seam_distance(seed: i32, frame: i32, x: i32, y: i32) -> i32 {
    let inner = (5 + roll(seed, 0, 0, 5), 7 + roll(seed, 1, 0, 4));
    let mut distances = Vec::new();
    for ((cell_x, cell_y), phase) in SHARED_CELLS.into_iter().chain([inner]).zip(0..) {
        // The cell repeats in this tile and in the eight around it.
        for copy in 0..9 {
            let dx = 4 * (cell_x + (copy % 3 - 1) * TILE - x) + 3 * sway(frame + phase);
            let dy = 4 * (cell_y + (copy / 3 - 1) * TILE - y) + 3 * sway(frame + phase + 1);
            // Wider than tall, as the floor is seen from a slant.
            distances.push((dx * dx + 2 * dy * dy).isqrt());
        }
    }
    distances.sort_unstable();
    (distances[1] - distances[0]) / 2
}
