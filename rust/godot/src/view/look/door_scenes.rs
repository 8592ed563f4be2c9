//! Turns an example's door into scene tiles, one for each width of doorway. That is needed if the
//! door is a node, or covers several cells.

use godot::classes::{TileMapLayer, TileSet, TileSetScenesCollectionSource};
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::{
    Door, DoorLook, LayerTile, Tile, TileGrid, WIDEST_DOORWAY, WallDirection,
};

use crate::engine::{instantiate_without_scripts, pack_without_scripts, to_tile, to_vector};
use crate::resources::{ExampleScene, grid_like};
use crate::view::layers::tile_writer::put_tile;

/// A door's picture, and what it covers on the example's grid.
struct Drawing {
    node: Gd<Node2D>,
    area: Rect2,
}

/// The door for walls of one direction. Also returns whether it must be turned, because the example
/// has one only for the other direction.
pub(super) fn door_for(look: &DoorLook, direction: WallDirection) -> Option<(&Door, bool)> {
    let (own, other) = match direction {
        WallDirection::LeftToRight => (&look.front, &look.side),
        WallDirection::TopToBottom => (&look.side, &look.front),
    };
    match (own, other) {
        (Some(door), _) => Some((door, false)),
        (None, Some(door)) => Some((door, true)),
        (None, None) => None,
    }
}

/// The tile of [`tile_set`] for each width of a doorway.
pub(super) fn tiles_for(direction: WallDirection) -> [Tile; WIDEST_DOORWAY] {
    std::array::from_fn(|index| to_tile(direction as i32, Vector2i::ZERO, index as i32 + 1))
}

/// A scene collection for each direction of wall, in which a scene's id is its doorway's width.
pub(super) fn tile_set(scene: &ExampleScene, look: &DoorLook) -> Gd<TileSet> {
    let mut tile_set = grid_like(&scene.grid);
    for direction in [WallDirection::LeftToRight, WallDirection::TopToBottom] {
        let Some((door, is_turned)) = door_for(look, direction) else {
            continue;
        };
        let Some(drawing) = Drawing::of(scene, door) else {
            continue;
        };
        let mut source = TileSetScenesCollectionSource::new_gd();
        for width in 1..=WIDEST_DOORWAY as i32 {
            let packed =
                pack_without_scripts(drawing.fitted(scene, direction, is_turned, width).upcast());
            source
                .create_scene_tile_ex(&packed)
                .id_override(width)
                .done();
        }
        drawing.node.free();
        tile_set
            .add_source_ex(&source)
            .atlas_source_id_override(direction as i32)
            .done();
    }
    tile_set
}

impl Drawing {
    fn of(scene: &ExampleScene, door: &Door) -> Option<Self> {
        match door {
            Door::Tiles(tiles) => Some(Self::of_tiles(scene, tiles)),
            Door::Node(index) => Self::of_node(scene, *index),
        }
    }

    /// Takes one of the example's `nodes` out of a new instance of its scene.
    fn of_node(scene: &ExampleScene, index: usize) -> Option<Self> {
        let found = &scene.nodes[index];
        let root = instantiate_without_scripts(&scene.packed)?;
        let mut holder = Node2D::new_alloc();
        if let Some(mut node) = root.get_node_or_null(&found.path) {
            let own = node
                .get("transform")
                .try_to()
                .unwrap_or(Transform2D::IDENTITY);
            holder.set_transform(found.transform * own.affine_inverse());
            node.reparent_ex(&holder)
                .keep_global_transform(false)
                .done();
        }
        root.free();
        Some(Self {
            node: holder,
            area: found.area,
        })
    }

