//! Where a map's painted prefabs lie, and which cells show their tiles in place of the theme's.

use std::collections::BTreeMap;
use std::rc::Rc;

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellState, PlacedPrefab, RoomId};
use mapgen_core::tiles::schedule::BLOCK;

use super::ResolvedThemes;
use crate::resources::{PaintedCell, PaintedRoom, RoomPart};

pub(super) struct PlacedRoom {
    pub painted: Rc<PaintedRoom>,
    pub placement: PlacedPrefab,
    /// Whether the theme paints with one of its TileSets.
    has_the_themes_look: bool,
    pub id: RoomId,
    /// The cells that it covers, walls included.
    pub area: Rect,
}

/// A room shows its own tiles on a cell while that is of the kind that was painted. Otherwise the
/// theme takes over: at the entrances, along the corridors that come in through them, and where the
/// player has dug.
pub(super) struct PlacedRooms {
    themes: Rc<ResolvedThemes>,
    pub list: Vec<PlacedRoom>,
    /// The rooms that have a part in each square of the map.
    by_block: BTreeMap<Cell, Vec<usize>>,
}

impl PlacedRooms {
    pub(super) fn of(
        map: &Map,
        themes: &Rc<ResolvedThemes>,
        painted: &[Option<Rc<PaintedRoom>>],
    ) -> Self {
        let mut rooms = Self {
            themes: themes.clone(),
            list: Vec::new(),
            by_block: BTreeMap::new(),
        };
        for (id, room) in map.rooms().iter() {
            let Some(placement) = &room.prefab else {
                continue;
            };
            let Some(painted) = painted[placement.index].clone() else {
                continue;
            };
            let corners = [Cell::default(), painted.size - Cell::splat(1)]
                .map(|place| placement.locate(place));
            let area = Rect::around(corners).unwrap_or_default();
            let index = rooms.list.len();
            for block in area.blocks(BLOCK).cells() {
                rooms.by_block.entry(block).or_default().push(index);
            }
            let has_the_themes_look = themes
                .specs
                .iter()
                .any(|spec| painted.tile_sets.contains(&spec.tile_set));
            rooms.list.push(PlacedRoom {
                id,
                area,
                has_the_themes_look,
                painted,
                placement: placement.clone(),
            });
        }
        rooms
    }

    /// Whether a room shows its own tiles on the cell.
    pub(super) fn covers(&self, map: &Map, cell: Cell) -> bool {
        let Some((index, place)) = self.painted_at(cell) else {
            return false;
        };
        let room = &self.list[index];
        let painted = &room.painted.cells[place];
        is_as_painted(map, cell, painted) && !self.gives_way_to_a_corridor(map, cell, room, painted)
    }

    /// Whether the room shows a wall here that a body could get into.
    pub(super) fn shows_leaky_wall(&self, map: &Map, cell: Cell) -> bool {
        let is_leaky =
            |(index, place): (usize, Cell)| !self.list[index].painted.cells[place].is_solid;
        self.painted_at(cell).is_some_and(is_leaky)
            && map.state(cell) == CellState::Wall
            && self.covers(map, cell)
    }

    /// Whether the theme paints this cell of the room's wall, because a corridor that passes
    /// through the wall needs its own walls there. If the room has the theme's look, that includes
    /// the inner wall, where the two meet in a corner.
    fn gives_way_to_a_corridor(
        &self,
        map: &Map,
        cell: Cell,
        room: &PlacedRoom,
        painted: &PaintedCell,
    ) -> bool {
        let may_give_way = match painted.part {
            RoomPart::Floor | RoomPart::DoorFrame => false,
            RoomPart::InnerWall => room.has_the_themes_look,
            RoomPart::OuterWall => true,
        };
        let is_own_floor = |other: Cell| {
            let own = room.painted.cells.get(room.placement.place_of(other));
            own.is_some_and(|own| own.part == RoomPart::Floor)
        };
        let tiler = &self.themes.tiler;
        let is_corridor = |other: Cell| {
            map.state(other).is_tiled_as_floor()
                && !is_own_floor(other)
                && !tiler.hides_floor(map, cell, other)
        };
        may_give_way && tiler.is_in_wall_of(cell, is_corridor)
    }

    /// The index of the room that has tiles for the cell, and the cell's place in its text. Where
    /// two rooms share a wall, the later one has it.
    #[inline]
    pub(super) fn painted_at(&self, cell: Cell) -> Option<(usize, Cell)> {
        if self.list.is_empty() {
            return None;
        }
        let near = self.by_block.get(&cell.divided(Cell::splat(BLOCK)))?;
        near.iter().rev().find_map(|&index| {
            let room = &self.list[index];
            let place = room.placement.place_of(cell);
            room.painted.cells.has(place).then_some((index, place))
        })
    }
}

fn is_as_painted(map: &Map, cell: Cell, painted: &PaintedCell) -> bool {
    map.state(cell) == painted.state
        && map.feature(cell).map_or("", |feature| &feature.name) == painted.feature
}
