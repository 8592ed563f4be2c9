//! Turns a line that the stage chose into doors and walls that nothing can slip past.

use super::cut::Cut;
use super::{thick_wall, thin_wall};
use crate::draft::{Draft, FloorKind};
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::map::Ends;
use crate::recipe::{Gate, MinWidths};
use crate::search::{connected_parts, walking};
use crate::stages::survey::MIN_CHAMBER_AREA;

/// How many places a thick wall tries, and the cells from one to the next.
const THICK_WALL_PLACES: usize = 5;
const THICK_WALL_STEP: usize = 2;
/// A new wall may cut off this much floor in one piece, which is then filled.
const MAX_NOOK_AREA: u32 = 16;

pub(super) struct Barrier {
    pub doors: BitGrid,
    /// Where the key may lie: what a body reaches of the section. It holds a room.
    pub key_floor: BitGrid,
    /// The floor between the barrier before and this one.
    section: BitGrid,
    walls: BitGrid,
    dug: BitGrid,
    /// For a limited lock, the corridor that is dug for it, which may have no cells.
    pub tunnel: Option<BitGrid>,
    /// The end of that corridor that gets no door, if it leads through a thick wall of two rooms.
    pub doorless_end: Option<Gate>,
}

impl Barrier {
    /// The draft's floor as it will be once this is built.
    pub(super) fn floor_after(&self, draft: &Draft) -> BitGrid {
        let mut floor = draft.floor();
        floor.add(&self.dug);
        floor.remove(&self.walls);
        floor
    }
}

pub(super) struct BarrierBuilder {
    pub ends: Ends,
    pub door_width: i32,
    pub doorways: BitGrid,
    /// The floor up to the last barrier, with its doors.
    pub passed: BitGrid,
    /// Where no new door may be.
    pub settled: BitGrid,
    /// The floor that barriers have dug, which is in no room yet.
    dug: BitGrid,
}

impl BarrierBuilder {
    pub(super) fn new(draft: &Draft, ends: Ends, door_width: i32) -> Self {
        let empty = BitGrid::new(draft.size());
        let mut settled = empty.clone();
        settled.set(ends.start, true);
        settled.set(ends.exit, true);
        Self {
            ends,
            door_width,
            doorways: draft.doorways(),
            passed: empty.clone(),
            settled,
            dug: empty,
        }
    }

    /// A barrier in front of the cells `behind`, if one can be built without harm.
    pub(super) fn propose(&self, draft: &Draft, behind: &BitGrid) -> Option<Barrier> {
        let floor = draft.floor();
        // `behind` is older than the walls of earlier barriers, which must not get a door.
        let mut behind = floor.shared_with(behind);
        for end in draft.doorless_ends() {
            // Up to its door, a doorway takes the side of the room at its other end.
            let way = end.span.extended(end.side, draft.wall_thickness() - 2);
            if behind.has(end.inside(1).min) {
                behind.fill(way);
            } else {
                behind.erase(way);
            }
        }
        self.add_dug_floor(&mut behind, &floor);
        let mut front = floor.without(&behind);
        let doors = self.doorways_between(&front, &behind);
        front.remove(&doors);
        behind.remove(&doors);

        let check = |mut cut: Cut| {
            cut.doors.add(&doors);
            self.check(draft, floor.clone(), cut, None)
        };
        if draft.min_widths() == MinWidths::ONE {
            return check(thin_wall::cut(front, behind, self.door_width));
        }
        // A thick wall at a fork easily blocks a branch, so it moves on until it finds a plain
        // stretch.
        for _ in 0..THICK_WALL_PLACES {
            let cut = thick_wall::cut(draft, &front, &behind, &self.settled, self.door_width);
            if let Some(barrier) = check(cut) {
                return Some(barrier);
            }
            for _ in 0..THICK_WALL_STEP {
                front.add(&front.dilated().shared_with(&behind));
                behind.remove(&front);
            }
        }
        None
    }

    pub(super) fn build(&mut self, draft: &mut Draft, barrier: &Barrier) {
        draft.dig_cells(FloorKind::Organic, &barrier.dug);
        self.dug.add(&barrier.dug);
        draft.fill_in_cells(FloorKind::Organic, &barrier.walls);
        draft.fill_in_cells(FloorKind::Corridor, &barrier.walls);
        draft.fill_in_cells(FloorKind::Organic, &barrier.doors);
        draft.dig_cells(FloorKind::Corridor, &barrier.doors);
        if let Some(tunnel) = &barrier.tunnel {
            draft.remove_doorless_ends(&barrier.walls);
            draft.remove_doorless_ends(tunnel);
            if let Some(end) = barrier.doorless_end {
                draft.add_doorless_end(end);
            }
            if !tunnel.is_empty() {
                draft.fill_in_cells(FloorKind::Organic, tunnel);
                draft.dig_cells(FloorKind::Corridor, tunnel);
                // It may cross the bounds of a room that it does not enter.
                draft.allow_interlocking_rooms();
            }
            self.doorways = draft.doorways();
        }
        self.passed.add(&barrier.section);
        self.passed.add(&barrier.doors);
        self.settled.add(&barrier.section);
        self.settled.add(&barrier.doors.dilated());
    }

