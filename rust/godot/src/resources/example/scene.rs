//! An example's scene as plain data: its layers, their tiles and the nodes that might be doors.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash};
use std::iter::successors;

use godot::classes::canvas_item::TextureFilter;
use godot::classes::{CanvasItem, ClassDb, TileMapLayer, TileSet};
use godot::init::is_main_thread;
use godot::prelude::*;
use mapgen_core::Result;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::{
    Art, ExampleLevel, LayerFacts, LayerTile, Painting, Purpose, Tile, TileGrid,
};

use super::nodes::{self, ExampleNode, purpose_in};
use crate::engine::{
    ChangeCounter, NodeLabels, instantiate_without_scripts, stored_properties, to_vector,
    transform_within,
};
use crate::resources::painted_layers::{AlignedTiles, layers_in, tiles_aligned_to, tiles_on};
use crate::resources::tile_facts::{LayerTiles, SceneTiles};
use crate::resources::{PropertyReader, TileSetReader, tile_grid_of};

pub(crate) struct ExampleScene {
    /// A hash of the scene's contents.
    pub key: u64,
    pub packed: Gd<PackedScene>,
    pub tile_grid: TileGrid,
    /// The layers that have tiles, in the order of drawing.
    pub layers: Vec<ExampleLayer>,
    /// The TileSet whose grid all layers are read on.
    pub grid: Gd<TileSet>,
    /// From the space of that grid to the scene's.
    pub grid_transform: Transform2D,
    pub nodes: Vec<ExampleNode>,
    /// The names of the layers that were left out, because their cells do not match that grid.
    pub skipped: Vec<String>,
    /// From the bottom of each cell up.
    painted: Vec<(Cell, LayerTile)>,
    tile_set_edits: ChangeCounter,
}

pub(crate) struct ExampleLayer {
    pub name: String,
    pub tiles: LayerTiles,
    /// How far it lies off the grid, in tiles. It is at most half of one.
    pub offset: Vector2,
    /// Whether its tiles have the coordinates that they had in the scene.
    pub is_in_place: bool,
    pub z_index: i32,
    pub is_y_sorted: bool,
    /// Its other properties that are not at their defaults.
    pub properties: Vec<(StringName, Variant)>,
    pub labels: NodeLabels,
    purpose: Purpose,
}

impl ExampleScene {
    pub(super) fn read(packed: &Gd<PackedScene>, key: u64, read: &PropertyReader) -> Result<Self> {
        let root = instantiate_without_scripts(packed).unwrap_or_else(Node::new_alloc);
        let example = Self::of_instance(packed, &root, key, read);
        root.free();
        example
    }

    pub(super) fn has_edited_tile_sets(&self) -> bool {
        self.tile_set_edits.count() > 0
    }

    /// From a plane where each cell is a unit square to the space of the grid.
    pub(super) fn plane(&self) -> Transform2D {
        let mut layer = TileMapLayer::new_alloc();
        layer.set_tile_set(&self.grid);
        let middle = |x, y| layer.map_to_local(to_vector(self.tile_grid.to_layer(Cell::new(x, y))));
        let right = middle(1, 0) - middle(0, 0);
        let down = middle(0, 1) - middle(0, 0);
        let origin = middle(0, 0) - (right + down) / 2.0;
        layer.free();
        Transform2D::from_cols(right, down, origin)
    }

    pub(super) fn tiles(&self) -> SceneTiles {
        let layers = self.layers.iter().map(|layer| layer.tiles.clone());
        SceneTiles::new(layers.collect())
    }

