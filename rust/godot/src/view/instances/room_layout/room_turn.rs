//! Moves the nodes of a painted room to their cells' new places.
//!
//! Shapes and lines turn with the room. A *thing* is a node with pictures. It stays upright and in
//! one piece, with the shapes that fit its pictures, so that a statue still stands on its foot.

use godot::builtin::math::ApproxEq;
use godot::classes::{CanvasItem, Control, Path2D, TileMapLayer};
use godot::prelude::*;

use super::node_kinds::{
    describes_space, extent_of, is_circle, is_creature, is_folder, is_layer, pictures_of,
};
use crate::engine::{descendants, transform_within};

/// All positions and transforms are in the space of `grid`, as it lay in the scene.
pub(super) struct RoomTurn<'a> {
    pub root: &'a Gd<Node>,
    pub grid: &'a Gd<TileMapLayer>,
    /// Turns and mirrors a direction.
    pub turn: Transform2D,
    /// Where the middle of the cell with these coordinates comes to lie.
    pub new_middle: &'a dyn Fn(Vector2i) -> Vector2,
}

/// A node's transform before and after the turn.
#[derive(Clone, Copy)]
struct NodeMove {
    old: Transform2D,
    new: Transform2D,
}

/// What a node is a part of.
#[derive(Clone, Copy)]
enum Whole {
    Room,
    /// A thing, and the area within which a shape counts as its own.
    Thing(Rect2),
    Creature,
}

impl RoomTurn<'_> {
    pub(super) fn apply(&self) {
        let in_room = transform_within(&self.grid.clone().upcast(), Some(self.root));
        let old = in_room.affine_inverse();
        self.move_children(self.root, NodeMove { old, new: old }, Whole::Room);
    }

    fn move_children(&self, parent: &Gd<Node>, parent_move: NodeMove, whole: Whole) {
        // Nothing can be placed under a node that is scaled to nothing.
        if parent_move.new.determinant() == 0.0 {
            return;
        }
        for child in parent.get_children().iter_shared() {
            if child.is_class("Node2D") || child.is_class("Control") {
                self.move_node(&child, parent_move, whole);
            } else if is_folder(&child) {
                self.move_children(&child, parent_move, whole);
            }
        }
    }

    fn move_node(&self, node: &Gd<Node>, parent_move: NodeMove, mut whole: Whole) {
        let own = node.clone().cast::<CanvasItem>().get_transform();
        let old = parent_move.old * own;
        let mut new = old;
        if describes_space(node) && self.belongs_to_room(node, old, whole) {
            new = self.turn_space(node, old);
            whole = Whole::Room;
        } else if !matches!(whole, Whole::Room) {
            new = parent_move.new * own;
        } else if !is_folder(node) && !descendants(node).iter().any(is_layer) {
            new.origin = self.moved(old.origin);
            whole = self.whole_of(node, old);
        }
        if is_creature(node) {
            whole = Whole::Creature;
        }

        let wanted = parent_move.new.affine_inverse() * new;
        if !wanted.approx_eq(&own) {
            set_transform(node, own, wanted);
            self.keep_when_baked(node);
        }
        // A PathFollow2D places itself, and carries its children along.
        if !node.is_class("PathFollow2D") {
            self.move_children(node, NodeMove { old, new }, whole);
        }
    }

    /// Whether a node that describes space is the room's, and not a part of a thing.
    fn belongs_to_room(&self, node: &Gd<Node>, old: Transform2D, whole: Whole) -> bool {
        match whole {
            Whole::Room => true,
            Whole::Thing(area) => extent_of(node).is_some_and(|own| !area.encloses(old * own)),
            // A route that was drawn in the room, and not in the creature's own scene.
            Whole::Creature => {
                node.is_class("Path2D") && node.get_owner().as_ref() == Some(self.root)
            }
        }
    }

    /// What the children of one of the room's upright nodes are a part of.
    fn whole_of(&self, node: &Gd<Node>, old: Transform2D) -> Whole {
        let Some(pictures) = pictures_of(node) else {
            return Whole::Room;
        };
        let cell = self.grid.get_tile_set().unwrap_or_default().get_tile_size();
        let cell = cell.x.max(cell.y) as f32;
        let pictures = old * pictures;
        // A node that lies far from its pictures only groups them, unless it is a scene.
        let is_scene = !node.get_scene_file_path().is_empty();
        if is_scene || pictures.grow(2.0 * cell).contains_point(old.origin) {
            Whole::Thing(pictures.expand(old.origin).grow(cell / 2.0))
        } else {
            Whole::Room
        }
    }

    /// The new transform of a node that describes space.
    fn turn_space(&self, node: &Gd<Node>, old: Transform2D) -> Transform2D {
        let origin = self.moved(old.origin);
        let upright = Transform2D { origin, ..old };
        let turned = Transform2D {
            origin,
            ..self.turn * old
        };
        if is_circle(node) || turned.approx_eq(&upright) || old.determinant() == 0.0 {
            return upright;
        }
        // A turned path would turn whoever follows it.
        if let Ok(path) = node.clone().try_cast::<Path2D>() {
            transform_curve(path, upright.affine_inverse() * turned);
            self.keep_when_baked(node);
            return upright;
        }
        turned
    }

    fn moved(&self, position: Vector2) -> Vector2 {
        let coords = self.grid.local_to_map(position);
        let within = position - self.grid.map_to_local(coords);
        (self.new_middle)(coords) + self.turn * within
    }

    /// A scene stores a change inside an instance only if that instance is editable.
    fn keep_when_baked(&self, node: &Gd<Node>) {
        let owners = std::iter::successors(node.get_owner(), |owner| owner.get_owner());
        for instance in owners.take_while(|owner| owner != self.root) {
            self.root.clone().set_editable_instance(&instance, true);
        }
    }
}

/// Gives the path a curve of its own, since every copy of the room shares the scene's.
fn transform_curve(mut path: Gd<Path2D>, transform: Transform2D) {
    let Some(shared) = path.get_curve() else {
        return;
    };
    let mut curve = shared.duplicate_resource();
    for index in 0..shared.get_point_count() {
        curve.set_point_position(index, transform * shared.get_point_position(index));
        curve.set_point_in(index, transform.basis_xform(shared.get_point_in(index)));
        curve.set_point_out(index, transform.basis_xform(shared.get_point_out(index)));
    }
    path.set_curve(&curve);
}

/// A node that is only moved keeps its `rotation` and `scale` as they were written.
fn set_transform(node: &Gd<Node>, own: Transform2D, wanted: Transform2D) {
    let is_turned = !wanted.a.approx_eq(&own.a) || !wanted.b.approx_eq(&own.b);
    if let Ok(mut node) = node.clone().try_cast::<Node2D>() {
        if is_turned {
            node.set_transform(wanted);
        } else {
            node.set_position(wanted.origin);
        }
    } else if let Ok(mut control) = node.clone().try_cast::<Control>() {
        if is_turned {
            control.set_rotation(wanted.rotation());
            control.set_scale(wanted.scale());
        }
        let shift = wanted.origin - control.get_transform().origin;
        let position = control.get_position() + shift;
        control.set_position(position);
    }
}
