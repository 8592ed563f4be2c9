//! What a view shows: a whole map, or one chunk of a world.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::MapCells;
use mapgen_core::world::World;

use crate::results::GeneratedMap;
use mapgen_core::{Level, Map};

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
            Self::Chunk(world, coords) => work(
                world
                    .borrow_mut()
                    .chunk(*coords)
                    .expect("it is inside the world"),
            ),
        }
    }

    /// Lends the cells to `work`, with `margin` cells of a chunk's neighbours, whether those are in the scene or
    /// not. `work` must not run the game's code, which might edit the cells.
    pub(super) fn read<T>(&self, margin: i32, work: impl FnOnce(&MapCells) -> T) -> T {
        let (mut world, coords) = match self {
            Self::Map(map) => return work(&MapCells::of(&map.bind().map)),
            Self::Chunk(world, coords) => (world.borrow_mut(), *coords),
        };
        let area = world.area_of(coords);
        let Rect { min, end } = area.grown(margin);
        let row = Cell::new(end.x - min.x, margin);
        let column = Cell::new(margin, end.y - min.y);
        let strips = [
            (min, row),
            (end - row, row),
            (min, column),
            (end - column, column),
        ];
        let read = |map: &Map, cell| (map.state(cell), map.feature_id(cell));
        let rim = strips.map(|(corner, size)| {
            (
                corner - area.min,
                world.sample(Rect::new(corner, size), read),
            )
        });
        let beyond = |cell: Cell| {
            rim.iter()
                .find_map(|(at, strip)| strip.get(cell - *at))
                .unwrap_or_default()
        };
        let state = |cell| beyond(cell).0;
        let feature = |cell| beyond(cell).1;
        let chunk = world.chunk(coords).expect("it is inside the world");
        work(&MapCells::of_chunk(chunk, area.min, &state).with_features(&feature))
    }
}
