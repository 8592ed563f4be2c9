//! Tells the core how the tiles of a painted scene look and collide.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use godot::classes::image::Format;
use godot::classes::{Texture2D, TileData, TileMapLayer, TileSet};
use godot::init::is_main_thread;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::{Collision, LayerTile, Purpose, Tile, TileFacts, TilePicture, TileSets};

use super::TileSetReader;
use super::names::purpose_of;
use crate::engine::{count_in, to_cell};

#[derive(Clone)]
pub(crate) struct LayerTiles {
    pub tile_set: Gd<TileSet>,
    pub is_visible: bool,
    pub has_collision: bool,
}

impl LayerTiles {
    pub(super) fn of(layer: &Gd<TileMapLayer>, is_visible: bool) -> Self {
        Self {
            tile_set: layer.get_tile_set().unwrap_or_default(),
            is_visible,
            has_collision: layer.is_collision_enabled(),
        }
    }
}

/// An atlas's picture, at four bytes a pixel.
struct Pixels {
    size: Vector2i,
    bytes: PackedByteArray,
}

impl Pixels {
    fn of(texture: &Gd<Texture2D>) -> Option<Self> {
        let mut image = texture.get_image().filter(|image| !image.is_empty())?;
        if image.get_format() != Format::RGBA8 {
            // Convert a copy. Without a renderer, `get_image` gives the very image that the texture
            // was made from.
            image = image.duplicate_resource();
            image.decompress();
            if image.is_compressed() {
                return None;
            }
            image.convert(Format::RGBA8);
        }
        Some(Self {
            size: image.get_size(),
            bytes: image.get_data(),
        })
    }
}

pub(super) struct SceneTiles {
    layers: Vec<LayerTiles>,
    /// By the instance id of the texture.
    pixels: RefCell<HashMap<InstanceId, Option<Rc<Pixels>>>>,
}

impl SceneTiles {
    pub(super) fn new(layers: Vec<LayerTiles>) -> Self {
        Self {
            layers,
            pixels: RefCell::default(),
        }
    }

    fn reader(&self, layer: usize) -> TileSetReader {
        TileSetReader(self.layers[layer].tile_set.clone())
    }

    /// `None` where the engine has no pixels to give, as in a server's export.
    fn pixels_of(&self, tiles: &TileSetReader, tile: Tile) -> Option<Rc<Pixels>> {
        // Another thread would have to wait for the main one, which may be waiting for it.
        if !is_main_thread() {
            return None;
        }
        let mut texture = tiles.texture(tile)?;
        if texture.is_class("CanvasTexture") {
            texture = texture.get("diffuse_texture").try_to().ok()?;
        }
        self.pixels
            .borrow_mut()
            .entry(texture.instance_id())
            .or_insert_with(|| Pixels::of(&texture).map(Rc::new))
            .clone()
    }

    fn picture(
        &self,
        (layer, tile): LayerTile,
        data: &Gd<TileData>,
        polygons: &[Vec<Cell>],
    ) -> TilePicture {
        let tiles = self.reader(layer);
        let pixels = if self.layers[layer].is_visible {
            self.pixels_of(&tiles, tile)
        } else {
            None
        };
        let Some((pixels, region)) = pixels.zip(tiles.region(tile)) else {
            return TilePicture::of(tile, tiles.cell_shape(), |_| [0; 4], polygons);
        };
        let origin = to_cell(data.get_texture_origin());
        let flips_x = data.get_flip_h();
        let flips_y = data.get_flip_v();
        let is_transposed = data.get_transpose();
        let tint = data.get_modulate();
        let tint =
            [tint.r, tint.g, tint.b, tint.a].map(|factor| (factor.clamp(0.0, 1.0) * 255.0) as u16);
        let visible = region
            .intersect(Rect2i::new(Vector2i::ZERO, pixels.size))
            .unwrap_or_default();
        let bytes = pixels.bytes.as_slice();
        let color_at = |offset: Cell| {
            let Cell { x, y } = offset + origin;
            let x = if flips_x { -1 - x } else { x };
            let y = if flips_y { -1 - y } else { y };
            let from_middle = if is_transposed {
                Vector2i::new(y, x)
            } else {
                Vector2i::new(x, y)
            };
            let place = region.position + region.size / 2 + from_middle;
            if !visible.contains_point(place) {
                return [0; 4];
            }
            let first = 4 * (place.y as usize * pixels.size.x as usize + place.x as usize);
            std::array::from_fn(|channel| {
                (u16::from(bytes[first + channel]) * tint[channel] / 255) as u8
            })
        };
        TilePicture::of(tile, tiles.cell_shape(), color_at, polygons)
    }
}

impl TileSets for SceneTiles {
    fn facts(&self, (layer, tile): LayerTile) -> TileFacts {
        let tiles = self.reader(layer);
        let Some(data) = tiles.data(tile) else {
            return facts_of_scene_tile(&tiles, tile);
        };
        let mut polygons = Vec::new();
        let mut collision = Collision::None;
        let is_one_way = tiles.is_one_way(&data);
        if self.layers[layer].has_collision && !is_one_way {
            polygons = tiles.polygons_in_units(&data);
            collision = tiles.collision(tile);
        }
        let mut facts = TileFacts {
            picture: self.picture((layer, tile), &data, &polygons),
            collision,
            is_one_way,
            is_called_wall: tiles
                .terrain_name_of(&data)
                .is_some_and(|name| purpose_of(&name) == Purpose::Wall),
            data_hash: 0,
        };
        add_custom_data(&mut facts, &tiles.0, &data);
        facts
    }

    fn tiles_of(&self, layer: usize) -> Vec<Tile> {
        self.reader(layer).all_ids()
    }

    fn have_one_frame(&self, layer: usize, [first, second]: [Tile; 2]) -> bool {
        let tiles = self.reader(layer);
        let frame_of = |tile: Tile| {
            let size = tiles.region(tile)?.size;
            let origin = tiles.data(tile)?.get_texture_origin();
            Some((size, origin))
        };
        frame_of(first) == frame_of(second)
    }
}

fn facts_of_scene_tile(tiles: &TileSetReader, tile: Tile) -> TileFacts {
    let has_body = tiles
        .scene(tile.untransformed())
        .is_some_and(|scene| count_in(&scene, "StaticBody2D") > 0);
    // There is no telling how much of the cell a scene's body covers.
    let collision = if has_body {
        Collision::Partial
    } else {
        Collision::None
    };
    TileFacts {
        collision,
        data_hash: 1 + (u64::from(tile.source) << 16 | u64::from(tile.alternative)),
        ..TileFacts::default()
    }
}

/// Hashes the custom data that the tile has set. A flag with a name like "solid" makes it a wall.
fn add_custom_data(facts: &mut TileFacts, tile_set: &Gd<TileSet>, data: &Gd<TileData>) {
    for index in 0..tile_set.get_custom_data_layers_count() {
        let value = data.get_custom_data_by_layer_id(index);
        if !value.booleanize() {
            continue;
        }
        let mut hasher = DefaultHasher::new();
        (facts.data_hash, index, value.hash_u32()).hash(&mut hasher);
        facts.data_hash = hasher.finish();

        let name = tile_set.get_custom_data_layer_name(index).to_string();
        if value.get_type() == VariantType::BOOL && purpose_of(&name) == Purpose::Wall {
            facts.is_called_wall = true;
        }
    }
}
