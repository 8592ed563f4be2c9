//! Reads a prefab that was painted in a scene: as text for the recipe, and as tiles for the view.

use std::collections::{BTreeMap, BTreeSet};

use godot::builtin::math::ApproxEq;
use godot::classes::{Engine, Marker2D, TileMapLayer, TileSet};
use godot::init::is_main_thread;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::map::CellState;
use mapgen_core::recipe::{MAX_PREFAB_SIDE, Marker, Prefab, Revision, Symbol, SymbolGrid};
use mapgen_core::tiles::{
    Art, Collision, ExampleLevel, LayerTile, Painting, RoomPlan, TileGrid, faces_without_collision,
    widen_entrances,
};
use mapgen_core::{Error, Result};

use super::painted_layers::{Stacks, layers_in, tiles_aligned_to};
use super::tile_facts::{LayerTiles, SceneTiles};
use super::{FeatureList, PropertyReader, TileSetReader, tile_grid_of};
use crate::engine::{Memo, descendants, instantiate, to_cell, transform_within};

const MOST_CELLS_AT_ONCE: usize = 32 * 32;
/// The rows above a room's floor that count as the face of its wall.
const TALLEST_WALL: i32 = 4;

/// A painted room as the text that the core works from, and the tiles behind each character.
#[derive(Clone)]
pub(crate) struct PaintedRoom {
    pub scene: Gd<PackedScene>,
    pub tile_grid: TileGrid,
    pub text: String,
    /// That of the text.
    pub size: Cell,
    pub markers: Vec<Marker>,
    /// The scene's cell that the text begins at.
    pub corner: Cell,
    pub tile_sets: Vec<Gd<TileSet>>,
    /// By their place in the text.
    pub cells: BTreeMap<Cell, PaintedCell>,
    /// How far each layer lies off the grid of the first, in its pixels.
    offsets: Vec<Vector2>,
    /// For a large room, the scene without its tiles, which is much quicker to instantiate.
    blank_scene: Option<Gd<PackedScene>>,
}

#[derive(Clone)]
pub(crate) struct PaintedCell {
    /// Floor or wall.
    pub state: CellState,
    pub part: RoomPart,
    /// Whether the collision of one of its tiles fills it.
    pub is_solid: bool,
    /// The name of the feature that one of its tiles belongs to, or empty.
    pub feature: String,
    /// Each with its index in [`layers_in`].
    pub tiles: Vec<LayerTile>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RoomPart {
    Floor,
    /// It is beside the floor, or a part of the face above it.
    InnerWall,
    OuterWall,
    /// It is beside a gap that was drawn for an entrance.
    DoorFrame,
}

/// What a room is read with, besides its scene.
pub(super) struct RoomReader<'a> {
    pub prefab_name: &'a str,
    pub features: &'a FeatureList,
    pub revision: Revision,
    /// Of the scene's contents.
    pub key: u64,
    pub faces: &'a Memo<BTreeSet<LayerTile>>,
}

impl RoomReader<'_> {
    /// The tiles that are wall without having collision.
    fn faces(&self, layers: &[Gd<TileMapLayer>], painting: Painting) -> BTreeSet<LayerTile> {
        if let Some(known) = self.faces.get(self.key).filter(|_| !is_main_thread()) {
            return known;
        }
        let tiles = SceneTiles::new(
            layers
                .iter()
                .map(|layer| LayerTiles::of(layer, layer.is_visible()))
                .collect(),
        );
        let faces = faces_without_collision(&ExampleLevel::new(painting, Art::new(&tiles)));
        if is_main_thread() {
            self.faces.set(self.key, faces.clone());
        }
        faces
    }
}

impl PaintedRoom {
    /// `inspect` sees the instance that the room is read from.
    pub(super) fn read(
        scene: Gd<PackedScene>,
        reader: &RoomReader,
        inspect: impl FnOnce(&Gd<Node>),
    ) -> Result<Self> {
        let root = scene
            .can_instantiate()
            .then(|| scene.instantiate())
            .flatten();
        let root = root.ok_or_else(|| Error::prefab(reader.prefab_name, "its scene is empty"))?;
        inspect(&root);
        let room = Self::of_instance(scene, &root, reader).map(|room| {
            let wants_blank = room.is_large() && !Engine::singleton().is_editor_hint();
            Self {
                blank_scene: wants_blank.then(|| without_tiles(&room.scene, &layers_in(&root))),
                ..room
            }
        });
        root.free();
        room
    }

