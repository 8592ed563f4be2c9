//! Labelled cells as runs in reading order, for regions and rooms. The time of a pass over them
//! depends on the number of runs, not of cells.

use super::{BitGrid, BorderTally, Cell, Rect, Run};
use std::hint::select_unpredictable;

#[derive(Clone, Debug, Default)]
pub(crate) struct Runs {
    pub(super) runs: Vec<Run>,
    /// Where each row starts in `runs`, and then where the last one ends.
    row_starts: Vec<u32>,
}

impl Runs {
    /// `push_row` appends the runs of one row, from the left. About `expected` runs will come.
    pub(crate) fn from_rows(
        height: i32,
        expected: usize,
        mut push_row: impl FnMut(i32, &mut Vec<Run>),
    ) -> Self {
        let mut runs = Vec::with_capacity(expected);
        let mut row_starts = vec![0; height as usize + 1];
        for y in 0..height {
            push_row(y, &mut runs);
            row_starts[y as usize + 1] = runs.len() as u32;
        }
        Self { runs, row_starts }
    }

    /// The runs of a set, each labelled with its own index.
    pub(crate) fn of(cells: &BitGrid) -> Self {
        Self::from_rows(cells.size().y, cells.span_count(), |y, runs| {
            for xs in cells.spans(y) {
                runs.push(Run::new(y, xs.start, xs.end, runs.len() as u32));
            }
        })
    }

    /// The runs of a set, cut on the left of each cell of `cuts`. Each gets the label of its first
    /// cell.
    pub(crate) fn cut(cells: &BitGrid, cuts: &BitGrid, label_at: impl Fn(Cell) -> u32) -> Self {
        let joined = cells.shared_with(&cells.moved_right()).without(cuts);
        let firsts = cells.without(&joined);
        let lasts = cells.without(&joined.moved_left());
        Self::from_rows(cells.size().y, firsts.count() as usize, |y, runs| {
            let begin = runs.len();
            firsts.for_each_in_row(y, |x| {
                runs.push(Run::new(y, x, x, label_at(Cell::new(x, y))))
            });
            let mut next = begin;
            lasts.for_each_in_row(y, |x| {
                runs[next].to = x as u16 + 1;
                next += 1;
            });
        })
    }

    /// Adds the runs of a set that shares no cell with this one, with `offset` added to their
    /// labels.
    pub(crate) fn merged(self, mut other: Runs, offset: u32) -> Self {
        if other.runs.is_empty() {
            return self;
        }
        for run in &mut other.runs {
            run.label += offset;
        }
        if self.runs.is_empty() {
            return other;
        }
        let count = self.runs.len() + other.runs.len();
        Self::from_rows(other.height(), count, |y, runs| {
            let mut own = self.row(y).iter().peekable();
            for &run in other.row(y) {
                while let Some(&earlier) = own.next_if(|own| own.from < run.from) {
                    runs.push(earlier);
                }
                runs.push(run);
            }
            runs.extend(own);
        })
    }

