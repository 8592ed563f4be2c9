//! The A* search of `detour`, which moves 64 positions of a row at a time.
//!
//! A corridor across a large map has most of the rectangle between its ends to try, which is too slow cell by cell.
//! A state's *total* is its cost so far plus the estimate of the rest. The search only finds totals, and the trail
//! is then read backwards from them.

use std::iter::successors;

use super::lanes::Lanes;
use crate::grid::{BitGrid, Cell, Grid, Rect, Side};

const STEP: u32 = 2;
pub(super) const BEND: u32 = 7;
pub(super) const CROWDING: u32 = 60;
const NO_ENTRY: u32 = u32::MAX;

/// The brush's position, and the direction in which it arrived.
pub(super) type BrushState = (Cell, Side);

/// 64 positions of a row, one to a bit. The arrays go by heading.
#[derive(Clone, Copy)]
struct Word {
    /// Where the brush fits, and has not been reached with that heading.
    open: [u64; 4],
    /// Where a step in would make a double lane.
    crowded: [u64; 4],
    goals: u64,
    /// The last entry of the log.
    newest: [u32; 4],
}

/// Some states of one word.
#[derive(Clone, Copy)]
struct Group {
    word: Cell,
    heading: Side,
    bits: u64,
}

/// States that were reached with one total, and the entry before it of the same word and heading.
struct LogEntry {
    bits: u64,
    total: u32,
    older: u32,
}

pub(super) struct BrushSearch {
    /// With a rim of words that are never open.
    words: Grid<Word>,
    /// The position of the first word's first bit.
    corner: Cell,
    target: Rect,
    /// The groups that wait, by total.
    queue: Vec<Vec<Group>>,
    log: Vec<LogEntry>,
    /// Each with its total.
    starts: Vec<(BrushState, u32)>,
}

impl BrushSearch {
    /// `free` has the positions of `window` where the brush fits. `target` holds all goals.
    pub(super) fn new(window: Rect, free: &BitGrid, lanes: &Lanes, target: Rect) -> Self {
        let size = Cell::new((window.width() + 63) / 64, window.height());
        let corner = window.min - Cell::new(64, 1);
        let closed = Word {
            open: [0; 4],
            crowded: [0; 4],
            goals: 0,
            newest: [NO_ENTRY; 4],
        };
        let mut words = Grid::new(size + Cell::splat(2), closed);
        for word in Rect::new(Cell::splat(1), size).cells() {
            let first = corner + Cell::new(word.x * 64, word.y);
            words[word].open = [free.word_from(first - window.min); 4];
            words[word].crowded = Side::ALL.map(|side| lanes.crowded_steps_into(first, side));
        }
        Self {
            words,
            corner,
            target,
            queue: Vec::new(),
            log: Vec::new(),
            starts: Vec::new(),
        }
    }

    pub(super) fn start_at(&mut self, (at, heading): BrushState, cost: u32) {
        self.starts.push(((at, heading), cost + self.estimate(at)));
    }

    /// Each goal comes with the cost of ending there. Returns the index of the best, and the trail to it.
    pub(super) fn run(mut self, goals: &[(BrushState, u32)]) -> Option<(usize, Vec<BrushState>)> {
        // Totals count from the best start's, which keeps the queue short.
        let least = self.starts.iter().map(|start| start.1).min()?;
        self.starts.iter_mut().for_each(|start| start.1 -= least);
        for ((at, heading), total) in self.starts.clone() {
            let (word, bits) = self.locate(at);
            self.push(
                Group {
                    word,
                    heading,
                    bits,
                },
                total,
            );
        }
        for &((at, _), _) in goals {
            let (word, bit) = self.locate(at);
            self.words[word].goals |= bit;
        }
        let ending = |search: &Self, &(state, cost): &(BrushState, u32)| {
            Some(search.total_of(state)? + cost)
        };
        let mut total = 0;
        let mut best = None;
        while (total as usize) < self.queue.len() && best.is_none_or(|best| total <= best) {
            let mut met_a_goal = false;
            while let Some(group) = self.queue[total as usize].pop() {
                met_a_goal |= self.reach(group, total);
            }
            if met_a_goal {
                best = goals.iter().filter_map(|goal| ending(&self, goal)).min();
            }
            total += 1;
        }

        // Frozen: of equal goals, released maps take the one whose last straight run of free steps is the shortest.
        let rank = |&(state, cost): &(BrushState, u32)| {
            let is_free =
                |&state: &BrushState| self.before(state).filter(|step| cost == 0 && step.0 == 0);
            let (at, heading) = successors(Some(state), |state| Some(is_free(state)?.1))
                .last()
                .unwrap_or(state);
            (self.estimate(at), at, heading)
        };
        let cheapest = goals
            .iter()
            .enumerate()
            .filter(|(_, goal)| best.is_some() && ending(&self, goal) == best);
        let (index, &(last, _)) = cheapest.min_by_key(|(_, goal)| rank(goal))?;
        let mut trail =
            Vec::from_iter(successors(Some(last), |&state| Some(self.before(state)?.1)));
        trail.reverse();
        Some((index, trail))
    }

