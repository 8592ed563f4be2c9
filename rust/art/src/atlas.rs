//! Where each of a theme's tiles lies in its image.

use crate::canvas::Canvas;
use crate::themes::Theme;
use crate::tile::{Role, Tile};

const COLUMNS: usize = 12;

/// Each group starts a new row, so that tiles are easy to find in the image.
fn rows(theme: &Theme) -> impl Iterator<Item = &[Tile]> {
    theme.groups.iter().flat_map(|group| group.chunks(COLUMNS))
}

pub(crate) fn image(theme: &Theme) -> Canvas {
    let rows: Vec<Vec<_>> = rows(theme)
        .map(|row| row.iter().map(|tile| &tile.image).collect())
        .collect();
    Canvas::sheet(&rows)
}

/// Every tile with its atlas coordinates.
pub(crate) fn tiles(theme: &Theme) -> impl Iterator<Item = (usize, usize, &Tile)> {
    rows(theme)
        .enumerate()
        .flat_map(|(y, row)| row.iter().enumerate().map(move |(x, tile)| (x, y, tile)))
}

pub(crate) fn coords(theme: &Theme, role: Role) -> impl Iterator<Item = (usize, usize)> {
    tiles(theme)
        .filter(move |(_, _, tile)| tile.role == role)
        .map(|(x, y, _)| (x, y))
}
