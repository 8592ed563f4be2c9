//! Records in which step each cell was dug, for the overlay. A recipe always gives the same map, so
//! the map is generated again when a replay is asked for.

use mapgen_core::grid::{Grid, Rect};
use mapgen_core::map::CellState;
use mapgen_core::{Map, Observer, Recipe, Result, Stage};

use crate::results::{MapPicture, color_at, color_of};

const ROCK: u32 = 0x14121cff;
/// The colour of what the latest step dug.
const FRESH: u32 = 0xffd866ff;
/// The steps after the digging: one for walls, one for doors, locks and features, and one for
/// spawns.
const CLOSING_STEPS: u32 = 3;

/// Steps count from 1: the rooms by id, the corridors as they were dug, and the closing steps.
pub(super) struct Replay {
    /// The map as generated, without the changes made in play.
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
        // Corridors are marked before rooms, so that a tunnel that ends up as part of a chamber
        // keeps its own step.
        let mut last_dig = rooms.list.len() as u32;
        for parts in &recorder.digs {
            let cells = parts.iter().flat_map(|part| part.cells());
            let fresh: Vec<_> = cells
                .filter(|&cell| map.state(cell).is_walled_in() && arrivals[cell] == 0)
                .collect();
            if !fresh.is_empty() {
                last_dig += 1;
            }
            for cell in fresh {
                arrivals[cell] = last_dig;
            }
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

    /// Limits a step to those that the replay has. A negative step means the last.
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
            let arrival = self.arrivals[cell];
            let is_walled_in = self.map.state(cell).is_walled_in();
            if arrival == 0 || arrival > step {
                ROCK
            } else if is_walled_in && arrival == step {
                FRESH
            } else if is_walled_in && !self.has_doors(step) {
                color_of(CellState::Floor)
            } else {
                color_at(&self.map, cell)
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
        // A layout that starts over discards what was dug before.
        if stage == Stage::Layout {
            self.digs.clear();
        }
        true
    }

    fn dug(&mut self, parts: &[Rect]) {
        self.digs.push(parts.to_vec());
    }
}
