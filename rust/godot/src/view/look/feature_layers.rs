//! Gives each of a recipe's features its brush and its layers, which lie over the themes' floor.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::TileSet;
use godot::prelude::*;
use mapgen_core::recipe::Feature;
use mapgen_core::tiles::{DoorBrush, FeatureBrush, FeatureInExample, FeatureTiles, TileGrid};
use mapgen_core::{Recipe, Result, Warning};

use super::base_layers::require_grid;
use super::brushes::BrushReader;
use super::example_layers;
use super::themes::{ResolvedThemes, ThemeExample};
use crate::resources::{ExampleScene, FeatureList, PropertyReader, tile_grid_of};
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
        let mut brushes = Vec::new();
        for feature in all {
            let is_bridge = all.iter().any(|other| other.bridge == feature.name);
            brushes.push(self.brush_of_feature(&feature.name, is_bridge, resources)?);
        }
        self.add_features_of_examples(all);

        // Layers are drawn in the order that they are made in, so all of one level come before any
        // of the next.
        let mut layers = vec![0; all.len()];
        let mut bridged_layers = vec![0; all.len()];
        for level in FeatureLevel::BOTTOM_UP {
            for (index, feature) in all.iter().enumerate() {
                if let Some((_, tile_set)) = &brushes[index]
                    && level.has(feature, all)
                {
                    let layer = self.index_of(self.feature_layer(level, tile_set)?);
                    if level == FeatureLevel::UnderBridges {
                        bridged_layers[index] = layer;
                    } else {
                        layers[index] = layer;
                    }
                }
            }
        }

        let finished = brushes.into_iter().enumerate().map(|(index, brush)| {
            let (brush, _) = brush?;
            Some(FeatureBrush {
                brush,
                layer: layers[index],
                bridged_layer: bridged_layers[index],
            })
        });
        self.tiler.features = FeatureTiles::new(recipe, finished.collect());
        Ok(())
    }

    /// The feature's brush, and the TileSet that it picks from. `None` if it has no brush.
    fn brush_of_feature(
        &mut self,
        name: &str,
        is_bridge: bool,
        resources: &FeatureList,
    ) -> Result<Option<(DoorBrush, Gd<TileSet>)>> {
        let Some(resource) = resources.named(name) else {
            if !self.is_in_an_example(name) {
                self.warnings
                    .push(Warning::FeatureNotOnGenerator(name.into()));
            }
            return Ok(None);
        };
        let brush = resource.bind().brush.clone();
        let Some(brush) = brush.filter(|brush| !brush.bind().is_empty()) else {
            if !self.is_in_an_example(name) {
                self.warnings
                    .push(Warning::FeatureWithoutBrush(name.into()));
            }
            return Ok(None);
        };

        let own_tile_set = resource.bind().tile_set.clone();
        let tile_set = own_tile_set.unwrap_or_else(|| self.specs[0].tile_set.clone());
        // Square tiles suit any grid, since their layer can be skewed onto it.
        if tile_grid_of(&tile_set)? != TileGrid::Square {
            require_grid(&tile_set, self.tiler.tile_grid)?;
        }
        let read = PropertyReader::named("feature", name);
        let mut reader = BrushReader::with_tile_set(None, &tile_set, &read, &mut self.warnings);
        let brush = reader.feature(&brush, is_bridge)?;
        Ok(Some((brush, tile_set)))
    }

    fn is_in_an_example(&self, feature_name: &str) -> bool {
        let mut examples = self.examples.iter().flatten().chain(&self.main_example);
        examples.any(|example| example.learned.layers_of_feature(feature_name).is_some())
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

    fn feature_layer(&self, level: FeatureLevel, tile_set: &Gd<TileSet>) -> Result<LayerSpec> {
        let grid = self.tiler.tile_grid;
        let needs_skew = tile_grid_of(tile_set)? != grid;
        let mut extra = ExtraLayer {
            name: level.layer_name().into(),
            square_on: needs_skew.then_some(grid),
            ..self.over_floor.extra.clone().unwrap_or_default()
        };
        if level == FeatureLevel::UnderBridges {
            extra = extra.with("collision_enabled", false);
        }
        Ok(self.over_floor.child(tile_set, extra))
    }
}
