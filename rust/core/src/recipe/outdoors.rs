//! The checks of biomes and scatters, and the temperate set that stands in where there is no biome.

use super::{Algorithm, BiomeTree, Feature, FeatureShape, PropertyReader, Recipe};
use crate::foundation::{Ratio, Result};

impl Recipe {
    /// Whether the map, or one of its zones, is outdoors.
    pub fn has_outdoors(&self) -> bool {
        self.algorithms()
            .any(|algorithm| algorithm == Algorithm::Outdoors)
    }

    /// Adds the temperate set to outdoors that have no biome. A feature of the same name is kept.
    pub fn with_default_biomes(mut self) -> Self {
        let is_biome = |feature: &Feature| feature.shape == FeatureShape::Biome;
        if !self.has_outdoors() || self.map_features.iter().any(is_biome) {
            return self;
        }
        let own = self.map_features.clone();
        let own_named = |name: &str| own.iter().find(|feature| feature.name == name);
        for mut feature in temperate_set() {
            // A patch called "forest" is no biome, and a solid "bridge" is no bridge.
            if own_named(&feature.name).is_some() || own_named(&feature.on_feature).is_some() {
                continue;
            }
            if own_named(&feature.bridge).is_some_and(|bridge| !bridge.walkable) {
                feature.bridge.clear();
            }
            self.map_features.push(feature);
        }
        self
    }

    pub(super) fn check_outdoors(&self) -> Result<()> {
        if !self.has_outdoors() {
            return Ok(());
        }
        for feature in &self.map_features {
            if feature.shape == FeatureShape::Scatter {
                self.check_scatter(feature)?;
            }
        }
        for zone in self.zones_or_whole() {
            if zone.algorithm == Algorithm::Outdoors {
                self.check_land_is_left(&zone.name)?;
            }
        }
        Ok(())
    }

    fn check_scatter(&self, scatter: &Feature) -> Result<()> {
        let read = PropertyReader::named("feature", &scatter.name);
        let wanted = &scatter.on_feature;
        let mut biomes = Vec::new();
        for feature in &self.map_features {
            if feature.shape == FeatureShape::Biome {
                biomes.push(feature.name.as_str());
            }
        }
        if !wanted.is_empty() && !biomes.contains(&wanted.as_str()) {
            let demand = format!("must be empty or one of the biomes: {}", biomes.join(", "));
            return Err(read.error(
                "on_feature",
                format!("{:?}", format!("{wanted:.40}")),
                demand,
            ));
        }
        if scatter.walkable && self.grows_off_land(scatter) {
            let demand = format!("it lies on \"{wanted}\", which cannot be walked on. Turn it off");
            return Err(read.error("walkable", "on", demand));
        }
        Ok(())
    }

    fn check_land_is_left(&self, zone_name: &str) -> Result<()> {
        let biomes = self.features_of(FeatureShape::Biome, zone_name);
        let tree = BiomeTree::of(&biomes);
        if tree.has(&|id| !self.blocks_walking(id)) {
            return Ok(());
        }
        let mut names = Vec::new();
        for (id, biome) in biomes {
            if tree.has(&|other| other == id) {
                names.push(format!("\"{}\"", biome.name));
            }
        }
        let read = PropertyReader::titled(&format!("feature {}", names.join(" and ")));
        let demand = "that leaves no land. Narrow the height, moisture or heat";
        Err(read.error("walkable", "off", demand))
    }
}

/// The same as the files of these names in the addon's `features/outdoors/`, which have the art.
fn temperate_set() -> Vec<Feature> {
    let plain = |name: &str, shape, symbol: &str, rgb: u32| Feature {
        name: name.into(),
        shape,
        symbol: symbol.into(),
        color: rgb << 8 | 0xff,
        ..Feature::default()
    };
    let biome = |name, symbol, rgb| plain(name, FeatureShape::Biome, symbol, rgb);
    let range = |low, high| [low, high].map(Ratio::percent);
    let scatter = |name, symbol, rgb, on: &str, permille: i64, size| Feature {
        on_feature: on.into(),
        coverage: Ratio::percent(permille).times(Ratio::percent(10)),
        size,
        spacing: 1,
        walkable: false,
        ..plain(name, FeatureShape::Scatter, symbol, rgb)
    };
    vec![
        Feature {
            height: range(0, 50),
            walkable: false,
            bridge: "bridge".into(),
            ..biome("sea", "~", 0x2f6fb7)
        },
        Feature {
            height: range(50, 56),
            ..biome("beach", ":", 0xe3cf94)
        },
        Feature {
            height: range(94, 100),
            walkable: false,
            blocks_sight: true,
            ..biome("mountain", "^", 0x7d7780)
        },
        Feature {
            moisture: range(55, 100),
            ..biome("forest", "\"", 0x3f7d45)
        },
        biome("meadow", ",", 0x79b356),
        Feature {
            coverage: Ratio::percent(3),
            walkable: false,
            bridge: "bridge".into(),
            ..plain("river", FeatureShape::River, "~", 0x2f6fb7)
        },
        plain("road", FeatureShape::Road, "-", 0xb08a58),
        Feature {
            blocks_sight: true,
            ..scatter("tree", "&", 0x24552f, "forest", 180, 60)
        },
        Feature {
            blocks_sight: true,
            ..scatter("peak", "^", 0xa9a4ab, "mountain", 170, 30)
        },
        scatter("bush", "*", 0x4f9445, "meadow", 15, 20),
        Feature {
            spacing: 2,
            ..scatter("rock", "@", 0x8f8a8c, "", 5, 12)
        },
        Feature {
            walkable: true,
            ..scatter("flowers", "`", 0x9cc45e, "meadow", 40, 16)
        },
        plain("bridge", FeatureShape::None, "=", 0xc48a4f),
    ]
}
