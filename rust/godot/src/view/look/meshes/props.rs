//! Finds the items of features, room floors and furniture. What has none gets a plain stand-in.

use godot::builtin::ColorChannelOrder;
use godot::prelude::*;
use mapgen_core::Result;
use mapgen_core::recipe::{Feature, FeatureShape, SpawnRule};
use mapgen_core::tiles::meshes::{Blockers, Fitter, Furnishing, Model, Prop, named_like};

use super::built_in::{BuiltIn, Part};
use super::palettes::Library;
use crate::resources::{
    MapGenBrush, MapGenFeature, MapGenSpawnRule, Models, NamedEntry, PropertyReader,
};

pub(super) struct PropReader<'a> {
    pub library: &'a Library,
    pub spare: &'a BuiltIn,
    pub surface: i32,
    pub blockers: Blockers,
    pub models: &'a mut Models,
}

impl PropReader<'_> {
    pub(super) fn feature(
        &mut self,
        feature: &Feature,
        resource: Option<&Gd<MapGenFeature>>,
    ) -> Result<Option<Prop>> {
        let brush = resource.and_then(|resource| resource.bind().brush.clone());
        let read = PropertyReader::named("feature", &feature.name);
        let mut models = self.items(brush.as_ref(), &read, &feature.name)?;
        if models.is_empty() {
            let stands = feature.blocks_sight
                || matches!(feature.shape, FeatureShape::Pillars)
                || (feature.shape == FeatureShape::Scatter && !feature.walkable);
            let part = match stands {
                true if feature.walkable => Part::Slab,
                true if feature.shape == FeatureShape::Biome => Part::Wall,
                true => Part::Pillar,
                false => Part::Slab,
            };
            let color = Color::from_u32_rgba(feature.color, ColorChannelOrder::RGBA);
            models.push(self.spare.tinted(part, color, true, self.models));
        }
        Ok(self
            .fitter()
            .covering(&models, !feature.walkable, self.blockers))
    }

    pub(super) fn kind_floor(
        &mut self,
        role: &str,
        brush: Option<&Gd<MapGenBrush>>,
    ) -> Result<Option<Prop>> {
        let ids = self
            .library
            .picked(brush, &PropertyReader::named("room kind", role), "floor")?;
        let models = self.library.add(&ids, true, self.models);
        Ok(self.fitter().covering(&models, false, self.blockers))
    }

    /// `None` if the rule has no brush, or one of tiles for something that blocks no way.
    pub(super) fn furniture(
        &mut self,
        rule: &SpawnRule,
        entry: &NamedEntry<MapGenSpawnRule>,
    ) -> Result<Option<Furnishing>> {
        let (Some(brush), _) = entry.brush() else {
            return Ok(None);
        };
        let read = PropertyReader::named("spawn rule", &entry.name);
        let mut models = self.items(Some(&brush), &read, &rule.name)?;
        let is_stand_in = models.is_empty() && rule.blocks_movement;
        if is_stand_in {
            models.push(self.spare.add(Part::Crate as i32, true, self.models));
        }
        let prop = self
            .fitter()
            .thing(&models, rule.blocks_movement, self.blockers);
        Ok(prop.map(|prop| Furnishing {
            prop,
            fills_footprint: is_stand_in,
        }))
    }

    /// The brush's items, or else those with this name.
    fn items(
        &mut self,
        brush: Option<&Gd<MapGenBrush>>,
        read: &PropertyReader,
        name: &str,
    ) -> Result<Vec<Model>> {
        let mut ids = self.library.picked(brush, read, "brush")?;
        if ids.is_empty() {
            let (all, names) = self.library.source().names();
            ids.extend(named_like(name, &names).into_iter().map(|index| all[index]));
        }
        Ok(self.library.add(&ids, true, self.models))
    }

    fn fitter(&self) -> Fitter<'_> {
        Fitter {
            shapes: &self.models.shapes,
            surface: self.surface,
        }
    }
}
