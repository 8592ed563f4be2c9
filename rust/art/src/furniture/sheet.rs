//! Lays all furniture and floors out in one image, with a band for each kind.

use super::kind::Kind;
use crate::canvas::{Canvas, TILE};
use crate::palette::CLEAR;
use crate::tile_set_text;

pub(crate) struct Sheet {
    /// Each picture, with its column and row.
    tiles: Vec<(usize, usize, Canvas)>,
    columns: usize,
    rows: usize,
}

impl Sheet {
    pub(crate) fn of(kinds: &[Kind]) -> Self {
        let mut sheet = Self {
            tiles: Vec::new(),
            columns: 0,
            rows: 0,
        };
        for kind in kinds {
            let row = sheet.rows;
            let mut column = 0;
            let pieces = kind.pieces.iter();
            let pictures = pieces.flat_map(|piece| piece.fronts.iter().chain(&piece.sides));
            for picture in kind.floor.iter().chain(pictures) {
                if sheet.coords_of(picture).is_none() {
                    let (columns, rows) = cells_of(picture);
                    sheet.tiles.push((column, row, picture.clone()));
                    column += columns;
                    sheet.columns = sheet.columns.max(column);
                    sheet.rows = sheet.rows.max(row + rows);
                }
            }
        }
        sheet
    }

    pub(super) fn coords_of(&self, picture: &Canvas) -> Option<(usize, usize)> {
        let found = self.tiles.iter().find(|(_, _, known)| known == picture);
        found.map(|&(column, row, _)| (column, row))
    }

    pub(crate) fn image(&self) -> Canvas {
        let pixels = |cells: usize| cells as i32 * TILE;
        let mut image = Canvas::new(pixels(self.columns), pixels(self.rows), |_, _| CLEAR);
        for (column, row, picture) in &self.tiles {
            image = image.with(picture, pixels(*column), pixels(*row));
        }
        image
    }

    /// No tile collides, so that the addon gives solid pieces the physics layers of the walls.
    pub(crate) fn tile_set(&self) -> String {
        let mut text = String::new();
        for (x, y, picture) in &self.tiles {
            let (columns, rows) = cells_of(picture);
            let mut properties = Vec::new();
            if rows > 1 {
                text += &format!("{x}:{y}/size_in_atlas = Vector2i({columns}, {rows})\n");
                // The top row is headroom, so the rest is centred on the footprint.
                properties.push(format!("texture_origin = Vector2i(0, {})", TILE / 2));
            }
            text += &tile_set_text::tile_entry(*x, *y, &properties);
        }
        tile_set_text::with_one_image("furniture", &text, "")
    }
}

/// The columns and rows that a picture takes.
pub(super) fn cells_of(picture: &Canvas) -> (usize, usize) {
    let (width, height) = picture.size();
    ((width / TILE) as usize, (height / TILE) as usize)
}
