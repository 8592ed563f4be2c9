//! Turns a line between two parts of the map into doors and walls that nothing can slip past.

use crate::chambers::TINY;
use crate::draft::Draft;
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::map::Ends;

/// How far a wall across organic floor may move on in search of a place for its door.
const ADVANCES: usize = 6;
/// A new wall may cut off this much floor in one piece, which is then filled.
const NOOK: u32 = 16;

pub(super) struct Barrier {
    pub doors: BitGrid,
    /// Where the key may lie: the floor between the barrier before and this one. It holds a room.
    pub section: BitGrid,
    walls: BitGrid,
}

pub(super) struct Builder {
    ends: Ends,
    door_width: i32,
    doorways: BitGrid,
    /// The floor up to the last barrier, with its doors.
    passed: BitGrid,
    /// Where no new door may be.
    settled: BitGrid,
}

impl Builder {
    pub(super) fn new(draft: &Draft, ends: Ends, door_width: i32) -> Self {
        let mut settled = BitGrid::new(draft.size());
        [ends.start, ends.exit].into_iter().for_each(|cell| settled.set(cell, true));
        Self { ends, door_width, doorways: draft.doorways(), passed: BitGrid::new(draft.size()), settled }
    }

    /// A barrier in front of the cells `behind`, if one can be built without harm.
    pub(super) fn propose(&self, draft: &Draft, behind: &BitGrid) -> Option<Barrier> {
        let floor = draft.floor();
        // `behind` is older than the walls of earlier barriers, which must not get a door.
        let (mut front, mut behind) = (floor.without(behind), floor.shared_with(behind));
        let mut doors = self.doorways_between(&front, &behind);
        front.remove(&doors);
        behind.remove(&doors);

        let mut walls = BitGrid::new(draft.size());
        for advance in 1..=ADVANCES {
            let mut seam = front.dilated();
            seam.keep(&behind);
            if seam.is_empty() {
                break;
            }
            behind.remove(&seam);
            for stretch in Regions::with_diagonals(&seam).cells() {
                let door = self.door_in(&stretch, &front, &behind, advance + 1 >= ADVANCES);
                let is_final = !door.is_empty() || advance == ADVANCES;
                stretch
                    .iter()
                    .for_each(|&cell| if is_final { &mut walls } else { &mut front }.set(cell, true));
                door.iter().for_each(|&cell| doors.set(cell, true));
            }
        }
        walls.remove(&doors);
        self.check(draft, floor, doors, walls)
    }

    pub(super) fn build(&mut self, draft: &mut Draft, barrier: Barrier) -> Barrier {
        draft.organic.remove(&barrier.walls);
        draft.corridors.remove(&barrier.walls);
        draft.organic.remove(&barrier.doors);
        draft.corridors.add(&barrier.doors);
        self.passed.add(&barrier.section);
        self.passed.add(&barrier.doors);
        self.settled.add(&barrier.section);
        self.settled.add(&barrier.doors.dilated());
        barrier
    }

    /// The whole doorways of built rooms that touch both sides.
    fn doorways_between(&self, front: &BitGrid, behind: &BitGrid) -> BitGrid {
        let mut seam = front.dilated();
        seam.keep(&behind.dilated());
        groups_where(&self.doorways, |cells| cells.iter().any(|&cell| seam.has(cell)))
    }

