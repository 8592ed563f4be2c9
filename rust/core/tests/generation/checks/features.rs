//! Features, secret doors and aligned stairs.

use mapgen_core::Map;
use mapgen_core::grid::Cell;
use mapgen_core::map::CellState;

use crate::platformer::{Tile, tile_of};
use crate::support::{Cells, cells_where, is_secret, open_cells, parts, walk, warnings};
use mapgen_core::Level;
use mapgen_core::recipe::FeatureShape;

pub(super) fn check(map: &Map) {
    let ends = map.ends().unwrap();
    let recipe = map.recipe();
    let is_in_prefab = |cell: Cell| {
        map.rooms()
            .list
            .iter()
            .any(|room| room.prefab.is_some() && room.rect.grown(3).contains(cell))
    };
    let keys = || {
        map.locks()
            .iter()
            .filter(|lock| !lock.is_shortcut)
            .map(|lock| lock.key)
    };
    for cell in map
        .bounds()
        .cells()
        .filter(|&cell| map.feature(cell).is_some())
    {
        // Where nothing else will do, a foothold lies in a door or on a landmark.
        if [Tile::Platform, Tile::Ladder].contains(&tile_of(map, cell)) && recipe.is_side_view() {
            continue;
        }
        ensure!(
            map,
            map.state(cell) == CellState::Floor,
            "the feature at {cell} is not on floor"
        );
        let is_landmark = keys()
            .chain([ends.start, ends.exit])
            .any(|landmark| landmark == cell);
        ensure!(
            map,
            !is_landmark
                || is_open_land(map, cell)
                || is_in_prefab(cell)
                || recipe.sketch.is_some(),
            "a feature covers {cell}"
        );
        let zone = map
            .zone_at(cell)
            .map_or("", |zone| &recipe.zones[zone].name);
        ensure!(
            map,
            ["", zone].contains(&&*map.feature(cell).unwrap().zone_name) || recipe.sketch.is_some(),
            "{cell} is in another zone"
        );
    }

    let made = map.secret_doors().len();
    let wanted = recipe.secret_doors as usize;
    let warned = warnings(map)
        .iter()
        .any(|text| text.contains(&format!("Only {made} of {wanted} secret")));
    ensure!(
        map,
        recipe.uses_flows() || made <= wanted && warned == (made < wanted),
        "{made} secret doors, warned: {warned}"
    );
    let in_sight: Cells = open_cells(map)
        .into_iter()
        .filter(|&cell| !is_secret(map, cell))
        .collect();
    let reached = walk(ends.start, &in_sight);
    ensure!(
        map,
        keys()
            .chain([ends.exit])
            .all(|cell| reached.contains_key(&cell)),
        "a secret is needed"
    );

    let mut revealed = Level::new(map.clone());
    for secret in map.secret_doors() {
        ensure!(
            map,
            secret
                .passage
                .cells()
                .all(|cell| map.state(cell) == CellState::Wall),
            "{secret:?} shows"
        );
        revealed
            .reveal(secret.passage.cells().last().unwrap())
            .unwrap();
        ensure!(
            map,
            secret
                .passage
                .cells()
                .all(|cell| revealed.is_walkable(cell)),
            "{secret:?} stays shut"
        );
    }
    if made > 0 {
        super::closed(&revealed);
        let floor = cells_where(&revealed, CellState::is_passable)
            .into_iter()
            .filter(|&cell| revealed.is_passable(cell));
        ensure!(
            map,
            parts(floor.collect()).len() == 1,
            "the revealed map is in pieces"
        );
    }

    let is_moved = warnings(map)
        .iter()
        .any(|text| text.contains("align_stairs wants"));
    ensure!(
        map,
        !is_moved
            || !recipe.map_gates.is_empty()
            || !recipe.prefabs.is_empty()
            || recipe.uses_flows()
            || recipe.is_side_view()
            || recipe.sketch.is_some(),
        "the stairs have moved for no prefab"
    );
}

/// Whether the cell shows bare ground or a road, and can be walked on.
fn is_open_land(map: &Map, cell: Cell) -> bool {
    let is_bridge = |name: &str| map.recipe().map_features.iter().any(|it| it.bridge == name);
    let is_road = map
        .feature(cell)
        .is_some_and(|it| it.shape == FeatureShape::Road || is_bridge(&it.name));
    let is_bare = is_road || map.feature_id(cell) == map.ground_at(cell);
    map.recipe().has_outdoors() && map.is_walkable(cell) && is_bare
}
