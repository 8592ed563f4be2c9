//! Round shrubs, some in fruit or in flower.

use super::foliage::{Clump, foliage};
use super::scatter::{self, shadowed};
use crate::canvas::{Canvas, TILE};
use crate::features::Feature;
use crate::palette::Ramp;

const LEAVES: Ramp = Ramp(&[0x1c3f28, 0x2a6238, 0x3a7c3e, 0x4f9445, 0x72b452, 0x9ed468]);

const ROUND: &[Clump] = &[(7, 6, 4), (4, 9, 3), (11, 9, 3), (8, 10, 3)];
const LOW: &[Clump] = &[(10, 8, 4), (5, 8, 3), (7, 10, 3)];

const BERRIES: &str = "...r.... ........ .......r r....... ....r...";
const BLOSSOM: &str = "..w..... ......w. ........ w...w... .......p";

pub(super) fn feature() -> Feature {
    let variants = [
        (1.0, bush(ROUND, 1)),
        (1.0, bush(LOW, 2)),
        (0.4, bush(ROUND, 3).with_text(BERRIES, 4, 5)),
        (0.3, bush(LOW, 4).with_text(BLOSSOM, 4, 6)),
    ];
    scatter::feature("bush", LEAVES.shade(3), variants)
}

fn bush(clumps: &[Clump], seed: i32) -> Canvas {
    shadowed(&foliage(TILE, clumps, LEAVES, seed), 8, 3)
}
