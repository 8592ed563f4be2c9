//! Turns a line that the stage chose into doors and walls that nothing can slip past.

use super::cut::Cut;
use super::{thick_wall, thin_wall};
use crate::draft::{Draft, FloorKind};
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::map::Ends;
use crate::recipe::MinWidths;
use crate::search::{connected_parts, walking};
use crate::stages::survey::MIN_CHAMBER_AREA;

/// How many places a thick wall tries, and the cells from one to the next.
const THICK_WALL_PLACES: usize = 5;
const THICK_WALL_STEP: usize = 2;
/// A new wall may cut off this much floor in one piece, which is then filled.
const NOOK: u32 = 16;

pub(super) struct Barrier {
    pub doors: BitGrid,
    /// Where the key may lie: what a body reaches of the section. It holds a room.
    pub key_floor: BitGrid,
    /// The floor between the barrier before and this one.
    section: BitGrid,
    walls: BitGrid,
    dug: BitGrid,
}

pub(super) struct BarrierBuilder {
    ends: Ends,
    door_width: i32,
    doorways: BitGrid,
    /// The floor up to the last barrier, with its doors.
    passed: BitGrid,
    /// Where no new door may be.
    settled: BitGrid,
    /// The floor that barriers have dug, which is in no room yet.
    dug: BitGrid,
}

impl BarrierBuilder {
    pub(super) fn new(draft: &Draft, ends: Ends, door_width: i32) -> Self {
        let empty = BitGrid::new(draft.size());
        let mut settled = empty.clone();
        [ends.start, ends.exit]
            .into_iter()
            .for_each(|cell| settled.set(cell, true));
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
                behind.fill(way)
            } else {
                behind.erase(way)
            }
        }
        self.take_sides(&mut behind, &floor);
        let mut front = floor.without(&behind);
        let doors = self.doorways_between(&front, &behind);
        front.remove(&doors);
        behind.remove(&doors);

        let check = |mut cut: Cut| {
            cut.doors.add(&doors);
            self.check(draft, floor.clone(), cut)
        };
        if draft.min_widths() == MinWidths::ONE {
            return check(thin_wall::cut(front, behind, self.door_width));
        }
        // A thick wall at a fork easily blocks a branch, so it moves on until it finds a plain stretch.
        (0..THICK_WALL_PLACES).find_map(|_| {
            let barrier = check(thick_wall::cut(
                draft,
                &front,
                &behind,
                &self.settled,
                self.door_width,
            ));
            for _ in 0..THICK_WALL_STEP {
                front.add(&front.dilated().shared_with(&behind));
                behind.remove(&front);
            }
            barrier
        })
    }

    pub(super) fn build(&mut self, draft: &mut Draft, barrier: Barrier) -> Barrier {
        draft.dig_cells(FloorKind::Organic, &barrier.dug);
        self.dug.add(&barrier.dug);
        draft.fill_in_cells(FloorKind::Organic, &barrier.walls);
        draft.fill_in_cells(FloorKind::Corridor, &barrier.walls);
        draft.fill_in_cells(FloorKind::Organic, &barrier.doors);
        draft.dig_cells(FloorKind::Corridor, &barrier.doors);
        self.passed.add(&barrier.section);
        self.passed.add(&barrier.doors);
        self.settled.add(&barrier.section);
        self.settled.add(&barrier.doors.dilated());
        barrier
    }

    /// Floor that an earlier barrier dug beyond its doors is behind this one if it touches nothing in front.
    fn take_sides(&self, behind: &mut BitGrid, floor: &BitGrid) {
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

    fn check(&self, draft: &Draft, mut floor: BitGrid, cut: Cut) -> Option<Barrier> {
        let Cut {
            mut walls,
            dug,
            doors,
        } = cut;
        let size = draft.size();
        floor.add(&dug);
        floor.remove(&walls);
        let regions = connected_parts(&walking(&floor));
        let main = regions.runs.label_at(self.ends.start)?;
        if (0..)
            .zip(&regions.areas)
            .any(|(region, &area)| region != main && area > NOOK)
        {
            return None;
        }
        walls.add(&regions.to_bits(size, |region| region != main));
        floor.remove(&walls);

        let open = floor.without(&doors);
        let front = connected_parts(&walking(&open)).around(self.ends.start, size);
        let beyond = open.without(&front);
        let touches = |cells: &[Cell], side: &BitGrid| {
            cells
                .iter()
                .flat_map(|c| c.neighbors())
                .any(|c| side.has(c))
        };
        let needed = groups_where(&doors, |cells| {
            touches(cells, &front) && touches(cells, &beyond)
        });

        let mut section = front.without(&self.passed);
        section.remove(&self.doorways);
        let key_floor = match draft.body_size() {
            1 => section.clone(),
            _ => section.shared_with(&self.reached_by_body(draft, &floor, &needed)?),
        };
        // Even steps that cut corners must not get further than straight ones.
        let sound = !front.dilated().overlaps(&beyond)
            && beyond.has(self.ends.exit)
            && holds_a_room(draft, &key_floor, self.ends.start)
            && Regions::of(&needed)
                .cells()
                .iter()
                .all(|span| is_gap_in_a_wall(span, &floor))
            && !doors.overlaps(&self.settled)
            && !walls.overlaps(&self.settled)
            && !walls.overlaps(draft.keep_out())
            && suits_fixed_lakes(draft, &floor, &needed, &self.passed)
            && !walls.overlaps(&self.doorways.dilated())
            && !needed.without(&self.doorways).overlaps(draft.keep_out())
            && !needed
                .without(&self.doorways)
                .overlaps(&self.doorways.dilated())
            && !doors.without(&needed).overlaps(&front.dilated());
        sound.then_some(Barrier {
            doors: needed,
            key_floor,
            section,
            walls,
            dug,
        })
    }

    /// The floor that a body gets to while `doors` are shut. `None` if it is cut off from much even when they open.
    fn reached_by_body(&self, draft: &Draft, floor: &BitGrid, doors: &BitGrid) -> Option<BitGrid> {
        let size = draft.size();
        let body = draft.body_size();
        let regions = connected_parts(&walking(&draft.body_positions(floor.clone())));
        let positions = regions.largest(size);
        let around = |cell: Cell| Rect::of_cell(cell).overlapping_squares(body);
        let mut goals = draft
            .rooms()
            .iter()
            .map(|room| room.center)
            .chain([self.ends.start, self.ends.exit]);
        let is_whole = regions.areas.iter().filter(|&&area| area > NOOK).count() <= 1
            && goals.all(|goal| positions.any_in(around(goal)));

        let parts = connected_parts(&walking(
            &draft
                .body_positions(floor.without(doors))
                .shared_with(&positions),
        ));
        let first = around(self.ends.start)
            .cells()
            .find_map(|cell| parts.runs.label_at(cell));
        is_whole.then(|| {
            parts
                .to_bits(size, |part| Some(part) == first)
                .squares(body)
        })
    }
}

