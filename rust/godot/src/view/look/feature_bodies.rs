//! Makes each feature that cannot be walked on stop the bodies that its zone's walls stop.
//!
//! The ready-made tiles are shared, so their physics layer cannot be changed. Where it is not the
//! walls', a hidden layer of blockers collides in their place.

use godot::classes::TileSet;
use godot::prelude::*;
use mapgen_core::Recipe;
use mapgen_core::recipe::{Feature, PLATFORM};
use mapgen_core::tiles::{Collision, Tile, TileGrid};

use super::blockers::{BLOCKER, WallBodies, blocker_spec, outline_of_cell};
use super::feature_art::FeatureArt;
use super::themes::ResolvedThemes;
use crate::resources::{PhysicsLayer, TileSetReader, has_ready_made_physics};
use crate::view::layers::layer_spec::LayerSpec;

/// How one feature's cells collide.
pub(super) struct FeatureBody {
    /// False if its tiles go on a layer without collision.
    pub keeps_own_collision: bool,
    pub blocker: Option<Tile>,
}

impl FeatureBody {
    const AS_PAINTED: Self = Self {
        keeps_own_collision: true,
        blocker: None,
    };
}

#[derive(Clone, PartialEq)]
pub(super) enum BlockerShape {
    WholeCell,
    /// In cells from the middle of its own.
    Outline(Vec<Vector2>),
    /// One-way, along the top of the cell.
    Platform,
}

/// In a side view, it is the first and only blocker of the features.
pub(super) const PLATFORM_BLOCKER: Tile = BLOCKER;
const PLATFORM_OUTLINE: [Vector2; 4] = [
    Vector2::new(-0.5, -0.5),
    Vector2::new(0.5, -0.5),
    Vector2::new(0.5, -0.25),
    Vector2::new(-0.5, -0.25),
];

impl ResolvedThemes {
    /// Returns a body for each feature, and adds the layers of their blockers.
    pub(super) fn add_feature_bodies(
        &mut self,
        recipe: &Recipe,
        arts: &[Option<FeatureArt>],
    ) -> Vec<FeatureBody> {
        let mut shapes = Vec::new();
        if self.is_side_view {
            blocker_for(BlockerShape::Platform, &mut shapes);
        }
        let mut bodies = Vec::new();
        for (feature, art) in recipe.map_features.iter().zip(arts) {
            bodies.push(match art {
                Some(art) if self.is_side_view => self.side_view_body_of(feature, art),
                Some(art) => self.body_of(feature, art, &mut shapes),
                None => FeatureBody::AS_PAINTED,
            });
        }
        if recipe.has_outdoors() {
            self.tiler.features.blocker = Some(blocker_for(BlockerShape::WholeCell, &mut shapes));
        }
        if !shapes.is_empty() {
            let layers = self.add_blocker_layers("FeatureCollision", &shapes);
            for (palette, layer) in self.tiler.palettes.iter_mut().zip(layers) {
                palette.feature_blocker_layer = layer;
            }
        }
        bodies
    }

    /// A platform must hold the player where the jumps were planned. Nothing else stops them, unless
    /// the game's own tile of something deadly does.
    fn side_view_body_of(&self, feature: &Feature, art: &FeatureArt) -> FeatureBody {
        let is_ready_made = has_ready_made_physics(&art.tile_set);
        if feature.name != PLATFORM {
            return FeatureBody {
                keeps_own_collision: !is_ready_made && !feature.walkable,
                blocker: None,
            };
        }
        let tiles = TileSetReader(art.tile_set.clone());
        let holds = |tile| tiles.is_whole_platform(tile) || tiles.scene(tile).is_some();
        if art.brush.tiles().into_iter().all(holds)
            && (!is_ready_made || self.suits_ready_made_tiles())
        {
            return FeatureBody::AS_PAINTED;
        }
        FeatureBody {
            keeps_own_collision: false,
            blocker: Some(PLATFORM_BLOCKER),
        }
    }