    /// Labels each run with the index of its rectangle. Every run must lie in exactly one.
    pub(crate) fn label_by(&mut self, rects: impl Iterator<Item = Rect>) {
        let mut rects: Vec<(u32, Rect)> = (0..).zip(rects).collect();
        rects.sort_unstable_by_key(|(_, rect)| rect.min);
        // A sweep down the rows, with the rectangles that cross the row in order from the left.
        let mut waiting = rects.into_iter().peekable();
        let mut crossing = Vec::<(u32, Rect)>::new();
        for (y, row) in (0..).zip(self.row_starts.windows(2)) {
            crossing.retain(|(_, rect)| rect.end.y > y);
            while let Some((label, new)) = waiting.next_if(|(_, rect)| rect.min.y == y) {
                let place = crossing.partition_point(|(_, rect)| rect.min.x < new.min.x);
                crossing.insert(place, (label, new));
            }
            let mut index = 0;
            for run in &mut self.runs[row[0] as usize..row[1] as usize] {
                while crossing[index].1.end.x <= run.from.into() {
                    index += 1;
                }
                run.label = crossing[index].0;
            }
        }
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

    /// The runs with `label`, all of which lie in `bounds`.
    pub(crate) fn labelled(&self, label: u32, bounds: Rect) -> impl Iterator<Item = Rect> {
        let runs = (bounds.min.y..bounds.end.y).flat_map(move |y| {
            let row = self.row(y);
            let first = row.partition_point(|run| i32::from(run.from) < bounds.min.x);
            row[first..]
                .iter()
                .take_while(move |run| i32::from(run.from) < bounds.end.x)
        });
        runs.filter(move |run| run.label == label)
            .map(|run| run.rect())
    }

    /// The bounds and the number of cells of each label below `labels`.
    pub(crate) fn extents(&self, labels: usize) -> impl Iterator<Item = (Option<Rect>, u32)> {
        // The top left corner, the end and the area. A spare last entry takes all higher labels.
        let mut extents = vec![([u16::MAX; 2], [0; 2], 0); labels + 1];
        for run in &self.runs {
            let (min, end, area) = &mut extents[labels.min(run.label as usize)];
            *min = [min[0].min(run.from), min[1].min(run.y)];
            *end = [end[0].max(run.to), run.y + 1];
            *area += run.len();
        }
        let to_cell = |[x, y]: [u16; 2]| Cell::new(x.into(), y.into());
        extents
            .into_iter()
            .take(labels)
            .map(move |(min, end, area)| {
                let bounds = Rect {
                    min: to_cell(min),
                    end: to_cell(end),
                };
                if area > 0 {
                    (Some(bounds), area)
                } else {
                    (None, 0)
                }
            })
    }

    /// Changes every label. `None` drops the run, and runs that touch and get the same label are
    /// joined.
    pub(crate) fn relabeled(mut self, new_label: impl Fn(u32) -> Option<u32>) -> Self {
        let mut read = 0;
        let mut kept = 0;
        for row_end in &mut self.row_starts[1..] {
            // No run begins where this one ends.
            let mut last = Run::new(0, 0, u16::MAX.into(), 0);
            for index in read..*row_end as usize {
                let run = self.runs[index];
                let Some(label) = new_label(run.label) else {
                    continue;
                };
                // The processor cannot predict this, so it is no `if`.
                let goes_on = (last.to == run.from) & (last.label == label);
                let from = select_unpredictable(goes_on, last.from, run.from);
                last = Run { from, label, ..run };
                kept += usize::from(!goes_on);
                self.runs[kept - 1] = last;
            }
            read = *row_end as usize;
            *row_end = kept as u32;
        }
        self.runs.truncate(kept);
        self
    }

    /// Adds the borders between different labels that lie in these rows, or just below them.
    pub(crate) fn tally_borders(&self, rows: impl Iterator<Item = i32>, tally: &mut BorderTally) {
        for y in rows {
            self.tally_borders_in(y, tally);
            self.tally_borders_below(y, tally);
        }
    }

    pub(crate) fn tally_borders_in(&self, y: i32, tally: &mut BorderTally) {
        for [left, right] in self.row(y).array_windows() {
            if left.to == right.from {
                tally.add(left.label, right.label, 1);
            }
        }
    }

    pub(crate) fn tally_borders_below(&self, y: i32, tally: &mut BorderTally) {
        self.for_each_overlap(y, |upper, lower, overlap| {
            if (overlap > 0) & (upper.label != lower.label) {
                tally.add(upper.label, lower.label, overlap as u32);
            }
        });
    }

    /// Visits the runs of row `y` paired with runs below, and how many columns they share. That is
    /// 0 for a pair that touches by a corner, and negative for one that lies apart.
    pub(super) fn for_each_overlap(&self, y: i32, mut visit: impl FnMut(Run, Run, i32)) {
        let upper = self.row(y);
        let lower = self.row(y + 1);
        let mut upper_index = 0;
        let mut lower_index = 0;
        while let Some(&a) = upper.get(upper_index)
            && let Some(&b) = lower.get(lower_index)
        {
            let overlap = i32::from(a.to.min(b.to)) - i32::from(a.from.max(b.from));
            visit(a, b, overlap);
            // Moves on from the run that ends first, or from both if they end together.
            upper_index += usize::from(a.to <= b.to);
            lower_index += usize::from(b.to <= a.to);
        }
    }

    pub(crate) fn height(&self) -> i32 {
        self.row_starts.len() as i32 - 1
    }
}