    /// The example in the form that the core learns from, still without the theme's marks.
    pub(super) fn level<'a>(
        &self,
        tiles: &'a SceneTiles,
        read: &PropertyReader,
    ) -> Result<ExampleLevel<'a>> {
        let art = Art::new(tiles);
        let Some(painting) = Painting::new(&self.painted) else {
            let demand = format!("it can be at most {} cells a side", Painting::MAX_SIDE);
            return Err(read.error("example", "too large", demand));
        };
        let painting = painting.with_solid(|tile| art.collides(&[tile]));
        let mut level = ExampleLevel::new(painting, art);
        for (index, layer) in self.layers.iter().enumerate() {
            let twin = self.layers[..index]
                .iter()
                .position(|other| other.tiles.tile_set == layer.tiles.tile_set);
            let terrains = match twin {
                Some(twin) => level.layers[twin].terrains.clone(),
                None => TileSetReader(layer.tiles.tile_set.clone()).terrain_sets()?,
            };
            level.layers.push(LayerFacts {
                purpose: layer.purpose,
                terrains,
            });
        }
        level.nodes = self.nodes.iter().map(|node| node.facts).collect();
        level.is_isometric = self.tile_grid != TileGrid::Square;
        Ok(level)
    }

    fn of_instance(
        packed: &Gd<PackedScene>,
        root: &Gd<Node>,
        key: u64,
        read: &PropertyReader,
    ) -> Result<Self> {
        let enabled = layers_in(root)
            .into_iter()
            .filter(|layer| layer.is_enabled());
        let painted: Vec<_> = enabled
            .map(|layer| (tiles_on(&layer), layer))
            .filter(|(tiles, _)| !tiles.is_empty())
            .collect();
        // The layer with the most kinds of tiles gives the grid, since it most likely has the
        // walls. A backdrop or a few props may lie on another grid.
        let richest = painted
            .iter()
            .rev()
            .max_by_key(|(tiles, _)| count_kinds(tiles));
        let Some((_, reference)) = richest else {
            let demand = "it needs a painted TileMapLayer. Paint a room, and save the scene";
            return Err(read.error("example", "a scene with no tiles", demand));
        };
        let grid = reference.get_tile_set().unwrap_or_default();
        let tile_grid = tile_grid_of(&grid)?;
        if matches!(tile_grid, TileGrid::Hexagon { .. }) {
            let demand = "it needs Square or Isometric tiles. Use brushes";
            return Err(read.error("example", "painted on hexagons", demand));
        }

        let mut example = Self {
            key,
            packed: packed.clone(),
            tile_grid,
            layers: Vec::new(),
            grid,
            grid_transform: transform_within(&reference.clone().upcast(), None),
            nodes: nodes::find(root, reference, tile_grid),
            skipped: Vec::new(),
            painted: Vec::new(),
            tile_set_edits: ChangeCounter::default(),
        };
        for (tiles, layer) in &painted {
            match tiles_aligned_to(tiles.clone(), layer, reference) {
                Some(aligned) => example.add_layer(layer, aligned, root),
                None => example.skipped.push(layer.get_name().to_string()),
            }
        }
        example.sort_stacks();
        if is_main_thread() {
            let tile_sets = example
                .layers
                .iter()
                .map(|layer| layer.tiles.tile_set.clone().upcast());
            example.tile_set_edits.watch(tile_sets);
        }
        Ok(example)
    }

    /// Sorts each cell's tiles by z-index, with hidden layers at the bottom, so that the last tile
    /// is the one that shows.
    fn sort_stacks(&mut self) {
        self.painted.sort_by_key(|&(_, (index, _))| {
            let layer = &self.layers[index];
            (layer.tiles.is_visible, layer.z_index)
        });
    }

    fn add_layer(&mut self, layer: &Gd<TileMapLayer>, aligned: AlignedTiles, root: &Gd<Node>) {
        let AlignedTiles {
            tiles,
            offset,
            is_in_place,
        } = aligned;
        for (coords, tile) in tiles {
            let cell = self.tile_grid.to_cell(coords);
            self.painted.push((cell, (self.layers.len(), tile)));
        }
        let chain = canvas_chain(layer.clone().upcast());
        let mut properties = own_properties(layer);
        properties.extend(inherited_properties(&chain));
        let is_visible = properties
            .iter()
            .all(|(name, value)| *name != "visible" || value.booleanize());
        let purpose = match purpose_in(&layer.clone().upcast(), root) {
            Purpose::Unknown if !is_visible => Purpose::Marker,
            purpose => purpose,
        };
        self.layers.push(ExampleLayer {
            name: layer.get_name().to_string(),
            tiles: LayerTiles::of(layer, is_visible),
            offset: offset / self.grid.get_tile_size().to_vector2(),
            is_in_place,
            z_index: total_z_index(&chain),
            is_y_sorted: layer.is_y_sort_enabled(),
            properties,
            labels: NodeLabels::of_layer(layer),
            purpose,
        });
    }
}

