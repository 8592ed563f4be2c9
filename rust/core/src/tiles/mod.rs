//! Chooses the tiles of each cell, from tables that were read once from the TileSet.
//!
//! A cell's tiles depend only on its neighbourhood and a hash of its position, so cells may be
//! painted in any order, and an edit changes nothing beyond the eight cells around it.

mod brush;
mod lattice;
mod terrain;

pub use brush::{Brush, Tile, Variants};
pub use lattice::{Lattice, Layout};
pub use terrain::{Terrain, TerrainMode, TerrainSet, TerrainTile};

use crate::grid::Cell;
use crate::map::{CellKind, CellState, Map};
use crate::random::Seed;
use crate::ratio::Ratio;
use crate::recipe::Orientation;

/// A theme's brushes, and the layers that they paint, by index. Doors go on the wall layer.
#[derive(Clone, Debug)]
pub struct Palette {
    pub floor: Brush,
    pub wall: Brush,
    pub door: Option<Brush>,
    pub open_door: Option<Brush>,
    pub locked_door: Option<Brush>,
    pub decor: Option<Brush>,
    pub decor_density: Ratio,
    pub floor_layer: usize,
    pub wall_layer: usize,
    pub decor_layer: usize,
}

/// A map to paint, and what lies around it.
pub struct Ground<'a> {
    pub map: &'a Map,
    origin: Cell,
    beyond: &'a dyn Fn(Cell) -> CellState,
    seed: Seed,
}

impl<'a> Ground<'a> {
    /// A whole map, set in solid rock.
    pub fn of(map: &'a Map) -> Self {
        Self::of_chunk(map, Cell::default(), &|_| CellState::Empty)
    }

    /// A chunk whose corner is the world cell `origin`. `beyond` takes cells in the chunk's coordinates.
    pub fn of_chunk(map: &'a Map, origin: Cell, beyond: &'a dyn Fn(Cell) -> CellState) -> Self {
        Self { map, origin, beyond, seed: map.recipe().root_seed().named("tiles") }
    }

    fn state(&self, cell: Cell) -> CellState {
        self.map.cells().get(cell).unwrap_or_else(|| (self.beyond)(cell))
    }

    /// One bit for each cell of the ring that passes the test.
    fn ring_mask(&self, cell: Cell, test: impl Fn(CellState) -> bool) -> u8 {
        cell.ring().iter().rev().fold(0, |mask, &other| mask << 1 | u8::from(test(self.state(other))))
    }

    /// A wall shows the zone of the floor that it faces, or a border would leave stray tiles of the other theme.
    fn zone_shown_at(&self, cell: Cell) -> usize {
        let mut nearest_first = [cell].into_iter().chain(cell.neighbors()).chain(cell.ring());
        let floor = nearest_first.find(|&other| self.state(other).is_open());
        self.map.zone_at(floor.unwrap_or(cell)).unwrap_or(0)
    }

    /// Whether the wall that this door is in runs from top to bottom.
    fn is_in_upright_wall(&self, door: Cell) -> bool {
        let [up, right, down, left] = door.neighbors().map(|cell| self.state(cell) != CellState::Floor);
        up && down && !(left && right)
    }
}

/// Everything that tile choice needs to know of the themes and the TileSets.
#[derive(Clone, Debug)]
pub struct Tiler {
    /// One for each of the recipe's zones, or a single one if there are none.
    pub palettes: Vec<Palette>,
    pub lattice: Lattice,
    pub fill_solid: bool,
}

impl Tiler {
    /// Calls `put` with each layer and tile of the cell. On one layer, a later tile replaces an earlier.
    pub fn tiles_at(&self, ground: &Ground, cell: Cell, mut put: impl FnMut(usize, Tile)) {
        let state = match ground.map.cells().get(cell) {
            Some(CellState::Empty) if self.fill_solid => CellState::Wall,
            Some(CellState::Empty) | None => return,
            Some(state) => state,
        };
        let palette = &self.palettes[if self.palettes.len() > 1 { ground.zone_shown_at(cell) } else { 0 }];
        let seed = ground.seed.at(cell + ground.origin);
        let pick = |brush: &Brush, is_alike: fn(CellState) -> bool| {
            brush.pick(seed, self.lattice, || ground.ring_mask(cell, is_alike))
        };
        let wall = || pick(&palette.wall, |state| !state.is_open());
        if state == CellState::Wall {
            return put(palette.wall_layer, wall());
        }
        put(palette.floor_layer, pick(&palette.floor, CellState::is_open));

        let door = match state {
            CellState::Door => &palette.door,
            CellState::OpenDoor => &palette.open_door,
            CellState::LockedDoor => &palette.locked_door,
            _ => &None,
        };
        if let Some(door) = door {
            let turned = door.can_turn() && ground.is_in_upright_wall(cell);
            let orientation = Orientation { mirrored: false, quarter_turns: turned.into() };
            let tile = pick(door, |state| state.kind() == CellKind::Door);
            put(palette.wall_layer, self.lattice.orient(tile, orientation));
        } else if state == CellState::LockedDoor {
            put(palette.wall_layer, wall());
        } else if let Some(decor) = &palette.decor {
            let seed = seed.numbered(2);
            let is_drawn = i64::from(seed.below(1_000_000)) < palette.decor_density.millionths();
            // Decor may have collision, so it keeps out of the player's way.
            if is_drawn && !ground.map.is_reserved(cell) {
                put(palette.decor_layer, decor.pick(seed.numbered(0), self.lattice, || 0));
            }
        }
    }
}
