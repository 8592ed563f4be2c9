//! The themes and scenes that a view shows one recipe with. They are matched by name, since the
//! recipe may come from a save.

use std::rc::Rc;

use godot::prelude::*;
use mapgen_core::recipe::{Prefab, Revision};
use mapgen_core::{Error, Recipe, Result, Warning};

use super::ResolvedThemes;
use super::engine_limits::TileCosts;
use crate::engine::root_is;
use crate::resources::{
    Appears, FeatureList, InstanceSetup, MapGenGate, MapGenPrefab, MapGenSpawnRule, Named,
    NamedEntry, PaintedRoom,
};

pub(crate) struct MapAssets {
    pub themes: ResolvedThemes,
    /// For each of the recipe's spawn rules, its scene.
    pub scenes: Vec<Option<Gd<PackedScene>>>,
    /// For each spawn rule, when its instances appear and what they are given.
    pub setups: Vec<InstanceSetup>,
    /// For each of the recipe's prefabs, its room if it is painted.
    pub rooms: Vec<Option<Rc<PaintedRoom>>>,
    pub(super) costs: Rc<TileCosts>,
}

impl MapAssets {
    pub(crate) fn read(
        recipe: &Recipe,
        mut themes: ResolvedThemes,
        rules: &[NamedEntry<MapGenSpawnRule>],
        gates: &[NamedEntry<MapGenGate>],
        prefabs: &[NamedEntry<MapGenPrefab>],
        features: &FeatureList,
        has_3d_parent: bool,
    ) -> Result<Self> {
        themes.add_features(recipe, features)?;

        let mut scenes = Vec::new();
        for rule in &recipe.spawn_rules {
            let scene = if rule.is_of_gate {
                named(gates, &rule.name).map(|entry| entry.scene())
            } else {
                named(rules, &rule.name).map(|entry| entry.scene())
            };
            let scene = scene.transpose()?.flatten();
            if !has_3d_parent && scene.as_ref().is_some_and(|scene| root_is(scene, "Node3D")) {
                themes.warnings.push(Warning::SceneIs3d(rule.name.clone()));
            }
            scenes.push(scene);
        }

        let mut rooms = Vec::new();
        for prefab in &recipe.prefabs {
            let room = painted_room(prefab, prefabs, features, recipe.revision, &mut themes)?;
            rooms.push(room);
        }

        let mut setups = Vec::new();
        for rule in &recipe.spawn_rules {
            let setup = if rule.is_of_gate {
                named(gates, &rule.name).map(|entry| entry.setup())
            } else {
                named(rules, &rule.name).map(|entry| entry.setup())
            };
            setups.push(setup.transpose()?.unwrap_or_default());
        }
        Ok(Self {
            themes,
            scenes,
            setups,
            rooms,
            costs: Rc::default(),
        })
    }

    /// A warning for each rule that waits for entry, which an endless world ignores.
    pub(crate) fn warnings_of_waiting(&self, recipe: &Recipe) -> Vec<Warning> {
        let waiting = recipe
            .spawn_rules
            .iter()
            .zip(&self.setups)
            .filter(|(_, setup)| setup.appears != Appears::AtOnce);
        waiting
            .map(|(rule, _)| Warning::WorldIgnoresWaiting(rule.name.clone()))
            .collect()
    }
}

/// The prefab's painted room, if it has one that still reads as the recipe's text.
fn painted_room(
    prefab: &Prefab,
    entries: &[NamedEntry<MapGenPrefab>],
    features: &FeatureList,
    revision: Revision,
    themes: &mut ResolvedThemes,
) -> Result<Option<Rc<PaintedRoom>>> {
    let Some(entry) = named(entries, &prefab.name) else {
        return Ok(None);
    };
    let Some(room) = entry.painted_room(features, revision)? else {
        return Ok(None);
    };
    let own = room.tile_grid;
    let floor = themes.tiler.tile_grid;
    if own != floor {
        let problem = format!("its tiles are {own}, but the floor layer's are {floor}");
        return Err(Error::prefab(&prefab.name, problem));
    }
    if room.text != prefab.cells {
        themes
            .warnings
            .push(Warning::PaintedRoomChanged(prefab.name.clone()));
        return Ok(None);
    }
    Ok(Some(room))
}

fn named<'a, T: Named>(entries: &'a [NamedEntry<T>], name: &str) -> Option<&'a NamedEntry<T>> {
    entries.iter().find(|entry| entry.name == name)
}
