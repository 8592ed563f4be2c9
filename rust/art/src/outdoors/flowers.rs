//! Wild flowers. They have no outline, which tells them from things that bar the way.

use super::scatter;
use crate::canvas::Canvas;
use crate::features::Feature;
use crate::palette::ink;

const DAISY: &str = ".w. wYw .w. .m.";
const BUTTERCUP: &str = "yy yY m.";
const CAMPION: &str = ".p. pwp .p. .m.";
const BELL: &str = "va av .m";
const BUD: &str = "w m";

/// Each tile's flowers, with their top left corners.
const CLUSTERS: [&[(&str, i32, i32)]; 5] = [
    &[(DAISY, 2, 3), (DAISY, 9, 8), (BUD, 11, 2), (BUD, 4, 12)],
    &[
        (BUTTERCUP, 8, 2),
        (BUTTERCUP, 3, 7),
        (BUTTERCUP, 11, 10),
        (BUD, 7, 11),
    ],
    &[(CAMPION, 9, 3), (CAMPION, 4, 9), (BUD, 3, 4)],
    &[(BELL, 4, 2), (BELL, 10, 6), (BELL, 6, 11)],
    &[(DAISY, 7, 5), (BUTTERCUP, 2, 10), (BUTTERCUP, 12, 11)],
];

pub(super) fn feature() -> Feature {
    let variants = CLUSTERS.map(|cluster| (1.0, tile(cluster)));
    scatter::feature("flowers", ink('y'), variants)
}

fn tile(cluster: &[(&str, i32, i32)]) -> Canvas {
    let mut image = Canvas::clear_tile();
    for &(flower, x, y) in cluster {
        image = image.with_text(flower, x, y);
    }
    image
}
