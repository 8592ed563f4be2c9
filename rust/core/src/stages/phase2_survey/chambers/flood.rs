//! The first step of cutting chambers: floods the floor from its most open places, until the floods
//! meet. A cell's *clearance* is its distance from rock.
//!
//! The water moves through *squares* of 2x2 cells, which is a quarter of the work. It passes from
//! one square to the next only where their floor meets, so each basin is connected.

use std::collections::VecDeque;

use super::Basin;
use crate::foundation::Seed;
use crate::grid::{BitGrid, Cell, Grid, Rect, Runs};

/// Floor further than this from any rock counts as equally open.
const MAX_CLEARANCE: usize = 6;
/// The side, in squares, of the blocks that each start at most one flood.
const BLOCK: i32 = 5;
/// A large map floods in bands of this many squares, each of which fits the processor's cache.
/// Frozen: the order of flooding shapes the chambers of released maps.
const BAND: usize = 1 << 16;

// Each square is one `u32`, which is 0 for rock.
/// In a dry square, the bits that hold the clearance of its most open cell.
const CLEARANCE: u32 = 0b111;
/// In a dry square, the bits that tell whether a step up, right, down or left can lead into it.
const ENTERED_BY: [u32; 4] = [8, 16, 32, 64];
/// A flooded square has none of those bits. It holds its basin's index, shifted left by this.
const BASIN_SHIFT: u32 = 8;

/// The floor, labelled by basin, and the basins with their areas still at 0.
pub(super) fn flood(floor: &BitGrid, seed: Seed) -> (Runs, Vec<Basin>) {
    // The water must not join two cells that touch only by a corner. So the lower one is kept out
    // of the flood, and becomes a basin of its own.
    let corner_cells = corner_cells(floor);
    let flooded = floor.without(&corner_cells);
    let mut flood = Flood::new(&flooded);
    for index in basin_starts(&flood.squares, seed) {
        flood.start_basin(index);
    }
    flood.spread();
    flood.fill_dry_regions(&flooded);

    let Flood {
        squares,
        mut basins,
        ..
    } = flood;
    let corners = Runs::of(&corner_cells);
    let first_corner = basins.len() as u32;
    basins.extend(corners.all().iter().map(|run| Basin {
        center: run.rect().min,
        clearance: 0,
        area: 0,
    }));
    let basin_at = |cell: Cell| {
        if corner_cells.has(cell)
            && let Some(corner) = corners.label_at(cell)
        {
            first_corner + corner
        } else {
            squares[Cell::new(cell.x >> 1, cell.y >> 1)] >> BASIN_SHIFT
        }
    };
    let mut cuts = changes_of_basin(&squares, floor.size());
    cuts.add(&corner_cells);
    cuts.add(&corner_cells.moved_right());
    (Runs::cut(floor, &cuts, basin_at), basins)
}

/// The left cells of the squares that differ from the square on their left.
fn changes_of_basin(squares: &Grid<u32>, size: Cell) -> BitGrid {
    let values = squares.values();
    let mut changes = vec![0; values.len()];
    for (change, [left, own]) in changes[1..].iter_mut().zip(values.array_windows()) {
        *change = u8::from(left != own);
    }
    BitGrid::from_bytes(squares.size(), &changes, 0).left_halves(size)
}

/// The lower cell of each square whose floor is two cells on a diagonal.
fn corner_cells(floor: &BitGrid) -> BitGrid {
    let diagonal_squares = floor.halved(|[nw, ne, sw, se]| (nw ^ ne) & (sw ^ se) & (nw ^ sw));
    let mut lower_halves = BitGrid::new(floor.size());
    for square in diagonal_squares.cells() {
        lower_halves.fill(Rect::new(square * 2 + Cell::new(0, 1), Cell::new(2, 1)));
    }
    lower_halves.shared_with(floor)
}

/// The squares where floods start. For each block, it takes the most open of three random squares,
/// and from there climbs to ever more open squares, as far as that goes.
fn basin_starts(squares: &Grid<u32>, seed: Seed) -> Vec<usize> {
    let mut rng = seed.rng();
    let clearance_at = |index: usize| {
        let square = squares.values().get(index);
        square.map_or(0, |square| square & CLEARANCE)
    };
    let strides = squares.ring_strides();
    let more_open_neighbor = |index: usize| {
        strides
            .iter()
            .map(|&stride| index.wrapping_add(stride))
            .find(|&neighbor| clearance_at(neighbor) > clearance_at(index))
    };
    let blocks = Rect::of_size(Cell::new(
        squares.size().x / BLOCK + 1,
        squares.size().y / BLOCK + 1,
    ));
    let mut starts = Vec::new();
    for block in blocks.cells() {
        let area = Rect::new(block * BLOCK, Cell::splat(BLOCK));
        let samples = (0..3).map(|_| squares.index_of(squares.bounds().clamp(rng.cell_in(area))));
        if let Some(mut peak) = samples.max_by_key(|&index| clearance_at(index))
            && clearance_at(peak) > 0
        {
            while let Some(neighbor) = more_open_neighbor(peak) {
                peak = neighbor;
            }
            starts.push(peak);
        }
    }
    starts
}

