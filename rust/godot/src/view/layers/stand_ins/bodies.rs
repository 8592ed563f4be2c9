//! The collision of a whole layer, as a few bodies that share their shapes.

use std::collections::BTreeMap;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{PhysicsServer2D, Shape2D, StaticBody2D, TileMapLayer, TileSet};
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::schedule::{BLOCK, Blocks, WIDE_QUADRANT};

use super::{Patches, SharedShapes};
use crate::engine::{NodeRef, to_vector, vacate_name};
use crate::view::layers::layer_spec::{EXTRA, discard};
use crate::view::layers::tile_access::{tile_at, used_cells};

/// The largest map then has about 4,000 patches, which fits in what the engine has to spare.
const CELLS_IN_PATCH: i32 = WIDE_QUADRANT * WIDE_QUADRANT;

pub(crate) struct StandInBodies {
    pub patches: Patches,
    /// For each patch, a body for each physics layer that it uses.
    bodies: BTreeMap<Cell, Vec<NodeRef<StaticBody2D>>>,
}

impl StandInBodies {
    /// Patches are as flat as the blocks that are painted, so that few slices touch each.
    pub(crate) fn of(layer: &Gd<TileMapLayer>, blocks: Blocks) -> Self {
        let height = if blocks.height == BLOCK {
            WIDE_QUADRANT
        } else {
            blocks.height
        };
        let mut patches = Patches::of_size(Cell::new(CELLS_IN_PATCH / height, height));
        for coords in used_cells(layer) {
            patches.touch(coords);
        }
        Self {
            patches,
            bodies: BTreeMap::new(),
        }
    }

    /// Makes new bodies for the patches that have changed. The caller passes them to [`Self::add`].
    pub(crate) fn rebuild(
        &mut self,
        layer: &Gd<TileMapLayer>,
        shapes: &SharedShapes,
    ) -> Vec<NodeRef<StaticBody2D>> {
        let mut made = Vec::new();
        let Some(tile_set) = layer.get_tile_set() else {
            return made;
        };
        for patch in self.patches.take_changed() {
            discard_all(self.bodies.remove(&patch).unwrap_or_default());
            let mut bodies = Vec::new();
            for (physics_layer, mut body) in
                bodies_for(layer, &tile_set, self.patches.area(patch), shapes)
            {
                body.set_name(&format!(
                    "Collision_{}_{}_{physics_layer}",
                    patch.x, patch.y
                ));
                bodies.push(NodeRef::to(&body));
            }
            made.extend(&bodies);
            self.bodies.insert(patch, bodies);
        }
        made
    }

    /// The game's code may run in here.
    pub(crate) fn add(body: NodeRef<StaticBody2D>, layer: NodeRef<TileMapLayer>) {
        let Some(mut body) = body.get() else { return };
        let Some(mut layer) = layer.get() else {
            body.queue_free();
            return;
        };
        // What runs into the body is told that it has hit the layer, as with the layer's bodies.
        let layer_id = layer.instance_id().to_i64() as u64;
        PhysicsServer2D::singleton().body_attach_object_instance_id(body.get_rid(), layer_id);
        vacate_name(&layer, &body);
        layer
            .add_child_ex(&body)
            .internal(InternalMode::BACK)
            .done();
    }

    pub(crate) fn remove(self) {
        discard_all(self.bodies.into_values().flatten());
    }
}

fn discard_all(bodies: impl IntoIterator<Item = NodeRef<StaticBody2D>>) {
    for body in bodies.into_iter().filter_map(NodeRef::get) {
        discard(body.upcast());
    }
}

/// The bodies for the tiles in `area`, by physics layer.
fn bodies_for(
    layer: &Gd<TileMapLayer>,
    tile_set: &Gd<TileSet>,
    area: Rect,
    shapes: &SharedShapes,
) -> BTreeMap<i32, Gd<StaticBody2D>> {
    let mut bodies = BTreeMap::new();
    let mut filled = BTreeMap::<i32, Vec<Cell>>::new();
    let middle_of = |coords| layer.map_to_local(to_vector(coords));
    for coords in area.cells() {
        let Some(tile) = tile_at(layer, coords) else {
            continue;
        };
        for part in shapes.of_tile(layer, tile_set, coords, tile).iter() {
            let body = bodies
                .entry(part.physics_layer)
                .or_insert_with(|| new_body(tile_set, part.physics_layer));
            match &part.shape {
                Some(shape) => add_shape(body, shape, middle_of(coords), part.one_way_margin),
                None => filled.entry(part.physics_layer).or_default().push(coords),
            }
        }
    }
    for (physics_layer, body) in &mut bodies {
        for rect in rectangles_of(&filled.remove(physics_layer).unwrap_or_default()) {
            let shape = shapes.rectangle(to_vector(rect.size()) * tile_set.get_tile_size());
            let middle = (middle_of(rect.min) + middle_of(rect.end - Cell::splat(1))) / 2.0;
            add_shape(body, &shape, middle, None);
        }
    }
    bodies
}

/// Joins cells, which are in reading order, into runs, and equal runs of neighbouring rows into
/// rectangles.
fn rectangles_of(cells: &[Cell]) -> Vec<Rect> {
    let mut rectangles: Vec<Rect> = Vec::new();
    // The index of the latest rectangle that spans these columns.
    let mut latest = BTreeMap::<(i32, i32), usize>::new();
    for run in cells.chunk_by(|&left, &right| right == left + Cell::new(1, 0)) {
        let run = Rect::new(run[0], Cell::new(run.len() as i32, 1));
        let columns = (run.min.x, run.end.x);
        match latest.get(&columns) {
            Some(&index) if rectangles[index].end.y == run.min.y => rectangles[index].end.y += 1,
            _ => {
                latest.insert(columns, rectangles.len());
                rectangles.push(run);
            }
        }
    }
    rectangles
}

fn new_body(tile_set: &Gd<TileSet>, physics_layer: i32) -> Gd<StaticBody2D> {
    let material = tile_set.get_physics_layer_physics_material(physics_layer);
    let mut body = StaticBody2D::new_alloc();
    body.set_meta(EXTRA, &true.to_variant());
    body.set_collision_layer(tile_set.get_physics_layer_collision_layer(physics_layer));
    body.set_collision_mask(tile_set.get_physics_layer_collision_mask(physics_layer));
    body.set_collision_priority(tile_set.get_physics_layer_collision_priority(physics_layer));
    body.set_physics_material_override(material.as_ref());
    // A layer's own bodies collide whatever its process mode.
    body.set_process_mode(ProcessMode::ALWAYS);
    body
}

fn add_shape(
    body: &mut Gd<StaticBody2D>,
    shape: &Gd<Shape2D>,
    position: Vector2,
    one_way_margin: Option<f32>,
) {
    let this = body.clone();
    let owner = body.create_shape_owner(&this);
    body.shape_owner_set_transform(owner, Transform2D::IDENTITY.translated(position));
    body.shape_owner_add_shape(owner, shape);
    if let Some(margin) = one_way_margin {
        body.shape_owner_set_one_way_collision(owner, true);
        body.shape_owner_set_one_way_collision_margin(owner, margin);
    }
}
