//! A map as a jumping body meets it.

use std::collections::BTreeSet;

use super::Map;
use crate::grid::{Cell, Rect, Side};
use crate::jumping::{Block, Direction, Flight, LedgeGraph, Move, Mover, Terrain};

impl Map {
    /// `None` for a map that is seen from above.
    pub fn flight(&self) -> Option<Flight> {
        self.recipe.side_view.as_ref().map(Flight::of)
    }

    /// In a chunk of a side view, the free ground that is nearest to the middle of the first room, of
    /// all that the player can get to from the chunk's left edge.
    pub(crate) fn safe_ground(&self, is_free: impl Fn(&Cell) -> bool) -> Option<Cell> {
        let mover = Mover {
            flight: &self.flight()?,
            terrain: self,
        };
        let bounds = self.cells.bounds();
        // A fall into the last row goes on in the chunk below.
        let graph = LedgeGraph::new(&mover, rows_of(bounds.extended(Side::Down, -1)));
        let left_edge = Rect::new(bounds.min, Cell::new(1, bounds.height()));
        let entry = left_edge
            .cells()
            .find_map(|cell| graph.ledge_at(mover.standing_on(cell)?))?;
        let is_reached = graph.linked(entry, Direction::Outwards);
        let is_in_reach = |&cell: &Cell| {
            let ledge = mover.standing_on(cell).and_then(|it| graph.ledge_at(it));
            ledge.is_some_and(|ledge| is_reached[ledge as usize])
        };

        let middle = self
            .rooms
            .list
            .first()
            .map_or(Cell::default(), |room| room.center);
        let ground = bounds
            .grown(-self.recipe.wall_thickness)
            .cells()
            .filter(is_in_reach);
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
                // A strong jumper finds it hard to land on one platform of a stack.
                self.block(*cell + Cell::new(0, 1)) == Block::Platform,
                cell.distance_squared(middle),
            )
        })
    }

    /// One jump, fall or climb for each two ledges in `area` that any joins.
    pub fn links_in(&self, area: Rect) -> Vec<Move> {
        let Some(flight) = &self.flight() else {
            return Vec::new();
        };
        let mover = Mover {
            flight,
            terrain: self,
        };
        let rows = rows_of(area.intersection(self.cells.bounds()));
        LedgeGraph::new(&mover, rows).moves().collect()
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

fn rows_of(area: Rect) -> impl Iterator<Item = Rect> {
    let row = move |y| Rect::new(Cell::new(area.min.x, y), Cell::new(area.width(), 1));
    (area.min.y..area.end.y).map(row)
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
