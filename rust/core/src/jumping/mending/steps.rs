//! The steps of a planned route, what each costs, and how it is built.
//!
//! The costs are a designer's taste. A step cut in the rock is cheapest, then a ledge on a wall,
//! then a platform in the open. Platforms straight above each other come last.

use super::site::Site;
use crate::grid::{Cell, Rect, Side};
use crate::jumping::flight::Flight;
use crate::jumping::terrain::{Block, Terrain};

pub(super) const PLATFORM: u32 = 32;
const LEDGE_ON_A_WALL: u32 = 24;
/// One more cell of the platform that the body stands on.
const LONGER_PLATFORM: u32 = 14;
const BLOCKING_THE_WAY_DOWN: u32 = 120;
const LAST_RESORT: u32 = 60;
const DUG_CELL: u32 = 13;
const CLEARED_CELL: u32 = 20;
const FOOT_OF_LADDER: u32 = 26;
const RUNG: u32 = 5;
/// For a jump straight up, and for those of one and two cells to the side.
const STACKING: [u32; 3] = [22, 12, 4];
/// The widest sidestep from one new platform to the next, for a narrow body.
const WIDEST_STAGGER: i32 = 4;
/// Small differences in cost, so that routes do not all lean the same way.
const NOISE: u32 = 4;
const PLATFORM_WIDTH: i32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// Full jumps between wide platforms.
    Plain,
    /// Short jumps and falls too, on the least that will do. It may take platforms away.
    Thorough,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stance {
    Standing,
    Climbing,
    Falling,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub position: Cell,
    pub stance: Stance,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub from: Stance,
    pub to: Stance,
    pub offset: Cell,
    pub cost: u32,
    /// For a jump, the ceiling that it needs.
    pub ceiling: Option<i32>,
    /// Whether it is too short to be worth a new platform.
    pub needs_a_ledge: bool,
}

/// What it costs to let the body be at a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PlaceCost {
    by_jump: u16,
    /// Less, since a walk only makes a platform longer.
    by_walk: u16,
}

impl PlaceCost {
    /// Counts as nothing, so that it is never more than the true cost.
    pub(super) const UNKNOWN: Self = Self {
        by_jump: 0,
        by_walk: 0,
    };
    pub(super) const IMPOSSIBLE: Self = Self {
        by_jump: u16::MAX,
        by_walk: u16::MAX,
    };

    #[inline]
    pub(super) fn at_least(self, step: &Step) -> u32 {
        let is_walk = step.ceiling.is_none() && step.from == step.to;
        if is_walk {
            self.by_walk.into()
        } else {
            self.by_jump.into()
        }
    }
}

impl Step {
    pub(super) fn reversed(self) -> Self {
        Self {
            from: self.to,
            to: self.from,
            offset: self.offset * -1,
            ..self
        }
    }
}

pub(super) fn all_steps(flight: &Flight, effort: Effort) -> Vec<Step> {
    use Stance::{Climbing, Falling, Standing};
    let mut steps = jumps(flight, effort);
    let mut add = |from, to, offsets: &[(i32, i32)], cost| {
        steps.extend(offsets.iter().map(|&(x, y)| Step {
            from,
            to,
            offset: Cell::new(x, y),
            cost,
            ceiling: None,
            needs_a_ledge: false,
        }));
    };
    let sideways = [(-1, 0), (1, 0)];
    add(Standing, Standing, &sideways, 1);
    if flight.climbs_ladders {
        add(
            Standing,
            Climbing,
            &[(0, 0), (-1, 0), (1, 0)],
            FOOT_OF_LADDER,
        );
        add(Climbing, Climbing, &[(0, -1), (0, 1)], 0);
        add(Climbing, Standing, &[(0, 0), (-1, 0), (1, 0)], 1);
    }
    if effort == Effort::Thorough {
        add(Standing, Falling, &sideways, 1);
        add(Falling, Falling, &[(0, 1)], 1);
        add(Falling, Standing, &[(0, 1)], 1);
    }
    steps
}

