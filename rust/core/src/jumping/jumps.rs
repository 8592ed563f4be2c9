//! The jumps from one position, worked out on whole columns of bits.
//!
//! A jump begins at rest. The player waits, steers towards the column of the landing, and stops
//! there. It counts only if it touches nothing but ceilings on its way.

use smallvec::SmallVec;

use super::flight::{MAX_DROP, MAX_REACH};
use super::moves::{Move, MoveKind, MoveVisitor, Mover};
use super::terrain::Terrain;
use crate::grid::{Cell, Rect};

/// The bit of a column that stands for the level of the take-off.
const FEET: i32 = 50;

/// The positions of one column, as bits around [`FEET`].
#[derive(Clone, Copy)]
struct Positions {
    fitting: u64,
    supported: u64,
    deadly: u64,
}

/// The stretch of a column that a jump passes through, in levels above the take-off.
#[derive(Clone, Copy, Default)]
struct Opening {
    floor: i32,
    ceiling: i32,
    /// The highest level at which the body might be caught or killed. Else the lowest in view.
    catch: i32,
    is_caught: bool,
    is_deadly_above: bool,
}

impl<T: Terrain> Mover<'_, T> {
    /// Visits each move from a position where the body rests.
    pub(crate) fn for_each_move(&self, from: Cell, visitor: &mut impl MoveVisitor) {
        self.for_each_step(from, visitor);
        if self.is_supported(from) {
            self.for_each_jump_from(from, visitor);
        }
    }

    fn for_each_jump_from(&self, from: Cell, visitor: &mut impl MoveVisitor) {
        let positions_at = |x| self.positions(Cell::new(x, from.y));
        self.for_each_jump_up(from, visitor);
        for way in [-1, 1] {
            self.for_each_jump(from, way, positions_at, visitor);
        }
    }

    /// Like [`Mover::for_each_move`] for each position of a ledge, but without the moves that stay on
    /// it. Each column is read once.
    pub(crate) fn for_each_move_off(&self, ledge: Rect, visitor: &mut impl MoveVisitor) {
        let y = ledge.min.y;
        if !self.is_supported(ledge.min) {
            return self.for_each_step(ledge.min, visitor);
        }
        let reach = self.flight.farthest;
        let first = ledge.min.x - reach;
        let columns: SmallVec<[Positions; 32]> = (first..ledge.end.x + reach)
            .map(|x| self.positions(Cell::new(x, y)))
            .collect();
        let positions_at = |x: i32| columns[(x - first) as usize];
        let has_ledge_above = |x: i32| {
            let column = positions_at(x);
            column.supported & column.fitting & levels(1, self.flight.apex) != 0
        };
        let is_plain = |x: i32| (ledge.min.x..ledge.end.x).contains(&x) && !has_ledge_above(x);
        let has_steps = self.flight.climbs_ladders || self.flight.drops_through;
        for from in ledge.cells() {
            if has_steps || from.x == ledge.min.x || from.x == ledge.end.x - 1 {
                self.for_each_step(from, visitor);
            }
            if has_ledge_above(from.x) {
                self.for_each_jump_up(from, visitor);
            }
            for way in [-1, 1] {
                if !(1..=reach).all(|length| is_plain(from.x + way * length)) {
                    self.for_each_jump(from, way, positions_at, visitor);
                }
            }
        }
    }

    fn for_each_jump_up(&self, from: Cell, visitor: &mut impl MoveVisitor) {
        if let Some(to) = self.end_of_jumps_up(from).filter(|&to| visitor.wants(to)) {
            visitor.visit(Move {
                kind: MoveKind::Jump,
                from,
                to,
                delay: 0,
            });
        }
    }

    /// Whether a jump leads from one position to the other, if both had support.
    pub(crate) fn could_jump(&self, from: Cell, to: Cell) -> bool {
        let length = (to.x - from.x).abs();
        let way = (to.x - from.x).signum();
        let level = from.y - to.y;
        let mut openings = [Opening::default(); MAX_REACH as usize + 1];
        for column in 0..=length {
            let mut positions = self.positions(from + Cell::new(way * column, 0));
            let passing_level = if column == 0 { 0 } else { level.max(0) };
            if column == 0 {
                positions.supported |= bit(0);
            }
            if column == length {
                positions.supported |= bit(level);
            }
            if positions.fitting & bit(passing_level) == 0 {
                return false;
            }
            openings[column as usize] = self.opening(positions, passing_level);
        }
        if length == 0 {
            // A lucky jump may land higher still.
            let sure = self.flight.highest_level_under(openings[0].ceiling);
            return level <= sure
                && self.positions(from).supported & levels(level + 1, sure) == 0
                && !self.is_killed_above(openings[0]);
        }
        openings[length as usize].catch == level
            && self.delay_through(&openings[..=length as usize]).is_some()
    }

    /// Where jumping straight up is sure to lead. A lucky jump may pass a platform and land on a
    /// higher one. Then it takes more jumps, up to a platform that none can pass.
    fn end_of_jumps_up(&self, from: Cell) -> Option<Cell> {
        let mut lowest = from;
        // The levels above `lowest` where the body may be by now.
        let mut others = 0;
        loop {
            let positions = self.positions(lowest);
            let opening = self.opening(positions, 0);
            let sure = self.flight.highest_level_under(opening.ceiling);
            let platforms = positions.supported & levels(1, sure);
            if platforms == 0 || self.is_killed_above(opening) {
                return None;
            }
            let lucky =
                positions.supported & levels(sure + 1, opening.ceiling.min(self.flight.apex));
            others |= lucky | 1 << platforms.trailing_zeros();
            let rise = FEET - others.ilog2() as i32;
            lowest.y -= rise;
            others = (others & !bit(rise)) << rise;
            if others == 0 {
                return Some(lowest);
            }
        }
    }

    fn is_killed_above(&self, opening: Opening) -> bool {
        opening.is_deadly_above && self.flight.may_touch(opening.ceiling)
    }

    /// Visits the jumps towards the left (-1) or the right (1).
    fn for_each_jump(
        &self,
        from: Cell,
        way: i32,
        positions_at: impl Fn(i32) -> Positions,
        visitor: &mut impl MoveVisitor,
    ) {
        let flight = self.flight;
        let mut openings = [Opening::default(); MAX_REACH as usize + 1];
        openings[0] = self.opening(positions_at(from.x), 0);

        let mut ceiling = openings[0].ceiling;
        for length in 1..=flight.farthest {
            let before = openings[length as usize - 1];
            // No later column can be reached once the body has sunk below this one's floor.
            if !flight.is_above(
                ceiling,
                before.catch,
                0,
                flight
                    .leaves(MAX_REACH, length - 1)
                    .min(flight.leaves(length, length)),
            ) {
                return;
            }
            let x = from.x + way * length;
            let positions = positions_at(x);
            let highest = ceiling.min(flight.rise());
            let mut entries = positions.fitting & levels(before.floor.max(0), highest);
            if entries == 0 {
                return;
            }
            // Of several openings, the jump may end in any, but goes on through the lowest.
            while entries != 0 {
                let opening = self.opening(positions, FEET - entries.trailing_zeros() as i32);
                entries &= !levels(opening.floor, opening.ceiling);
                openings[length as usize] = opening;
                self.land(from, x, &openings[..=length as usize], visitor);
            }
            ceiling = ceiling.min(openings[length as usize].ceiling);
        }
    }

    /// Visits the jump that ends in the last of the openings, if it can be made.
    #[inline]
    fn land(&self, from: Cell, x: i32, openings: &[Opening], visitor: &mut impl MoveVisitor) {
        let last = openings[openings.len() - 1];
        let passed = Cell::new(x, from.y - last.catch);
        let landing = if last.is_caught {
            Some(passed)
        } else {
            self.landing_below(passed)
        };
        if let Some(to) = landing
            && to != from
            && visitor.wants(to)
            && let Some(delay) = self.delay_through(openings)
        {
            visitor.visit(Move {
                kind: MoveKind::Jump,
                from,
                to,
                delay,
            });
        }
    }

    /// How long to wait before steering through these openings, one for each column. `None` if no
    /// wait is sure to work.
    fn delay_through(&self, openings: &[Opening]) -> Option<i32> {
        let flight = self.flight;
        let length = openings.len() as i32 - 1;
        let ceiling = openings.iter().map(|it| it.ceiling).min()?;
        let landing = openings[length as usize].catch;
        if !flight.clears(ceiling, landing.max(0)) {
            return None;
        }
        let mut delay = 0;
        for (column, opening) in (0..).zip(openings) {
            let floor = opening.floor;
            if !flight.clears(ceiling, floor) || self.is_killed_above(*opening) {
                return None;
            }
            delay = delay.max(flight.delay_to_clear(floor, column));
        }

        let mut ceiling_before = openings[0].ceiling;
        for (column, opening) in (0..).zip(openings) {
            let is_lower = opening.ceiling < ceiling_before;
            if !flight.is_above(ceiling, opening.catch, delay, flight.leaves(length, column))
                || (is_lower && !flight.gets_under(opening.ceiling, delay, length, column))
            {
                return None;
            }
            ceiling_before = opening.ceiling;
        }
        Some(delay)
    }

    /// The opening that has this level, at which the body must fit.
    #[inline]
    fn opening(&self, positions: Positions, level: i32) -> Opening {
        let start = FEET - level;
        let floor = level + 1 - (positions.fitting >> start).trailing_ones() as i32;
        let ceiling = level - 1 + (positions.fitting << (63 - start)).leading_ones() as i32;
        let catching = positions.supported & levels(floor, ceiling.min(self.flight.apex));
        let is_caught = catching != 0;
        Opening {
            floor,
            ceiling,
            catch: if is_caught {
                FEET - catching.trailing_zeros() as i32
            } else {
                floor
            },
            is_caught,
            is_deadly_above: positions.deadly & bit(ceiling + 1) != 0,
        }
    }

    /// The positions of a column, from a little above the highest jump to the deepest drop.
    #[inline]
    fn positions(&self, at_take_off: Cell) -> Positions {
        let body = self.flight.body_at(at_take_off);
        let in_view = levels(-MAX_DROP, self.flight.apex + 1);
        let wanted = levels(-MAX_DROP - 1, self.flight.apex + body.height());
        let mut passable = u64::MAX;
        let mut supporting = 0;
        let mut deadly = 0;
        for x in body.min.x..body.end.x {
            let column = self
                .terrain
                .column(Cell::new(x, at_take_off.y - FEET), wanted);
            passable &= column.passable;
            supporting |= column.supporting;
            deadly |= column.deadly;
        }
        for _ in 1..body.height() {
            passable &= passable << 1;
            deadly |= deadly << 1;
        }
        Positions {
            fitting: passable & in_view,
            supported: supporting >> 1,
            deadly: deadly & in_view,
        }
    }
}

#[inline]
fn bit(level: i32) -> u64 {
    1 << (FEET - level)
}

/// The bits of the levels from `low` to `high`.
#[inline]
fn levels(low: i32, high: i32) -> u64 {
    if low > high {
        0
    } else {
        (bit(low) << 1) - bit(high)
    }
}
