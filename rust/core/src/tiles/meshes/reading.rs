//! Reads a room that was built in GridMaps: where its floor is, and which spot each piece belongs to.
//!
//! A piece belongs where its body is, whichever cell of its grid holds it.

use std::collections::{BTreeMap, BTreeSet};

use super::kit::{CORNERS, SIDES, bit_of};
use super::names::Role;
use super::piece::{CELL, FLUSH, Face, HALF, Piece, Shape, Stack, middle_of};
use crate::grid::{Cell, Side};
use crate::tiles::painting::tally;

/// Floor has at least this much air above it.
pub(super) const HEADROOM: i32 = 250;
/// A piece whose middle is further than this from that of its cell is on an edge.
const OFF_CENTER: i32 = 300;
/// The floor may be this uneven.
const STEP: i32 = 3 * FLUSH;

pub struct BuiltLevel {
    /// The height of the floor.
    pub surface: i32,
    pub(super) floor: BTreeSet<Cell>,
    pub(super) cells: BTreeMap<Cell, Stack>,
    /// By the cell to the lower right. Offsets count from the corner.
    pub(super) corners: BTreeMap<Cell, Stack>,
    /// The cells of floor with a side that nothing closes, and that side.
    pub(super) gaps: BTreeSet<(Cell, Cell)>,
}

impl BuiltLevel {
    /// `None` if there is no floor.
    pub fn read(pieces: &[(Cell, Piece)], shapes: &[Shape]) -> Option<Self> {
        let mut cells = BTreeMap::<Cell, Stack>::new();
        let mut corners = BTreeMap::<Cell, Stack>::new();
        let mut on_edges = Vec::new();
        for &(cell, piece) in pieces {
            let (cell, piece, lean) = in_its_own_cell(cell, piece, shapes);
            if lean == Cell::default() {
                cells.entry(cell).or_default().push(piece);
            } else if lean.x != 0 && lean.y != 0 {
                let corner = cell + (lean + Cell::splat(1)).divided(Cell::splat(2));
                corners
                    .entry(corner)
                    .or_default()
                    .push(piece.moved(lean * -HALF));
            } else {
                on_edges.push((cell, piece, lean));
            }
        }

        let surface = surface_of(&cells, shapes)?;
        let floor: BTreeSet<Cell> = cells
            .iter()
            .filter(|(_, stack)| is_floor(stack, surface, shapes))
            .map(|(&cell, _)| cell)
            .collect();
        for (cell, piece, lean) in on_edges {
            let shift = if !floor.contains(&cell) && floor.contains(&(cell + lean)) {
                lean
            } else {
                Cell::default()
            };
            cells
                .entry(cell + shift)
                .or_default()
                .push(piece.moved(shift * -CELL));
        }
        let mut level = Self {
            surface,
            floor,
            cells,
            corners,
            gaps: BTreeSet::new(),
        };
        let sides = level
            .floor
            .iter()
            .flat_map(|&cell| Side::ALL.map(|side| (cell, side)));
        level.gaps = sides
            .filter(|&(cell, side)| level.is_gap(cell, side, shapes))
            .map(|(cell, side)| (cell, side.step()))
            .collect();
        Some(level)
    }

    pub(super) fn stack(&self, cell: Cell) -> &[Piece] {
        self.cells.get(&cell).map_or(&[], Vec::as_slice)
    }

    /// The sides of the cell that have no floor.
    pub(super) fn walls_around(&self, cell: Cell) -> u8 {
        !cell.ring_mask(|other| self.floor.contains(&other)) & SIDES
    }

    /// Whether a piece is tall enough to be a wall, and is no door.
    pub(super) fn is_wall(&self, piece: Piece, shapes: &[Shape]) -> bool {
        let shape = &shapes[piece.model];
        let eye = self.surface + HEADROOM / 2;
        let is_door = Role::of(&shape.name).is_some_and(Role::is_door)
            || (shape.has_opening && shape.is_thin());
        (piece.bottom(shapes)..piece.top(shapes)).contains(&eye)
            && shape.length() >= HALF
            && !is_door
    }

