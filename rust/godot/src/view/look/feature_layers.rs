//! Gives each of a recipe's features its brush and its layers, which lie over the themes' floor.

use std::collections::{BTreeMap, BTreeSet};

use mapgen_core::recipe::{Feature, FeatureShape, PLATFORM};
use mapgen_core::tiles::{FeatureBrush, FeatureInExample};
use mapgen_core::{Recipe, Result};

use super::example_layers;
use super::feature_art::{ArtSource, FeatureArt};
use super::feature_bodies::PLATFORM_BLOCKER;
use super::themes::{ResolvedThemes, ThemeExample};
use crate::resources::{ExampleScene, FeatureList, MapGenRoomKind, NamedEntry, TileSetReader};

/// The kinds of layer that features are painted on.
#[derive(Clone, Copy, PartialEq)]
enum FeatureLevel {
    Shores,
    /// It has no collision, so that a body can cross on the bridge above.
    UnderBridges,
    Features,
    /// It is y-sorted, for trees and whatever else stands.
    Scatters,
}

impl FeatureLevel {
    const BOTTOM_UP: [Self; 4] = [
        Self::Shores,
        Self::UnderBridges,
        Self::Features,
        Self::Scatters,
    ];

    fn layer_name(self) -> &'static str {
        match self {
            Self::Shores => "Shores",
            Self::UnderBridges => "UnderBridges",
            Self::Features => "Features",
            Self::Scatters => "Scatters",
        }
    }

    /// Whether the feature is painted on this level. `all` are the recipe's features.
    fn has(self, feature: &Feature, art: &FeatureArt, all: &[Feature]) -> bool {
        let is_tall = || {
            art.brush
                .tiles()
                .into_iter()
                .any(|tile| TileSetReader(art.tile_set.clone()).is_large(tile))
        };
        let stands = || feature.shape == FeatureShape::Scatter && (!feature.walkable || is_tall());
        let is_shore = all.iter().any(|other| other.shore == feature.name);
        match self {
            Self::Shores => is_shore,
            Self::UnderBridges => !feature.bridge.is_empty(),
            Self::Features => !is_shore && !stands(),
            Self::Scatters => !is_shore && stands(),
        }
    }
}

impl ResolvedThemes {
    /// The floors of `kinds` lie between the ground and the other features.
    pub(crate) fn add_features(
        &mut self,
        recipe: &Recipe,
        resources: &FeatureList,
        kinds: &[NamedEntry<MapGenRoomKind>],
    ) -> Result<()> {
        let all = &recipe.map_features;
        let mut sources = Vec::new();
        for feature in all {
            sources.push(self.source_of(feature, recipe, resources)?);
        }
        let standing = self.model_of_standing_layers();
        self.add_grounds(recipe, &mut sources)?;
        self.add_kind_floors(recipe, kinds)?;
        self.add_corner_roads(recipe, &mut sources)?;
        self.add_features_of_examples(recipe, &sources);

        let mut arts = Vec::new();
        for (feature, source) in all.iter().zip(&sources) {
            arts.push(self.art_of(source, feature, recipe)?);
        }
        let bodies = self.add_feature_bodies(recipe, &arts);

        // Layers are drawn in the order that they are made in, so all of one level come before any
        // of the next.
        let mut layers = vec![0; all.len()];
        let mut bridged_layers = vec![0; all.len()];
        for level in FeatureLevel::BOTTOM_UP {
            for (index, feature) in all.iter().enumerate() {
                let Some(art) = arts[index]
                    .as_ref()
                    .filter(|art| level.has(feature, art, all))
                else {
                    continue;
                };
                let is_bridged = level == FeatureLevel::UnderBridges;
                let may_collide = !is_bridged && bodies[index].keeps_own_collision;
                let model = if level == FeatureLevel::Scatters {
                    &standing
                } else {
                    &self.over_floor
                };
                let mut spec = self.layer_like(model, level.layer_name(), &art.tile_set)?;
                if !may_collide {
                    spec = spec.without_collision();
                }
                let layer = self.index_of(spec);
                if is_bridged {
                    bridged_layers[index] = layer;
                } else {
                    layers[index] = layer;
                }
            }
        }

        let finished = arts.into_iter().enumerate().map(|(index, art)| {
            Some(FeatureBrush {
                brush: art?.brush,
                layer: layers[index],
                bridged_layer: bridged_layers[index],
                blocker: bodies[index].blocker,
            })
        });
        self.tiler.features.set_brushes(recipe, finished.collect());
        self.add_scatter_patterns(&sources, &standing)
    }

