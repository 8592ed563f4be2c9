//! The times of a jump, worked out once for a jumper.
//!
//! Each is the worst case of a player who is a little early or late, in a game that runs a little
//! fast or slow, at 30 physics steps a second or more. Lengths are thousandths of a cell, and times
//! are milliseconds.

use crate::foundation::{Error, Ratio, Result};
use crate::grid::{Cell, Rect};
use crate::recipe::Jumper;

/// No planned jump climbs more cells than this, however strong the jumper.
pub const MAX_RISE: i32 = 8;
/// No planned jump leads more cells to the side.
pub const MAX_REACH: i32 = 12;
/// A landing further down gives no more time than one this many cells down.
pub(super) const MAX_DROP: i32 = 8;
/// No jump, however lucky, is higher. A column of 64 cells must hold it.
const MAX_APEX: i32 = 44;

/// How early or late the player may begin to steer.
const SLACK: i32 = 34;
/// How far from the middle of its position the body may take off.
const SLIP: i64 = 60;
/// How far the feet must be above what they pass.
const GAP: i64 = 60;
/// How far the rounded feet of a capsule three cells wide sink at the end of a ledge.
const SINKING: i64 = 150;
const SPEED_PERCENT: i64 = 5;
const JUMP_PERCENT: i64 = 1;
/// Stepping the physics changes a jump's speed by up to half a step's gravity, at 30 steps a second.
const HALF_STEPS_A_SECOND: i64 = 60;
const CELL: i64 = 1000;

const CEILINGS: usize = MAX_RISE as usize + 2;
const LEVELS: usize = (MAX_DROP + MAX_RISE) as usize + 2;
const COLUMNS: usize = MAX_REACH as usize + 1;

/// A *level* is a number of cells above the take-off. A *ceiling* is the highest level at which the
/// footprint fits.
#[derive(Clone, Debug)]
pub struct Flight {
    pub footprint: Cell,
    /// The footprint, or a cell less either way for a body that could scrape through such a gap.
    pub(super) tightest_gap: Cell,
    pub climbs_ladders: bool,
    pub drops_through: bool,
    /// The highest level that the luckiest jump can land on.
    pub(super) apex: i32,
    /// The most cells to the side that any planned jump leads.
    pub(super) farthest: i32,
    /// For each ceiling, the highest level that the feet are sure to clear.
    cleared: [i32; CEILINGS],
    /// When the feet are sure to be above each level.
    risen: [i32; CEILINGS],
    /// When the head may first touch each ceiling, up to the apex.
    touches: Vec<i32>,
    /// For each ceiling and each level, when the feet may first come down through it.
    descends: [[i32; LEVELS]; CEILINGS],
    /// When the body may first enter each column, counted from when it begins to steer.
    enters: [i32; COLUMNS],
    /// For each length of jump and each column, when the middle of the body is sure to be in it.
    inside: [[i32; COLUMNS]; COLUMNS],
    /// Likewise, when the body is sure to have left the column or, in the last, can land.
    leaves: [[i32; COLUMNS]; COLUMNS],
}

/// A jump with one speed, seen from the side.
#[derive(Clone, Copy)]
struct Arc {
    speed: i64,
    gravity: i64,
    max_fall_speed: i64,
}

/// A run from rest to rest.
#[derive(Clone, Copy)]
struct Run {
    speed: i64,
    acceleration: i64,
}

impl Flight {
    /// The jumper must have passed its check.
    pub(crate) fn of(jumper: &Jumper) -> Self {
        let footprint = jumper.footprint();
        let mut flight = Self {
            footprint,
            tightest_gap: jumper.tightest_gap(),
            climbs_ladders: jumper.climbs_ladders,
            drops_through: jumper.drops_through,
            apex: 0,
            farthest: 0,
            cleared: [0; CEILINGS],
            risen: [0; CEILINGS],
            touches: Vec::new(),
            descends: [[0; LEVELS]; CEILINGS],
            enters: [0; COLUMNS],
            inside: [[0; COLUMNS]; COLUMNS],
            leaves: [[0; COLUMNS]; COLUMNS],
        };
        flight.work_out_heights(jumper);
        flight.work_out_lengths(jumper);
        flight.farthest = flight.reach(-MAX_DROP);
        flight
    }

    /// Fails for a jumper that no level could be made for.
    pub fn checked(jumper: &Jumper) -> Result<Self> {
        jumper.check()?;
        let flight = Self::of(jumper);
        if flight.rise() == 0 && !flight.climbs_ladders {
            let height = format!("{:.2} cells high", jumper.jump_height().to_f64());
            let demand = "must clear one cell with some to spare. Raise jump_speed, lower gravity, \
                          use smaller tiles, or turn on climbs_ladders";
            return Err(Error::setting("The jump of side_view", height, demand));
        }
        Ok(flight)
    }

