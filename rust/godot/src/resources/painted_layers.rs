//! Reads the tiles of a scene's layers, for examples and painted rooms.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::Tile;

use super::{TileSetReader, tile_grid_of};
use crate::engine::{descendants, to_cell, to_vector, transform_within};

/// The layers that can hold tiles, in the order of drawing. The layers of a legacy TileMap are
/// among them.
pub(crate) fn layers_in(root: &Gd<Node>) -> Vec<Gd<TileMapLayer>> {
    let layers = descendants(root)
        .into_iter()
        .filter_map(|node| node.try_cast::<TileMapLayer>().ok());
    layers
        .filter(|layer| layer.get_tile_set().is_some())
        .collect()
}

/// Each tile, with the layer's own coordinates.
pub(crate) fn tiles_on(layer: &Gd<TileMapLayer>) -> Vec<(Cell, Tile)> {
    tiles_in(&layer.get_tile_map_data_as_array())
}

/// `data` is a layer's `tile_map_data`: a version, then six 16-bit numbers for each cell.
pub(super) fn tiles_in(data: &PackedByteArray) -> Vec<(Cell, Tile)> {
    let read = |record: &[u8]| {
        let [x, y, source, column, row, alternative] =
            std::array::from_fn(|at| u16::from_le_bytes([record[2 * at], record[2 * at + 1]]));
        let coords = Cell::new((x as i16).into(), (y as i16).into());
        let tile = Tile {
            source,
            atlas: [column, row],
            alternative,
        };
        (coords, tile)
    };
    let records = data
        .as_slice()
        .get(2..)
        .unwrap_or_default()
        .chunks_exact(12);
    // A cell that was erased stays in the data until the layer's next update.
    records
        .map(read)
        .filter(|(_, tile)| tile.source != u16::MAX)
        .collect()
}

/// A layer's tiles as they are seen on another layer's grid.
pub(super) struct AlignedTiles {
    /// In the other layer's coordinates. The tiles of a mirrored layer are flipped.
    pub tiles: Vec<(Cell, Tile)>,
    /// How far they lie off that grid, in its pixels. It is at most half a tile.
    pub offset: Vector2,
    /// Whether each tile has kept its coordinates and its flips.
    pub is_in_place: bool,
}

/// `own` are the tiles of `layer`. Returns `None` unless its cells are those of `reference`, moved or
/// mirrored.
pub(super) fn tiles_aligned_to(
    own: Vec<(Cell, Tile)>,
    layer: &Gd<TileMapLayer>,
    reference: &Gd<TileMapLayer>,
) -> Option<AlignedTiles> {
    let tile_set = layer.get_tile_set()?;
    let grid = reference.get_tile_set()?;
    let in_scene = |layer: &Gd<TileMapLayer>| transform_within(&layer.clone().upcast(), None);
    let to_reference = in_scene(reference).affine_inverse() * in_scene(layer);
    let size = tile_set.get_tile_size().to_vector2();
    let grid_size = grid.get_tile_size().to_vector2();
    let right = to_reference.a * size.x / grid_size;
    let down = to_reference.b * size.y / grid_size;
    let is_near = |axis: Vector2, unit: Vector2| axis.abs().distance_to(unit) < 0.01;
    if tile_grid_of(&tile_set) != tile_grid_of(&grid)
        || !is_near(right, Vector2::RIGHT)
        || !is_near(down, Vector2::DOWN)
    {
        return None;
    }

    let position_of = |coords: Cell| to_reference * layer.map_to_local(to_vector(coords));
    // A layer that is half a cell off, as a dual grid is, has its cells on the reference's borders.
    // The nudge breaks that tie so that the layer keeps its coordinates.
    let origin = position_of(Cell::default());
    let nudged = origin.move_toward(reference.map_to_local(Vector2i::ZERO), 0.1);
    let offset = origin - reference.map_to_local(reference.local_to_map(nudged));
    let mut flips = 0;
    if right.x < 0.0 {
        flips |= Tile::FLIP_H;
    }
    if down.y < 0.0 {
        flips |= Tile::FLIP_V;
    }
    let atlases = TileSetReader(tile_set);

    if to_reference == Transform2D::IDENTITY && size == grid_size {
        return Some(AlignedTiles {
            tiles: own,
            offset,
            is_in_place: true,
        });
    }
    let align = |&(coords, tile): &(Cell, Tile)| {
        let is_flipped = flips != 0 && atlases.atlas(tile.source.into()).is_some();
        let tile = if is_flipped {
            tile.toggled(flips)
        } else {
            tile
        };
        let coords = reference.local_to_map(position_of(coords) - offset);
        (to_cell(coords), tile)
    };
    let tiles: Vec<_> = own.iter().map(align).collect();
    Some(AlignedTiles {
        is_in_place: tiles == own,
        tiles,
        offset,
    })
}
