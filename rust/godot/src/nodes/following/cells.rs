//! The cells that a companion works on, and how it learns of changes to them.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::level::{History, Pieces};
use mapgen_core::map::{Change, Ends, Scenery};
use mapgen_core::world::World;
use mapgen_core::{Level, Map, Recipe};

use crate::results::GeneratedMap;
use crate::view::{SharedWorld, ShownChunks};

/// A generator's map, or the loaded chunks of a streamer's world.
#[derive(Clone)]
pub(crate) enum FollowedCells {
    /// A map and, if only a part of it is followed, the chunks of that part.
    Map(Gd<GeneratedMap>, Option<ShownChunks>),
    World(SharedWorld),
}

impl FollowedCells {
    /// What `read` says of each cell of `area`, whose corner becomes (0, 0). Cells that are not
    /// followed get the default.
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

    /// Lends the level to `work`, which must not run the game's code, which might edit the level.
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

    pub(crate) fn scenery(&self) -> Arc<Scenery> {
        self.with_level(|level| level.scenery().clone())
    }

    /// Whether no chunk is loaded yet.
    pub(crate) fn is_empty(&self) -> bool {
        self.parts().is_empty()
    }

    /// The areas that are followed: a whole map, or its shown chunks, or a world's loaded chunks.
    fn parts(&self) -> BTreeSet<Rect> {
        let parts = match self {
            Self::Map(map, Some(shown)) => shown.within(map.bind().map.bounds()),
            _ => self.with_level(|level| level.loaded_areas()),
        };
        parts.into_iter().collect()
    }

    /// The cells that a change has freed of a solid spawn.
    fn freed_by(&self, change: &Change) -> Option<Rect> {
        let Change::SpawnRemoved(id) = *change else {
            return None;
        };
        self.with_level(|level| level.solid_spawn_rect(id))
    }

    fn with_history<T>(&self, read: impl FnOnce(&History) -> T) -> T {
        self.with_level(|level| read(level.history()))
    }

    fn is_same_level(&self, other: &Self) -> bool {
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
    /// Whether this is another map or world than before, or is shown anew. All of its cells then
    /// count as `changed`.
    pub is_reset: bool,
    /// Cells that were edited, and chunks that were loaded or unloaded.
    pub changed: Vec<Rect>,
    /// Cells that a solid spawn or solid decor may have left.
    pub freed: Vec<Rect>,
    pub explored: Vec<Rect>,
}

/// A companion's place in the history of the cells. Polling needs no signal, so it survives any
/// freed node.
#[derive(Default)]
pub(crate) struct ChangeTracker {
    cells: Option<FollowedCells>,
    scenery: Option<Arc<Scenery>>,
    edits_revision: u64,
    explored_revision: u64,
    parts: BTreeSet<Rect>,
}

impl ChangeTracker {
    pub(crate) fn catch_up(&mut self, cells: &FollowedCells) -> CellChanges {
        let scenery = cells.scenery();
        let now = Self {
            scenery: Some(scenery.clone()),
            cells: Some(cells.clone()),
            edits_revision: cells.with_history(|history| history.edits.revision()),
            explored_revision: cells.with_history(|history| history.explored.revision()),
            parts: cells.parts(),
        };
        let before = std::mem::replace(self, now);
        let is_same_level = before.cells.is_some_and(|old| old.is_same_level(cells));
        let is_same_look = before
            .scenery
            .is_some_and(|old| Arc::ptr_eq(&old, &scenery));
        if !is_same_level || !is_same_look {
            return CellChanges {
                is_reset: true,
                changed: self.all_parts(),
                ..CellChanges::default()
            };
        }
        // Where a log no longer reaches back far enough, every cell counts.
        cells.with_history(|history| {
            let mut changed = match history.edits.since(before.edits_revision) {
                Some(log) => log
                    .iter()
                    .filter_map(Change::edited_cell)
                    .map(Rect::of_cell)
                    .collect(),
                None => self.all_parts(),
            };
            changed.extend(self.parts.symmetric_difference(&before.parts));
            let mut freed = Vec::new();
            for change in history
                .edits
                .since(before.edits_revision)
                .unwrap_or_default()
            {
                if let Some(rect) = cells.freed_by(change) {
                    freed.push(rect);
                } else if let (Some(cell), Some(decor)) = (change.edited_cell(), &scenery.decor) {
                    freed.push(Rect::of_cell(cell).grown(decor.reach()));
                }
            }
            let explored = match history.explored.since(before.explored_revision) {
                Some(log) => log.iter().copied().map(Rect::of_cell).collect(),
                None => self.all_parts(),
            };
            CellChanges {
                is_reset: false,
                changed,
                freed,
                explored,
            }
        })
    }

    fn all_parts(&self) -> Vec<Rect> {
        self.parts.iter().copied().collect()
    }
}
