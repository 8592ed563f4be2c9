//! Stone coffins, headstones and bones, on dark slabs.

use crate::canvas::Canvas;
use crate::furniture::easel::{Easel, lying, standing};
use crate::furniture::floors;
use crate::furniture::kind::{DOWN, Kind, Piece, Place};
use crate::palette::Ramp;

const REMAINS: &str = "
    .wwww.
    wwwwwb
    wkwwkb
    wwwwwb
    .wbwb.
    ......
    bwwwwb
    ..bb..
    bwwwwb
    ..bb..
    .wwww.
    ..bb..
    .wbbw.
    .w..w.
    .b..b.
    .w..w.
    .w..w.
    .b..b.";

const HEADSTONE: &str = "
    ...555544...
    ..54444443..
    .5444224443.
    .5444224443.
    .5422222243.
    .5444224443.
    .5444224443.
    .5444224443.
    .5444444443.
    .5m44444m43.
    .mM44443mM3.
    333333333322";

const CROSS: &str = "
    ....5443....
    ....5443....
    ....5443....
    555554444443
    544444444443
    333354433333
    ....5443....
    ....5443....
    ....5443....
    ....5443....
    ....m443....
    ...mM443m...
    ..33333322..";

const SKULL: &str = "
    .wwwww.
    wwwwwwb
    wkkwkkb
    wkkwkkb
    wwwkwwb
    .wbwbw.";

const BONE: &str = "
    ......ww.
    ......wwb
    .....wb..
    ....wb...
    ...wb....
    wwwb.....
    .wb......";

pub(super) fn kind() -> Kind {
    Kind {
        role: "crypt",
        settings: &["min_cells = 24"],
        floor: floors::paving(Ramp(&[0x1f1a2b, 0x2f2940, 0x352e47, 0x3c3550]), 16, 8),
        pieces: vec![
            Piece::solid("tomb", Place::Rows, 8, &[tomb(), open_coffin()]).facing(DOWN),
            Piece::solid(
                "headstone",
                Place::ByWall,
                2,
                &[standing(HEADSTONE), standing(CROSS)],
            )
            .with("density", 0.04)
            .with("spacing", 2),
            Piece::litter("bones", 0.04, &[lying(SKULL), lying(BONE)]),
        ],
    }
}

/// Wide at the shoulders and narrow at the feet. `inset` is how far within the outline it lies.
fn draw_coffin(easel: &mut Easel, top: i32, inset: i32, letter: char) {
    easel.shade([1, top + inset, 14, 27 - 2 * inset], |x, y| {
        let along = y + inset;
        let margin = inset + ((7 - along) / 2).max((along - 7) / 6);
        if x >= margin && x < 14 - margin {
            letter
        } else {
            '.'
        }
    });
}

fn tomb() -> Canvas {
    let mut easel = Easel::new(1, 2);
    draw_coffin(&mut easel, 3, 0, '2');
    draw_coffin(&mut easel, 0, 0, '5');
    draw_coffin(&mut easel, 0, 1, '4');
    easel.rect([7, 5, 2, 15], '2');
    easel.rect([4, 8, 8, 2], '2');
    easel.finish()
}

fn open_coffin() -> Canvas {
    let mut easel = Easel::new(1, 2);
    draw_coffin(&mut easel, 3, 0, '2');
    draw_coffin(&mut easel, 0, 0, '4');
    draw_coffin(&mut easel, 0, 2, 'k');
    easel.text(5, 4, REMAINS);
    easel.finish()
}
