//! Chooses each cell's tiles for the binding's view, from tables that were read once from a TileSet
//! or an example.
//!
//! A cell's tiles depend only on the cells near it and a hash of its position, so cells may be
//! painted in any order, and an edit changes nothing far from it.

mod brush;
mod cell_shape;
mod colliding_decor;
mod decor;
mod doors;
mod example;
mod features;
mod map_cells;
mod pace;
mod painting;
pub mod schedule;
mod surface;
mod terrain;
mod tile;
mod tile_grid;
mod variants;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use brush::{Brush, DoorBrush, UprightDoor};
pub use cell_shape::{CellShape, Collision, UNITS_PER_PIXEL};
pub use colliding_decor::{CollidingDecor, ZoneDecor};
pub use decor::{Decor, Footprint, Props};
pub use doors::{Blocker, DoorPart, DoorTiles, Doors, WIDEST_DOORWAY, WallDirection};
pub use example::{
    Art, Door, DoorLook, Doubt, Example, ExampleLevel, Label, LayerFacts, NodeFacts, Purpose,
    Reading, TileFacts, TilePicture, TileSets, faces_without_collision,
};
pub use features::{FeatureBrush, FeatureInExample, FeatureTiles};
pub use map_cells::MapCells;
pub use pace::Pace;
pub use painting::{LayerTile, Painting, RoomPlan, widen_entrances};
pub use surface::{Surface, SurfaceBrush, WallStyle};
pub use terrain::{Terrain, TerrainMode, TerrainSet, TerrainTile};
pub use tile::Tile;
pub use tile_grid::{TileGrid, TileLayout};
pub use variants::Variants;

use crate::grid::{Cell, Rect, Side};
use crate::map::{CellState, Map};
use crate::recipe::FeatureId;

/// A theme as plain tables. Layers are indices.
#[derive(Clone)]
pub struct Palette {
    pub structure: Structure,
    pub doors: Doors,
    /// `None` if the tiles of walls and locks need no extra collision.
    pub blocker: Option<Blocker>,
    /// The features that take their look from the example, and not from their own brush.
    pub features: BTreeMap<FeatureId, FeatureInExample>,
    pub decor: Option<Decor>,
    pub decor_layer: usize,
}

/// What paints floor and walls.
#[derive(Clone)]
pub enum Structure {
    Brushes(Box<Surface>),
    /// A learned look, and the layer to paint on for each layer of its example.
    Example(Rc<Example>, Vec<usize>),
}

/// Everything that tile choice needs to know of the themes and the TileSets.
#[derive(Clone)]
pub struct Tiler {
    /// One for each of the recipe's zones, or a single one if there are none.
    pub palettes: Vec<Palette>,
    pub features: FeatureTiles,
    pub tile_grid: TileGrid,
    pub fill_solid: bool,
}

impl Palette {
    /// A palette that paints floor and walls, and nothing else.
    pub fn of(structure: Structure) -> Self {
        Self {
            structure,
            doors: Doors::default(),
            blocker: None,
            features: BTreeMap::new(),
            decor: None,
            decor_layer: 0,
        }
    }

    /// How far from the floor its walls can lie.
    fn wall_depth(&self) -> i32 {
        match &self.structure {
            Structure::Brushes(_) => 1,
            Structure::Example(example, _) => example.wall_depth(),
        }
    }

    /// How many rows above the floor the face of its walls takes.
    fn face_height(&self) -> i32 {
        match &self.structure {
            Structure::Brushes(_) => 0,
            Structure::Example(example, _) => example.face_height(),
        }
    }

    /// How many cells beyond the map's edge it may paint.
    fn overhang(&self, map: &Map) -> i32 {
        match &self.structure {
            Structure::Brushes(surface) => i32::from(surface.has_dual_grid()),
            Structure::Example(example, _) => {
                (example.wall_depth() - map.recipe().wall_thickness).max(0)
            }
        }
    }

    /// The world cells whose floor, walls, doors or decor may change with one world cell.
    fn affected_by(&self, cell: Cell) -> Rect {
        let decor_reach = self.decor.as_ref().map_or(0, Decor::reach);
        let near = Rect::of_cell(cell).grown(decor_reach.max(self.doors.reach()));
        match &self.structure {
            Structure::Brushes(_) => near,
            Structure::Example(example, _) => example.affected_by(cell).union(near),
        }
    }

    /// How many cells around a chunk its floor and walls depend on.
    fn margin(&self) -> i32 {
        match &self.structure {
            Structure::Brushes(_) => 1,
            Structure::Example(example, _) => example.margin(),
        }
    }
}

