use petgraph::unionfind::UnionFind;

use super::{BitGrid, Cell, Rect};

/// An unbroken stretch of one row, whose cells share a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    y: u16,
    from: u16,
    to: u16,
    pub label: u32,
}

impl Run {
    pub(crate) fn new(y: i32, from: i32, to: i32, label: u32) -> Self {
        Self { y: y as u16, from: from as u16, to: to as u16, label }
    }

    pub(crate) fn rect(self) -> Rect {
        Rect::new(Cell::new(self.from.into(), self.y.into()), Cell::new(self.len() as i32, 1))
    }

    pub(crate) fn len(self) -> u32 {
        (self.to - self.from).into()
    }
}

/// Labelled cells, stored as runs in reading order. Passes over them cost per run, not per cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Runs {
    runs: Vec<Run>,
    /// Where each row starts in `runs`, and then where the last one ends.
    row_starts: Vec<u32>,
}

impl Runs {
    /// `push_row` appends the runs of one row, from the left.
    pub(crate) fn from_rows(height: i32, mut push_row: impl FnMut(i32, &mut Vec<Run>)) -> Self {
        let (mut runs, mut row_starts) = (Vec::new(), vec![0]);
        for y in 0..height {
            push_row(y, &mut runs);
            row_starts.push(runs.len() as u32);
        }
        Self { runs, row_starts }
    }

    /// The runs of several sets that share no cell.
    pub(crate) fn merged(parts: &[&Runs], height: i32) -> Self {
        Self::from_rows(height, |y, runs| {
            let start = runs.len();
            parts.iter().for_each(|part| runs.extend_from_slice(part.row(y)));
            runs[start..].sort_by_key(|run| run.from);
        })
    }

    pub(crate) fn all(&self) -> &[Run] {
        &self.runs
    }

    pub(crate) fn row(&self, y: i32) -> &[Run] {
        match self.row_starts.get(y as usize..).unwrap_or_default() {
            &[start, end, ..] => &self.runs[start as usize..end as usize],
            _ => &[],
        }
    }

    pub(crate) fn label_at(&self, cell: Cell) -> Option<u32> {
        let row = self.row(cell.y);
        let run = row.get(row.partition_point(|run| i32::from(run.to) <= cell.x))?;
        (i32::from(run.from) <= cell.x).then_some(run.label)
    }

    /// The cells with `label`, all of which lie in `bounds`.
    pub(crate) fn cells_of(&self, label: u32, bounds: Rect) -> impl Iterator<Item = Cell> {
        let runs = (bounds.min.y..bounds.end.y).flat_map(move |y| {
            let row = self.row(y);
            let first = row.partition_point(|run| i32::from(run.from) < bounds.min.x);
            row[first..].iter().take_while(move |run| i32::from(run.from) < bounds.end.x)
        });
        runs.filter(move |run| run.label == label).flat_map(|run| run.rect().cells())
    }

    /// Changes every label. `None` drops the run, and runs that become alike are joined.
    pub(crate) fn relabeled(&self, new_label: impl Fn(u32) -> Option<u32>) -> Self {
        Self::from_rows(self.height(), |y, runs| {
            for run in self.row(y) {
                let Some(label) = new_label(run.label) else { continue };
                match runs.last_mut() {
                    Some(last) if (last.y, last.to, last.label) == (run.y, run.from, label) => {
                        last.to = run.to
                    }
                    _ => runs.push(Run { label, ..*run }),
                }
            }
        })
    }

    /// The borders between different labels, in the order of their labels.
    pub(crate) fn borders(&self) -> Vec<Border> {
        let mut pieces = Vec::new();
        let mut add = |a: Run, b: Run, length: u32| {
            if a.label != b.label {
                pieces.push(Border::new(a.label, b.label, length));
            }
        };
        for y in 0..self.height() {
            self.row(y)
                .windows(2)
                .filter(|pair| pair[0].to == pair[1].from)
                .for_each(|pair| add(pair[0], pair[1], 1));
            self.for_each_overlap(y, 0, &mut add);
        }
        Border::summed(pieces)
    }

