//! The first step of cutting chambers: floods the floor from its most open places, until the floods meet.
//!
//! The water moves through *squares* of 2x2 cells, which is a quarter of the work. It passes from one
//! to the next only where their floor meets, so each basin is connected.

use std::collections::VecDeque;

use super::Basin;
use crate::foundation::Seed;
use crate::grid::{BitGrid, Cell, Grid, Rect, Run, Runs};

/// Floor further than this from any rock counts as equally open.
const MAX_CLEARANCE: usize = 6;
/// The side, in squares, of the blocks that each start at most one flood.
const BLOCK: i32 = 5;
/// A large map floods in bands of so many squares, each of which fits the processor's cache.
/// Frozen: the order of flooding shapes the chambers of released maps.
const BAND: usize = 1 << 16;

/// The bits of a dry square: the clearance of its most open cell, then whether each of the four steps
/// can lead into it. A flooded square has none of these, and its basin above them.
const CLEARANCE: u32 = 0b111;
const ENTERED_BY: [u32; 4] = [8, 16, 32, 64];
const BASIN_SHIFT: u32 = 8;

/// The floor, labelled by basin, and the basins with their areas still at 0.
pub(super) fn flood(floor: &BitGrid, seed: Seed) -> (Runs, Vec<Basin>) {
    // Two cells of a square may touch by a corner alone. The lower one then is a basin of its own.
    let corner_cells = corner_cells(floor);
    let floor = floor.without(&corner_cells);
    let mut flood = Flood::new(&floor);
    basin_starts(&flood.squares, seed)
        .into_iter()
        .for_each(|index| flood.start_basin(index));
    flood.spread();

    let runs = Runs::from_rows(floor.size().y, 2 * floor.span_count(), |y, runs| {
        let row = flood.squares.index_of(Cell::new(0, y / 2));
        for xs in floor.spans(y) {
            let squares = row + xs.start as usize / 2..=row + (xs.end as usize - 1) / 2;
            // A region that no block happened to sample.
            if flood.squares.values()[*squares.start()] & CLEARANCE > 0 {
                flood.start_basin(*squares.start());
                flood.spread();
            }
            let mut x = xs.start & !1;
            for same in flood.squares.values()[squares].chunk_by(u32::eq) {
                let end = x + 2 * same.len() as i32;
                runs.push(Run::new(
                    y,
                    x.max(xs.start),
                    end.min(xs.end),
                    same[0] >> BASIN_SHIFT,
                ));
                x = end;
            }
        }
    });
    let corner_cells = Runs::of(&corner_cells);
    let mut basins = flood.basins;
    let first_corner = basins.len() as u32;
    basins.extend(corner_cells.all().iter().map(|run| Basin {
        center: run.rect().min,
        clearance: 0,
        area: 0,
    }));
    (runs.merged(corner_cells, first_corner), basins)
}

fn corner_cells(floor: &BitGrid) -> BitGrid {
    let mut corner_cells = BitGrid::new(floor.size());
    for square in floor
        .halved(|[nw, ne, sw, se]| (nw ^ ne) & (sw ^ se) & (nw ^ sw))
        .cells()
    {
        corner_cells.fill(Rect::new(square * 2 + Cell::new(0, 1), Cell::new(2, 1)));
    }
    corner_cells.shared_with(floor)
}

/// For each block, the peak of openness above the best of a few random squares.
fn basin_starts(squares: &Grid<u32>, seed: Seed) -> Vec<usize> {
    let mut rng = seed.rng();
    let height = |index: usize| {
        squares
            .values()
            .get(index)
            .map_or(0, |square| square & CLEARANCE)
    };
    let strides = squares.ring_strides();
    let blocks = Rect::of_size(Cell::new(
        squares.size().x / BLOCK + 1,
        squares.size().y / BLOCK + 1,
    ));
    let peak = |block: Cell| {
        let area = Rect::new(block * BLOCK, Cell::splat(BLOCK));
        let samples = (0..3).map(|_| squares.index_of(squares.bounds().clamp(rng.cell_in(area))));
        let best = samples
            .max_by_key(|&index| height(index))
            .filter(|&index| height(index) > 0);
        let climb = |&at: &usize| {
            strides
                .iter()
                .map(|&to| at.wrapping_add(to))
                .find(|&to| height(to) > height(at))
        };
        std::iter::successors(best, climb).last()
    };
    blocks.cells().filter_map(peak).collect()
}