impl Tiler {
    /// The cells that may get a tile. Tall walls and dual grids overhang a map's edge, but not a
    /// chunk's.
    pub fn area(&self, map: &Map) -> Rect {
        if !map.has_border {
            return map.bounds();
        }
        let overhangs = self.palettes.iter().map(|palette| palette.overhang(map));
        map.bounds().grown(overhangs.max().unwrap_or(0))
    }

    /// The world cells whose tiles may change with one world cell. A tile reads no cell further
    /// away than these.
    pub fn affected_by(&self, cell: Cell) -> Rect {
        let by_features = Rect::of_cell(cell).grown(self.features.reach());
        self.palettes
            .iter()
            .map(|palette| palette.affected_by(cell))
            .fold(by_features, Rect::union)
    }

    /// How many cells around a chunk its tiles depend on.
    pub fn margin(&self) -> i32 {
        self.palettes
            .iter()
            .map(Palette::margin)
            .fold(self.features.reach(), i32::max)
    }

    /// Calls `put` with each layer and tile of a cell of the [`Tiler::area`]. On one layer, a later
    /// tile replaces an earlier. A cell that `is_covered` by a painted room gets only the tiles of
    /// dual grids, which reach into other cells.
    pub fn tiles_at(
        &self,
        cells: &MapCells,
        cell: Cell,
        is_covered: bool,
        mut put: impl FnMut(usize, Tile),
    ) {
        let zone = self.zone_at(cells, cell);
        let palette = &self.palettes[zone];
        if let Structure::Brushes(surface) = &palette.structure {
            surface.corner_tiles_at(self, cells, cell, &mut put);
        }
        if is_covered {
            return;
        }

        self.structure_and_doors_at(cells, zone, cell, &mut put);
        if cells.map.state(cell) == CellState::Floor {
            self.features
                .tiles_at(cells, palette, self.tile_grid, cell, &mut put);
            if let Some(decor) = &palette.decor
                && let Some(tile) = decor.tile_at(cells, self.tile_grid, cell)
            {
                put(palette.decor_layer, tile);
            }
        }
    }

    /// Puts the cell's floor, wall and door, and a blocker if those leave a solid cell open.
    fn structure_and_doors_at(
        &self,
        cells: &MapCells,
        zone: usize,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        let palette = &self.palettes[zone];
        let state = cells.map.state(cell);
        let mut needed_blocker = palette
            .blocker
            .as_ref()
            .filter(|blocker| blocker.backs(state));
        // A tile that fills the cell with collision makes the blocker unnecessary.
        let mut put_solid = |layer: usize, tile: Tile| {
            if let Some(blocker) = needed_blocker
                && blocker.solid_tiles.contains(&(layer, tile.untransformed()))
            {
                needed_blocker = None;
            }
            put(layer, tile);
        };
        match &palette.structure {
            Structure::Brushes(surface) => surface.tiles_at(self, cells, cell, &mut put_solid),
            Structure::Example(example, layers) => {
                let is_in_zone = &|cell| self.zone_at(cells, cell) == zone;
                let input = example::BlockInput {
                    cells,
                    zone,
                    is_in_zone,
                    fill_solid: self.fill_solid,
                };
                example.tiles_at(&input, cell, |(layer, tile)| put_solid(layers[layer], tile));
            }
        }
        palette
            .doors
            .tiles_at(cells, self.tile_grid, cell, &mut put_solid);
        if let Some(blocker) = needed_blocker {
            put(blocker.layer, blocker.tile);
        }
    }

    /// Whether a cell that passes `is_floor` is so near that a theme would paint `cell` as a part
    /// of its wall.
    pub fn is_in_wall_of(&self, cell: Cell, is_floor: impl Fn(Cell) -> bool) -> bool {
        self.palettes.iter().any(|palette| {
            let face_height = palette.face_height();
            let rings = palette.wall_depth() - face_height;
            let near = Rect::of_cell(cell)
                .grown(rings)
                .extended(Side::Down, face_height);
            near.cells().any(&is_floor)
        })
    }

    /// The index of the palette that paints the cell.
    fn zone_at(&self, cells: &MapCells, cell: Cell) -> usize {
        if self.palettes.len() == 1 {
            return 0;
        }
        let deepest_wall = self.palettes.iter().map(Palette::wall_depth).max();
        cells.zone_shown_at(cell, deepest_wall.unwrap_or(1))
    }
}
