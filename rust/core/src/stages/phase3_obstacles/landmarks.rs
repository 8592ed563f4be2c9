//! What the stages after the locks must leave as it is.

use crate::draft::Draft;
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::{Ends, Lock};

pub(crate) struct Landmarks {
    pub ends: Option<Ends>,
    pub locks: Vec<Lock>,
    /// The doorways of built rooms, whether or not they get a door.
    pub doorways: BitGrid,
}

impl Landmarks {
    pub(crate) fn new(draft: &Draft, ends: Option<Ends>, locks: Vec<Lock>) -> Self {
        Self {
            ends,
            locks,
            doorways: draft.doorways(),
        }
    }

    /// The start, the exit, the keys, the gates and a chunk's crossings.
    pub(super) fn places(&self, draft: &Draft) -> Vec<Rect> {
        let mut places = Vec::new();
        if let Some(ends) = self.ends {
            places.push(Rect::of_cell(ends.start));
            places.push(Rect::of_cell(ends.exit));
        }
        places.extend(self.locks.iter().map(|lock| Rect::of_cell(lock.key)));
        places.extend(&draft.context().crossings);
        places.extend(draft.map_gates().iter().flat_map(|gate| &gate.parts));
        places
    }

    pub(crate) fn locked_doors(&self) -> impl Iterator<Item = Cell> {
        self.locks
            .iter()
            .flat_map(|lock| lock.doors.iter().copied())
    }

    /// The floor that can be walked on while every lock is shut.
    pub(super) fn walkable(&self, draft: &Draft) -> BitGrid {
        let mut floor = draft.floor();
        for door in self.locked_doors() {
            floor.set(door, false);
        }
        floor
    }
}
