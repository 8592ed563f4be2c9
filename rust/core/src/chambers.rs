//! Cuts organic floor into chambers.
//!
//! Floods spread from the most open cells to the least open, so they meet in the narrows. That gives
//! too many basins, and those that are small or wide open to each other then merge.

use std::cmp::Reverse;
use std::collections::VecDeque;

use crate::grid::{BitGrid, Border, Cell, Grid, Rect, Run, Runs};
use crate::random::Seed;

/// Floor further than this from any rock counts as equally open.
const MAX_CLEARANCE: usize = 6;
/// The side of the blocks that each start at most one flood.
const BLOCK: i32 = 9;
/// A smaller chamber merges with a neighbour, however narrow the way between them.
const SMALL: u32 = 45;
/// Chambers do not merge into one larger than this, however open they are.
const LARGE: u32 = 420;
/// Floor with no neighbour to merge with is a corridor if it is smaller than this.
const TINY: u32 = 9;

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
    if floor.count() == 0 {
        return Chambers::default();
    }
    let (runs, mut basins) = flood(floor, seed);
    runs.all().iter().for_each(|run| basins[run.label as usize].area += run.len());
    let merged_into = merge(&mut basins, runs.borders());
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

/// Each cell's distance from the rock, up to [`MAX_CLEARANCE`].
fn clearances(floor: &BitGrid) -> Grid<u8> {
    let mut clearance = Grid::new(floor.size(), 0);
    let mut core = floor.clone();
    for level in 0..MAX_CLEARANCE {
        core.add_to_bytes(clearance.values_mut(), 1);
        // Peeling by sides and by corners in turn is nearly round.
        core = core
            .map(|cells| cells.ring.iter().step_by(2 - level % 2).fold(cells.own, |all, word| all & word));
    }
    clearance
}

fn flood(floor: &BitGrid, seed: Seed) -> (Runs, Vec<Basin>) {
    // A frame of rock spares the inner loop its edge tests.
    let frame = Cell::splat(1);
    let dry = clearances(&floor.cropped(floor.bounds().grown(1)));
    let mut flood =
        Flood { labels: vec![0; dry.values().len()], dry, fronts: Default::default(), basins: Vec::new() };
    let springs = springs(&flood.dry, seed);
    springs.into_iter().for_each(|index| flood.spring(index));
    flood.spread();

    let runs = Runs::from_rows(floor.size().y, |y, runs| {
        for xs in floor.spans(y) {
            let first = flood.dry.index_of(Cell::new(xs.start, y) + frame);
            // A region that no block happened to sample.
            if flood.dry.values()[first] > 0 {
                flood.spring(first);
                flood.spread();
            }
            let mut x = xs.start;
            for same in flood.labels[first..][..xs.len()].chunk_by(u32::eq) {
                runs.push(Run::new(y, x, x + same.len() as i32, same[0]));
                x += same.len() as i32;
            }
        }
    });
    (runs, flood.basins.into_iter().map(|basin| Basin { center: basin.center - frame, ..basin }).collect())
}

/// For each block, the peak of openness above the best of a few random cells.
fn springs(clearance: &Grid<u8>, seed: Seed) -> Vec<usize> {
    let mut rng = seed.rng();
    let (heights, strides) = (clearance.values(), clearance.ring_strides());
    let blocks = Rect::of_size(Cell::new(clearance.size().x / BLOCK + 1, clearance.size().y / BLOCK + 1));
    let peak = |block: Cell| {
        let area = Rect::new(block * BLOCK, Cell::splat(BLOCK));
        let samples = [(); 4].map(|()| clearance.index_of(clearance.bounds().clamp(rng.cell_in(area))));
        let best =
            samples.into_iter().max_by_key(|&index| heights[index]).filter(|&index| heights[index] > 0);
        let climb =
            |&at: &usize| strides.iter().map(|&to| at.wrapping_add(to)).find(|&to| heights[to] > heights[at]);
        std::iter::successors(best, climb).last()
    };
    blocks.cells().filter_map(peak).collect()
}

struct Flood {
    /// The clearance of each cell that no flood has reached, and 0 elsewhere.
    dry: Grid<u8>,
    labels: Vec<u32>,
    /// The cells at the water's edge, by clearance.
    fronts: [VecDeque<u32>; MAX_CLEARANCE + 1],
    basins: Vec<Basin>,
}

impl Flood {
    fn spring(&mut self, index: usize) {
        let clearance = std::mem::take(&mut self.dry.values_mut()[index]);
        if clearance > 0 {
            self.labels[index] = self.basins.len() as u32;
            self.basins.push(Basin { center: self.dry.cell_at(index), clearance, area: 0 });
            self.fronts[clearance as usize].push_back(index as u32);
        }
    }

    fn spread(&mut self) {
        let strides = self.dry.side_strides();
        let dry = self.dry.values_mut();
        let mut level = MAX_CLEARANCE;
        while level > 0 {
            let Some(index) = self.fronts[level].pop_front() else {
                level -= 1;
                continue;
            };
            let label = self.labels[index as usize];
            for next in strides.map(|stride| (index as usize).wrapping_add(stride)) {
                let clearance = usize::from(dry[next]);
                if clearance > 0 {
                    dry[next] = 0;
                    self.labels[next] = label;
                    self.fronts[clearance].push_back(next as u32);
                    level = level.max(clearance);
                }
            }
        }
    }
}

/// Merges basins in rounds, the most open borders first. Returns the basin that each ended up in.
fn merge(basins: &mut [Basin], mut borders: Vec<Border>) -> Vec<u32> {
    let mut merged_into: Vec<u32> = (0..basins.len() as u32).collect();
    loop {
        let openness = |border: &Border| {
            let (a, b) = (basins[border.a as usize].area, basins[border.b as usize].area);
            // The border's length against the width of the smaller basin, both squared.
            let openness = u64::from(border.length).pow(2) * 100 / u64::from(a.min(b));
            (a.min(b) < SMALL || openness >= 40 && a + b <= LARGE).then_some((
                Reverse(openness),
                border.a,
                border.b,
            ))
        };
        let mut due: Vec<_> = borders.iter().filter_map(openness).collect();
        if due.is_empty() {
            break;
        }
        due.sort_unstable();
        // A basin that has grown waits for the next round, when its borders are measured anew.
        let mut changed = vec![false; basins.len()];
        for (_, a, b) in due {
            let (a, b) = (a as usize, b as usize);
            if !changed[a] && !changed[b] {
                (changed[a], changed[b]) = (true, true);
                let higher = if basins[b].clearance > basins[a].clearance { basins[b] } else { basins[a] };
                basins[a] = Basin { area: basins[a].area + std::mem::take(&mut basins[b].area), ..higher };
                merged_into[b] = a as u32;
            }
        }
        let renamed =
            |old: &Border| Border::new(merged_into[old.a as usize], merged_into[old.b as usize], old.length);
        borders = Border::summed(borders.iter().map(renamed).collect());
    }
    // A basin always merges into an earlier one, whose own fate is settled by the time it is looked up.
    for basin in 0..merged_into.len() {
        merged_into[basin] = merged_into[merged_into[basin] as usize];
    }
    merged_into
}
