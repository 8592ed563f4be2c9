//! The tiles and markers of a room's scene, and the steps that make a room of them.
//!
//! A *painting* says which tiles are solid. A *plan* is made from it, and says which cells are
//! floor, wall and entrance. The room is made from the plan.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::map::CellState;
use mapgen_core::recipe::{MAX_PREFAB_SIDE, Prefab, PrefabDirection, Symbol, SymbolGrid};
use mapgen_core::tiles::{Collision, LayerTile, Painting, RoomPlan, TileGrid};
use mapgen_core::{Error, Result};

use super::feature_tiles::feature_tiles;
use super::markers::MarkerNode;
use super::stored_tiles::StoredTiles;
use super::{PaintedCell, PaintedCells, PaintedRoom, RoomPart};
use crate::resources::painted_layers::{layers_in, tiles_aligned_to, tiles_in};
use crate::resources::{FeatureList, TileSetReader, tile_grid_of};

/// How many rows above a room's floor count as the face of its wall.
const TALLEST_WALL: i32 = 4;

/// What one instance of a room's scene holds. Its cells are those of the scene's first layer.
pub(super) struct RoomContents<'a> {
    prefab_name: &'a str,
    scene: Gd<PackedScene>,
    tile_grid: TileGrid,
    pub layers: Vec<Gd<TileMapLayer>>,
    /// The TileSet of each layer.
    tile_sets: Vec<TileSetReader>,
    /// How far each layer lies off the grid of the first.
    offsets: Vec<Vector2>,
    tiles: Painting,
    entrances: Vec<MarkerNode>,
    /// The markers that are not entrances.
    markers: Vec<MarkerNode>,
    feature_tiles: BTreeMap<LayerTile, String>,
    /// The tiles whose collision fills their cell.
    solid_tiles: BTreeSet<LayerTile>,
}

impl<'a> RoomContents<'a> {
    /// `root` is an instance of `scene`, but for the `stored` tiles.
    pub(super) fn of(
        scene: Gd<PackedScene>,
        root: &Gd<Node>,
        stored: &StoredTiles,
        prefab_name: &'a str,
        features: &FeatureList,
    ) -> Result<Self> {
        let layers = layers_in(root);
        let Some(first) = layers.first() else {
            let problem = "its scene has no TileMapLayer with a TileSet";
            return Err(Error::prefab(prefab_name, problem));
        };
        let tile_grid = tile_grid_of(&first.get_tile_set().unwrap_or_default())?;

        let mut tiles = Vec::new();
        let mut offsets = Vec::new();
        for (index, layer) in layers.iter().enumerate() {
            let own = tiles_in(&stored.data_of(layer, root));
            let Some(aligned) = tiles_aligned_to(own, layer, first) else {
                let problem = format!(
                    "layer {} needs the tile shape, size and rotation of {}",
                    root.get_path_to(layer),
                    root.get_path_to(first)
                );
                return Err(Error::prefab(prefab_name, problem));
            };
            offsets.push(aligned.offset);
            for (coords, tile) in aligned.tiles {
                tiles.push((tile_grid.to_cell(coords), (index, tile)));
            }
        }
        let mut tiles = Painting::new(&tiles).ok_or_else(|| too_large(prefab_name))?;

        let (entrances, markers) = MarkerNode::all_in(root, first, tile_grid)
            .into_iter()
            .partition(MarkerNode::is_entrance);
        let tile_sets: Vec<TileSetReader> = layers
            .iter()
            .map(|layer| TileSetReader(layer.get_tile_set().unwrap_or_default()))
            .collect();
        if features.is_side_view {
            tiles = tiles.with_air();
        }
        let feature_tiles = feature_tiles(&tile_sets, features);
        let mut solid_tiles = tiles.tiles();
        solid_tiles.retain(|&(layer, tile)| tile_sets[layer].collision(tile) >= Collision::Whole);

        Ok(Self {
            prefab_name,
            scene,
            tile_grid,
            layers,
            tile_sets,
            offsets,
            tiles,
            entrances,
            markers,
            feature_tiles,
            solid_tiles,
        })
    }

