//! The A* search of `detour`, which moves 64 positions of a row at a time.
//!
//! A corridor across a large map has most of the rectangle between its ends to try, which is too
//! slow cell by cell. A state's *total* is its cost so far plus the estimate of the rest. The
//! search only finds totals, and the trail is then read backwards from them.

use super::lanes::Lanes;
use crate::grid::{BitGrid, Cell, Grid, Rect, Side};

/// The cost of moving by one cell.
const STEP: u32 = 2;
/// The extra cost of changing the heading.
const BEND: u32 = 7;
/// The extra cost of a step that runs close beside another corridor, which makes a double lane.
pub(super) const CROWDING: u32 = 60;
const NO_ENTRY: u32 = u32::MAX;

/// The brush's position, and the direction in which it arrived.
pub(super) type BrushState = (Cell, Side);

/// 64 positions of a row, one to a bit. The arrays have one item for each heading.
#[derive(Clone, Copy)]
struct Word {
    /// Where the brush fits, and has not been reached with that heading.
    open: [u64; 4],
    /// Where a step in would make a double lane.
    crowded: [u64; 4],
    goals: u64,
    /// The index of the newest log entry for this word and heading, or `NO_ENTRY`.
    newest: [u32; 4],
}

/// Some states of one word that have the same heading.
#[derive(Clone, Copy)]
struct Group {
    word: Cell,
    heading: Side,
    bits: u64,
}

/// States of one word and heading that were reached with the same total.
struct LogEntry {
    bits: u64,
    total: u32,
    /// The index of the previous entry for the same word and heading, or `NO_ENTRY`.
    older: u32,
}

pub(super) struct BrushSearch {
    /// The window, with a rim of words that are never open.
    words: Grid<Word>,
    /// The position of the first word's first bit.
    corner: Cell,
    target: Rect,
    /// The groups that wait, by total.
    queue: Vec<Vec<Group>>,
    log: Vec<LogEntry>,
    /// The states that a trail may begin with, each with its total.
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

    /// Each goal comes with the cost of ending there. Returns the index of the best, and the trail
    /// to it.
    pub(super) fn run(mut self, goals: &[(BrushState, u32)]) -> Option<(usize, Vec<BrushState>)> {
        self.queue_starts();
        let best = self.search(goals)?;
        let (index, &(last, _)) = goals
            .iter()
            .enumerate()
            .filter(|&(_, &goal)| self.total_at_goal(goal) == Some(best))
            .min_by_key(|&(_, &goal)| self.tie_break(goal))?;
        Some((index, self.trail_to(last)))
    }

    fn queue_starts(&mut self) {
        // Totals count from that of the best start, which keeps the queue short.
        let least = self
            .starts
            .iter()
            .map(|&(_, total)| total)
            .min()
            .unwrap_or(0);
        for (_, total) in &mut self.starts {
            *total -= least;
        }
        for ((at, heading), total) in self.starts.clone() {
            let (word, bits) = self.locate(at);
            let group = Group {
                word,
                heading,
                bits,
            };
            self.push(group, total);
        }
    }

    /// Reaches states in order of their totals, until no goal can get a better total. Returns the
    /// best total of any goal.
    fn search(&mut self, goals: &[(BrushState, u32)]) -> Option<u32> {
        for &((at, _), _) in goals {
            let (word, bit) = self.locate(at);
            self.words[word].goals |= bit;
        }
        let mut total = 0;
        let mut best = None;
        while (total as usize) < self.queue.len() && best.is_none_or(|best| total <= best) {
            let mut met_a_goal = false;
            while let Some(group) = self.queue[total as usize].pop() {
                met_a_goal |= self.reach(group, total);
            }
            if met_a_goal {
                best = goals
                    .iter()
                    .filter_map(|&goal| self.total_at_goal(goal))
                    .min();
            }
            total += 1;
        }
        best
    }

    /// The total with the cost of ending at the goal, if it has been reached.
    fn total_at_goal(&self, (state, cost): (BrushState, u32)) -> Option<u32> {
        Some(self.total_of(state)? + cost)
    }

    /// Orders the goals that have the same total.
    ///
    /// Frozen: released maps take the goal whose trail ends in the shortest straight run of free
    /// steps. A step is free if it adds nothing to the total.
    fn tie_break(&self, (mut state, cost): (BrushState, u32)) -> (u32, Cell, Side) {
        if cost == 0 {
            while let Some((rise, earlier)) = self.before(state)
                && rise == 0
            {
                state = earlier;
            }
        }
        let (at, heading) = state;
        (self.estimate(at), at, heading)
    }

