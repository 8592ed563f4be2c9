//! The moves from one position: walks, falls and climbs. `jumps.rs` adds the jumps.

use super::flight::Flight;
use super::terrain::{Block, Terrain};
use crate::grid::{Cell, Rect, Side};

const DOWN: Cell = Cell::new(0, 1);

/// The numbers are those of `GeneratedMove`'s constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Walk = 0,
    Jump = 1,
    Fall = 2,
    Climb = 3,
}

/// A move between two positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub kind: MoveKind,
    pub from: Cell,
    pub to: Cell,
    /// The milliseconds from a jump's take-off until the player steers.
    pub delay: i32,
}

/// A jumper on a terrain.
pub(crate) struct Mover<'a, T> {
    pub flight: &'a Flight,
    pub terrain: &'a T,
}

impl<T: Terrain> Mover<'_, T> {
    #[inline]
    pub(crate) fn fits(&self, position: Cell) -> bool {
        self.all(self.flight.body_at(position), Block::lets_pass)
    }

    #[inline]
    pub(crate) fn is_supported(&self, position: Cell) -> bool {
        !self.all(self.under(position), |block| !block.supports())
    }

    #[inline]
    pub(crate) fn stands(&self, position: Cell) -> bool {
        self.fits(position) && self.is_supported(position)
    }

    /// Whether the body overlaps a ladder, and may climb it.
    pub(crate) fn holds_ladder(&self, position: Cell) -> bool {
        let feet = self.under(position - DOWN);
        self.flight.climbs_ladders
            && !self.all(feet, |block| block != Block::Ladder)
            && self.fits(position)
    }

    /// A wide body hangs on to a ladder that it overlaps all the way to the next position.
    fn keeps_hold(&self, from: Cell, to: Cell) -> bool {
        let shared = self.under(from - DOWN).intersection(self.under(to - DOWN));
        self.flight.footprint.x == 1 || !self.all(shared, |block| block != Block::Ladder)
    }

    /// Whether the body can stay at the position.
    pub(crate) fn rests(&self, position: Cell) -> bool {
        self.stands(position) || self.holds_ladder(position)
    }

    /// The position of a body that stands with ground right beneath this cell, if one can.
    pub(crate) fn standing_on(&self, cell: Cell) -> Option<Cell> {
        if !self.terrain.block(cell + DOWN).supports() {
            return None;
        }
        self.flight
            .positions_on(cell)
            .find(|&position| self.fits(position))
    }

    /// The row of cells beneath the feet.
    #[inline]
    pub(crate) fn under(&self, position: Cell) -> Rect {
        let body = self.flight.body_at(position);
        Rect::new(
            Cell::new(body.min.x, position.y + 1),
            Cell::new(body.width(), 1),
        )
    }

    /// Whether a real body would fail at a step to the side that its footprint can take.
    pub(crate) fn trips_between(&self, from: Cell, to: Cell) -> bool {
        self.stubs_on_platform(from, to) || self.slips_between(from, to)
    }

    /// Whether the step crosses a gap that the body just fits into, and cannot jump over.
    fn slips_between(&self, from: Cell, to: Cell) -> bool {
        let flight = self.flight;
        flight.tightest_gap.x < flight.footprint.x
            && flight.rise() == 0
            && self.is_supported(from)
            && self.is_supported(to)
            && self.all(self.under(from).intersection(self.under(to)), |block| {
                matches!(block, Block::Air | Block::Deadly)
            })
    }

    /// Whether a step to the side meets the end of a platform in the row of the feet. A capsule three
    /// cells wide is so round there that the platform stops it.
    fn stubs_on_platform(&self, from: Cell, to: Cell) -> bool {
        let is_platform = |cell| self.terrain.block(cell) == Block::Platform;
        self.flight.footprint.x == 3 && is_platform(to + (to - from)) && !is_platform(to)
    }

    /// Where a body that is let go comes to stand. `None` if it dies on the way.
    pub(crate) fn landing_below(&self, mut position: Cell) -> Option<Cell> {
        while self.fits(position) {
            if self.is_supported(position) {
                return Some(position);
            }
            position.y += 1;
        }
        None
    }

    /// Visits the moves that are no jumps.
    pub(super) fn for_each_step(&self, from: Cell, visitor: &mut impl MoveVisitor) {
        let mut offer = |kind, to| {
            if visitor.wants(to) {
                visitor.visit(Move {
                    kind,
                    from,
                    to,
                    delay: 0,
                });
            }
        };
        let stands = self.is_supported(from);
        for beside in [from + Cell::new(-1, 0), from + Cell::new(1, 0)] {
            if self.trips_between(from, beside) {
                continue;
            }
            if self.holds_ladder(beside) && self.keeps_hold(from, beside) {
                offer(MoveKind::Climb, beside);
            }
            match self.landing_below(beside) {
                Some(to) if to != beside => offer(MoveKind::Fall, to),
                Some(to) if stands => offer(MoveKind::Walk, to),
                Some(to) if self.flight.footprint.x == 1 => offer(MoveKind::Climb, to),
                _ => {}
            }
        }
        if self.holds_ladder(from) {
            for to in [from - DOWN, from + DOWN] {
                if self.holds_ladder(to) && !self.is_supported(from.min(to)) {
                    offer(MoveKind::Climb, to);
                }
            }
        }
        if (!stands || self.flight.drops_through)
            && let Some(to) = self.landing_below(from + DOWN)
        {
            offer(MoveKind::Fall, to);
        }
    }

    /// Holds every cell that could spoil the move.
    pub(crate) fn airspace(&self, Move { kind, from, to, .. }: Move) -> Rect {
        let height = if kind == MoveKind::Jump {
            self.flight.apex + 1
        } else {
            0
        };
        let both = self.flight.body_at(from).union(self.flight.body_at(to));
        both.extended(Side::Up, height).extended(Side::Down, 1)
    }

    #[inline]
    fn all(&self, rect: Rect, test: impl Fn(Block) -> bool) -> bool {
        for y in rect.min.y..rect.end.y {
            for x in rect.min.x..rect.end.x {
                if !test(self.terrain.block(Cell::new(x, y))) {
                    return false;
                }
            }
        }
        true
    }
}

pub(crate) trait MoveVisitor {
    /// Whether a move that ends here is worth working out.
    fn wants(&self, _to: Cell) -> bool {
        true
    }

    fn visit(&mut self, step: Move);
}

impl<F: FnMut(Move)> MoveVisitor for F {
    fn visit(&mut self, step: Move) {
        self(step);
    }
}