    /// Adds to `behind` the floor that earlier barriers have dug beyond their doors, where it
    /// touches nothing in front.
    fn add_dug_floor(&self, behind: &mut BitGrid, floor: &BitGrid) {
        let dug = self.dug.shared_with(floor).without(&self.settled);
        if !dug.is_empty() {
            let front = floor.without(behind).without(&dug).dilated();
            behind.add(&groups_where(&dug, |cells| {
                cells.iter().all(|&cell| !front.has(cell))
            }));
        }
    }

    /// The whole doorways of built rooms that touch both sides.
    fn doorways_between(&self, front: &BitGrid, behind: &BitGrid) -> BitGrid {
        let mut seam = front.dilated();
        seam.keep(&behind.dilated());
        groups_where(&self.doorways, |cells| {
            cells.iter().any(|&cell| seam.has(cell))
        })
    }

    /// The barrier that the cut makes of `floor`, or `None` if it would leak or do harm.
    /// The `reworked` cells may become walls and doors even in the wall of a room.
    pub(super) fn check(
        &self,
        draft: &Draft,
        mut floor: BitGrid,
        cut: Cut,
        reworked: Option<&BitGrid>,
    ) -> Option<Barrier> {
        let Cut {
            mut walls,
            dug,
            doors,
        } = cut;
        floor.add(&dug);
        floor.remove(&walls);
        walls.add(&self.nooks_of(&floor)?);
        floor.remove(&walls);

        let open = floor.without(&doors);
        let front = connected_parts(&walking(&open)).around(self.ends.start, draft.size());
        let beyond = open.without(&front);
        // A proposed door that does not lie between the two sides stays as it was.
        let needed_doors = groups_where(&doors, |door| {
            touches(door, &front) && touches(door, &beyond)
        });

        let mut section = front.without(&self.passed);
        section.remove(&self.doorways);
        let key_floor = if draft.body_size() == 1 {
            section.clone()
        } else {
            section.shared_with(&self.reached_by_body(draft, &floor, &needed_doors)?)
        };

        let unless_reworked = |cells: &BitGrid| match reworked {
            Some(reworked) => cells.without(reworked),
            None => cells.clone(),
        };
        // Even steps that cut corners must not get further than straight ones.
        let around_front = front.dilated();
        let at_gates = self.ends.at_gates(draft.map_gates());
        let is_sound = !around_front.overlaps(&beyond)
            && !around_front.overlaps(&doors.without(&needed_doors))
            && beyond.has(self.ends.exit)
            && front.has(at_gates.start)
            && beyond.has(at_gates.exit)
            && holds_a_room(draft, &key_floor, self.ends.start)
            && !doors.overlaps(&self.settled)
            && are_gaps_in_walls(&needed_doors, &floor)
            && self.allows_doors(draft, &unless_reworked(&needed_doors))
            && self.allows_walls(draft, &unless_reworked(&walls))
            && draft
                .land()
                .is_none_or(|land| !floor.overlaps(&land.blocked))
            && suits_fixed_lakes(draft, &floor, &needed_doors, &self.passed);
        is_sound.then_some(Barrier {
            doors: needed_doors,
            key_floor,
            section,
            walls,
            dug,
            tunnel: None,
            doorless_end: None,
        })
    }

    /// The parts of `floor` that are cut off from the start. `None` if one is too large to fill in.
    fn nooks_of(&self, floor: &BitGrid) -> Option<BitGrid> {
        let regions = connected_parts(&walking(floor));
        let main = regions.runs.label_at(self.ends.start)?;
        for (region, &area) in (0..).zip(&regions.areas) {
            if region != main && area > MAX_NOOK_AREA {
                return None;
            }
        }
        Some(regions.to_bits(floor.size(), |region| region != main))
    }

    /// Whether the new doors keep away from rooms and their doorways.
    fn allows_doors(&self, draft: &Draft, doors: &BitGrid) -> bool {
        let new_doors = doors.without(&self.doorways);
        !new_doors.overlaps(draft.keep_out()) && !new_doors.overlaps(&self.doorways.dilated())
    }

    /// Whether the walls keep away from earlier sections, from rooms and from their doorways.
    fn allows_walls(&self, draft: &Draft, walls: &BitGrid) -> bool {
        !walls.overlaps(&self.settled)
            && !walls.overlaps(draft.keep_out())
            && !walls.overlaps(&self.doorways.dilated())
    }

