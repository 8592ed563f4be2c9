//! Finds the nodes of an example that might be doors: those that are small, stand still and can be
//! seen.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::iter::successors;

use godot::classes::{AnimatedSprite2D, CanvasItem, Control, Polygon2D, Sprite2D, TileMapLayer};
use godot::prelude::*;
use mapgen_core::tiles::{NodeFacts, Purpose, TileGrid};

use crate::engine::{descendants, original_class, original_scene_name, to_cell, transform_within};
use crate::resources::names::purpose_of;

/// The greatest width and height of a door, in cells.
const LARGEST_DOOR: f32 = 4.5;

pub(crate) struct ExampleNode {
    /// The path from the example's root.
    pub path: NodePath,
    /// From the node's own space to that of the example's grid.
    pub transform: Transform2D,
    /// What its pictures cover on that grid, in pixels.
    pub area: Rect2,
    pub(super) facts: NodeFacts,
}

/// `root` has no scripts. `grid` is the layer whose cells the example is read in.
pub(super) fn find(
    root: &Gd<Node>,
    grid: &Gd<TileMapLayer>,
    tile_grid: TileGrid,
) -> Vec<ExampleNode> {
    let to_grid = transform_within(&grid.clone().upcast(), None).affine_inverse();
    let cell_size = grid
        .get_tile_set()
        .unwrap_or_default()
        .get_tile_size()
        .to_vector2();
    let mut found = Vec::new();
    let mut unseen: Vec<Gd<Node>> = root.get_children().iter_shared().collect();
    while let Some(node) = unseen.pop() {
        if is_hidden(&node) || moves(&node) {
            continue;
        }
        let parts = descendants(&node);
        let area = parts
            .iter()
            .filter_map(|part| Some(to_grid * transform_within(part, None) * picture_of(part)?))
            .reduce(Rect2::merge);
        let Some(area) = area else { continue };
        let size_in_cells = area.size / cell_size;
        let is_too_large = size_in_cells.x.max(size_in_cells.y) > LARGEST_DOOR;
        let is_group = parts
            .iter()
            .any(|part| part.is_class("TileMapLayer") || moves(part))
            || is_too_large
            || is_folder(&node);
        if is_group {
            unseen.extend(node.get_children().iter_shared());
            continue;
        }
        // A door stands on its lowest cell.
        let foot = Vector2::new(
            area.center().x,
            area.center().y.max(area.end().y - cell_size.y / 2.0),
        );
        let facts = NodeFacts {
            cell: tile_grid.to_cell(to_cell(grid.local_to_map(foot))),
            purpose: purpose_in(&node, root),
            look_hash: look_hash(&parts),
        };
        // An area with nothing solid is a pickup or a trap, unless its name says otherwise.
        let is_pickup = original_class(&node) == "Area2D"
            && !parts
                .iter()
                .any(|part| original_class(part).ends_with("Body2D"));
        if facts.purpose == Purpose::Door || !is_pickup {
            found.push(ExampleNode {
                path: root.get_path_to(&node),
                transform: to_grid * transform_within(&node, None),
                area,
                facts,
            });
        }
    }
    found
}

/// What the node is for, going by its own name or that of its scene. The children of a door, or of
/// a group of doors, are doors too.
pub(super) fn purpose_in(node: &Gd<Node>, root: &Gd<Node>) -> Purpose {
    // The root is named for the whole level.
    if node == root {
        return Purpose::Unknown;
    }
    let mut ancestors =
        successors(node.get_parent(), |node| node.get_parent()).take_while(|node| node != root);
    match own_purpose(node) {
        Purpose::Unknown if ancestors.any(|above| own_purpose(&above) == Purpose::Door) => {
            Purpose::Door
        }
        purpose => purpose,
    }
}

fn own_purpose(node: &Gd<Node>) -> Purpose {
    match purpose_of(&node.get_name().to_string()) {
        Purpose::Unknown => purpose_of(&original_scene_name(node)),
        purpose => purpose,
    }
}

pub(super) fn is_hidden(node: &Gd<Node>) -> bool {
    node.clone()
        .try_cast::<CanvasItem>()
        .is_ok_and(|item| !item.is_visible())
}

fn moves(node: &Gd<Node>) -> bool {
    ["CharacterBody2D", "RigidBody2D", "CanvasLayer"].contains(&original_class(node).as_str())
}

/// Whether it is a plain node that only groups instances of scenes.
fn is_folder(node: &Gd<Node>) -> bool {
    let is_scene = |node: &Gd<Node>| !original_scene_name(node).is_empty();
    ["Node", "Node2D"].contains(&original_class(node).as_str())
        && !is_scene(node)
        && node
            .get_children()
            .iter_shared()
            .any(|child| is_scene(&child))
}

/// What the node itself draws, in its own space.
pub(super) fn picture_of(node: &Gd<Node>) -> Option<Rect2> {
    if is_hidden(node) || node.is_class("Label") {
        return None;
    }
    match_class! { node.clone(),
        sprite @ Sprite2D => sprite.get_texture().is_some().then(|| sprite.get_rect()),
        sprite @ AnimatedSprite2D => frame_of(&sprite),
        shape @ Polygon2D => bounds_of(&shape),
        control @ Control => Some(Rect2::new(Vector2::ZERO, control.get_size())),
        _ => None,
    }
}

fn bounds_of(shape: &Gd<Polygon2D>) -> Option<Rect2> {
    let offset = shape.get_offset();
    shape
        .get_polygon()
        .as_slice()
        .iter()
        .map(|&point| Rect2::new(point + offset, Vector2::ZERO))
        .reduce(Rect2::merge)
}

/// A hash of what the nodes draw, so that those that look alike can be found.
pub(super) fn look_hash(parts: &[Gd<Node>]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for part in parts.iter().filter(|part| picture_of(part).is_some()) {
        let properties = ["texture", "region_rect", "frame", "sprite_frames", "color"];
        properties
            .map(|name| part.get(name).hash_u32())
            .hash(&mut hasher);
    }
    hasher.finish()
}

fn frame_of(sprite: &Gd<AnimatedSprite2D>) -> Option<Rect2> {
    let animation = sprite.get_animation();
    let frames = sprite
        .get_sprite_frames()
        .filter(|frames| frames.has_animation(&animation))?;
    let size = frames
        .get_frame_texture(&animation, sprite.get_frame())?
        .get_size();
    let corner = if sprite.is_centered() {
        size / -2.0
    } else {
        Vector2::ZERO
    };
    Some(Rect2::new(corner + sprite.get_offset(), size))
}
