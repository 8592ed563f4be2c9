//! A fountain, trees, rose bushes and flowers, on a lawn.

use crate::canvas::Canvas;
use crate::furniture::easel::Easel;
use crate::furniture::floors;
use crate::furniture::kind::{Kind, Piece, Place};
use crate::palette::Ramp;

const SPRAY: &str = "
    .......cc.......
    .....ccwwcc.....
    ....c..wc..c....
    ...c...wc...c...
    ...c...wc...c...
    ..c....wc....c..
    .......wc.......
    ..c....wc....c..
    .c............c.
    ................
    .c............c.
    .c............c.
    c..............c
    ................
    c..............c
    w..............w";

pub(super) fn kind() -> Kind {
    Kind {
        role: "garden",
        settings: &["min_cells = 30"],
        floor: floors::ground(Ramp(&[0x2f5c38, 0x3a6e3e, 0x417844, 0x54904c])),
        pieces: vec![
            Piece::solid("fountain", Place::Center, 1, &[fountain()]),
            Piece::solid("tree", Place::Corner, 4, &[tree()]),
            Piece::solid("bush", Place::ByWall, 2, &[bush("pr rR"), bush("ww wy")])
                .with("density", 0.05)
                .with("spacing", 2),
            Piece::litter("flowers", 0.12, &[flowers('p'), flowers('w'), flowers('v')]),
        ],
    }
}

fn fountain() -> Canvas {
    let mut easel = Easel::new(2, 2);
    easel.oval([1, 9, 30, 22], '3');
    easel.oval([1, 6, 30, 21], '5');
    easel.oval([4, 9, 24, 15], 'n');
    easel.heap([4, 11, 24, 13], "CCa");
    easel.block([14, 6, 4, 12], "543");
    easel.oval([9, 3, 14, 6], '5');
    easel.oval([11, 4, 10, 3], 'C');
    easel.text(8, -4, SPRAY);
    easel.finish()
}

fn tree() -> Canvas {
    let mut easel = Easel::new(1, 1);
    easel.block([6, 4, 4, 11], "tTu");
    easel.heap([1, -6, 14, 14], "lgG");
    easel.heap([3, -11, 10, 11], "llg");
    easel.text(4, -4, "r...... .....r. ....... ....... ..r.... ......r");
    easel.finish()
}

fn bush(blossom: &str) -> Canvas {
    let mut easel = Easel::new(1, 1);
    easel.heap([1, 1, 14, 13], "lgG");
    for (left, top) in [(4, 4), (9, 3), (7, 8), (11, 7), (3, 9)] {
        easel.text(left, top, blossom);
    }
    easel.finish()
}

fn flowers(petal: char) -> Canvas {
    let flower = ".x. xYx .x. .g. lg.".replace('x', &petal.to_string());
    let mut tile = Canvas::clear_tile();
    for (left, top) in [(2, 3), (10, 1), (7, 9)] {
        tile = tile.with_text(&flower, left, top);
    }
    tile
}
