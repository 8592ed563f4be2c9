//! The nodes that show the preview: internal, unowned children of the target layers, which are never saved.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use godot::classes::canvas_item::TextureFilter;
use godot::classes::{Polygon2D, Sprite2D, TileMapLayer};
use godot::prelude::*;
use mapgen_core::{Map, Recipe, Result};

use crate::engine::{CancelToken, NodeRef, all_children, global_transform, scene_without_scripts};
use crate::results::{GeneratedMap, MapPicture, distinct_color};
use crate::view::{Geometry, LayerCopies, LayerTemplates, Limit, MapAssets, MapView, Subject};

/// A map of so many cells is painted in one frame, so that it does not flicker under a slider.
const MOST_CELLS_AT_ONCE: i64 = 128 * 128;
/// More would slow the viewport, and every change of scene tab. A picture stands in for the rest.
const MOST_TILES: usize = 80_000;
const MOST_INSTANCES: usize = 2000;
const FRAME_BUDGET: Duration = Duration::from_millis(8);
/// Holds a preview layer's own instance id, which gives away a copy that was made with a duplicated node.
const PREVIEW: &str = "_map_generator_preview";

/// What the worker thread makes.
pub(super) struct PreviewMap {
    pub map: Map,
    /// For a map whose tiles take several frames.
    picture: Option<MapPicture>,
}

impl PreviewMap {
    pub(super) fn of(recipe: &Recipe, mut token: &CancelToken) -> Result<Self> {
        let map = mapgen_core::generate(recipe, &mut token)?;
        let is_large =
            i64::from(recipe.map_width) * i64::from(recipe.map_height) > MOST_CELLS_AT_ONCE;
        Ok(Self {
            picture: is_large.then(|| MapPicture::of(&map)),
            map,
        })
    }
}

/// Its nodes go when it is dropped.
pub(super) struct PreviewScene {
    pub view: Rc<MapView>,
    layers: LayerCopies,
    /// The picture that shows until the tiles cover it. It is forgotten, and so stays, if they never will.
    backdrop: Cell<NodeRef<Sprite2D>>,
}

impl PreviewScene {
    /// `None` if the floor layer was freed.
    pub(super) fn new(
        built: PreviewMap,
        mut assets: MapAssets,
        spawn_parent: NodeRef<Node>,
    ) -> Option<Self> {
        let hosts = assets
            .themes
            .specs
            .iter()
            .filter_map(|spec| spec.host.get());
        hosts.for_each(|host| remove_copied_previews(&host));
        let layers = LayerTemplates::of(&assets.themes.specs).copies("Preview", |_| Vector2::ZERO);
        layers
            .specs
            .iter()
            .filter_map(|spec| spec.host.get())
            .for_each(make_inert);
        let mut floor = layers.specs[0].host.get()?;

        let mut spawns = Node2D::new_alloc();
        spawns.set_name("Spawns");
        floor.add_child(&spawns);
        spawns.set_z_index(1);
        spawns.set_global_transform(global_transform(
            &spawn_parent.get().unwrap_or(floor.clone().upcast()),
        ));
        let tile_size = assets.themes.specs[0].tile_set.get_tile_size().to_vector2();
        for (rule, scene) in assets.scenes.iter_mut().enumerate() {
            *scene = Some(
                scene
                    .as_ref()
                    .map_or_else(|| placeholder(rule, tile_size), scene_without_scripts),
            );
        }
        for room in assets.rooms.iter_mut().flatten().map(Rc::make_mut) {
            room.scene = scene_without_scripts(&room.scene);
        }

        let specs = layers.specs.clone();
        let parent = NodeRef::to(&spawns.upcast());
        let view = Rc::new(MapView::new(
            Subject::Map(GeneratedMap::of(built.map)),
            assets.into(),
            specs,
            parent,
            None,
        ));
        view.instances.limit_to(MOST_INSTANCES);
        let mut backdrop = NodeRef::default();
        match &built.picture {
            Some(picture) => backdrop = add_backdrop(picture, view.surface.geometry()?),
            None => view.paint_all(),
        }
        // It claims a large map's layers. A small map's tiles show, which counts towards the preview's rest.
        view.advance(Limit::OneStep);
        Some(Self {
            view,
            layers,
            backdrop: backdrop.into(),
        })
    }

    pub(super) fn is_busy(&self) -> bool {
        self.view.surface.geometry().is_some() && !self.view.is_complete()
    }

    pub(super) fn advance(&self) {
        if !self.is_busy() {
            return;
        }
        self.view.advance(Limit::Frame(FRAME_BUDGET));
        if self.view.surface.tiles_painted() >= MOST_TILES && self.view.surface.stop_spreading() {
            self.backdrop.take();
        } else if self.view.surface.blocks_to_paint() == 0 {
            self.backdrop
                .take()
                .get()
                .into_iter()
                .for_each(|mut backdrop| backdrop.queue_free());
        }
    }

    /// Shows that the settings have moved on to something that has no map.
    pub(super) fn fade(&self) {
        let layers = self.layers.specs.iter().filter_map(|spec| spec.host.get());
        layers.for_each(|mut layer| layer.set_modulate(Color::WHITE.with_alpha(0.3)));
    }
}

/// A diamond in the overlay's colour, for a rule that has no scene.
fn placeholder(rule: usize, tile_size: Vector2) -> Gd<PackedScene> {
    let mut diamond = Polygon2D::new_alloc();
    let mut scene = PackedScene::new_gd();
    let tips = [Vector2::UP, Vector2::RIGHT, Vector2::DOWN, Vector2::LEFT]
        .map(|tip| tip * tile_size * 0.45);
    diamond.set_name("Placeholder");
    diamond.set_polygon(&tips.into());
    diamond.set_color(distinct_color(rule));
    scene.pack(&diamond);
    diamond.free();
    scene
}

/// Bodies, regions and occluders would cost more than the tiles, and do nothing in the editor.
fn make_inert(mut layer: Gd<TileMapLayer>) {
    let id = layer.instance_id();
    layer.set_meta(PREVIEW, &id.to_variant());
    layer.set_collision_enabled(false);
    layer.set_navigation_enabled(false);
    layer.set_occlusion_enabled(false);
}

fn remove_copied_previews(host: &Gd<TileMapLayer>) {
    let is_copy = |child: &Gd<Node>| {
        child.has_meta(PREVIEW) && child.get_meta(PREVIEW) != child.instance_id().to_variant()
    };
    all_children(&host.clone().upcast())
        .filter(is_copy)
        .for_each(|mut copy| copy.queue_free());
}

fn add_backdrop(picture: &MapPicture, mut floor: Geometry) -> NodeRef<Sprite2D> {
    let Some(texture) = picture.to_texture() else {
        return NodeRef::default();
    };
    let mut sprite = Sprite2D::new_alloc();
    sprite.set_name("Backdrop");
    sprite.set_texture(&texture);
    sprite.set_centered(false);
    sprite.set_transform(floor.plane());
    sprite.set_texture_filter(TextureFilter::NEAREST);
    sprite.set_draw_behind_parent(true);
    floor.layer.add_child(&sprite);
    NodeRef::to(&sprite)
}