fn jumps(flight: &Flight, effort: Effort) -> Vec<Step> {
    let mut steps = Vec::new();
    let rise = flight.rise();
    let widest = WIDEST_STAGGER + flight.footprint.x - 1;
    for level in 0..=rise {
        for x in -widest..=widest {
            let is_a_walk = level == 0 && x.abs() < 2;
            if let Some(ceiling) = flight.ceiling_for(x.abs(), level).filter(|_| !is_a_walk) {
                // A few kinds of jump between new platforms are enough, and keep the search short.
                let is_widest = x.abs() == flight.reach(level).min(widest);
                let is_full =
                    (level == rise && (is_widest || x.abs() <= 1)) || (level == 0 && is_widest);
                steps.push(Step {
                    from: Stance::Standing,
                    to: Stance::Standing,
                    offset: Cell::new(x, -level),
                    cost: STACKING
                        .get(x.unsigned_abs() as usize)
                        .map_or(1, |&cost| cost),
                    ceiling: Some(ceiling),
                    needs_a_ledge: effort == Effort::Plain && !is_full,
                });
            }
        }
    }
    steps
}

impl Site {
    pub(super) fn cost_of_place(&self, place: Place, effort: Effort) -> PlaceCost {
        let position = place.position;
        let costs = || {
            let rock = self.rock_in(self.flight.body_at(position))?;
            if rock > 0 && effort == Effort::Plain && !self.is_on_a_cliff(position) {
                return None;
            }
            let holding = match place.stance {
                Stance::Standing if self.mover().is_supported(position) => [0; 2],
                Stance::Standing => self.cost_of_platform(position, effort)?,
                Stance::Climbing => [self.cost_of_rung(position)?; 2],
                Stance::Falling => [CLEARED_CELL * self.supports_of(position)?; 2],
            };
            let noise = 1 + self.seed.at(position).below(NOISE);
            Some(holding.map(|cost| (cost + DUG_CELL * rock + noise) as u16))
        };
        costs().map_or(PlaceCost::IMPOSSIBLE, |[by_jump, by_walk]| PlaceCost {
            by_jump,
            by_walk,
        })
    }

    /// Whether a body here would have air beside it or above it, so that a step can be cut for it.
    fn is_on_a_cliff(&self, position: Cell) -> bool {
        let body = self.flight.body_at(position);
        let is_open = |side| self.terrain.block(body.beside(side).min).lets_pass();
        is_open(Side::Up)
            || ((is_open(Side::Left) || is_open(Side::Right))
                && self.mover().is_supported(position))
    }

    /// What the way between two places costs. `None` if there can be none.
    pub(super) fn cost_of_way(&self, from: Cell, step: &Step) -> Option<u32> {
        let to = from + step.offset;
        if step.ceiling.is_none() && step.offset.x != 0 && self.mover().trips_between(from, to) {
            return None;
        }
        // A platform between two rungs parts the ladder.
        if step.from == Stance::Climbing && step.to == Stance::Climbing {
            return Some(0).filter(|_| {
                self.mover()
                    .under(from.min(to))
                    .cells()
                    .all(|cell| self.terrain.block(cell) != Block::Platform)
            });
        }
        if step.ceiling.is_none()
            || self.is_in_the_open(from, to)
            || self.mover().could_jump(from, to)
        {
            return Some(0);
        }
        let [take_off, across] = self.airspace_of(from, step)?;
        let rock = self.rock_in(take_off)? + self.rock_in(across)?;
        // With no rock in the way, something else spoils the jump.
        let paid_already =
            self.rock_in(self.flight.body_at(to))? + self.rock_in(self.flight.body_at(from))?;
        (rock > 0).then(|| DUG_CELL * rock.saturating_sub(paid_already))
    }

    /// Whether there is nothing but air around a jump, so that it needs no closer look.
    fn is_in_the_open(&self, from: Cell, to: Cell) -> bool {
        let top = from - Cell::new(0, self.flight.apex + 1);
        let body = |position| self.flight.body_at(position);
        self.terrain
            .is_clear(body(top).union(body(from)).union(body(to)))
    }

