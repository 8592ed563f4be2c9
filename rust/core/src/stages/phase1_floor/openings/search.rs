//! Searches the rock for a passage that touches no floor but at its two ends, and digs it.
//!
//! Such a passage joins nothing that was apart, so it can open no way round a lock.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::goal::{Entry, Goal};
use crate::draft::{Draft, FloorKind};
use crate::grid::{BitGrid, Cell, Grid, Rect, Side};

const STEP_COST: i32 = 2;
const TURN_COST: i32 = 7;
/// By how many cells the last straight stretch may be longer than the wall is thick.
const EXTRA_BORE: i32 = 4;
/// The search gives up after so many passages that arrive, but would spoil a wall.
const MOST_REJECTIONS: usize = 400;

/// One way for a passage to begin.
#[derive(Clone, Copy)]
pub(super) struct Outset {
    /// Dug whatever follows.
    pub lead: Rect,
    pub way: Side,
    /// The square that is swept on from there. It overlaps the lead.
    pub brush: Rect,
    pub cost: i32,
}

pub(super) struct Passage {
    /// The lead of its outset, and then the rest.
    pub parts: Vec<Rect>,
    pub ending: Ending,
}

#[derive(Clone, Copy)]
pub(super) enum Ending {
    Doorway(Entry),
    /// A cell of the floor that it breaks into.
    Floor(Cell),
}

/// How the search has come to a place of the brush.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Move {
    Step(Side),
    /// It is where an outset begins.
    Begin,
}

/// The map as the search sees it.
pub(super) struct Rock<'a> {
    draft: &'a Draft,
    /// All floor, with a sketch's lakes.
    open: BitGrid,
    /// The rock that floor needs as its wall, and all that must not be dug.
    blocked: BitGrid,
}

impl<'a> Rock<'a> {
    pub(super) fn of(draft: &'a Draft) -> Self {
        let mut open = draft.floor();
        if let Some(lakes) = draft.fixed_lakes() {
            open.add(lakes);
        }
        let mut blocked = open.grown(draft.wall_thickness());
        blocked.add(draft.keep_out());
        Self {
            draft,
            open,
            blocked,
        }
    }

    /// Keeps passages a wall away from `area`.
    pub(super) fn spare(&mut self, area: Rect) {
        let with_walls = area.grown(self.draft.wall_thickness());
        self.blocked
            .fill(with_walls.intersection(self.blocked.bounds()));
    }

    /// The cheapest passage from one of the outsets, whose brushes have one size.
    pub(super) fn find(&self, outsets: &[Outset], goal: &Goal) -> Option<Passage> {
        let width = outsets.first()?.brush.width();
        let size = self.draft.size();
        let within_walls = Rect::of_size(size).grown(-self.draft.wall_thickness());
        let free = BitGrid::filled(size, within_walls)
            .without(&self.blocked)
            .square_corners(width);
        let entries = goal.entries(self.draft, width);

        // Only a brush this near to the goal can bore into it.
        let reach = self.draft.wall_thickness() + EXTRA_BORE + self.draft.body_size();
        let near_goal = goal.floor.grown(reach);

        let mut moves: Grid<Option<Move>> = Grid::new(size, None);
        let mut heap = BinaryHeap::new();
        for (index, outset) in outsets.iter().enumerate() {
            heap.push(Reverse((outset.cost, outset.brush.min, Move::Begin, index)));
        }
        let mut rejections = 0;
        while let Some(Reverse((cost, place, arrival, index))) = heap.pop() {
            let outset = outsets[index];
            let brush = Rect::square(place, width);
            let is_cramped =
                arrival == Move::Begin && (self.blocked.any_in(outset.lead) || !free.has(place));
            let mut endings = Vec::new();
            if is_cramped {
                // Floor is so near that only a straight way can do.
                endings.extend(self.bore(outset.lead, outset.way, goal, Self::some_floor_at));
            } else if moves[place].is_none() {
                moves[place] = Some(arrival);
                endings.extend(entries.get(&place).and_then(|&entry| self.enter(entry)));
                if near_goal.any_in(brush) {
                    let bore = |way| self.bore(brush, way, goal, Self::all_floor_beyond);
                    endings.extend(Side::ALL.into_iter().filter_map(bore));
                }
                let heading = match arrival {
                    Move::Step(way) => way,
                    Move::Begin => outset.way,
                };
                for way in Side::ALL {
                    let next = place + way.step();
                    if free.has(next) && moves[next].is_none() {
                        let turn = if way == heading { 0 } else { TURN_COST };
                        heap.push(Reverse((
                            cost + STEP_COST + turn,
                            next,
                            Move::Step(way),
                            index,
                        )));
                    }
                }
            }
            for (last, ending) in endings {
                let mut parts = vec![outset.lead, last];
                if !is_cramped {
                    parts.extend(stretches_to(brush, &moves));
                }
                if self.keeps_walls_whole(&parts, ending) {
                    return Some(Passage { parts, ending });
                }
                rejections += 1;
            }
            if rejections > MOST_REJECTIONS || self.draft.context().cancelled.is_set() {
                break;
            }
        }
        None
    }

