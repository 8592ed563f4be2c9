//! An entry of a recipe's `map_features`: something that lies on floor cells, such as water or a
//! pillar.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::PropertyReader;
use super::limits::{SHARE, is_within_depths};
use crate::foundation::{Ratio, Result, is_default};

/// The most features in a recipe, including those that serve as shores and bridges.
pub const MAX_FEATURES: usize = 64;
const MAX_MOVE_COST: i32 = 100;
const MAX_SPACING: i32 = 32;
/// No feature can have one of these symbols. They have a fixed meaning in a prefab's text or in
/// `to_ascii`.
const TAKEN_SYMBOLS: &str = "#.+'<>";

/// A feature's index in its recipe, plus 1. Cells with no feature have [`NO_FEATURE`].
pub type FeatureId = u8;
pub const NO_FEATURE: FeatureId = 0;

/// From 0 to 0.3 is the lowest 30% of the cells.
pub type RankRange = [Ratio; 2];

fn whole() -> RankRange {
    [Ratio::ZERO, Ratio::ONE]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FeatureShape {
    Patch,
    Lake,
    River,
    Pillars,
    None,
    Biome,
    Scatter,
    Road,
}

impl FeatureShape {
    /// In the order of the `SHAPE_` constants.
    pub const ALL: [Self; 8] = [
        Self::Patch,
        Self::Lake,
        Self::River,
        Self::Pillars,
        Self::None,
        Self::Biome,
        Self::Scatter,
        Self::Road,
    ];

    /// Whether only the outdoors have it.
    pub fn is_for_outdoors(self) -> bool {
        matches!(self, Self::Biome | Self::Scatter | Self::Road)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Feature {
    pub name: String,
    pub shape: FeatureShape,
    pub coverage: Ratio,
    pub size: i32,
    pub chance: Ratio,
    pub walkable: bool,
    pub blocks_sight: bool,
    pub move_cost: i32,
    /// The name of another feature, or empty.
    pub shore: String,
    /// The name of another feature, or empty.
    pub bridge: String,
    pub room_role: String,
    pub zone_name: String,
    pub min_depth: i32,
    pub max_depth: i32,
    pub symbol: String,
    #[serde(default = "whole", skip_serializing_if = "Feature::is_whole")]
    pub height: RankRange,
    #[serde(default = "whole", skip_serializing_if = "Feature::is_whole")]
    pub moisture: RankRange,
    #[serde(default = "whole", skip_serializing_if = "Feature::is_whole")]
    pub heat: RankRange,
    /// The name of the biome that a scatter lies on, or empty for all land.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_feature: String,
    /// The least number of cells between two of a scatter.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spacing: i32,
    /// RGBA, for pictures. It shapes nothing, so a save leaves it out.
    #[serde(skip)]
    pub color: u32,
}

impl Default for Feature {
    fn default() -> Self {
        Self {
            name: String::new(),
            shape: FeatureShape::Patch,
            coverage: Ratio::percent(10),
            size: 30,
            chance: Ratio::ONE,
            walkable: true,
            blocks_sight: false,
            move_cost: 1,
            shore: String::new(),
            bridge: String::new(),
            room_role: String::new(),
            zone_name: String::new(),
            min_depth: 0,
            max_depth: -1,
            symbol: String::new(),
            height: whole(),
            moisture: whole(),
            heat: whole(),
            on_feature: String::new(),
            spacing: 0,
            color: 0,
        }
    }
}

impl Feature {
    /// The first character of `symbol`, which is all of it in a checked recipe.
    pub fn character(&self) -> Option<char> {
        self.symbol.nfc().next()
    }

    pub(super) fn ranges(&self) -> [RankRange; 3] {
        [self.height, self.moisture, self.heat]
    }

    pub(super) fn is_whole(range: &RankRange) -> bool {
        *range == whole()
    }

    /// Whether it is a biome that fills the lowest ground, where rivers end.
    pub fn is_water(&self) -> bool {
        let [low, high] = self.height;
        let lies_lowest = low == Ratio::ZERO && high < Ratio::ONE;
        self.shape == FeatureShape::Biome
            && lies_lowest
            && (!self.walkable || high <= Ratio::percent(50))
    }

    pub(crate) fn appears_at(&self, depth: i32) -> bool {
        is_within_depths(depth, self.min_depth, self.max_depth)
    }

    pub(super) fn appears_in(&self, depth: i32, zone_name: &str) -> bool {
        self.appears_at(depth) && ["", zone_name].contains(&self.zone_name.as_str())
    }

    pub(super) fn check(&self, all: &[Feature]) -> Result<()> {
        let read = PropertyReader::named("feature", &self.name);
        read.range("coverage", self.coverage, SHARE)?;
        read.range("size", self.size, 1..=4096)?;
        read.range("chance", self.chance, SHARE)?;
        read.range("move_cost", self.move_cost, 1..=MAX_MOVE_COST)?;
        read.range("spacing", self.spacing, 0..=MAX_SPACING)?;
        for (property, [low, high]) in ["height", "moisture", "heat"]
            .into_iter()
            .zip(self.ranges())
        {
            let demand = if !SHARE.contains(&low) || !SHARE.contains(&high) {
                "both ends must be from 0 to 1"
            } else if low > high {
                "it is backwards. Put the lower end first"
            } else {
                continue;
            };
            return Err(read.error(property, format!("({low}, {high})"), demand));
        }
        if self.symbol.nfc().count() > 1 || self.character().is_some_and(is_taken_symbol) {
            let demand = format!(
                "must be one character that is no letter, no space and none of {TAKEN_SYMBOLS}"
            );
            return Err(read.error("symbol", format!("{:.20?}", self.symbol), demand));
        }
        for (property, name) in [("shore", &self.shore), ("bridge", &self.bridge)] {
            let other = all
                .iter()
                .find(|other| other.name == *name && other.name != self.name);
            if !name.is_empty() && other.is_none_or(|other| !other.walkable) {
                let demand = "must be another feature that is walkable";
                return Err(read.error(property, format!("\"{name}\""), demand));
            }
        }
        read.depths(self.min_depth, self.max_depth)
    }
}

fn is_taken_symbol(symbol: char) -> bool {
    symbol.is_alphabetic()
        || symbol.is_whitespace()
        || symbol.is_control()
        || TAKEN_SYMBOLS.contains(symbol)
}

/// `None` if no feature has this name.
pub fn feature_id(features: &[Feature], name: &str) -> Option<FeatureId> {
    features
        .iter()
        .position(|feature| feature.name == name)
        .map(|index| index as FeatureId + 1)
}
