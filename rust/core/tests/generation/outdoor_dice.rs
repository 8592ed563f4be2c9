//! Random biomes, rivers, roads and scatters.

use mapgen_core::recipe::{Algorithm, Feature, FeatureShape, RankRange};
use mapgen_core::{Ratio, Recipe};

use crate::dice::Dice;

impl Dice {
    /// A recipe that is outdoors in whole or in part. Not every one is valid.
    pub(crate) fn outdoor_recipe(&mut self) -> Recipe {
        let mut recipe = if self.between(0, 3) == 0 {
            self.recipe_with_ways_in()
        } else {
            self.recipe()
        };
        recipe.algorithm = Algorithm::Outdoors;
        recipe.land_scale = self.pick(&[8, 12, 24, 48, 48, 200]);
        if let Some(zone) = recipe.zones.first_mut() {
            zone.algorithm = Algorithm::Outdoors;
        }
        if self.coin() {
            recipe.map_features.extend(self.land());
        }
        recipe
    }

    fn land(&mut self) -> Vec<Feature> {
        let mut features = Vec::new();
        let biomes = self.between(1, 5);
        for index in 0..biomes {
            features.push(Feature {
                height: self.range(),
                moisture: self.range(),
                heat: self.range(),
                ..self.outdoor_feature(format!("biome {index}"), FeatureShape::Biome)
            });
        }
        for index in 0..self.between(0, 3) {
            features.push(Feature {
                on_feature: if self.coin() {
                    format!("biome {}", self.between(0, biomes - 1))
                } else {
                    String::new()
                },
                spacing: self.pick(&[0, 0, 1, 2, 32]),
                ..self.outdoor_feature(format!("scatter {index}"), FeatureShape::Scatter)
            });
        }
        for (name, shape) in [
            ("stream", FeatureShape::River),
            ("track", FeatureShape::Road),
        ] {
            if self.coin() {
                features.push(self.outdoor_feature(name.into(), shape));
            }
        }
        features.push(Feature {
            name: "planks".into(),
            shape: FeatureShape::None,
            ..Feature::default()
        });
        features
    }

    fn outdoor_feature(&mut self, name: String, shape: FeatureShape) -> Feature {
        Feature {
            name,
            shape,
            coverage: Ratio::percent(self.pick(&[0, 5, 15, 40, 100])),
            size: self.pick(&[1, 30, 30, 400]),
            walkable: self.coin(),
            move_cost: self.pick(&[1, 1, 3]),
            bridge: self.pick(&["", "planks"]).into(),
            zone_name: self.pick(&["", "", "", "", "", "", "", "0"]).into(),
            ..Feature::default()
        }
    }

    fn range(&mut self) -> RankRange {
        let low = self.pick(&[0, 0, 0, 20, 50, 90]);
        let high = if self.coin() {
            100
        } else {
            self.between(low, 100)
        };
        [low, high].map(|percent| Ratio::percent(percent.into()))
    }
}