    pub(super) fn has_terrain(&self, (layer, tile): LayerTile) -> bool {
        self.tile_sets[layer]
            .data(tile)
            .is_some_and(|data| data.get_terrain_set() >= 0)
    }

    /// The painting in which `faces` and the tiles with collision are wall.
    pub(super) fn painting(&self, faces: &BTreeSet<LayerTile>) -> Painting {
        let is_wall = |(layer, tile): LayerTile| {
            let collides = self.tile_sets[layer].collision_area(tile).is_some();
            // A feature is floor even if it collides, as a pit does.
            (collides || faces.contains(&(layer, tile))) && self.feature_of((layer, tile)).is_none()
        };
        self.tiles.clone().with_solid(is_wall)
    }

    /// The plain plan if that makes a valid room, and otherwise the plan of what the walls enclose.
    pub(super) fn plan<'p>(&self, painting: &'p Painting) -> Result<RoomPlan<'p>> {
        // Saves hold a room's text, so a room that the plain plan suits must keep that plan's text.
        let plain = self.plain_plan(painting);
        if plain.as_ref().is_ok_and(|plan| self.is_valid(plan)) {
            return plain;
        }
        let entrances: Vec<Cell> = self.entrances.iter().map(|marker| marker.cell).collect();
        match painting.enclosed_room(&entrances) {
            Ok(plan) => Ok(plan),
            Err(Some(index)) if plain.is_ok() => Err(self.error(format!(
                "marker {} needs floor behind it and a straight way out. \
                 Put it in the outer wall, away from the corners",
                self.entrances[index].path
            ))),
            Err(_) => plain,
        }
    }

    pub(super) fn room(&self, plan: &RoomPlan) -> Result<PaintedRoom> {
        let (bounds, symbols) = self.symbols_of(plan)?;
        let corner = bounds.min;
        let cells = self.cells_of(plan, bounds);
        let markers = self.markers.iter().map(|marker| MarkerNode {
            cell: marker.cell - corner,
            ..marker.clone()
        });
        let ways = |word: &str| {
            let named = self.entrances.iter().filter(|marker| marker.is_way(word));
            named.map(|marker| marker.cell - corner).collect()
        };
        Ok(PaintedRoom {
            scene: self.scene.clone(),
            tile_grid: self.tile_grid,
            text: SymbolGrid(symbols).to_text(),
            size: bounds.size(),
            markers: markers.collect(),
            direction: PrefabDirection {
                in_side: None,
                in_cells: ways("in"),
                out_cells: ways("out"),
            },
            corner,
            tile_sets: self.tile_sets.iter().map(|tiles| tiles.0.clone()).collect(),
            cells,
            offsets: self.offsets.clone(),
            blank_scene: None,
        })
    }

    /// The plan's room, if the core would accept it.
    pub(super) fn valid_room(&self, plan: &RoomPlan) -> Option<PaintedRoom> {
        self.room(plan)
            .ok()
            .filter(|room| is_valid_text(room.text.clone()))
    }

    fn is_valid(&self, plan: &RoomPlan) -> bool {
        self.symbols_of(plan)
            .is_ok_and(|(_, symbols)| is_valid_text(SymbolGrid(symbols).to_text()))
    }

    /// The plan's bounds, and its symbols within them.
    fn symbols_of(&self, plan: &RoomPlan) -> Result<(Rect, Grid<Symbol>)> {
        let bounds = plan
            .bounds()
            .filter(|bounds| bounds.width().max(bounds.height()) <= MAX_PREFAB_SIDE)
            .ok_or_else(|| too_large(self.prefab_name))?;
        let mut symbols = Grid::new(bounds.size(), Symbol::Outside);
        bounds
            .cells()
            .for_each(|cell| symbols[cell - bounds.min] = plan.symbol(cell));
        Ok((bounds, symbols))
    }

    /// The plan in which every cell with tiles is floor, unless one of its tiles is wall.
    fn plain_plan<'p>(&self, painting: &'p Painting) -> Result<RoomPlan<'p>> {
        let mut plan = painting.plain_room();
        let Some(bounds) = plan.bounds() else {
            return Err(self.error("its scene has no tiles"));
        };
        let has_wall = !plan.cells_with(Symbol::Wall).is_empty();
        let is_on_a_tile = |entrance: &MarkerNode| plan.symbol(entrance.cell) != Symbol::Outside;
        if !has_wall && self.entrances.iter().any(is_on_a_tile) {
            let problem = "no tile has a collision polygon, so there is no wall for its entrances";
            return Err(self.error(problem));
        }
        for entrance in &self.entrances {
            if !bounds.grown(1).contains(entrance.cell) {
                return Err(self.error(format!(
                    "marker {} lies outside the room. Put it in the outer wall",
                    entrance.path
                )));
            }
            plan.add_entrance(entrance.cell);
        }
        Ok(plan)
    }

    /// The cells that have tiles, from the corner of the plan's `bounds`.
    fn cells_of(&self, plan: &RoomPlan, bounds: Rect) -> PaintedCells {
        let mut cells = PaintedCells::new(bounds.size());
        let mut kinds = BTreeMap::new();
        for cell in bounds.cells() {
            let tiles = plan.tiles(cell);
            if tiles.is_empty() {
                continue;
            }
            let part = part_at(cell, plan);
            let kind = kinds
                .entry((plan.stack_id(cell), part))
                .or_insert_with(|| cells.add_kind(self.painted_cell(part, tiles)));
            cells.set(cell - bounds.min, *kind);
        }
        cells
    }

    fn painted_cell(&self, part: RoomPart, tiles: &[LayerTile]) -> PaintedCell {
        let mut cell = PaintedCell {
            state: CellState::Wall,
            part,
            is_solid: tiles.iter().any(|tile| self.solid_tiles.contains(tile)),
            feature: String::new(),
            tiles: tiles.to_vec(),
        };
        if part == RoomPart::Floor {
            cell.state = CellState::Floor;
            let topmost = tiles.iter().rev().find_map(|&tile| self.feature_of(tile));
            cell.feature = topmost.cloned().unwrap_or_default();
        }
        cell
    }

    /// The name of the feature that the tile stands for.
    fn feature_of(&self, (layer, tile): LayerTile) -> Option<&String> {
        self.feature_tiles.get(&(layer, tile.untransformed()))
    }

    fn error(&self, problem: impl Into<String>) -> Error {
        Error::prefab(self.prefab_name, problem)
    }
}

fn part_at(cell: Cell, plan: &RoomPlan) -> RoomPart {
    let is_floor = |cell: Cell| plan.symbol(cell) == Symbol::Floor;
    let is_gap = |cell: Cell| plan.is_drawn_gap(cell);
    let beside_or_below = Rect {
        min: cell - Cell::splat(1),
        end: cell + Cell::new(2, TALLEST_WALL + 1),
    };
    if is_floor(cell) {
        RoomPart::Floor
    } else if !is_gap(cell) && cell.neighbors().into_iter().any(is_gap) {
        RoomPart::DoorFrame
    } else if beside_or_below.cells().any(is_floor) {
        RoomPart::InnerWall
    } else {
        RoomPart::OuterWall
    }
}

fn is_valid_text(cells: String) -> bool {
    let prefab = Prefab {
        cells,
        ..Prefab::default()
    };
    prefab.has_valid_cells()
}

fn too_large(prefab_name: &str) -> Error {
    let problem = format!("a prefab can be at most {MAX_PREFAB_SIDE} cells a side");
    Error::prefab(prefab_name, problem)
}
