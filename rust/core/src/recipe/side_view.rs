//! What a side view implies for the other settings.

use super::{Feature, FeatureId, FeatureShape, NO_FEATURE, PrefabShape, Recipe, feature_id};
use crate::foundation::{Error, Result};

/// The name of the feature that is a one-way platform.
pub const PLATFORM: &str = "platform";
pub const LADDER: &str = "ladder";

impl Recipe {
    pub fn is_side_view(&self) -> bool {
        self.side_view.is_some()
    }

    pub fn platform_id(&self) -> FeatureId {
        feature_id(&self.map_features, PLATFORM).unwrap_or(NO_FEATURE)
    }

    pub fn ladder_id(&self) -> FeatureId {
        feature_id(&self.map_features, LADDER).unwrap_or(NO_FEATURE)
    }

    /// Adds the features of platforms and ladders. One that is there already keeps its symbol and
    /// its colour, but only the jumper's needs decide where it goes.
    pub(super) fn with_footholds(mut self) -> Self {
        if !self.is_side_view() {
            return self;
        }
        for (name, symbol, color) in [(PLATFORM, "=", 0xc48a4fff), (LADDER, "|", 0xe0b562ff)] {
            if feature_id(&self.map_features, name).is_none() {
                self.map_features.push(Feature {
                    name: name.into(),
                    color,
                    ..Feature::default()
                });
            }
            let is_taken = self.free_symbol_of_bridges(symbol);
            for feature in self.map_features.iter_mut().filter(|it| it.name == name) {
                feature.shape = FeatureShape::None;
                feature.walkable = true;
                if feature.symbol.is_empty() && !is_taken {
                    feature.symbol = symbol.into();
                }
            }
        }
        self
    }

    /// A side view lays no bridges, so they can spare their symbol. Tells whether another feature
    /// still has it.
    fn free_symbol_of_bridges(&mut self, symbol: &str) -> bool {
        let bridges: Vec<String> = self
            .map_features
            .iter()
            .map(|it| it.bridge.clone())
            .collect();
        for feature in &mut self.map_features {
            if feature.symbol == symbol && bridges.contains(&feature.name) {
                feature.symbol.clear();
            }
        }
        self.map_features.iter().any(|it| it.symbol == symbol)
    }

    /// Keeps the prefabs upright, and raises `body_size` so that every way has a cell to spare:
    /// for headroom, or for a foothold in a shaft. If a prefab is too narrow for that, the ways
    /// only fit the body, and are widened where they must be.
    pub(super) fn with_room_to_jump(mut self) -> Self {
        let Some(jumper) = self.side_view.as_ref().filter(|it| it.check().is_ok()) else {
            return self;
        };
        let footprint = jumper.footprint();
        let side = footprint.x.max(footprint.y);
        for prefab in &mut self.prefabs {
            prefab.allow_rotation = false;
        }
        // A setting that is out of range must still be refused.
        if !(1..=side).contains(&self.body_size) || self.check().is_err() {
            return self;
        }
        self.body_size = side + 1;
        let is_wide_enough =
            |prefab| PrefabShape::of(prefab, self.min_widths(), &self.map_features).is_ok();
        if !self.prefabs.iter().all(is_wide_enough) {
            self.body_size = side;
        }
        self
    }

    /// The least width of a corridor in a side view, which has room to jump in.
    pub(super) fn jumping_width(&self) -> i32 {
        self.side_view.as_ref().map_or(1, |jumper| {
            let footprint = jumper.footprint();
            footprint.x.max(footprint.y) + 2
        })
    }

    pub(super) fn check_side_view(&self) -> Result<()> {
        let Some(jumper) = &self.side_view else {
            return Ok(());
        };
        if self.has_outdoors() {
            let demand = "that land is seen from above. Choose another, or empty side_view";
            return Err(Error::setting("algorithm", "ALGORITHM_OUTDOORS", demand));
        }
        jumper.check()
    }
}
