//! Gives each of a recipe's features its brush and its layers, which lie over the themes' floor.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::TileSet;
use godot::prelude::*;
use mapgen_core::recipe::Feature;
use mapgen_core::tiles::{FeatureBrush, FeatureInExample, FeatureTiles};
use mapgen_core::{Recipe, Result};

use super::example_layers;
use super::themes::{ResolvedThemes, ThemeExample};
use crate::resources::{ExampleScene, FeatureList, tile_grid_of};
use crate::view::layers::layer_spec::{ExtraLayer, LayerSpec};

/// The kinds of layer that features are painted on.
#[derive(Clone, Copy, PartialEq)]
enum FeatureLevel {
    Shores,
    /// It has no collision, so that a body can cross on the bridge above.
    UnderBridges,
    Features,
}

impl FeatureLevel {
    const BOTTOM_UP: [Self; 3] = [Self::Shores, Self::UnderBridges, Self::Features];

    fn layer_name(self) -> &'static str {
        match self {
            Self::Shores => "Shores",
            Self::UnderBridges => "UnderBridges",
            Self::Features => "Features",
        }
    }

    /// Whether the feature is painted on this level. `all` are the recipe's features.
    fn has(self, feature: &Feature, all: &[Feature]) -> bool {
        let is_shore = all.iter().any(|other| other.shore == feature.name);
        match self {
            Self::Shores => is_shore,
            Self::UnderBridges => !feature.bridge.is_empty(),
            Self::Features => !is_shore,
        }
    }
}

impl ResolvedThemes {
    pub(crate) fn add_features(&mut self, recipe: &Recipe, resources: &FeatureList) -> Result<()> {
        let all = &recipe.map_features;
        let mut arts = Vec::new();
        for feature in all {
            arts.push(self.art_of(feature, recipe, resources)?);
        }
        self.add_features_of_examples(all);
        let bodies = self.add_feature_bodies(all, &arts);

        // Layers are drawn in the order that they are made in, so all of one level come before any
        // of the next.
        let mut layers = vec![0; all.len()];
        let mut bridged_layers = vec![0; all.len()];
        for level in FeatureLevel::BOTTOM_UP {
            for (index, feature) in all.iter().enumerate() {
                let Some(art) = arts[index].as_ref().filter(|_| level.has(feature, all)) else {
                    continue;
                };
                let is_bridged = level == FeatureLevel::UnderBridges;
                let may_collide = !is_bridged && bodies[index].keeps_own_collision;
                let layer = self.index_of(self.feature_layer(level, &art.tile_set, may_collide)?);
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
        self.tiler.features = FeatureTiles::new(recipe, finished.collect());
        Ok(())
    }

    /// A feature that is marked in an example is painted as it is there, on layers like the
    /// example's.
    fn add_features_of_examples(&mut self, all: &[Feature]) {
        for (palette, example) in self.examples.clone().into_iter().enumerate() {
            let Some(example) = example else {
                continue;
            };
            for (id, feature) in (1..).zip(all) {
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
            return Some(FeatureInExample::Shown {
                layers: self.layers_like(&example.scene, &sources, !feature.walkable),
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

    fn feature_layer(
        &self,
        level: FeatureLevel,
        tile_set: &Gd<TileSet>,
        may_collide: bool,
    ) -> Result<LayerSpec> {
        let grid = self.tiler.tile_grid;
        let needs_skew = tile_grid_of(tile_set)? != grid;
        let mut extra = ExtraLayer {
            name: level.layer_name().into(),
            square_on: needs_skew.then_some(grid),
            ..self.over_floor.extra.clone().unwrap_or_default()
        };
        if !may_collide {
            extra = extra.with("collision_enabled", false);
        }
        Ok(self.over_floor.child(tile_set, extra))
    }
}