    /// Whether the body is so wide, and jumps so low, that its own footholds often shut it in.
    pub(crate) fn is_clumsy(&self) -> bool {
        self.footprint.x == 3 && self.rise() == 1 && !self.climbs_ladders && !self.drops_through
    }

    /// The most cells that a planned jump climbs.
    pub fn rise(&self) -> i32 {
        self.cleared[CEILINGS - 1].clamp(0, MAX_RISE)
    }

    /// The most cells to the side that a planned jump in the open leads, when it lands on `level`.
    pub fn reach(&self, level: i32) -> i32 {
        let can_make = |&length: &i32| self.can_jump(MAX_APEX, length, level);
        (1..=MAX_REACH).take_while(can_make).last().unwrap_or(0)
    }

    /// The lowest flat ceiling under which a jump of this length lands on `level`.
    pub(super) fn ceiling_for(&self, length: i32, level: i32) -> Option<i32> {
        (level..=MAX_RISE + 1).find(|&ceiling| self.can_jump(ceiling, length, level))
    }

    fn can_jump(&self, ceiling: i32, length: i32, level: i32) -> bool {
        self.clears(ceiling, level)
            && (length == 0 || {
                let delay = self.delay_to_clear(level, length);
                self.is_above(ceiling, level, delay, self.leaves(length, length))
            })
    }

    /// The cells that the body takes at a position.
    #[inline]
    pub fn body_at(&self, position: Cell) -> Rect {
        let Cell { x, y } = self.footprint;
        Rect::new(position - Cell::new((x - 1) / 2, y - 1), self.footprint)
    }

    /// The cells of a ladder that a body at this position can leave to either side.
    pub(crate) fn rung_at(&self, position: Cell) -> Rect {
        Rect::new(position, Cell::new(2 - self.footprint.x % 2, 1))
    }

    /// The positions whose feet are in the cell.
    pub(crate) fn positions_on(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let offsets = [0, -1, 1].into_iter().take(self.footprint.x as usize);
        offsets.map(move |x| cell + Cell::new(x, 0))
    }

    #[inline]
    pub(crate) fn clears(&self, ceiling: i32, level: i32) -> bool {
        level <= self.highest_level_under(ceiling)
    }

    #[inline]
    pub(super) fn highest_level_under(&self, ceiling: i32) -> i32 {
        self.cleared[ceiling_index(ceiling)].min(MAX_RISE)
    }

    /// How long to wait before steering, so as not to run into a ledge in this column.
    #[inline]
    pub(super) fn delay_to_clear(&self, level: i32, column: i32) -> i32 {
        if level <= 0 {
            return 0;
        }
        (self.risen[level as usize] + SLACK - self.enters[column as usize]).max(0)
    }

    /// Whether the feet have not yet come down through `level`, `time` after steering began.
    #[inline]
    pub(super) fn is_above(&self, ceiling: i32, level: i32, delay: i32, time: i32) -> bool {
        let level = level.clamp(-MAX_DROP, MAX_RISE + 1) + MAX_DROP;
        delay + SLACK + time <= self.descends[ceiling_index(ceiling)][level as usize]
    }

    /// Whether the body gets beneath a column's ceiling before its head is as high.
    #[inline]
    pub(super) fn gets_under(&self, ceiling: i32, delay: i32, length: i32, column: i32) -> bool {
        let arrival = delay + SLACK + self.inside[length as usize][column as usize];
        let touch = self.touches.get(ceiling as usize);
        touch.is_none_or(|&time| arrival <= time)
    }

    pub(super) fn may_touch(&self, ceiling: i32) -> bool {
        (ceiling as usize) < self.touches.len()
    }

    #[inline]
    pub(super) fn leaves(&self, length: i32, column: i32) -> i32 {
        self.leaves[length as usize][column as usize]
    }

