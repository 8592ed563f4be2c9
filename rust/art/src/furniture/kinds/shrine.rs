//! An altar between candles, pews and winged statues, on pale marble.

use crate::canvas::Canvas;
use crate::furniture::easel::{Easel, standing};
use crate::furniture::floors;
use crate::furniture::kind::{DOWN, Kind, Piece, Place, UP};
use crate::palette::Ramp;

const CANDLE: &str = "
    y.
    Yo
    wb
    wb
    wb
    wb
    YO";

const SUN: &str = "
    ......yY......
    ..y...yY...Y..
    ...y.yyYY.Y...
    ....yywwYY....
    ...yywwwwYY...
    yyyywwwwwwYYYY
    YYYYwwwwwwOOOO
    ...YYwwwwYO...
    ....YYwwYO....
    ...Y.YYYO.O...
    ..Y...YO...O..
    ......YO......
    ......YO......
    ......YO......
    ....yYYYYO....";

const CANDLES: &str = "
    .....y......
    .....Yo.....
    y....wb...y.
    Yo...wb...Yo
    wb...wb...wb
    wb...YO...wb
    wb...YO...wb
    YO...YO...YO
    .YYYYYYYYYO.
    .....YO.....
    .....YO.....
    .....YO.....
    .....YO.....
    ....YYYO....
    ...YYYYOO...";

const ANGEL: &str = "
    .....yyyy.....
    ..............
    w.....w5.....5
    ww...ww54...55
    www..ww54..554
    wwww..54..5554
    w5wwwww5555454
    w5w5www5545454
    .5w5w5w454545.
    .5.5ww5w544.4.
    ...5www5544...
    ....www554....
    ....ww5554....
    ....w5w545....
    ...ww5w5454...
    ..4444444443..
    ..3333333332..
    ..3333333332..";

pub(super) fn kind() -> Kind {
    Kind {
        role: "shrine",
        settings: &["min_cells = 30", "max_count = 2"],
        floor: floors::diamonds(Ramp(&[0x707a98, 0x8790aa, 0x939cb4, 0x7a9cc8])),
        pieces: vec![
            Piece::solid("altar", Place::Focus, 1, &[altar()]).facing(DOWN),
            Piece::solid("candles", Place::Beside, 2, &[standing(CANDLES)])
                .beside("altar")
                .in_pairs(),
            Piece::solid("pew", Place::Rows, -1, &[pew()]).facing(UP),
            Piece::solid("statue", Place::Corner, 2, &[standing(ANGEL)]),
        ],
    }
}

fn altar() -> Canvas {
    let mut easel = Easel::new(2, 1);
    easel.block([3, 6, 26, 9], "432");
    easel.block([1, 0, 30, 8], "wwb");
    easel.block([11, 1, 10, 12], "aaA");
    easel.rect([11, 12, 10, 1], 'Y');
    easel.text(9, -13, SUN);
    easel.text(4, -4, CANDLE);
    easel.text(26, -4, CANDLE);
    easel.finish()
}

/// It is seen from behind.
fn pew() -> Canvas {
    let mut easel = Easel::new(2, 1);
    easel.block([2, 2, 28, 5], "aAA");
    easel.block([1, 6, 30, 6], "tTu");
    easel.block([1, 1, 3, 13], "tTu");
    easel.block([28, 1, 3, 13], "tTu");
    easel.finish()
}