    /// Whether painting it would take more than a frame's budget.
    pub(crate) fn is_large(&self) -> bool {
        self.cells.len() > MOST_CELLS_AT_ONCE
    }

    /// Its layers may or may not have their tiles.
    pub(crate) fn instantiate(&self) -> Option<Gd<Node>> {
        let Some(blank) = &self.blank_scene else {
            return instantiate(&self.scene);
        };
        let mut root = instantiate(blank)?;
        let path = self.scene.get_path();
        root.set_scene_file_path(
            if path.contains("::") {
                GString::new()
            } else {
                path
            }
            .to_string()
            .as_str(),
        );
        Some(root)
    }

    pub(super) fn feature_cells(&self) -> Vec<Marker> {
        let with_feature = self
            .cells
            .iter()
            .filter(|(_, cell)| !cell.feature.is_empty());
        with_feature
            .map(|(&cell, painted)| Marker {
                name: painted.feature.clone(),
                cell,
            })
            .collect()
    }

    /// Puts an instance's moved or mirrored layers on the grid of the first, which is how `cells` has their tiles.
    pub(crate) fn align_layers(&self, layers: &[Gd<TileMapLayer>]) {
        let in_room = |node: Gd<Node>| transform_within(&node, None);
        let size_of = |layer: &Gd<TileMapLayer>| {
            layer
                .get_tile_set()
                .unwrap_or_default()
                .get_tile_size()
                .to_vector2()
        };
        for (layer, &offset) in layers.iter().zip(&self.offsets).skip(1) {
            let grid = in_room(layers[0].clone().upcast()).translated_local(offset);
            let wanted = grid.scaled_local(size_of(&layers[0]) / size_of(layer));
            let shift = in_room(layer.clone().upcast()).affine_inverse() * wanted;
            if !shift.approx_eq(&Transform2D::IDENTITY) {
                layer.clone().set_transform(layer.get_transform() * shift);
                for mut child in layer
                    .get_children()
                    .iter_shared()
                    .filter_map(|child| child.try_cast::<Node2D>().ok())
                {
                    let own = child.get_transform();
                    child.set_transform(shift.affine_inverse() * own);
                }
            }
        }
    }

