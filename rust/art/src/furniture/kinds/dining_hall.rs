//! Laid tables with stools, and casks of ale, on red tiles.

use crate::canvas::Canvas;
use crate::furniture::easel::{Easel, standing};
use crate::furniture::floors;
use crate::furniture::kind::{DOWN, Kind, Piece, Place, UP};
use crate::palette::Ramp;

const PLATE: &str = "
    .wwwwww.
    wwgooSww
    ww5ooSw5
    .wwwww5.
    ..TTTT..";

const MUG: &str = "
    www.
    YYOi
    YYOi
    YYO.
    TTT.";

const ROAST: &str = "
    ...uuuuu..ww
    ..uooYoOu.w.
    .uoYoooOOuw.
    wuooooOOOuww
    wguOOOOOugww
    wwguuuuugww5
    .wwwwwwwww5.
    ..TTTTTTTT..";

const FRUIT: &str = "
    ....G..lg...
    ..prR.lggv..
    .prrRyYgvVv.
    .rrRyYYOVvV.
    wiiiiiiiiiiI
    .wiiiiiiiiI.
    ..IIIIIIII..
    ..TTTTTTTT..";

const STOOL: &str = "
    .rrrrrr.
    rprrrrrR
    rrrrrrRR
    TRRRRRRu
    .T....u.
    .T....u.
    ........
    ........
    ........";

const CASK: &str = "
    ...TTTTTT...
    ..jjjjjjjj..
    .TTTTTTTTTu.
    .TjjjjjjjjT.
    TjtttttttTju
    TjtTtTtTtTju
    TjtTtYYTtTju
    TjtTtYOTtTju
    TjtTtTOTtTju
    .TjtttttTju.
    ..jjjjjjjj..
    .uu......uu.";

pub(super) fn kind() -> Kind {
    Kind {
        role: "dining_hall",
        settings: &["min_cells = 30"],
        floor: floors::checks(Ramp(&[0x653c33, 0x6b4136, 0x7a5240, 0x805845])),
        pieces: vec![
            Piece::solid("table", Place::Rows, -1, &[table(ROAST), table(FRUIT)]).facing(UP | DOWN),
            Piece::loose("stool", Place::Beside, -1, &[standing(STOOL)])
                .beside("table")
                .facing(UP | DOWN),
            Piece::solid(
                "side_table",
                Place::ByWall,
                2,
                &[side_table(ROAST), side_table(FRUIT)],
            ),
            Piece::solid("cask", Place::Corner, 2, &[standing(CASK)]),
        ],
    }
}

fn table(dish: &str) -> Canvas {
    let mut easel = Easel::new(3, 1);
    easel.rect([3, 11, 3, 4], 'u');
    easel.rect([42, 11, 3, 4], 'u');
    easel.block([1, -2, 46, 15], "tTu");
    easel.rect([2, -1, 44, 11], 't');
    for left in [3, 37] {
        easel.text(left, 3, PLATE);
    }
    easel.text(12, -1, MUG);
    easel.text(32, -2, MUG);
    easel.text(18, 0, dish);
    easel.finish()
}

fn side_table(dish: &str) -> Canvas {
    let mut easel = Easel::new(1, 1);
    easel.rect([3, 10, 2, 5], 'u');
    easel.rect([11, 10, 2, 5], 'u');
    easel.block([1, 0, 14, 12], "ttu");
    easel.text(2, 0, dish);
    easel.finish()
}
