//! Generating a map, with the time of each stage for `verbose`.

use std::time::{Duration, Instant};

use godot::prelude::*;
use mapgen_core::{Map, Observer, Recipe, Result, Stage};

use crate::engine::Tether;

pub(super) struct Built {
    pub map: Map,
    pub times: Vec<(Stage, Duration)>,
}

impl Built {
    pub(super) fn print(&self) {
        let (recipe, rooms) = (self.map.recipe(), self.map.rooms());
        let (seed, depth, links) = (recipe.seed, recipe.depth, rooms.link_count());
        godot_print!("MapGenerator: seed {seed}, depth {depth}, {} rooms, {links} links", rooms.list.len());
        for (stage, time) in &self.times {
            godot_print!("  {:<8} {:8.3} ms", format!("{stage:?}"), time.as_secs_f64() * 1000.0);
        }
    }
}

pub(super) fn build(recipe: &Recipe, tether: &Tether) -> Result<Built> {
    let mut stopwatch = Stopwatch { tether, starts: Vec::new() };
    let map = mapgen_core::generate(recipe, &mut stopwatch)?;
    let ends = stopwatch.starts.iter().skip(1).map(|&(_, start)| start).chain([Instant::now()]);
    let times = stopwatch.starts.iter().zip(ends).map(|(&(stage, start), end)| (stage, end - start));
    Ok(Built { map, times: times.collect() })
}

struct Stopwatch<'a> {
    tether: &'a Tether,
    starts: Vec<(Stage, Instant)>,
}

impl Observer for Stopwatch<'_> {
    fn begin(&mut self, stage: Stage) -> bool {
        self.starts.push((stage, Instant::now()));
        self.tether.report(stage.progress())
    }
}