    fn of_instance(scene: Gd<PackedScene>, root: &Gd<Node>, reader: &RoomReader) -> Result<Self> {
        let refuse = |problem: String| Error::prefab(reader.prefab_name, problem);
        let layers = layers_in(root);
        let first = layers
            .first()
            .ok_or_else(|| refuse("its scene has no TileMapLayer with a TileSet".into()))?;
        let tile_grid = tile_grid_of(&first.get_tile_set().unwrap_or_default())?;
        let mut stacks = Stacks::new();
        let mut offsets = Vec::new();
        for (index, layer) in layers.iter().enumerate() {
            let aligned = tiles_aligned_to(layer, first).ok_or_else(|| {
                let stray = layer.get_name();
                let first = first.get_name();
                refuse(format!(
                    "layer {stray} needs the tile shape, size and rotation of {first}"
                ))
            })?;
            offsets.push(aligned.offset);
            for (coords, tile) in aligned.tiles {
                stacks
                    .entry(tile_grid.to_cell(coords))
                    .or_default()
                    .push((index, tile));
            }
        }

        let to_grid = transform_within(&first.clone().upcast(), Some(root)).affine_inverse();
        let pins = descendants(root)
            .into_iter()
            .filter(|node| node.clone().try_cast::<Marker2D>().is_ok());
        let pins = pins.map(|node| {
            let position = to_grid * transform_within(&node, Some(root)).origin;
            let cell = tile_grid.to_cell(to_cell(first.local_to_map(position)));
            Marker {
                name: node.get_name().to_string(),
                cell,
            }
        });
        let (entrances, markers): (Vec<_>, Vec<_>) =
            pins.partition(|marker| marker.name.to_lowercase().starts_with("entrance"));

        let tiles: Vec<TileSetReader> = layers
            .iter()
            .map(|layer| TileSetReader(layer.get_tile_set().unwrap_or_default()))
            .collect();
        let too_large = || {
            refuse(format!(
                "a prefab can be at most {MAX_PREFAB_SIDE} cells a side"
            ))
        };
        let feature_tiles = feature_tiles(&tiles, reader.features);
        let feature_of =
            |&(layer, tile): &LayerTile| feature_tiles.get(&(layer, tile.untransformed()));
        // A pit collides, and is floor all the same.
        let collides = |(layer, tile): LayerTile| {
            tiles[layer].collision_area(tile).is_some() && feature_of(&(layer, tile)).is_none()
        };
        let painting_with = |faces: &BTreeSet<LayerTile>| {
            Painting::new(&stacks, |tile| {
                collides(tile) || faces.contains(&tile) && feature_of(&tile).is_none()
            })
            .ok_or_else(too_large)
        };
        let all_tiles: BTreeSet<LayerTile> = stacks.values().flatten().copied().collect();
        let solid_tiles: BTreeSet<LayerTile> = all_tiles
            .into_iter()
            .filter(|&(layer, tile)| tiles[layer].collision(tile) >= Collision::Whole)
            .collect();
        let room_of = |plan: &RoomPlan| {
            let bounds = Rect::around(plan.keys().copied());
            let bounds = bounds
                .filter(|bounds| bounds.width().max(bounds.height()) <= MAX_PREFAB_SIDE)
                .ok_or_else(too_large)?;
            let mut room = Self::of_plan(scene.clone(), tile_grid, plan, &stacks, bounds, &markers);
            for cell in room.cells.values_mut() {
                cell.is_solid = cell.tiles.iter().any(|tile| solid_tiles.contains(tile));
                if cell.state == CellState::Floor {
                    cell.feature = cell
                        .tiles
                        .iter()
                        .rev()
                        .find_map(feature_of)
                        .cloned()
                        .unwrap_or_default();
                }
            }
            let tile_sets = tiles.iter().map(|tiles| tiles.0.clone()).collect();
            Ok(Self {
                offsets: offsets.clone(),
                tile_sets,
                ..room
            })
        };
        let valid_room = |plan: &RoomPlan| room_of(plan).ok().filter(Self::is_valid);

        // Saves hold a room's text, so whatever the plain reading accepts must keep it.
        let plan_of = |painting: &Painting| {
            let plain = plain_plan(painting.plain_room(), &entrances).map_err(refuse);
            if plain.as_ref().is_ok_and(|plan| valid_room(plan).is_some()) {
                return plain;
            }
            match painting.enclosed_room(
                &entrances
                    .iter()
                    .map(|entrance| entrance.cell)
                    .collect::<Vec<_>>(),
            ) {
                Ok(plan) => Ok(plan),
                Err(Some(index)) if plain.is_ok() => Err(refuse(format!(
                    "marker {} needs floor behind it and a straight way out. Put it in the outer wall, away from the corners",
                    entrances[index].name
                ))),
                Err(_) => plain,
            }
        };
        let by_collision = painting_with(&BTreeSet::new())?;
        let mut plan = plan_of(&by_collision);
        if !reader.revision.reads_faces_and_drawn_doors() {
            return room_of(&plan?);
        }
        let faces = reader.faces(&layers, by_collision);
        if !faces.is_empty()
            && let Ok(with_faces) = plan_of(&painting_with(&faces)?)
            && valid_room(&with_faces).is_some_and(|room| room.has_markers_on_floor())
        {
            plan = Ok(with_faces);
        }
        let plan = plan?;
        let has_terrain = |(layer, tile): LayerTile| {
            tiles[layer]
                .data(tile)
                .is_some_and(|data| data.get_terrain_set() >= 0)
        };
        valid_room(&widen_entrances(&plan, has_terrain)).map_or_else(|| room_of(&plan), Ok)
    }

    /// `drawn` has the tiles as the owner painted them.
    fn of_plan(
        scene: Gd<PackedScene>,
        tile_grid: TileGrid,
        plan: &RoomPlan,
        drawn: &Stacks,
        bounds: Rect,
        markers: &[Marker],
    ) -> Self {
        let corner = bounds.min;
        let mut symbols = Grid::new(bounds.size(), Symbol::Outside);
        plan.iter()
            .for_each(|(&cell, (symbol, _))| symbols[cell - corner] = *symbol);
        let is_floor = |cell: Cell| symbols.get(cell - corner) == Some(Symbol::Floor);
        let is_drawn_gap = |cell: Cell| {
            symbols.get(cell - corner) == Some(Symbol::Entrance)
                && drawn.get(&cell) != Some(&plan[&cell].1)
        };
        let mut cells = BTreeMap::new();
        for (&cell, (_, tiles)) in plan.iter().filter(|(_, (_, tiles))| !tiles.is_empty()) {
            let part = if is_floor(cell) {
                RoomPart::Floor
            } else if !is_drawn_gap(cell) && cell.neighbors().into_iter().any(is_drawn_gap) {
                RoomPart::DoorFrame
            } else if (Rect {
                min: cell - Cell::splat(1),
                end: cell + Cell::new(2, TALLEST_WALL + 1),
            })
            .cells()
            .any(is_floor)
            {
                RoomPart::InnerWall
            } else {
                RoomPart::OuterWall
            };
            let state = if part == RoomPart::Floor {
                CellState::Floor
            } else {
                CellState::Wall
            };
            cells.insert(
                cell - corner,
                PaintedCell {
                    state,
                    part,
                    is_solid: false,
                    tiles: tiles.clone(),
                    feature: String::new(),
                },
            );
        }
        Self {
            scene,
            tile_grid,
            text: SymbolGrid(symbols).to_text(),
            markers: markers
                .iter()
                .map(|pin| Marker {
                    name: pin.name.clone(),
                    cell: pin.cell - corner,
                })
                .collect(),
            corner,
            cells,
            tile_sets: Vec::new(),
            offsets: Vec::new(),
            size: bounds.size(),
            blank_scene: None,
        }
    }