    fn work_out_heights(&mut self, jumper: &Jumper) {
        let gravity = thousandths(jumper.gravity);
        let speed = thousandths(jumper.jump_speed);
        let doubt = speed * JUMP_PERCENT / 100 + gravity / HALF_STEPS_A_SECOND;
        let arc = |speed| Arc {
            speed,
            gravity,
            max_fall_speed: thousandths(jumper.max_fall_speed),
        };
        let weak = arc((speed - doubt).max(0));
        let strong = arc(speed + doubt.min(speed));
        let sinking = if self.footprint.x == 3 { SINKING } else { 0 };
        let headroom = i64::from(self.footprint.y) * CELL - thousandths(jumper.body_height);

        self.apex = ((strong.height() + GAP) / CELL).min(MAX_APEX.into()) as i32;
        let space_under = |ceiling: usize| ceiling as i64 * CELL + headroom;
        self.touches = (0..=self.apex as usize)
            .map(space_under)
            .take_while(|&space| space - GAP < strong.height())
            .map(|space| strong.time_to_rise(space - GAP))
            .collect();
        for ceiling in 0..CEILINGS {
            let top = (weak.height() - sinking).min(space_under(ceiling));
            // The strongest jump hits a ceiling first, and so comes down first.
            let turn = weak.time_to_rise(weak.height());
            let bump = match strong.height() > space_under(ceiling) {
                true => strong.time_to_rise(space_under(ceiling)),
                false => turn,
            };
            self.cleared[ceiling] = (top - GAP).div_euclid(CELL) as i32;
            self.risen[ceiling] = weak.time_to_rise(ceiling as i64 * CELL + GAP + sinking) + 1;
            for (time, level) in self.descends[ceiling].iter_mut().zip(-MAX_DROP..) {
                let height = i64::from(level) * CELL + GAP;
                let unhindered = turn + weak.time_to_fall(weak.height() - sinking - height);
                *time = unhindered.min(bump + weak.time_to_fall(space_under(ceiling) - height));
            }
        }
    }

    fn work_out_lengths(&mut self, jumper: &Jumper) {
        let run = |percent: i64| Run {
            speed: thousandths(jumper.run_speed) * percent / 100,
            acceleration: (jumper.acceleration.millionths() * percent + 99_999) / 100_000,
        };
        let slow = run(100 - SPEED_PERCENT);
        let fast = run(100 + SPEED_PERCENT);
        let width = thousandths(jumper.body_width);
        let play = (i64::from(self.footprint.x) * CELL - width) / 2;
        // A narrow body can land once its middle is over the ledge. A wide one may stand on a corner.
        let shortfall = if self.footprint.x == 1 { 450 } else { 100 };
        for column in 1..COLUMNS {
            let edge = (column as i64 - 1) * CELL + play;
            self.enters[column] = fast.time_to_pass((edge - SLIP).max(0));
        }
        for length in 1..COLUMNS {
            let whole = length as i64 * CELL;
            let time_at = |distance: i64| slow.time_on_way(distance + SLIP, whole + SLIP) + 1;
            for column in 0..=length {
                let middle = column as i64 * CELL;
                self.inside[length][column] = time_at(middle - CELL / 2);
                self.leaves[length][column] = time_at(middle + CELL - play);
            }
            self.leaves[length][length] = time_at(whole - shortfall);
        }
    }
}

impl Arc {
    fn height(self) -> i64 {
        self.speed * self.speed / (2 * self.gravity)
    }

    /// A height above the top gives the time of the top.
    fn time_to_rise(self, height: i64) -> i32 {
        let speed_left = (self.speed * self.speed - 2 * self.gravity * height)
            .max(0)
            .isqrt();
        (1000 * (self.speed - speed_left) / self.gravity) as i32
    }

    fn time_to_fall(self, depth: i64) -> i32 {
        let fall = Run {
            speed: if self.max_fall_speed > 0 {
                self.max_fall_speed
            } else {
                i32::MAX.into()
            },
            acceleration: self.gravity,
        };
        fall.time_to_pass(depth.max(0))
    }
}

impl Run {
    /// Without braking.
    fn time_to_pass(self, distance: i64) -> i32 {
        let time = if self.acceleration == 0 {
            1000 * distance / self.speed
        } else if 2 * self.acceleration * distance <= self.speed * self.speed {
            (2_000_000 * distance / self.acceleration).isqrt()
        } else {
            1000 * distance / self.speed + 500 * self.speed / self.acceleration
        };
        time as i32
    }

    /// On a run that stops after `whole`. Braking mirrors speeding up.
    fn time_on_way(self, distance: i64, whole: i64) -> i32 {
        let distance = distance.clamp(0, whole);
        if 2 * distance <= whole {
            self.time_to_pass(distance)
        } else {
            2 * self.time_to_pass(whole / 2) - self.time_to_pass(whole - distance)
        }
    }
}

fn thousandths(value: Ratio) -> i64 {
    value.millionths() / 1000
}

/// A higher ceiling only gives more time, so the highest in the tables stands for all above it.
#[inline]
fn ceiling_index(ceiling: i32) -> usize {
    (ceiling as usize).min(CEILINGS - 1)
}
