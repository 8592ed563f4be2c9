//! The map while the stages work on it. The pipeline makes one for each attempt.

use std::sync::Arc;

use super::context::MapContext;
use super::sketch::SketchCells;
use crate::foundation::Warning;
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::map::{PlacedPrefab, RoomLabel};
use crate::recipe::{FeatureId, Gate, MinWidths};
use std::collections::BTreeSet;
use std::rc::Rc;

pub(crate) struct Draft {
    pub context: MapContext,
    /// The cells of each zone.
    pub areas: Arc<[BitGrid]>,
    pub min: MinWidths,
    pub room_floor: BitGrid,
    /// Free-form floor, which is later cut into chambers.
    pub organic: BitGrid,
    /// Corridors and doorways. Where they cross organic floor, that counts.
    pub corridors: BitGrid,
    /// The bounds of all rooms. Nothing is dug there except through a gate, so no wall is torn open.
    pub keep_out: BitGrid,
    pub rooms: Vec<DraftRoom>,
    /// The links that a layout requires, between the rooms with these centres.
    pub links: Vec<(Cell, Cell)>,
    /// Of each doorway in a thick wall that two rooms share: the end that gets no door, seen from the room there.
    pub doorless_ends: Vec<Gate>,
    /// The body positions inside prefabs that no entrance leads to.
    pub closed_off: Vec<Cell>,
    /// The layout's own start, which a prefab may overrule.
    pub start: Option<Cell>,
    /// Set for the features, which may dig more floor behind a narrow way than the start has.
    pub chosen_start: Option<Cell>,
    /// Where the start and the exit must be, if anything says so.
    pub fixed_ends: [Option<Cell>; 2],
    /// The ways between rooms that were built wall to wall, each with the centres of its two rooms.
    pub passages: Vec<(Rect, [Cell; 2])>,

    /// Whether a room's floor may lie within the bounds of another.
    pub has_interlocking_rooms: bool,
    pub sketch: Option<Rc<SketchCells>>,
    /// Rock that tunnels leave alone, though later steps may dig it.
    pub no_tunnels: Option<BitGrid>,
    /// The features that the sketch has laid.
    pub drawn_features: Vec<(Cell, FeatureId)>,
    /// The cells of those that cannot be walked on. `None` without a sketch.
    pub drawn_lakes: Option<BitGrid>,
    pub warnings: Vec<Warning>,
}

/// A built room with its walls, before the survey has read it from the cells.
pub(crate) struct DraftRoom {
    /// The room with its walls.
    pub bounds: Rect,
    pub wall_thickness: i32,
    /// The floor of a room that leaves the rest of its bounds to others. Otherwise it is empty.
    pub parts: Vec<Rect>,
    pub center: Cell,
    pub zone: usize,
    pub joining: Joining,
    /// The only ways in, or `None` if a gate may be anywhere in the wall.
    pub gates: Option<Vec<Gate>>,
    pub opened: Vec<Gate>,
    /// Whether the room must keep to one entrance.
    pub dead_end: bool,
    pub prefab: Option<Box<PlacedPrefab>>,
    pub label: Option<Box<RoomLabel>>,
}

/// How a room comes to be joined to the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Joining {
    /// By the spanning tree and its loops.
    Corridors,
    /// By doors in the walls that it shares.
    SharedWalls,
    /// By the organic floor around it.
    Tunnels,
}

impl DraftRoom {
    pub(crate) fn new(
        interior: Rect,
        wall: i32,
        center: Cell,
        zone: usize,
        joining: Joining,
    ) -> Self {
        Self {
            bounds: interior.grown(wall),
            wall_thickness: wall,
            parts: Vec::new(),
            center,
            zone,
            joining,
            gates: None,
            opened: Vec::new(),
            dead_end: false,
            prefab: None,
            label: None,
        }
    }

    pub(crate) fn interior(&self) -> Rect {
        self.bounds.grown(-self.wall_thickness)
    }

    /// The cells that are this room's alone, without its walls.
    pub(crate) fn space(&self) -> impl Iterator<Item = Rect> {
        self.parts
            .iter()
            .copied()
            .chain(self.parts.is_empty().then(|| self.interior()))
    }

