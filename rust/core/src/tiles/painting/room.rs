//! Reads a painted room as floor, walls and entrances.

use std::collections::BTreeMap;

use super::{BLANK, LayerTile, Painting, commonest};
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::recipe::Symbol;

/// The widest gap in a wall that one marker makes an entrance of.
pub(super) const WIDEST_GAP: i32 = 5;

/// The symbol and the tiles of each cell of a room, in its scene's cells.
pub type RoomPlan = BTreeMap<Cell, (Symbol, Vec<LayerTile>)>;

impl Painting {
    /// The room in which a cell with collision is wall, and any other with a tile is floor.
    pub fn plain_room(&self) -> RoomPlan {
        let symbol = |cell| {
            if self.is_solid(self.cells[cell]) {
                Symbol::Wall
            } else {
                Symbol::Floor
            }
        };
        self.plan_of(&self.cells_where(|stack| stack != BLANK), symbol)
    }

    fn plan_of(&self, cells: &BitGrid, symbol: impl Fn(Cell) -> Symbol) -> RoomPlan {
        cells
            .cells()
            .map(|cell| {
                (
                    cell + self.corner,
                    (symbol(cell), self.stack(cell).to_vec()),
                )
            })
            .collect()
    }

    /// The room that the colliding tiles enclose. Its walls may have caps, and it may stand on a backdrop. Each of
    /// `entrances` may be anywhere in the wall's thickness.
    ///
    /// An error is the index of an entrance that does not lead from the floor to the outside, or `None` if there
    /// is no room.
    pub fn enclosed_room(&self, entrances: &[Cell]) -> Result<RoomPlan, Option<usize>> {
        let floor = self.enclosed_floor().ok_or(None)?;
        let mut floor = Regions::of(&floor).largest(floor.size());
        let backdrop = self.backdrop(&floor);
        let mut drawn = self.cells_where(|stack| stack != BLANK && Some(stack) != backdrop);
        drawn.add(
            &floor
                .dilated()
                .without(&self.cells_where(|stack| stack == BLANK)),
        );
        let walls = drawn.without(&floor);

        let lane = |(index, &marker): (usize, &Cell)| {
            lane_through(&floor, &walls, marker - self.corner).ok_or(Some(index))
        };
        let lanes: Vec<(Rect, Side)> = entrances
            .iter()
            .enumerate()
            .map(lane)
            .collect::<Result<_, _>>()?;
        for &(lane, side) in &lanes {
            // A path that is painted on beyond the wall would stand in the corridor's way.
            let way_out = lane.extended(side, Painting::MAX_SIDE);
            floor.erase(way_out);
            drawn.erase(way_out);
        }
        let floor = Regions::of(&floor).largest(floor.size());
        let symbol = |cell| {
            if floor.has(cell) {
                Symbol::Floor
            } else {
                Symbol::Wall
            }
        };
        let mut plan = self.plan_of(&drawn, symbol);
        for (lane, side) in lanes {
            let is_walled =
                |cell: Cell| lane.cells().all(|other| walls.has(other)) && walls.has(cell);
            for cell in lane.cells() {
                // A gap is closed with the usual tiles of its line of the wall.
                let along = (-2 * WIDEST_GAP..=2 * WIDEST_GAP)
                    .map(|offset| cell + side.clockwise().step() * offset);
                let wall = along.filter(|&other| walls.has(other) && !lane.contains(other));
                let usual = commonest(wall.map(|other| self.stack_id(other)));
                let stack = usual
                    .filter(|_| !is_walled(cell))
                    .map_or(self.stack_id(cell), |(stack, _)| stack);
                plan.insert(
                    cell + self.corner,
                    (Symbol::Entrance, self.stacks[stack].clone()),
                );
            }
        }
        Ok(plan)
    }
}

/// The cells through the wall's whole thickness at the marker, and the way out.
fn lane_through(floor: &BitGrid, walls: &BitGrid, marker: Cell) -> Option<(Rect, Side)> {
    let lane = |side: Side| {
        let along = side.clockwise();
        let inwards = side.opposite();
        // Where the owner left a gap, the entrance is all of it.
        let gap_end =
            |way: Side| (0..WIDEST_GAP).find(|&cells| walls.has(marker + way.step() * (cells + 1)));
        let mut line = Rect::of_cell(marker);
        if !walls.has(marker) {
            line = line
                .extended(along, gap_end(along)?)
                .extended(along.opposite(), gap_end(along.opposite())?);
        }
        let is_in_wall = |line: Rect| {
            walls.any_in(line)
                || walls.any_in(line.beside(along)) && walls.any_in(line.beside(along.opposite()))
        };
        let depth = |way: Side| {
            (1..)
                .take_while(|&cells| is_in_wall(line.moved(way.step() * cells)))
                .count() as i32
        };
        let lane = line
            .extended(side, depth(side))
            .extended(inwards, depth(inwards));
        let beyond = lane.beside(side).extended(side, Painting::MAX_SIDE);
        (floor.all_in(lane.beside(inwards)) && !walls.any_in(beyond)).then_some((lane, side))
    };
    Side::ALL
        .into_iter()
        .filter_map(lane)
        .min_by_key(|(lane, _)| lane.area())
}
