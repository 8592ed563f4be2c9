//! The rooms of a kind's example, as plain data. Each sort of piece in them is a spawn rule.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{PropertyReader, SpawnRule};
use crate::foundation::{Result, is_default};
use crate::grid::{Cell, Rect};

pub(crate) const MAX_EXAMPLE_ROOMS: usize = 16;
pub(crate) const MAX_EXAMPLE_THINGS: usize = 1024;
pub(crate) const MAX_PIECE_SIDE: i32 = 32;
const MAX_ROOM_SIDE: i32 = 2048;

/// A room that was furnished by hand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FurnishedRoom {
    /// Of the rectangle around its floor.
    pub size: Cell,
    pub things: Vec<ExampleThing>,
}

/// One piece, where it stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExampleThing {
    /// An index into the kind's rules that are of its example.
    pub piece: usize,
    /// Equal for things that look alike, and so can make a row.
    pub look: usize,
    /// The top left cell of its footprint, from that of the room.
    pub at: Cell,
    /// The flags of the sides on which it touches a wall.
    #[serde(default, skip_serializing_if = "is_default")]
    pub walls: u8,
}

/// The indices of the rules that stand for the pieces of a kind's example.
pub(crate) fn example_pieces(role: &str, rules: &[SpawnRule]) -> Vec<usize> {
    let is_piece = |&index: &usize| rules[index].is_of_example && rules[index].kind == role;
    (0..rules.len()).filter(is_piece).collect()
}

pub(super) fn check_example(
    role: &str,
    example: &[FurnishedRoom],
    rules: &[SpawnRule],
) -> Result<()> {
    let read = PropertyReader::named("room kind", role);
    let pieces = example_pieces(role, rules);
    let things = example.iter().map(|room| room.things.len()).sum();
    let title = "The number of pieces in the example";
    read.at_most(title, pieces.len().max(things), MAX_EXAMPLE_THINGS)?;
    let title = "The number of rooms in the example";
    read.at_most(title, example.len(), MAX_EXAMPLE_ROOMS)?;

    let own_rules = rules.iter().filter(|rule| rule.kind == role);
    let mut names = BTreeSet::new();
    for rule in own_rules {
        if !names.insert(&rule.name) {
            let name = format!("\"{}\"", rule.name);
            let demand = "a piece of the example has that name too. Rename one of them";
            return Err(read.error("A rule_name", name, demand));
        }
    }

    let is_small = |side: i32| (0..=MAX_ROOM_SIDE).contains(&side);
    for room in example {
        let is_inside = |thing: &ExampleThing| {
            let Some(&rule) = pieces.get(thing.piece) else {
                return false;
            };
            let size = rules[rule].footprint;
            [thing.at.x, thing.at.y, size.x, size.y].map(is_small) == [true; 4]
                && Rect::of_size(room.size).encloses(Rect::new(thing.at, size))
        };
        let has_size = is_small(room.size.x) && is_small(room.size.y);
        if !has_size || room.things.is_empty() || !room.things.iter().all(is_inside) {
            let demand = "each of its rooms must have pieces, and hold them";
            return Err(read.error("example", "damaged", demand));
        }
    }
    Ok(())
}
