//! Finds a generator's layers, themes and grid, for requests, the streamer and the editor.

use std::rc::Rc;
use std::time::Duration;

use godot::classes::{GridMap, TileMapLayer};
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::recipe::{Algorithm, Placement, SpawnRule};
use mapgen_core::{Error, Recipe, Result};

use super::MapGenerator;
use crate::engine::{NodeRef, viewers_of};
use crate::resources::{
    ExampleScene, FeatureList, MapGenSpawnRule, MapGenTheme, NamedEntry, PropertyReader, entries,
};
use crate::view::{
    Content, ExamplePieces, Geometry, GridGeometry, MapAssets, MapView, MeshThemes, ResolvedThemes,
    TargetLayers, ThemeInputs, empty_if_copy, first_grid_under, floor_geometry, free_copies_under,
    watch_scene_tiles,
};

/// The metadata of a baked generator. `editor/baker.gd` writes it.
pub(crate) const BAKED: &str = "_map_generator_bake";

impl MapGenerator {
    pub(crate) fn frame_budget(&self) -> Result<Duration> {
        let milliseconds = self.frame_budget_ms;
        match Duration::try_from_secs_f64(milliseconds.min(1e6) / 1000.0) {
            Ok(budget) if milliseconds > 0.0 => Ok(budget),
            _ => {
                let read = PropertyReader::default();
                Err(read.error("frame_budget_ms", milliseconds, "must be above 0"))
            }
        }
    }

    pub(crate) fn features(&self) -> FeatureList {
        FeatureList::of(&self.map_features)
    }

    pub(super) fn viewers(&self) -> Vec<NodeRef<Node>> {
        viewers_of(
            &self.base(),
            self.paint_viewer,
            self.viewer_3d,
            &self.viewer_group,
        )
    }

    pub(crate) fn parent_for_spawns(&self) -> NodeRef<Node> {
        match self.spawn_parent.get() {
            Some(parent) => NodeRef::to(&parent),
            None => NodeRef::to(&self.base().clone().upcast()),
        }
    }

    /// The layers that the generator may paint. The node must not be bound here or in a caller,
    /// since this may add its internal layer.
    pub(crate) fn targets(this: &Gd<Self>) -> TargetLayers {
        let floor = this.bind().floor_layer.get();
        let wall = this.bind().wall_layer.get();
        let decor = this.bind().decor_layer.get();
        let sketch = this.bind().sketch_layer.get();
        TargetLayers::of(&this.clone().upcast(), [floor, wall, decor], sketch)
    }

    /// The GridMap to build in, if the map is to be in 3D.
    pub(crate) fn find_grid(&self) -> Result<Option<Gd<GridMap>>> {
        let layers = [
            ("floor_layer", self.floor_layer),
            ("wall_layer", self.wall_layer),
            ("decor_layer", self.decor_layer),
        ];
        let layer = layers.into_iter().find(|(_, layer)| layer.get().is_some());
        match (self.grid_map.upcast().get(), layer) {
            (Some(_), Some((name, _))) => Err(Error::setting(
                format!("{name}, like grid_map,"),
                "set",
                "a map is either tiles or a GridMap. Empty one of them",
            )),
            (Some(grid), None) => Ok(grid.try_cast().ok()),
            (None, Some(_)) => Ok(None),
            (None, None) => Ok(first_grid_under(
                &self.base().clone().upcast(),
                self.sketch_layer.get(),
            )),
        }
    }

    /// Whether the next map would be in a GridMap.
    pub(crate) fn is_3d(&self) -> bool {
        !matches!(self.find_grid(), Ok(None))
    }

    /// Like [`MapGenerator::targets`], but there are none in 3D.
    pub(crate) fn own_layers(this: &Gd<Self>) -> Vec<Gd<TileMapLayer>> {
        if this.bind().is_3d() {
            Vec::new()
        } else {
            Self::targets(this).with_children()
        }
    }

    /// Keeps the layers' scene tiles from being doubled in a duplicate of the generator.
    pub(super) fn watch_layers(this: &Gd<Self>) {
        for mut layer in Self::own_layers(this) {
            watch_scene_tiles(&mut layer);
        }
    }

    /// Removes the instances and the tiles that came along when the generator was duplicated.
    pub(super) fn free_copied_instances(this: &Gd<Self>) {
        let layers = Self::own_layers(this);
        let spawn_parent = this.bind().parent_for_spawns().get();
        for mut layer in layers {
            empty_if_copy(&mut layer);
            free_copies_under(&layer.upcast());
        }
        let grid = this.bind().find_grid().ok().flatten().map(Gd::upcast);
        for parent in spawn_parent.into_iter().chain(grid) {
            free_copies_under(&parent);
        }
    }

    /// The layers whose cells a map would replace, the floor's first.
    pub(crate) fn painted_layers(this: &Gd<Self>) -> Vec<Gd<TileMapLayer>> {
        if this.bind().is_3d() {
            return Vec::new();
        }
        let theme = this.bind().theme.clone();
        let example = theme.and_then(|theme| readable_example(&theme));
        Self::targets(this).all(example.as_deref())
    }

    /// The readable examples of the generator's theme and its zones' themes.
    pub(crate) fn examples(this: &Gd<Self>) -> Vec<Rc<ExampleScene>> {
        let themes = Self::themes_in_use(this, false);
        themes.iter().filter_map(readable_example).collect()
    }

