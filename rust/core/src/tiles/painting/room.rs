//! Reads a painted room as floor, walls and entrances.

use super::{BLANK, Painting, RoomPlan, StackId, commonest};
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};

/// The widest gap in a wall that one marker makes an entrance of.
pub(super) const WIDEST_GAP: i32 = 5;

impl Painting {
    /// The room in which a cell with collision is wall, and any other with a tile is floor.
    pub fn plain_room(&self) -> RoomPlan<'_> {
        let painted = self.cells_where(|stack| stack != BLANK);
        let open = self.cells_where(|stack| !self.is_solid(stack));
        RoomPlan::new(self, &painted, &open)
    }

    /// The room that the colliding tiles enclose. Its walls may have caps, and it may stand on a
    /// backdrop. Each of `entrances` may be anywhere in the wall's thickness.
    ///
    /// An error is the index of an entrance that does not lead from the floor to the outside, or
    /// `None` if there is no room.
    pub fn enclosed_room(&self, entrances: &[Cell]) -> Result<RoomPlan<'_>, Option<usize>> {
        let floor = self.enclosed_floor().ok_or(None)?;
        let mut floor = Regions::of(&floor).largest(floor.size());
        let backdrop = self.backdrop(&floor);
        let mut drawn = self.cells_where(|stack| stack != BLANK && Some(stack) != backdrop);
        // The floor and the cells that touch it belong to the room even if they have the backdrop's
        // tiles.
        let blank = self.cells_where(|stack| stack == BLANK);
        drawn.add(&floor.dilated().without(&blank));
        let walls = drawn.without(&floor);

        let mut lanes = Vec::new();
        for (index, &marker) in entrances.iter().enumerate() {
            let lane = lane_through(&floor, &walls, marker - self.corner);
            lanes.push(lane.ok_or(Some(index))?);
        }
        for &(lane, side) in &lanes {
            // A path that is painted on beyond the wall would stand in the corridor's way.
            let way_out = lane.extended(side, Painting::MAX_SIDE);
            floor.erase(way_out);
            drawn.erase(way_out);
        }
        let floor = Regions::of(&floor).largest(floor.size());
        let mut plan = RoomPlan::new(self, &drawn, &floor);
        for (lane, side) in lanes {
            for cell in lane.cells() {
                let stack = self.closed_stack(&walls, lane, side, cell);
                plan.add_closed_entrance(cell + self.corner, stack);
            }
        }
        Ok(plan)
    }

    /// The stack that a cell of an entrance's lane shows while no corridor uses it. A lane with a
    /// gap in it is closed with the usual tiles of each line of the wall.
    fn closed_stack(&self, walls: &BitGrid, lane: Rect, outwards: Side, cell: Cell) -> StackId {
        let has_no_gap = lane.cells().all(|other| walls.has(other));
        if has_no_gap {
            return self.stack_id(cell);
        }
        let along = outwards.clockwise().step();
        let line = (-2 * WIDEST_GAP..=2 * WIDEST_GAP).map(|offset| cell + along * offset);
        let wall = line.filter(|&other| walls.has(other) && !lane.contains(other));
        match commonest(wall.map(|other| self.stack_id(other))) {
            Some((usual, _)) => usual,
            None => self.stack_id(cell),
        }
    }
}

/// The cells through the wall's whole thickness at the marker, and the way out. Of several such
/// lanes it is the smallest.
fn lane_through(floor: &BitGrid, walls: &BitGrid, marker: Cell) -> Option<(Rect, Side)> {
    Side::ALL
        .into_iter()
        .filter_map(|side| Some((lane_towards(floor, walls, marker, side)?, side)))
        .min_by_key(|(lane, _)| lane.area())
}

/// The lane at the marker that leads from the floor to the outside in one direction, if there is
/// one.
fn lane_towards(floor: &BitGrid, walls: &BitGrid, marker: Cell, outwards: Side) -> Option<Rect> {
    let inwards = outwards.opposite();
    let along = outwards.clockwise();
    let back = along.opposite();
    let mut line = Rect::of_cell(marker);
    // Where the owner left a gap, the entrance is all of it.
    if !walls.has(marker) {
        let cells_to_wall =
            |way: Side| (0..WIDEST_GAP).find(|&cells| walls.has(marker + way.step() * (cells + 1)));
        line = line
            .extended(along, cells_to_wall(along)?)
            .extended(back, cells_to_wall(back)?);
    }
    let is_in_wall = |line: Rect| {
        walls.any_in(line) || walls.any_in(line.beside(along)) && walls.any_in(line.beside(back))
    };
    let depth_towards = |way: Side| {
        (1..)
            .take_while(|&cells| is_in_wall(line.moved(way.step() * cells)))
            .count() as i32
    };
    let lane = line
        .extended(outwards, depth_towards(outwards))
        .extended(inwards, depth_towards(inwards));
    let beyond = lane.beside(outwards).extended(outwards, Painting::MAX_SIDE);
    let leads_out = floor.all_in(lane.beside(inwards)) && !walls.any_in(beyond);
    leads_out.then_some(lane)
}
