//! Widens a painted room's entrances to the closed doors that were drawn at their markers.

use std::collections::BTreeSet;

use super::room::WIDEST_GAP;
use super::{LayerTile, RoomPlan};
use crate::grid::{Cell, Rect, Side};
use crate::recipe::Symbol;

/// The plan with each entrance as wide as the door that is drawn there. `None` if no door is
/// drawn.
///
/// A door is a few cells in the midst of a wall, whose tiles the room has nowhere but near its
/// entrances. A tile that `has_terrain` is wall, however rare.
pub fn widen_entrances<'a>(
    plan: &RoomPlan<'a>,
    has_terrain: impl Fn(LayerTile) -> bool,
) -> Option<RoomPlan<'a>> {
    let entrances: BTreeSet<Cell> = plan.cells_with(Symbol::Entrance).into_iter().collect();
    let is_near_an_entrance = |cell: Cell| {
        let near = Rect::of_cell(cell).grown(WIDEST_GAP / 2);
        near.cells().any(|other| entrances.contains(&other))
    };
    let mut walls = plan.cells_with(Symbol::Wall);
    walls.retain(|&cell| !is_near_an_entrance(cell));
    let plain_walls: BTreeSet<_> = walls.iter().map(|&cell| plan.stack_id(cell)).collect();
    let has_door_tiles = |cell: Cell| {
        !plain_walls.contains(&plan.stack_id(cell))
            && plan
                .tiles(cell)
                .last()
                .is_some_and(|&top| !has_terrain(top))
    };

    let mut widened = None;
    for &entrance in &entrances {
        let Some((door, outwards)) = door_at(plan, entrance, has_door_tiles) else {
            continue;
        };
        let depth = (1..)
            .take_while(|&steps| entrances.contains(&(entrance + outwards.step() * steps)))
            .count();
        let widened: &mut RoomPlan = widened.get_or_insert_with(|| plan.clone());
        for cell in door.extended(outwards, depth as i32).cells() {
            if plan.symbol(cell) != Symbol::Outside {
                widened.add_entrance(cell);
            }
        }
    }
    widened
}

/// The line of door cells along the floor's edge that `entrance` is in, and the way out of the
/// room. `None` if no door is drawn there.
fn door_at(
    plan: &RoomPlan,
    entrance: Cell,
    has_door_tiles: impl Fn(Cell) -> bool,
) -> Option<(Rect, Side)> {
    let is_floor = |cell: Cell| plan.symbol(cell) == Symbol::Floor;
    let inwards = Side::ALL
        .into_iter()
        .find(|side| is_floor(entrance + side.step()))?;
    let is_wall_foot = |cell: Cell| !is_floor(cell) && is_floor(cell + inwards.step());
    let is_door = |cell: Cell| is_wall_foot(cell) && has_door_tiles(cell);
    let door_cells_towards = |way: Side| {
        (1..WIDEST_GAP)
            .take_while(|&steps| is_door(entrance + way.step() * steps))
            .count() as i32
    };
    let along = inwards.clockwise();
    let back = along.opposite();
    let door = Rect::of_cell(entrance)
        .extended(along, door_cells_towards(along))
        .extended(back, door_cells_towards(back));
    let has_posts = is_wall_foot(door.beside(along).min) && is_wall_foot(door.beside(back).min);
    let is_drawn = is_door(entrance) && door.area() <= WIDEST_GAP.into() && has_posts;
    is_drawn.then_some((door, inwards.opposite()))
}