    /// The floor that a body gets to from the start while `doors` are shut. `None` if, even with
    /// the doors open, it misses a room, the start, the exit or more floor than a nook.
    fn reached_by_body(&self, draft: &Draft, floor: &BitGrid, doors: &BitGrid) -> Option<BitGrid> {
        let size = draft.size();
        let body = draft.body_size();
        let positions_over = |cell: Cell| Rect::of_cell(cell).overlapping_squares(body);

        let open_parts = connected_parts(&walking(&draft.body_positions(floor.clone())));
        let main_part = open_parts.largest(size);
        let large_parts = open_parts
            .areas
            .iter()
            .filter(|&&area| area > MAX_NOOK_AREA);
        let centers = draft.rooms().iter().map(|room| room.center);
        let arrivals = draft.map_gates().iter().map(|gate| gate.arrival);
        let mut goals = centers
            .chain(arrivals)
            .chain([self.ends.start, self.ends.exit]);
        if large_parts.count() > 1 || !goals.all(|goal| main_part.any_in(positions_over(goal))) {
            return None;
        }

        let off_doors = draft
            .body_positions(floor.without(doors))
            .shared_with(&main_part);
        let shut_parts = connected_parts(&walking(&off_doors));
        let start_part = positions_over(self.ends.start)
            .cells()
            .find_map(|position| shut_parts.runs.label_at(position));
        let at_gate = self.ends.at_gates(draft.map_gates()).start;
        let is_joined = |position| shut_parts.runs.label_at(position) == start_part;
        if at_gate != self.ends.start && !positions_over(at_gate).cells().any(is_joined) {
            return None;
        }
        let reached = shut_parts.to_bits(size, |part| Some(part) == start_part);
        Some(reached.squares(body))
    }
}

/// Whether one of the cells shares a side with `floor`.
fn touches(cells: &[Cell], floor: &BitGrid) -> bool {
    let mut beside = cells.iter().flat_map(|cell| cell.neighbors());
    beside.any(|cell| floor.has(cell))
}

/// Whether `section` has floor of a built room besides the start, or cave enough to become
/// a chamber.
fn holds_a_room(draft: &Draft, section: &BitGrid, start: Cell) -> bool {
    let in_rooms = section.shared_with(draft.room_floor());
    if in_rooms.cells().any(|cell| cell != start) {
        return true;
    }
    let organic = section.shared_with(&draft.cave_floor());
    // One long row settles it, without the search for regions.
    if organic
        .rows()
        .any(|row| row.area() >= MIN_CHAMBER_AREA.into())
    {
        return true;
    }
    let regions = Regions::of(&organic);
    regions.areas.iter().any(|&area| area >= MIN_CHAMBER_AREA)
}

/// Whether the barrier suits a sketch. Its lakes and rooms need no walls, so a barrier beside them
/// could leave thin rock, or have a door in the water or in an earlier section.
fn suits_fixed_lakes(
    draft: &Draft,
    new_floor: &BitGrid,
    doors: &BitGrid,
    passed: &BitGrid,
) -> bool {
    let Some(lakes) = draft.fixed_lakes() else {
        return true;
    };
    let thin_rock_around = |mut floor: BitGrid| {
        floor.add(lakes);
        floor.gaps_narrower_than(draft.wall_thickness())
    };
    let thin_before = thin_rock_around(draft.floor());
    let thin_after = thin_rock_around(new_floor.clone());
    let around_doors = doors.dilated();
    thin_after.without(&thin_before).is_empty()
        && !around_doors.overlaps(lakes)
        && !around_doors.overlaps(passed)
        && !new_floor.overlaps(lakes)
}

fn are_gaps_in_walls(doors: &BitGrid, floor: &BitGrid) -> bool {
    let spans = Regions::of(doors).cells();
    spans.iter().all(|span| is_gap_in_a_wall(span, floor))
}

/// Whether the cells lie in one line, with rock at both ends and floor on both sides.
fn is_gap_in_a_wall(span: &[Cell], floor: &BitGrid) -> bool {
    let Some(rect) = Rect::around(span.iter().copied()) else {
        return false;
    };
    [Side::Up, Side::Right].into_iter().any(|way| {
        let flank = way.clockwise();
        rect.beside(flank).area() == 1
            && floor.all_in(rect.beside(way))
            && floor.all_in(rect.beside(way.opposite()))
            && !floor.any_in(rect.beside(flank))
            && !floor.any_in(rect.beside(flank.opposite()))
    })
}

/// The connected groups of `cells` that `wanted` picks.
fn groups_where(cells: &BitGrid, wanted: impl Fn(&[Cell]) -> bool) -> BitGrid {
    let regions = Regions::of(cells);
    let picked: Vec<bool> = regions.cells().iter().map(|group| wanted(group)).collect();
    regions.to_bits(cells.size(), |region| picked[region as usize])
}
