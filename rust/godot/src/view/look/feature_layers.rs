//! Gives each of a recipe's features its brush and its layers, which lie over the themes' floor.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use godot::classes::TileSet;
use godot::prelude::*;
use mapgen_core::recipe::Feature;
use mapgen_core::tiles::{FeatureBrush, FeatureInExample, FeatureTiles, Structure, TileGrid};
use mapgen_core::{Recipe, Result, Warning};

use super::brushes::BrushReader;
use super::example_layers;
use super::themes::require_grid;
use crate::resources::{ExampleScene, FeatureList, PropertyReader, TileSetReader, tile_grid_of};
use crate::view::ResolvedThemes;
use crate::view::layers::layer_spec::{ExtraLayer, LayerSpec};

/// From the bottom up.
const LAYERS: [&str; 3] = ["Shores", "UnderBridges", "Features"];

impl ResolvedThemes {
    pub(crate) fn add_features(&mut self, recipe: &Recipe, resources: &FeatureList) -> Result<()> {
        let all = &recipe.map_features;
        let mut brushes = Vec::new();
        for feature in all {
            let own = resources.named(&feature.name).map(Gd::bind);
            let brush = own
                .as_ref()
                .and_then(|own| own.brush.clone())
                .filter(|brush| !brush.bind().is_empty());
            let Some(brush) = brush else {
                let warning = if own.is_some() {
                    Warning::FeatureWithoutBrush
                } else {
                    Warning::FeatureNotOnGenerator
                };
                if self
                    .examples
                    .iter()
                    .all(|(example, _)| example.layers_of_feature(&feature.name).is_none())
                {
                    self.warnings.push(warning(feature.name.clone()));
                }
                brushes.push(None);
                continue;
            };
            let tile_set = own
                .and_then(|own| own.tile_set.clone())
                .unwrap_or_else(|| self.specs[0].tile_set.clone());
            if tile_grid_of(&tile_set)? != TileGrid::Square {
                require_grid(&tile_set, self.tiler.tile_grid)?;
            }
            let read = &PropertyReader::named("feature", &feature.name);
            let tiles = [(); 3].map(|()| TileSetReader(tile_set.clone()));
            let mut reader = BrushReader {
                theme: None,
                tiles,
                read,
                warnings: &mut self.warnings,
            };
            brushes.push(Some((
                reader.feature(&brush, all.iter().any(|other| other.bridge == feature.name))?,
                tile_set,
            )));
        }

        self.add_features_of_examples(all);

        // Layers are drawn in the order that they are made in, so all of one level come before any of the next.
        let is_shore = |feature: &Feature| all.iter().any(|other| other.shore == feature.name);
        let mut layers = vec![[0; LAYERS.len()]; all.len()];
        for level in 0..LAYERS.len() {
            for ((feature, brush), layers) in all.iter().zip(&brushes).zip(&mut layers) {
                let is_used = [
                    is_shore(feature),
                    !feature.bridge.is_empty(),
                    !is_shore(feature),
                ][level];
                if let Some((_, tile_set)) = brush.as_ref().filter(|_| is_used) {
                    layers[level] = self.index_of(self.feature_layer(level, tile_set)?);
                }
            }
        }
        let finished = all.iter().zip(brushes).zip(layers).map(
            |((feature, brush), [shore, bridged_layer, top])| {
                Some(FeatureBrush {
                    brush: brush?.0,
                    layer: if is_shore(feature) { shore } else { top },
                    bridged_layer,
                })
            },
        );
        self.tiler.features = FeatureTiles::new(recipe, finished.collect());
        Ok(())
    }

    /// A feature that is marked in an example is painted as it is there, on layers like the example's.
    fn add_features_of_examples(&mut self, all: &[Feature]) {
        for zone in 0..self.tiler.palettes.len() {
            let Structure::Example(example, _) = &self.tiler.palettes[zone].structure else {
                continue;
            };
            let Some((example, scene)) = self
                .examples
                .iter()
                .find(|(known, _)| Rc::ptr_eq(known, example))
                .cloned()
            else {
                continue;
            };
            for (id, feature) in (1..).zip(all) {
                let mut owners = all
                    .iter()
                    .filter(|other| other.shore == feature.name)
                    .peekable();
                let look = if let Some(sources) = example.layers_of_feature(&feature.name) {
                    let layers = self.layers_like(&scene, &sources, !feature.walkable);
                    let bridged_layers = self.layers_like(&scene, &sources, false);
                    FeatureInExample::Shown {
                        layers,
                        bridged_layers,
                    }
                } else if owners.peek().is_some()
                    && owners.all(|owner| example.layers_of_feature(&owner.name).is_some())
                {
                    FeatureInExample::Hidden
                } else {
                    continue;
                };
                self.tiler.palettes[zone].features.insert(id, look);
            }
        }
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
            extra.properties.extend(
                self.over_floor
                    .extra
                    .iter()
                    .flat_map(|over| over.properties.clone()),
            );
            if !collides {
                extra = extra.with("collision_enabled", false);
            }
            layers.insert(
                index,
                self.index_of(self.over_floor.child(&source.tiles.tile_set, extra)),
            );
        }
        layers
    }

    fn feature_layer(&self, level: usize, tile_set: &Gd<TileSet>) -> Result<LayerSpec> {
        let grid = self.tiler.tile_grid;
        let mut extra = ExtraLayer {
            name: LAYERS[level].into(),
            square_on: (tile_grid_of(tile_set)? != grid).then_some(grid),
            ..self.over_floor.extra.clone().unwrap_or_default()
        };
        if LAYERS[level] == "UnderBridges" {
            extra = extra.with("collision_enabled", false);
        }
        Ok(self.over_floor.child(tile_set, extra))
    }
}
