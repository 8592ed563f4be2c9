//! Reads the furniture of an example into rooms and pieces, for a room kind.
//!
//! `tiles` picks out the tiles of furniture, and `joining` makes things of them. The binding tells
//! of the nodes.

mod joining;
mod rooms;
mod tiles;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::level::ExampleLevel;
use super::reading::Reading;
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::recipe::{
    ExampleThing, FurnishedRoom, MAX_EXAMPLE_ROOMS, MAX_EXAMPLE_THINGS, MAX_PIECE_SIDE, SpawnRule,
};
use crate::tiles::LayerTile;
use tiles::{HIGHEST_HANGING, TileSurvey};

/// With fewer things, a room is a bare corner of a level that has well furnished ones.
const ENOUGH_FOR_A_ROOM: usize = 4;
/// Larger tiles that can be walked over are a rug, which other spawns may stand on.
const LARGEST_SEAT: i64 = 2;

/// A node that may be furniture.
pub struct FurnitureNode {
    /// The scene's cells that it stands on.
    pub rect: Rect,
    pub is_solid: bool,
    pub is_seen: bool,
    /// Equal for nodes that look alike.
    pub look_hash: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PieceSource {
    /// Tiles of one layer, each with its offset from the footprint's top left cell.
    Tiles(Vec<(Cell, LayerTile)>),
    /// An index into the nodes, and the scene's cell at the footprint's top left.
    Node(usize, Cell),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FurniturePiece {
    /// The layer of its tiles. Nodes are drawn after all layers.
    drawing_order: usize,
    pub source: PieceSource,
    pub size: Cell,
    is_solid: bool,
    occupies: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Furniture {
    /// In the order of drawing.
    pub pieces: Vec<FurniturePiece>,
    pub rooms: Vec<FurnishedRoom>,
}

/// Why an example's furniture cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FurnitureProblem {
    NoRoom,
    TooManyPieces { count: usize, limit: usize },
}

/// A thing in the painting's cells.
struct FoundThing {
    rect: Rect,
    tiles: Vec<(Cell, LayerTile)>,
    node: Option<usize>,
    is_solid: bool,
    occupies: bool,
}

impl FurniturePiece {
    pub fn rule(&self, kind: &str, name: &str) -> SpawnRule {
        SpawnRule {
            name: name.into(),
            kind: kind.into(),
            is_of_example: true,
            footprint: self.size,
            blocks_movement: self.is_solid,
            occupies_cell: self.occupies,
            ..SpawnRule::default()
        }
    }
}

impl Furniture {
    pub fn read(
        level: &ExampleLevel,
        reading: &Reading,
        nodes: &[FurnitureNode],
    ) -> Result<Self, FurnitureProblem> {
        if reading.floor.is_empty() {
            return Err(FurnitureProblem::NoRoom);
        }
        let survey = TileSurvey::of(level, reading);
        let floor = &survey.floor;
        let mut things = Vec::new();
        for tiles in joining::things_of(&survey.furniture(), &level.art) {
            if !survey.is_patch_of_ground(&tiles) {
                things.extend(FoundThing::of_tiles(tiles, level, floor));
            }
        }
        for (index, node) in nodes.iter().enumerate() {
            let rect = node.rect.moved(level.painting.corner * -1);
            if !survey.left_out.has(rect.center()) {
                things.extend(FoundThing::of_node(index, node, rect, floor));
            }
        }

        let rooms = share_out(things, floor);
        let count = rooms.iter().map(|(_, things)| things.len()).sum();
        if count > MAX_EXAMPLE_THINGS {
            let limit = MAX_EXAMPLE_THINGS;
            return Err(FurnitureProblem::TooManyPieces { count, limit });
        }
        Ok(Self::of_rooms(rooms, floor, nodes, level.painting.corner))
    }

    fn of_rooms(
        mut rooms: Vec<(Rect, Vec<FoundThing>)>,
        floor: &BitGrid,
        nodes: &[FurnitureNode],
        corner: Cell,
    ) -> Self {
        let mut pieces = BTreeSet::new();
        for (_, things) in &mut rooms {
            settle_overlaps(things);
            pieces.extend(things.iter().map(|thing| thing.piece(corner)));
        }
        let pieces = Vec::from_iter(pieces);
        // Hashes differ between runs, so a look is known by the first piece that has it.
        let mut first_with_hash = BTreeMap::new();
        let mut looks = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            looks.push(match piece.source {
                PieceSource::Node(node, _) => *first_with_hash
                    .entry(nodes[node].look_hash)
                    .or_insert(index),
                PieceSource::Tiles(_) => index,
            });
        }

        let mut furnished = Vec::new();
        for (bounds, things) in rooms {
            let place = |thing: &FoundThing| {
                let own = thing.piece(corner);
                let piece = pieces.partition_point(|other| *other < own);
                let is_walled = |side: &Side| !floor.any_in(thing.rect.beside(*side));
                ExampleThing {
                    piece,
                    look: looks[piece],
                    at: thing.rect.min - bounds.min,
                    walls: Side::ALL
                        .into_iter()
                        .filter(is_walled)
                        .map(Side::flag)
                        .sum(),
                }
            };
            furnished.push(FurnishedRoom {
                size: bounds.size(),
                things: things.iter().map(place).collect(),
            });
        }
        Self {
            pieces,
            rooms: furnished,
        }
    }
}

impl FoundThing {
    /// A solid thing stands on the cells that collide, and the rest of its art hangs over.
    fn of_tiles(
        tiles: Vec<(Cell, LayerTile)>,
        level: &ExampleLevel,
        floor: &BitGrid,
    ) -> Option<Self> {
        let all = Rect::around(tiles.iter().map(|&(cell, _)| cell))?;
        let is_base =
            |&&(cell, tile): &&(Cell, LayerTile)| floor.has(cell) && level.art.collides(&[tile]);
        let base = Rect::around(tiles.iter().filter(is_base).map(|&(cell, _)| cell));
        let (mut rect, hangs) = footing(base.unwrap_or(all), floor)?;
        let is_barrier = |&(cell, tile): &(Cell, LayerTile)| {
            let mut stack = level.painting.stack(cell).iter();
            level.art.collides(&[tile])
                && !stack.any(|&other| other != tile && level.art.collides(&[other]))
        };
        // A hedge is the wall itself, and hangs on none.
        if hangs && tiles.iter().any(is_barrier) {
            return None;
        }
        if base.is_some() {
            // The end of a railing may have been read as wall.
            let rows = rect.min.y..rect.end.y;
            for &(cell, _) in tiles.iter().filter(|(cell, _)| rows.contains(&cell.y)) {
                if !floor.has(cell) {
                    rect = rect.union(Rect::of_cell(cell));
                }
            }
        }
        if rect.width() > MAX_PIECE_SIDE {
            return None;
        }
        Some(Self {
            rect,
            tiles,
            node: None,
            is_solid: base.is_some(),
            occupies: base.is_some() || (!hangs && rect.area() <= LARGEST_SEAT),
        })
    }

