//! The tiles of an example's platforms and ladders. Each is a line of tiles, with two ends.

use std::collections::BTreeMap;

use super::level::ExampleLevel;
use crate::grid::{BitGrid, Side};
use crate::recipe::{LADDER, PLATFORM};
use crate::tiles::LayerTile;
use crate::tiles::painting::commonest;

pub(super) struct FootholdTiles {
    /// The way that the line runs.
    along: Side,
    /// By whether the line goes on before the cell, and after it.
    tiles: BTreeMap<[bool; 2], LayerTile>,
}

impl FootholdTiles {
    /// `None` for any other feature, and for one with no tiles.
    pub(super) fn learn(level: &ExampleLevel, name: &str, cells: &BitGrid) -> Option<Self> {
        let along = match name {
            PLATFORM => Side::Right,
            LADDER => Side::Down,
            _ => return None,
        };
        let mut seen = BTreeMap::<[bool; 2], Vec<LayerTile>>::new();
        for cell in cells.cells() {
            let stack = level.painting.stack(cell).iter().copied();
            // The tiles behind it are the background.
            if let Some(tile) = stack.max_by_key(|&tile| level.art.facts(tile).is_one_way) {
                let goes_on =
                    [cell - along.step(), cell + along.step()].map(|other| cells.has(other));
                seen.entry(goes_on).or_default().push(tile);
            }
        }
        let usual = |(goes_on, tiles)| Some((goes_on, commonest(tiles)?.0));
        let tiles: BTreeMap<_, _> = seen.into_iter().filter_map(usual).collect();
        (!tiles.is_empty()).then_some(Self { along, tiles })
    }

    /// `alike` is the ring mask of the neighbours that have the feature too.
    pub(super) fn pick(&self, alike: u8) -> Option<LayerTile> {
        let goes_on =
            [self.along.opposite(), self.along].map(|side| alike >> (2 * side as u8) & 1 == 1);
        let stand_ins = [goes_on, [true; 2], [false; 2]];
        let best = stand_ins.iter().find_map(|ends| self.tiles.get(ends));
        best.or(self.tiles.values().next()).copied()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = LayerTile> {
        self.tiles.values().copied()
    }
}
