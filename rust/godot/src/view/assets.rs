//! The themes and scenes that a view shows one recipe with. They are matched by name, as it may come from a save.

use std::rc::Rc;

use godot::prelude::*;
use mapgen_core::{Error, Recipe, Result, Warning};

use super::ResolvedThemes;
use super::engine_limits::TileCosts;
use crate::engine::root_is;
use crate::resources::{
    FeatureList, MapGenPrefab, MapGenSpawnRule, Named, NamedEntry, PaintedRoom,
};

pub(crate) struct MapAssets {
    pub themes: ResolvedThemes,
    /// For each of the recipe's spawn rules.
    pub scenes: Vec<Option<Gd<PackedScene>>>,
    /// Likewise, whether its instances wait for the viewer to enter their room.
    pub waits: Vec<bool>,
    /// For each of the recipe's prefabs.
    pub rooms: Vec<Option<Rc<PaintedRoom>>>,
    pub(super) costs: Rc<TileCosts>,
}

impl MapAssets {
    pub(crate) fn read(
        recipe: &Recipe,
        mut themes: ResolvedThemes,
        rules: &[NamedEntry<MapGenSpawnRule>],
        prefabs: &[NamedEntry<MapGenPrefab>],
        features: &FeatureList,
        has_3d_parent: bool,
    ) -> Result<Self> {
        themes.add_features(recipe, features)?;
        let entries = recipe
            .spawn_rules
            .iter()
            .map(|rule| named(rules, &rule.name));
        let scenes: Vec<_> = entries
            .map(|entry| entry.map_or(Ok(None), NamedEntry::scene))
            .collect::<Result<_>>()?;
        for (rule, scene) in recipe.spawn_rules.iter().zip(&scenes) {
            if !has_3d_parent && scene.as_ref().is_some_and(|scene| root_is(scene, "Node3D")) {
                themes.warnings.push(Warning::SceneIs3d(rule.name.clone()));
            }
        }

        let mut rooms = Vec::new();
        for prefab in &recipe.prefabs {
            rooms.push(
                match named(prefabs, &prefab.name).map_or(Ok(None), |entry| {
                    entry.painted_room(features, recipe.revision)
                })? {
                    Some(room) if room.tile_grid != themes.tiler.tile_grid => {
                        let own = room.tile_grid;
                        let floor = themes.tiler.tile_grid;
                        let problem =
                            format!("its tiles are {own}, but the floor layer's are {floor}");
                        return Err(Error::prefab(&prefab.name, problem));
                    }
                    Some(room) if room.text != prefab.cells => {
                        themes
                            .warnings
                            .push(Warning::PaintedRoomChanged(prefab.name.clone()));
                        None
                    }
                    room => room,
                },
            );
        }
        let waits = recipe
            .spawn_rules
            .iter()
            .map(|rule| {
                named(rules, &rule.name).is_some_and(|entry| entry.resource.bind().waits_for_entry)
            })
            .collect();
        Ok(Self {
            themes,
            scenes,
            waits,
            rooms,
            costs: Rc::default(),
        })
    }

    /// For an endless world, where no instance waits for entry.
    pub(crate) fn warnings_of_waiting(&self, recipe: &Recipe) -> Vec<Warning> {
        let waiting = recipe
            .spawn_rules
            .iter()
            .zip(&self.waits)
            .filter(|(_, waits)| **waits);
        waiting
            .map(|(rule, _)| Warning::WorldIgnoresWaiting(rule.name.clone()))
            .collect()
    }
}

fn named<'a, T: Named>(entries: &'a [NamedEntry<T>], name: &str) -> Option<&'a NamedEntry<T>> {
    entries.iter().find(|entry| entry.name == name)
}
