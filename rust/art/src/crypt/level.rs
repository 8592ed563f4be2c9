//! The room that the crypt's theme learns from.

use super::tiles::Tile;

/// `-` is rock. `.`, `,` and `;` are slabs, `x` is a cracked one and `o` is a seal. The other letters dress the
/// top wall: `b` a banner, `t` a torch, `n` a niche and `c` a crack. The block and the steps show every corner.
const PLAN: &str = "
    -----t--b--c--t--b---t--c-----
    ------------n------n---n--.---
    ---........................---
    --..,.......;.......,.......--
    -......x.......,..........;..-
    -.;..........................-
    -.....,.....------...oo......-
    -...........------...oo..,...-
    -..,.....;..------...........-
    -...........------......x....-
    .......,....------..;.........
    -............................-
    -...;oo........,.........,...-
    -....oo.x..........;.........-
    --.........,..........,.....--
    ---........................---
    --------------.---------------";

/// Cells of wall are painted this far around the plan.
const MARGIN: i32 = 3;

pub(super) type Layer = Vec<(i32, i32, Tile)>;

/// The name and the tiles of each layer, from the bottom up.
pub(super) fn layers() -> [(&'static str, Layer); 3] {
    let rows: Vec<&[u8]> = PLAN.split_whitespace().map(str::as_bytes).collect();
    let at = |x: i32, y: i32| {
        rows.get(y as usize)
            .and_then(|row| row.get(x as usize))
            .copied()
            .unwrap_or(b'-')
    };
    let is_floor = |x, y| b".,;xo".contains(&at(x, y));
    let face_row = |x, y| (0..2).find(|row| !is_floor(x, y) && is_floor(x, y + row + 1));

    let [mut floor, mut walls, mut ornaments] = [const { Vec::new() }; 3];
    for y in -MARGIN..rows.len() as i32 + MARGIN {
        for x in -MARGIN..rows[0].len() as i32 + MARGIN {
            if is_floor(x, y) {
                floor.push((
                    x,
                    y,
                    match at(x, y) {
                        _ if !is_floor(x, y - 1) => Tile::ShadedFloor,
                        b',' => Tile::Floor(1),
                        b';' => Tile::Floor(2),
                        b'x' => Tile::CrackedFloor,
                        b'o' => {
                            Tile::Seal((at(x - 1, y) == b'o').into(), (at(x, y - 1) == b'o').into())
                        }
                        _ => Tile::Floor(0),
                    },
                ));
            } else if let Some(row) = face_row(x, y) {
                let end = [-1, 1]
                    .into_iter()
                    .find(|side| is_floor(x + side, y + row))
                    .unwrap_or(0);
                walls.push((
                    x,
                    y,
                    match at(x, y) {
                        b'c' => Tile::CrackedFace,
                        b'n' => Tile::Niche,
                        _ => Tile::Face { row, end },
                    },
                ));
                ornaments.extend((at(x, y + row - 1) == b'b').then_some((
                    x,
                    y,
                    Tile::Banner { row },
                )));
                ornaments.extend((at(x, y) == b't').then_some((x, y, Tile::Torch)));
            } else {
                let top = Tile::top(|dx, dy| {
                    is_floor(x + dx, y + dy) || face_row(x + dx, y + dy).is_some()
                });
                walls.extend(top.map(|tile| (x, y, tile)));
            }
        }
    }
    [("Floor", floor), ("Walls", walls), ("Ornaments", ornaments)]
}