    fn of_tiles(scene: &ExampleScene, tiles: &[(Cell, LayerTile)]) -> Self {
        let mut holder = Node2D::new_alloc();
        let size = scene.grid.get_tile_size().to_vector2();
        let mut middles = Vec::new();
        for (index, source) in scene.layers.iter().enumerate() {
            let is_on_layer = |&&(_, (layer, _)): &&(Cell, LayerTile)| layer == index;
            let own_tiles: Vec<_> = tiles.iter().filter(is_on_layer).collect();
            if own_tiles.is_empty() {
                continue;
            }
            let mut layer = TileMapLayer::new_alloc();
            let scale = size / source.tiles.tile_set.get_tile_size().to_vector2();
            layer.set_name(&source.name);
            layer.set_tile_set(&source.tiles.tile_set);
            layer.set_scale(scale);
            layer.set_collision_enabled(false);
            layer.set_navigation_enabled(false);
            for &(cell, (_, tile)) in own_tiles {
                let coords = scene.tile_grid.to_layer(cell);
                put_tile(&mut layer, coords, tile);
                middles.push(layer.map_to_local(to_vector(coords)) * scale);
            }
            holder.add_child(&layer);
        }
        let area = middles
            .into_iter()
            .map(|middle| Rect2::new(middle - size / 2.0, size))
            .reduce(Rect2::merge);
        Self {
            node: holder,
            area: area.unwrap_or_default(),
        }
    }

    /// As many copies as fill a doorway of `width` cells, whose first cell has its middle at the
    /// origin.
    fn fitted(
        &self,
        scene: &ExampleScene,
        direction: WallDirection,
        is_turned: bool,
        width: i32,
    ) -> Gd<Node2D> {
        let cell = scene.grid.get_tile_size().to_vector2();
        let is_square = scene.tile_grid == TileGrid::Square;
        let turn = match (is_turned, is_square) {
            (false, _) => Transform2D::IDENTITY,
            (true, true) => Transform2D::from_cols(Vector2::DOWN, Vector2::RIGHT, Vector2::ZERO),
            (true, false) => Transform2D::FLIP_X,
        };
        let area = turn * self.area;
        let is_upright = direction == WallDirection::TopToBottom;
        // From one cell of the doorway to the next.
        let step = match (is_square, is_upright) {
            (true, false) => Vector2::new(cell.x, 0.0),
            (true, true) => Vector2::new(0.0, cell.y),
            (false, false) => cell / 2.0,
            (false, true) => Vector2::new(-cell.x, cell.y) / 2.0,
        };
        // Widths are in cells along the wall. Each copy is scaled to cover `span` of them.
        let drawn_width = if is_square && is_upright {
            area.size.y / cell.y
        } else {
            area.size.x / cell.x
        };
        let own_width = drawn_width.round().max(1.0);
        let copies = (width as f32 / own_width).round().max(1.0);
        let span = width as f32 / copies;
        let mut scale = Vector2::splat((span / own_width).min(1.0));
        if is_square && is_upright {
            scale.y = span / own_width;
        } else if is_square {
            scale.x = span / own_width;
        }
        // A door that is taller than its cell stands on it.
        let lift = if is_square && is_upright {
            0.0
        } else {
            (area.size.y * scale.y - cell.y).max(0.0) / 2.0
        };

        let mut root = Node2D::new_alloc();
        root.set_name("Door");
        for index in 0..copies as i32 {
            let middle = step * (span * (index as f32 + 0.5) - 0.5) + Vector2::UP * lift;
            let fit = Transform2D::IDENTITY
                .translated(-area.center())
                .scaled(scale)
                .translated(middle);
            let mut copy = self.node.duplicate_node();
            copy.set_name("Picture");
            copy.set_transform(fit * turn * self.node.get_transform());
            root.add_child_ex(&copy).force_readable_name(true).done();
        }
        root
    }
}

/// Whether the door is plain tiles in one cell, which need no scene.
pub(super) fn is_one_cell(tiles: &[(Cell, LayerTile)]) -> bool {
    Rect::around(tiles.iter().map(|&(cell, _)| cell)).is_some_and(|area| area.area() == 1)
}
