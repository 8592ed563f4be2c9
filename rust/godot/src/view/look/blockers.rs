//! Makes the *blocker*: a hidden layer that fills the cells of walls and locked doors with
//! collision, where their own tiles leave gaps.

use std::collections::BTreeSet;

use godot::classes::tile_set::{TileOffsetAxis, TileShape};
use godot::classes::{PlaceholderTexture2D, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use mapgen_core::tiles::{Blocker, Collision, DoorTiles, Doors, LayerTile, Tile};

use crate::resources::{TileSetReader, grid_like};
use crate::view::ResolvedThemes;
use crate::view::layers::layer_spec::{ExtraLayer, LayerSpec};

const BLOCKER: Tile = Tile {
    source: 0,
    atlas: [0, 0],
    alternative: 0,
};

/// What a theme's walls are painted with.
pub(super) struct Walls {
    /// The tiles whose physics layers the blocker gets.
    pub tiles: Vec<LayerTile>,
    /// The tiles that need no blocker.
    pub solid_tiles: BTreeSet<LayerTile>,
    /// Whether a body could get into some of the wall cells.
    pub may_leak: bool,
    /// Whether anything else may need the blocker, such as a painted room.
    pub is_wanted_anyway: bool,
}

impl ResolvedThemes {
    /// Adds the blocker's layer as a child of `host`. `None` if neither walls nor locks need it.
    pub(super) fn blocker(
        &mut self,
        mut walls: Walls,
        doors: &Doors,
        host: &LayerSpec,
    ) -> Option<Blocker> {
        let mut locks_may_leak = true;
        for part in &doors.locked {
            let spec = &self.specs[part.layer];
            let DoorTiles::Brush(brush) = &part.tiles else {
                continue;
            };
            let tile_set = TileSetReader(spec.tile_set.clone());
            let is_solid = |&tile: &Tile| tile_set.collision(tile) >= Collision::Whole;
            if spec.may_collide() && brush.tiles().iter().all(is_solid) {
                walls
                    .solid_tiles
                    .extend(brush.tiles().into_iter().map(|tile| (part.layer, tile)));
                locks_may_leak = false;
            }
        }
        if !walls.may_leak && !locks_may_leak && !walls.is_wanted_anyway {
            return None;
        }
        let extra = ExtraLayer::named("WallCollision")
            .with("visible", false)
            .with("y_sort_enabled", false);
        let spec = host.child(&self.blocker_tile_set(&walls.tiles, &host.tile_set), extra);
        Some(Blocker {
            layer: self.index_of(spec),
            tile: BLOCKER,
            backs_walls: walls.may_leak,
            solid_tiles: walls.solid_tiles,
        })
    }

    /// One tile that fills a cell of `grid`, on each physics layer that the walls use, or else on
    /// the first.
    fn blocker_tile_set(&self, walls: &[LayerTile], grid: &Gd<TileSet>) -> Gd<TileSet> {
        let mut tile_set = grid_like(grid);
        let mut copied = BTreeSet::new();
        for &(layer, tile) in walls {
            let source = TileSetReader(self.specs[layer].tile_set.clone());
            for own in source.physics_layers_of(tile) {
                if copied.insert(source.0.get_physics_layer_collision_layer(own)) {
                    copy_physics_layer(&source.0, own, &mut tile_set);
                }
            }
        }
        if copied.is_empty() {
            tile_set.add_physics_layer();
        }
        add_solid_tile(&mut tile_set, grid);
        tile_set
    }
}

/// Gives `target` a physics layer like the one that `source` has at `index`.
fn copy_physics_layer(source: &Gd<TileSet>, index: i32, target: &mut Gd<TileSet>) {
    let bits = source.get_physics_layer_collision_layer(index);
    let mask = source.get_physics_layer_collision_mask(index);
    let material = source.get_physics_layer_physics_material(index);
    let added = target.get_physics_layers_count();
    target.add_physics_layer();
    target.set_physics_layer_collision_layer(added, bits);
    target.set_physics_layer_collision_mask(added, mask);
    target.set_physics_layer_physics_material(added, material.as_ref());
}

/// Adds an atlas with [`BLOCKER`], which fills a cell of `grid` on every physics layer.
fn add_solid_tile(tile_set: &mut Gd<TileSet>, grid: &Gd<TileSet>) {
    let mut texture = PlaceholderTexture2D::new_gd();
    texture.set_size(grid.get_tile_size().to_vector2());
    let mut atlas = TileSetAtlasSource::new_gd();
    atlas.set_use_texture_padding(false);
    atlas.set_texture_region_size(grid.get_tile_size());
    atlas.set_texture(&texture);
    atlas.create_tile(Vector2i::ZERO);
    tile_set.add_source(&atlas);
    if let Some(mut data) = atlas.get_tile_data(Vector2i::ZERO, 0) {
        for layer in 0..tile_set.get_physics_layers_count() {
            data.add_collision_polygon(layer);
            data.set_collision_polygon_points(layer, 0, &outline_of_cell(grid));
        }
    }
}

fn outline_of_cell(grid: &Gd<TileSet>) -> PackedVector2Array {
    let corners: &[[f32; 2]] = match grid.get_tile_shape() {
        TileShape::ISOMETRIC => &[[0.0, -0.5], [0.5, 0.0], [0.0, 0.5], [-0.5, 0.0]],
        TileShape::HEXAGON => &[
            [0.0, -0.5],
            [0.5, -0.25],
            [0.5, 0.25],
            [0.0, 0.5],
            [-0.5, 0.25],
            [-0.5, -0.25],
        ],
        _ => &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]],
    };
    let is_upright = grid.get_tile_offset_axis() == TileOffsetAxis::VERTICAL;
    let point = |&[x, y]: &[f32; 2]| {
        if is_upright {
            Vector2::new(y, x)
        } else {
            Vector2::new(x, y)
        }
    };
    corners
        .iter()
        .map(|corner| point(corner) * grid.get_tile_size().to_vector2())
        .collect()
}
