//! What must hold in every map.

mod doors;
mod features;
pub(crate) mod flow;
pub(crate) mod furniture;
mod gates;
pub(crate) mod lock_limits;
mod locks;
pub(crate) mod outdoors;
mod prefabs;
mod side_view;
mod sketch;
mod spawns;
mod survey;
mod widths;

use mapgen_core::Map;
use mapgen_core::map::CellState;

pub(crate) use gates::is_entered_forwards;
pub(crate) use widths::check_body;

use crate::support::{cells_where, open_cells, parts};

pub(crate) fn all(map: &Map) {
    side_view::check(map);
    connected_and_closed(map);
    survey::check(map);
    doors::check(map);
    prefabs::check(map);
    if map.recipe().uses_flows() {
        flow::check(map)
    } else {
        locks::check(map)
    }
    lock_limits::check(map);
    features::check(map);
    outdoors::check(map);
    gates::check(map);
    sketch::check(map);
    spawns::check(map);
    furniture::check(map);
    widths::check(map);
}

fn connected_and_closed(map: &Map) {
    let regions = parts(open_cells(map)).len();
    ensure!(map, regions == 1, "the floor is in {regions} regions");
    closed(map);
    let ends = map.ends().filter(|ends| ends.start != ends.exit);
    let on_floor = ends
        .is_some_and(|e| [e.start, e.exit].map(|cell| map.state(cell)) == [CellState::Floor; 2]);
    ensure!(
        map,
        on_floor,
        "start and exit are not two floor cells: {:?}",
        map.ends()
    );
}

/// Outside the map counts as empty, so this keeps floor off the border too.
pub(crate) fn closed(map: &Map) {
    for cell in cells_where(map, CellState::is_walled_in) {
        ensure!(
            map,
            cell.ring()
                .iter()
                .all(|&other| map.state(other) != CellState::Empty),
            "{cell} is open"
        );
    }
}
