use std::collections::BTreeSet;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellKind, CellState};
use mapgen_core::{Map, Ratio, Recipe};

use crate::support::{
    Cells, beside_room, build, cells_where, has_directions, is_reshaped, is_secret, parts,
};
use mapgen_core::recipe::FeatureShape;

/// A hole in a floor or a ceiling has no door, unless it is locked.
fn check_side_view(map: &Map) {
    for doorway in map.doorways() {
        let is_locked = map.state(doorway.rect.min) == CellState::LockedDoor;
        ensure!(
            map,
            is_locked || doorway.is_upright,
            "the door at {} lies flat",
            doorway.rect.min
        );
    }
}

pub(super) fn check(map: &Map) {
    if map.recipe().is_side_view() {
        return check_side_view(map);
    }
    let built = map.rooms().ids().filter(|&id| !map.rooms()[id].is_chamber);
    let mut doorways: Cells = built.flat_map(|id| beside_room(map, id)).collect();
    // A doorway through a thick wall that two rooms share has one door, at its lower or right end.
    let thickness = map.recipe().wall_thickness;
    let is_built = |cell| {
        map.rooms()
            .id_at(cell)
            .is_some_and(|id| !map.rooms()[id].is_chamber)
    };
    let leads_to_a_door = |cell: Cell, way: Cell| {
        let is_passage =
            |depth| map.state(cell + way * depth).is_passable() && !is_built(cell + way * depth);
        is_built(cell - way) && (0..thickness).all(is_passage) && is_built(cell + way * thickness)
    };
    let ways = [Cell::new(1, 0), Cell::new(0, 1)];
    doorways.retain(|&cell| thickness == 1 || !ways.iter().any(|&way| leads_to_a_door(cell, way)));
    let has_sketch = map.recipe().sketch.is_some() && !map.recipe().uses_flows();
    if has_sketch && is_reshaped(map) {
        return;
    } else if has_sketch {
        // Only the plain gaps in a drawn room's wall are doorways.
        let is_drawn = |cell: Cell| {
            map.rooms()
                .id_at(cell)
                .is_some_and(|id| map.rooms()[id].label.is_some())
        };
        doorways.retain(|&cell| !cell.neighbors().into_iter().any(is_drawn));
        doorways.extend(
            cells_where(map, |state| state == CellState::Door)
                .into_iter()
                .filter(|cell| cell.neighbors().into_iter().any(is_drawn)),
        );
    } else if map.recipe().uses_flows() {
        doorways.retain(|&cell| !is_secret(map, cell));
    } else if is_reshaped(map) {
        // A lake opens rooms to each other, so an entrance need not be a doorway. The doors are those of the plain map.
        if map
            .recipe()
            .prefabs
            .iter()
            .any(|prefab| prefab.cells.contains('~'))
            || map.recipe().min_main_path > 0
            || has_directions(map)
        {
            return;
        }
        // The land shapes the map, so it stays.
        let mut map_features = Vec::new();
        if map.recipe().has_outdoors() {
            map_features.clone_from(&map.recipe().map_features);
            for feature in map_features
                .iter_mut()
                .filter(|it| !map.recipe().is_part_of_outdoors(it))
            {
                feature.shape = FeatureShape::None;
            }
        }
        let plain = build(&Recipe {
            map_features,
            secret_doors: 0,
            ..map.recipe().clone()
        });
        let doors_of = |own: &Map| -> Cells {
            cells_where(own, |state| state.kind() == CellKind::Door)
                .into_iter()
                .filter(|&cell| !is_secret(map, cell))
                .collect()
        };
        ensure!(
            map,
            doors_of(map) == doors_of(&plain),
            "the doors have changed"
        );
        ensure!(map, map.ends() == plain.ends(), "the ends have moved");
        return;
    }
    let locked = cells_where(map, |state| state == CellState::LockedDoor);
    let expected = if map.recipe().place_doors {
        &doorways | &locked
    } else {
        locked.clone()
    };
    let doors = cells_where(map, |state| state.kind() == CellKind::Door);
    let is_by_chance = map.recipe().door_chance != Ratio::ONE
        && locked.is_subset(&doors)
        && doors.is_subset(&expected);
    ensure!(
        map,
        doors == expected || is_by_chance,
        "doors and entrances differ at {:?}",
        &doors ^ &expected
    );

    let runs: BTreeSet<Cells> = map
        .doorways()
        .iter()
        .map(|doorway| doorway.rect.cells().collect())
        .collect();
    ensure!(
        map,
        runs == parts(doors).into_iter().collect(),
        "the doorways are {:?}",
        map.doorways()
    );

    // A corridor that ran along a room's wall would show up here as an entrance that is no doorway.
    for span in parts(&doorways | &locked) {
        let rect = span
            .iter()
            .copied()
            .map(Rect::of_cell)
            .reduce(Rect::union)
            .unwrap();
        let spans_a_gap = |along: Cell, across: Cell| {
            let first = rect.min;
            let last = rect.min + along * (span.len() as i32 - 1);
            let is_passable = |cell: Cell| {
                map.state(cell - across).is_passable() && map.state(cell + across).is_passable()
            };
            last == rect.end - Cell::splat(1)
                && [first - along, last + along].map(|cell| map.state(cell)) == [CellState::Wall; 2]
                && span.iter().copied().all(is_passable)
        };
        let x = Cell::new(1, 0);
        let y = Cell::new(0, 1);
        ensure!(
            map,
            spans_a_gap(x, y) || spans_a_gap(y, x),
            "the doorway at {} is no gap in a wall",
            rect.min
        );
        let is_wide_enough = span.len() as i32 >= map.recipe().body_size;
        ensure!(
            map,
            is_wide_enough,
            "the doorway at {} is narrower than a body",
            rect.min
        );
        ensure!(
            map,
            span.len() <= 5,
            "the doorway at {} is torn open",
            rect.min
        );
        ensure!(
            map,
            span.is_subset(&locked) || span.is_disjoint(&locked),
            "{} is half locked",
            rect.min
        );
    }
}
