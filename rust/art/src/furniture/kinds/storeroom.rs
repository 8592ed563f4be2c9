//! Crates, barrels and sacks, on rough boards.

use crate::canvas::Canvas;
use crate::furniture::easel::{Easel, standing};
use crate::furniture::floors;
use crate::furniture::kind::{Kind, Piece, Place};
use crate::palette::Ramp;

const BARREL: &str = "
    ...uuuuuu...
    .uuttttttuu.
    .utTTTTTTtu.
    .uuttttttuu.
    .tTuuuuuuTu.
    iiIIIIIIIIjj
    ttTtTTuTTuTu
    ttTtTTuTTuTu
    ttTtTTuTTuTu
    ttTtTTuTTuTu
    iiIIIIIIIIjj
    .tTtTTuTTuu.
    .tTtTTuTTuu.
    ..uuuuuuuu..";

const SACK: &str = "
    ...b.bb.B...
    ....bbbB....
    ....uuuu....
    ...bbbbbB...
    ..bwbbbbbB..
    .bwbbbbbbBB.
    .bbbbTTbbBB.
    bbbbTbbTbbBB
    bbbbbTTbbBBB
    bbbbbbbbBBBB
    .BBBBBBBBBB.";

pub(super) fn kind() -> Kind {
    Kind {
        role: "storeroom",
        settings: &["min_cells = 12"],
        floor: floors::planks(Ramp(&[0x3d2f27, 0x574434, 0x5e4a38, 0x67523d])),
        pieces: vec![
            Piece::solid("stack", Place::Center, 1, &[stack()]),
            Piece::solid("crate", Place::Corner, 4, &[single_crate()]).with("density", 0.05),
            Piece::solid("barrel", Place::ByWall, 2, &[standing(BARREL)]).with("density", 0.04),
            Piece::solid("sack", Place::ByWall, 2, &[standing(SACK)]).with("density", 0.02),
        ],
    }
}

fn draw_crate(easel: &mut Easel, left: i32, top: i32) {
    easel.rect([left, top - 1, 14, 1], 'k');
    easel.block([left, top, 14, 5], "stT");
    easel.block([left, top + 5, 14, 12], "ttu");
    easel.shade([left + 2, top + 7, 10, 8], |x, y| {
        let is_brace = (x - y - 1).abs() < 1 || (x + y - 8).abs() < 1;
        if is_brace { 't' } else { 'u' }
    });
}

fn single_crate() -> Canvas {
    let mut easel = Easel::new(1, 1);
    draw_crate(&mut easel, 1, -2);
    easel.finish()
}

fn stack() -> Canvas {
    let mut easel = Easel::new(2, 2);
    draw_crate(&mut easel, 2, 2);
    draw_crate(&mut easel, 17, 2);
    draw_crate(&mut easel, 8, -7);
    draw_crate(&mut easel, 1, 14);
    easel.text(18, 15, BARREL);
    easel.finish()
}
