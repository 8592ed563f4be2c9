//! A map as a jumping body meets it.

use std::collections::BTreeSet;

use super::Map;
use crate::grid::{Cell, Rect};
use crate::jumping::{Block, Flight, LedgeGraph, Move, Mover, Terrain};

impl Map {
    /// `None` for a map that is seen from above.
    pub fn flight(&self) -> Option<Flight> {
        self.recipe.side_view.as_ref().map(Flight::of)
    }

    /// In a side view, the free ground that is nearest to the middle of the first room.
    pub(crate) fn safe_ground(&self, is_free: impl Fn(&Cell) -> bool) -> Option<Cell> {
        let mover = Mover {
            flight: &self.flight()?,
            terrain: self,
        };
        let middle = self
            .rooms
            .list
            .first()
            .map_or(Cell::default(), |room| room.center);
        let ground = self
            .cells
            .bounds()
            .grown(-self.recipe.wall_thickness)
            .cells()
            .filter(|&cell| mover.standing_on(cell).is_some());
        // A crate may be broken, and a secret door opened.
        let may_give_way = |below: Cell| {
            self.has_solid_at(below)
                || self
                    .secret_doors()
                    .iter()
                    .any(|secret| secret.passage.contains(below))
        };
        ground.min_by_key(|cell| {
            (
                may_give_way(*cell + Cell::new(0, 1)),
                !is_free(cell),
                cell.distance_squared(middle),
            )
        })
    }

    /// One jump, fall or climb for each two ledges in `area` that any joins.
    pub fn links_in(&self, area: Rect) -> Vec<Move> {
        let Some(flight) = &self.flight() else {
            return Vec::new();
        };
        let area = area.intersection(self.cells.bounds());
        let rows = (area.min.y..area.end.y)
            .map(|y| Rect::new(Cell::new(area.min.x, y), Cell::new(area.width(), 1)));
        LedgeGraph::new(
            &Mover {
                flight,
                terrain: self,
            },
            rows,
        )
        .moves()
        .collect()
    }

    /// The cells that the body of a side view can touch from `from`, by moves that end in cells that
    /// `is_allowed`.
    pub(super) fn jumping_reach(
        &self,
        flight: &Flight,
        from: Cell,
        is_allowed: impl Fn(Cell) -> bool,
    ) -> BTreeSet<Cell> {
        let mover = Mover {
            flight,
            terrain: self,
        };
        let mut seen = BTreeSet::from_iter(mover.resting_place(from));
        let mut to_visit = Vec::from_iter(seen.clone());
        let mut cells = BTreeSet::from([from]);
        while let Some(position) = to_visit.pop() {
            let heights = (0..=flight.rise()).map(|height| position - Cell::new(0, height));
            for lifted in heights.take_while(|&lifted| mover.fits(lifted)) {
                cells.extend(flight.body_at(lifted).cells());
            }
            mover.for_each_move(position, &mut |step: Move| {
                if is_allowed(step.to) && seen.insert(step.to) {
                    to_visit.push(step.to);
                }
            });
        }
        cells
    }
}

impl Terrain for Map {
    fn bounds(&self) -> Rect {
        self.cells.bounds()
    }

    fn block(&self, cell: Cell) -> Block {
        let state = self.state(cell);
        if !state.is_walkable() || self.has_solid_at(cell) {
            Block::Solid
        } else {
            Block::of_feature(self.feature_id(cell), &self.recipe)
        }
    }
}
