//! How map cells lie on a TileMapLayer's own coordinates. The view converts through it.

use std::fmt;

use super::Tile;
use crate::grid::{Cell, Rect};
use crate::recipe::Orientation;
use crate::search::Hexagons;

/// A TileSet's `tile_layout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileLayout {
    Stacked,
    StackedOffset,
    StairsRight,
    StairsDown,
    DiamondRight,
    DiamondDown,
}

impl TileLayout {
    /// In the engine's order.
    pub const ALL: [Self; 6] = [
        Self::Stacked,
        Self::StackedOffset,
        Self::StairsRight,
        Self::StairsDown,
        Self::DiamondRight,
        Self::DiamondDown,
    ];
}

/// A supported tile shape. `upright` is true if the TileSet's offset axis is vertical.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileGrid {
    Square,
    /// In every layout, a map's x runs to the lower right of the screen and its y to the lower
    /// left.
    Isometric {
        layout: TileLayout,
        upright: bool,
    },
    /// Hexagons in the stacked layout. A hexagon touches the four sides of its cell and two of the
    /// corners, so the map's guarantees carry over with no conversion.
    Hexagon {
        upright: bool,
    },
}

impl TileGrid {
    /// `None` if cells touch as squares do.
    pub fn hexagons(self) -> Option<Hexagons> {
        match self {
            Self::Hexagon { upright } => Some(Hexagons { upright }),
            _ => None,
        }
    }

    pub fn to_layer(self, cell: Cell) -> Cell {
        let Self::Isometric { layout, upright } = self else {
            return cell;
        };
        // The place on the screen, in half tiles.
        let across = cell.x.wrapping_sub(cell.y);
        let down = cell.x.wrapping_add(cell.y);
        let shift = i32::from(layout == TileLayout::StackedOffset);
        match layout {
            TileLayout::Stacked | TileLayout::StackedOffset if upright => {
                Cell::new(across, down.wrapping_add(shift) >> 1)
            }
            TileLayout::Stacked | TileLayout::StackedOffset => {
                Cell::new(across.wrapping_add(shift) >> 1, down)
            }
            TileLayout::StairsRight => Cell::new(cell.y.wrapping_neg(), down),
            TileLayout::StairsDown => Cell::new(across, cell.y),
            TileLayout::DiamondRight => Cell::new(cell.y.wrapping_neg(), cell.x),
            TileLayout::DiamondDown => cell,
        }
    }

    pub fn to_cell(self, coords: Cell) -> Cell {
        let Self::Isometric { layout, upright } = self else {
            return coords;
        };
        let x = i64::from(coords.x);
        let y = i64::from(coords.y);
        let shift = if layout == TileLayout::StackedOffset {
            -1
        } else {
            1
        };
        let (across, down) = match layout {
            TileLayout::Stacked | TileLayout::StackedOffset if upright => {
                (x, 2 * y + shift * (x & 1))
            }
            TileLayout::Stacked | TileLayout::StackedOffset => (2 * x + shift * (y & 1), y),
            TileLayout::StairsRight => (2 * x + y, y),
            TileLayout::StairsDown => (x, 2 * y + x),
            TileLayout::DiamondRight => (x + y, y - x),
            TileLayout::DiamondDown => (x - y, x + y),
        };
        Cell::new(((down + across) / 2) as i32, ((down - across) / 2) as i32)
    }

    /// A rectangle of the layer's coordinates that holds all of `cells`.
    pub fn layer_bounds(self, cells: Rect) -> Rect {
        let min = cells.min;
        let max = cells.end - Cell::splat(1);
        let corners = [min, Cell::new(max.x, min.y), Cell::new(min.x, max.y), max];
        Rect::around(corners.map(|corner| self.to_layer(corner))).unwrap_or_default()
    }

    /// The tile as it looks when its cell is mirrored and turned, as far as this shape allows.
    pub fn orient(self, tile: Tile, orientation: Orientation) -> Tile {
        match self {
            Self::Square => {
                let mirrored = if orientation.mirrored {
                    tile.toggled(Tile::FLIP_H)
                } else {
                    tile
                };
                (0..orientation.quarter_turns).fold(mirrored, |tile, _| tile.turned())
            }
            // A mirror image trades the two axes of a diamond, and keeps its height upright.
            Self::Isometric { .. } if orientation.quarter_turns % 2 == 1 => {
                tile.toggled(Tile::FLIP_H)
            }
            _ => tile,
        }
    }

    /// The tile of a door for the other direction of wall.
    pub fn quarter_turned(self, tile: Tile) -> Tile {
        self.orient(
            tile,
            Orientation {
                mirrored: false,
                quarter_turns: 1,
            },
        )
    }

    /// The flips that `random_flip` may use. An isometric block must not stand on its head.
    pub(super) fn harmless_flips(self) -> u16 {
        if matches!(self, Self::Isometric { .. }) {
            Tile::FLIP_H
        } else {
            Tile::FLIP_H | Tile::FLIP_V
        }
    }
}

impl fmt::Display for TileGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axis = |upright| if upright { "vertical" } else { "horizontal" };
        match *self {
            Self::Square => write!(f, "Square"),
            Self::Isometric { layout, upright } => {
                write!(f, "Isometric ({layout:?}, {} offset)", axis(upright))
            }
            Self::Hexagon { upright } => write!(f, "Hexagon ({} offset)", axis(upright)),
        }
    }
}
