//! The cells that a companion works on, and how it learns of changes to them.

use std::collections::BTreeSet;
use std::rc::Rc;

use godot::prelude::*;
use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::map::{Change, Ends, History};
use mapgen_core::{Map, Recipe};

use crate::results::GeneratedMap;
use crate::view::{SharedWorld, ShownChunks};

/// A generator's map, or the loaded chunks of a streamer's world.
#[derive(Clone)]
pub(crate) enum FollowedCells {
    /// With the part that counts, if it is not all.
    Map(Gd<GeneratedMap>, Option<ShownChunks>),
    World(SharedWorld),
}

impl FollowedCells {
    /// What `read` says of each cell of `area`, whose corner becomes (0, 0). Outside the map and the loaded chunks, the default.
    pub(crate) fn sample<T: Copy + Default>(
        &self,
        area: Rect,
        read: impl Fn(&Map, Cell) -> T,
    ) -> Grid<T> {
        let mut values = Grid::new(area.size(), T::default());
        let mut copy = |map: &Map, corner: Cell, part: Rect| {
            let part = map
                .bounds()
                .moved(corner)
                .intersection(area)
                .intersection(part);
            part.cells()
                .for_each(|cell| values[cell - area.min] = read(map, cell - corner));
        };
        match self {
            Self::Map(map, None) => copy(&map.bind().map, Cell::default(), area),
            Self::Map(map, Some(shown)) => shown
                .within(area)
                .into_iter()
                .for_each(|part| copy(&map.bind().map, Cell::default(), part)),
            Self::World(world) => {
                let mut world = world.borrow_mut();
                let chunks = area.blocks(world.chunk_size());
                let near = world
                    .loaded
                    .range(chunks.min..=chunks.end)
                    .filter(|&&at| chunks.contains(at));
                for coords in near.copied().collect::<Vec<_>>() {
                    let corner = world.area_of(coords).min;
                    world.chunk(coords).inspect(|map| copy(map, corner, area));
                }
            }
        }
        values
    }

    pub(crate) fn mark_explored(&self, cells: impl Iterator<Item = Cell>) {
        match self {
            Self::Map(map, _) => map.clone().bind_mut().map.mark_explored(cells),
            Self::World(world) => world.borrow_mut().mark_explored(cells),
        }
    }

    pub(crate) fn recipe(&self) -> Recipe {
        match self {
            Self::Map(map, _) => map.bind().map.recipe().clone(),
            Self::World(world) => world.borrow().recipe().clone(),
        }
    }

    pub(crate) fn ends(&self) -> Option<Ends> {
        match self {
            Self::Map(map, _) => map.bind().map.ends(),
            Self::World(_) => None,
        }
    }

    /// Whether no chunk is loaded yet.
    pub(crate) fn is_empty(&self) -> bool {
        self.parts().is_empty()
    }

    fn parts(&self) -> BTreeSet<Rect> {
        match self {
            Self::Map(map, None) => [map.bind().map.bounds()].into(),
            Self::Map(map, Some(shown)) => {
                shown.within(map.bind().map.bounds()).into_iter().collect()
            }
            Self::World(world) => {
                let world = world.borrow();
                world
                    .loaded
                    .iter()
                    .map(|&coords| world.area_of(coords))
                    .collect()
            }
        }
    }

    fn with_history<T>(&self, read: impl FnOnce(&History) -> T) -> T {
        match self {
            Self::Map(map, _) => read(map.bind().map.history()),
            Self::World(world) => read(world.borrow().history()),
        }
    }

    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Map(one, _), Self::Map(other, _)) => one == other,
            (Self::World(one), Self::World(other)) => Rc::ptr_eq(one, other),
            _ => false,
        }
    }
}

/// What has happened since a [`ChangeTracker`] last asked.
#[derive(Default)]
pub(crate) struct CellChanges {
    /// These are other cells than before. All are then `changed`.
    pub is_reset: bool,
    /// Cells that were edited, and chunks that were loaded or unloaded.
    pub changed: Vec<Rect>,
    pub explored: Vec<Rect>,
}

/// A companion's place in the history of the cells. Polling needs no signal, so it survives any freed node.
#[derive(Default)]
pub(crate) struct ChangeTracker {
    cells: Option<FollowedCells>,
    /// Of the edits, and of the explored cells.
    revisions: (u64, u64),
    parts: BTreeSet<Rect>,
}

impl ChangeTracker {
    pub(crate) fn catch_up(&mut self, cells: &FollowedCells) -> CellChanges {
        let revisions =
            cells.with_history(|history| (history.edits.revision(), history.explored.revision()));
        let before = std::mem::replace(
            self,
            Self {
                cells: Some(cells.clone()),
                revisions,
                parts: cells.parts(),
            },
        );
        let everything = || self.parts.iter().copied().collect::<Vec<_>>();
        if before.cells.is_none_or(|old| !old.is(cells)) {
            return CellChanges {
                is_reset: true,
                changed: everything(),
                explored: Vec::new(),
            };
        }
        cells.with_history(|History { edits, explored }| {
            let edited = |log: &[Change]| {
                log.iter()
                    .filter_map(Change::edited_cell)
                    .map(Rect::of_cell)
                    .collect()
            };
            let seen = |log: &[Cell]| log.iter().copied().map(Rect::of_cell).collect();
            let mut changed = edits
                .since(before.revisions.0)
                .map_or_else(everything, edited);
            changed.extend(self.parts.symmetric_difference(&before.parts));
            CellChanges {
                is_reset: false,
                changed,
                explored: explored
                    .since(before.revisions.1)
                    .map_or_else(everything, seen),
            }
        })
    }
}
