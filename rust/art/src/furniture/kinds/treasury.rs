//! Heaps of gold, chests and jewels, on green marble.

use crate::canvas::Canvas;
use crate::furniture::easel::{Easel, lying, standing};
use crate::furniture::floors;
use crate::furniture::kind::{Kind, Piece, Place};
use crate::palette::Ramp;

const COINS: &str = "
    .yY.......
    yYYO...yY.
    .YO...yYYO
    .......YO.
    ...yY.....
    ..yYYO....
    ...YO.....";

const RUBY: &str = "
    .ppr.
    pwrrR
    .rrR.
    ..R..";

const SAPPHIRE: &str = "
    .ccC.
    cwCCn
    .CCn.
    ..n..";

const CHEST: &str = "
    .yYrrrrrrrrYO.
    yYrrrrrrrrrRYO
    yYRRRRRRRRRRYO
    yYRRRRRRRRRRYO
    yYYYYYyyYYYYYO
    OOuuuyYYOuuuOO
    yYRRRYkkORRRYO
    yYRRRYYYORRRYO
    yYRRRRRRRRRRYO
    YYYYYYYYYYYYOO";

const OPEN_CHEST: &str = "
    .yYYYYYYYYYYO.
    .YuuuuuuuuuuO.
    .YuuuuuuuuuuO.
    .YuuuyyYuuuuO.
    .YuyywyYyYcuO.
    yYyYryYyYYCYYO
    yyYyYYyYOYYOYO
    OOOOOOOOOOOOOO
    yYRRRyYYORRRYO
    yYRRRYkkORRRYO
    yYRRRRRRRRRRYO
    YYYYYYYYYYYYOO";

pub(super) fn kind() -> Kind {
    Kind {
        role: "treasury",
        settings: &["min_cells = 16", "max_count = 2"],
        floor: floors::diamonds(Ramp(&[0x1b3238, 0x22404a, 0x284a52, 0x6e6a3c])),
        pieces: vec![
            Piece::solid("hoard", Place::Center, 1, &[hoard()]),
            Piece::solid("gold", Place::Corner, 3, &[gold()]).with("density", 0.03),
            Piece::solid(
                "chest",
                Place::ByWall,
                2,
                &[standing(CHEST), standing(OPEN_CHEST)],
            )
            .with("density", 0.03)
            .with("spacing", 2),
            Piece::litter("coins", 0.07, &[lying(COINS), lying(RUBY), lying(SAPPHIRE)]),
        ],
    }
}

fn hoard() -> Canvas {
    let mut easel = Easel::new(2, 2);
    easel.heap([1, 13, 30, 17], "yYO");
    easel.heap([5, 5, 22, 17], "yYO");
    easel.heap([10, 0, 12, 12], "yyY");
    easel.text(6, 17, RUBY);
    easel.text(19, 12, SAPPHIRE);
    easel.text(15, 23, "lg gG");
    easel.text(12, 4, ".w. www .w.");
    easel.finish()
}

fn gold() -> Canvas {
    let mut easel = Easel::new(1, 1);
    easel.heap([1, 6, 14, 9], "yYO");
    easel.heap([4, 1, 8, 9], "yyY");
    easel.text(9, 8, "pr rR");
    easel.finish()
}
