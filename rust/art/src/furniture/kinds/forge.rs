//! A furnace, anvils, a quenching trough and coal, on sooty brick.

use crate::canvas::Canvas;
use crate::furniture::easel::{Easel, lying, standing};
use crate::furniture::floors;
use crate::furniture::kind::{DOWN, Kind, Piece, Place, UP};
use crate::palette::Ramp;

const ANVIL: &str = "
    wwwwwiiiiiiiii
    .iiiiiiiiiiiiI
    ...IIIIIIIIIIj
    ......IIIIj...
    ......IIIjj...
    .....IIIIIjj..
    ...iiIIIIIIjj.
    ...tTTTTTTTTu.
    ...TTuTTTuTuu.
    ...TTuTTTuTuu.";

const GREAT_ANVIL: &str = "
    wwwwwwwwwwwwwwwwwwwwwwwwwi
    .iiiiiiiiiiiiiiiiiiiiiiiiI
    ...iiiiiiiiiiiiiiiiiiiiiiI
    .....IIIIIIIIIIIIIIIIIIIIj
    ........IIIIIIIIIIIIIIjjjj
    ...........iIIIIIIIjj.....
    ............iIIIIIjj......
    ............iIIIIIjj......
    ............iIIIIIjj......
    ...........iIIIIIIIjj.....
    .........iiIIIIIIIIIjjj...
    .......iiIIIIIIIIIIIIIjjj.
    .......IIIIIjjjjjjjjIIIjj.
    .......jjjjj........jjjjj.";

const HAMMER: &str = "
    wiiiiiI
    iiiiiII
    IIIIIIj
    ..tu...
    ..tu...
    ..tu...
    ..tu...
    ..tu...";

const INGOTS: &str = "
    ...wiiiI...
    ..iiiiIIj..
    ...........
    wiiiI.wiiiI
    iiIIj.iiIIj";

pub(super) fn kind() -> Kind {
    Kind {
        role: "forge",
        settings: &["min_cells = 24"],
        floor: floors::paving(Ramp(&[0x211a1d, 0x3a2a2a, 0x432e2c, 0x4d322c]), 8, 4),
        pieces: vec![
            Piece::solid("furnace", Place::Focus, 1, &[furnace()]).facing(DOWN),
            Piece::solid("great_anvil", Place::Center, 1, &[great_anvil()]).facing(UP | DOWN),
            Piece::solid("trough", Place::ByWall, 1, &[trough()]).facing(UP | DOWN),
            Piece::solid("anvil", Place::ByWall, 1, &[standing(ANVIL)])
                .with("density", 0.025)
                .with("spacing", 3),
            Piece::solid("coal", Place::Corner, 3, &[coal()]),
            Piece::litter("tools", 0.03, &[lying(HAMMER), lying(INGOTS)]),
        ],
    }
}

fn furnace() -> Canvas {
    let mut easel = Easel::new(2, 2);
    let brick = |x: i32, y: i32| {
        let is_joint = y % 4 == 3 || (x + y / 4 * 3) % 6 == 5;
        if is_joint { '1' } else { '3' }
    };
    easel.shade([9, -9, 14, 12], brick);
    easel.block([8, -11, 16, 4], "432");
    easel.rect([10, -10, 12, 2], 'k');
    easel.shade([1, 3, 30, 26], brick);
    easel.block([1, 1, 30, 4], "432");
    easel.oval([5, 8, 22, 22], 'k');
    easel.heap([7, 11, 18, 18], "ror");
    easel.heap([9, 16, 14, 13], "oYY");
    easel.oval([12, 20, 8, 9], 'y');
    easel.block([1, 26, 30, 5], "o21");
    easel.finish()
}

fn great_anvil() -> Canvas {
    let mut easel = Easel::new(2, 1);
    easel.text(3, -2, GREAT_ANVIL);
    easel.text(12, -4, "rooYyyyYo... rooYYYYYoTTu");
    easel.finish()
}

fn trough() -> Canvas {
    let mut easel = Easel::new(2, 1);
    easel.block([1, 1, 30, 13], "Ij1");
    easel.rect([3, 3, 26, 6], 'n');
    easel.rect([6, 5, 7, 1], 'C');
    easel.text(
        18,
        -4,
        "....Tu ....Tu ..YYYY ...oo. ..oY.. ..oY.. .oY... .Yy... cccc..",
    );
    easel.finish()
}

fn coal() -> Canvas {
    let mut easel = Easel::new(1, 1);
    easel.block([1, 7, 14, 7], "Ij1");
    easel.heap([2, 0, 12, 10], "21k");
    easel.text(4, 3, "..o...r. .oYo.... ..r..oY. r...oYo. .o...r..");
    easel.finish()
}
