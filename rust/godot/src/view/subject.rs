//! What a view shows: a whole map, or one chunk of a world.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::{CellFeatures, MapCells};
use mapgen_core::world::World;
use mapgen_core::{Level, Map};

use crate::results::GeneratedMap;

/// A streamer, its views and the companions share their world.
pub(crate) type SharedWorld = Rc<RefCell<Level<World>>>;

#[derive(Clone)]
pub(crate) enum Subject {
    Map(Gd<GeneratedMap>),
    /// The chunk must be inside the world.
    Chunk(SharedWorld, Cell),
}

impl Subject {
    pub(crate) fn map(&self) -> Option<Gd<GeneratedMap>> {
        if let Self::Map(map) = self {
            Some(map.clone())
        } else {
            None
        }
    }

    /// The world cell of the map's corner.
    pub(super) fn origin(&self) -> Cell {
        match self {
            Self::Map(_) => Cell::default(),
            Self::Chunk(world, coords) => world.borrow().area_of(*coords).min,
        }
    }

    /// The cell that is shown first: the start, or else the middle.
    pub(super) fn focus(&self) -> Cell {
        self.with_map(|map| map.ends().map_or(map.bounds().center(), |ends| ends.start))
    }

    /// `work` must not run the game's code.
    pub(super) fn with_map<T>(&self, work: impl FnOnce(&Map) -> T) -> T {
        match self {
            Self::Map(map) => work(&map.bind().map),
            Self::Chunk(world, coords) => {
                let mut world = world.borrow_mut();
                work(world.chunk(*coords).expect("it is inside the world"))
            }
        }
    }

    /// Lends the cells to `work`, with `margin` cells of a chunk's neighbours, whether the
    /// neighbours are in the scene or not. `work` must not run the game's code, which might edit
    /// the cells.
    pub(super) fn read<T>(&self, margin: i32, work: impl FnOnce(&MapCells) -> T) -> T {
        let (mut world, coords) = match self {
            Self::Map(map) => return work(&MapCells::of(&map.bind().map)),
            Self::Chunk(world, coords) => (world.borrow_mut(), *coords),
        };
        let area = world.area_of(coords);
        let Rect { min, end } = area.grown(margin);
        let row = Cell::new(end.x - min.x, margin);
        let column = Cell::new(margin, end.y - min.y);
        // The corner and the size of the margin's top, bottom, left and right.
        let strips = [
            (min, row),
            (end - row, row),
            (min, column),
            (end - column, column),
        ];
        let contents_of = |map: &Map, cell| (map.state(cell), CellFeatures::of(map, cell));
        let rim = strips.map(|(corner, size)| {
            let strip = world.sample(Rect::new(corner, size), contents_of);
            (corner - area.min, strip)
        });
        let in_rim = |cell: Cell| {
            rim.iter()
                .find_map(|(corner, strip)| strip.get(cell - *corner))
                .unwrap_or_default()
        };
        let state_at = |cell| in_rim(cell).0;
        let feature_at = |cell| in_rim(cell).1;
        let chunk = world.chunk(coords).expect("it is inside the world");
        work(&MapCells::of_chunk(chunk, area.min, &state_at).with_features(&feature_at))
    }
}