/// How many different tiles there are.
fn count_kinds(tiles: &[(Cell, Tile)]) -> usize {
    let kinds: BTreeSet<Tile> = tiles.iter().map(|&(_, tile)| tile).collect();
    kinds.len()
}

/// The item, and then each of the nodes above it that it inherits its look from.
pub(super) fn canvas_chain(item: Gd<CanvasItem>) -> Vec<Gd<CanvasItem>> {
    let parent_of = |item: &Gd<CanvasItem>| item.get_parent()?.try_cast().ok();
    successors(Some(item), parent_of).collect()
}

/// The z-index that the first item of a [`canvas_chain`] is drawn at.
pub(super) fn total_z_index(chain: &[Gd<CanvasItem>]) -> i32 {
    let mut z_index = 0;
    for item in chain {
        z_index += item.get_z_index();
        if !item.is_z_relative() {
            break;
        }
    }
    z_index
}

/// The layer's own properties that are not at their defaults, apart from its tiles.
fn own_properties(layer: &Gd<TileMapLayer>) -> Vec<(StringName, Variant)> {
    let mut names = stored_properties("TileMapLayer");
    names.retain(|name| !["tile_map_data", "tile_set"].contains(&name.as_str()));
    names.extend(["self_modulate", "light_mask", "visibility_layer"].map(String::from));

    let mut properties = Vec::new();
    for name in &names {
        let value = layer.get(name);
        let default = ClassDb::singleton().class_get_property_default_value("TileMapLayer", name);
        if value != default {
            properties.push((name.into(), value));
        }
    }
    properties
}

/// The properties that make a lone layer look as the first item of a [`canvas_chain`] does.
fn inherited_properties(chain: &[Gd<CanvasItem>]) -> [(StringName, Variant); 5] {
    let is_visible = chain.iter().all(|item| item.is_visible());
    let tint = chain
        .iter()
        .fold(Color::WHITE, |tint, item| tint * item.get_modulate());
    let filter = chain
        .iter()
        .map(|item| item.get_texture_filter())
        .find(|&filter| filter != TextureFilter::PARENT_NODE)
        .unwrap_or(TextureFilter::PARENT_NODE);
    let material = chain
        .iter()
        .find(|item| !item.get_use_parent_material())
        .and_then(|item| item.get_material());
    let properties = [
        ("visible", is_visible.to_variant()),
        ("modulate", tint.to_variant()),
        ("texture_filter", filter.to_variant()),
        ("use_parent_material", material.is_none().to_variant()),
        ("material", material.to_variant()),
    ];
    properties.map(|(name, value)| (name.into(), value))
}

/// Hashes the scene and the scenes inside it. This is the only way to notice a change, since
/// packing or saving a scene changes it in place and emits no signal.
pub(super) fn hash_contents(scene: &Gd<PackedScene>, hasher: &mut DefaultHasher) {
    let contents = scene.get("_bundled");
    (scene.instance_id(), contents.hash_u32()).hash(hasher);
    let bundle = contents.try_to::<VarDictionary>().ok();
    let values = bundle.and_then(|bundle| bundle.get("variants")?.try_to::<AnyArray>().ok());
    let Some(values) = values else {
        return;
    };
    for value in values.iter_shared() {
        if let Ok(inner) = value.try_to::<Gd<PackedScene>>() {
            hash_contents(&inner, hasher);
        }
    }
}