    fn is_gap(&self, cell: Cell, side: Side, shapes: &[Shape]) -> bool {
        let way = side.step();
        let edge = way * (HALF - HALF / 4);
        let reaches = |piece: Piece| piece.outline(shapes).grown(HALF / 2).contains(edge);
        let own = self.stack(cell).iter().copied();
        let beyond = self
            .stack(cell + way)
            .iter()
            .map(|piece| piece.moved(way * CELL));
        let on_corners = [side.clockwise(), side.clockwise().opposite()]
            .into_iter()
            .flat_map(|along| {
                let lean = way + along.step();
                let stack = self
                    .corners
                    .get(&(cell + (lean + Cell::splat(1)).divided(Cell::splat(2))));
                stack
                    .into_iter()
                    .flatten()
                    .map(move |piece| piece.moved(lean * HALF))
            });
        self.walls_around(cell) & bit_of(side) != 0
            && !beyond.into_iter().any(|piece| self.is_wall(piece, shapes))
            && !own
                .chain(on_corners)
                .any(|piece| self.is_wall(piece, shapes) && reaches(piece))
    }
}

/// Which of the four cells around a corner are floor. The corner is the upper left one of `cell`.
#[inline]
pub(super) fn floor_around_corner(cell: Cell, is_floor: impl Fn(Cell) -> bool) -> u8 {
    let around = [
        Cell::new(0, -1),
        Cell::new(0, 0),
        Cell::new(-1, 0),
        Cell::new(-1, -1),
    ];
    let mut mask = 0;
    for (index, offset) in around.into_iter().enumerate() {
        mask |= u8::from(is_floor(cell + offset)) << (2 * index + 1);
    }
    mask & CORNERS
}

/// The cell that has the piece's middle, the piece as seen from there, and the edge or corner that it
/// lies on.
fn in_its_own_cell(cell: Cell, piece: Piece, shapes: &[Shape]) -> (Cell, Piece, Cell) {
    let middle = middle_of(piece.outline(shapes));
    let shift = (middle + Cell::splat(HALF)).divided(Cell::splat(CELL));
    let middle = middle - shift * CELL;
    let lean = |length: i32| {
        if length.abs() > OFF_CENTER {
            length.signum()
        } else {
            0
        }
    };
    (
        cell + shift,
        piece.moved(shift * -CELL),
        Cell::new(lean(middle.x), lean(middle.y)),
    )
}

/// The faces that cover the middle of a cell, from the lowest up.
fn faces_of(stack: &[Piece], shapes: &[Shape]) -> Vec<Face> {
    let mut faces = Vec::new();
    for piece in stack
        .iter()
        .filter(|piece| shapes[piece.model].covers_its_cell())
    {
        let base = piece.base(shapes);
        faces.extend(shapes[piece.model].faces.iter().map(|face| Face {
            height: base + face.height,
            ..*face
        }));
    }
    faces.sort_unstable();
    faces
}

/// The tops of walls and ceilings could be stood on too, so it is the lowest of the common heights.
fn surface_of(cells: &BTreeMap<Cell, Stack>, shapes: &[Shape]) -> Option<i32> {
    let lowest = |stack: &Stack| {
        let tops = faces_of(stack, shapes)
            .into_iter()
            .filter(|face| face.looks_up);
        tops.map(|face| face.height)
            .find(|&height| is_floor(stack, height, shapes))
    };
    let counts = tally(cells.values().filter_map(lowest));
    let most = *counts.values().max()?;
    counts
        .into_iter()
        .find(|&(_, count)| 5 * count >= most)
        .map(|(height, _)| height)
}

fn is_floor(stack: &[Piece], surface: i32, shapes: &[Shape]) -> bool {
    let faces = faces_of(stack, shapes);
    let has_ground = faces
        .iter()
        .any(|face| face.looks_up && (face.height - surface).abs() <= STEP);
    // A face above that looks up is the top of a block which begins below.
    let above = faces.iter().find(|face| face.height > surface + STEP);
    has_ground && above.is_none_or(|face| !face.looks_up && face.height >= surface + HEADROOM)
}
