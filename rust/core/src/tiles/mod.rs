//! Chooses each cell's tiles for the binding's view, from tables that were read once from a TileSet
//! or an example.
//!
//! A cell's tiles depend only on the cells near it and a hash of its position, so cells may be
//! painted in any order, and an edit changes nothing far from it.

mod brush;
mod cell_shape;
mod colliding_decor;
mod corner_roads;
mod decor;
mod disguise;
mod doors;
mod example;
mod features;
mod furniture;
mod grounds;
mod map_cells;
pub mod meshes;
mod pace;
mod painted_spawns;
mod painting;
mod scatter_patterns;
pub mod schedule;
mod seen_cells;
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
pub use corner_roads::CornerRoad;
pub use decor::{Decor, Footprint, Props};
pub use doors::{Blocker, DoorPart, DoorTiles, Doors, WIDEST_DOORWAY, WallDirection};
pub use example::{
    Art, Door, DoorLook, Doubt, Example, ExampleLand, ExampleLevel, Furniture, FurnitureNode,
    FurniturePiece, FurnitureProblem, Label, LayerFacts, MarkedLand, NodeFacts, PieceSource,
    Purpose, Reading, TileFacts, TilePicture, TileSets, faces_without_collision,
};
pub use features::{FeatureBrush, FeatureInExample, FeatureTiles};
pub use furniture::{FurnitureTiles, KindFloor, PieceArt, PieceBrush, PieceView, pattern_size};
pub use grounds::{ExampleStacks, GroundBrush, GroundLook, GroundTiles};
pub use map_cells::{CellFeatures, MapCells};
pub use pace::Pace;
pub use painted_spawns::{PaintedSpawns, PieceShown};
pub use painting::{LayerTile, Painting, RoomPlan, widen_entrances};
pub use scatter_patterns::ScatterPatterns;
pub use surface::{Surface, SurfaceBrush, WallStyle};
pub use terrain::{Terrain, TerrainMode, TerrainSet, TerrainTile};
pub use tile::Tile;
pub use tile_grid::{TileGrid, TileLayout};
pub use variants::Variants;

use crate::grid::{Cell, Rect, Side};
use crate::map::{CellState, Map};
use crate::recipe::{FeatureId, NO_FEATURE};
use disguise::Disguise;
use seen_cells::SeenCells;

/// A theme as plain tables. Layers are indices.
#[derive(Clone)]
pub struct Palette {
    pub structure: Structure,
    pub doors: Doors,
    /// `None` if the tiles of walls and locks need no extra collision.
    pub blocker: Option<Blocker>,
    /// The features that take their look from the example, and not from their own brush.
    pub features: BTreeMap<FeatureId, FeatureInExample>,
    /// The layer of the blockers that features' brushes have.
    pub feature_blocker_layer: usize,
    /// A layer with no collision, where a dual grid covers the floor behind a secret door.
    pub veil_layer: Option<usize>,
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
    pub furniture: FurnitureTiles,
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
            feature_blocker_layer: 0,
            veil_layer: None,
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

