//! Whether a room or a corridor has space: among what is placed already, and on the map.

use super::{LayoutSearch, NO_LINK, Progress};
use crate::grid::Rect;
use crate::stages::flow::corridor::FlowDoor;
use crate::stages::flow::layout::{Obstacles, PositionedRoom};
use crate::stages::flow::plan::{DirectedLink, link_of};

impl Progress<'_> {
    /// Whether the room, the mouths of its doors and the corridor of `link` touch nothing, and stay
    /// on the map, and whether its locks lie on allowed sides.
    pub(super) fn fits(
        &self,
        room: &PositionedRoom,
        corridor_parts: &[Rect],
        link: usize,
        obstacles: &Obstacles,
    ) -> bool {
        let wall = self.search.wall;
        let is_clear = |way: Rect, owner: usize| {
            let blocks_door = |&(arc, door): &(DirectedLink, FlowDoor)| {
                link_of(arc) != owner && door.mouth.intersects(way.grown(wall))
            };
            !way.intersects(room.bounds)
                && obstacles.admit_way(way, owner, wall)
                && !room.doors.iter().any(blocks_door)
        };
        let has_clear_mouth =
            |&(arc, door): &(DirectedLink, FlowDoor)| is_clear(door.mouth, link_of(arc));
        obstacles.admit_room(room.bounds)
            && self.search.locked_doors.admit(room)
            && self.has_wished_doors(room)
            && corridor_parts.iter().all(|&part| is_clear(part, link))
            && room.doors.iter().all(has_clear_mouth)
            && self.is_within_map(self.extent_with(Some(room), corridor_parts))
    }

    /// Whether each link uses an entrance that suits the direction of the room's prefab.
    fn has_wished_doors(&self, room: &PositionedRoom) -> bool {
        let search = self.search;
        room.doors.iter().all(|&(arc, door)| {
            let pose = &search.templates[search.plan.tail(arc)].poses[room.pose];
            let gate = door.gate.moved(room.bounds.min * -1);
            search.wishes[arc].allows(gate, &pose.ways)
        })
    }

    /// What is placed in `window`, and the space that is kept for a pinned exit room.
    pub(super) fn obstacles(&self, window: Rect) -> Obstacles {
        let LayoutSearch {
            plan,
            templates,
            pins,
            width,
            wall,
            ..
        } = *self.search;
        let mut obstacles = self
            .layout
            .obstacles(window, |arc, door| self.space_before(arc, door));
        if let Some(pins) = pins
            && self.layout.rooms[plan.exit].is_none()
        {
            let kept = Rect::of_cell(pins.exit).grown(templates[plan.exit].longer_side() / 2);
            obstacles.rooms.push(kept);
            obstacles.wanted.push((kept.grown(width + wall), NO_LINK));
        }
        obstacles
    }

    /// The space that is best left free in front of a door: enough for a room, and more if many
    /// rooms lie beyond the door.
    pub(super) fn space_before(&self, arc: DirectedLink, door: FlowDoor) -> Rect {
        let side = door.gate.side;
        let weight = self.search.schedule.weights[arc];
        let depth = self.pitch * (2 + weight.max(1).isqrt().min(6)) / 3;
        let to_each_side = self.pitch * (2 + weight.min(30) / 10) / 5;
        door.mouth
            .extended(side, depth)
            .extended(side.clockwise(), to_each_side)
            .extended(side.clockwise().opposite(), to_each_side)
    }

    /// The bounds of the layout so far, with its walls.
    pub(super) fn extent(&self) -> Rect {
        self.extents.last().copied().unwrap_or_default()
    }

    /// The bounds that the layout would have with one more room and corridor.
    pub(super) fn extent_with(
        &self,
        room: Option<&PositionedRoom>,
        corridor_parts: &[Rect],
    ) -> Rect {
        let mouths = room
            .iter()
            .flat_map(|room| &room.doors)
            .map(|(_, door)| &door.mouth);
        let ways_with_walls = corridor_parts
            .iter()
            .chain(mouths)
            .map(|way| way.grown(self.search.wall));
        ways_with_walls
            .chain(room.map(|room| room.bounds))
            .chain(self.extents.last().copied())
            .reduce(Rect::union)
            .unwrap_or_default()
    }

    /// A layout without pins is moved onto the map later, so only its size matters.
    pub(super) fn is_within_map(&self, extent: Rect) -> bool {
        let LayoutSearch { space, pins, .. } = *self.search;
        if pins.is_some() {
            space.encloses(extent)
        } else {
            space.encloses(Rect::new(space.min, extent.size()))
        }
    }

    /// The cells that the layout could grow into, and still fit on the map.
    pub(super) fn usable_space(&self) -> Rect {
        let LayoutSearch { space, pins, .. } = *self.search;
        if pins.is_some() {
            space
        } else {
            let extent = self.extent();
            extent.grown_by(space.size() - extent.size())
        }
    }
}
