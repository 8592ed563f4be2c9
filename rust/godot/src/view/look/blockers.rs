//! Makes the *blocker*: a hidden layer that fills the cells of walls and locked doors with
//! collision, where their own tiles leave gaps.

use std::collections::BTreeSet;

use godot::classes::tile_set::{TileOffsetAxis, TileShape};
use godot::classes::{PlaceholderTexture2D, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use mapgen_core::tiles::{Blocker, Collision, DoorTiles, Doors, LayerTile, Tile};

use crate::resources::{PhysicsLayer, TileSetReader, grid_like};
use crate::view::ResolvedThemes;
use crate::view::layers::layer_spec::{ExtraLayer, LayerSpec};

pub(super) const BLOCKER: Tile = Tile {
    source: 0,
    atlas: [0, 0],
    alternative: 0,
};

/// Where a theme's walls get their collision from.
#[derive(Clone)]
pub(super) struct WallBodies {
    /// The tiles whose physics layers a blocker gets.
    pub tiles: Vec<LayerTile>,
    /// The layer that a blocker's layer is a child of.
    pub host: LayerSpec,
}

/// What a theme's walls are painted with.
pub(super) struct Walls {
    /// The tiles that need no blocker.
    pub solid_tiles: BTreeSet<LayerTile>,
    /// Whether a body could get into some of the wall cells.
    pub may_leak: bool,
    /// Whether anything else may need the blocker, such as a painted room.
    pub is_wanted_anyway: bool,
}

impl ResolvedThemes {
    /// Adds the blocker's layer. `None` if neither walls nor locks need it.
    pub(super) fn blocker(
        &mut self,
        mut walls: Walls,
        bodies: &WallBodies,
        doors: &Doors,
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
        let physics = self.physics_of(bodies);
        let outline = outline_of_cell(&bodies.host.tile_set);
        let spec = blocker_spec("WallCollision", &bodies.host, &physics, &[outline]);
        Some(Blocker {
            layer: self.index_of(spec),
            tile: BLOCKER,
            backs_walls: walls.may_leak,
            solid_tiles: walls.solid_tiles,
        })
    }

    /// Each physics layer that the walls use, or else the first.
    pub(super) fn physics_of(&self, walls: &WallBodies) -> Vec<PhysicsLayer> {
        let mut found: Vec<PhysicsLayer> = Vec::new();
        for &(layer, tile) in &walls.tiles {
            let source = TileSetReader(self.specs[layer].tile_set.clone());
            for physics in source.physics_of(tile) {
                if found.iter().all(|known| known.bits != physics.bits) {
                    found.push(physics);
                }
            }
        }
        if found.is_empty() {
            found.push(PhysicsLayer::FIRST);
        }
        found
    }
}

/// A hidden layer on the grid of `host`. Its atlas has a row of tiles, one for each outline.
pub(super) fn blocker_spec(
    name: &str,
    host: &LayerSpec,
    physics: &[PhysicsLayer],
    outlines: &[PackedVector2Array],
) -> LayerSpec {
    let mut tile_set = grid_like(&host.tile_set);
    for layer in physics {
        layer.add_to(&mut tile_set);
    }
    add_solid_tiles(&mut tile_set, outlines);
    let mut extra = ExtraLayer::named(name)
        .with("visible", false)
        .with("y_sort_enabled", false);
    extra.only_collides = true;
    host.child(&tile_set, extra)
}

/// Adds an atlas whose tiles collide on every physics layer.
fn add_solid_tiles(tile_set: &mut Gd<TileSet>, outlines: &[PackedVector2Array]) {
    let size = tile_set.get_tile_size();
    let mut texture = PlaceholderTexture2D::new_gd();
    texture.set_size(Vector2i::new(size.x * outlines.len() as i32, size.y).to_vector2());
    let mut atlas = TileSetAtlasSource::new_gd();
    atlas.set_use_texture_padding(false);
    atlas.set_texture_region_size(size);
    atlas.set_texture(&texture);
    tile_set.add_source(&atlas);
    for (column, outline) in (0..).zip(outlines) {
        let coords = Vector2i::new(column, 0);
        atlas.create_tile(coords);
        let Some(mut data) = atlas.get_tile_data(coords, 0) else {
            continue;
        };
        for layer in 0..tile_set.get_physics_layers_count() {
            data.add_collision_polygon(layer);
            data.set_collision_polygon_points(layer, 0, outline);
        }
    }
}

pub(super) fn outline_of_cell(grid: &Gd<TileSet>) -> PackedVector2Array {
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
