//! Generates a request's map, and times each stage for `verbose`.

use std::time::{Duration, Instant};

use godot::prelude::*;
use mapgen_core::map::Metrics;
use mapgen_core::{CancelFlag, Map, Observer, Recipe, Result, Stage};

use crate::engine::CancelToken;
use crate::results::GeneratedMap;

pub(super) struct TimedMap {
    map: Map,
    times: Vec<(Stage, Duration)>,
}

impl TimedMap {
    /// With `verbose`, it prints the times first.
    pub(super) fn into_result(self, verbose: bool) -> Gd<GeneratedMap> {
        if verbose {
            self.print();
        }
        GeneratedMap::of(self.map)
    }

    fn print(&self) {
        print_summary(&self.map);
        for (stage, time) in &self.times {
            godot_print!(
                "  {:<8} {:8.3} ms",
                format!("{stage:?}"),
                time.as_secs_f64() * 1000.0
            );
        }
    }
}

pub(super) fn print_summary(map: &Map) {
    let Recipe { seed, depth, .. } = map.recipe();
    let Metrics { rooms, links, .. } = map.metrics();
    godot_print!("MapGenerator: seed {seed}, depth {depth}, {rooms} rooms, {links} links");
}

pub(super) async fn build(recipe: &Recipe, token: &CancelToken) -> Result<TimedMap> {
    let mut stopwatch = Stopwatch {
        token,
        starts: Vec::new(),
    };
    let map = mapgen_core::generate_in_steps(recipe, &mut stopwatch).await?;
    Ok(TimedMap {
        map,
        times: stopwatch.stop(),
    })
}

struct Stopwatch<'a> {
    token: &'a CancelToken,
    starts: Vec<(Stage, Instant)>,
}

impl Stopwatch<'_> {
    /// How long each stage took. A stage ends where the next begins, and the last ends now.
    fn stop(self) -> Vec<(Stage, Duration)> {
        let now = Instant::now();
        let mut times = Vec::new();
        for (index, &(stage, start)) in self.starts.iter().enumerate() {
            let end = match self.starts.get(index + 1) {
                Some(&(_, next_start)) => next_start,
                None => now,
            };
            times.push((stage, end - start));
        }
        times
    }
}

impl Observer for Stopwatch<'_> {
    fn begin(&mut self, stage: Stage) -> bool {
        self.starts.push((stage, Instant::now()));
        self.token.report(stage.progress())
    }

    fn cancel_flag(&self) -> CancelFlag {
        self.token.cancel_flag()
    }
}
