//! Cuts organic floor into chambers, which the survey counts as rooms.
//!
//! Flooding gives basins whose borders lie in the narrows. They are too many, so some then merge.

mod flood;
mod merge;

use crate::foundation::Seed;
use crate::grid::{BitGrid, BorderTally, Cell, Rect, Runs};

/// Floor with no neighbour to merge with is a corridor if it is smaller than this.
pub(crate) const MIN_CHAMBER_AREA: u32 = 9;

#[derive(Default)]
pub(crate) struct Chambers {
    pub runs: Runs,
    pub centers: Vec<Cell>,
    /// The chambers that touch. A pair may come up several times, and a chamber with itself.
    pub touching: Vec<(u32, u32)>,
    /// The floor that is in no chamber.
    pub leftovers: Vec<Rect>,
}

#[derive(Clone, Copy)]
struct Basin {
    center: Cell,
    clearance: u8,
    area: u32,
}

/// Each of the `pinned` cells that is on `floor` becomes the centre of its chamber. If only a part of the floor
/// is `in_reach` of a body, every centre lies there.
pub(crate) fn cut(
    floor: &BitGrid,
    pinned: &[Cell],
    in_reach: Option<&BitGrid>,
    seed: Seed,
) -> Chambers {
    if floor.is_empty() {
        return Chambers::default();
    }
    let (runs, mut basins) = flood::flood(floor, seed);
    runs.all()
        .iter()
        .for_each(|run| basins[run.label as usize].area += run.len());
    let mut tally = BorderTally::new(basins.len());
    runs.tally_borders(0..runs.height(), &mut tally);
    let merged_into = merge::merge(&mut basins, tally.borders.clone());
    for &cell in pinned {
        if let Some(basin) = runs
            .label_at(cell)
            .map(|label| &mut basins[merged_into[label as usize] as usize])
        {
            *basin = Basin {
                center: cell,
                area: basin.area.max(MIN_CHAMBER_AREA),
                ..*basin
            };
        }
    }
    in_reach.inspect(|in_reach| move_centers_into(in_reach, &mut basins, &runs, &merged_into));

    let least = basins
        .iter()
        .map(|basin| basin.area)
        .max()
        .unwrap_or(0)
        .clamp(1, MIN_CHAMBER_AREA);
    let mut centers = Vec::new();
    let mut number = |basin: &Basin| {
        centers.extend((basin.area >= least).then_some(basin.center));
        (basin.area >= least).then(|| centers.len() as u32 - 1)
    };
    let numbers: Vec<Option<u32>> = basins.iter().map(&mut number).collect();
    let chambers: Vec<Option<u32>> = merged_into
        .iter()
        .map(|&basin| numbers[basin as usize])
        .collect();
    let chamber_of = |label: u32| chambers[label as usize];
    let mut leftovers = Vec::new();
    if chambers.contains(&None) {
        leftovers.extend(
            runs.all()
                .iter()
                .filter(|run| chamber_of(run.label).is_none())
                .map(|run| run.rect()),
        );
    }
    let touching = tally
        .borders
        .iter()
        .filter_map(|border| chamber_of(border.a).zip(chamber_of(border.b)));
    Chambers {
        touching: touching.collect(),
        runs: runs.relabeled(chamber_of),
        centers,
        leftovers,
    }
}

/// Moves each centre to its basin's nearest cell that is `in_reach`. A basin with none becomes no chamber.
fn move_centers_into(in_reach: &BitGrid, basins: &mut [Basin], runs: &Runs, merged_into: &[u32]) {
    let mut nearest: Vec<Option<(i64, Cell)>> = vec![None; basins.len()];
    for run in runs.all() {
        let basin = merged_into[run.label as usize] as usize;
        let cells = run.rect().cells().filter(|&cell| in_reach.has(cell));
        let ranked = cells.map(|cell| (cell.distance_squared(basins[basin].center), cell));
        nearest[basin] = ranked.chain(nearest[basin]).min();
    }
    for (basin, nearest) in basins.iter_mut().zip(nearest) {
        match nearest {
            Some((_, cell)) => basin.center = cell,
            None => basin.area = 0,
        }
    }
}