    fn of_node(index: usize, node: &FurnitureNode, rect: Rect, floor: &BitGrid) -> Option<Self> {
        let (rect, hangs) = footing(rect, floor)?;
        // What cannot be seen and lies off the floor is a part of the level's workings.
        if hangs && !node.is_seen {
            return None;
        }
        let is_solid = node.is_solid && !hangs;
        Some(Self {
            rect,
            tiles: Vec::new(),
            node: Some(index),
            is_solid,
            occupies: is_solid || (node.is_seen && !hangs && rect.area() <= LARGEST_SEAT),
        })
    }

    fn piece(&self, corner: Cell) -> FurniturePiece {
        let to_own = |&(cell, tile): &(Cell, LayerTile)| (cell - self.rect.min, tile);
        FurniturePiece {
            drawing_order: self
                .tiles
                .first()
                .map_or(usize::MAX, |&(_, (layer, _))| layer),
            source: match self.node {
                Some(node) => PieceSource::Node(node, self.rect.min + corner),
                None => PieceSource::Tiles(self.tiles.iter().map(to_own).collect()),
            },
            size: self.rect.size(),
            is_solid: self.is_solid,
            occupies: self.occupies,
        }
    }
}

/// The floor that a thing stands on. For one that hangs on a wall, it is the floor at the wall's
/// foot, and the flag is set.
fn footing(rect: Rect, floor: &BitGrid) -> Option<(Rect, bool)> {
    if rect.width().max(rect.height()) > MAX_PIECE_SIDE {
        return None;
    }
    let on_floor = |rect: Rect| Rect::around(rect.cells().filter(|&cell| floor.has(cell)));
    if let Some(own) = on_floor(rect) {
        return Some((own, false));
    }
    let below = (0..HIGHEST_HANGING).map(|rows| rect.beside(Side::Down).moved(Cell::new(0, rows)));
    let beside = [Side::Left, Side::Right, Side::Up].map(|side| rect.beside(side));
    let foot = below.chain(beside).find_map(on_floor)?;
    Some((foot, true))
}

/// The best furnished rooms, each with its bounds and its things. Those in passages are left out.
fn share_out(things: Vec<FoundThing>, floor: &BitGrid) -> Vec<(Rect, Vec<FoundThing>)> {
    let found = rooms::of_floor(floor);
    let mut rooms: Vec<_> = found.bounds.iter().map(|&it| (it, Vec::new())).collect();
    for thing in things {
        let mut near = std::iter::once(thing.rect.center()).chain(thing.rect.grown(1).cells());
        if let Some(room) = near.find_map(|cell| found.room_at(cell)) {
            let (bounds, own) = &mut rooms[room];
            *bounds = bounds.union(thing.rect);
            own.push(thing);
        }
    }
    let most = rooms
        .iter()
        .map(|(_, things)| things.len())
        .fold(0, usize::max);
    let least = most.div_ceil(4).clamp(1, ENOUGH_FOR_A_ROOM);
    rooms.retain(|(_, things)| things.len() >= least);
    rooms.sort_by_key(|(bounds, things)| (Reverse(things.len()), *bounds));
    rooms.truncate(MAX_EXAMPLE_ROOMS);
    rooms
}

/// Gives each cell to one thing. A solid one gives way to a larger one, so a candle on a table
/// takes no space of its own.
fn settle_overlaps(things: &mut [FoundThing]) {
    things.sort_by_key(|thing| (!thing.is_solid, Reverse(thing.rect.area()), thing.rect));
    let mut held: Vec<Rect> = Vec::new();
    for thing in things.iter_mut().filter(|thing| thing.occupies) {
        let is_free = |rect: Rect| !held.iter().any(|other| other.intersects(rect));
        if !is_free(thing.rect) {
            let rest = Rect::around(
                thing
                    .rect
                    .cells()
                    .filter(|&cell| is_free(Rect::of_cell(cell))),
            );
            match rest.filter(|&rest| thing.is_solid && is_free(rest)) {
                Some(rest) => thing.rect = rest,
                None => {
                    thing.is_solid = false;
                    thing.occupies = false;
                    continue;
                }
            }
        }
        held.push(thing.rect);
    }
}
