//! Stone columns, in a grey that suits every theme.

use super::feature::{Body, Feature, Role, Tile};
use crate::canvas::Canvas;
use crate::palette::ink;

const OCTAGON: &str = "PackedVector2Array(-3, -7, 3, -7, 6, -4, 6, 4, 3, 7, -3, 7, -6, 4, -6, -4)";

const WHOLE: &str = "
    ....kkkkkkkk....
    ...k55555554k...
    ..k5555555544k..
    ..k4555555443k..
    ..k3444433322k..
    ...k12222111k...
    ...k34343322k...
    ...k45453423k...
    ...k45453423k...
    ...k45453423k-..
    ...k45453423k--.
    ..k5345434223k--
    ..k4554444333k--
    ..k3443333222k--
    ..-kkkkkkkkkk--.
    ...----------...";

const MOSSY: &str = "
    ....kkkkkk......
    ...k5mm555kk....
    ..k5mgm55544k...
    ..k4mm5555343k..
    ..k3M44433122k..
    ...kM2222111k...
    ...k3m343122k...
    ...k45452423k...
    ...k45413423k...
    ...k45253423k-..
    ...k454534M3k--.
    ..km34543mM2Mk--
    ..kmgm44mmM33k--
    ..kMmM333M222k--
    ..-kkkkkkkkkk--.
    ...----------...";

const BROKEN: &str = "
    ................
    ................
    ....kkk.........
    ...k555kk.......
    ...k54455kkk....
    ...k35544454k...
    ...k43355543k...
    ...k45333322k...
    ...k45452423k...
    ...k45423423k-..
    ...k45453423k--.
    ..k5345434223k--
    ..k4554444333kk-
    ..k344333322k54k
    .43kkkkkkkkkk32k
    .==----------kk.";

pub(super) fn feature() -> Feature {
    let tile = |(probability, text)| Tile::still(Role::Plain, probability, Canvas::from_text(text));
    let tiles = [(1.0, WHOLE), (0.35, MOSSY), (0.2, BROKEN)]
        .map(tile)
        .into();
    Feature {
        name: "pillars",
        colour: ink('5'),
        body: Body::Solid(OCTAGON),
        speed: None,
        tiles,
    }
}
