//! Doors. They are drawn from above and reach both sides of the tile, so that they still read when
//! turned a quarter, and join into one gate when several stand in a row.

use crate::canvas::Canvas;
use crate::tile::{Role, Tile};
use crate::tile_set_text;

/// The palette letters that replace the digits in a door's sprite. `1` to `3` are the leaf, from
/// light to dark, and `4` and `5` are its fittings.
pub(crate) type Finish = [char; 5];

pub(crate) const OAK: Finish = ['t', 'T', 'u', 'i', 'I'];
pub(crate) const PLANKS: Finish = ['S', 'O', 'u', 'b', 'B'];
pub(crate) const LACQUER: Finish = ['p', 'r', 'R', 'y', 'Y'];
const IRON: Finish = ['i', 'I', 'j', 'I', 'j'];

const CLOSED: &str = "
    ----------------
    kkkkkkkkkkkkkkkk
    k11111111111111k
    k22322322322322k
    k45522322322554k
    k22322344322322k
    k22322433422322k
    k22322355322322k
    k45522322322554k
    k22322322322322k
    k33333333333333k
    kkkkkkkkkkkkkkkk
    ----------------";

/// Two narrow leaves folded back, and a worn sill between them.
const OPEN: &str = "
    kk............kk
    1k............k1
    1k............k1
    4k------------k4
    1k++++++++++++k1
    1k++++++++++++k1
    1k++++++++++++k1
    1k++++++++++++k1
    4k------------k4
    2k............k2
    2k............k2
    kk............kk";

const PADLOCK: &str = "
    .kkkkkk.
    kyyyyyYk
    kyYkkYOk
    kyYkkYOk
    kyYYkYOk
    kyYYkYOk
    kYOOOOOk
    .kkkkkk.";

pub(crate) fn tiles(floor: &Canvas, finish: Finish) -> Vec<Tile> {
    let door = |text, finish| floor.with_text(&painted(text, finish), 0, 2);
    let tile = |role, image| Tile {
        role,
        probability: 1.0,
        image,
    };
    vec![
        tile(Role::Door, door(CLOSED, finish)),
        tile(Role::OpenDoor, door(OPEN, finish)),
        tile(
            Role::LockedDoor,
            door(CLOSED, IRON).with_text(PADLOCK, 4, 4),
        ),
    ]
}

/// Doors for looks that have none of their own. The first row has a door, a locked door and a
/// padlock. The second row has both doors turned a quarter.
pub(crate) fn stand_ins() -> Canvas {
    let leaf = |finish| Canvas::clear_tile().with_text(&painted(CLOSED, finish), 0, 2);
    let turned = |image: Canvas| Canvas::tile(|x, y| image.get(y, x));
    let locked = |image: Canvas| image.with_text(PADLOCK, 4, 4);
    Canvas::sheet(&[
        vec![&leaf(OAK), &locked(leaf(IRON)), &Canvas::centred(PADLOCK)],
        vec![&turned(leaf(OAK)), &locked(turned(leaf(IRON)))],
    ])
}

/// The TileSet for the image of `stand_ins`.
pub(crate) fn stand_in_tile_set() -> String {
    let mut tiles = String::new();
    for (x, y) in [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1)] {
        tiles += &tile_set_text::tile_entry(x, y, &[]);
    }
    tile_set_text::with_one_image("doors", &tiles, "")
}

fn painted(text: &str, finish: Finish) -> String {
    let paint = |letter: char| match letter.to_digit(10) {
        Some(part) => finish[part as usize - 1],
        None => letter,
    };
    text.chars().map(paint).collect()
}
