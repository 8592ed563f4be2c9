//! Finds a generator's layers, themes and grid, for requests, the streamer and the editor.

use std::rc::Rc;
use std::time::Duration;

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::recipe::{Placement, SpawnRule};
use mapgen_core::{Error, Recipe, Result};

use super::MapGenerator;
use crate::engine::NodeRef;
use crate::resources::{
    ExampleScene, FeatureList, MapGenTheme, NamedEntry, PropertyReader, entries,
};
use crate::view::{
    Geometry, MapAssets, MapView, ResolvedThemes, TargetLayers, ThemeInputs, floor_geometry,
    free_copies_under,
};
use mapgen_core::recipe::Algorithm;

impl MapGenerator {
    pub(crate) fn frame_budget(&self) -> Result<Duration> {
        let budget = Duration::try_from_secs_f64(self.frame_budget_ms.min(1e6) / 1000.0).ok();
        let refuse = || {
            PropertyReader::default().error(
                "frame_budget_ms",
                self.frame_budget_ms,
                "must be above 0",
            )
        };
        budget
            .filter(|_| self.frame_budget_ms > 0.0)
            .ok_or_else(refuse)
    }

    pub(crate) fn features(&self) -> FeatureList {
        FeatureList::of(&self.map_features)
    }

    pub(crate) fn parent_for_spawns(&self) -> NodeRef<Node> {
        NodeRef::to(
            &self
                .spawn_parent
                .get()
                .unwrap_or_else(|| self.base().clone().upcast()),
        )
    }

    /// This and the next few take the node unbound, since they may add its internal layer.
    pub(crate) fn targets(this: &Gd<Self>) -> TargetLayers {
        let [floor, wall, decor, sketch] = {
            let own = this.bind();
            [
                own.floor_layer,
                own.wall_layer,
                own.decor_layer,
                own.sketch_layer,
            ]
            .map(NodeRef::get)
        };
        TargetLayers::of(&this.clone().upcast(), [floor, wall, decor], sketch)
    }

    /// Frees the instances that came along when the generator was duplicated.
    pub(super) fn free_copied_instances(this: &Gd<Self>) {
        let layers = Self::targets(this)
            .with_children()
            .into_iter()
            .map(Gd::upcast);
        layers
            .chain(this.bind().parent_for_spawns().get())
            .for_each(|parent| _ = free_copies_under(&parent));
    }

    /// The layers whose cells a map would replace, the floor's first.
    pub(crate) fn painted_layers(this: &Gd<Self>) -> Vec<Gd<TileMapLayer>> {
        let theme = this.bind().theme.clone();
        let example = theme.and_then(|theme| {
            theme
                .bind()
                .example_scene(&PropertyReader::default())
                .ok()?
        });
        Self::targets(this).all(example.as_deref())
    }

    /// The readable examples of the generator's theme and its zones' themes.
    pub(crate) fn examples(this: &Gd<Self>) -> Vec<Rc<ExampleScene>> {
        let themes = Self::themes_in_use(this, false).into_iter();
        themes
            .filter_map(|theme| {
                theme
                    .bind()
                    .example_scene(&PropertyReader::default())
                    .ok()?
            })
            .collect()
    }

    /// Those that paint the next map. An endless world and a flow have no zones.
    pub(super) fn themes_in_use(this: &Gd<Self>, is_world: bool) -> Vec<Gd<MapGenTheme>> {
        let own = this.bind();
        let zones =
            entries(&own.zones).filter(|_| !is_world && own.algorithm != Algorithm::Flow as i64);
        let mut themes: Vec<_> = zones
            .map(|zone| zone.resource.bind().theme.clone().or(own.theme.clone()))
            .collect();
        if themes.is_empty() {
            themes.push(own.theme.clone());
        }
        themes.into_iter().flatten().collect()
    }

    /// The node's themes and scenes, for its own recipe or a save's.
    pub(crate) fn assets(this: &Gd<Self>, recipe: &Recipe) -> Result<MapAssets> {
        let targets = Self::targets(this);
        let own = this.bind();
        let theme_of = |name| {
            entries(&own.zones)
                .find(|zone| zone.name == name)?
                .resource
                .bind()
                .theme
                .clone()
        };
        let zones: Vec<_> = recipe
            .zones_in_use()
            .iter()
            .map(|zone| (zone.name.as_str(), theme_of(zone.name.as_str())))
            .collect();
        let rules = Vec::from_iter(entries(&own.spawn_rules));
        let prefabs = Vec::from_iter(entries(&own.prefabs));
        let spawns_doors = |rule: &SpawnRule| {
            let has_scene = rules.iter().any(|entry| {
                entry.name == rule.name && entry.scene().is_ok_and(|scene| scene.is_some())
            });
            matches!(rule.placement, Placement::Door | Placement::Doorway) && has_scene
        };
        let inputs = ThemeInputs {
            theme: own.theme.as_ref(),
            zones: &zones,
            fill_solid: own.fill_solid,
            has_door_spawns: recipe.spawn_rules.iter().any(spawns_doors),
            has_painted_rooms: prefabs.iter().any(NamedEntry::is_painted),
        };
        let themes = ResolvedThemes::read(&targets, inputs)?;
        let features = own.features();
        let has_3d_parent = own
            .spawn_parent
            .get()
            .is_some_and(|parent| parent.is_class("Node3D"));
        // Reading a painted room runs its `_init`.
        drop(own);
        let assets = MapAssets::read(recipe, themes, &rules, &prefabs, &features, has_3d_parent)?;
        if this.is_instance_valid() {
            Ok(assets)
        } else {
            Err(Error::Cancelled)
        }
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
        self.scheduler
            .maps
            .current()
            .filter(|_| !self.scheduler.is_showing_a_new_map())
    }

    /// The grid of the current map or, if there is none, of the next.
    pub(crate) fn geometry(this: &Gd<Self>) -> Result<Geometry> {
        let shown = this
            .bind()
            .scheduler
            .maps
            .current()
            .and_then(|view| view.surface.geometry());
        shown.map_or_else(
            || floor_geometry(&Self::targets(this).floor, this.bind().theme.as_ref()),
            Ok,
        )
    }
}
