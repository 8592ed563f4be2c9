//! Finds traps in gaps that are too tight for the footprint.
//!
//! No planned move leads there. But a body that is as large as a tile, or nearly, can scrape in, and
//! must then get out again.

use std::collections::BTreeSet;

use super::site::Site;
use crate::grid::{BitGrid, Cell};
use crate::jumping::block_grid::BlockGrid;
use crate::jumping::moves::Mover;

const DOWN: Cell = Cell::new(0, 1);
const RIGHT: Cell = Cell::new(1, 0);

/// One body, seen as its footprint and as the fewest cells that hold it. Positions are the latter's.
struct Squeeze<'a> {
    roomy: Mover<'a, BlockGrid>,
    tight: Mover<'a, BlockGrid>,
}

/// A tight spot in the region, from which no sure way leads to a ledge.
pub(super) fn find_trap(site: &Site, region: &BitGrid) -> Option<Cell> {
    if site.flight.tightest_gap == site.flight.footprint {
        return None;
    }
    let mut flight = site.flight.clone();
    flight.footprint = flight.tightest_gap;
    let squeeze = Squeeze {
        roomy: site.mover(),
        tight: Mover {
            flight: &flight,
            terrain: &site.terrain,
        },
    };

    let mut safe = BitGrid::new(region.size());
    for position in region.cells() {
        // The top of a chunk is no real ceiling.
        let is_at_the_top = site.flight.body_at(position).min.y < 0;
        if squeeze.tight.stands(position) && !is_at_the_top {
            if !squeeze.is_near_a_ledge(position) && !squeeze.escapes(position, &safe) {
                return Some(position);
            }
            safe.set(position, true);
        }
    }
    None
}

impl Squeeze<'_> {
    fn escapes(&self, start: Cell, safe: &BitGrid) -> bool {
        let mut seen = BTreeSet::from([start]);
        let mut open = vec![start];
        while let Some(position) = open.pop() {
            if safe.has(position) || self.is_near_a_ledge(position) || self.jumps_out(position) {
                return true;
            }
            for next in self.steps_from(position) {
                if self.tight.fits(next) && seen.insert(next) {
                    open.push(next);
                }
            }
        }
        false
    }

    fn steps_from(&self, position: Cell) -> Vec<Cell> {
        let stands = self.tight.is_supported(position);
        let climbs = self.tight.holds_ladder(position);
        let mut steps = Vec::new();
        if stands || climbs {
            steps.extend([position - RIGHT, position + RIGHT]);
        }
        if climbs {
            steps.push(position - DOWN);
        }
        // Nobody can be asked to hit a hole that is just as wide as the body.
        let is_sure_to_fall = climbs || self.spare_columns() == 0;
        if is_sure_to_fall && (!stands || self.tight.flight.drops_through) {
            steps.push(position + DOWN);
        }
        steps
    }

    /// Whether the footprint fits around the body, and stands there or falls onto a ledge.
    fn is_near_a_ledge(&self, position: Cell) -> bool {
        self.footprints_around(position)
            .any(|roomy| self.roomy.landing_below(roomy).is_some())
    }

    fn jumps_out(&self, position: Cell) -> bool {
        self.tight.is_supported(position)
            && (1..=self.roomy.flight.rise())
                .map(|level| position - DOWN * level)
                .take_while(|&above| self.tight.fits(above))
                .flat_map(|above| self.footprints_around(above))
                .any(|roomy| self.roomy.stands(roomy))
    }

    /// The positions of the footprints that hold the body.
    fn footprints_around(&self, position: Cell) -> impl Iterator<Item = Cell> + use<> {
        let left = self.tight.flight.body_at(position).min.x;
        let shift = left - self.roomy.flight.body_at(position).min.x;
        (0..=self.spare_columns()).map(move |spare| position + RIGHT * (shift - spare))
    }

    fn spare_columns(&self) -> i32 {
        self.roomy.flight.footprint.x - self.tight.flight.footprint.x
    }
}