    /// Visits each run of row `y` with each run below it that it overlaps once lengthened by `reach`.
    fn for_each_overlap(&self, y: i32, reach: u16, mut visit: impl FnMut(Run, Run, u32)) {
        let (upper, lower) = (self.row(y), self.row(y + 1));
        let (mut i, mut j) = (0, 0);
        while let (Some(&a), Some(&b)) = (upper.get(i), lower.get(j)) {
            let (from, to) = (a.from.max(b.from), a.to.min(b.to) + reach);
            if from < to {
                visit(a, b, (to - from).into());
            }
            i += usize::from(a.to <= b.to);
            j += usize::from(b.to <= a.to);
        }
    }

    fn height(&self) -> i32 {
        self.row_starts.len() as i32 - 1
    }
}

/// Where the cells of two labels share sides. `a` is the lower label.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Border {
    pub a: u32,
    pub b: u32,
    pub length: u32,
}

impl Border {
    pub(crate) fn new(a: u32, b: u32, length: u32) -> Self {
        Self { a: a.min(b), b: a.max(b), length }
    }

    /// One border for each two different labels.
    pub(crate) fn summed(mut pieces: Vec<Border>) -> Vec<Border> {
        pieces.retain(|piece| piece.a != piece.b);
        pieces.sort_unstable_by_key(|piece| u64::from(piece.a) << 32 | u64::from(piece.b));
        pieces.dedup_by(|piece, kept| {
            let same = (piece.a, piece.b) == (kept.a, kept.b);
            kept.length += if same { piece.length } else { 0 };
            same
        });
        pieces
    }
}

/// The connected parts of a set of cells, numbered in reading order.
pub(crate) struct Regions {
    pub runs: Runs,
    pub areas: Vec<u32>,
}

impl Regions {
    /// Regions under 4-way movement.
    pub(crate) fn of(cells: &BitGrid) -> Self {
        Self::with_reach(cells, 0)
    }

    /// Regions under 8-way movement that may cut corners.
    pub(crate) fn with_diagonals(cells: &BitGrid) -> Self {
        Self::with_reach(cells, 1)
    }

    /// The cells of the regions that `wanted` picks.
    pub(crate) fn to_bits(&self, size: Cell, wanted: impl Fn(u32) -> bool) -> BitGrid {
        let mut bits = BitGrid::new(size);
        self.runs.all().iter().filter(|run| wanted(run.label)).for_each(|run| bits.fill(run.rect()));
        bits
    }

    /// The cells of each region, in reading order.
    pub(crate) fn cells(&self) -> Vec<Vec<Cell>> {
        let mut groups = vec![Vec::new(); self.areas.len()];
        self.runs.all().iter().for_each(|run| groups[run.label as usize].extend(run.rect().cells()));
        groups
    }

    fn with_reach(cells: &BitGrid, reach: u16) -> Self {
        let mut runs = Runs::from_rows(cells.size().y, |y, runs| {
            for xs in cells.spans(y) {
                runs.push(Run::new(y, xs.start, xs.end, runs.len() as u32));
            }
        });
        let mut sets = UnionFind::<u32>::new(runs.runs.len());
        for y in 0..runs.height() {
            runs.for_each_overlap(y, reach, |a, b, _| _ = sets.union(a.label, b.label));
        }
        let mut region_of_root = vec![u32::MAX; runs.runs.len()];
        let mut areas = Vec::new();
        for run in &mut runs.runs {
            let region = &mut region_of_root[sets.find_mut(run.label) as usize];
            if *region == u32::MAX {
                *region = areas.len() as u32;
                areas.push(0);
            }
            run.label = *region;
            areas[*region as usize] += run.len();
        }
        Self { runs, areas }
    }
}