    fn has_markers_on_floor(&self) -> bool {
        self.markers.iter().all(|marker| {
            self.cells
                .get(&marker.cell)
                .is_some_and(|cell| cell.part == RoomPart::Floor)
        })
    }

    fn is_valid(&self) -> bool {
        Prefab {
            cells: self.text.clone(),
            ..Prefab::default()
        }
        .has_valid_cells()
    }
}

/// Checks the reading in which every tile without collision is floor. An error is what is wrong with it.
fn plain_plan(mut plan: RoomPlan, entrances: &[Marker]) -> std::result::Result<RoomPlan, String> {
    let bounds = Rect::around(plan.keys().copied()).ok_or("its scene has no tiles")?;
    if plan.values().all(|(symbol, _)| *symbol != Symbol::Wall)
        && entrances
            .iter()
            .any(|entrance| plan.contains_key(&entrance.cell))
    {
        return Err(
            "no tile has a collision polygon, so there is no wall for its entrances".into(),
        );
    }
    if let Some(stray) = entrances
        .iter()
        .find(|entrance| !bounds.grown(1).contains(entrance.cell))
    {
        return Err(format!(
            "marker {} lies outside the room. Put it in the outer wall",
            stray.name
        ));
    }
    for entrance in entrances {
        plan.entry(entrance.cell)
            .or_insert((Symbol::Entrance, Vec::new()))
            .0 = Symbol::Entrance;
    }
    Ok(plan)
}

/// The name of the feature that each tile of a feature's brush stands for. Of two, it is the first.
pub(super) fn feature_tiles(
    layers: &[TileSetReader],
    features: &FeatureList,
) -> BTreeMap<LayerTile, String> {
    let mut names = BTreeMap::new();
    for entry in features.entries.iter().rev() {
        let feature = entry.resource.bind();
        let has_its_tiles = |(_, tiles): &(usize, &TileSetReader)| {
            feature.tile_set.as_ref().is_none_or(|own| *own == tiles.0)
        };
        for ((layer, tiles), brush) in layers
            .iter()
            .enumerate()
            .filter(has_its_tiles)
            .zip(feature.brush.iter().cycle())
        {
            let brush = brush.bind();
            let read = PropertyReader::default();
            let plain = brush
                .read(tiles, &read, "")
                .map(|spec| spec.tiles(tiles))
                .unwrap_or_default();
            let upright = brush
                .side_variants(tiles, &read, "")
                .ok()
                .flatten()
                .map(|it| it.tiles().to_vec());
            names.extend(
                plain
                    .into_iter()
                    .chain(upright.unwrap_or_default())
                    .map(|tile| ((layer, tile), entry.name.clone())),
            );
        }
    }
    names
}

/// A copy of the scene in which the data of these layers is empty.
fn without_tiles(scene: &Gd<PackedScene>, layers: &[Gd<TileMapLayer>]) -> Gd<PackedScene> {
    let data: Vec<Variant> = layers
        .iter()
        .map(|layer| layer.get_tile_map_data_as_array().to_variant())
        .collect();
    let mut bundle = scene.get("_bundled").to::<VarDictionary>();
    let mut blank = PackedScene::new_gd();
    let values = bundle.at("variants").to::<VarArray>();
    let emptied = |value: Variant| {
        if data.contains(&value) {
            PackedByteArray::new().to_variant()
        } else {
            value
        }
    };
    bundle.set(
        "variants",
        &values.iter_shared().map(emptied).collect::<VarArray>(),
    );
    blank.set("_bundled", &bundle.to_variant());
    blank
}
