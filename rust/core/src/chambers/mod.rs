//! Cuts organic floor into chambers.
//!
//! Flooding gives basins whose borders lie in the narrows. They are too many, so some then merge.

mod flood;
mod merge;

use crate::grid::{BitGrid, Cell, Rect, Runs};
use crate::random::Seed;

/// Floor with no neighbour to merge with is a corridor if it is smaller than this.
pub(crate) const TINY: u32 = 9;

#[derive(Default)]
pub(crate) struct Chambers {
    pub runs: Runs,
    pub centers: Vec<Cell>,
    /// The floor that is in no chamber.
    pub leftovers: Vec<Rect>,
}

#[derive(Clone, Copy)]
struct Basin {
    center: Cell,
    clearance: u8,
    area: u32,
}

/// Each of the `pinned` cells that is on `floor` becomes the centre of its chamber.
pub(crate) fn cut(floor: &BitGrid, pinned: &[Cell], seed: Seed) -> Chambers {
    if floor.is_empty() {
        return Chambers::default();
    }
    let (runs, mut basins) = flood::flood(floor, seed);
    runs.all().iter().for_each(|run| basins[run.label as usize].area += run.len());
    let merged_into = merge::merge(&mut basins, &runs);
    for &cell in pinned {
        if let Some(basin) =
            runs.label_at(cell).map(|label| &mut basins[merged_into[label as usize] as usize])
        {
            *basin = Basin { center: cell, area: basin.area.max(TINY), ..*basin };
        }
    }

    let least = basins.iter().map(|basin| basin.area).max().unwrap_or(0).min(TINY);
    let mut centers = Vec::new();
    let mut number = |basin: &Basin| {
        centers.extend((basin.area >= least).then_some(basin.center));
        (basin.area >= least).then(|| centers.len() as u32 - 1)
    };
    let numbers: Vec<Option<u32>> = basins.iter().map(&mut number).collect();
    let chamber_of = |label: u32| numbers[merged_into[label as usize] as usize];
    let leftovers =
        runs.all().iter().filter(|run| chamber_of(run.label).is_none()).map(|run| run.rect()).collect();
    Chambers { runs: runs.relabeled(chamber_of), centers, leftovers }
}
