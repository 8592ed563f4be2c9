//! Biomes, scatters and sites.

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::CellState;
use mapgen_core::recipe::{FeatureShape, NO_FEATURE};

pub(crate) fn check(map: &Map) {
    let recipe = map.recipe();
    for cell in map.bounds().cells() {
        let ground = recipe.feature(map.ground_at(cell));
        ensure!(
            map,
            ground.is_none() || recipe.has_outdoors(),
            "{cell} has a ground indoors"
        );
        if map.state(cell) == CellState::Wall && map.ground_at(cell) != NO_FEATURE {
            let shown = recipe.feature(map.feature_shown_at(cell));
            ensure!(
                map,
                shown.is_some_and(|it| !it.walkable),
                "the wall at {cell} looks open"
            );
        }
        let Some(feature) = map.feature(cell).filter(|_| recipe.sketch.is_none()) else {
            continue;
        };
        if feature.shape == FeatureShape::Scatter && map.is_walkable(cell) {
            let is_home = feature.on_feature.is_empty()
                || ground.is_some_and(|it| it.name == feature.on_feature);
            ensure!(map, is_home, "the scatter at {cell} is on {ground:?}");
            let is_alike =
                |&other: &Cell| other != cell && map.feature_id(other) == map.feature_id(cell);
            let near = Rect::of_cell(cell).grown(feature.spacing.min(3));
            ensure!(
                map,
                !near.cells().any(|other| is_alike(&other)),
                "the scatter at {cell} is crowded"
            );
        }
    }
    for doorway in map.doorways().into_iter().filter(|_| recipe.has_outdoors()) {
        let along = if doorway.is_upright {
            Cell::new(0, 1)
        } else {
            Cell::new(1, 0)
        };
        let posts = [
            doorway.rect.min - along,
            doorway.rect.end - Cell::splat(1) + along,
        ];
        let is_turned = posts.iter().any(|&post| map.is_passable(post));
        ensure!(map, !is_turned, "{doorway:?} is not in line with its wall");
    }
    if let Some(ends) = map.ends() {
        ensure!(map, map.is_walkable(ends.start), "the start is not dry");
    }
}
