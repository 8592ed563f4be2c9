//! The themes and scenes that a view shows one recipe with. They are matched by name, since the
//! recipe may come from a save.

use std::rc::Rc;

use mapgen_core::recipe::{Prefab, Revision};
use mapgen_core::{Error, Recipe, Result, Warning};

use super::ResolvedThemes;
use super::engine_limits::TileCosts;
use super::spawn_scenes::{SpawnScene, SpawnScenes};
use crate::engine::root_is;
use crate::resources::{
    Appears, FeatureList, MapGenGate, MapGenPrefab, MapGenSpawnRule, Named, NamedEntry, PaintedRoom,
};

pub(crate) struct MapAssets {
    pub themes: ResolvedThemes,
    pub scenes: SpawnScenes,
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
        themes.add_furniture(recipe, rules)?;

        let scenes = SpawnScenes::read(recipe, rules, gates)?;
        for item in &scenes.list {
            if !has_3d_parent
                && item
                    .scene
                    .as_ref()
                    .is_some_and(|scene| root_is(scene, "Node3D"))
            {
                let warning = Warning::SceneIs3d(recipe.spawn_rules[item.rule].title());
                if !themes.warnings.contains(&warning) {
                    themes.warnings.push(warning);
                }
            }
        }

        let mut rooms = Vec::new();
        for prefab in &recipe.prefabs {
            let room = painted_room(prefab, prefabs, features, recipe.revision, &mut themes)?;
            rooms.push(room);
        }

        Ok(Self {
            themes,
            scenes,
            rooms,
            costs: Rc::default(),
        })
    }

    /// A warning for each rule that waits for entry, which an endless world ignores.
    pub(crate) fn warnings_of_waiting(&self, recipe: &Recipe) -> Vec<Warning> {
        let waiting = self
            .scenes
            .list
            .iter()
            .filter(|item| item.setup.appears != Appears::AtOnce);
        let title_of = |item: &SpawnScene| recipe.spawn_rules[item.rule].title();
        waiting
            .map(title_of)
            .map(Warning::WorldIgnoresWaiting)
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
