//! Finds the nodes of an example that may be furniture, and the cells that they stand on.

use std::hash::{DefaultHasher, Hash, Hasher};

use godot::classes::ClassDb;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::{FurnitureNode, Purpose};

use crate::engine::{
    collision_outline, descendants, instantiate_without_scripts, original_class,
    original_scene_name, transform_within,
};
use crate::resources::example::nodes::{is_hidden, look_hash, picture_of, purpose_in};
use crate::resources::example::scene::ExampleScene;
use crate::resources::words_of;

/// A plain node whose children spread over more cells only holds them together.
const LARGEST_GROUP: f32 = 4.5;
/// A larger picture is a backdrop, and a larger shape a wall or a trigger.
const LARGEST_PIECE: f32 = 12.0;
/// A thing may reach this far into a cell without standing on it.
const OVERHANG: f32 = 0.3;
/// These serve a whole level. Their children may still be furniture.
const HOLDERS: [&str; 3] = ["TileMapLayer", "TileMap", "NavigationRegion2D"];
/// These serve a whole level, and so do their children.
const OF_THE_LEVEL: [&str; 8] = [
    "Camera2D",
    "CanvasLayer",
    "CanvasModulate",
    "DirectionalLight2D",
    "Parallax2D",
    "Viewport",
    "CollisionShape2D",
    "CollisionPolygon2D",
];

pub(super) struct PieceNode {
    pub name: String,
    /// The path from the example's root.
    pub path: String,
    /// From the node's own space to that of the example's grid.
    pub transform: Transform2D,
}

struct NodeSurvey {
    root: Gd<Node>,
    to_grid: Transform2D,
    /// From the grid's space to one where each cell is a unit square.
    to_cells: Transform2D,
    found: Vec<(PieceNode, FurnitureNode)>,
}

/// In the order of the scene's tree.
pub(super) fn find(scene: &ExampleScene) -> Vec<(PieceNode, FurnitureNode)> {
    let Some(root) = instantiate_without_scripts(&scene.packed) else {
        return Vec::new();
    };
    let mut survey = NodeSurvey {
        root: root.clone(),
        to_grid: scene.grid_transform.affine_inverse(),
        to_cells: scene.plane().affine_inverse(),
        found: Vec::new(),
    };
    survey.visit_children(&root);
    root.free();
    survey.found
}

impl NodeSurvey {
    fn visit_children(&mut self, parent: &Gd<Node>) {
        for node in parent.get_children().iter_shared() {
            if is_any(&node, &OF_THE_LEVEL) || purpose_in(&node, &self.root) == Purpose::Door {
                continue;
            }
            let parts = descendants(&node);
            if self.is_holder(&node, &parts) {
                if !is_hidden(&node) {
                    self.visit_children(&node);
                }
            } else if !is_player(&node, &parts) {
                self.add(&node, &parts);
            }
        }
    }

    fn is_holder(&self, node: &Gd<Node>, parts: &[Gd<Node>]) -> bool {
        let class = original_class(node);
        if class == "Node" || parts.iter().any(|part| is_any(part, &HOLDERS)) {
            return true;
        }
        if class != "Node2D" || parts.len() == 1 || !original_scene_name(node).is_empty() {
            return false;
        }
        let is_at_origin = node.get("position") == Vector2::ZERO.to_variant();
        let spread = self.area_of(parts, |_| Some(Rect2::default()));
        is_at_origin || spread.is_some_and(|area| longest_side(area) > LARGEST_GROUP)
    }

    fn add(&mut self, node: &Gd<Node>, parts: &[Gd<Node>]) {
        let picture = self.area_of(parts, picture_of).filter(|_| !is_hidden(node));
        let is_placed =
            is_any(node, &["Node2D"]) || (picture.is_some() && is_any(node, &["Control"]));
        let body = self.area_of(parts, |part| {
            let is_of_body = is_any(&part.get_parent()?, &["StaticBody2D"]);
            collision_outline(part).filter(|_| is_of_body)
        });
        let shapes = self.area_of(parts, collision_outline);
        let is_too_large = picture
            .or(shapes)
            .is_some_and(|area| longest_side(area) > LARGEST_PIECE);
        let is_unseen_wall =
            picture.is_none() && body.is_some_and(|area| longest_side(area) > LARGEST_GROUP);
        if !is_placed || is_too_large || is_unseen_wall {
            return;
        }
        let transform = self.to_grid * transform_within(node, None);
        let origin = Rect2::new(self.to_cells * transform.origin, Vector2::ZERO);
        // What moves stands where its origin is, however large its frames are.
        let moves = is_any(node, &["CharacterBody2D", "RigidBody2D"]);
        let area = body.or(picture.filter(|_| !moves)).unwrap_or(origin);
        let mut hasher = DefaultHasher::new();
        let rect = cells_under(area);
        (
            look_hash(parts),
            original_class(node),
            original_scene_name(node),
            rect.size(),
        )
            .hash(&mut hasher);
        let piece = PieceNode {
            name: node.get_name().to_string(),
            path: self.root.get_path_to(node).to_string(),
            transform,
        };
        let facts = FurnitureNode {
            rect,
            is_solid: body.is_some(),
            is_seen: picture.is_some(),
            look_hash: hasher.finish(),
        };
        self.found.push((piece, facts));
    }

    /// What the parts cover, in cells.
    fn area_of(
        &self,
        parts: &[Gd<Node>],
        own_area: impl Fn(&Gd<Node>) -> Option<Rect2>,
    ) -> Option<Rect2> {
        let in_cells = |part: &Gd<Node>| {
            let to_cells = self.to_cells * self.to_grid * transform_within(part, None);
            Some(to_cells * own_area(part)?)
        };
        parts.iter().filter_map(in_cells).reduce(Rect2::merge)
    }
}

/// Whether the node is of one of these classes in the real scene.
fn is_any(node: &Gd<Node>, classes: &[&str]) -> bool {
    let own = original_class(node);
    classes
        .iter()
        .any(|&class| ClassDb::singleton().is_parent_class(&own, class))
}

/// A level often holds its player, and no room should get another.
fn is_player(node: &Gd<Node>, parts: &[Gd<Node>]) -> bool {
    let names = format!("{} {}", node.get_name(), original_scene_name(node));
    words_of(&names).iter().any(|word| word == "player")
        || parts.iter().any(|part| is_any(part, &["Camera2D"]))
}

fn longest_side(area: Rect2) -> f32 {
    area.size.x.max(area.size.y)
}

/// At least one cell.
fn cells_under(area: Rect2) -> Rect {
    const FARTHEST: f32 = 1e6;
    let ends = |from: f32, to: f32| {
        let mut first = (from + OVERHANG).floor();
        let mut last = (to - OVERHANG).ceil() - 1.0;
        if last < first {
            first = ((from + to) / 2.0).floor();
            last = first;
        }
        [first, last].map(|end| end.clamp(-FARTHEST, FARTHEST) as i32)
    };
    let [left, right] = ends(area.position.x, area.end().x);
    let [top, bottom] = ends(area.position.y, area.end().y);
    Rect::new(
        Cell::new(left, top),
        Cell::new(right - left + 1, bottom - top + 1),
    )
}