/// Whether `section` has floor of a built room besides the start, or organic floor enough to become a chamber.
fn holds_a_room(draft: &Draft, section: &BitGrid, start: Cell) -> bool {
    let has_chamber = || {
        let organic = section.shared_with(draft.organic());
        organic
            .rows()
            .any(|run| run.area() >= MIN_CHAMBER_AREA.into())
            || Regions::of(&organic)
                .areas
                .iter()
                .any(|&area| area >= MIN_CHAMBER_AREA)
    };
    section
        .shared_with(draft.room_floor())
        .cells()
        .any(|cell| cell != start)
        || has_chamber()
}

/// Fixed lakes and drawn rooms need no walls, so a barrier beside them could leave thin rock, or have a door in
/// the water or in an earlier section.
fn suits_fixed_lakes(
    draft: &Draft,
    new_floor: &BitGrid,
    doors: &BitGrid,
    passed: &BitGrid,
) -> bool {
    draft.fixed_lakes().is_none_or(|lakes| {
        let [old, new] = [draft.floor(), new_floor.clone()].map(|mut open| {
            open.add(lakes);
            open.gaps_narrower_than(draft.wall_thickness())
        });
        new.without(&old).is_empty()
            && [lakes, passed]
                .iter()
                .all(|cells| !doors.dilated().overlaps(cells))
            && !new_floor.overlaps(lakes)
    })
}

/// Whether the cells lie in one line, with rock at both ends and floor on both sides.
fn is_gap_in_a_wall(span: &[Cell], floor: &BitGrid) -> bool {
    let Some(rect) = Rect::around(span.iter().copied()) else {
        return false;
    };
    [Side::Up, Side::Right].into_iter().any(|way| {
        let flank = way.clockwise();
        rect.beside(flank).area() == 1
            && [way, way.opposite()]
                .into_iter()
                .all(|side| floor.all_in(rect.beside(side)))
            && [flank, flank.opposite()]
                .into_iter()
                .all(|side| !floor.any_in(rect.beside(side)))
    })
}

/// The connected groups of `cells` that `wanted` picks.
fn groups_where(cells: &BitGrid, wanted: impl Fn(&[Cell]) -> bool) -> BitGrid {
    let regions = Regions::of(cells);
    let picked: Vec<bool> = regions.cells().iter().map(|group| wanted(group)).collect();
    regions.to_bits(cells.size(), |region| picked[region as usize])
}
