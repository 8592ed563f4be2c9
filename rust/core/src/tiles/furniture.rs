//! The tiles of spawns whose rule has a brush, and the floors of room kinds.

use super::{Brush, MapCells, PaintedSpawns, PieceShown, Tile, TileGrid};
use crate::grid::{Cell, Rect};
use crate::map::{CellState, Map};

/// What a piece looks like when it faces one way.
#[derive(Clone)]
pub enum PieceArt {
    /// A tile on each cell of its footprint.
    Fill(Brush),
    /// One tile, on the middle cell or on the one above and left of the middle.
    Single(Brush),
    /// Each pattern's offsets count from its top left corner.
    Patterns(Vec<Vec<(Cell, Tile)>>),
}

#[derive(Clone)]
pub struct PieceView {
    pub art: PieceArt,
    pub is_mirrored: bool,
    pub layer: usize,
    /// For the tiles of a pattern that lie outside the footprint, and so maybe on another piece.
    pub overhang_layer: usize,
}

/// How one rule's spawns are painted.
#[derive(Clone)]
pub struct PieceBrush {
    /// For each facing, in the order of `Side::ALL`.
    pub views: Vec<PieceView>,
    pub shown: PieceShown,
    /// The invisible tile that stops bodies, if the brush's own tiles do not.
    pub blocker: Option<Tile>,
}

#[derive(Clone)]
pub struct KindFloor {
    pub brush: Brush,
    pub layer: usize,
}

#[derive(Clone, Default)]
pub struct FurnitureTiles {
    /// One for each of the recipe's room kinds, or none at all.
    pub floors: Vec<Option<KindFloor>>,
    /// For each palette, the layer of the pieces' blockers.
    pub blocker_layers: Vec<usize>,
    /// One for each of the recipe's spawn rules.
    pieces: Vec<Option<PieceBrush>>,
    pub spawns: PaintedSpawns,
}

impl FurnitureTiles {
    /// `pieces` has one for each of the recipe's spawn rules.
    pub fn set_pieces(&mut self, pieces: Vec<Option<PieceBrush>>) {
        let mut reach = 0;
        for view in pieces.iter().flatten().flat_map(|piece| &piece.views) {
            if let PieceArt::Patterns(patterns) = &view.art {
                for size in patterns.iter().map(|pattern| pattern_size(pattern)) {
                    reach = reach.max(size.x.max(size.y) / 2);
                }
            }
        }
        self.spawns = PaintedSpawns::new(
            pieces
                .iter()
                .map(|piece| Some(piece.as_ref()?.shown))
                .collect(),
            reach,
        );
        self.pieces = pieces;
    }

    pub(super) fn tiles_at(
        &self,
        cells: &MapCells,
        zone: usize,
        tile_grid: TileGrid,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        let map = cells.map;
        if let Some((kind, floor)) = self.floor_at(map, cell) {
            let is_alike = |other| self.floor_at(map, other).is_some_and(|(it, _)| it == kind);
            let seed = cells.seed_at(cell).numbered(4);
            let alike = || cell.ring_mask(is_alike);
            put(floor.layer, floor.brush.pick(seed, tile_grid, alike));
        }
        for spawn in self.spawns.shown_near(map, cell) {
            let Some(piece) = &self.pieces[spawn.rule] else {
                continue;
            };
            let view = &piece.views[spawn.facing as usize];
            let is_inside = spawn.area().contains(cell);
            if let Some(tile) = view.tile_at(cells, tile_grid, spawn.area(), cell) {
                let layer = if is_inside {
                    view.layer
                } else {
                    view.overhang_layer
                };
                put(layer, tile);
            }
            if is_inside && let Some(blocker) = piece.blocker {
                put(self.blocker_layers[zone], blocker);
            }
        }
    }

    /// The kind of the cell's room and its floor, if that has one.
    fn floor_at(&self, map: &Map, cell: Cell) -> Option<(usize, &KindFloor)> {
        if self.floors.is_empty() || map.state(cell) != CellState::Floor {
            return None;
        }
        let kind = map.kind_at(cell)?;
        Some((kind, self.floors.get(kind)?.as_ref()?))
    }
}

impl PieceView {
    /// `area` is the piece's footprint.
    fn tile_at(
        &self,
        cells: &MapCells,
        tile_grid: TileGrid,
        area: Rect,
        cell: Cell,
    ) -> Option<Tile> {
        let seed_at = |cell| cells.seed_at(cell).numbered(5);
        let tile = match &self.art {
            PieceArt::Fill(brush) if area.contains(cell) => {
                let alike = || cell.ring_mask(|other| area.contains(other));
                brush.pick(seed_at(cell), tile_grid, alike)
            }
            PieceArt::Single(brush) if cell == centered_corner(area, Cell::splat(1)) => {
                brush.pick(seed_at(cell), tile_grid, || 0)
            }
            PieceArt::Patterns(patterns) => {
                let choice = seed_at(area.min).below(patterns.len() as u32);
                let pattern = &patterns[choice as usize];
                let offset = cell - centered_corner(area, pattern_size(pattern));
                pattern.iter().find(|&&(place, _)| place == offset)?.1
            }
            _ => return None,
        };
        let flips = if self.is_mirrored { Tile::FLIP_H } else { 0 };
        Some(tile.toggled(flips))
    }
}

pub fn pattern_size(pattern: &[(Cell, Tile)]) -> Cell {
    let bounds = Rect::around(pattern.iter().map(|&(cell, _)| cell));
    bounds.map_or(Cell::default(), Rect::size)
}

/// Where something of this size begins if it is centred on `area`. Half cells round up and to the
/// left, so a pattern that is one cell taller than its footprint stands on it.
fn centered_corner(area: Rect, size: Cell) -> Cell {
    let slack = area.size() - size;
    area.min + Cell::new(slack.x.div_euclid(2), slack.y.div_euclid(2))
}