/// The cells with a clearance of at least 1, at least 2, and so on.
fn cores_of(floor: &BitGrid) -> Vec<BitGrid> {
    let mut cores = vec![floor.clone()];
    for level in 1..MAX_CLEARANCE {
        // Each core is the last one without its rim. Taking the rim by four neighbours and by eight
        // in turn gives a distance that is nearly round.
        let last = &cores[level - 1];
        let core = if level % 2 == 1 {
            last.map(|cells| {
                let [above, _, right, _, below, _, left, _] = cells.ring;
                cells.own & above & right & below & left
            })
        } else {
            last.map(|cells| cells.ring.iter().fold(cells.own, |all, word| all & word))
        };
        cores.push(core);
    }
    cores
}

/// The squares that can be entered by a step up, right, down and left.
fn ways_in(floor: &BitGrid) -> [BitGrid; 4] {
    // Indices into a cell's ring of neighbours.
    const ABOVE: usize = 0;
    const RIGHT: usize = 2;
    const BELOW: usize = 4;
    const LEFT: usize = 6;
    let from_below = floor
        .map(|cells| cells.own & cells.ring[BELOW])
        .halved(|[_, _, sw, se]| sw | se);
    let from_left = floor
        .map(|cells| cells.own & cells.ring[LEFT])
        .halved(|[nw, _, sw, _]| nw | sw);
    let from_above = floor
        .map(|cells| cells.own & cells.ring[ABOVE])
        .halved(|[nw, ne, _, _]| nw | ne);
    let from_right = floor
        .map(|cells| cells.own & cells.ring[RIGHT])
        .halved(|[_, ne, _, se]| ne | se);
    [from_below, from_left, from_above, from_right]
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
        let cores = cores_of(floor);
        let levels: Vec<BitGrid> = cores
            .iter()
            .map(|core| core.halved(|[nw, ne, sw, se]| nw | ne | sw | se))
            .collect();
        let mut bytes = Grid::new(levels[0].size(), 0);
        // A square's clearance is the number of cores that it has a cell of.
        for level in &levels {
            level.add_to_bytes(bytes.values_mut(), 1);
        }
        for (squares, bit) in ways_in(floor).iter().zip(ENTERED_BY) {
            squares.add_to_bytes(bytes.values_mut(), bit as u8);
        }
        let fronts = vec![Default::default(); bytes.values().len().div_ceil(BAND)];
        Self {
            cores,
            squares: bytes.converted(u32::from),
            fronts,
            basins: Vec::new(),
        }
    }

    /// Floods each region that no block has started a flood in.
    fn fill_dry_regions(&mut self, floor: &BitGrid) {
        let width = self.squares.size().x as usize;
        for y in 0..floor.size().y {
            let row_start = self.squares.index_of(Cell::new(0, y / 2));
            let row = &self.squares.values()[row_start..row_start + width];
            if row.iter().fold(0, |all, square| all | square) & CLEARANCE == 0 {
                continue;
            }
            for span in floor.spans(y) {
                let first_square = row_start + span.start as usize / 2;
                if self.squares.values()[first_square] & CLEARANCE > 0 {
                    self.start_basin(first_square);
                    self.spread();
                }
            }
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

    /// Floods all that the water can get to.
    fn spread(&mut self) {
        while self.fronts.iter().flatten().any(|front| !front.is_empty()) {
            // Each band stays one level of clearance behind the band before it, so that water from
            // that band still arrives in time.
            for leader in 0..self.fronts.len() + MAX_CLEARANCE - 1 {
                for lag in 0..MAX_CLEARANCE {
                    if let Some(band) = leader.checked_sub(lag)
                        && band < self.fronts.len()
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
            let Some(index) = self.fronts[band][level].pop_front() else {
                level -= 1;
                continue;
            };
            let index = index as usize;
            // A step off one end of a row needs no check. It meets a square at the other end, which
            // has no way in from that side.
            let way_in = |side: usize| {
                squares
                    .get(index.wrapping_add(strides[side]))
                    .map_or(0, |next| next & ENTERED_BY[side])
            };
            // One bit for each side that leads to a dry square. Four `if`s would be slower, since
            // the processor cannot predict them.
            let mut open_sides = (way_in(0) | way_in(1) | way_in(2) | way_in(3)) / ENTERED_BY[0];
            let water = squares[index];
            while open_sides != 0 {
                let side = open_sides.trailing_zeros() as usize % 4;
                let next = index.wrapping_add(strides[side]);
                let clearance = (squares[next] & CLEARANCE) as usize;
                squares[next] = water;
                self.fronts[next / BAND][clearance].push_back(next as u32);
                level = level.max(clearance);
                // Clears the lowest bit.
                open_sides &= open_sides - 1;
            }
        }
    }
}
