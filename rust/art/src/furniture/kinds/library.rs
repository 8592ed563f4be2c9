//! Shelves of books, a reading desk and a globe, on parquet.

use crate::canvas::Canvas;
use crate::furniture::easel::{Easel, lying, standing};
use crate::furniture::floors;
use crate::furniture::kind::{DOWN, Kind, Piece, Place, UP};
use crate::noise::roll;
use crate::palette::Ramp;

const OPEN_BOOK: &str = "
    .wwww.wwww.
    rwBBwbwBBwr
    rwwwwbwwwwr
    rwBBwbwBwwr
    rwwwwbwwwwr
    rrrrrRrrrrr";

const BOOKS: &str = "
    .aaaaaa.
    .Awwwww.
    .AAAAAA.
    rrrrrrr.
    Rwwwwww.
    RRRRRRR.
    .Gwwwwww
    .GGGGGGG";

const GLOBE: &str = "
    ....YY......
    ...aaaaaY...
    ..aggaaaaY..
    .agggaaggaY.
    .aaggaaggAY.
    .aaagaaaAAY.
    .aaaaagaAAY.
    ..aaaggAAY..
    ...AAAAAY...
    ....YYYY....
    .....Tu.....
    .....Tu.....
    ...tTTTTu...";

pub(super) fn kind() -> Kind {
    Kind {
        role: "library",
        settings: &["min_cells = 20"],
        floor: floors::parquet(Ramp(&[0x33211f, 0x472d26, 0x4e3229, 0x55382c])),
        pieces: vec![
            Piece::solid("wall_shelf", Place::ByWall, 3, &[shelf(0), shelf(1)])
                .with("density", 0.02)
                .facing(DOWN),
            Piece::solid("desk", Place::Center, 1, &[desk()]).facing(UP | DOWN),
            Piece::solid("shelf", Place::Rows, -1, &[shelf(0), shelf(1)]).facing(DOWN),
            Piece::solid("globe", Place::Corner, 1, &[standing(GLOBE)]),
            Piece::litter("books", 0.04, &[lying(OPEN_BOOK), lying(BOOKS)]),
        ],
    }
}

fn shelf(variant: i32) -> Canvas {
    let mut easel = Easel::new(2, 1);
    easel.block([1, -8, 30, 23], "tTu");
    for top in [-5, 1, 7] {
        easel.shade([3, top, 26, 5], |x, y| {
            let book = |bound| roll(variant + top, x / 2, 0, bound) as usize;
            let spines = ["rR", "aA", "gG", "YO", "vV", "bB", "rR"][book(7)];
            if y < book(3) as i32 - 1 || (y == 0 && x % 6 > 3) {
                'k'
            } else {
                spines.as_bytes()[x as usize % 2].into()
            }
        });
    }
    easel.finish()
}

fn desk() -> Canvas {
    let mut easel = Easel::new(2, 1);
    easel.rect([3, 10, 3, 5], 'u');
    easel.rect([26, 10, 3, 5], 'u');
    easel.block([1, -1, 30, 13], "tTu");
    easel.rect([3, 1, 26, 8], 'G');
    easel.text(5, 1, OPEN_BOOK);
    easel.text(20, -1, BOOKS);
    easel.finish()
}
