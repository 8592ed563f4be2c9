//! The nodes that show the preview: internal, unowned children of the target layers, which are
//! never saved.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use godot::classes::canvas_item::TextureFilter;
use godot::classes::node::InternalMode;
use godot::classes::{
    GridMap, MeshInstance3D, Polygon2D, SphereMesh, Sprite2D, StandardMaterial3D, TileMapLayer,
};
use godot::prelude::*;
use mapgen_core::{Map, Recipe, Result};

use crate::engine::{CancelToken, NodeRef, all_children, global_transform, scene_without_scripts};
use crate::results::{GeneratedMap, MapPicture, distinct_color};
use crate::view::SpawnSite;
use crate::view::{
    GridHost, Hosts, LayerCopies, LayerSpec, LayerTemplates, Limit, MapAssets, MapView, Subject,
    Themes, TileGeometry,
};

/// A map of up to this many cells is painted in one frame, so that it does not flicker under a
/// slider.
const MOST_CELLS_AT_ONCE: i64 = 128 * 128;
/// More tiles would slow the viewport, and every change of scene tab. A picture stands in for the
/// rest.
const MOST_TILES: usize = 80_000;
const MOST_INSTANCES: usize = 2000;
const FRAME_BUDGET: Duration = Duration::from_millis(8);
/// The metadata that holds a preview layer's own instance id. A layer with another id there is a
/// copy, made when its parent was duplicated.
const PREVIEW: &str = "_map_generator_preview";

/// What the worker thread makes.
pub(super) struct PreviewMap {
    pub map: Map,
    /// Only a large map has one. It is shown while the tiles are painted, over several frames.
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

/// One map's preview in the scene. Dropping it removes its nodes.
pub(super) struct PreviewScene {
    pub view: Rc<MapView>,
    nodes: PreviewNodes,
    /// The picture that shows until the tiles cover it. If they never will, this reference is
    /// cleared so that the picture stays.
    backdrop: Cell<NodeRef<Sprite2D>>,
}

impl PreviewScene {
    /// `None` if the floor layer was freed.
    pub(super) fn new(
        built: PreviewMap,
        mut assets: MapAssets,
        spawn_parent: NodeRef<Node>,
    ) -> Option<Self> {
        let (nodes, hosts, parent) = match assets.hosts() {
            Hosts::Layers(specs) => PreviewNodes::on_layers(&specs, spawn_parent)?,
            Hosts::Grid(host) => PreviewNodes::on_grid(host)?,
        };
        use_preview_scenes(&mut assets);

        let view = Rc::new(MapView::new(
            Subject::Map(GeneratedMap::of(built.map)),
            assets.into(),
            hosts,
            SpawnSite::under(parent),
            None,
        ));
        view.instances.limit_to(MOST_INSTANCES);
        let mut backdrop = NodeRef::default();
        match &built.picture {
            Some(picture) => {
                if let Some(floor) = view.surface.geometry()?.tiles() {
                    backdrop = add_backdrop(picture, floor);
                }
            }
            None => view.paint_all(),
        }
        // For a large map, this step claims the layers. For a small one it makes the tiles show, so
        // that their cost counts towards the time that the preview rests.
        view.advance(Limit::OneStep);
        Some(Self {
            view,
            nodes,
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
            let backdrop = self.backdrop.take();
            if let Some(mut backdrop) = backdrop.get() {
                backdrop.queue_free();
            }
        }
    }

    /// Dims the preview, to show that the present settings give no map.
    pub(super) fn fade(&self) {
        if let PreviewNodes::Layers(layers) = &self.nodes {
            for mut layer in live_hosts(&layers.specs) {
                layer.set_modulate(Color::WHITE.with_alpha(0.3));
            }
        }
    }
}

/// What a preview is shown on. They go when this is dropped.
enum PreviewNodes {
    Layers(LayerCopies),
    /// An empty GridMap on the game's own, for the pieces and the spawns.
    Grid(NodeRef<GridMap>),
}

impl PreviewNodes {
    /// Each of these two also returns the hosts for the view, and the parent for its spawns.
    fn on_layers(
        specs: &[LayerSpec],
        spawn_parent: NodeRef<Node>,
    ) -> Option<(Self, Hosts, NodeRef<Node>)> {
        for host in live_hosts(specs) {
            remove_copied_previews(&host.upcast());
        }
        let layers = LayerTemplates::of(specs).copies("Preview", |_| Vector2::ZERO.into());
        for layer in live_hosts(&layers.specs) {
            make_inert(layer);
        }
        let parent = add_spawn_parent(layers.specs[0].host.get()?, spawn_parent);
        let hosts = Hosts::Layers(layers.specs.clone());
        Some((Self::Layers(layers), hosts, parent))
    }

