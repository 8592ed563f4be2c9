//! Tells which nodes of a painted room describe its space, and how far shapes and pictures reach.

use godot::classes::{
    AnimatedSprite2D, CircleShape2D, CollisionShape2D, Control, LightOccluder2D, Path2D, Sprite2D,
};
use godot::prelude::*;

use crate::engine::{descendants, transform_within};

/// The classes that turn with the room.
const SPACE: [&str; 14] = [
    "CollisionShape2D",
    "CollisionPolygon2D",
    "Path2D",
    "Line2D",
    "Polygon2D",
    "MeshInstance2D",
    "LightOccluder2D",
    "NavigationRegion2D",
    "NavigationLink2D",
    "NavigationObstacle2D",
    "RayCast2D",
    "ShapeCast2D",
    "VisibleOnScreenNotifier2D",
    "Joint2D",
];
/// The classes that are art, but have no outline.
const EFFECTS: [&str; 3] = ["CPUParticles2D", "GPUParticles2D", "Light2D"];

pub(super) fn describes_space(node: &Gd<Node>) -> bool {
    SPACE.iter().any(|&class| node.is_class(class))
}

/// A circle is only moved. Turning it on oblong cells would make an ellipse, which physics lacks.
pub(super) fn is_circle(node: &Gd<Node>) -> bool {
    let Ok(holder) = node.clone().try_cast::<CollisionShape2D>() else {
        return false;
    };
    let shape = holder.get_shape();
    shape.is_some_and(|shape| shape.try_cast::<CircleShape2D>().is_ok())
}

pub(super) fn is_creature(node: &Gd<Node>) -> bool {
    node.is_class("CharacterBody2D") || node.is_class("RigidBody2D")
}

pub(super) fn is_layer(node: &Gd<Node>) -> bool {
    node.is_class("TileMapLayer") || node.is_class("TileMap")
}

/// Whether the node only groups others, and has no place of its own.
pub(super) fn is_folder(node: &Gd<Node>) -> bool {
    let is_plain = ["Node", "Node2D"].contains(&node.get_class().to_string().as_str());
    is_plain
        && node.get_child_count() > 0
        && node.get_script().is_none()
        && node.get_scene_file_path().is_empty()
}

/// The rectangle around the pictures of the node and of all below it, in its own space.
pub(super) fn pictures_of(node: &Gd<Node>) -> Option<Rect2> {
    let in_node = |part: Gd<Node>| {
        let picture = picture_of(&part)?;
        Some(transform_within(&part, Some(node)) * picture)
    };
    let pictures = descendants(node).into_iter().filter_map(in_node);
    pictures.reduce(Rect2::merge)
}

/// The rectangle around a node that describes space, in its own space. `None` if it is unknown.
pub(super) fn extent_of(node: &Gd<Node>) -> Option<Rect2> {
    if let Ok(holder) = node.clone().try_cast::<CollisionShape2D>() {
        return Some(holder.get_shape()?.get_rect());
    }
    if let Ok(rect) = node.get("rect").try_to::<Rect2>() {
        return Some(rect);
    }
    let points = points_of(node)?;
    let dot_at = |&point: &Vector2| Rect2::new(point, Vector2::ZERO);
    points.as_slice().iter().map(dot_at).reduce(Rect2::merge)
}

fn points_of(node: &Gd<Node>) -> Option<PackedVector2Array> {
    if let Ok(occluder) = node.clone().try_cast::<LightOccluder2D>() {
        return Some(occluder.get_occluder_polygon()?.get_polygon());
    }
    if let Ok(path) = node.clone().try_cast::<Path2D>() {
        return Some(path.get_curve()?.tessellate());
    }
    if let Ok(target) = node.get("target_position").try_to::<Vector2>() {
        return Some([Vector2::ZERO, target].into());
    }
    let mut properties = ["polygon", "points", "vertices"].into_iter();
    properties.find_map(|property| node.get(property).try_to().ok())
}

fn picture_of(node: &Gd<Node>) -> Option<Rect2> {
    if let Ok(sprite) = node.clone().try_cast::<Sprite2D>() {
        return Some(sprite.get_rect());
    }
    if let Ok(sprite) = node.clone().try_cast::<AnimatedSprite2D>() {
        return Some(frame_of(&sprite));
    }
    if let Ok(control) = node.clone().try_cast::<Control>() {
        return Some(Rect2::new(Vector2::ZERO, control.get_size()));
    }
    let is_effect = EFFECTS.iter().any(|&class| node.is_class(class));
    is_effect.then(Rect2::default)
}

fn frame_of(sprite: &Gd<AnimatedSprite2D>) -> Rect2 {
    let animation = sprite.get_animation();
    let mut size = Vector2::ZERO;
    if let Some(frames) = sprite.get_sprite_frames()
        && frames.has_animation(&animation)
        && let Some(texture) = frames.get_frame_texture(&animation, 0)
    {
        size = texture.get_size();
    }
    let mut corner = sprite.get_offset();
    if sprite.is_centered() {
        corner -= size / 2.0;
    }
    Rect2::new(corner, size)
}
