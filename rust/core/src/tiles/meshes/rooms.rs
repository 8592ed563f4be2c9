//! Prefabs that were built in GridMaps: their text for the recipe, and their pieces on a map.
//!
//! A room shows its own pieces on a spot for as long as the floor around that lies as it was built.
//! Elsewhere, as at its entrances, the theme takes over.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::kit::{SIDES, turn};
use super::piece::{Piece, Shape};
use super::reading::{BuiltLevel, floor_around_corner};
use crate::grid::{Cell, Rect};
use crate::map::{Map, PlacedPrefab};
use crate::tiles::schedule::BLOCK;

pub struct BuiltRoom {
    pub text: String,
    /// The scene's cells that the text covers.
    pub bounds: Rect,
    level: BuiltLevel,
    /// Whether its walls fill their cells.
    has_blocks: bool,
}

impl BuiltRoom {
    /// `entrances` are points in thousandths of a cell, where (0, 0) is the middle of that cell.
    /// With none, each gap in the walls is one.
    pub fn new(level: BuiltLevel, entrances: &[Cell], shapes: &[Shape]) -> Self {
        let floor = &level.floor;
        let walls: BTreeSet<Cell> = floor
            .iter()
            .flat_map(|cell| cell.ring())
            .filter(|cell| !floor.contains(cell))
            .collect();
        let is_block = |cell: &&Cell| {
            level
                .stack(**cell)
                .iter()
                .any(|&piece| level.is_wall(piece, shapes))
        };
        let has_blocks = 2 * walls.iter().filter(is_block).count() > walls.len();
        // Among blocks, a gap is a cell of floor in the line of the wall.
        let gaps = level
            .gaps
            .iter()
            .map(|&(cell, way)| if has_blocks { cell } else { cell + way });
        let mut openings: BTreeSet<Cell> = gaps.collect();
        let inside: BTreeSet<Cell> = floor.difference(&openings).copied().collect();
        let ring: BTreeSet<Cell> = inside
            .iter()
            .flat_map(|cell| cell.ring())
            .filter(|cell| !inside.contains(cell))
            .collect();
        for &point in entrances {
            let beside_floor = ring
                .iter()
                .filter(|cell| cell.neighbors().iter().any(|other| inside.contains(other)));
            openings.extend(
                beside_floor.min_by_key(|&&cell| (cell * super::CELL).distance_squared(point)),
            );
        }

        let bounds = Rect::around(ring.iter().copied()).unwrap_or_default();
        let mut text = String::new();
        for cell in bounds.cells() {
            text.push(match cell {
                _ if inside.contains(&cell) => '.',
                _ if !ring.contains(&cell) => ' ',
                _ if openings.contains(&cell) => '+',
                _ => '#',
            });
            if cell.x == bounds.end.x - 1 {
                text.push('\n');
            }
        }
        Self {
            text,
            bounds,
            level,
            has_blocks,
        }
    }

    pub fn has_floor(&self, cell: Cell) -> bool {
        self.level.floor.contains(&cell)
    }

    pub fn surface(&self) -> i32 {
        self.level.surface
    }
}

struct PlacedRoom {
    room: Rc<BuiltRoom>,
    placement: PlacedPrefab,
}

/// The built rooms of one map.
#[derive(Default)]
pub struct BuiltRooms {
    list: Vec<PlacedRoom>,
    by_block: BTreeMap<Cell, Vec<usize>>,
}

/// A room's own pieces for one spot.
pub(super) struct OwnPieces<'a> {
    stack: &'a [Piece],
    turns: u8,
    surface: i32,
}

impl OwnPieces<'_> {
    /// Turned with their room, and on a floor of this height.
    pub(super) fn on(&self, surface: i32) -> impl Iterator<Item = Piece> {
        self.stack
            .iter()
            .map(move |piece| piece.turned(self.turns).raised(surface - self.surface))
    }
}

impl BuiltRooms {
    /// `rooms` has an entry for each of the recipe's prefabs.
    pub fn of(map: &Map, rooms: &[Option<Rc<BuiltRoom>>]) -> Self {
        let mut placed = Self::default();
        for placement in map
            .rooms()
            .iter()
            .filter_map(|(_, room)| room.prefab.clone())
        {
            let Some(room) = rooms[placement.index].clone() else {
                continue;
            };
            for block in area_of(&room, &placement).grown(1).blocks(BLOCK).cells() {
                placed
                    .by_block
                    .entry(block)
                    .or_default()
                    .push(placed.list.len());
            }
            placed.list.push(PlacedRoom { room, placement });
        }
        placed
    }

    /// `floor` is the ring mask of the neighbours that are floor now.
    #[inline]
    pub(super) fn at_cell(&self, cell: Cell, is_floor: bool, floor: u8) -> Option<OwnPieces<'_>> {
        self.near(cell)?.find_map(|placed| {
            let level = &placed.room.level;
            let place = placed.place_of(cell);
            let is_as_built = if is_floor {
                // Blocks stay whole whatever is dug beside them.
                let has_its_walls =
                    turn(level.walls_around(place), placed.turns()) == !floor & SIDES;
                level.floor.contains(&place) && (has_its_walls || placed.room.has_blocks)
            } else {
                !level.floor.contains(&place)
                    && placed.room.has_blocks
                    && !level.stack(place).is_empty()
            };
            is_as_built.then(|| placed.own(level.stack(place)))
        })
    }

    /// For the upper left corner of `cell`, around which `floor` is the mask of floor now.
    #[inline]
    pub(super) fn at_corner(&self, cell: Cell, floor: u8) -> Option<OwnPieces<'_>> {
        self.near(cell)?.find_map(|placed| {
            let level = &placed.room.level;
            let [first, second] = [cell, cell - Cell::splat(1)].map(|cell| placed.place_of(cell));
            let corner = Cell::new(first.x.max(second.x), first.y.max(second.y));
            let as_built = floor_around_corner(corner, |place| level.floor.contains(&place));
            let stack = level.corners.get(&corner).map_or(&[][..], Vec::as_slice);
            (turn(as_built, placed.turns()) == floor).then(|| placed.own(stack))
        })
    }

    #[inline]
    fn near(&self, cell: Cell) -> Option<impl Iterator<Item = &PlacedRoom>> {
        if self.list.is_empty() {
            return None;
        }
        let indices = self.by_block.get(&cell.divided(Cell::splat(BLOCK)))?;
        Some(indices.iter().map(|&index| &self.list[index]))
    }
}

impl PlacedRoom {
    fn turns(&self) -> u8 {
        self.placement.orientation.quarter_turns
    }

    /// The scene's cell for a cell of the map.
    fn place_of(&self, cell: Cell) -> Cell {
        self.placement.place_of(cell) + self.room.bounds.min
    }

    fn own<'a>(&self, stack: &'a [Piece]) -> OwnPieces<'a> {
        OwnPieces {
            stack,
            turns: self.turns(),
            surface: self.room.surface(),
        }
    }
}

/// The cells of the map that the room covers, walls included.
pub fn area_of(room: &BuiltRoom, placement: &PlacedPrefab) -> Rect {
    let corners = [Cell::default(), room.bounds.size() - Cell::splat(1)];
    Rect::around(corners.map(|place| placement.locate(place))).unwrap_or_default()
}