    /// Like [`Tiler::affected_by`], for a cell of `map`. A change near a secret door may end its
    /// disguise, and one in a gate's mouth may close the gate. Both reach further.
    pub fn affected_in(&self, map: &Map, cell: Cell) -> Rect {
        let mut affected = self.affected_by(cell);
        for secret in map.secret_doors() {
            let around = Disguise::surroundings(secret.passage, self.wall_reach());
            if around.grown(self.wall_reach()).contains(cell) {
                affected = affected.union(self.affected_by(around.min));
                affected = affected.union(self.affected_by(around.end));
            }
        }
        for gate in map.gates() {
            if gate.mouth().contains(cell) {
                affected =
                    affected.union(self.affected_by(cell + gate.side.step() * self.wall_reach()));
            }
        }
        affected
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
        let seen = self.seen_from(cells, Rect::of_cell(cell));
        let zone = self.zone_at(&seen, cell);
        let palette = &self.palettes[zone];
        let is_outdoors = cells.ground(cell) != NO_FEATURE;
        if is_outdoors && !cells.map.bounds().contains(cell) {
            return;
        }
        if cells.map.ground.is_some() {
            self.features.overhanging_tiles_at(cells, cell, &mut put);
        }
        if let Structure::Brushes(surface) = &palette.structure {
            // A gate seems to go on beyond the edge, but brushes paint none of that.
            let is_beyond_gate =
                !cells.map.gates().is_empty() && !cells.map.bounds().contains(cell);
            if !is_beyond_gate || cell.x.min(cell.y) >= 0 {
                surface.corner_tiles_at(self, cells, palette.veil_layer, cell, &mut put);
            }
            if is_beyond_gate {
                return;
            }
        }
        self.furniture
            .tiles_at(cells, zone, self.tile_grid, cell, &mut put);
        if is_covered {
            if let Some(blocker) = self.features.blocker_at(cells, cell) {
                put(palette.feature_blocker_layer, blocker);
            }
            return;
        }

        if is_outdoors {
            self.outdoors_at(&seen, zone, cell, put);
            return;
        }
        self.structure_and_doors_at(&seen, zone, cell, &mut put);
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

    /// Puts the cell's ground, and what lies on that.
    fn outdoors_at(
        &self,
        seen: &SeenCells,
        zone: usize,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        let cells = seen.cells;
        let palette = &self.palettes[zone];
        let features = &self.features;
        let is_like_wall = features.as_walls.contains(&cells.feature(cell));
        let shows_floor = is_like_wall
            || features
                .grounds
                .tiles_at(cells, self.tile_grid, cell, &mut put);
        if shows_floor || features.has_floor_beneath {
            self.structure_and_doors_at(seen, zone, cell, &mut put);
        }
        features.tiles_at(cells, palette, self.tile_grid, cell, &mut put);
        if let Some(blocker) = features.outdoor_blocker_at(cells, cell) {
            put(palette.feature_blocker_layer, blocker);
        }
    }

    /// The blocker of the cell's zone, or else of the first zone that has one.
    pub fn blocker_at(&self, cells: &MapCells, cell: Cell) -> Option<&Blocker> {
        let zone = self.zone_at(&self.seen_from(cells, Rect::of_cell(cell)), cell);
        let mut own_first = std::iter::once(&self.palettes[zone]).chain(&self.palettes);
        own_first.find_map(|palette| palette.blocker.as_ref())
    }

    /// Puts the cell's floor, wall and door, and a blocker if those leave a solid cell open.
    fn structure_and_doors_at(
        &self,
        seen: &SeenCells,
        zone: usize,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        let cells = seen.cells;
        let palette = &self.palettes[zone];
        let state = cells.map.state(cell);
        let is_painted_as_rock = || state == CellState::Wall && seen.state(cell) != state;
        let mut needed_blocker = palette
            .blocker
            .as_ref()
            .filter(|blocker| blocker.backs(state) || is_painted_as_rock());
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
            Structure::Brushes(surface) => surface.tiles_at(self, seen, cell, &mut put_solid),
            Structure::Example(example, layers) => {
                let seen_from = |cell| self.seen_from(cells, Rect::of_cell(cell));
                let is_in_zone = &|cell| self.zone_at(&seen_from(cell), cell) == zone;
                let input = example::BlockInput {
                    cells,
                    zone,
                    is_in_zone,
                    hidden_from: &|cell| seen_from(cell).hidden,
                    fill_solid: self.fill_solid || !self.features.as_walls.is_empty(),
                    features_as_walls: &self.features.as_walls,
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

    /// Whether the floor on `floor` lies behind a secret door, and must not show in the wall on
    /// `wall`.
    pub fn hides_floor(&self, map: &Map, wall: Cell, floor: Cell) -> bool {
        let passages = self.passages_near(map, Rect::of_cell(wall));
        let mut disguises = passages.filter_map(|near| Disguise::of(map, near, self.wall_reach()));
        disguises.any(|disguise| disguise.wall.contains(wall) && disguise.hidden.contains(floor))
    }

    /// The cells as they are seen by a tile that lies on those of `viewer`.
    #[inline]
    fn seen_from<'a>(&self, cells: &'a MapCells<'a>, viewer: Rect) -> SeenCells<'a> {
        let mut seen = SeenCells {
            cells,
            passages: Vec::new(),
            hidden: Vec::new(),
        };
        if !cells.map.secret_doors().is_empty() {
            seen.passages.extend(self.passages_near(cells.map, viewer));
            let hidden_by = |&passage: &Rect| self.hidden_by(cells, passage, viewer);
            seen.hidden = seen.passages.iter().filter_map(hidden_by).collect();
        }
        seen
    }

    /// The floor behind a secret door, if `viewer` has a cell of the wall in front of it.
    fn hidden_by(&self, cells: &MapCells, passage: Rect, viewer: Rect) -> Option<Rect> {
        let disguise = Disguise::of(cells.map, passage, self.wall_reach())?;
        let is_floor = |cell| cells.state(cell).is_tiled_as_floor();
        let is_front_floor = |cell| disguise.front.contains(cell) && is_floor(cell);
        let is_front_wall = |cell| {
            disguise.wall.contains(cell)
                && !is_floor(cell)
                && self.is_in_wall_of(cell, is_front_floor)
        };
        viewer.cells().any(is_front_wall).then_some(disguise.hidden)
    }

    fn passages_near(&self, map: &Map, area: Rect) -> impl Iterator<Item = Rect> {
        let near = Disguise::surroundings(area, self.wall_reach());
        let passages = map.secret_doors().iter().map(|secret| secret.passage);
        passages.filter(move |passage| passage.intersects(near))
    }

    fn deepest_wall(&self) -> i32 {
        let depths = self.palettes.iter().map(Palette::wall_depth);
        depths.max().unwrap_or(1)
    }

    /// How far from a wall's tile the floor can change it. A terrain looks at the next wall too.
    fn wall_reach(&self) -> i32 {
        self.deepest_wall() + 1
    }

    /// The index of the palette that paints the cell.
    fn zone_at(&self, seen: &SeenCells, cell: Cell) -> usize {
        if self.palettes.len() == 1 {
            return 0;
        }
        seen.zone_shown_at(cell, self.deepest_wall())
    }
}