    /// A feature that is marked in an example is painted as it is there, on layers like the
    /// example's.
    fn add_features_of_examples(&mut self, recipe: &Recipe, sources: &[ArtSource]) {
        let all = &recipe.map_features;

        for (palette, example) in self.examples.clone().into_iter().enumerate() {
            let Some(example) = example else {
                continue;
            };
            for ((id, feature), source) in (1..).zip(all).zip(sources) {
                let prefers_its_brush =
                    recipe.is_part_of_outdoors(feature) || feature.name == PLATFORM;
                if prefers_its_brush && !matches!(source, ArtSource::None) {
                    continue;
                }
                if let Some(look) = self.feature_in_example(&example, feature, all) {
                    self.tiler.palettes[palette].features.insert(id, look);
                }
            }
        }
    }

    /// `None` if the example leaves the feature to its brush.
    fn feature_in_example(
        &mut self,
        example: &ThemeExample,
        feature: &Feature,

        all: &[Feature],
    ) -> Option<FeatureInExample> {
        if let Some(sources) = example.learned.layers_of_feature(&feature.name) {
            let is_platform = self.is_side_view && feature.name == PLATFORM;
            let holds = |&(layer, tile): &(usize, _)| {
                let tiles = &example.scene.layers[layer].tiles;
                tiles.has_collision && TileSetReader(tiles.tile_set.clone()).is_whole_platform(tile)
            };
            let holds_player = is_platform
                && example
                    .learned
                    .tiles_of_feature(PLATFORM)
                    .iter()
                    .flatten()
                    .all(holds);
            return Some(FeatureInExample::Shown {
                platform_blocker: Some(PLATFORM_BLOCKER).filter(|_| is_platform && !holds_player),
                layers: self.layers_like(
                    &example.scene,
                    &sources,
                    holds_player || !feature.walkable,
                ),
                bridged_layers: self.layers_like(&example.scene, &sources, false),
            });
        }
        // A shore is left out if the example shows every feature that it rings, since those have
        // their own edges there.
        let ringed: Vec<&Feature> = all
            .iter()
            .filter(|other| other.shore == feature.name)
            .collect();
        let is_shown = |other: &&Feature| example.learned.layers_of_feature(&other.name).is_some();
        let is_hidden = !ringed.is_empty() && ringed.iter().all(is_shown);
        is_hidden.then_some(FeatureInExample::Hidden)
    }

    /// A layer over the floor for each of these layers of the example.
    fn layers_like(
        &mut self,
        scene: &ExampleScene,
        sources: &BTreeSet<usize>,
        collides: bool,
    ) -> BTreeMap<usize, usize> {
        let mut in_order = Vec::from_iter(sources.iter().copied());
        in_order.sort_by_key(|&index| scene.layers[index].z_index);
        let mut layers = BTreeMap::new();
        for index in in_order {
            let source = &scene.layers[index];
            let mut extra = example_layers::like(source, &format!("{}Features", source.name));
            if let Some(over_floor) = &self.over_floor.extra {
                extra.properties.extend_from_slice(&over_floor.properties);
            }
            if !collides {
                extra = extra.with("collision_enabled", false);
            }
            let spec = self.over_floor.child(&source.tiles.tile_set, extra);
            layers.insert(index, self.index_of(spec));
        }
        layers
    }
}