struct Flood {
    /// The cells with a clearance of at least 1, at least 2, and so on.
    cores: Vec<BitGrid>,
    squares: Grid<u32>,
    /// The squares at the water's edge, by band and clearance.
    fronts: Vec<[VecDeque<u32>; MAX_CLEARANCE + 1]>,
    basins: Vec<Basin>,
}

impl Flood {
    fn new(floor: &BitGrid) -> Self {
        // Peeling by sides and by corners in turn is nearly round.
        let mut cores = vec![floor.clone()];
        for level in 1..MAX_CLEARANCE {
            let core = &cores[level - 1];
            cores.push(match level % 2 {
                1 => core.map(|cells| {
                    cells.own & cells.ring[0] & cells.ring[2] & cells.ring[4] & cells.ring[6]
                }),
                _ => core.map(|cells| cells.ring.iter().fold(cells.own, |all, word| all & word)),
            });
        }
        let levels: Vec<BitGrid> = cores
            .iter()
            .map(|core| core.halved(|[nw, ne, sw, se]| nw | ne | sw | se))
            .collect();
        let ways_in = [
            floor
                .map(|cells| cells.own & cells.ring[4])
                .halved(|[_, _, sw, se]| sw | se),
            floor
                .map(|cells| cells.own & cells.ring[6])
                .halved(|[nw, _, sw, _]| nw | sw),
            floor
                .map(|cells| cells.own & cells.ring[0])
                .halved(|[nw, ne, _, _]| nw | ne),
            floor
                .map(|cells| cells.own & cells.ring[2])
                .halved(|[_, ne, _, se]| ne | se),
        ];
        let mut bytes = Grid::new(levels[0].size(), 0);
        levels
            .iter()
            .for_each(|level| level.add_to_bytes(bytes.values_mut(), 1));
        ways_in
            .iter()
            .zip(ENTERED_BY)
            .for_each(|(way, bit)| way.add_to_bytes(bytes.values_mut(), bit as u8));
        let fronts = vec![Default::default(); bytes.values().len().div_ceil(BAND)];
        Self {
            cores,
            squares: bytes.converted(u32::from),
            fronts,
            basins: Vec::new(),
        }
    }

    /// Starts a basin in the square, if it is dry.
    fn start_basin(&mut self, index: usize) {
        let clearance = (self.squares.values()[index] & CLEARANCE) as usize;
        if clearance > 0 {
            let square = Rect::new(self.squares.cell_at(index) * 2, Cell::splat(2));
            let center = square
                .cells()
                .find(|&cell| self.cores[clearance - 1].has(cell))
                .unwrap_or(square.min);
            self.squares.values_mut()[index] = (self.basins.len() as u32) << BASIN_SHIFT;
            self.basins.push(Basin {
                center,
                clearance: clearance as u8,
                area: 0,
            });
            self.fronts[index / BAND][clearance].push_back(index as u32);
        }
    }

    fn spread(&mut self) {
        while self.fronts.iter().flatten().any(|front| !front.is_empty()) {
            // Each band stays a level behind the one below it, so that water from there still arrives in time.
            for leader in 0..self.fronts.len() + MAX_CLEARANCE - 1 {
                for lag in 0..MAX_CLEARANCE {
                    if let Some(band) = leader
                        .checked_sub(lag)
                        .filter(|&band| band < self.fronts.len())
                    {
                        self.spread_in(band, MAX_CLEARANCE - lag);
                    }
                }
            }
        }
    }

    /// Floods the band's squares that have a clearance of `lowest` or more, the most open first.
    fn spread_in(&mut self, band: usize, lowest: usize) {
        let strides = self.squares.side_strides();
        let squares = self.squares.values_mut();
        let mut level = MAX_CLEARANCE;
        while level >= lowest {
            let Some(index) = self.fronts[band][level]
                .pop_front()
                .map(|index| index as usize)
            else {
                level -= 1;
                continue;
            };
            // Gathering the four tests into one number spares the processor four guesses that it would get wrong.
            // A step off one end of a row meets a square with no way in from that side.
            let way_in = |side: usize| {
                squares
                    .get(index.wrapping_add(strides[side]))
                    .map_or(0, |next| next & ENTERED_BY[side])
            };
            let mut ways = (way_in(0) | way_in(1) | way_in(2) | way_in(3)) / ENTERED_BY[0];
            let water = squares[index];
            while ways != 0 {
                let next = index.wrapping_add(strides[ways.trailing_zeros() as usize % 4]);
                let clearance = (std::mem::replace(&mut squares[next], water) & CLEARANCE) as usize;
                self.fronts[next / BAND][clearance].push_back(next as u32);
                level = level.max(clearance);
                ways &= ways - 1;
            }
        }
    }
}
