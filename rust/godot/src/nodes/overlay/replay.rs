//! When each cell came to be, for the overlay. A recipe always gives the same map, so it is recorded on demand.

use mapgen_core::grid::{Grid, Rect};
use mapgen_core::map::CellState;
use mapgen_core::{Map, Observer, Recipe, Result, Stage};

use crate::results::{MapPicture, color_at, color_of};

const ROCK: u32 = 0x14121cff;
/// What the latest step dug.
const FRESH: u32 = 0xffd866ff;
/// Walls, then doors, locks and features, then spawns.
const CLOSING_STEPS: u32 = 3;

/// Steps count from 1: the rooms by id, the corridors as they were dug, and the closing steps.
pub(super) struct Replay {
    /// As generated, without the changes made in play.
    pub map: Map,
    /// The step that brings each cell, or 0 for none.
    arrivals: Grid<u32>,
    last_dig: u32,
}

impl Replay {
    pub(super) fn record(recipe: &Recipe) -> Result<Self> {
        let mut recorder = Recorder::default();
        let map = mapgen_core::generate(recipe, &mut recorder)?;
        let rooms = map.rooms();
        let mut arrivals = Grid::new(map.bounds().size(), 0);
        // A tunnel ends up as part of a chamber, but was not there from the first.
        let mut last_dig = rooms.list.len() as u32;
        for parts in &recorder.digs {
            let cells = parts.iter().flat_map(|part| part.cells());
            let fresh: Vec<_> = cells
                .filter(|&cell| map.state(cell).is_walled_in() && arrivals[cell] == 0)
                .collect();
            last_dig += u32::from(!fresh.is_empty());
            fresh.into_iter().for_each(|cell| arrivals[cell] = last_dig);
        }
        for (id, room) in rooms.iter() {
            for cell in rooms.cells(id) {
                if !room.is_chamber || arrivals[cell] == 0 {
                    arrivals[cell] = id.0 + 1;
                }
            }
        }
        for cell in map.bounds().cells() {
            match map.state(cell) {
                CellState::Wall => arrivals[cell] = last_dig + 1,
                state if state.is_walled_in() && arrivals[cell] == 0 => arrivals[cell] = last_dig,
                _ => {}
            }
        }
        Ok(Self {
            map,
            arrivals,
            last_dig,
        })
    }

    pub(super) fn step_count(&self) -> u32 {
        self.last_dig + CLOSING_STEPS
    }

    /// A negative step means the last.
    pub(super) fn clamp(&self, step: i64) -> u32 {
        u32::try_from(step)
            .unwrap_or(u32::MAX)
            .min(self.step_count())
    }

    pub(super) fn has_doors(&self, step: u32) -> bool {
        step >= self.last_dig + 2
    }

    pub(super) fn picture(&self, step: u32) -> MapPicture {
        MapPicture::of_cells(self.map.bounds(), |cell| {
            match (self.arrivals[cell], self.map.state(cell)) {
                (arrival, _) if arrival == 0 || arrival > step => ROCK,
                (arrival, state) if arrival == step && state.is_walled_in() => FRESH,
                (_, state) if state.is_walled_in() && !self.has_doors(step) => {
                    color_of(CellState::Floor)
                }
                _ => color_at(&self.map, cell),
            }
        })
    }
}

#[derive(Default)]
struct Recorder {
    digs: Vec<Vec<Rect>>,
}

impl Observer for Recorder {
    fn begin(&mut self, stage: Stage) -> bool {
        if stage == Stage::Layout {
            self.digs.clear();
        }
        true
    }

    fn dug(&mut self, parts: &[Rect]) {
        self.digs.push(parts.to_vec());
    }
}