    fn body_of(
        &self,
        feature: &Feature,
        art: &FeatureArt,
        shapes: &mut Vec<BlockerShape>,
    ) -> FeatureBody {
        let tiles = TileSetReader(art.tile_set.clone());
        let own = art.brush.tiles();
        let Some(&colliding) = own.iter().find(|&&tile| tiles.outline(tile).is_some()) else {
            // A scene's body is the game's own business.
            let is_scene = own.iter().any(|&tile| tiles.scene(tile).is_some());
            if feature.walkable || is_scene {
                return FeatureBody::AS_PAINTED;
            }
            return FeatureBody {
                keeps_own_collision: true,
                blocker: Some(blocker_for(BlockerShape::WholeCell, shapes)),
            };
        };
        if !has_ready_made_physics(&art.tile_set) {
            return FeatureBody::AS_PAINTED;
        }
        if feature.walkable {
            return FeatureBody {
                keeps_own_collision: false,
                blocker: None,
            };
        }
        if self.suits_ready_made_tiles() {
            return FeatureBody::AS_PAINTED;
        }
        FeatureBody {
            keeps_own_collision: false,
            blocker: Some(blocker_for(partial_outline(&tiles, colliding), shapes)),
        }
    }

    /// Whether the ready-made tiles' own collision stops the bodies that all walls stop.
    fn suits_ready_made_tiles(&self) -> bool {
        // A square tile does not cover a hexagon.
        if matches!(self.tiler.tile_grid, TileGrid::Hexagon { .. }) {
            return false;
        }
        let suits = |walls: &WallBodies| {
            let physics = self.physics_of(walls);
            let is_first = |layer: &PhysicsLayer| layer.bits == PhysicsLayer::FIRST.bits;
            physics.iter().all(is_first)
                && host_collides(&walls.host) == host_collides(&self.over_floor)
        };
        self.wall_bodies.iter().all(suits)
    }

    /// Returns a layer of blockers for each palette. Those whose walls are alike share one.
    pub(super) fn add_blocker_layers(&mut self, name: &str, shapes: &[BlockerShape]) -> Vec<usize> {
        let mut added = Vec::new();
        for walls in self.wall_bodies.clone() {
            let physics = self.physics_of(&walls);
            let key = (walls.host.host, physics.clone());
            let layer = match added.iter().find(|(known, _)| *known == key) {
                Some(&(_, layer)) => layer,
                None => {
                    let on_grid = |shape| self.outline_on(&walls.host.tile_set, shape);
                    let outlines: Vec<_> = shapes.iter().map(on_grid).collect();
                    let spec = blocker_spec(name, &walls.host, &physics, &outlines);
                    if shapes.first() == Some(&BlockerShape::Platform) {
                        make_one_way(&spec.tile_set, PLATFORM_BLOCKER);
                    }
                    self.add_layer(spec)
                }
            };
            added.push((key, layer));
        }
        added.into_iter().map(|(_, layer)| layer).collect()
    }

    /// The shape in the pixels of a cell of `grid`.
    fn outline_on(&self, grid: &Gd<TileSet>, shape: &BlockerShape) -> PackedVector2Array {
        let points = match shape {
            BlockerShape::WholeCell => return outline_of_cell(grid),
            BlockerShape::Outline(points) => points.as_slice(),
            BlockerShape::Platform => &PLATFORM_OUTLINE,
        };
        let size = grid.get_tile_size().to_vector2();
        let in_pixels = |point: &Vector2| match self.tiler.tile_grid {
            TileGrid::Isometric { .. } => {
                Vector2::new(point.x - point.y, point.x + point.y) * size / 2.0
            }
            _ => *point * size,
        };
        points.iter().map(in_pixels).collect()
    }
}

fn partial_outline(tiles: &TileSetReader, tile: Tile) -> BlockerShape {
    match tiles.outline(tile) {
        Some(points) if tiles.collision(tile) != Collision::Whole => BlockerShape::Outline(points),
        _ => BlockerShape::WholeCell,
    }
}

fn make_one_way(tile_set: &Gd<TileSet>, tile: Tile) {
    let Some(mut data) = TileSetReader(tile_set.clone()).data(tile) else {
        return;
    };
    for layer in 0..tile_set.get_physics_layers_count() {
        data.set_collision_polygon_one_way(layer, 0, true);
    }
}

/// The blocker of this shape, which is added to `shapes` if it is new.
fn blocker_for(shape: BlockerShape, shapes: &mut Vec<BlockerShape>) -> Tile {
    let known = shapes.iter().position(|known| *known == shape);
    let column = known.unwrap_or(shapes.len());
    if known.is_none() {
        shapes.push(shape);
    }
    Tile {
        atlas: [column as u16, 0],
        ..BLOCKER
    }
}

/// A game may have turned collision off on its floor layer alone.
fn host_collides(spec: &LayerSpec) -> bool {
    let host = spec.host.get();
    host.is_some_and(|host| host.is_collision_enabled())
}
