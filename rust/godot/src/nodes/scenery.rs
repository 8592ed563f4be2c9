//! Tells a level what its tiles mean for paths and sight, when a generator or a streamer shows it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mapgen_core::map::{Scenery, SolidDecor};
use mapgen_core::tiles::{CollidingDecor, Palette, Tile, ZoneDecor};

use super::wall_reach::wall_reach_of;
use crate::resources::TileSetReader;
use crate::view::{LayerSpec, MapAssets, ResolvedThemes};

pub(super) fn scenery_of(assets: &MapAssets) -> Arc<Scenery> {
    let Some(themes) = assets.tiles() else {
        return Arc::default();
    };
    Arc::new(Scenery {
        hexagons: themes.tiler.tile_grid.hexagons(),
        decor: solid_decor(assets, themes),
        wall_reach: wall_reach_of(themes),
    })
}

fn solid_decor(assets: &MapAssets, themes: &ResolvedThemes) -> Option<Box<dyn SolidDecor>> {
    let tiler = &themes.tiler;
    let mut zones = Vec::new();
    for palette in &tiler.palettes {
        zones.push(zone_decor(palette, &themes.specs));
    }
    if zones.iter().all(Option::is_none) {
        return None;
    }
    let mut painted_places = Vec::new();
    for room in &assets.rooms {
        let places = room
            .iter()
            .flat_map(|room| room.cells.iter().map(|(place, _)| place));
        painted_places.push(BTreeSet::from_iter(places));
    }
    Some(Box::new(CollidingDecor {
        zones,
        painted_places,
        tile_grid: tiler.tile_grid,
    }))
}

/// `None` if none of the palette's decor collides.
fn zone_decor(palette: &Palette, specs: &[LayerSpec]) -> Option<ZoneDecor> {
    let decor = palette.decor.as_ref()?;
    let spec = &specs[palette.decor_layer];
    let tiles = TileSetReader(spec.tile_set.clone());
    let has_collision = has_collision(spec);
    let mut blocked = BTreeMap::new();
    for tile in decor.tiles() {
        // A layer's `collision_enabled` does not reach the bodies of its scene tiles.
        if !has_collision && tiles.scene(tile).is_none() {
            continue;
        }
        // The three transform bits lie side by side.
        for flips in 0..8 {
            let flipped = tile.toggled(flips * Tile::FLIP_H);
            if let Some(cells) = tiles.blocked_cells(flipped) {
                blocked.insert(flipped, cells);
            }
        }
    }
    (!blocked.is_empty()).then(|| ZoneDecor {
        decor: decor.clone(),
        blocked,
    })
}

fn has_collision(spec: &LayerSpec) -> bool {
    let own = spec.extra.iter().flat_map(|extra| &extra.properties);
    match own.rev().find(|(name, _)| *name == "collision_enabled") {
        Some((_, value)) => value.booleanize(),
        None => spec
            .host
            .get()
            .is_some_and(|host| host.is_collision_enabled()),
    }
}
