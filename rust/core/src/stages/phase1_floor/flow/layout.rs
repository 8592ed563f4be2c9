//! The rooms and corridors that have a place so far, and whether one more would touch them.

use super::corridor::{Corridor, FlowDoor, RouteGrid};
use super::plan::{DirectedLink, FlowGraph, link_of, reversed};
use crate::grid::{BitGrid, Cell, Rect};

#[derive(Clone)]
pub(super) struct PositionedRoom {
    /// An index into its template's poses.
    pub pose: usize,
    pub bounds: Rect,
    /// Each arc that leaves the room, with its door.
    pub doors: Vec<(DirectedLink, FlowDoor)>,
}

/// A possible place for the next room, and the corridor that would lead to it.
pub(super) struct RoomProposal {
    pub room: PositionedRoom,
    pub corridor: Corridor,
}

pub(super) struct FlowLayout {
    pub rooms: Vec<Option<PositionedRoom>>,
    /// For each link, the arc that it was laid along, and its corridor.
    pub corridors: Vec<Option<(DirectedLink, Corridor)>>,
}

/// What lies near the link that is being laid.
#[derive(Default)]
pub(super) struct Obstacles {
    pub rooms: Vec<Rect>,
    /// The parts of corridors, and the mouths of doors that have no corridor yet. Each comes with
    /// the link that it belongs to.
    pub ways: Vec<(Rect, usize)>,
    /// The space in front of each door that has no corridor yet, with the door's link. It is best
    /// left free for the room that the door will lead to.
    pub wanted: Vec<(Rect, usize)>,
}

impl PositionedRoom {
    /// The door that the arc leaves by.
    pub(super) fn door(&self, arc: DirectedLink) -> FlowDoor {
        let (_, door) = self
            .doors
            .iter()
            .find(|(door_arc, _)| *door_arc == arc)
            .expect("a room has a door for each of its links");
        *door
    }
}

impl FlowLayout {
    pub(super) fn new(plan: &FlowGraph) -> Self {
        Self {
            rooms: vec![None; plan.rooms.len()],
            corridors: vec![None; plan.links.len()],
        }
    }

    /// The door that the arc leaves by, if its room is placed.
    pub(super) fn door(&self, plan: &FlowGraph, arc: DirectedLink) -> Option<FlowDoor> {
        Some(self.rooms[plan.tail(arc)].as_ref()?.door(arc))
    }

    /// The quarter turns to the right along the parts of a face that are laid. A closed face has 4.
    pub(super) fn turns_around(&self, plan: &FlowGraph, face: &[DirectedLink]) -> i32 {
        let mut turns = 0;
        for (index, &arc) in face.iter().enumerate() {
            if let Some((laid_along, corridor)) = &self.corridors[link_of(arc)] {
                if *laid_along == arc {
                    turns += corridor.turns;
                } else {
                    turns -= corridor.turns;
                }
            }
            let next_arc = face[(index + 1) % face.len()];
            if let Some(entry) = self.door(plan, reversed(arc))
                && let Some(exit) = self.door(plan, next_arc)
            {
                turns += entry.turns_to(exit);
            }
        }
        turns
    }

    /// All that overlaps `window`. `space_before` gives the space that a door would like free.
    pub(super) fn obstacles(
        &self,
        window: Rect,
        space_before: impl Fn(DirectedLink, FlowDoor) -> Rect,
    ) -> Obstacles {
        let mut near = Obstacles::default();
        for room in self.rooms.iter().flatten() {
            if room.bounds.intersects(window) {
                near.rooms.push(room.bounds);
            }
            for &(arc, door) in &room.doors {
                let link = link_of(arc);
                if self.corridors[link].is_some() {
                    continue;
                }
                if door.mouth.intersects(window) {
                    near.ways.push((door.mouth, link));
                }
                let space = space_before(arc, door);
                if space.intersects(window) {
                    near.wanted.push((space, link));
                }
            }
        }
        for (arc, corridor) in self.corridors.iter().flatten() {
            for &part in &corridor.parts {
                if part.intersects(window) {
                    near.ways.push((part, link_of(*arc)));
                }
            }
        }
        near
    }
}

impl Obstacles {
    /// Whether a room with these bounds would overlap nothing.
    pub(super) fn admit_room(&self, bounds: Rect) -> bool {
        let hits_room = self.rooms.iter().any(|room| room.intersects(bounds));
        !hits_room && !self.ways.iter().any(|(way, _)| way.intersects(bounds))
    }

    /// Whether a part of the link's corridor can lie here. It may touch a room, whose bounds
    /// include its walls, but needs a wall between itself and the ways of other links.
    pub(super) fn admit_way(&self, way: Rect, link: usize, wall: i32) -> bool {
        let is_too_near =
            |&(other, owner): &(Rect, usize)| owner != link && other.intersects(way.grown(wall));
        let hits_room = self.rooms.iter().any(|room| room.intersects(way));
        !hits_room && !self.ways.iter().any(is_too_near)
    }

    /// How many cells of `area` are wanted by doors, apart from the doors of `own_links`.
    pub(super) fn wanted_in(&self, area: Rect, own_links: &[usize]) -> i64 {
        self.wanted
            .iter()
            .filter(|(_, link)| !own_links.contains(link))
            .map(|(space, _)| space.intersection(area).area())
            .sum()
    }

    /// How many cells of `area` are in a room, in a way or beside a way.
    pub(super) fn taken_in(&self, area: Rect) -> i64 {
        let ways = self.ways.iter().map(|(way, _)| way.grown(1));
        self.rooms
            .iter()
            .copied()
            .chain(ways)
            .map(|taken| taken.intersection(area).area())
            .sum()
    }

    /// Where in `window` the link's corridor may run.
    pub(super) fn route_grid(&self, window: Rect, link: usize, width: i32, wall: i32) -> RouteGrid {
        let squares_touching = |rect: Rect| {
            rect.overlapping_squares(width)
                .moved(Cell::default() - window.min)
        };
        let mut blocked = BitGrid::new(window.size());
        for &room in &self.rooms {
            blocked.fill(squares_touching(room));
        }
        for &(way, owner) in &self.ways {
            if owner != link {
                blocked.fill(squares_touching(way.grown(wall)));
            }
        }
        let mut wanted_by_others = BitGrid::new(window.size());
        for &(space, owner) in &self.wanted {
            if owner != link {
                wanted_by_others.fill(squares_touching(space));
            }
        }
        RouteGrid {
            window,
            blocked,
            wanted_by_others,
        }
    }
}
