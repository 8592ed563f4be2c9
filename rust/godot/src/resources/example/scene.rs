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
use mapgen_core::tiles::{Art, ExampleLevel, LayerFacts, Painting, Purpose, Tile, TileGrid};

use super::nodes::{self, ExampleNode, purpose_in};
use crate::engine::{
    ChangeCounter, instantiate_without_scripts, stored_properties, transform_within,
};
use crate::resources::painted_layers::{
    AlignedTiles, Stacks, layers_in, tiles_aligned_to, tiles_on,
};
use crate::resources::tile_facts::{LayerTiles, SceneTiles};
use crate::resources::{PropertyReader, TileSetReader, tile_grid_of};

pub(crate) struct ExampleScene {
    /// Changes when the scene does.
    pub key: u64,
    pub packed: Gd<PackedScene>,
    pub tile_grid: TileGrid,
    /// Those that have tiles, in the order of drawing.
    pub layers: Vec<ExampleLayer>,
    /// The TileSet whose grid the others are laid on.
    pub grid: Gd<TileSet>,
    /// From the space of that grid to the scene's.
    pub grid_transform: Transform2D,
    pub nodes: Vec<ExampleNode>,
    /// The names of the layers that lie on no such grid.
    pub skipped: Vec<String>,
    stacks: Stacks,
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

    pub(super) fn tiles(&self) -> SceneTiles {
        SceneTiles::new(
            self.layers
                .iter()
                .map(|layer| layer.tiles.clone())
                .collect(),
        )
    }

    /// What the core reads. It has no marks yet.
    pub(super) fn level<'a>(
        &self,
        tiles: &'a SceneTiles,
        read: &PropertyReader,
    ) -> Result<ExampleLevel<'a>> {
        let art = Art::new(tiles);
        let limit = format!("it can be at most {} cells a side", Painting::MAX_SIDE);
        let painting = Painting::new(&self.stacks, |tile| art.collides(&[tile]));
        let mut level = ExampleLevel::new(
            painting.ok_or_else(|| read.error("example", "too large", limit))?,
            art,
        );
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
        // A backdrop or a few props may lie differently. The walls have the most kinds of tiles.
        let kinds = |tiles: &[(Cell, Tile)]| {
            tiles
                .iter()
                .map(|(_, tile)| tile)
                .collect::<BTreeSet<_>>()
                .len()
        };
        let Some((_, reference)) = painted.iter().rev().max_by_key(|(tiles, _)| kinds(tiles))
        else {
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
            stacks: Stacks::new(),
            tile_set_edits: ChangeCounter::default(),
        };
        for (_, layer) in &painted {
            if example.add_layer(layer, reference, root).is_none() {
                example.skipped.push(layer.get_name().to_string());
            }
        }
        // What cannot be seen goes to the bottom, so that a stack's last tile is the one that shows.
        let order: Vec<_> = example
            .layers
            .iter()
            .map(|layer| (layer.tiles.is_visible, layer.z_index))
            .collect();
        example
            .stacks
            .values_mut()
            .for_each(|stack| stack.sort_by_key(|&(layer, _)| order[layer]));
        if is_main_thread() {
            let tile_sets: Vec<_> = example
                .layers
                .iter()
                .map(|layer| layer.tiles.tile_set.clone().upcast())
                .collect();
            example.tile_set_edits.watch(tile_sets);
        }
        Ok(example)
    }

    /// `None` if the layer's cells are not the reference's, moved or mirrored.
    fn add_layer(
        &mut self,
        layer: &Gd<TileMapLayer>,
        reference: &Gd<TileMapLayer>,
        root: &Gd<Node>,
    ) -> Option<()> {
        let AlignedTiles {
            tiles,
            offset,
            is_in_place,
        } = tiles_aligned_to(layer, reference)?;
        for (coords, tile) in tiles {
            self.stacks
                .entry(self.tile_grid.to_cell(coords))
                .or_default()
                .push((self.layers.len(), tile));
        }
        let (z_index, properties) = appearance(layer);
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
            z_index,
            is_y_sorted: layer.is_y_sort_enabled(),
            properties,
            purpose,
        });
        Some(())
    }
}

/// The layer's z-index and other properties, with what it inherits from the nodes above it.
fn appearance(layer: &Gd<TileMapLayer>) -> (i32, Vec<(StringName, Variant)>) {
    let parent = |item: &Gd<CanvasItem>| item.get_parent()?.try_cast().ok();
    let chain: Vec<Gd<CanvasItem>> = successors(Some(layer.clone().upcast()), parent).collect();
    let relative = chain
        .iter()
        .position(|item| !item.is_z_relative())
        .map_or(chain.len(), |last| last + 1);
    let z_index = chain[..relative]
        .iter()
        .map(|item| item.get_z_index())
        .sum();
    let mut filters = chain.iter().map(|item| item.get_texture_filter());
    let filter = filters.find(|&filter| filter != TextureFilter::PARENT_NODE);
    let material = chain
        .iter()
        .find(|item| !item.get_use_parent_material())
        .and_then(|item| item.get_material());
    let inherited = [
        (
            "visible",
            chain.iter().all(|item| item.is_visible()).to_variant(),
        ),
        (
            "modulate",
            chain
                .iter()
                .fold(Color::WHITE, |tint, item| tint * item.get_modulate())
                .to_variant(),
        ),
        (
            "texture_filter",
            filter.unwrap_or(TextureFilter::PARENT_NODE).to_variant(),
        ),
        ("use_parent_material", material.is_none().to_variant()),
        ("material", material.to_variant()),
    ];
    let mut names = stored_properties("TileMapLayer");
    names.retain(|name| !["tile_map_data", "tile_set"].contains(&name.as_str()));
    names.extend(["self_modulate", "light_mask", "visibility_layer"].map(String::from));
    let own = names.iter().map(|name| (name.as_str(), layer.get(name)));
    let differs = |(name, value): &(&str, Variant)| {
        *value != ClassDb::singleton().class_get_property_default_value("TileMapLayer", *name)
    };
    (
        z_index,
        own.filter(differs)
            .chain(inherited)
            .map(|(name, value)| (name.into(), value))
            .collect(),
    )
}

/// Packing or saving a scene changes it in place, and tells no one.
pub(super) fn hash_contents(scene: &Gd<PackedScene>, hasher: &mut DefaultHasher) {
    let contents = scene.get("_bundled");
    (scene.instance_id(), contents.hash_u32()).hash(hasher);
    let bundle = contents.try_to::<VarDictionary>().ok();
    let values = bundle.and_then(|bundle| bundle.get("variants")?.try_to::<AnyArray>().ok());
    for inner in values
        .iter()
        .flat_map(AnyArray::iter_shared)
        .filter_map(|value| value.try_to().ok())
    {
        hash_contents(&inner, hasher);
    }
}
