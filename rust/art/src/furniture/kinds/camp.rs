//! Tents and bedrolls round a fire, on bare earth.

use crate::canvas::Canvas;
use crate::furniture::easel::{Easel, standing};
use crate::furniture::floors;
use crate::furniture::kind::{Kind, Piece, Place};
use crate::palette::Ramp;

const FIRE: &str = "
    ......r.......
    ......or......
    .....roo..r...
    ..r..ooor.o...
    ..o.roYoo.or..
    ..oroYYYoroo..
    .rooYYyYYooor.
    .rooYyyyYYoor.
    .roYyywyyYYor.
    ..oYyywwyyYo..
    43uTYyyyyYTu43
    32TuuTTuuTTu32
    .43.uu43uu.43.
    .32.4332.4332.";

const LOG: &str = "
    .tTTTTTTTTT.
    tstTTuuTTTTu
    tstTTTTTuuTu
    .tuuuuuuuuu.
    ............
    ............";

const FIREWOOD: &str = "
    ....uttu....
    ....tsTt....
    ....uttu....
    ..uttuuttu..
    ..tsTttsTt..
    ..uttuuttu..
    uttuuttuuttu
    tsTttsTttsTt
    uttuuttuuttu";

const BEDROLL: &str = "
    .bbbbbb.
    bwwwwbbB
    .BBBBBB.
    rrrrrrrR
    rRRRRRRR
    rrrrrrrR
    rrrrrrrR
    rYYYYYYR
    rrrrrrrR
    rrrrrrrR
    .RRRRRR.";

pub(super) fn kind() -> Kind {
    Kind {
        role: "camp",
        settings: &["min_cells = 30"],
        floor: floors::ground(Ramp(&[0x4a3c2c, 0x5a4a34, 0x605039, 0x6f6044])),
        pieces: vec![
            Piece::solid("fire", Place::Center, 1, &[standing(FIRE)]),
            Piece::solid("tent", Place::Corner, 2, &[tent("wbB"), tent("gmM")])
                .with("density", 0.015),
            Piece::loose("log", Place::Beside, 3, &[standing(LOG)]).beside("fire"),
            Piece::solid("firewood", Place::ByWall, 1, &[standing(FIREWOOD)]),
            Piece::loose("bedroll", Place::ByWall, 2, &[standing(BEDROLL)]).with("spacing", 3),
        ],
    }
}

/// `shades` are the letters of its seams, its lit side and its dark side.
fn tent(shades: &str) -> Canvas {
    let cloth = |index: usize| char::from(shades.as_bytes()[index]);
    let mut easel = Easel::new(2, 2);
    easel.rect([15, -4, 2, 5], 'T');
    easel.shade([1, -1, 30, 30], |x, y| {
        // Doubled, to measure from between the two middle pixels.
        let out = (2 * x - 29).abs();
        if out > y + 2 {
            '.'
        } else if out < (y - 11) * 2 / 3 {
            'k'
        } else if out < y - 7 && out < (y - 11) * 2 / 3 + 4 {
            cloth(0)
        } else if x < 15 {
            cloth(1)
        } else {
            cloth(2)
        }
    });
    easel.rect([1, 27, 1, 4], 'T');
    easel.rect([30, 27, 1, 4], 'T');
    easel.finish()
}
