//! Where a spawn may be in a side view. Most stand on ground that the player can get to.

use std::cell::RefCell;

use crate::grid::{Cell, Rect, Side};
use crate::jumping::{Block, Footing, Terrain};
use crate::map::{Map, RoomId};
use crate::recipe::Placement;

/// Solid spawns change the footing as they are placed.
pub(crate) struct Gravity(RefCell<Footing>);

impl Gravity {
    pub(super) fn new(footing: Footing) -> Self {
        Self(RefCell::new(footing))
    }

    /// Whether a thing with this placement is held in these cells, or needs no holding.
    pub(super) fn holds(&self, placement: Placement, rect: Rect, map: &Map) -> bool {
        let footing = self.0.borrow();
        let is_open = |cell| footing.terrain.block(cell) == Block::Air;
        match placement {
            Placement::Marker | Placement::Door | Placement::Doorway | Placement::Lock => true,
            // A landmark was set on the ground, or given a platform. The rest of its pack was not.
            Placement::Start | Placement::Exit | Placement::Key => {
                (rect.area() == 1 && is_landmark(map, rect.min)) || footing.is_on_ground(rect)
            }
            Placement::Ceiling => {
                // A secret door looks like rock only until it is opened.
                let is_rock = |cell| {
                    !map.state(cell).is_walled_in() && footing.terrain.block(cell) == Block::Solid
                };
                rect.cells().all(is_open) && rect.beside(Side::Up).cells().all(is_rock)
            }
            Placement::Air => {
                let lowest = rect.beside(Side::Down).moved(Side::Up.step());
                rect.cells().all(is_open) && lowest.cells().any(|cell| footing.is_in_the_air(cell))
            }
            _ => rect.cells().all(is_open) && footing.is_on_ground(rect),
        }
    }

    /// Like [`Gravity::holds`], but a thing may also float in what cannot be walked on.
    pub(super) fn suits_cell(&self, placement: Placement, cell: Cell, map: &Map) -> bool {
        let is_afloat = map.feature(cell).is_some_and(|feature| !feature.walkable);
        is_afloat || self.holds(placement, Rect::of_cell(cell), map)
    }

    /// Whether the player could still get past something solid there. If so, it is part of the
    /// terrain from now on.
    pub(super) fn try_to_block(&self, rect: Rect) -> bool {
        let stretch = rect.beside(Side::Down).moved(Side::Up.step());
        self.0
            .borrow_mut()
            .try_obstacle(rect, Block::Solid, stretch)
    }

    /// Takes a solid thing away that is not placed after all.
    pub(super) fn undo(&self, rect: Rect) {
        self.0.borrow_mut().remove_obstacle(rect);
    }

    /// The unbroken stretches of ground in a room, the longest first.
    pub(super) fn stretches(&self, map: &Map, room: RoomId) -> Vec<Rect> {
        let footing = self.0.borrow();
        let mut stretches: Vec<Rect> = Vec::new();
        for cell in map
            .rooms()
            .cells(room)
            .filter(|&cell| footing.ground.has(cell))
        {
            match stretches.last_mut() {
                Some(last) if last.beside(Side::Right).min == cell => last.end.x += 1,
                _ => stretches.push(Rect::of_cell(cell)),
            }
        }
        stretches.sort_by_key(|stretch| (-stretch.width(), -stretch.min.y));
        stretches
    }

    /// A chamber's ground that is nearest to its centre. That of a built room is on the ground already.
    pub(super) fn middle_of(&self, map: &Map, room: RoomId) -> Option<Cell> {
        let center = map.rooms()[room].center;
        if !map.rooms()[room].is_chamber {
            return Some(center);
        }
        let cells = self.stretches(map, room).into_iter().flat_map(Rect::cells);
        cells.min_by_key(|cell| cell.distance_squared(center))
    }
}

fn is_landmark(map: &Map, cell: Cell) -> bool {
    let is_an_end = map
        .ends()
        .is_some_and(|ends| [ends.start, ends.exit].contains(&cell));
    is_an_end || map.locks().iter().any(|lock| lock.key == cell)
}
