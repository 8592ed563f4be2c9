//! Barred cells, a pillory and chains, on damp stone.

use crate::canvas::Canvas;
use crate::furniture::easel::{Easel, lying};
use crate::furniture::floors;
use crate::furniture::kind::{DOWN, Kind, Piece, Place, UP};
use crate::palette::Ramp;

const PRISONER: &str = "
    ...uuuuu...
    ..usssssu..
    ..skssskS..
    ..sssssSS..
    ...sSSSS...
    .wwwwwwwww.
    skkkkkkkkkS
    swwwwwwwwwS
    s.kkkkkkk.S
    ..wwwwwww..
    ..kkk.kkk..
    ..www.www..
    ..sS...sS..";

const SKELETON: &str = "
    ...wwwww...
    ..wwwwwwb..
    ..wkkwkkb..
    ..wwwkwwb..
    ...wbwbw...
    .....b.....
    ..bwwwwwb..
    .b...b...b.
    .b.wwwww.b.
    .....b.....
    ...bwwwb...
    ..bb...bb..
    .bb.....bb.";

const BALL_AND_CHAIN: &str = "
    ..........iii.
    ..........i.I.
    ..III...i.iII.
    .IiIjj.i.i....
    IiIjjjjI......
    IIjjjjj.......
    Ijjjjjj.......
    .jjjjj........
    ..jjj.........";

pub(super) fn kind() -> Kind {
    Kind {
        role: "prison",
        settings: &["min_cells = 30"],
        floor: floors::paving(Ramp(&[0x22272b, 0x333b3d, 0x394243, 0x414d48]), 8, 8),
        pieces: vec![
            Piece::solid("cell", Place::ByWall, 2, &[cell(PRISONER), cell(SKELETON)])
                .with("density", 0.03),
            Piece::solid("pillory", Place::Center, 1, &[pillory()]).facing(UP | DOWN),
            Piece::solid("cage", Place::Corner, 2, &[cage()]),
            Piece::litter("chain", 0.03, &[lying(BALL_AND_CHAIN)]),
        ],
    }
}

fn draw_bars(easel: &mut Easel, area: [i32; 4]) {
    let [left, top, width, height] = area;
    easel.shade(area, |x, _| if x % 4 == 0 { 'i' } else { '.' });
    easel.block([left, top, width, 2], "iiI");
    easel.block([left, top + height - 2, width, 2], "IIj");
}

fn cell(inmate: &str) -> Canvas {
    let mut easel = Easel::new(2, 2);
    easel.rect([1, -2, 29, 32], '1');
    easel.heap([4, 19, 23, 9], "OTu");
    easel.text(10, 10, inmate);
    draw_bars(&mut easel, [1, -3, 29, 9]);
    draw_bars(&mut easel, [1, 4, 29, 27]);
    easel.block([22, 16, 5, 5], "yYO");
    easel.rect([24, 18, 1, 2], 'k');
    easel.finish()
}

fn cage() -> Canvas {
    let mut easel = Easel::new(1, 1);
    easel.oval([3, -7, 9, 8], 'I');
    easel.rect([1, -3, 13, 17], '1');
    easel.text(2, -1, SKELETON);
    draw_bars(&mut easel, [1, -4, 13, 19]);
    easel.finish()
}

fn pillory() -> Canvas {
    let mut easel = Easel::new(2, 1);
    easel.block([6, 11, 20, 4], "tTu");
    easel.block([14, 4, 4, 9], "tTu");
    easel.block([3, -4, 26, 10], "tTu");
    easel.rect([3, 1, 26, 1], 'u');
    easel.oval([13, -2, 6, 6], 'k');
    easel.oval([6, -1, 4, 4], 'k');
    easel.oval([22, -1, 4, 4], 'k');
    easel.finish()
}
