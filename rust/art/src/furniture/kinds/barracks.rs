//! Beds along the walls, a rack of weapons and suits of armour, on grey boards.

use crate::canvas::Canvas;
use crate::furniture::easel::{Easel, standing};
use crate::furniture::floors;
use crate::furniture::kind::{DOWN, Kind, Piece, Place, SIDEWAYS, UP};
use crate::palette::Ramp;

const SWORD: &str = "
    ..w...
    ..wI..
    ..wI..
    ..wI..
    ..wI..
    ..wI..
    ..wI..
    ..wI..
    ..wI..
    ..wI..
    ..wI..
    YYYYYO
    ..Tu..
    ..Tu..
    ..Tu..
    ..YO..";

const ARMOUR: &str = "
    .....rr.....
    ....wiiI....
    ...wiiiiI...
    ...ikkkkI...
    ...iikiII...
    ....iiII....
    .wiiwiiIiiI.
    wiIwiiiiIjiI
    wI.wiiiiI.iI
    iI.iiiiII.iI
    ...uuYYuu...
    ...iiI.iI...
    ...iiI.iI...
    ...iI..iI...
    ..tTTTTTTu..";

pub(super) fn kind() -> Kind {
    Kind {
        role: "barracks",
        settings: &["min_cells = 24"],
        floor: floors::planks(Ramp(&[0x35363a, 0x4a4b4c, 0x50514f, 0x575753])),
        pieces: vec![
            Piece::solid("weapon_rack", Place::ByWall, 1, &[rack()]).facing(UP | DOWN),
            Piece::solid("bed", Place::ByWall, 3, &[bed()])
                .with_side(bed_from_side())
                .facing(DOWN | SIDEWAYS)
                .with("density", 0.06)
                .with("spacing", 2),
            Piece::solid("armour", Place::Corner, 2, &[standing(ARMOUR)]),
        ],
    }
}

fn bed() -> Canvas {
    let mut easel = Easel::new(1, 2);
    easel.block([1, -2, 14, 32], "tTu");
    easel.rect([2, 2, 12, 10], 'b');
    easel.block([3, 3, 10, 5], "ww5");
    easel.block([2, 10, 12, 17], "aAA");
    easel.rect([2, 10, 12, 2], 'w');
    easel.rect([2, 22, 12, 1], 'a');
    easel.finish()
}

fn bed_from_side() -> Canvas {
    let mut easel = Easel::new(2, 1);
    easel.block([1, 1, 30, 13], "tTu");
    easel.block([1, -2, 3, 17], "tTu");
    easel.block([28, 0, 3, 15], "tTu");
    easel.rect([4, 1, 9, 10], 'b');
    easel.block([5, 2, 5, 8], "ww5");
    easel.block([12, 1, 16, 11], "aAA");
    easel.rect([12, 1, 2, 11], 'w');
    easel.rect([24, 1, 1, 11], 'a');
    easel.finish()
}

fn rack() -> Canvas {
    let mut easel = Easel::new(2, 1);
    easel.block([1, 1, 30, 3], "tTu");
    easel.block([1, 11, 30, 3], "tTu");
    easel.block([1, -2, 2, 17], "tTu");
    easel.block([29, -2, 2, 17], "tTu");
    for left in [4, 10, 22] {
        easel.text(left, -6, SWORD);
    }
    easel.rect([18, -3, 1, 15], 't');
    easel.text(17, -8, ".w. .w. wiI wiI .I.");
    easel.finish()
}
