//! Doors. They are drawn from above and reach both sides of the tile, so that they still read when
//! turned a quarter, and join into one gate when several stand in a row.

use crate::canvas::Canvas;
use crate::palette::CLEAR;
use crate::tile::{Role, Tile};

/// The letters that replace a leaf's `1`, `2` and `3` (light to dark) and its fittings' `4` and `5`.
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

/// For looks that have no doors of their own: a door, a lock and a padlock, and below them the first two turned.
pub(crate) fn stand_ins() -> Canvas {
    let leaf = |finish| Canvas::tile(|_, _| CLEAR).with_text(&painted(CLOSED, finish), 0, 2);
    let turned = |image: Canvas| Canvas::tile(|x, y| image.get(y, x));
    let locked = |image: Canvas| image.with_text(PADLOCK, 4, 4);
    Canvas::sheet(&[
        vec![&leaf(OAK), &locked(leaf(IRON)), &Canvas::centred(PADLOCK)],
        vec![&turned(leaf(OAK)), &locked(turned(leaf(IRON)))],
    ])
}

pub(crate) const STAND_IN_TILE_SET: &str = r#"[gd_resource type="TileSet" format=3]

[ext_resource type="Texture2D" path="doors.png" id="doors"]

[sub_resource type="CanvasTexture" id="texture"]
diffuse_texture = ExtResource("doors")
texture_filter = 1

[sub_resource type="TileSetAtlasSource" id="source"]
resource_name = "doors"
texture = SubResource("texture")
0:0/0 = 0
1:0/0 = 0
2:0/0 = 0
0:1/0 = 0
1:1/0 = 0

[resource]
sources/0 = SubResource("source")
"#;

fn painted(text: &str, finish: Finish) -> String {
    text.chars()
        .map(|letter| {
            letter
                .to_digit(10)
                .map_or(letter, |part| finish[part as usize - 1])
        })
        .collect()
}
