//! The themes and scenes that a view shows one recipe with. They are matched by name, since the
//! recipe may come from a save.

use std::rc::Rc;

use mapgen_core::grid::Cell;
use mapgen_core::recipe::{Prefab, Revision};
use mapgen_core::tiles::{PaintedSpawns, TileGrid};
use mapgen_core::{Error, Recipe, Result, Warning};

use super::engine_limits::TileCosts;
use super::geometry::GridGeometry;
use super::look::meshes::RoomScene;
use super::spawn_scenes::{SpawnScene, SpawnScenes};
use super::{Geometry, GridHost, Hosts, MeshThemes, ResolvedThemes, TileGeometry};
use crate::engine::root_is;
use crate::resources::{
    Appears, FeatureList, MapGenGate, MapGenPrefab, MapGenRoomKind, MapGenSpawnRule, Named,
    NamedEntry, PaintedRoom,
};

pub(crate) struct MapAssets {
    pub themes: Themes,
    pub scenes: SpawnScenes,
    /// For each of the recipe's prefabs, its room if it is painted. Empty in 3D.
    pub rooms: Vec<Option<Rc<PaintedRoom>>>,
    /// Likewise, its scene if it is built in GridMaps. Empty in 2D.
    pub built_rooms: Vec<Option<RoomScene>>,
    pub warnings: Vec<Warning>,
    pub(super) costs: Rc<TileCosts>,
}

pub(crate) enum Themes {
    Tiles(Rc<ResolvedThemes>),
    Meshes(Rc<MeshThemes>),
}

/// The resources that give a recipe's features, spawns and prefabs their look.
pub(crate) struct Content {
    pub features: FeatureList,
    pub rules: Vec<NamedEntry<MapGenSpawnRule>>,
    pub kinds: Vec<NamedEntry<MapGenRoomKind>>,
    pub gates: Vec<NamedEntry<MapGenGate>>,
    pub prefabs: Vec<NamedEntry<MapGenPrefab>>,
}

impl MapAssets {
    /// Reading a painted room runs its `_init`.
    pub(crate) fn of_tiles(
        recipe: &Recipe,
        mut themes: ResolvedThemes,
        content: &Content,
        has_3d_parent: bool,
    ) -> Result<Self> {
        themes.add_features(recipe, &content.features, &content.kinds)?;
        themes.add_furniture(recipe, &content.rules)?;

        let scenes = SpawnScenes::read(recipe, &content.rules, &content.gates)?;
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

        for spec in &mut themes.specs {
            spec.is_baked = themes.is_baked;
        }

        let mut rooms = Vec::new();
        for prefab in &recipe.prefabs {
            let room = painted_room(
                prefab,
                &content.prefabs,
                &content.features,
                recipe.revision,
                &mut themes,
            )?;
            rooms.push(room);
        }

        Ok(Self {
            warnings: std::mem::take(&mut themes.warnings),
            themes: Themes::Tiles(themes.into()),
            scenes,
            rooms,
            built_rooms: Vec::new(),
            costs: Rc::default(),
        })
    }

    pub(crate) fn of_meshes(
        recipe: &Recipe,
        mut themes: MeshThemes,
        content: &Content,
    ) -> Result<Self> {
        Ok(Self {
            built_rooms: themes.add_rooms(recipe, &content.prefabs)?,
            warnings: std::mem::take(&mut themes.warnings),
            themes: Themes::Meshes(themes.into()),
            scenes: SpawnScenes::read(recipe, &content.rules, &content.gates)?,
            rooms: Vec::new(),
            costs: Rc::default(),
        })
    }

    /// `None` in 3D.
    pub(crate) fn tiles(&self) -> Option<&Rc<ResolvedThemes>> {
        match &self.themes {
            Themes::Tiles(themes) => Some(themes),
            Themes::Meshes(_) => None,
        }
    }

    pub(crate) fn tile_grid(&self) -> TileGrid {
        self.tiles()
            .map_or(TileGrid::Square, |themes| themes.tiler.tile_grid)
    }

    pub(crate) fn painted_spawns(&self) -> &PaintedSpawns {
        match &self.themes {
            Themes::Tiles(themes) => &themes.tiler.furniture.spawns,
            Themes::Meshes(themes) => &themes.tiler.spawns,
        }
    }

    /// The game's own layers, or its GridMap.
    pub(crate) fn hosts(&self) -> Hosts {
        match &self.themes {
            Themes::Tiles(themes) => Hosts::Layers(themes.specs.clone()),
            Themes::Meshes(themes) => Hosts::Grid(GridHost {
                node: themes.host,
                corner: Cell::default(),
                is_filled: true,
            }),
        }
    }

    /// `None` if the floor layer or the GridMap was freed.
    pub(crate) fn geometry_on(&self, hosts: &Hosts) -> Option<Geometry> {
        match (&self.themes, hosts) {
            (Themes::Meshes(themes), Hosts::Grid(host)) => {
                let grid = host.node.get()?;
                Some(Geometry::Grid(GridGeometry {
                    grid,
                    frame: themes.frame,
                    corner: host.corner,
                }))
            }
            (_, Hosts::Layers(specs)) => {
                TileGeometry::of(&specs[0], self.tile_grid()).map(Geometry::Tiles)
            }
            (Themes::Tiles(_), Hosts::Grid(_)) => None,
        }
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