    /// The cells in front of a doorway, if they may be dug.
    fn enter(&self, (room, gate): Entry) -> Option<(Rect, Ending)> {
        let draft = self.draft;
        let landing = gate.landing(draft.rooms()[room].bounds, draft.body_size());
        let within_walls = self.open.bounds().grown(-draft.wall_thickness());
        let is_free = within_walls.encloses(landing) && !self.blocked.any_in(landing);
        is_free.then_some((landing, Ending::Doorway((room, gate))))
    }

    /// The shortest straight stretch from `from` that `meets` the goal's floor, if it cuts no other.
    fn bore(
        &self,
        from: Rect,
        way: Side,
        goal: &Goal,
        meets: impl Fn(&Self, Rect, Side, &Goal) -> Option<Cell>,
    ) -> Option<(Rect, Ending)> {
        let lengths = 0..=self.draft.wall_thickness() + EXTRA_BORE;
        let mut stretches = lengths.map(|length| from.extended(way, length));
        let (dug, end) = stretches.find_map(|dug| Some((dug, meets(self, dug, way, goal)?)))?;
        let is_foreign = |cell| self.open.has(cell) && !goal.floor.has(cell);
        let is_sound = !self.draft.keep_out().any_in(dug) && !dug.grown(1).cells().any(is_foreign);
        is_sound.then_some((dug, Ending::Floor(end)))
    }

    /// A cell beyond the stretch, if it meets the floor there with its whole width.
    fn all_floor_beyond(&self, dug: Rect, way: Side, goal: &Goal) -> Option<Cell> {
        let beyond = dug.beside(way).extended(way, self.draft.body_size() - 1);
        (goal.floor.has(beyond.min) && goal.floor.all_in(beyond)).then(|| dug.beside(way).center())
    }

    /// A cell where a body can stand on the floor, in the stretch or just beyond it.
    fn some_floor_at(&self, dug: Rect, way: Side, goal: &Goal) -> Option<Cell> {
        let body = self.draft.body_size();
        let area = dug.extended(way, body);
        let squares = area.cells().map(|corner| Rect::square(corner, body));
        let on_floor = squares.filter(|&square| area.encloses(square) && goal.floor.all_in(square));
        on_floor
            .map(Rect::center)
            .max_by_key(|cell| cell.dot(way.step()))
    }

    /// Whether the passage leaves no rock that is too thin, and no floor that touches by a corner.
    fn keeps_walls_whole(&self, parts: &[Rect], ending: Ending) -> bool {
        let wall = self.draft.wall_thickness();
        let mut parts = parts.to_vec();
        if let Ending::Doorway((room, gate)) = ending
            && self.draft.rooms()[room].prefab.is_none()
        {
            parts.push(gate.passage(self.draft.rooms()[room].bounds));
        }
        let window = parts
            .iter()
            .copied()
            .fold(parts[0], Rect::union)
            .grown(2 * wall + 1);
        let flaws_of = |floor: &BitGrid| {
            let mut flaws = floor.pinches();
            if wall > 1 {
                flaws.add(&floor.gaps_narrower_than(wall));
            }
            flaws
        };
        let mut floor = self.open.cropped(window);
        let old_flaws = flaws_of(&floor);
        for part in parts {
            floor.fill(part.moved(window.min * -1));
        }
        flaws_of(&floor).without(&old_flaws).is_empty()
    }
}

/// The straight stretches that the brush has swept on its way here.
fn stretches_to(mut brush: Rect, moves: &Grid<Option<Move>>) -> Vec<Rect> {
    let mut stretches = Vec::new();
    let mut stretch = brush;
    let mut heading = None;
    while let Some(Move::Step(way)) = moves[brush.min] {
        if heading.is_some_and(|heading| heading != way) {
            stretches.push(stretch);
            stretch = brush;
        }
        heading = Some(way);
        brush = brush.moved(way.opposite().step());
        stretch = stretch.union(brush);
    }
    stretches.push(stretch);
    stretches
}

impl Passage {
    /// Returns all that was dug, with the doorway.
    pub(super) fn dig(mut self, draft: &mut Draft) -> Vec<Rect> {
        for &part in &self.parts {
            draft.dig(FloorKind::Corridor, part);
        }
        if let Ending::Doorway((room, gate)) = self.ending {
            draft.open(room, gate);
            self.parts.push(gate.passage(draft.rooms()[room].bounds));
        }
        self.parts
    }
}