    /// Logs the states that are new, and queues their next steps. Returns whether a goal is among them.
    fn reach(
        &mut self,
        Group {
            word,
            heading,
            bits,
        }: Group,
        total: u32,
    ) -> bool {
        let Word {
            open,
            crowded,
            goals,
            newest,
        } = self.words[word];
        let own = heading as usize;
        let mut bits = bits & open[own];
        if bits == 0 {
            return false;
        }
        if heading.is_sideways() {
            bits = spread(
                bits,
                open[own] & !crowded[own] & self.approach(word, heading)[0],
                heading,
            );
        }
        self.words[word].open[own] &= !bits;
        self.words[word].newest[own] = self.log.len() as u32;
        self.log.push(LogEntry {
            bits,
            total,
            older: newest[own],
        });

        for side in [heading, heading.clockwise(), heading.clockwise().opposite()] {
            let total = total + if side == heading { 0 } else { BEND };
            let (within, beyond) = match side {
                Side::Right => (bits << 1, bits >> 63),
                Side::Left => (bits >> 1, bits << 63),
                Side::Up | Side::Down => (0, bits),
            };
            self.step(
                Group {
                    word,
                    heading: side,
                    bits: within,
                },
                total,
            );
            self.step(
                Group {
                    word: word + side.step(),
                    heading: side,
                    bits: beyond,
                },
                total,
            );
        }
        bits & goals != 0
    }

    /// Queues the states that a step leads into, each with what that step adds to `total`.
    #[inline(always)]
    fn step(&mut self, group: Group, total: u32) {
        let word = &self.words[group.word];
        let bits = group.bits & word.open[group.heading as usize];
        let crowded = word.crowded[group.heading as usize];
        if bits != 0 {
            for (class, rise) in
                self.approach(group.word, group.heading)
                    .into_iter()
                    .zip([0, STEP, 2 * STEP])
            {
                self.push(
                    Group {
                        bits: bits & class & !crowded,
                        ..group
                    },
                    total + rise,
                );
                self.push(
                    Group {
                        bits: bits & class & crowded,
                        ..group
                    },
                    total + rise + CROWDING,
                );
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, group: Group, total: u32) {
        if group.bits != 0 {
            if self.queue.len() <= total as usize {
                self.queue.resize_with(total as usize + 1, Vec::new);
            }
            self.queue[total as usize].push(group);
        }
    }

    /// The bits of the word where a step in goes towards the target, along it, and away from it.
    #[inline(always)]
    fn approach(&self, word: Cell, heading: Side) -> [u64; 3] {
        let first = self.corner + Cell::new(word.x * 64, word.y);
        let Rect { min, end } = self.target;
        let left_of = |x: i32| !u64::MAX.unbounded_shl((x - first.x).max(0) as u32);
        let above = |y: i32| if first.y < y { u64::MAX } else { 0 };
        let (towards, away) = match heading {
            Side::Right => (left_of(min.x + 1), !left_of(end.x)),
            Side::Left => (!left_of(end.x - 1), left_of(min.x)),
            Side::Down => (above(min.y + 1), !above(end.y)),
            Side::Up => (!above(end.y - 1), above(min.y)),
        };
        [towards, !towards & !away, away]
    }

    /// What the last step added to the total, and the state before it. `None` at a start.
    fn before(&self, state @ (at, heading): BrushState) -> Option<(u32, BrushState)> {
        let total = self
            .total_of(state)
            .filter(|&total| !self.starts.contains(&(state, total)))?;
        let from = at - heading.step();
        let (word, bit) = self.locate(at);
        let crowding = if self.words[word].crowded[heading as usize] & bit == 0 {
            0
        } else {
            CROWDING
        };
        let straight = STEP + crowding + self.estimate(at) - self.estimate(from);
        let steps = Side::ALL
            .into_iter()
            .filter(|&side| side != heading.opposite());
        let steps = steps.map(|side| {
            (
                straight + if side == heading { 0 } else { BEND },
                (from, side),
            )
        });
        // Frozen: of equal ways, released maps take a free step last, and otherwise the first heading.
        steps
            .filter(|&(rise, state)| {
                self.total_of(state)
                    .is_some_and(|earlier| earlier + rise == total)
            })
            .min_by_key(|&(rise, _)| rise == 0)
    }

    fn total_of(&self, (at, heading): BrushState) -> Option<u32> {
        let (word, bit) = self.locate(at);
        let entry = |index: u32| self.log.get(index as usize);
        let mut entries = successors(entry(self.words[word].newest[heading as usize]), |it| {
            entry(it.older)
        });
        Some(entries.find(|entry| entry.bits & bit != 0)?.total)
    }

    fn estimate(&self, at: Cell) -> u32 {
        at.manhattan(self.target.clamp(at)) as u32 * STEP
    }

    fn locate(&self, at: Cell) -> (Cell, u64) {
        let Cell { x, y } = at - self.corner;
        (Cell::new(x / 64, y), 1 << (x % 64))
    }
}

/// The bits, and those that they lead to through unbroken stretches of `open`.
fn spread(mut bits: u64, mut open: u64, heading: Side) -> u64 {
    for distance in [1, 2, 4, 8, 16, 32] {
        let moved = |word: u64| {
            if heading == Side::Right {
                word << distance
            } else {
                word >> distance
            }
        };
        bits |= open & moved(bits);
        open &= moved(open);
    }
    bits
}