    /// The themes that paint the next map. An endless world and a flow have no zones.
    pub(super) fn themes_in_use(this: &Gd<Self>, is_world: bool) -> Vec<Gd<MapGenTheme>> {
        let own = this.bind();
        let mut themes = Vec::new();
        if !is_world && own.algorithm != Algorithm::Flow as i64 {
            for zone in entries(&own.zones) {
                let zone_theme = zone.resource.bind().theme.clone();
                themes.push(zone_theme.or(own.theme.clone()));
            }
        }
        if themes.is_empty() {
            themes.push(own.theme.clone());
        }
        themes.into_iter().flatten().collect()
    }

    /// The node's themes and scenes, for its own recipe or a save's.
    pub(crate) fn assets(this: &Gd<Self>, recipe: &Recipe) -> Result<MapAssets> {
        let kinds = Vec::from_iter(entries(&this.bind().room_kinds));
        let pieces = ExamplePieces::read(recipe, &kinds, &Self::themes_in_use(this, false));
        // The `_init` of an example's node may have freed this one.
        if !this.is_instance_valid() {
            return Err(Error::Cancelled);
        }
        let grid = this.bind().find_grid()?;

        let theme = Self::theme_for(this, recipe.is_side_view());
        let own = this.bind();

        let zones: Vec<_> = recipe
            .zones_in_use()
            .iter()
            .map(|zone| (zone.name.as_str(), own.theme_of_zone(&zone.name)))
            .collect();
        let mut rules = Vec::from_iter(entries(&own.spawn_rules));
        rules.extend(entries(&own.room_kinds).flat_map(|kind| kind.titled_rules()));
        let content = Content {
            features: own.features().for_view_of(recipe),
            rules,
            kinds,
            gates: entries(&own.map_gates).collect(),
            prefabs: entries(&own.prefabs).collect(),
        };

        let has_scene_at = |placement| {
            let mut of_placement = recipe
                .spawn_rules
                .iter()
                .filter(|rule| rule.placement == placement);
            of_placement.any(|rule| serves_whole_map(rule, &content.rules))
        };
        let inputs = ThemeInputs {
            theme: theme.as_ref(),
            zones: &zones,
            // Empty rock would look like air.
            fill_solid: own.fill_solid || recipe.is_side_view(),
            is_side_view: recipe.is_side_view(),
            has_door_spawns: has_scene_at(Placement::Door) || has_scene_at(Placement::Doorway),
            has_lock_spawns: has_scene_at(Placement::Lock),
            has_painted_rooms: content.prefabs.iter().any(NamedEntry::is_painted),
            has_secret_doors: recipe.secret_doors > 0 || recipe.algorithm == Algorithm::Flow,
            has_gates: !recipe.map_gates.is_empty(),
            is_baked: this.has_meta(BAKED),
        };

        let has_3d_parent = own
            .spawn_parent
            .get()
            .is_some_and(|parent| parent.is_class("Node3D"));

        // Reading a painted room runs its `_init`, which may call or free this node.
        drop(own);
        let mut assets = match grid {
            Some(grid) => MapAssets::of_meshes(
                recipe,
                MeshThemes::read(&grid, recipe, &inputs, &content)?,
                &content,
            )?,
            None => MapAssets::of_tiles(
                recipe,
                ResolvedThemes::read(&Self::targets(this), inputs)?,
                &content,
                has_3d_parent,
            )?,
        };
        assets.scenes.add_pieces(recipe, &pieces);
        assets.warnings.extend(pieces.warnings);
        if this.is_instance_valid() {
            Ok(assets)
        } else {
            Err(Error::Cancelled)
        }
    }

    fn theme_of_zone(&self, name: &str) -> Option<Gd<MapGenTheme>> {
        let zone = entries(&self.zones).find(|zone| zone.name == name)?;
        zone.resource.bind().theme.clone()
    }

    /// The current map's view or, in the editor, the preview's.
    pub(crate) fn shown_view(&self) -> Option<Rc<MapView>> {
        self.scheduler
            .maps
            .current()
            .or_else(|| self.editor_preview()?.view())
    }

    /// The current map's view, once its request has ended.
    pub(crate) fn finished_view(&self) -> Option<Rc<MapView>> {
        if self.scheduler.is_showing_a_new_map() {
            return None;
        }
        self.scheduler.maps.current()
    }

    /// The grid of the current map or, if there is none, of the next.
    pub(crate) fn geometry(this: &Gd<Self>) -> Result<Geometry> {
        let current = this.bind().scheduler.maps.current();
        if let Some(geometry) = current.and_then(|view| view.surface.geometry()) {
            return Ok(geometry);
        }
        let theme = Self::next_theme(this);
        let grid = this.bind().find_grid()?;
        match grid {
            Some(grid) => {
                let frame = MeshThemes::frame_of(&grid, theme.as_ref())?;
                Ok(Geometry::Grid(GridGeometry {
                    grid,
                    frame,
                    corner: Cell::default(),
                }))
            }
            None => floor_geometry(&Self::targets(this).floor, theme.as_ref()).map(Geometry::Tiles),
        }
    }
}

fn readable_example(theme: &Gd<MapGenTheme>) -> Option<Rc<ExampleScene>> {
    let example = theme.bind().example_scene(&PropertyReader::default());
    example.ok().flatten()
}

/// Whether the rule has a scene, and serves every room. The entry of the same name holds its scene.
fn serves_whole_map(rule: &SpawnRule, entries: &[NamedEntry<MapGenSpawnRule>]) -> bool {
    let has_scene =
        |entry: &NamedEntry<MapGenSpawnRule>| entry.name == rule.name && entry.has_any_scene();
    // A kind's rule serves only the doors of its own rooms, and the others still need their tiles.
    rule.kind.is_empty() && entries.iter().any(has_scene)
}
