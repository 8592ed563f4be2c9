//! Planks between two ropes. Whatever the bridge crosses shows at its sides.

use super::feature::{Body, Feature, Role, Tile};
use crate::canvas::Canvas;
use crate::palette::ink;

const LEFT_RIGHT: &str = "
    ===...kbtk...===
    bbB===ktTk===Bbb
    kkbbBbbTubbBbbkk
    ttTukkkuukkktttu
    tTTuttTutTTutTTu
    tTTutTTutTTutTTu
    tTTutTTutOTutTTu
    tOTutTTutOTutTTu
    tOTutTTutTTutTOu
    tTTutTOutTTutTTu
    tTTutTTbtTTutTTu
    bbBuTTTtTTTuTBbb
    uubbBbbTubbBbbuu
    kkkkuuuuuuuukkkk
    ====kkkkkkkk====
    ----------------";

const UP_DOWN: &str = "
    .kbtttttttttbk-.
    .kbuTTOOTTTTbk-.
    .kBuTTTTTTTTBk-.
    .=buuuuuuuuub=-.
    kb=tttttttttTbk-
    kBuTTTTTTOOTuBk-
    kbtTTTTTTTTTbtk-
    ktTuuuuuuuuutTk-
    kTutttttttttTuk-
    kuuTTOTTTTTTuuk-
    kbuTTTTTTTTTubk-
    .Buuuuuuuuuu=B=-
    .kbtttttttttbk-.
    .kbuTTTTOOTTbk-.
    .kBuTTTTTTTTBk-.
    .=buuuuuuuuub=-.";

/// Wear for the second tile of each direction: a plank with its end broken off, and a nail.
const LEFT_RIGHT_WEAR: &str = "
    kkk......
    kku......
    ku.......
    .u.......
    ........I";

const UP_DOWN_WEAR: &str = "
    ....ukk
    ..uukkk
    .....uk
    .......
    .......
    I......";

pub(super) fn feature() -> Feature {
    let left_right = Canvas::from_text(LEFT_RIGHT);
    let up_down = Canvas::from_text(UP_DOWN);
    let worn_left_right = left_right.with_text(LEFT_RIGHT_WEAR, 4, 4);
    let worn_up_down = up_down.with_text(UP_DOWN_WEAR, 5, 8);
    let tiles = vec![
        Tile::still(Role::Plain, 1.0, left_right),
        Tile::still(Role::Plain, 0.4, worn_left_right),
        Tile::still(Role::Upright, 1.0, up_down),
        Tile::still(Role::Upright, 0.4, worn_up_down),
    ];
    Feature {
        name: "bridge",
        colour: ink('t'),
        body: Body::Open,
        speed: None,
        tiles,
    }
}