    /// The door cells nearest the middle of a stretch of new wall, or none if it has no good place.
    fn door_in(&self, stretch: &[Cell], front: &BitGrid, behind: &BitGrid, last_chance: bool) -> Vec<Cell> {
        let Some(bounds) = Rect::around(stretch.iter().copied()) else { return Vec::new() };
        // At a fork one door would leave the other branch cut off.
        let mut beyond = BitGrid::new(bounds.grown(1).size());
        let around = stretch.iter().flat_map(|cell| cell.ring()).filter(|&cell| behind.has(cell));
        around.for_each(|cell| beyond.set(cell - bounds.grown(1).min, true));
        if !last_chance && Regions::of(&beyond).areas.len() > 1 {
            return Vec::new();
        }
        let suits = |cell: Cell, side: Side| {
            let flanks = [cell + side.clockwise().step(), cell - side.clockwise().step()];
            stretch.binary_search(&cell).is_ok()
                && front.has(cell - side.step())
                && behind.has(cell + side.step())
                && flanks.iter().all(|&flank| !front.has(flank) && !behind.has(flank))
        };
        let span = |cell: Cell, side: Side| -> Vec<Cell> {
            let line = (0..self.door_width).map(|i| cell + side.clockwise().step() * i);
            line.take_while(|&cell| suits(cell, side)).collect()
        };
        let spans = stretch
            .iter()
            .flat_map(|&cell| Side::ALL.map(|side| span(cell, side)))
            .filter(|span| !span.is_empty());
        let rank =
            |span: &Vec<Cell>| (-(span.len() as i32), span[span.len() / 2].distance_squared(bounds.center()));
        spans.min_by_key(rank).unwrap_or_default()
    }

    fn check(
        &self,
        draft: &Draft,
        mut floor: BitGrid,
        doors: BitGrid,
        mut walls: BitGrid,
    ) -> Option<Barrier> {
        let size = draft.size();
        floor.remove(&walls);
        let regions = Regions::of(&floor);
        let main = regions.runs.label_at(self.ends.start)?;
        if (0..).zip(&regions.areas).any(|(region, &area)| region != main && area > NOOK) {
            return None;
        }
        walls.add(&regions.to_bits(size, |region| region != main));
        floor.remove(&walls);

        // Even steps that cut corners must not get further than straight ones.
        let open = floor.without(&doors);
        let [front, loose_front] = [Regions::of(&open), Regions::with_diagonals(&open)].map(|regions| {
            let start = regions.runs.label_at(self.ends.start);
            regions.to_bits(size, |region| Some(region) == start)
        });
        let beyond = open.without(&front);
        let touches =
            |cells: &[Cell], side: &BitGrid| cells.iter().flat_map(|c| c.neighbors()).any(|c| side.has(c));
        let needed = groups_where(&doors, |cells| touches(cells, &front) && touches(cells, &beyond));

        let mut section = front.without(&self.passed);
        section.remove(&self.doorways);
        let sound = front == loose_front
            && beyond.has(self.ends.exit)
            && holds_a_room(draft, &section)
            && Regions::of(&needed).cells().iter().all(|span| is_gap_in_a_wall(span, &floor))
            && !doors.overlaps(&self.settled)
            && !walls.overlaps(&self.settled)
            && !walls.overlaps(&draft.keep_out)
            && !walls.overlaps(&self.doorways.dilated())
            && !needed.without(&self.doorways).overlaps(&draft.keep_out)
            && !needed.without(&self.doorways).overlaps(&self.doorways.dilated())
            && !doors.without(&needed).overlaps(&front.dilated());
        sound.then_some(Barrier { doors: needed, section, walls })
    }
}

/// Whether `section` has floor of a built room, or organic floor enough to become a chamber.
fn holds_a_room(draft: &Draft, section: &BitGrid) -> bool {
    let has_chamber =
        || Regions::of(&section.shared_with(&draft.organic)).areas.iter().any(|&area| area >= TINY);
    section.overlaps(&draft.room_floor) || has_chamber()
}

/// Whether the cells lie in one line, with rock at both ends and floor on both sides.
fn is_gap_in_a_wall(span: &[Cell], floor: &BitGrid) -> bool {
    let Some(rect) = Rect::around(span.iter().copied()) else { return false };
    [Side::Up, Side::Right].into_iter().any(|way| {
        let flank = way.clockwise();
        rect.beside(flank).area() == 1
            && [way, way.opposite()].into_iter().all(|side| floor.all_in(rect.beside(side)))
            && [flank, flank.opposite()].into_iter().all(|side| !floor.any_in(rect.beside(side)))
    })
}

/// The connected groups of `cells` that `wanted` picks.
fn groups_where(cells: &BitGrid, wanted: impl Fn(&[Cell]) -> bool) -> BitGrid {
    let regions = Regions::of(cells);
    let picked: Vec<bool> = regions.cells().iter().map(|group| wanted(group)).collect();
    regions.to_bits(cells.size(), |region| picked[region as usize])
}
