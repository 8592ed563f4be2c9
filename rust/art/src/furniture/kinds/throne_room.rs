//! A throne on a dais, banners and columns, on red carpet.

use crate::canvas::Canvas;
use crate::furniture::easel::{Easel, standing};
use crate::furniture::floors;
use crate::furniture::kind::{DOWN, Kind, Piece, Place, UP};
use crate::palette::Ramp;

const CROWN: &str = "
    y.....yY.....Y
    yy...yyYY...YO
    yyy.yyYYYY.YYO
    yyyyyYrrYYYYYO
    yYaYYYrRYYYaYO
    yYYYYYYYYYYYOO
    OOOOOOOOOOOOOO";

const BANNER: &str = "
    .....yY.....
    yYYYYYYYYYYO
    .vVVVVVVVVV.
    .vVVVVVVVVV.
    .vyVVyYVVYV.
    .vyyVyYVYYV.
    .vyyyYYYYYV.
    .vyYYYYYYOV.
    .vVVVVVVVVV.
    .vVVVVVVVVV.
    .vVVVVVVVVV.
    .vVVVYOVVVV.
    .vVV.YO.VVV.
    .YY..YO..YY.
    .....YO.....
    .....YO.....
    .....YO.....
    ...yYYYYO...";

pub(super) fn kind() -> Kind {
    Kind {
        role: "throne_room",
        settings: &["min_cells = 42", "max_count = 1", "weight = 2.0"],
        floor: floors::diamonds(Ramp(&[0x54182e, 0x661d35, 0x70213a, 0x9a5a34])),
        pieces: vec![
            Piece::solid("throne", Place::Focus, 1, &[throne()]).facing(DOWN),
            Piece::solid("standard", Place::Beside, 2, &[standing(BANNER)])
                .beside("throne")
                .in_pairs(),
            Piece::solid("column", Place::Rows, 8, &[column()])
                .facing(UP)
                .in_pairs()
                .with("spacing", 3),
            Piece::solid("banner", Place::ByWall, 4, &[standing(BANNER)])
                .in_pairs()
                .with("spacing", 3),
        ],
    }
}

fn throne() -> Canvas {
    let mut easel = Easel::new(2, 2);
    easel.block([1, 12, 30, 19], "543");
    easel.block([3, 10, 26, 16], "w53");
    easel.block([10, 20, 12, 11], "vVV");
    easel.block([8, -5, 16, 21], "yYO");
    easel.block([11, -2, 10, 14], "Rrr");
    easel.block([7, 15, 18, 6], "yYO");
    easel.block([10, 11, 12, 6], "prR");
    easel.block([5, 7, 5, 14], "yYO");
    easel.block([22, 7, 5, 14], "yYO");
    easel.text(9, -12, CROWN);
    easel.finish()
}

fn column() -> Canvas {
    let mut easel = Easel::new(1, 1);
    easel.shade([4, -6, 8, 18], |x, _| b"w5w54543"[x as usize].into());
    easel.block([2, -8, 12, 4], "yYO");
    easel.block([2, 11, 12, 4], "yYO");
    easel.finish()
}
