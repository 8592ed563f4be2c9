//! What a sketch has fixed.

use mapgen_core::Map;
use mapgen_core::grid::Cell;
use mapgen_core::map::CellState;

use crate::support::{Cells, is_secret, warnings};

/// The cells that the map's sketch gives this kind.
pub(super) fn drawn(map: &Map, kind: u32) -> Cells {
    let runs = map
        .recipe()
        .sketch
        .iter()
        .filter(|_| !map.recipe().uses_flows())
        .flat_map(|sketch| &sketch.runs);
    let kinds = runs.flat_map(|run| std::iter::repeat_n(run % 4, *run as usize / 4));
    map.bounds()
        .cells()
        .zip(kinds)
        .filter(|&(_, own)| own == kind)
        .map(|(cell, _)| cell)
        .collect()
}

pub(super) fn check(map: &Map) {
    let Some(sketch) = map
        .recipe()
        .sketch
        .as_ref()
        .filter(|_| !map.recipe().uses_flows())
    else {
        return;
    };
    for cell in drawn(map, 3) {
        ensure!(
            map,
            !map.state(cell).is_walled_in() && !is_secret(map, cell),
            "the solid cell {cell} is cut"
        );
    }
    let inner = map.bounds().grown(-map.recipe().wall_thickness);
    let warned = warnings(map).concat();
    let (floor, dropped): (Vec<Cell>, Vec<Cell>) = drawn(map, 1)
        .into_iter()
        .partition(|&cell| inner.contains(cell));
    ensure!(
        map,
        dropped.is_empty() != warned.contains(&format!("has {} floor cells on", dropped.len())),
        "{warned}"
    );
    for cell in floor {
        let is_narrowed = !map.locks().is_empty()
            && matches!(map.state(cell), CellState::Wall | CellState::Empty);
        ensure!(
            map,
            map.state(cell).is_walled_in() || is_narrowed,
            "the drawn floor at {cell} is lost"
        );
    }
    let ends = map.ends().unwrap();
    for (name, wanted, actual) in [
        ("start", sketch.start, ends.start),
        ("exit", sketch.exit, ends.exit),
    ] {
        ensure!(
            map,
            wanted.is_none_or(|cell| cell == actual)
                != warned.contains(&format!("sketch wants the {name}")),
            "the {name} has moved"
        );
    }
}