    /// The same with its walls.
    pub(crate) fn footprint(&self) -> impl Iterator<Item = Rect> {
        self.space().map(|part| part.grown(self.wall_thickness))
    }

    /// Whether `gate` is open already, or could open and leave wall between itself and the others.
    pub(crate) fn admits(&self, gate: Gate) -> bool {
        let clashes = |open: &Gate| self.dead_end || self.are_too_close(*open, gate);
        self.opened.contains(&gate) || !self.opened.iter().any(clashes)
    }

    /// Whether the wall between two gates would be too thin if both were open.
    pub(crate) fn are_too_close(&self, a: Gate, b: Gate) -> bool {
        let way = |gate: Gate| {
            if self.wall_thickness > 1 {
                gate.passage(self.bounds)
            } else {
                gate.span
            }
        };
        a.side == b.side && way(a).grown(self.wall_thickness).intersects(way(b))
    }
}

/// The gate `offset` cells along one wall of `interior`, narrowed if the wall is shorter than `width`.
pub(crate) fn gate_at(interior: Rect, side: Side, offset: i32, width: i32) -> Gate {
    let wall = interior.beside(side);
    let along = Cell::new(offset, 0);
    let size = Cell::new(width, 1);
    let (along, size) = if side.is_sideways() {
        (along.transposed(), size.transposed())
    } else {
        (along, size)
    };
    Gate {
        span: Rect::new(wall.min + along, size).pushed_into(wall),
        side,
    }
}

pub(crate) fn middle_gate(interior: Rect, side: Side, width: i32) -> Gate {
    gate_at(
        interior,
        side,
        (interior.beside(side).area() as i32 - width) / 2,
        width,
    )
}

impl Draft {
    pub(crate) fn new(context: &MapContext, areas: Arc<[BitGrid]>, min: MinWidths) -> Self {
        let size = context.size;
        Self {
            context: context.clone(),
            areas,
            min,
            room_floor: BitGrid::new(size),
            organic: BitGrid::new(size),
            corridors: BitGrid::new(size),
            keep_out: BitGrid::new(size),
            rooms: Vec::new(),
            links: Vec::new(),
            doorless_ends: Vec::new(),
            closed_off: Vec::new(),
            start: None,
            chosen_start: None,
            fixed_ends: [None; 2],
            passages: Vec::new(),
            has_interlocking_rooms: false,
            sketch: None,
            no_tunnels: None,
            drawn_features: Vec::new(),
            drawn_lakes: None,
            warnings: Vec::new(),
        }
    }

    pub(crate) fn size(&self) -> Cell {
        self.context.size
    }

    pub(crate) fn zone_at(&self, cell: Cell) -> Option<usize> {
        self.areas.iter().position(|area| area.has(cell))
    }

    /// Every cell that can be walked on.
    pub(crate) fn floor(&self) -> BitGrid {
        let mut floor = self.room_floor.clone();
        floor.add(&self.organic);
        floor.add(&self.corridors);
        floor
    }

    /// The top left cell of each place on `floor` where a body can stand.
    pub(crate) fn body_positions(&self, floor: BitGrid) -> BitGrid {
        let mut positions = floor.square_corners(self.min.body);
        self.closed_off
            .iter()
            .for_each(|&cell| positions.set(cell, false));
        positions
    }

    /// The floor that a body can get to. The rest is nooks and cracks.
    pub(crate) fn floor_in_reach(&self) -> BitGrid {
        let regions = Regions::of(&self.body_positions(self.floor()));
        let body = self.min.body;
        let at_start = self
            .chosen_start
            .iter()
            .flat_map(|&start| Rect::of_cell(start).overlapping_squares(body).cells());
        let own = at_start.max_by_key(|&cell| {
            regions
                .runs
                .label_at(cell)
                .map(|it| regions.areas[it as usize])
        });
        own.map_or_else(
            || regions.largest(self.size()),
            |cell| regions.around(cell, self.size()),
        )
        .squares(body)
    }

