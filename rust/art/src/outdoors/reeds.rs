//! Reeds and bulrushes, thin enough to wade through.

use super::scatter::{self, shadowed, standing};
use crate::canvas::{Canvas, TILE};
use crate::features::Feature;
use crate::palette::Ramp;

const STALK: Ramp = Ramp(&[0x34503a, 0x7c9a55, 0x9cb464, 0xc4cc80]);

const BULRUSHES: &str = "
    .....3......
    ....tT......
    ....Tu...3..
    .3..Tu..tT..
    tT...2..Tu..
    Tu...2..Tu..
    Tu...2..2...
    .2.3.2..2..3
    .2.2.1.2..2.
    ..21.1.2.2..
    ..1101.101..
    ...101010...";

const SINGLE: &str = "
    ....3....
    ...tT....
    ...Tu....
    ...Tu...3
    3...2..2.
    .2..2..2.
    .2..2.2..
    ..2.1.1..
    ..10101..
    ...101...";

const SEDGE: &str = "
    ...3....3...
    ...2...2....
    3...2..2...3
    .2..2.2..32.
    ..2.2.2.2...
    ..2.1.1.2...
    ...10101.1..
    ...1010101..";

pub(super) fn feature() -> Feature {
    let variants = [BULRUSHES, SINGLE, SEDGE].map(|text| (1.0, reeds(text)));
    scatter::feature("reeds", STALK.shade(1), variants)
}

fn reeds(text: &str) -> Canvas {
    let sprite = Canvas::from_shaded_text(text, STALK);
    shadowed(&standing(&sprite, (TILE, TILE), 2), 6, 2)
}
