//! Platforms, ladders and spikes.

use crate::canvas::{Canvas, TILE};
use crate::features::{Body, Feature, Role, Tile};
use crate::neighbours::Neighbours;
use crate::palette::ink;

const PLANK: &str = "
    bbbbbbbbbbbbbbbb
    tttttttTtttttttT
    ttTTtttuttttTttu
    TTTTTTTuTTTTTTTu
    uuuuuuuuuuuuuuuu
    ----------------";
/// The left end of a platform, with its brace.
const END: &str = "
    kb...
    kt...
    kt.I.
    kT...
    ku...
    .uTu.
    .uTu.
    ..u..";
const RUNGS: &str = "
    ..uTu......uTu..
    ..uttttttttttu..
    ..uTuuuuuuuuTu..
    ..uTu------uTu..";
const SPIKE: &str = ".w.. .i.. .iI. wiI. wiI. iiIj iIIj jjjj";

pub(super) fn platform() -> Feature {
    let left_end = Canvas::clear_tile().with_text(END, 0, 0);
    let right_end = Canvas::tile(|x, y| left_end.get(TILE - 1 - x, y));
    let tile = |case: Neighbours| {
        let mut image = Canvas::clear_tile().with_text(PLANK, 0, 0);
        for (dx, end) in [(-1, &left_end), (1, &right_end)] {
            if !case.is_alike(dx, 0) {
                image = image.with(end, 0, 0);
            }
        }
        Tile::still(Role::Terrain(case), 1.0, image)
    };
    still(
        "platform",
        't',
        Body::Platform,
        Neighbours::all().map(tile).collect(),
    )
}

pub(super) fn ladder() -> Feature {
    let rungs = Canvas::from_text(RUNGS);
    let image = Canvas::tile(|x, y| rungs.get(x, y % 4));
    still(
        "ladder",
        'Y',
        Body::Open,
        vec![Tile::still(Role::Plain, 1.0, image)],
    )
}

pub(super) fn spikes() -> Feature {
    let spike = Canvas::from_text(SPIKE);
    let image = Canvas::tile(|x, y| spike.get(x % 4, y - TILE / 2));
    still(
        "spikes",
        'i',
        Body::Open,
        vec![Tile::still(Role::Plain, 1.0, image)],
    )
}

fn still(name: &'static str, colour: char, body: Body, tiles: Vec<Tile>) -> Feature {
    Feature {
        name,
        colour: ink(colour),
        body,
        speed: None,
        tiles,
    }
}