    fn on_grid(host: GridHost) -> Option<(Self, Hosts, NodeRef<Node>)> {
        let mut own = host.node.get()?;
        remove_copied_previews(&own.clone().upcast());
        let mut grid = GridMap::new_alloc();
        let id = grid.instance_id();
        grid.set_name("Preview");
        grid.set_meta(PREVIEW, &id.to_variant());
        grid.set_center_y(own.get_center_y());
        // Its pieces take this over, as bodies do nothing in the editor.
        grid.set_collision_layer(0);
        own.add_child_ex(&grid).internal(InternalMode::FRONT).done();
        let node = NodeRef::to(&grid);
        Some((
            Self::Grid(node),
            Hosts::Grid(GridHost {
                node,
                is_filled: false,
                ..host
            }),
            node.upcast(),
        ))
    }
}

impl Drop for PreviewNodes {
    fn drop(&mut self) {
        if let Self::Grid(grid) = self
            && let Some(mut grid) = grid.get()
        {
            grid.queue_free();
        }
    }
}

/// The specs' layers, but for those that were freed.
fn live_hosts(specs: &[LayerSpec]) -> impl Iterator<Item = Gd<TileMapLayer>> {
    specs.iter().filter_map(|spec| spec.host.get())
}

/// Adds a parent for the preview's spawns below `floor`, at the place of the game's `real_parent`.
fn add_spawn_parent(mut floor: Gd<TileMapLayer>, real_parent: NodeRef<Node>) -> NodeRef<Node> {
    let mut spawns = Node2D::new_alloc();
    spawns.set_name("Spawns");
    floor.add_child(&spawns);
    spawns.set_z_index(1);
    let anchor = real_parent.get().unwrap_or(floor.upcast());
    spawns.set_global_transform(global_transform(&anchor));
    NodeRef::to(&spawns.upcast())
}

/// Replaces each scene with a copy without scripts, and each missing one with a placeholder,
/// unless its rule is painted.
fn use_preview_scenes(assets: &mut MapAssets) {
    let painted = assets.painted_spawns().clone();
    for item in &mut assets.scenes.list {
        let stand_in = match &item.scene {
            Some(scene) => scene_without_scripts(scene),
            None if painted.paints_rule(item.rule) => continue,
            None => placeholder(distinct_color(item.rule), &assets.themes),
        };
        item.scene = Some(stand_in);
    }
    for room in assets.rooms.iter_mut().flatten().map(Rc::make_mut) {
        room.scene = scene_without_scripts(&room.scene);
    }
    for room in assets.built_rooms.iter_mut().flatten() {
        room.scene = scene_without_scripts(&room.scene);
    }
}

/// A diamond in the overlay's colour, for a rule that has no scene.
fn placeholder(color: Color, themes: &Themes) -> Gd<PackedScene> {
    let mut diamond = match themes {
        Themes::Tiles(themes) => {
            flat_diamond(color, themes.specs[0].tile_set.get_tile_size().to_vector2())
        }
        Themes::Meshes(themes) => solid_diamond(color, themes.frame.cell_size.x),
    };
    diamond.set_name("Placeholder");
    let mut scene = PackedScene::new_gd();
    scene.pack(&diamond);
    diamond.free();
    scene
}

fn flat_diamond(color: Color, tile_size: Vector2) -> Gd<Node> {
    let tips = [Vector2::UP, Vector2::RIGHT, Vector2::DOWN, Vector2::LEFT]
        .map(|tip| tip * tile_size * 0.45);
    let mut diamond = Polygon2D::new_alloc();
    diamond.set_polygon(&tips.into());
    diamond.set_color(color);
    diamond.upcast()
}

fn solid_diamond(color: Color, cell_width: real) -> Gd<Node> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(color);
    let mut mesh = SphereMesh::new_gd();
    mesh.set_radial_segments(4);
    mesh.set_rings(1);
    mesh.set_material(&material);
    let mut diamond = MeshInstance3D::new_alloc();
    diamond.set_mesh(&mesh);
    diamond.set_scale(Vector3::splat(cell_width / 2.0));
    diamond.set_position(Vector3::UP * cell_width / 4.0);
    diamond.upcast()
}

/// Marks a layer as a preview, and turns off its bodies, regions and occluders. They would cost
/// more than the tiles, and do nothing in the editor.
fn make_inert(mut layer: Gd<TileMapLayer>) {
    let id = layer.instance_id();
    layer.set_meta(PREVIEW, &id.to_variant());
    layer.set_collision_enabled(false);
    layer.set_navigation_enabled(false);
    layer.set_occlusion_enabled(false);
}

fn remove_copied_previews(host: &Gd<Node>) {
    let is_copy = |child: &Gd<Node>| {
        child.has_meta(PREVIEW) && child.get_meta(PREVIEW) != child.instance_id().to_variant()
    };
    for mut copy in all_children(host).filter(is_copy) {
        copy.queue_free();
    }
}

fn add_backdrop(picture: &MapPicture, mut floor: TileGeometry) -> NodeRef<Sprite2D> {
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
