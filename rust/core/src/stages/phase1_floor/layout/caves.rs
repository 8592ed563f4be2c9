//! The layout of `ALGORITHM_CAVES`: a cellular automaton, 64 cells at a time.

use async_trait::async_trait;

use super::algorithm::Layout;
use super::area::ZoneArea;
use crate::draft::{Draft, FloorKind};
use crate::foundation::{Ratio, Rng, Seed};
use crate::grid::{BitGrid, Cell, Rect};
use crate::recipe::{Recipe, Zone};

/// The odds of rock are rounded to this many bits.
const ODDS_BITS: u32 = 12;
const CERTAIN: u32 = 1 << ODDS_BITS;

/// A side view gets this much more rock, since a great hall is only empty air there.
const ROCK_OF_SIDE_VIEW: Ratio = Ratio::percent(107);

pub(super) struct Caves {
    fill: Ratio,
    rounds: i32,
    density: Ratio,
}

impl Caves {
    pub(super) fn of(zone: &Zone, recipe: &Recipe) -> Self {
        Self {
            fill: recipe.cave_fill,
            rounds: recipe.cave_smoothing,
            density: zone.density,
        }
    }
}

#[async_trait(?Send)]
impl Layout for Caves {
    async fn fill(&self, draft: &mut Draft, area: &ZoneArea<'_>, _: &mut Rng) -> Option<Cell> {
        let cave_with = |rock_odds| cave(draft, area, rock_odds, self.rounds);
        let fill = if draft.is_side_view() {
            self.fill.times(ROCK_OF_SIDE_VIEW).min(Ratio::ONE)
        } else {
            self.fill
        };
        let mut floor = cave_with(fill.of(CERTAIN.into()) as u32);
        if self.density != Ratio::ONE {
            // Smoothing makes the share of floor a steep function of the odds, so a binary search
            // finds the odds that give the wanted share.
            let wanted = self.density.of(floor.count());
            let all_odds: Vec<u32> = (0..CERTAIN).collect();
            let rock_odds = all_odds.partition_point(|&odds| cave_with(odds).count() > wanted);
            floor = cave_with(rock_odds as u32);
        }
        draft.dig_cells(FloorKind::Organic, &floor);
        None
    }
}

fn cave(draft: &Draft, area: &ZoneArea, rock_odds: u32, rounds: i32) -> BitGrid {
    // Thin rock is dug away later. Growing it first keeps the caves about as open as they are with
    // thin walls.
    let growth = (draft.wall_thickness() - 1) / 2;
    // A chunk smooths a margin of its neighbours' noise too, so that caves flow across the border.
    // The chunks of a side view meet only at their crossings.
    let world = draft.context().world.filter(|_| !draft.is_side_view());
    let (seed, origin, window) = match world {
        Some((seed, origin)) => (seed, origin, area.bounds.grown(rounds + growth)),
        None => (area.seed, Cell::default(), area.bounds),
    };
    let allowed = match world {
        Some(_) => BitGrid::filled(window.size(), Rect::of_size(window.size())),
        None => area.cells.cropped(window),
    };
    let smooth_noise = |allowed: &BitGrid| {
        let mut floor = noise(
            seed,
            Rect::new(window.min + origin, allowed.size()),
            rock_odds,
        );
        floor.keep(allowed);
        for _ in 0..rounds {
            floor = smoothed(&floor);
            floor.keep(allowed);
        }
        floor
    };
    let floor = if draft.is_side_view() {
        stretched(&allowed, smooth_noise)
    } else {
        smooth_noise(&allowed)
    };
    let shift = Cell::splat(growth / 2);
    let map_in_window = area
        .cells
        .bounds()
        .moved(Cell::default() - window.min - shift);
    floor.square_corners(growth + 1).cropped(map_in_window)
}

/// A cave that is made in half the width, since a side view wants more ground than cliffs.
fn stretched(allowed: &BitGrid, make: impl Fn(&BitGrid) -> BitGrid) -> BitGrid {
    let size = allowed.size();
    let halved = |grid: &BitGrid| {
        let mut half = BitGrid::new(Cell::new((size.x + 1) / 2, size.y));
        for row in grid.rows() {
            half.fill(Rect {
                min: Cell::new(row.min.x / 2, row.min.y),
                end: Cell::new((row.end.x + 1) / 2, row.end.y),
            });
        }
        half
    };
    let mut floor = BitGrid::new(size);
    for row in make(&halved(allowed)).rows() {
        floor.fill(Rect {
            min: Cell::new(row.min.x * 2, row.min.y),
            end: Cell::new(row.end.x * 2, row.end.y),
        });
    }
    floor.shared_with(allowed)
}

/// The floor in `window`. A cell's fate depends only on the seed and its position.
fn noise(seed: Seed, window: Rect, rock_odds: u32) -> BitGrid {
    let skipped = window.min.x.rem_euclid(64);
    let origin = window.min - Cell::new(skipped, 0);
    let aligned = BitGrid::from_words(window.size() + Cell::new(skipped, 0), |cell| {
        let word_seed = seed.at(origin + cell);
        // Compares 64 random numbers with the odds at once, from their lowest bit to their highest.
        let mut below_odds = 0;
        for bit in 0..ODDS_BITS {
            // Which of the 64 numbers have a 0 in this bit.
            let zeros = word_seed.numbered(bit.into()).bits();
            if rock_odds >> bit & 1 == 1 {
                below_odds |= zeros;
            } else {
                below_odds &= zeros;
            }
        }
        if rock_odds == CERTAIN { 0 } else { !below_odds }
    });
    aligned.cropped(Rect::new(Cell::new(skipped, 0), window.size()))
}

/// One round of the 4-5 rule. Five floor neighbours make floor, four keep it, and outside is rock.
fn smoothed(floor: &BitGrid) -> BitGrid {
    // That is, a cell is floor if at least five of the nine are, itself included. Bitwise adders
    // count them: `add` gives the low and the high bit of a sum.
    let add = |a: u64, b: u64, c: u64| (a ^ b ^ c, a & b | c & (a ^ b));
    floor.map(|cells| {
        let [n, ne, e, se, s, sw, w, nw] = cells.ring;
        let above = add(nw, n, ne);
        let beside = add(w, cells.own, e);
        let below = add(sw, s, se);
        let (one, two) = add(above.0, beside.0, below.0);
        let (other_two, four) = add(above.1, beside.1, below.1);
        four & (one | two | other_two) | one & two & other_two
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smoothing_equals_the_naive_rule() {
        for (seed, width) in [5, 63, 64, 65, 130].into_iter().enumerate() {
            let floor = noise(
                Seed::new(seed as i64),
                Rect::of_size(Cell::new(width, 40)),
                1843,
            );
            let fast = smoothed(&floor);
            for cell in floor.bounds().cells() {
                let ring = cell.ring();
                let rock_around = ring.iter().filter(|&&other| !floor.has(other)).count();
                let expected = match rock_around {
                    5.. => false,
                    4 => floor.has(cell),
                    _ => true,
                };
                assert_eq!(fast.has(cell), expected, "{cell} at width {width}");
            }
        }
    }

    #[test]
    fn noise_is_rock_at_the_given_odds() {
        let window = Rect::new(Cell::new(-70, -3), Cell::splat(300));
        for percent in [0, 10, 45, 80, 100] {
            let odds = Ratio::percent(percent).of(CERTAIN.into()) as u32;
            let rock = window.area() - noise(Seed::new(1), window, odds).count();
            assert!(
                (rock - 900 * percent).abs() < 500,
                "{rock} rock cells at {percent}%"
            );
        }
    }
}
