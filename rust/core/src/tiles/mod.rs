//! Chooses each cell's tiles for the binding's view, from tables that were read once from a TileSet or an example.
//!
//! A cell's tiles depend only on the cells near it and a hash of its position, so cells may be painted in any
//! order, and an edit changes nothing far from it.

mod brush;
mod cell_shape;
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
    /// `None` if the walls and locks need none.
    pub blocker: Option<Blocker>,
    /// The features that the example decides the look of.
    pub features: BTreeMap<FeatureId, FeatureInExample>,
    pub decor: Option<Decor>,
    pub decor_layer: usize,
}

/// What paints floor and walls.
#[derive(Clone)]
pub enum Structure {
    Brushes(Box<Surface>),
    /// With the layer that stands for each of the example's.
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
    /// Floor and walls, and nothing else.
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
}

impl Tiler {
    /// The cells that may get a tile. Tall walls and dual grids overhang a map's edge, but not a chunk's.
    pub fn area(&self, map: &Map) -> Rect {
        let overhang = |palette: &Palette| match &palette.structure {
            Structure::Brushes(surface) => i32::from(surface.has_dual_grid()),
            Structure::Example(example, _) => {
                (example.wall_depth() - map.recipe().wall_thickness).max(0)
            }
        };
        let overhang = self
            .palettes
            .iter()
            .map(overhang)
            .max()
            .filter(|_| map.has_border);
        map.bounds().grown(overhang.unwrap_or(0))
    }

    /// The world cells whose tiles may change with one world cell. A tile reads no cell further away than these.
    pub fn affected_by(&self, cell: Cell) -> Rect {
        let affected = |palette: &Palette| {
            let near = Rect::of_cell(cell).grown(
                palette
                    .decor
                    .as_ref()
                    .map_or(0, Decor::reach)
                    .max(palette.doors.reach()),
            );
            match &palette.structure {
                Structure::Brushes(_) => near,
                Structure::Example(example, _) => example.affected_by(cell).union(near),
            }
        };
        self.palettes.iter().map(affected).fold(
            Rect::of_cell(cell).grown(self.features.reach()),
            Rect::union,
        )
    }

    /// How many cells around a chunk its tiles depend on.
    pub fn margin(&self) -> i32 {
        let margin = |palette: &Palette| match &palette.structure {
            Structure::Brushes(_) => 1,
            Structure::Example(example, _) => example.margin(),
        };
        self.palettes
            .iter()
            .map(margin)
            .fold(self.features.reach(), i32::max)
    }

    /// Calls `put` with each layer and tile of a cell of the [`Tiler::area`]. On one layer, a later tile replaces
    /// an earlier. Where a painted room `is_covered`, only the tiles that reach into other cells remain.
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

        let state = cells.map.state(cell);
        let may_leak = |blocker: &&Blocker| {
            state == CellState::LockedDoor || state == CellState::Wall && blocker.backs_walls
        };
        let mut blocker = palette.blocker.as_ref().filter(may_leak);
        let mut put_solid = |layer: usize, tile: Tile| {
            blocker.take_if(|blocker| blocker.solid_tiles.contains(&(layer, tile.untransformed())));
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
        if let Some(blocker) = blocker {
            put(blocker.layer, blocker.tile);
        }

        if state == CellState::Floor {
            self.features
                .tiles_at(cells, palette, self.tile_grid, cell, &mut put);
            if let Some(tile) = palette
                .decor
                .as_ref()
                .and_then(|decor| decor.tile_at(cells, self.tile_grid, cell))
            {
                put(palette.decor_layer, tile);
            }
        }
    }

    /// Whether a door or floor that passes the test is so near that the theme would paint this cell as its wall.
    pub fn is_in_wall_of(&self, cell: Cell, is_floor: impl Fn(Cell) -> bool) -> bool {
        let face_height = |palette: &Palette| match &palette.structure {
            Structure::Brushes(_) => 0,
            Structure::Example(example, _) => example.face_height(),
        };
        self.palettes.iter().any(|palette| {
            let rings = palette.wall_depth() - face_height(palette);
            Rect::of_cell(cell)
                .grown(rings)
                .extended(Side::Down, face_height(palette))
                .cells()
                .any(&is_floor)
        })
    }

    fn zone_at(&self, cells: &MapCells, cell: Cell) -> usize {
        match &self.palettes[..] {
            [_] => 0,
            all => {
                cells.zone_shown_at(cell, all.iter().map(Palette::wall_depth).max().unwrap_or(1))
            }
        }
    }
}