    /// Builds what a step needs to get the body from `from` to `place`, or back. Tells whether it
    /// could.
    pub(super) fn build_step(
        &mut self,
        from: Cell,
        step: &Step,
        place: Place,
        effort: Effort,
    ) -> bool {
        let position = place.position;
        let mut parts = vec![self.flight.body_at(position)];
        if step.ceiling.is_some() && !self.mover().could_jump(from, from + step.offset) {
            parts.extend(self.airspace_of(from, step).into_iter().flatten());
        }
        if place.stance == Stance::Falling {
            parts.push(self.mover().under(position));
        }
        let was_dug = !self.mover().fits(position);
        if !self.dig(&parts) {
            return false;
        }
        match place.stance {
            Stance::Standing => {
                let headroom = parts[0].moved(Cell::new(0, -1));
                if was_dug && self.rock_in(headroom).is_some() {
                    self.dig(&[headroom]);
                }
                return self.mover().is_supported(position) || self.put_platform(position, effort);
            }
            Stance::Climbing => self.build_rung(position),
            Stance::Falling => self.clear_platforms(self.mover().under(position)),
        }
        true
    }

    /// Widens the platform under a position, once its whole route stands.
    pub(super) fn finish_platform(&mut self, position: Cell) {
        let under = self.mover().under(position);
        let is_platform = |&cell: &Cell| self.terrain.block(cell) == Block::Platform;
        let nearby = under.grown_by(Cell::new(1, 0)).cells().filter(is_platform);
        if under.cells().any(|cell| is_platform(&cell))
            && let Some(platform) = Rect::around(nearby)
        {
            let extra = self.seed.at(position).below(3) as i32 / 2;
            self.widen_platform(
                platform,
                PLATFORM_WIDTH + extra + self.flight.footprint.x - 1,
            );
        }
    }

    fn put_platform(&mut self, position: Cell, effort: Effort) -> bool {
        match self.platform_for(position) {
            Some((platform, has_lane)) if has_lane || effort == Effort::Thorough => {
                self.build_platform(platform);
                true
            }
            _ => false,
        }
    }

    fn reluctance(&self, cell: Cell) -> u32 {
        if self.avoided.has(cell) {
            LAST_RESORT
        } else {
            0
        }
    }

    fn cost_of_rung(&self, position: Cell) -> Option<u32> {
        let mut cost = 0;
        for cell in self.flight.rung_at(position).cells() {
            if self.may_build(cell) || self.diggable.has(cell) {
                cost = RUNG + self.reluctance(cell);
            } else if self.terrain.block(cell) != Block::Ladder {
                return None;
            }
        }
        Some(cost)
    }

    /// For a jump onto it, and for a walk.
    fn cost_of_platform(&self, position: Cell, effort: Effort) -> Option<[u32; 2]> {
        let (platform, has_lane) = self.platform_for(position)?;
        let mut extra = match (has_lane, effort) {
            (true, _) => 0,
            (false, Effort::Thorough) => BLOCKING_THE_WAY_DOWN,
            (false, Effort::Plain) => return None,
        };
        if !self.has_space_around(platform.min) {
            extra += PLATFORM + self.reluctance(platform.min);
        }
        let is_wall = |x| self.terrain.block(Cell::new(x, platform.min.y)) == Block::Solid;
        let is_on_a_wall = is_wall(platform.min.x - 1) || is_wall(platform.end.x);
        let new = if is_on_a_wall {
            LEDGE_ON_A_WALL
        } else {
            PLATFORM
        };
        Some([new + extra, LONGER_PLATFORM + extra])
    }

    /// The cells of a short jump: above the take-off, and from there to the landing. A long one is
    /// not worth digging for.
    fn airspace_of(&self, from: Cell, step: &Step) -> Option<[Rect; 2]> {
        let ceiling = step.ceiling.filter(|_| step.offset.x.abs() <= 1)?;
        let body = |position| self.flight.body_at(position);
        let top = from - Cell::new(0, ceiling);
        let take_off = body(from).union(body(top));
        let mut across = body(from + step.offset).union(body(top + Cell::new(step.offset.x, 0)));
        // The part that the take-off has already must not count twice.
        if step.offset.x < 0 {
            across.end.x = take_off.min.x;
        } else {
            across.min.x = take_off.end.x;
        }
        Some([take_off, across])
    }
}
