//! Finds the narrowest place between two parts of a map, such as a bridge or a pass. Outdoors, a
//! lock can stand nowhere else.
//!
//! It is the minimum cut of the graph of places, where a border counts by its length.

use std::collections::VecDeque;

use crate::grid::{BitGrid, BorderTally, Cell};
use crate::map::Rooms;

/// The most cells that the walls and doors of a lock may take outdoors.
pub(super) const WIDEST_NARROWS: u32 = 24;

pub(super) struct Narrows<'a> {
    places: &'a Rooms,
    /// Two for each border, one each way: the place that it leads to, and the width that is left.
    ways: Vec<(usize, u32)>,
    /// The ways that leave each place.
    leaving: Vec<Vec<usize>>,
}

impl<'a> Narrows<'a> {
    /// No lock can stand on the edge of a place that `is_open_site`.
    pub(super) fn new(places: &'a Rooms, is_open_site: impl Fn(u32) -> bool) -> Self {
        let count = places.graph.node_count();
        let mut tally = BorderTally::new(count);
        places
            .places
            .tally_borders(0..places.places.height(), &mut tally);
        let mut ways = Vec::new();
        let mut leaving = vec![Vec::new(); count];
        for border in tally.borders {
            let is_barred = is_open_site(border.a) || is_open_site(border.b);
            let width = if is_barred {
                WIDEST_NARROWS + 1
            } else {
                border.length
            };
            for (from, to) in [(border.a, border.b), (border.b, border.a)] {
                leaving[from as usize].push(ways.len());
                ways.push((to as usize, width));
            }
        }
        Self {
            places,
            ways,
            leaving,
        }
    }

    /// The floor on the side of `far`. `None` if the two are joined too widely.
    pub(super) fn behind(mut self, near: &[Cell], far: &[Cell], size: Cell) -> Option<BitGrid> {
        let places_at = |cells: &[Cell]| -> Vec<usize> {
            let places = cells
                .iter()
                .filter_map(|&cell| self.places.places.label_at(cell));
            places.map(|place| place as usize).collect()
        };
        let sources = places_at(near);
        let sinks = places_at(far);
        // Each round uses up one cell of width along some way from the near side to the far.
        for _ in 0..=WIDEST_NARROWS {
            let arrivals = self.spread_from(&sources);
            let Some(&sink) = sinks.iter().find(|&&sink| arrivals[sink].is_some()) else {
                let mut behind = BitGrid::new(size);
                for &run in self.places.places.all() {
                    if arrivals[run.label as usize].is_none() {
                        behind.fill_run(run);
                    }
                }
                return Some(behind);
            };
            let mut place = sink;
            while let Some(Some(way)) = arrivals[place] {
                self.ways[way].1 -= 1;
                self.ways[way ^ 1].1 += 1;
                place = self.ways[way ^ 1].0;
            }
        }
        None
    }

    /// For each place that can still be reached, the way into it. A source has none.
    fn spread_from(&self, sources: &[usize]) -> Vec<Option<Option<usize>>> {
        let mut arrivals = vec![None; self.leaving.len()];
        for &source in sources {
            arrivals[source] = Some(None);
        }
        let mut queue = VecDeque::from(sources.to_vec());
        while let Some(place) = queue.pop_front() {
            for &way in &self.leaving[place] {
                let (next, width) = self.ways[way];
                if width > 0 && arrivals[next].is_none() {
                    arrivals[next] = Some(Some(way));
                    queue.push_back(next);
                }
            }
        }
        arrivals
    }
}
