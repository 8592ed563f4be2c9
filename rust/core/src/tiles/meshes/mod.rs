//! Chooses each cell's pieces for a GridMap. As with tiles, they depend only on the cells near it and
//! a hash of its position.

mod fitting;
mod kit;
mod learning;
mod names;
mod piece;
mod props;
mod reading;
mod rooms;

pub use fitting::Fitter;
pub use kit::{Kit, KitItems};
pub use learning::ExampleProblem;
pub use names::{Role, named_like};
pub use piece::{CELL, Face, Model, Piece, Shape};
pub use props::{Blockers, DoorMeshes, Prop};
pub use reading::BuiltLevel;
pub use rooms::{BuiltRoom, BuiltRooms, area_of};

use super::{MapCells, PaintedSpawns};
use crate::foundation::{Ratio, Seed};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::map::CellState;
use crate::recipe::{FeatureId, NO_FEATURE};
use kit::{CORNERS, SIDES, Spot};
use piece::{Choices, HALF};
use reading::floor_around_corner;

/// The last bit of a ring mask.
const UPPER_LEFT: u8 = 1 << 7;

/// A theme as plain tables.
#[derive(Clone)]
pub struct MeshPalette {
    pub kit: Kit,
    pub closed_door: DoorMeshes,
    pub open_door: DoorMeshes,
    pub locked_door: DoorMeshes,
    /// With the share of the floor that gets it.
    pub decor: Option<(Prop, Ratio)>,
}

pub struct MeshTiler {
    /// One for each of the recipe's zones, or a single one if there are none.
    pub palettes: Vec<MeshPalette>,
    /// The height of the floor, to which that of each palette is raised.
    pub surface: i32,
    pub blockers: Blockers,
    /// One for each of the recipe's features, room kinds and spawn rules.
    pub features: Vec<Option<Prop>>,
    pub kind_floors: Vec<Option<Prop>>,
    pub furniture: Vec<Option<Furnishing>>,
    pub spawns: PaintedSpawns,
    /// Whether a lock's doorway gets no door once it is unlocked, since a scene is its door.
    pub skips_unlocked: bool,
    pub fill_solid: bool,
}

pub struct Furnishing {
    pub prop: Prop,
    /// Whether each cell of the footprint gets one, and not only its middle.
    pub fills_footprint: bool,
}

/// One cell, and what it is painted from.
#[derive(Clone, Copy)]
struct Site<'a> {
    cells: &'a MapCells<'a>,
    rooms: &'a BuiltRooms,
    cell: Cell,
    seed: Seed,
    /// The ring mask of the neighbours that are floor.
    floor: u8,
}

impl MeshTiler {
    /// How far away a cell can be that decides another's pieces.
    pub const REACH: i32 = 1;

    /// Visits each cell of `area` that has pieces. It must lie in the map.
    pub fn pieces_in(
        &self,
        cells: &MapCells,
        rooms: &BuiltRooms,
        area: Rect,
        visit: &mut dyn FnMut(Cell, &[Piece]),
    ) {
        let window = area.grown(Self::REACH);
        let floor =
            BitGrid::from_cells(window.size(), |offset| is_floor(cells, offset + window.min));
        let mut pieces = Vec::new();
        for cell in area.cells() {
            let is_floor = floor.has(cell - window.min);
            let around = floor.ring_of(cell - window.min);
            if !is_floor
                && around == 0
                && !self.fill_solid
                && cells.map.state(cell) == CellState::Empty
            {
                continue;
            }
            let site = Site {
                cells,
                rooms,
                cell,
                seed: cells.seed_at(cell),
                floor: around,
            };
            pieces.clear();
            if is_floor {
                self.put_floor(site, &mut pieces);
                self.put_door(site, cells.map.state(cell), &mut pieces);
                self.put_furniture(site, &mut pieces);
            } else {
                self.put_wall(site, &mut pieces);
            }
            self.put_corner(site, is_floor, &mut pieces);
            visit(cell, &pieces);
        }
    }

