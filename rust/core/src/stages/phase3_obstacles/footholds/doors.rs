//! The states that the locks and secret doors can be in, as the player opens one after another.

use super::Layout;
use crate::grid::{BitGrid, Cell, Grid, Rect, Regions};
use crate::jumping::mending::Site;
use crate::jumping::{Block, Terrain};

pub(super) struct DoorStates {
    /// The cells that are shut in each state. In the first there are none.
    shut: Vec<Vec<Cell>>,
    /// For each lock, the state in which its key is sought: it and all later ones are shut.
    pub before_locks: Vec<usize>,
}

impl DoorStates {
    /// Also keeps the site from digging round the doors.
    pub(super) fn of(layout: &Layout, site: &mut Site) -> Self {
        let locks = &layout.landmarks.locks;
        let secrets: Vec<Cell> = layout
            .secrets
            .iter()
            .flat_map(|it| it.passage.cells())
            .collect();
        let mut shut = Vec::new();
        let mut before_locks = vec![0; locks.len()];
        for first_shut in (0..=locks.len()).rev() {
            let doors = locks[first_shut..].iter().flat_map(|lock| &lock.doors);
            shut.push(Vec::from_iter(doors.copied()));
            if !secrets.is_empty() {
                shut.push([&shut[shut.len() - 1], &secrets[..]].concat());
            }
            if let Some(state) = before_locks.get_mut(first_shut) {
                *state = shut.len() - 1;
            }
        }
        let states = Self { shut, before_locks };
        if !states.all().is_empty() {
            states.protect(site);
        }
        states
    }

    fn all(&self) -> &[Cell] {
        &self.shut[self.shut.len() - 1]
    }

    pub(super) fn count(&self) -> usize {
        self.shut.len()
    }

    /// Runs `work` with the doors of a state shut.
    pub(super) fn with_shut<T>(
        &self,
        state: usize,
        site: &mut Site,
        work: impl FnOnce(&mut Site) -> T,
    ) -> T {
        let cells = &self.shut[state];
        let when_open: Vec<Block> = cells.iter().map(|&cell| site.terrain.block(cell)).collect();
        for &cell in cells {
            site.terrain.set(cell, Block::Solid);
        }
        let result = work(site);
        for (&cell, block) in cells.iter().zip(when_open) {
            site.terrain.set(cell, block);
        }
        result
    }

    pub(super) fn reserve(&self, cells: &mut BitGrid) {
        for &door in self.all() {
            cells.fill(Rect::of_cell(door).grown(1));
        }
    }

    fn protect(&self, site: &mut Site) {
        // A lock may rely on deadly floor as on a wall.
        let size = site.terrain.bounds().size();
        let mut open = BitGrid::from_cells(size, |cell| site.terrain.block(cell).lets_pass());
        let mut doors = BitGrid::new(open.size());
        for &cell in self.all() {
            doors.set(cell, true);
        }
        site.avoided.add(&doors);
        site.diggable.remove(&doors.grown(site.wall_thickness));
        open.remove(&doors);
        let mut sections = Grid::new(open.size(), 0);
        for run in Regions::of(&open).runs.all() {
            for cell in run.cells() {
                sections[cell] = run.label + 1;
            }
        }
        site.sections = Some(sections);
    }
}
