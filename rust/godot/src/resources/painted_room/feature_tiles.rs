//! Finds the tiles of a painted room that stand for features.

use std::collections::BTreeMap;

use mapgen_core::recipe::PLATFORM;
use mapgen_core::tiles::{LayerTile, Tile};

use crate::resources::{FeatureList, MapGenBrush, PropertyReader, TileSetReader};

/// The name of the feature that each tile of a feature's brush stands for. If two features share a
/// tile, it stands for the first.
pub(super) fn feature_tiles(
    layers: &[TileSetReader],
    features: &FeatureList,
) -> BTreeMap<LayerTile, String> {
    let mut names = BTreeMap::new();
    if features.is_side_view {
        for (layer, tiles) in layers.iter().enumerate() {
            names.extend(
                tiles
                    .one_way_tiles()
                    .map(|tile| ((layer, tile), PLATFORM.into())),
            );
        }
    }
    for entry in features.entries.iter().rev() {
        let feature = entry.resource.bind();
        let Some(brush) = &feature.brush else {
            continue;
        };
        for (layer, tiles) in layers.iter().enumerate() {
            if feature.tile_set.as_ref().is_some_and(|own| *own != tiles.0) {
                continue;
            }
            for tile in tiles_of(&brush.bind(), tiles) {
                names.insert((layer, tile), entry.name.clone());
            }
        }
    }
    names
}

/// The brush's tiles for both directions. Errors are passed over, since the brush may be meant for
/// another TileSet.
fn tiles_of(brush: &MapGenBrush, tile_set: &TileSetReader) -> Vec<Tile> {
    let read = PropertyReader::default();
    let mut tiles = Vec::new();
    if let Ok(spec) = brush.read(tile_set, &read, "") {
        tiles = spec.tiles(tile_set);
    }
    if let Ok(Some(upright)) = brush.side_variants(tile_set, &read, "") {
        tiles.extend(upright.tiles());
    }
    tiles
}
