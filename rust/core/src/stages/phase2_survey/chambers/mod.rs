//! Cuts organic floor into chambers, which the survey counts as rooms.
//!
//! Flooding divides the floor into *basins*, whose borders lie where the floor is narrow. There are
//! too many basins, so some of them then merge.

mod flood;
mod merge;

use crate::foundation::Seed;
use crate::grid::{BitGrid, BorderTally, Cell, Rect, Runs};

/// Floor with no neighbour to merge with is a corridor if it is smaller than this.
pub(crate) const MIN_CHAMBER_AREA: u32 = 9;

#[derive(Default)]
pub(crate) struct Chambers {
    /// The floor, labelled by chamber.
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
    /// How far from rock the basin's most open cell is.
    clearance: u8,
    /// 0 once the basin has merged into another.
    area: u32,
}

/// Each of the `pinned` cells that is on `floor` becomes the centre of its chamber. If only a part
/// of the floor is `in_reach` of a body, every centre lies in that part.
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
    for run in runs.all() {
        basins[run.label as usize].area += run.len();
    }
    let mut tally = BorderTally::new(basins.len());
    for y in 0..runs.height() {
        runs.tally_borders_in(y, &mut tally);
        // The two rows of a square are in one basin.
        if y % 2 == 1 {
            runs.tally_borders_below(y, &mut tally);
        }
    }
    let merged_into = merge::merge(&mut basins, tally.borders.clone());
    for &cell in pinned {
        if let Some(label) = runs.label_at(cell) {
            let basin = &mut basins[merged_into[label as usize] as usize];
            basin.center = cell;
            // However small the basin is, it must become a chamber.
            basin.area = basin.area.max(MIN_CHAMBER_AREA);
        }
    }
    if let Some(in_reach) = in_reach {
        move_centers_into(in_reach, &mut basins, &runs, &merged_into);
    }

    let (centers, chamber_by_label) = number_chambers(&basins, &merged_into);
    let chamber_of = |label: u32| chamber_by_label[label as usize];
    let mut leftovers = Vec::new();
    if chamber_by_label.contains(&None) {
        for run in runs.all() {
            if chamber_of(run.label).is_none() {
                leftovers.push(run.rect());
            }
        }
    }
    let touching = tally
        .borders
        .iter()
        .filter_map(|border| chamber_of(border.a).zip(chamber_of(border.b)))
        .collect();
    Chambers {
        touching,
        runs: runs.relabeled(chamber_of),
        centers,
        leftovers,
    }
}

/// Makes a chamber of each basin that is large enough, or of the largest ones if none is.
///
/// Returns the chambers' centres, and for each basin of the flood the chamber that it is part of.
fn number_chambers(basins: &[Basin], merged_into: &[u32]) -> (Vec<Cell>, Vec<Option<u32>>) {
    let largest_area = basins.iter().map(|basin| basin.area).max().unwrap_or(0);
    let least_area = largest_area.clamp(1, MIN_CHAMBER_AREA);
    let mut centers = Vec::new();
    let mut numbers = vec![None; basins.len()];
    for (basin, number) in basins.iter().zip(&mut numbers) {
        if basin.area >= least_area {
            *number = Some(centers.len() as u32);
            centers.push(basin.center);
        }
    }
    let chambers = merged_into
        .iter()
        .map(|&basin| numbers[basin as usize])
        .collect();
    (centers, chambers)
}

/// Moves each basin's centre to its nearest cell that is `in_reach`. A basin with no such cell gets
/// an area of 0, so that it does not become a chamber.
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
