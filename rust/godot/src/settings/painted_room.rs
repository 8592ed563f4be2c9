//! Reading a prefab that was painted in a scene.

use std::collections::BTreeMap;

use godot::classes::{Marker2D, TileMapLayer};
use godot::prelude::*;
use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::map::CellState;
use mapgen_core::recipe::{MAX_PREFAB_SIDE, Marker, Sketch, Symbol};
use mapgen_core::tiles::{Lattice, Tile};
use mapgen_core::{Error, Result};

use super::{Tiles, lattice_of};
use crate::engine::{descendants, to_cell, transform_within};

/// A painted room as the text that the core works from, and the tiles behind each character.
pub(crate) struct PaintedRoom {
    pub scene: Gd<PackedScene>,
    pub lattice: Lattice,
    pub text: String,
    pub markers: Vec<Marker>,
    /// The scene's cell that the text begins at.
    pub corner: Cell,
    /// By their place in the text.
    pub cells: BTreeMap<Cell, PaintedCell>,
}

pub(crate) struct PaintedCell {
    /// Floor or wall.
    pub state: CellState,
    /// Each with its index in [`PaintedRoom::layers_in`].
    pub tiles: Vec<(usize, Tile)>,
}

impl PaintedRoom {
    pub(crate) fn read(scene: Gd<PackedScene>, prefab_name: &str) -> Result<Self> {
        let root = scene.can_instantiate().then(|| scene.instantiate()).flatten();
        let root = root.ok_or_else(|| Error::prefab(prefab_name, "its scene is empty"))?;
        let room = Self::of_instance(scene, &root, prefab_name);
        root.free();
        room
    }

    /// The layers that hold the room's tiles. The first sets the grid.
    pub(crate) fn layers_in(root: &Gd<Node>) -> Vec<Gd<TileMapLayer>> {
        let layers = descendants(root).into_iter().filter_map(|node| node.try_cast::<TileMapLayer>().ok());
        layers.filter(|layer| layer.get_tile_set().is_some()).collect()
    }

    fn of_instance(scene: Gd<PackedScene>, root: &Gd<Node>, prefab_name: &str) -> Result<Self> {
        let refuse = |problem: String| Error::prefab(prefab_name, problem);
        let layers = Self::layers_in(root);
        let first =
            layers.first().ok_or_else(|| refuse("its scene has no TileMapLayer with a TileSet".into()))?;
        let grid = SceneGrid::of(first, root)?;
        let mut cells = BTreeMap::new();
        for (index, layer) in layers.iter().enumerate() {
            if SceneGrid::of(layer, root)? != grid {
                let (stray, first) = (layer.get_name(), first.get_name());
                return Err(refuse(format!(
                    "layer {stray} needs the tile shape, size and position of {first}"
                )));
            }
            read_tiles(layer, index, grid.lattice, &mut cells);
        }

        let pins = descendants(root).into_iter().filter(|node| node.clone().try_cast::<Marker2D>().is_ok());
        let pins = pins.map(|node| {
            let position = grid.transform.affine_inverse() * transform_within(&node, Some(root)).origin;
            let cell = grid.lattice.to_cell(to_cell(first.local_to_map(position)));
            Marker { name: node.get_name().to_string(), cell }
        });
        let (entrances, markers): (Vec<_>, Vec<_>) =
            pins.partition(|marker| marker.name.to_lowercase().starts_with("entrance"));

        let bounds = Rect::around(cells.keys().copied());
        let bounds = bounds.ok_or_else(|| refuse("its scene has no tiles".into()))?;
        if cells.values().all(|cell| cell.state != CellState::Wall)
            && entrances.iter().any(|entrance| cells.contains_key(&entrance.cell))
        {
            return Err(refuse(
                "no tile has a collision polygon, so there is no wall for its entrances".into(),
            ));
        }
        if let Some(stray) = entrances.iter().find(|entrance| !bounds.grown(1).contains(entrance.cell)) {
            return Err(refuse(format!(
                "marker {} lies outside the room. Put it in the outer wall",
                stray.name
            )));
        }
        let bounds = entrances.iter().map(|entrance| Rect::of_cell(entrance.cell)).fold(bounds, Rect::union);
        if bounds.width().max(bounds.height()) > MAX_PREFAB_SIDE {
            return Err(refuse(format!("a prefab can be at most {MAX_PREFAB_SIDE} cells a side")));
        }

        let corner = bounds.min;
        let cells: BTreeMap<_, _> =
            cells.into_iter().map(|(cell, painted)| (cell - corner, painted)).collect();
        let mut symbols = Grid::new(bounds.size(), Symbol::Outside);
        for (&cell, painted) in &cells {
            symbols[cell] = if painted.state == CellState::Wall { Symbol::Wall } else { Symbol::Floor };
        }
        entrances.iter().for_each(|entrance| symbols[entrance.cell - corner] = Symbol::Entrance);
        let markers = markers.into_iter().map(|pin| Marker { cell: pin.cell - corner, ..pin }).collect();
        Ok(Self { scene, lattice: grid.lattice, text: Sketch(symbols).to_text(), markers, corner, cells })
    }
}

/// Where a layer's cells lie in its scene.
#[derive(PartialEq)]
struct SceneGrid {
    lattice: Lattice,
    tile_size: Vector2i,
    transform: Transform2D,
}

impl SceneGrid {
    fn of(layer: &Gd<TileMapLayer>, root: &Gd<Node>) -> Result<Self> {
        let tile_set = layer.get_tile_set().unwrap_or_default();
        let transform = transform_within(&layer.clone().upcast(), Some(root));
        Ok(Self { lattice: lattice_of(&tile_set)?, tile_size: tile_set.get_tile_size(), transform })
    }
}

fn read_tiles(
    layer: &Gd<TileMapLayer>,
    index: usize,
    lattice: Lattice,
    cells: &mut BTreeMap<Cell, PaintedCell>,
) {
    let tiles = Tiles(layer.get_tile_set().unwrap_or_default());
    for coords in layer.get_used_cells().iter_shared() {
        let atlas = layer.get_cell_atlas_coords(coords);
        let tile = Tile {
            source: layer.get_cell_source_id(coords) as u16,
            atlas: [atlas.x as u16, atlas.y as u16],
            alternative: layer.get_cell_alternative_tile(coords) as u16,
        };
        let cell = cells.entry(lattice.to_cell(to_cell(coords)));
        let cell = cell.or_insert(PaintedCell { state: CellState::Floor, tiles: Vec::new() });
        cell.tiles.push((index, tile));
        if layer.get_cell_tile_data(coords).is_some_and(|data| tiles.collides(&data)) {
            cell.state = CellState::Wall;
        }
    }
}
