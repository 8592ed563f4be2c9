//! Widens a painted room's entrances to the closed doors that were drawn at their markers.

use std::collections::BTreeSet;

use super::room::WIDEST_GAP;
use super::{LayerTile, RoomPlan};
use crate::grid::{Cell, Rect, Side};
use crate::recipe::Symbol;

/// A door is a few cells in the midst of a wall, whose tiles the room has nowhere but near its entrances.
/// A tile that `has_terrain` is wall, however rare.
pub fn widen_entrances(plan: &RoomPlan, has_terrain: impl Fn(LayerTile) -> bool) -> RoomPlan {
    let entrances: BTreeSet<Cell> = cells_with(plan, Symbol::Entrance).collect();
    let is_near_an_entrance = |cell: &Cell| {
        Rect::of_cell(*cell)
            .grown(WIDEST_GAP / 2)
            .cells()
            .any(|other| entrances.contains(&other))
    };
    let tiles_at = |cell: Cell| plan.get(&cell).map(|part| &part.1);
    let plain: BTreeSet<_> = cells_with(plan, Symbol::Wall)
        .filter(|cell| !is_near_an_entrance(cell))
        .filter_map(tiles_at)
        .collect();
    let is_floor = |cell: Cell| plan.get(&cell).is_some_and(|part| part.0 == Symbol::Floor);
    let is_odd = |tiles: &Vec<LayerTile>| {
        !plain.contains(tiles) && tiles.last().is_some_and(|&top| !has_terrain(top))
    };

    let mut widened = plan.clone();
    for &foot in &entrances {
        let Some(inwards) = Side::ALL
            .into_iter()
            .find(|side| is_floor(foot + side.step()))
        else {
            continue;
        };
        let is_wall_foot = |cell: Cell| !is_floor(cell) && is_floor(cell + inwards.step());
        let is_door = |cell: Cell| is_wall_foot(cell) && tiles_at(cell).is_some_and(is_odd);
        let along = inwards.clockwise();
        let reach = |way: Side| {
            (1..WIDEST_GAP)
                .take_while(|&steps| is_door(foot + way.step() * steps))
                .count() as i32
        };
        let door = Rect::of_cell(foot)
            .extended(along, reach(along))
            .extended(along.opposite(), reach(along.opposite()));
        let posts = [along, along.opposite()].map(|way| door.beside(way).min);
        if is_door(foot) && door.area() <= WIDEST_GAP.into() && posts.into_iter().all(is_wall_foot)
        {
            let outwards = inwards.opposite();
            let depth = (1..)
                .take_while(|&steps| entrances.contains(&(foot + outwards.step() * steps)))
                .count();
            for cell in door.extended(outwards, depth as i32).cells() {
                widened
                    .entry(cell)
                    .and_modify(|part| part.0 = Symbol::Entrance);
            }
        }
    }
    widened
}

fn cells_with(plan: &RoomPlan, symbol: Symbol) -> impl Iterator<Item = Cell> {
    plan.iter()
        .filter(move |(_, part)| part.0 == symbol)
        .map(|(&cell, _)| cell)
}
