//! Boulders, bare so that they suit any ground.

use super::scatter::{self, shadowed, standing};
use crate::canvas::{Canvas, TILE};
use crate::features::Feature;
use crate::palette::ink;

const ROUND: &str = "
    ...45554....
    ..4555444...
    .455444433..
    .4544443332.
    444443333322
    344333233222
    333333322222
    .2332222222.";

const STANDING: &str = "
    ...554...
    ..55443..
    ..54433..
    .4544332.
    .4443232.
    .4433222.
    44433322.
    443323222
    333322222
    .2222222.";

const PAIR: &str = "
    ..4554.......
    .455443......
    45544332.....
    44443322.....
    44333221.454.
    333322214443.
    .222221.43322
    ........3222.";

pub(super) fn feature() -> Feature {
    let variants = [(1.0, rock(ROUND)), (0.6, rock(STANDING)), (0.8, rock(PAIR))];
    scatter::feature("rock", ink('3'), variants)
}

fn rock(text: &str) -> Canvas {
    let stone = standing(&Canvas::from_text(text), (TILE, TILE), 3);
    shadowed(&stone.outlined_in(ink('1')), 8, 3)
}
