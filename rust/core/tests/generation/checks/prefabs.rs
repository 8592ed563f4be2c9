use mapgen_core::Map;
use mapgen_core::grid::Cell;
use mapgen_core::map::{CellState, PlacedPrefab, RoomId};
use mapgen_core::recipe::{FeatureShape, Placement};

use crate::support::{Cells, beside_room, is_arrival, is_open, parts};

pub(super) fn check(map: &Map) {
    let rooms = &map.rooms().list;
    for (index, prefab) in map.recipe().prefabs.iter().enumerate() {
        let copies = rooms
            .iter()
            .flat_map(|room| &room.prefab)
            .filter(|placed| placed.index == index)
            .count();
        let depth = map.recipe().depth;
        let appears =
            depth >= prefab.min_depth && (prefab.max_depth < 0 || depth <= prefab.max_depth);
        let allowed = if appears && map.recipe().uses_flows() {
            0..=i32::MAX
        } else if appears {
            prefab.min_count..=prefab.max_count
        } else {
            0..=0
        };
        ensure!(
            map,
            allowed.contains(&(copies as i32)),
            "{copies} copies of prefab {}",
            prefab.name
        );
    }
    for (id, room) in map.rooms().iter() {
        if let Some(placed) = &room.prefab {
            check_copy(map, id, placed);
        }
    }
}

pub(super) fn is_floor_symbol(symbol: char) -> bool {
    ".=|".contains(symbol) || symbol.is_alphabetic()
}

/// The map's cells under the symbols of the prefab's text that are `wanted`.
pub(super) fn drawn_cells(
    map: &Map,
    placed: &PlacedPrefab,
    wanted: &dyn Fn(char) -> bool,
) -> Cells {
    let lines = (0..).zip(map.recipe().prefabs[placed.index].cells.lines());
    let symbols = lines.flat_map(|(y, line)| {
        (0..)
            .zip(line.chars())
            .map(move |(x, c)| (Cell::new(x, y), c))
    });
    symbols
        .filter(|&(_, symbol)| wanted(symbol))
        .map(|(cell, _)| placed.locate(cell))
        .collect()
}

fn check_copy(map: &Map, id: RoomId, placed: &PlacedPrefab) {
    let prefab = &map.recipe().prefabs[placed.index];
    let drawn = |wanted: &dyn Fn(char) -> bool| drawn_cells(map, placed, wanted);
    let name = format!("prefab {} at {}", prefab.name, map.rooms()[id].center);
    let floor = drawn(&is_floor_symbol);
    let is_pit = |&cell: &Cell| {
        map.feature(cell)
            .is_some_and(|feature| feature.symbol == "~")
    };
    ensure!(
        map,
        drawn(&|symbol| symbol == '~').iter().all(is_pit),
        "{name} has lost its pit"
    );
    let is_meant = |&cell: &Cell| {
        map.feature_id(cell) == map.ground_at(cell)
            || map
                .feature(cell)
                .is_none_or(|it| it.room_role == prefab.role || it.shape == FeatureShape::None)
    };
    ensure!(map, floor.iter().all(is_meant), "a feature covers {name}");
    let floor: Cells = floor
        .into_iter()
        .filter(|&cell| is_open(map, cell))
        .collect();
    ensure!(
        map,
        floor == map.rooms().cells(id).collect(),
        "{name} has other floor than was drawn"
    );
    let is_wall = |&cell: &Cell| map.state(cell) == CellState::Wall;
    ensure!(
        map,
        drawn(&|symbol| symbol == '#').iter().all(is_wall),
        "{name} is cut"
    );

    let used = beside_room(map, id);
    let marked = drawn(&|symbol| symbol == '+');
    // Outdoors, a prefab that leaves out a wall stands open.
    let is_open_site = map.rooms()[id].is_clearing;
    ensure!(
        map,
        is_open_site || used.is_subset(&marked),
        "{name} is entered where no entrance is marked"
    );
    for entrance in parts(marked).into_iter().filter(|_| !is_open_site) {
        let is_used = entrance.iter().all(|&cell| is_open(map, cell));
        ensure!(
            map,
            is_used && !entrance.is_disjoint(&used) || entrance.iter().all(is_wall),
            "{name} has a half-open entrance"
        );
    }
    for marker in placed
        .markers
        .iter()
        .filter(|marker| marker.name.chars().count() == 1)
    {
        let is_drawn = drawn(&|symbol| marker.name.starts_with(symbol)).contains(&marker.cell);
        ensure!(
            map,
            is_drawn,
            "{name} has its marker {} elsewhere",
            marker.name
        );
    }

    let way = placed.orientation;
    let is_allowed =
        (prefab.allow_mirror || !way.mirrored) && (prefab.allow_rotation || way.quarter_turns == 0);
    ensure!(map, is_allowed, "{name} lies {way:?}");
    let in_place = match prefab.placement {
        _ if map.recipe().uses_flows() => true,
        Placement::DeadEnd => is_open_site || parts(used).len() == 1,
        Placement::Start if is_arrival(map, map.ends().unwrap().start) => {
            map.start_room() == Some(id)
        }
        Placement::Exit if is_arrival(map, map.ends().unwrap().exit) => map.exit_room() == Some(id),
        Placement::Start => floor.contains(&map.ends().unwrap().start),
        Placement::Exit => floor.contains(&map.ends().unwrap().exit),
        _ => true,
    };
    ensure!(map, in_place, "{name} is not at {:?}", prefab.placement);
    ensure!(
        map,
        map.role_of(&map.rooms()[id]) == prefab.role,
        "{name} lost its role"
    );
}
