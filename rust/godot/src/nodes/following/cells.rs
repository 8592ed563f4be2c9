//! The cells that a companion works on, and how it learns of changes to them.

use std::collections::BTreeSet;
use std::rc::Rc;

use godot::prelude::*;
use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::level::{History, Pieces};
use mapgen_core::map::{Change, Ends};
use mapgen_core::world::World;
use mapgen_core::{Level, Map, Recipe};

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
    /// What `read` says of each cell of `area`, whose corner becomes (0, 0). Cells that are not followed get the default.
    pub(crate) fn sample<T: Copy + Default>(
        &self,
        area: Rect,
        read: impl Fn(&Map, Cell) -> T,
    ) -> Grid<T> {
        let parts = match self {
            Self::Map(_, Some(shown)) => shown.within(area),
            _ => vec![area],
        };
        let mut values = Grid::new(area.size(), T::default());
        self.with_level(|level| {
            for part in parts {
                level.read_loaded(part.intersection(area), &mut values, area.min, &read);
            }
        });
        values
    }

    /// `work` must not run the game's code, which might edit the level.
    pub(crate) fn with_level<T>(&self, work: impl FnOnce(&Level<dyn Pieces>) -> T) -> T {
        match self {
            Self::Map(map, _) => work(&map.bind().map),
            Self::World(world) => {
                let world: &Level<World> = &world.borrow();
                work(world)
            }
        }
    }

    pub(crate) fn mark_explored(&self, cells: impl Iterator<Item = Cell>) {
        match self {
            Self::Map(map, _) => map.clone().bind_mut().map.mark_explored(cells),
            Self::World(world) => world.borrow_mut().mark_explored(cells),
        }
    }

    pub(crate) fn recipe(&self) -> Recipe {
        self.with_level(|level| level.recipe().clone())
    }

    pub(crate) fn ends(&self) -> Option<Ends> {
        self.with_level(|level| level.only_piece()?.ends())
    }

    /// Whether no chunk is loaded yet.
    pub(crate) fn is_empty(&self) -> bool {
        self.parts().is_empty()
    }

    fn parts(&self) -> BTreeSet<Rect> {
        let parts = match self {
            Self::Map(map, Some(shown)) => shown.within(map.bind().map.bounds()),
            _ => self.with_level(|level| level.loaded_areas()),
        };
        parts.into_iter().collect()
    }

    fn with_history<T>(&self, read: impl FnOnce(&History) -> T) -> T {
        self.with_level(|level| read(level.history()))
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
