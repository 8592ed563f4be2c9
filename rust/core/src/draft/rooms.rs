//! The built rooms of a draft, and the ways into them.

use std::collections::BTreeSet;

use super::{Draft, DraftRoom, gate_at};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::map::RoomLabel;
use crate::recipe::{Gate, Placement};

/// Rooms come and go, so links and passages name them by their centres.
#[derive(Default)]
pub(super) struct BuiltRooms {
    list: Vec<DraftRoom>,
    required_links: Vec<(Cell, Cell)>,
    /// The ways between rooms that were built wall to wall, each with its two rooms.
    passages: Vec<(Rect, [Cell; 2])>,
    doorless_ends: Vec<Gate>,
    closed_off: Vec<Cell>,
    may_interlock: bool,
}

impl Draft {
    pub(crate) fn rooms(&self) -> &[DraftRoom] {
        &self.rooms.list
    }

    /// Keeps diggers out of the room and its walls. The caller digs its floor.
    pub(crate) fn add_room(&mut self, room: DraftRoom) {
        for part in room.footprint() {
            self.floor.keep_out.fill(part);
        }
        self.rooms.list.push(room);
    }

    /// Fills the rooms in, together with the passages that lead to them.
    pub(crate) fn remove_rooms(&mut self, is_unwanted: impl Fn(&DraftRoom) -> bool) {
        let wall = self.wall_thickness();
        let Self { floor, rooms, .. } = self;
        let mut gone = BTreeSet::new();
        for room in rooms.list.extract_if(.., |room| is_unwanted(room)) {
            for part in room.space() {
                floor.rooms.erase(part);
            }
            for part in room.footprint() {
                floor.keep_out.erase(part);
            }
            gone.insert(room.center);
        }
        let leads_nowhere =
            |(_, ends): &mut (Rect, [Cell; 2])| ends.iter().any(|end| gone.contains(end));
        for (passage, _) in rooms.passages.extract_if(.., leads_nowhere) {
            floor.corridors.erase(passage);
            floor.keep_out.erase(passage.grown(wall));
            rooms
                .doorless_ends
                .retain(|end| !passage.intersects(end.span));
            for room in &mut rooms.list {
                room.opened.retain(|gate| !passage.intersects(gate.span));
            }
        }
        // Rooms may share walls, so the loops above have also unprotected walls of those that stay.
        for part in rooms.list.iter().flat_map(DraftRoom::footprint) {
            floor.keep_out.fill(part);
        }
        for (passage, _) in &rooms.passages {
            floor.keep_out.fill(passage.grown(wall));
        }
    }

    /// Takes away the walls that a prefab has not drawn, and its entrances. It keeps only `parts`,
    /// and its gates are noted as open, for the roads.
    pub(crate) fn make_clearing(&mut self, room: usize, parts: Vec<Rect>) {
        let room = &mut self.rooms.list[room];
        self.floor.keep_out.erase(room.bounds);
        for &part in &parts {
            self.floor.keep_out.fill(part);
        }
        if let Some(prefab) = &mut room.prefab {
            prefab.walls.retain(|&cell| self.floor.keep_out.has(cell));
        }
        room.opened = room.gates.replace(Vec::new()).unwrap_or_default();
        room.wall_thickness = 0;
        room.parts = parts;
    }

    /// Gives each room the centre that `new_center` returns for it. With none, it is no longer a
    /// room, though its cells stay as they are.
    pub(crate) fn revise_rooms(&mut self, mut new_center: impl FnMut(&DraftRoom) -> Option<Cell>) {
        self.rooms.list.retain_mut(|room| {
            let Some(center) = new_center(room) else {
                return false;
            };
            room.center = center;
            true
        });
    }

    /// Puts the rooms of the newest zone in reading order.
    pub(crate) fn sort_rooms_of_zone(&mut self, zone: usize) {
        let first = self.rooms.list.partition_point(|room| room.zone < zone);
        self.rooms.list[first..].sort_by_cached_key(|room| room.center);
    }

    pub(crate) fn move_center(&mut self, room: usize, center: Cell) {
        let old = std::mem::replace(&mut self.rooms.list[room].center, center);
        let of_links = self
            .rooms
            .required_links
            .iter_mut()
            .flat_map(|(a, b)| [a, b]);
        let of_passages = self.rooms.passages.iter_mut().flat_map(|(_, ends)| ends);
        for end in of_links.chain(of_passages) {
            if *end == old {
                *end = center;
            }
        }
    }

    /// Hands the room over to a flow, which alone decides where it is and how it is entered.
    pub(crate) fn mark_planned(&mut self, room: usize, label: RoomLabel, gates: Vec<Gate>) {
        let room = &mut self.rooms.list[room];
        room.label = Some(Box::new(label));
        room.is_required = true;
        room.opened = gates;
        if let Some(prefab) = &mut room.prefab {
            prefab.placement = Placement::Anywhere;
        }
    }

    /// Whether a room's floor may lie within the bounds of another.
    pub(crate) fn has_interlocking_rooms(&self) -> bool {
        self.rooms.may_interlock
    }

    pub(crate) fn allow_interlocking_rooms(&mut self) {
        self.rooms.may_interlock = true;
    }

    /// The pairs of rooms that the layout wants joined, by their centres.
    pub(crate) fn required_links(&self) -> &[(Cell, Cell)] {
        &self.rooms.required_links
    }

