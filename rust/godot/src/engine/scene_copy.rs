//! A scene's look without its behaviour, for the preview and for examples. No script is even
//! constructed.

use godot::classes::{ClassDb, SceneState, Shape2D};
use godot::prelude::*;

use super::descendants;

/// The classes that a copy keeps, besides plain `Node` and all that is drawn in 3D. Any other node
/// gets a `Node2D` or a `Node3D` as a stand-in, which keeps only its transform and its children.
const VISUAL: [&str; 11] = [
    "GridMap",
    "Marker3D",
    "Sprite2D",
    "AnimatedSprite2D",
    "Polygon2D",
    "Line2D",
    "TileMapLayer",
    "TileMap",
    "ColorRect",
    "TextureRect",
    "Label",
];
/// Marks a stand-in for what is not on the map, such as a player's HUD.
const ELSEWHERE: &str = "_map_generator_elsewhere";
/// The metadata that holds the class that a stand-in replaces.
const CLASS: &str = "_map_generator_class";
/// The metadata that holds the file name of the scene that a node is an instance of.
const SCENE: &str = "_map_generator_scene";
/// The metadata that holds the bounds of a collision shape, and that which marks a disabled shape or
/// a body on no layer.
const OUTLINE: &str = "_map_generator_outline";
const INERT: &str = "_map_generator_inert";

/// The bounds of a copy's node, if it is a collision shape that is in use in the real scene.
pub(crate) fn collision_outline(node: &Gd<Node>) -> Option<Rect2> {
    if !node.has_meta(OUTLINE) || node.has_meta(INERT) || node.get_parent()?.has_meta(INERT) {
        return None;
    }
    node.get_meta(OUTLINE).try_to().ok()
}

/// The class that a node of a copy has in the real scene.
pub(crate) fn original_class(node: &Gd<Node>) -> String {
    if node.has_meta(CLASS) {
        node.get_meta(CLASS).to_string()
    } else {
        node.get_class().to_string()
    }
}

/// The file name of the scene that a node of a copy is an instance of. It is empty for other nodes.
pub(crate) fn original_scene_name(node: &Gd<Node>) -> String {
    if node.has_meta(SCENE) {
        node.get_meta(SCENE).to_string()
    } else {
        String::new()
    }
}

pub(crate) fn scene_without_scripts(scene: &Gd<PackedScene>) -> Gd<PackedScene> {
    let mut root = instantiate_without_scripts(scene).unwrap_or_else(Node::new_alloc);
    root.set_name("Preview");
    pack_without_scripts(root)
}

/// Packs what [`instantiate_without_scripts`] made, and frees it.
pub(crate) fn pack_without_scripts(root: Gd<Node>) -> Gd<PackedScene> {
    let mut packed = PackedScene::new_gd();
    for mut node in descendants(&root) {
        if node.has_meta(ELSEWHERE) {
            node.set("visible", &false.to_variant());
        }
        for note in [ELSEWHERE, CLASS, SCENE, OUTLINE, INERT] {
            node.remove_meta(note);
        }
        // A legacy TileMap makes its own layers.
        let is_legacy_layer = node.is_class("TileMapLayer")
            && node.get_parent().is_some_and(|map| map.is_class("TileMap"));
        if node != root && !is_legacy_layer {
            node.set_owner(&root);
        }
    }
    packed.pack(&root);
    root.free();
    packed
}

pub(crate) fn instantiate_without_scripts(scene: &Gd<PackedScene>) -> Option<Gd<Node>> {
    let state = scene
        .get_state()
        .filter(|state| state.get_node_count() > 0)?;
    let mut root = make_node(&state, 0)?;
    root.set_name(&GString::from(&state.get_node_name(0)));
    copy_properties(&state, 0, &mut root);
    for index in 1..state.get_node_count() {
        // If the node exists already, this entry changes a node of an inherited or instanced scene.
        let node =
            find_node(&root, state.get_node_path(index)).or_else(|| add_node(&state, index, &root));
        if let Some(mut node) = node {
            copy_properties(&state, index, &mut node);
        }
    }
    Some(root)
}

fn add_node(state: &Gd<SceneState>, index: i32, root: &Gd<Node>) -> Option<Gd<Node>> {
    let parent_path = state.get_node_path_ex(index).for_parent(true).done();
    let mut parent = find_node(root, parent_path)?;
    let mut node = make_node(state, index)?;
    node.set_name(&GString::from(&state.get_node_name(index)));
    parent.add_child(&node);
    let position = state.get_node_index(index);
    if (0..parent.get_child_count()).contains(&position) {
        parent.move_child(&node, position);
    }
    Some(node)
}

/// The copy's node at a path of the real scene. Names that the engine made up contain `@`, which
/// `set_name` has turned into `_`.
fn find_node(root: &Gd<Node>, path: NodePath) -> Option<Gd<Node>> {
    root.get_node_or_null(&path.to_string().replace('@', "_"))
}

fn make_node(state: &Gd<SceneState>, index: i32) -> Option<Gd<Node>> {
    if let Some(inner) = state.get_node_instance(index) {
        let mut node = instantiate_without_scripts(&inner)?;
        node.set_meta(SCENE, &inner.get_path().get_file().to_variant());
        return Some(node);
    }
    let class = state.get_node_type(index);
    let classes = ClassDb::singleton();
    if !classes.class_exists(&class) {
        return None;
    }
    let is_visual = VISUAL.iter().any(|&visual| class == visual)
        || classes.is_parent_class(&class, "VisualInstance3D");
    if class == "Node" || is_visual {
        return classes.instantiate(&class).try_to().ok();
    }
    if classes.is_parent_class(&class, "Node3D") {
        return classes.instantiate("Node3D").try_to().ok();
    }
    let mut node = Node2D::new_alloc().upcast::<Node>();
    node.set_meta(CLASS, &class.to_variant());
    if !classes.is_parent_class(&class, "Node2D") {
        node.set_meta(ELSEWHERE, &true.to_variant());
    }
    Some(node)
}

fn copy_properties(state: &Gd<SceneState>, index: i32, node: &mut Gd<Node>) {
    // The layers that are painted like an example's join their groups.
    if node.is_class("TileMapLayer") || node.is_class("TileMap") {
        for group in state.get_node_groups(index).as_slice() {
            node.add_to_group(&StringName::from(group));
        }
    }
    for property in 0..state.get_node_property_count(index) {
        let name = state.get_node_property_name(index, property);
        if name != "script" && name != "unique_name_in_owner" {
            let value = state.get_node_property_value(index, property);
            node.set(&name, &value);
            if node.has_meta(CLASS) {
                note_collision(node, &name.to_string(), &value);
            }
        }
    }
}

/// Keeps what a stand-in has no property for.
fn note_collision(node: &mut Gd<Node>, property: &str, value: &Variant) {
    let outline = match property {
        "shape" => value
            .try_to::<Gd<Shape2D>>()
            .ok()
            .map(|shape| shape.get_rect()),
        "polygon" => {
            let points = value.try_to::<PackedVector2Array>().unwrap_or_default();
            let corners = points.as_slice().iter();
            corners
                .map(|&point| Rect2::new(point, Vector2::ZERO))
                .reduce(Rect2::merge)
        }
        "disabled" | "collision_layer" => {
            if value.booleanize() == (property == "disabled") {
                node.set_meta(INERT, &true.to_variant());
            } else {
                node.remove_meta(INERT);
            }
            None
        }
        _ => None,
    };
    if let Some(outline) = outline {
        node.set_meta(OUTLINE, &outline.to_variant());
    }
}