    /// The states from a start to `last`.
    fn trail_to(&self, last: BrushState) -> Vec<BrushState> {
        let mut trail = vec![last];
        let mut state = last;
        while let Some((_, earlier)) = self.before(state) {
            trail.push(earlier);
            state = earlier;
        }
        trail.reverse();
        trail
    }

    /// Logs the states that are new, and queues their next steps. Returns whether a goal is among
    /// them.
    fn reach(&mut self, group: Group, total: u32) -> bool {
        let Group {
            word,
            heading,
            bits,
        } = group;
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
            // Uncrowded steps towards the target add nothing to the total, so those within this
            // word are all taken at once.
            let [towards, _, _] = self.approach(word, heading);
            bits = spread(bits, open[own] & !crowded[own] & towards, heading);
        }
        self.words[word].open[own] &= !bits;
        self.words[word].newest[own] = self.log.len() as u32;
        self.log.push(LogEntry {
            bits,
            total,
            older: newest[own],
        });

        for side in [heading, heading.clockwise(), heading.clockwise().opposite()] {
            let total = total + bend_cost(heading, side);
            // The positions that the step leads to in this word, and in the next word on that side.
            let (within, beyond) = match side {
                Side::Right => (bits << 1, bits >> 63),
                Side::Left => (bits >> 1, bits << 63),
                Side::Up | Side::Down => (0, bits),
            };
            let in_this_word = Group {
                word,
                heading: side,
                bits: within,
            };
            let in_next_word = Group {
                word: word + side.step(),
                heading: side,
                bits: beyond,
            };
            self.step(in_this_word, total);
            self.step(in_next_word, total);
        }
        bits & goals != 0
    }

    /// Queues the states that a step leads into, each with what that step adds to `total`.
    #[inline(always)]
    fn step(&mut self, group: Group, total: u32) {
        let word = &self.words[group.word];
        let bits = group.bits & word.open[group.heading as usize];
        let crowded = word.crowded[group.heading as usize];
        if bits == 0 {
            return;
        }
        // A step's cost and its change to the estimate cancel out towards the target, and add up
        // away from it.
        let [towards, along, away] = self.approach(group.word, group.heading);
        for (class, rise) in [(towards, 0), (along, STEP), (away, 2 * STEP)] {
            let only = |mask: u64| Group {
                bits: bits & class & mask,
                ..group
            };
            self.push(only(!crowded), total + rise);
            self.push(only(crowded), total + rise + CROWDING);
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
    fn before(&self, state: BrushState) -> Option<(u32, BrushState)> {
        let total = self.total_of(state)?;
        if self.starts.contains(&(state, total)) {
            return None;
        }
        let (at, heading) = state;
        let from = at - heading.step();
        let (word, bit) = self.locate(at);
        let is_crowded = self.words[word].crowded[heading as usize] & bit != 0;
        let crowding = if is_crowded { CROWDING } else { 0 };
        let straight = STEP + crowding + self.estimate(at) - self.estimate(from);
        let steps = Side::ALL
            .into_iter()
            .filter(|&side| side != heading.opposite())
            .map(|side| (straight + bend_cost(side, heading), (from, side)));
        let gives_total = |&(rise, earlier): &(u32, BrushState)| {
            self.total_of(earlier)
                .is_some_and(|before| before + rise == total)
        };
        // Frozen: of several steps that give the total, released maps prefer one that is not free,
        // and then the first heading.
        steps.filter(gives_total).min_by_key(|&(rise, _)| rise == 0)
    }

    /// The total with which the state was reached, if it has been.
    fn total_of(&self, (at, heading): BrushState) -> Option<u32> {
        let (word, bit) = self.locate(at);
        let mut index = self.words[word].newest[heading as usize];
        while let Some(entry) = self.log.get(index as usize) {
            if entry.bits & bit != 0 {
                return Some(entry.total);
            }
            index = entry.older;
        }
        None
    }

    fn estimate(&self, at: Cell) -> u32 {
        at.manhattan(self.target.clamp(at)) as u32 * STEP
    }

    /// The word that holds the position, and the position's bit in that word.
    fn locate(&self, at: Cell) -> (Cell, u64) {
        let Cell { x, y } = at - self.corner;
        (Cell::new(x / 64, y), 1 << (x % 64))
    }
}

/// The extra cost of turning from one heading to another, or 0 if they are the same.
pub(super) fn bend_cost(before: Side, after: Side) -> u32 {
    if before == after { 0 } else { BEND }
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
