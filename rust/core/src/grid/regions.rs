//! The connected parts of a set of cells, numbered in reading order. They tell the stages what is
//! joined to what.

use super::{BitGrid, Cell, Grid, Run, Runs};

pub(crate) struct Regions {
    /// Labelled by region.
    pub runs: Runs,
    /// The number of cells in each region.
    pub areas: Vec<u32>,
}

impl Regions {
    /// The groups of cells that share sides. For where a body can get to, see
    /// `connected_parts` in `search`.
    pub(crate) fn of(cells: &BitGrid) -> Self {
        Self::with_reach(cells, 0)
    }

    /// One region for each label. The labels may be any numbers below `count`.
    pub(crate) fn from_labels(labels: &Grid<Option<u32>>, count: usize) -> Self {
        let mut regions = vec![None; count];
        let mut areas = Vec::new();
        let runs = Runs::from_rows(labels.size().y, 0, |y, runs| {
            for x in 0..labels.size().x {
                let Some(label) = labels[Cell::new(x, y)] else {
                    continue;
                };
                let region = *regions[label as usize].get_or_insert_with(|| {
                    areas.push(0);
                    areas.len() as u32 - 1
                });
                areas[region as usize] += 1;
                runs.push(Run::new(y, x, x + 1, region));
            }
        });
        // Relabelling joins the single cells into whole runs.
        Self {
            runs: runs.relabeled(Some),
            areas,
        }
    }

    /// The groups of cells that share sides or corners.
    pub(crate) fn with_diagonals(cells: &BitGrid) -> Self {
        Self::with_reach(cells, 1)
    }

    /// The cells of the regions that `wanted` picks.
    pub(crate) fn to_bits(&self, size: Cell, wanted: impl Fn(u32) -> bool) -> BitGrid {
        let mut bits = BitGrid::new(size);
        for &run in self.runs.all() {
            if wanted(run.label) {
                bits.fill_run(run);
            }
        }
        bits
    }

    /// The cells of the region that has `cell`, if any has.
    pub(crate) fn around(&self, cell: Cell, size: Cell) -> BitGrid {
        let own = self.runs.label_at(cell);
        self.to_bits(size, |region| Some(region) == own)
    }

    /// The cells of the region with the most cells. Of several such regions, the last is taken.
    pub(crate) fn largest(&self, size: Cell) -> BitGrid {
        let largest = (0..self.areas.len()).max_by_key(|&region| self.areas[region]);
        self.to_bits(size, |region| Some(region as usize) == largest)
    }

    /// The cells of each region, in reading order.
    pub(crate) fn cells(&self) -> Vec<Vec<Cell>> {
        let mut groups = vec![Vec::new(); self.areas.len()];
        for run in self.runs.all() {
            groups[run.label as usize].extend(run.rect().cells());
        }
        groups
    }

    /// `reach` is 1 if runs that touch by a corner are joined, and otherwise 0.
    fn with_reach(cells: &BitGrid, reach: i32) -> Self {
        let mut runs = Runs::of(cells);
        // A union-find whose parents always come earlier, so that one pass in order numbers the
        // regions.
        let mut parents: Vec<u32> = (0..runs.runs.len() as u32).collect();
        for y in 0..runs.height() {
            runs.for_each_overlap(y, |a, b, overlap| {
                if overlap + reach > 0 {
                    let a = root(&mut parents, a.label);
                    let b = root(&mut parents, b.label);
                    parents[a.max(b) as usize] = a.min(b);
                }
            });
        }
        let mut areas = Vec::new();
        for (index, parent) in parents.into_iter().enumerate() {
            let label = if parent as usize == index {
                areas.push(0);
                areas.len() as u32 - 1
            } else {
                runs.runs[parent as usize].label
            };
            runs.runs[index].label = label;
            areas[label as usize] += runs.runs[index].len();
        }
        Self { runs, areas }
    }
}

/// The root of the node's tree. Shortens the path to it on the way.
fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}
