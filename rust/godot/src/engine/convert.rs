//! Converts between the core's values and the engine's, for the methods that scripts call.

use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::CellKind;
use mapgen_core::recipe::PropertyReader;
use mapgen_core::tiles::Tile;
use mapgen_core::{Error, Result};

pub(crate) fn to_cell(vector: Vector2i) -> Cell {
    Cell::new(vector.x, vector.y)
}

pub(crate) fn to_vector(cell: Cell) -> Vector2i {
    Vector2i::new(cell.x, cell.y)
}

pub(crate) fn to_rect(rect: Rect) -> Rect2i {
    Rect2i::new(to_vector(rect.min), to_vector(rect.size()))
}

pub(crate) fn to_vectors(cells: impl IntoIterator<Item = Cell>) -> Array<Vector2i> {
    cells.into_iter().map(to_vector).collect()
}

pub(crate) fn to_kind(kind: i64) -> Result<CellKind> {
    PropertyReader::default().choice("kind", kind, "CELL_", &CellKind::ALL)
}

pub(crate) fn to_tile(source: i32, atlas: Vector2i, alternative: i32) -> Tile {
    Tile {
        source: source as u16,
        atlas: [atlas.x as u16, atlas.y as u16],
        alternative: alternative as u16,
    }
}

pub(crate) fn atlas_coords(tile: Tile) -> Vector2i {
    Vector2i::new(tile.atlas[0].into(), tile.atlas[1].into())
}

/// The cells of a typed or untyped array. `argument` is its name in the error.
pub(crate) fn to_cells(array: &AnyArray, argument: &str) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    for (index, item) in array.iter_shared().enumerate() {
        let Ok(vector) = item.try_to::<Vector2i>() else {
            let name = format!("{argument}[{index}]");
            return Err(Error::setting(name, &item, "must be a Vector2i"));
        };
        cells.push(to_cell(vector));
    }
    Ok(cells)
}

pub(crate) fn code_of(error: &Error) -> Code {
    match error {
        Error::Setting { .. }
        | Error::Unplayable { .. }
        | Error::Prefab { .. }
        | Error::Flow { .. }
        | Error::Sketch(_)
        | Error::Edit { .. } => Code::ERR_INVALID_PARAMETER,
        Error::UnknownId { .. } => Code::ERR_DOES_NOT_EXIST,
        Error::Save(_) | Error::Delta(_) => Code::ERR_INVALID_DATA,
        Error::Cancelled => Code::ERR_SKIP,
        Error::WrongThread(_) => Code::ERR_UNAVAILABLE,
        Error::WorkerDied => Code::ERR_BUG,
    }
}

pub(crate) fn to_code(result: Result<()>) -> Code {
    match result {
        Ok(()) => Code::OK,
        Err(error) => code_of(&error),
    }
}

/// Converts by way of UTF-32, because the engine drops a leading U+FEFF from UTF-8.
pub(crate) fn to_text(text: &str) -> GString {
    text.chars().collect::<Vec<_>>().as_slice().into()
}
