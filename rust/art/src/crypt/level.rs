//! The room that the crypt's theme learns from.

use super::tiles::Tile;

/// `-` is rock. `.`, `,` and `;` are slabs, `x` is a cracked one and `o` is a seal. The other
/// letters dress the top wall: `b` a banner, `t` a torch, `n` a niche and `c` a crack. The block
/// and the steps show every corner.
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
    let plan = CryptPlan {
        rows: PLAN.split_whitespace().map(str::as_bytes).collect(),
    };
    let height = plan.rows.len() as i32;
    let width = plan.rows[0].len() as i32;

    let mut floor = Layer::new();
    let mut walls = Layer::new();
    let mut ornaments = Layer::new();
    for y in -MARGIN..height + MARGIN {
        for x in -MARGIN..width + MARGIN {
            if plan.is_floor(x, y) {
                floor.push((x, y, plan.floor_tile(x, y)));
            } else if let Some(row) = plan.face_row(x, y) {
                walls.push((x, y, plan.face_tile(x, y, row)));
                // A banner's letter is in the upper row of the face, and it hangs over both rows.
                if plan.at(x, y + row - 1) == b'b' {
                    ornaments.push((x, y, Tile::Banner { row }));
                }
                if plan.at(x, y) == b't' {
                    ornaments.push((x, y, Tile::Torch));
                }
            } else if let Some(top) = plan.top_tile(x, y) {
                walls.push((x, y, top));
            }
        }
    }
    [("Floor", floor), ("Walls", walls), ("Ornaments", ornaments)]
}

struct CryptPlan {
    rows: Vec<&'static [u8]>,
}

impl CryptPlan {
    /// A cell's letter. Everything outside the plan is rock.
    fn at(&self, x: i32, y: i32) -> u8 {
        let letter = self
            .rows
            .get(y as usize)
            .and_then(|row| row.get(x as usize));
        letter.copied().unwrap_or(b'-')
    }

    fn is_floor(&self, x: i32, y: i32) -> bool {
        b".,;xo".contains(&self.at(x, y))
    }

    /// The row of a wall's face that a cell shows, if any: 0 just above floor, and 1 above that.
    fn face_row(&self, x: i32, y: i32) -> Option<i32> {
        if self.is_floor(x, y) {
            return None;
        }
        (0..2).find(|row| self.is_floor(x, y + row + 1))
    }

    fn floor_tile(&self, x: i32, y: i32) -> Tile {
        if !self.is_floor(x, y - 1) {
            return Tile::ShadedFloor;
        }
        match self.at(x, y) {
            b',' => Tile::Floor(1),
            b';' => Tile::Floor(2),
            b'x' => Tile::CrackedFloor,
            b'o' => {
                let column = i32::from(self.at(x - 1, y) == b'o');
                let row = i32::from(self.at(x, y - 1) == b'o');
                Tile::Seal(column, row)
            }
            _ => Tile::Floor(0),
        }
    }

    fn face_tile(&self, x: i32, y: i32, row: i32) -> Tile {
        let end = [-1, 1]
            .into_iter()
            .find(|side| self.is_floor(x + side, y + row))
            .unwrap_or(0);
        match self.at(x, y) {
            b'c' => Tile::CrackedFace,
            b'n' => Tile::Niche,
            _ => Tile::Face { row, end },
        }
    }

    /// `None` deep in the rock, where no tile is painted.
    fn top_tile(&self, x: i32, y: i32) -> Option<Tile> {
        Tile::top(|dx, dy| self.is_floor(x + dx, y + dy) || self.face_row(x + dx, y + dy).is_some())
    }
}
