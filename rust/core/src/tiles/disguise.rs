//! Finds the floor that would give a secret door away, and the wall that is painted as if that
//! floor were rock.
//!
//! A corridor or a closet behind a thin wall puts an edge on a few of its tiles. Floor that runs on
//! along the wall needs no disguise, since the tiles beside the door have that edge too.

use crate::grid::{Cell, Rect, Side};
use crate::map::Map;

/// By how many cells floor may be wider than the door, and still point to it.
const EXTRA_WIDTH: i32 = 2;
/// By how many cells a closet is deeper than a body.
const CLOSET_DEPTH: i32 = 3;

pub(super) struct Disguise {
    /// The secret door, and the wall on both sides of it.
    pub wall: Rect,
    /// The cells from which that wall must look plain.
    pub front: Rect,
    /// The cells behind the door, whose floor the wall ignores.
    pub hidden: Rect,
}

/// A narrow row of floor at one end of a secret door.
struct NarrowEnd {
    side: Side,
    row: Rect,
    is_closet: bool,
}

impl Disguise {
    /// `None` if the door needs no disguise, or has been found. A tile depends on cells up to
    /// `reach` away.
    pub(super) fn of(map: &Map, passage: Rect, reach: i32) -> Option<Self> {
        let ends = Side::ALL
            .into_iter()
            .filter_map(|side| NarrowEnd::at(map, passage, side));
        let back = ends.min_by_key(|end| (!end.is_closet, end.row.area()))?;
        let way_in = back.side.opposite();
        let with_row = passage.union(back.row.moved(way_in.step()));

        let is_dug = |cell| map.state(cell).is_tiled_as_floor() && !was_floor(map, cell);
        if with_row.widened(way_in, 1).cells().any(is_dug) {
            return None;
        }
        let wall = with_row.widened(way_in, reach);
        Some(Self {
            wall,
            front: wall
                .widened(way_in, reach)
                .beside(way_in)
                .extended(way_in, reach),
            hidden: back.row.extended(back.side, reach),
        })
    }

    /// The cells whose tiles may depend on the secret door.
    pub(super) fn surroundings(passage: Rect, reach: i32) -> Rect {
        passage.grown(EXTRA_WIDTH + reach)
    }
}

impl NarrowEnd {
    /// `None` if the floor on this side of the passage is wide, or is that of a room which can be
    /// entered some other way.
    fn at(map: &Map, passage: Rect, side: Side) -> Option<Self> {
        let has_floor = |area: Rect| area.cells().any(|cell| was_floor(map, cell));
        let mouth = passage.beside(side);
        if !has_floor(mouth) || !has_floor(passage.beside(side.opposite())) {
            return None;
        }
        let mut row = mouth;
        for along in [side.clockwise(), side.clockwise().opposite()] {
            while has_floor(row.beside(along)) {
                row = row.extended(along, 1);
                if row.area() - mouth.area() > i64::from(EXTRA_WIDTH) {
                    return None;
                }
            }
        }
        let is_closet = begins_a_closet(map, row, side);
        let is_in_a_room = row.cells().any(|cell| map.rooms().id_at(cell).is_some());
        if is_in_a_room && !is_closet {
            return None;
        }
        Some(Self {
            side,
            row,
            is_closet,
        })
    }
}

/// Whether the row is one edge of a small rectangle of floor that is walled in all round.
fn begins_a_closet(map: &Map, row: Rect, way: Side) -> bool {
    let mut closet = row;
    for _ in 0..map.recipe().body_size + CLOSET_DEPTH {
        if closet.beside(way).cells().all(|cell| was_floor(map, cell)) {
            closet = closet.extended(way, 1);
        }
    }
    let mut around = closet.grown(1).cells();
    around.all(|cell| closet.contains(cell) || !was_floor(map, cell))
}

fn was_floor(map: &Map, cell: Cell) -> bool {
    map.generated_state(cell).is_tiled_as_floor()
}