    fn put_floor(&self, site: Site, pieces: &mut Vec<Piece>) {
        let palette = self.palette_at(site.cells, site.cell);
        let kit = &palette.kit;
        let walls = !site.floor & SIDES;
        let feature = self.feature(site.cells.feature(site.cell));
        let ground = self.feature(site.cells.ground(site.cell));
        let is_floor = |prop: &&Prop| prop.is_floor;
        let paving = feature
            .filter(is_floor)
            .or(ground.filter(is_floor))
            .or(self.kind_floor(site).filter(is_floor));
        let own = site
            .rooms
            .at_cell(site.cell, true, site.floor)
            .filter(|_| feature.is_none());

        let is_own = own.is_some();
        let first = pieces.len();
        if let Some(own) = own {
            pieces.extend(own.on(kit.surface));
        } else {
            if paving.is_none() && !kit.has_own_floor(walls) {
                pieces.extend(pick(&kit.floor, site.seed, 4));
            }
            if let Some(ceiling) = &kit.ceiling {
                pieces.extend(pick(ceiling, site.seed, 5));
            }
            kit.put(Spot::Floor, walls, site.seed, |piece| pieces.push(piece));
            if let Some((decor, density)) = &palette.decor
                && i64::from(site.seed.numbered(6).below(1_000_000)) < density.millionths()
                && feature.is_none()
                && site.is_bare()
            {
                let turns = site.seed.numbered(7).below(4) as u8;
                pieces.extend(pick(&decor.choices, site.seed, 8).map(|piece| piece.turned(turns)));
            }
        }
        self.align(kit, &mut pieces[first..]);

        let mut put = |prop: &Prop| {
            pieces.extend(pick(&prop.choices, site.seed, 9));
            pieces.extend(&prop.blockers);
        };
        if let Some(prop) = paving
            && !is_own
        {
            put(prop);
        }
        if let Some(prop) = feature
            && !prop.is_floor
        {
            put(prop);
        }
        if !kit.has_solid_floor && !pieces[first..].contains(&self.blockers.floor) {
            pieces.push(self.blockers.floor);
        }
    }

    /// A wall between two zones is that of the first one whose walls fill their cells.
    fn put_wall(&self, site: Site, pieces: &mut Vec<Piece>) {
        let kit_at = |cell| &self.palette_at(site.cells, cell).kit;
        // Rock that is filled in is painted as a straight wall.
        let floor = if site.floor == 0 && self.fill_solid {
            kit::bit_of(Side::Down)
        } else {
            site.floor
        };
        let ring = if self.palettes.len() > 1 {
            &Cell::RING[..]
        } else {
            &[]
        };
        let beside = (0..)
            .zip(ring)
            .filter(|(bit, _)| site.floor & 1 << bit != 0)
            .map(|(_, &offset)| site.cell + offset);
        let kit = beside
            .clone()
            .map(kit_at)
            .find(|kit| kit.has_pieces(Spot::Wall, floor))
            .unwrap_or(kit_at(site.cell));

        let first = pieces.len();
        match site.rooms.at_cell(site.cell, false, site.floor) {
            Some(own) => pieces.extend(own.on(kit.surface)),
            None => kit.put(Spot::Wall, floor, site.seed, |piece| pieces.push(piece)),
        }
        if kit.floor_under_walls && floor != 0 {
            pieces.extend(pick(&kit.floor, site.seed, 4));
        }
        self.align(kit, &mut pieces[first..]);
        if site.floor != 0
            && !beside
                .map(kit_at)
                .chain([kit])
                .all(|kit| kit.has_solid_walls)
        {
            pieces.push(self.blockers.wall);
        }
    }

    /// The corner to the upper left of the cell.
    fn put_corner(&self, site: Site, is_floor: bool, pieces: &mut Vec<Piece>) {
        let floor = floor_around_corner(Cell::default(), |offset| match (offset.x, offset.y) {
            (0, 0) => is_floor,
            (0, _) => site.floor & kit::bit_of(Side::Up) != 0,
            (_, 0) => site.floor & kit::bit_of(Side::Left) != 0,
            _ => site.floor & UPPER_LEFT != 0,
        });
        if floor == 0 {
            return;
        }
        let kit = &self.palette_at(site.cells, site.cell).kit;
        let first = pieces.len();
        match site.rooms.at_corner(site.cell, floor) {
            Some(own) => pieces.extend(own.on(kit.surface)),
            None if floor == CORNERS => {}
            None => kit.put(Spot::Corner, floor, site.seed, |piece| pieces.push(piece)),
        }
        for piece in &mut pieces[first..] {
            *piece = piece.moved(Cell::splat(-HALF));
        }
        self.align(kit, &mut pieces[first..]);
    }