    /// Where the doors of built rooms go: one line of cells in each doorway, beside the room's floor.
    pub(crate) fn doorways(&self) -> BitGrid {
        let mut beside_rooms = self
            .room_floor
            .map(|cells| cells.ring[0] | cells.ring[2] | cells.ring[4] | cells.ring[6]);
        beside_rooms.keep(&self.corridors);
        self.doorless_ends
            .iter()
            .for_each(|end| beside_rooms.erase(end.span));
        beside_rooms
    }

    pub(crate) fn add_room(&mut self, room: DraftRoom) {
        room.footprint().for_each(|part| self.keep_out.fill(part));
        self.rooms.push(room);
    }

    pub(crate) fn remove_rooms(&mut self, unwanted: impl Fn(&DraftRoom) -> bool) {
        let mut gone = BTreeSet::new();
        let wall = self.min.wall;
        for room in self.rooms.extract_if(.., |room| unwanted(room)) {
            room.space().for_each(|part| self.room_floor.erase(part));
            room.footprint().for_each(|part| self.keep_out.erase(part));
            gone.insert(room.center);
        }
        for (passage, _) in self
            .passages
            .extract_if(.., |(_, ends)| ends.iter().any(|end| gone.contains(end)))
        {
            self.corridors.erase(passage);
            self.keep_out.erase(passage.grown(wall));
            self.doorless_ends
                .retain(|end| !passage.intersects(end.span));
            self.rooms
                .iter_mut()
                .for_each(|room| room.opened.retain(|gate| !passage.intersects(gate.span)));
        }
        // Rooms may share walls, which the loops above took from the survivors too.
        let halls = self.passages.iter().map(|(passage, _)| passage.grown(wall));
        self.rooms
            .iter()
            .flat_map(DraftRoom::footprint)
            .chain(halls)
            .for_each(|part| self.keep_out.fill(part));
    }

    pub(crate) fn is_diggable(&self, rect: Rect) -> bool {
        self.context.inner.encloses(rect) && !self.keep_out.any_in(rect)
    }

    /// Whether a corridor could enter the room through `gate`.
    pub(crate) fn can_open(&self, room: &DraftRoom, gate: Gate) -> bool {
        let body = self.min.body;
        let meets_floor = self.room_floor.all_in(gate.narrowed(body).inside(body));
        meets_floor && room.admits(gate) && self.is_diggable(gate.landing(room.bounds, body))
    }

    /// Every gate that could open in one side of the room, for a corridor of `width`.
    pub(crate) fn gates(&self, room: &DraftRoom, side: Side, width: i32) -> Vec<Gate> {
        let interior = room.interior();
        let last_offset = (interior.beside(side).area() as i32 - width).max(0);
        let mut gates = match &room.gates {
            Some(gates) => gates.clone(),
            None => (0..=last_offset)
                .map(|offset| gate_at(interior, side, offset, width))
                .collect(),
        };
        gates.extend(
            room.opened
                .iter()
                .filter(|gate| gate.width() != width && room.gates.is_none()),
        );
        gates.retain(|&gate| gate.side == side && self.can_open(room, gate));
        gates
    }

    /// Digs the doorway, and the cells in front of it.
    pub(crate) fn open(&mut self, room: usize, gate: Gate) {
        let room = &mut self.rooms[room];
        if room.opened.contains(&gate) {
            return;
        }
        room.opened.push(gate);
        self.corridors.fill(
            gate.passage(room.bounds)
                .union(gate.landing(room.bounds, self.min.body)),
        );
        if self.room_floor.all_in(gate.inside(1)) {
            return;
        }
        // Where the room curves away from a wide doorway, extra floor keeps the way in at its full width.
        for cell in gate.span.cells() {
            let inwards = |depth: i32| cell - gate.side.step() * depth;
            let is_own_floor = |cell| room.interior().contains(cell) && self.room_floor.has(cell);
            let depth = (1..=4)
                .find(|&depth| is_own_floor(inwards(depth)))
                .unwrap_or(1);
            (1..=depth).for_each(|depth| self.room_floor.set(inwards(depth), true));
        }
    }
}
