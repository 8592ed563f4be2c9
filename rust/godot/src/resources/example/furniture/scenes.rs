//! Cuts each piece out of an example, as a scene of its own.

use std::collections::BTreeMap;

use godot::classes::{CanvasItem, TileMapLayer};
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::{FurniturePiece, LayerTile, PieceSource};

use super::nodes::PieceNode;
use crate::engine::{atlas_coords, descendants, to_vector};
use crate::resources::example::scene::{ExampleScene, canvas_chain, total_z_index};

#[derive(Clone)]
pub(crate) struct PieceScene {
    pub scene: Gd<PackedScene>,
    pub fit: PieceFit,
}

/// How a piece stands on its footprint.
#[derive(Clone, Copy)]
pub(crate) struct PieceFit {
    /// From its root's space to that of the example's grid, with the footprint's middle as origin.
    transform: Transform2D,
    tile_size: Vector2,
}

impl PieceFit {
    /// Moves an instance from the middle of its footprint to its place there. `to_parent` leads
    /// from the floor layer's space to that of the instance's parent.
    pub(crate) fn apply(self, node: &mut Gd<Node>, to_parent: Transform2D, tile_size: Vector2) {
        let Ok(middle) = node.get("position").try_to::<Vector2>() else {
            return;
        };
        let on_floor = self.transform.scaled(tile_size / self.tile_size);
        let placed = Transform2D::from_cols(to_parent.a, to_parent.b, middle) * on_floor;
        match node.clone().try_cast::<Node2D>() {
            Ok(mut node) => node.set_transform(placed),
            Err(_) => node.set("position", &placed.origin.to_variant()),
        }
    }
}

pub(super) struct PieceCutter<'a> {
    scene: &'a ExampleScene,
    nodes: &'a [PieceNode],
    plane: Transform2D,
    /// The example with its scripts, if it has nodes to cut out. It never enters the tree.
    root: Option<Gd<Node>>,
    by_path: BTreeMap<String, Gd<Node>>,
}

impl<'a> PieceCutter<'a> {
    pub(super) fn new(scene: &'a ExampleScene, nodes: &'a [PieceNode]) -> Self {
        let mut root = None;
        if !nodes.is_empty() {
            root = scene.packed.instantiate();
        }
        let mut by_path = BTreeMap::new();
        if let Some(root) = &root {
            for node in descendants(root) {
                // The copy that the paths are from cannot have an `@` in a name.
                by_path.insert(root.get_path_to(&node).to_string().replace('@', "_"), node);
            }
        }
        Self {
            scene,
            nodes,
            plane: scene.plane(),
            root,
            by_path,
        }
    }

    pub(super) fn scene_of(&mut self, piece: &FurniturePiece, name: &str) -> Option<PieceScene> {
        let half = to_vector(piece.size).to_vector2() / 2.0;
        let mut packed = PackedScene::new_gd();
        let transform = match &piece.source {
            PieceSource::Tiles(tiles) => {
                let mut root = Node2D::new_alloc();
                root.set_name(name);
                root.set_y_sort_enabled(true);
                // Only the footprint is kept out of the player's way, so only that may collide.
                let footprint = Rect::of_size(piece.size);
                let (own, beyond): (Vec<_>, Vec<_>) = tiles
                    .iter()
                    .partition(|(cell, _)| footprint.contains(*cell));
                for (title, tiles) in [("Tiles", own), ("Overhang", beyond)] {
                    let Some(mut layer) = self.layer_with(&tiles, self.plane * half) else {
                        continue;
                    };
                    layer.set_name(title);
                    if !footprint.contains(tiles[0].0) {
                        layer.set_collision_enabled(false);
                    }
                    root.add_child(&layer);
                    layer.set_owner(&root);
                }
                packed.pack(&root);
                root.free();
                Transform2D::IDENTITY
            }
            PieceSource::Node(index, corner) => {
                let found = &self.nodes[*index];
                let node = self.by_path.remove(&found.path)?;
                make_root(&node);
                packed.pack(&node);
                let middle = self.plane * (to_vector(*corner).to_vector2() + half);
                found.transform.translated(-middle)
            }
        };
        let fit = PieceFit {
            transform,
            tile_size: self.scene.grid.get_tile_size().to_vector2(),
        };
        packed
            .can_instantiate()
            .then_some(PieceScene { scene: packed, fit })
    }

    /// A layer that is like the example's, for a parent that stands at `middle`. `None` without tiles.
    fn layer_with(&self, tiles: &[(Cell, LayerTile)], middle: Vector2) -> Option<Gd<TileMapLayer>> {
        let &(_, (index, _)) = tiles.first()?;
        let source = &self.scene.layers[index];
        let mut layer = TileMapLayer::new_alloc();
        for (property, value) in &source.properties {
            layer.set(property, value);
        }
        source.labels.put_on(&mut layer);
        layer.set_tile_set(&source.tiles.tile_set);
        layer.set_y_sort_enabled(source.is_y_sorted);
        // The map's own floor lies at 0, and has the navigation.
        layer.set_z_index(source.z_index.max(0));
        layer.set_navigation_enabled(false);
        for &(cell, (_, tile)) in tiles {
            layer
                .set_cell_ex(to_vector(self.scene.tile_grid.to_layer(cell)))
                .source_id(tile.source.into())
                .atlas_coords(atlas_coords(tile))
                .alternative_tile(tile.alternative.into())
                .done();
        }
        // A layer that is not y-sorted sorts by its origin. That is the piece's top, so a rug stays
        // under whoever walks on it.
        let tile_size = self.scene.grid.get_tile_size().to_vector2();
        layer.set_scale(tile_size / source.tiles.tile_set.get_tile_size().to_vector2());
        layer.set_position(source.offset * tile_size - middle);
        Some(layer)
    }
}

impl Drop for PieceCutter<'_> {
    fn drop(&mut self) {
        if let Some(root) = self.root.take() {
            root.free();
        }
    }
}

/// Makes a node the owner of all below it, so that it can be packed. Scenes inside it stay scenes.
fn make_root(node: &Gd<Node>) {
    let mut root = node.clone();
    if let Ok(mut item) = node.clone().try_cast::<CanvasItem>() {
        let z_index = total_z_index(&canvas_chain(item.clone()));
        item.set_z_index(z_index.max(0));
    }
    for mut part in descendants(node).into_iter().skip(1) {
        // What a script has added in its `_init` has no owner, and is added again.
        let Some(owner) = part.get_owner() else {
            continue;
        };
        if !node.is_ancestor_of(&owner) || owner.get_scene_file_path().is_empty() {
            part.set_owner(node);
        }
    }
    root.set_owner(Gd::null_arg());
}