    fn put_door(&self, site: Site, state: CellState, pieces: &mut Vec<Piece>) {
        let map = site.cells.map;
        let palette = self.palette_at(site.cells, site.cell);
        let door = match state {
            CellState::Door if self.skips_unlocked && map.lock_at(site.cell).is_some() => return,
            CellState::Door => &palette.closed_door,
            CellState::OpenDoor => &palette.open_door,
            CellState::LockedDoor => &palette.locked_door,
            CellState::Empty | CellState::Floor | CellState::Wall => return,
        };
        let turns = u8::from(map.is_in_upright_wall(site.cell, |other| site.cells.state(other)));
        let first = pieces.len();
        for part in &door.0 {
            pieces.extend(pick(part, site.seed, 11).map(|piece| piece.turned(turns)));
        }
        self.align(&palette.kit, &mut pieces[first..]);
        if state == CellState::LockedDoor {
            pieces.push(self.blockers.wall);
        }
    }

    fn put_furniture(&self, site: Site, pieces: &mut Vec<Piece>) {
        for spawn in self.spawns.shown_near(site.cells.map, site.cell) {
            let Some(Furnishing {
                prop,
                fills_footprint,
            }) = &self.furniture[spawn.rule]
            else {
                continue;
            };
            let area = if *fills_footprint {
                Rect::of_cell(site.cell)
            } else {
                spawn.area()
            };
            if site.cell == area.min {
                let to_middle = (area.size() - Cell::splat(1)) * HALF;
                let turns = spawn.facing.opposite() as u8;
                pieces.extend(
                    pick(&prop.choices, site.seed, 12)
                        .map(|piece| piece.turned(turns).moved(to_middle)),
                );
            }
            pieces.extend(&prop.blockers);
        }
    }

    /// Raises a kit's pieces to the map's floor.
    fn align(&self, kit: &Kit, pieces: &mut [Piece]) {
        for piece in pieces {
            piece.lift += self.surface - kit.surface;
        }
    }

    fn feature(&self, id: FeatureId) -> Option<&Prop> {
        self.features.get(usize::from(id).checked_sub(1)?)?.as_ref()
    }

    fn kind_floor(&self, site: Site) -> Option<&Prop> {
        if self.kind_floors.is_empty() {
            return None;
        }
        self.kind_floors[site.cells.map.kind_at(site.cell)?].as_ref()
    }

    fn palette_at(&self, cells: &MapCells, cell: Cell) -> &MeshPalette {
        match &self.palettes[..] {
            [only] => only,
            palettes => {
                &palettes[cells
                    .map
                    .zone_at(cells.map.bounds().clamp(cell))
                    .unwrap_or(0)]
            }
        }
    }
}

impl Site<'_> {
    /// Whether it is plain floor, with no spawn and with room to walk past.
    fn is_bare(self) -> bool {
        let map = self.cells.map;
        map.state(self.cell) == CellState::Floor
            && self.floor.count_ones() >= 5
            && !map.has_spawn_in(Rect::of_cell(self.cell), false)
    }
}

/// Outdoors, a hedge is floor with something on it that cannot be passed.
#[inline]
fn is_floor(cells: &MapCells, cell: Cell) -> bool {
    let is_outside = !cells.map.bounds().contains(cell)
        && cells.map.has_border
        && cells.ground(cell) != NO_FEATURE;
    cells.state(cell).is_tiled_as_floor() && !is_outside
}

#[inline]
fn pick(choices: &Choices, seed: Seed, draw: i64) -> impl Iterator<Item = Piece> {
    choices.choose(|| seed.numbered(draw)).iter().copied()
}
