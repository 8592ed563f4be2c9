//! The rooms and corridors that have a place so far, and whether one more would touch them.

use super::corridor::{Corridor, FlowDoor, RouteGrid};
use super::plan::{DirectedLink, Plan};
use crate::grid::{BitGrid, Cell, Rect};

#[derive(Clone)]
pub(super) struct PositionedRoom {
    /// An index into its template's poses.
    pub pose: usize,
    pub bounds: Rect,
    pub doors: Vec<(DirectedLink, FlowDoor)>,
}

pub(super) struct FlowLayout {
    pub rooms: Vec<Option<PositionedRoom>>,
    /// For each link, its corridor and the arc that it was laid along.
    pub corridors: Vec<Option<(DirectedLink, Corridor)>>,
}

/// What lies near the link that is being laid.
#[derive(Default)]
pub(super) struct Obstacles {
    pub rooms: Vec<Rect>,
    /// The corridors, and the mouths of doors that still need one, each with its link.
    pub ways: Vec<(Rect, usize)>,
    /// The space that such doors would like for their rooms, each with its link.
    pub wanted: Vec<(Rect, usize)>,
}

impl PositionedRoom {
    pub(super) fn door(&self, arc: DirectedLink) -> FlowDoor {
        self.doors
            .iter()
            .find(|(own, _)| *own == arc)
            .expect("a room has a door for each of its links")
            .1
    }
}

impl FlowLayout {
    pub(super) fn new(plan: &Plan) -> Self {
        Self {
            rooms: vec![None; plan.rooms.len()],
            corridors: vec![None; plan.links.len()],
        }
    }

    /// The door that the arc leaves by, if its room is placed.
    pub(super) fn door(&self, plan: &Plan, arc: DirectedLink) -> Option<FlowDoor> {
        Some(self.rooms[plan.tail(arc)].as_ref()?.door(arc))
    }

    /// The quarter turns to the right along the parts of a face that are laid. A closed face has 4.
    pub(super) fn turns_around(&self, plan: &Plan, face: &[DirectedLink]) -> i32 {
        let turns = |(index, &arc): (usize, &DirectedLink)| {
            let corridor = self.corridors[arc / 2].as_ref();
            let doors = self
                .door(plan, arc ^ 1)
                .zip(self.door(plan, face[(index + 1) % face.len()]));
            corridor.map_or(0, |(along, corridor)| {
                if *along == arc {
                    corridor.turns
                } else {
                    -corridor.turns
                }
            }) + doors.map_or(0, |(entry, exit)| entry.turns_to(exit))
        };
        face.iter().enumerate().map(turns).sum()
    }

    pub(super) fn obstacles(
        &self,
        window: Rect,
        space_before: impl Fn(DirectedLink, FlowDoor) -> Rect,
    ) -> Obstacles {
        let mut near = Obstacles::default();
        for room in self.rooms.iter().flatten() {
            near.rooms
                .extend(Some(room.bounds).filter(|bounds| bounds.intersects(window)));
            for &(arc, door) in room
                .doors
                .iter()
                .filter(|(arc, _)| self.corridors[arc / 2].is_none())
            {
                near.ways.push((door.mouth, arc / 2));
                near.wanted.push((space_before(arc, door), arc / 2));
            }
        }
        for (arc, corridor) in self.corridors.iter().flatten() {
            near.ways.extend(
                corridor
                    .parts
                    .iter()
                    .filter(|part| part.intersects(window))
                    .map(|&part| (part, arc / 2)),
            );
        }
        near.ways.retain(|(way, _)| way.intersects(window));
        near.wanted.retain(|(space, _)| space.intersects(window));
        near
    }
}

impl Obstacles {
    pub(super) fn admit_room(&self, bounds: Rect) -> bool {
        !self
            .rooms
            .iter()
            .chain(self.ways.iter().map(|(way, _)| way))
            .any(|other| other.intersects(bounds))
    }

    /// A room has walls of its own, and a corridor needs one between itself and those of other links.
    pub(super) fn admit_way(&self, way: Rect, link: usize, wall: i32) -> bool {
        !self.rooms.iter().any(|room| room.intersects(way))
            && !self
                .ways
                .iter()
                .any(|&(other, owner)| owner != link && other.intersects(way.grown(wall)))
    }

    /// How many cells of `area` the doors of other links would like for themselves.
    pub(super) fn wanted_in(&self, area: Rect, links: &[usize]) -> i64 {
        let others = self.wanted.iter().filter(|(_, link)| !links.contains(link));
        others
            .map(|(space, _)| space.intersection(area).area())
            .sum()
    }

    pub(super) fn taken_in(&self, area: Rect) -> i64 {
        let ways = self.ways.iter().map(|(way, _)| way.grown(1));
        self.rooms
            .iter()
            .copied()
            .chain(ways)
            .map(|taken| taken.intersection(area).area())
            .sum()
    }

    pub(super) fn ground(&self, window: Rect, link: usize, width: i32, wall: i32) -> RouteGrid {
        let mut blocked = BitGrid::new(window.size());
        let mut wanted_by_others = BitGrid::new(window.size());
        let squares = |rect: Rect| {
            rect.overlapping_squares(width)
                .moved(Cell::default() - window.min)
        };
        let of_others = |&(rect, owner): &(Rect, usize)| (owner != link).then_some(rect);
        let ways = self
            .ways
            .iter()
            .filter_map(of_others)
            .map(|way| way.grown(wall));
        self.rooms
            .iter()
            .copied()
            .chain(ways)
            .for_each(|taken| blocked.fill(squares(taken)));
        self.wanted
            .iter()
            .filter_map(of_others)
            .for_each(|space| wanted_by_others.fill(squares(space)));
        RouteGrid {
            window,
            blocked,
            wanted_by_others,
        }
    }
}