    pub(crate) fn require_link(&mut self, from: Cell, to: Cell) {
        self.rooms.required_links.push((from, to));
    }

    /// Digs a way between two rooms that were built wall to wall, and protects its walls.
    pub(crate) fn add_passage(&mut self, passage: Rect, rooms: [usize; 2]) {
        self.floor.corridors.fill(passage);
        self.floor
            .keep_out
            .fill(passage.grown(self.wall_thickness()));
        let centers = rooms.map(|room| self.rooms.list[room].center);
        self.rooms.passages.push((passage, centers));
    }

    /// The centres of the rooms at each passage that has one of `cells` in it or in its walls.
    pub(crate) fn rooms_of_passages_over(&self, cells: &BitGrid) -> BTreeSet<Cell> {
        let mut centers = BTreeSet::new();
        for (passage, ends) in &self.rooms.passages {
            if cells.any_in(passage.grown(self.wall_thickness())) {
                centers.extend(ends);
            }
        }
        centers
    }

    /// A doorway through a thick wall that two rooms share has a door at one end only. These are
    /// the other ends, each as a gate of the room there.
    pub(crate) fn doorless_ends(&self) -> &[Gate] {
        &self.rooms.doorless_ends
    }

    pub(crate) fn add_doorless_end(&mut self, end: Gate) {
        self.rooms.doorless_ends.push(end);
    }

    /// Forgets the doorless ends of the doorways that have become `walls`.
    pub(crate) fn remove_doorless_ends(&mut self, walls: &BitGrid) {
        let ends = &mut self.rooms.doorless_ends;
        ends.retain(|end| !walls.any_in(end.span));
    }

    /// The body positions inside prefabs that no entrance leads to.
    pub(crate) fn closed_off(&self) -> &[Cell] {
        &self.rooms.closed_off
    }

    pub(crate) fn close_off(&mut self, positions: impl Iterator<Item = Cell>) {
        self.rooms.closed_off.extend(positions);
    }

    /// Where the doors of built rooms go: one line of cells in each doorway, beside the room's
    /// floor.
    pub(crate) fn doorways(&self) -> BitGrid {
        let walled_rooms = self
            .land()
            .map(|land| self.floor.rooms.without(&land.country));
        let mut beside_rooms = walled_rooms
            .as_ref()
            .unwrap_or(&self.floor.rooms)
            .map(|cells| cells.ring[0] | cells.ring[2] | cells.ring[4] | cells.ring[6]);
        beside_rooms.keep(&self.floor.corridors);
        for end in &self.rooms.doorless_ends {
            beside_rooms.erase(end.span);
        }
        beside_rooms
    }

    /// Whether a corridor could enter the room through `gate`.
    pub(crate) fn can_open(&self, room: &DraftRoom, gate: Gate) -> bool {
        let body = self.body_size();
        let meets_floor = self.floor.rooms.all_in(gate.narrowed(body).inside(body));
        let may_be_there = room.gates.is_some() || !self.is_above_the_floor(gate);
        meets_floor
            && may_be_there
            && room.admits(gate)
            && self.is_diggable(gate.landing(room.bounds, body))
    }

    /// Whether a side view's player would drop from the gate into its room.
    pub(crate) fn is_above_the_floor(&self, gate: Gate) -> bool {
        let beneath = gate.inside(1).beside(Side::Down);
        self.is_side_view() && gate.side.is_sideways() && self.floor.rooms.any_in(beneath)
    }

    /// Every gate that could open in one side of the room, for a corridor of `width`.
    pub(crate) fn gates(&self, room: &DraftRoom, side: Side, width: i32) -> Vec<Gate> {
        let mut gates = match &room.gates {
            Some(gates) => gates.clone(),
            None => {
                let interior = room.interior();
                let last_offset = (interior.beside(side).area() as i32 - width).max(0);
                let new = (0..=last_offset).map(|offset| gate_at(interior, side, offset, width));
                let open = room
                    .opened
                    .iter()
                    .copied()
                    .filter(|gate| gate.width() != width);
                new.chain(open).collect()
            }
        };
        gates.retain(|&gate| gate.side == side && self.can_open(room, gate));
        gates
    }

    /// Records a gate as open, for a caller who digs its doorway.
    pub(crate) fn mark_opened(&mut self, room: usize, gate: Gate) {
        self.rooms.list[room].opened.push(gate);
    }

    /// Digs the doorway, and the cells in front of it.
    pub(crate) fn open(&mut self, room: usize, gate: Gate) {
        let body = self.body_size();
        let floor = &mut self.floor;
        let room = &mut self.rooms.list[room];
        if room.opened.contains(&gate) {
            return;
        }
        room.opened.push(gate);
        floor.corridors.fill(
            gate.passage(room.bounds)
                .union(gate.landing(room.bounds, body)),
        );
        if floor.rooms.all_in(gate.inside(1)) {
            return;
        }
        // Where the room curves away from a wide doorway, extra floor keeps the way in as wide.
        for cell in gate.span.cells() {
            let inwards = |depth: i32| cell - gate.side.step() * depth;
            let is_own_floor = |cell| room.interior().contains(cell) && floor.rooms.has(cell);
            let gap = (1..=4)
                .find(|&depth| is_own_floor(inwards(depth)))
                .unwrap_or(1);
            for depth in 1..=gap {
                floor.rooms.set(inwards(depth), true);
            }
        }
    }
}
