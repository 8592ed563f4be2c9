//! The cells that a companion works on, and how it learns of changes to them.

use std::collections::BTreeSet;
use std::rc::Rc;

use godot::prelude::*;
use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::map::{Change, Ends};
use mapgen_core::{Map, Recipe};

use crate::results::GeneratedMap;
use crate::streamer::SharedWorld;

/// A generator's map, or the loaded chunks of a streamer's world.
#[derive(Clone)]
pub(super) enum Land {
    Map(Gd<GeneratedMap>),
    World(SharedWorld),
}

impl Land {
    /// What `read` says of each cell of `area`, whose corner becomes (0, 0). Where there is no land, the default.
    pub(super) fn sample<T: Copy + Default>(&self, area: Rect, read: impl Fn(&Map, Cell) -> T) -> Grid<T> {
        let mut values = Grid::new(area.size(), T::default());
        let mut copy = |map: &Map, corner: Cell| {
            let part = map.bounds().moved(corner).intersection(area);
            part.cells().for_each(|cell| values[cell - area.min] = read(map, cell - corner));
        };
        match self {
            Self::Map(map) => copy(&map.bind().map, Cell::default()),
            Self::World(world) => {
                let mut world = world.borrow_mut();
                let chunks = area.blocks(world.chunk_size());
                let near = world.pinned().range(chunks.min..=chunks.end).filter(|&&at| chunks.contains(at));
                for coords in near.copied().collect::<Vec<_>>() {
                    let corner = world.area_of(coords).min;
                    world.chunk(coords).inspect(|map| copy(map, corner));
                }
            }
        }
        values
    }

    pub(super) fn mark_explored(&self, cells: impl Iterator<Item = Cell>) {
        match self {
            Self::Map(map) => map.clone().bind_mut().map.mark_explored(cells),
            Self::World(world) => world.borrow_mut().mark_explored(cells),
        }
    }

    pub(super) fn recipe(&self) -> Recipe {
        match self {
            Self::Map(map) => map.bind().map.recipe().clone(),
            Self::World(world) => world.borrow().recipe().clone(),
        }
    }

    pub(super) fn ends(&self) -> Option<Ends> {
        match self {
            Self::Map(map) => map.bind().map.ends(),
            Self::World(_) => None,
        }
    }

    /// Whether no chunk is loaded yet.
    pub(super) fn is_empty(&self) -> bool {
        self.parts().is_empty()
    }

    fn parts(&self) -> BTreeSet<Rect> {
        match self {
            Self::Map(map) => [map.bind().map.bounds()].into(),
            Self::World(world) => {
                let world = world.borrow();
                world.pinned().iter().map(|&coords| world.area_of(coords)).collect()
            }
        }
    }

    fn revision(&self) -> u64 {
        match self {
            Self::Map(map) => map.bind().map.revision(),
            Self::World(world) => world.borrow().revision(),
        }
    }

    fn changes_since(&self, revision: u64) -> Option<Vec<Change>> {
        match self {
            Self::Map(map) => map.bind().map.changes_since(revision).map(<[_]>::to_vec),
            Self::World(world) => world.borrow().changes_since(revision).map(<[_]>::to_vec),
        }
    }

    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Map(one), Self::Map(other)) => one == other,
            (Self::World(one), Self::World(other)) => Rc::ptr_eq(one, other),
            _ => false,
        }
    }
}

/// What has happened since a [`Follower`] last asked.
#[derive(Default)]
pub(super) struct News {
    /// Nothing known before still holds. All of the land is then `changed`.
    pub is_fresh: bool,
    /// Cells that were edited, and chunks that were loaded or unloaded.
    pub changed: Vec<Rect>,
    pub explored: Vec<Cell>,
}

/// A companion's place in the history of a land. Polling needs no signal, so it survives any freed node.
#[derive(Default)]
pub(super) struct Follower {
    land: Option<Land>,
    revision: u64,
    parts: BTreeSet<Rect>,
}

impl Follower {
    pub(super) fn catch_up(&mut self, land: &Land) -> News {
        let now = Self { land: Some(land.clone()), revision: land.revision(), parts: land.parts() };
        let before = std::mem::replace(self, now);
        let same_land = before.land.filter(|old| old.is(land));
        let Some(changes) = same_land.and_then(|land| land.changes_since(before.revision)) else {
            return News { is_fresh: true, changed: self.parts.iter().copied().collect(), ..News::default() };
        };
        let changed = self.parts.symmetric_difference(&before.parts).copied().collect();
        let mut news = News { changed, ..News::default() };
        for change in changes {
            match change {
                Change::Cell(cell) => news.changed.push(Rect::of_cell(cell)),
                Change::Explored(cell) => news.explored.push(cell),
                Change::SpawnRemoved(_) => {}
            }
        }
        news
    }
}
