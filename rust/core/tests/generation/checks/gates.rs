//! Gates, and the direction of prefabs.

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellState, PlacedGate};
use mapgen_core::recipe::MapGate;

use crate::support::{Cells, is_secret, open_cells, walk};

pub(super) fn check(map: &Map) {
    let wanted = &map.recipe().map_gates;
    ensure!(map, map.gates().len() == wanted.len(), "a gate is missing");
    for (gate, wanted) in map.gates().iter().zip(wanted) {
        check_gate(map, gate, wanted);
    }
    if !map.recipe().uses_flows() {
        check_directions(map);
    }
}

fn check_gate(map: &Map, gate: &PlacedGate, wanted: &MapGate) {
    let name = &wanted.name;
    let body = map.recipe().body_size;
    let outwards = wanted.side.step();
    let mouth = gate.mouth();
    let (edge, floor): (Cells, Cells) = mouth
        .cells()
        .partition(|&cell| !map.bounds().contains(cell + outwards));
    let of_shaft = match &map.recipe().side_view {
        Some(jumper) if outwards.x == 0 => jumper.footprint().x.max(jumper.footprint().y) + 2,
        _ => 1,
    };
    let width = wanted.width.max(body).max(of_shaft) as usize;
    ensure!(
        map,
        [edge.len(), floor.len()] == [width; 2],
        "the mouth of {name} is {mouth:?}"
    );
    let is_plain = |cell: Cell| {
        map.state(cell) == CellState::Floor && map.is_passable(cell) && map.is_reserved(cell)
    };
    ensure!(
        map,
        floor
            .iter()
            .all(|&cell| is_plain(cell) && map.state(cell + outwards) == CellState::Wall),
        "the mouth of {name} is not floor before a wall"
    );

    let reach = if map.recipe().is_side_view() {
        0
    } else {
        (body - 1) / 2
    };
    let standing = Rect::of_cell(gate.arrival).grown(reach);
    let is_clear = standing.cells().all(is_plain) && !standing.intersects(mouth.grown(1));
    ensure!(map, is_clear, "{name} has no clear arrival");

    let ends = map.ends().unwrap();
    let mut in_sight = open_cells(map);
    in_sight.retain(|&cell| !is_secret(map, cell));
    let reached = walk(ends.start, &in_sight);
    ensure!(
        map,
        floor.iter().all(|cell| reached.contains_key(cell)),
        "{name} is hidden or cut off"
    );
    ensure!(
        map,
        !wanted.is_start || ends.start == gate.arrival,
        "{name} is not the start"
    );
    ensure!(
        map,
        !wanted.is_exit || ends.exit == gate.arrival,
        "{name} is not the exit"
    );

    let is_its_spawn = |spawn: &&mapgen_core::map::Spawn| {
        let rule = &map.recipe().spawn_rules[spawn.rule];
        rule.is_of_gate
            && rule.name == *name
            && spawn.doorway.is_some_and(|doorway| doorway.rect == mouth)
    };
    ensure!(
        map,
        map.spawns().filter(is_its_spawn).count() == 1,
        "{name} has no spawn"
    );
}

/// The first step into each prefab with an `in_side` goes through that side.
fn check_directions(map: &Map) {
    // A map that is too small for this wish says so.
    if crate::support::warnings(map)
        .concat()
        .contains("reach a prefab by its way in")
    {
        ensure!(
            map,
            map.bounds().area() < 50 * 50,
            "a roomy map has given up"
        );
        return;
    }
    for (id, _) in map.rooms().iter() {
        ensure!(
            map,
            is_entered_forwards(map, id),
            "{id:?} is entered backwards"
        );
    }
}

pub(crate) fn is_entered_forwards(map: &Map, id: mapgen_core::map::RoomId) -> bool {
    let Some(placed) = &map.rooms()[id].prefab else {
        return true;
    };
    let Some(side) = map.recipe().prefabs[placed.index].direction.in_side else {
        return true;
    };
    if map.start_room() == Some(id) {
        return true;
    }
    let steps = walk(map.ends().unwrap().start, &open_cells(map));
    let outwards = placed.orientation.apply(side.step());
    let entrances = map.rooms().entrances(id);
    let nearest = entrances.iter().min_by_key(|(cell, _)| steps[cell]);
    nearest.is_some_and(|(_, way)| way.step() == outwards)
}
