//! How the biomes' ranges share out the land, whatever the seed.

use super::{Algorithm, Feature, FeatureId, FeatureShape, NO_FEATURE, Recipe, Zone};
use crate::foundation::Ratio;

/// Height, moisture and heat.
pub(crate) const AXES: usize = 3;

/// The land is cut into bands of height, each band into bands of moisture, and each of those into
/// bands of heat. Ranks count within a band, so a biome's share is the product of its ranges.
pub(crate) enum BiomeTree {
    Biome(FeatureId),
    Bands {
        axis: usize,
        /// Each band with the rank at which it ends.
        bands: Vec<(Ratio, BiomeTree)>,
    },
}

impl BiomeTree {
    /// The first biome that fits wins.
    pub(crate) fn of(biomes: &[(FeatureId, &Feature)]) -> Self {
        Self::along(0, biomes)
    }

    fn along(axis: usize, biomes: &[(FeatureId, &Feature)]) -> Self {
        let Some(&(first, _)) = biomes.first() else {
            return Self::Biome(NO_FEATURE);
        };
        if axis == AXES {
            return Self::Biome(first);
        }
        // A biome that takes all that is left hides those after it.
        let takes_all = |biome: &Feature| biome.ranges()[axis..].iter().all(Feature::is_whole);
        let count = biomes.iter().position(|(_, biome)| takes_all(biome));
        let biomes = &biomes[..count.map_or(biomes.len(), |last| last + 1)];

        let mut cuts = vec![Ratio::ZERO, Ratio::ONE];
        cuts.extend(biomes.iter().flat_map(|(_, biome)| biome.ranges()[axis]));
        cuts.sort_unstable();
        cuts.dedup();
        if cuts.len() == 2
            && biomes
                .iter()
                .all(|it| Feature::is_whole(&it.1.ranges()[axis]))
        {
            return Self::along(axis + 1, biomes);
        }
        let mut bands = Vec::new();
        for band in cuts.windows(2) {
            let mut fitting = biomes.to_vec();
            fitting.retain(|(_, biome)| {
                let [low, high] = biome.ranges()[axis];
                low <= band[0] && band[1] <= high
            });
            bands.push((band[1], Self::along(axis + 1, &fitting)));
        }
        Self::Bands { axis, bands }
    }

    /// Whether any land gets a biome that passes the test. Plain floor is [`NO_FEATURE`].
    pub(super) fn has(&self, is_wanted: &impl Fn(FeatureId) -> bool) -> bool {
        match self {
            Self::Biome(id) => is_wanted(*id),
            Self::Bands { bands, .. } => bands.iter().any(|(_, band)| band.has(is_wanted)),
        }
    }
}

impl Recipe {
    /// The features of this shape that appear at this depth, in the zone of this name.
    pub(crate) fn features_of(
        &self,
        shape: FeatureShape,
        zone_name: &str,
    ) -> Vec<(FeatureId, &Feature)> {
        let appears =
            |feature: &Feature| feature.shape == shape && feature.appears_in(self.depth, zone_name);
        let all = (1..).zip(&self.map_features);
        all.filter(|(_, feature)| appears(feature)).collect()
    }

    /// What closes the land where it ends on `ground`: a tree or the like, if possible one that
    /// grows there, or else a biome that cannot be walked on, and water last.
    pub(crate) fn hedge_on(&self, ground: FeatureId) -> Option<FeatureId> {
        let is_home = |name: &str| self.feature(ground).is_some_and(|it| it.name == name);
        let rank = |feature: &Feature| match feature.shape {
            _ if feature.walkable => None,
            FeatureShape::Scatter if self.grows_off_land(feature) => None,
            FeatureShape::Scatter => {
                Some((0, !feature.blocks_sight, !is_home(&feature.on_feature)))
            }
            FeatureShape::Biome => Some((1, feature.is_water(), false)),
            _ => None,
        };
        let all = (1..).zip(&self.map_features);
        let best = all
            .filter(|&(id, _)| self.may_follow(id, ground))
            .filter_map(|(id, it)| Some((rank(it)?, id)))
            .min();
        best.map(|(_, id)| id)
    }

    /// Whether the feature's filters allow it wherever `ground` is.
    pub(crate) fn may_follow(&self, id: FeatureId, ground: FeatureId) -> bool {
        let zone_name = self.feature(ground).map_or("", |it| &it.zone_name);
        self.feature(id)
            .is_some_and(|it| it.appears_in(self.depth, zone_name))
    }

    /// Whether the feature is a part of the land. A river is, unless it names a zone that is indoors.
    pub fn is_part_of_outdoors(&self, feature: &Feature) -> bool {
        let is_indoors =
            |zone: &Zone| zone.name == feature.zone_name && zone.algorithm != Algorithm::Outdoors;
        let is_outdoor_river =
            || feature.shape == FeatureShape::River && !self.zones_in_use().iter().any(is_indoors);
        self.has_outdoors() && (feature.shape.is_for_outdoors() || is_outdoor_river())
    }

    /// Whether it is scattered on a biome that cannot be walked on.
    pub fn grows_off_land(&self, scatter: &Feature) -> bool {
        let mut all = self.map_features.iter();
        all.any(|other| other.name == scatter.on_feature && !other.walkable)
    }

    pub(crate) fn is_biome(&self, id: FeatureId) -> bool {
        self.feature(id)
            .is_some_and(|feature| feature.shape == FeatureShape::Biome)
    }
}
