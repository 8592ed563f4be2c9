//! Measures how many cells a look's walls are drawn on, so that fog can show them whole.

use godot::classes::TileSetAtlasSource;
use mapgen_core::grid::Side;
use mapgen_core::tiles::{Palette, Structure, Tile, TileGrid};

use crate::engine::atlas_coords;
use crate::view::{LayerSpec, ResolvedThemes};

const ONE_CELL: [i32; 4] = [1; 4];
const MOST_ROWS_ABOVE: i32 = 8;

/// For each zone and each side of a room. It is empty if every wall keeps to its own cell.
pub(super) fn wall_reach_of(themes: &ResolvedThemes) -> Vec<[i32; 4]> {
    let palettes = themes.tiler.palettes.iter();
    let zones: Vec<_> = palettes.map(|palette| reach_of(palette, themes)).collect();
    if zones.iter().all(|&reach| reach == ONE_CELL) {
        return Vec::new();
    }
    zones
}

fn reach_of(palette: &Palette, themes: &ResolvedThemes) -> [i32; 4] {
    let specs = &themes.specs;
    let mut reach = ONE_CELL;
    let mut rows = 0;
    match &palette.structure {
        Structure::Brushes(surface) => {
            for tile in surface.brush_of_walls().tiles() {
                rows = rows.max(rows_above(&specs[surface.layer_of_walls()], tile));
            }
        }
        Structure::Example(example, layers) => {
            reach = example.wall_reach;
            for &(layer, tile) in &example.wall_tiles {
                rows = rows.max(rows_above(&specs[layers[layer]], tile));
            }
        }
    }
    let mut raise = |side: Side| reach[side as usize] = reach[side as usize].max(1 + rows);
    match themes.tiler.tile_grid {
        TileGrid::Square => raise(Side::Up),
        // The fog's hexagons have no straight way up.
        TileGrid::Hexagon { .. } => {}
        // Up on the screen is up and left on an isometric map.
        _ => {
            raise(Side::Up);
            raise(Side::Left);
        }
    }
    reach
}

/// How many cells above its own the tile's picture reaches into, by more than a quarter.
fn rows_above(spec: &LayerSpec, tile: Tile) -> i32 {
    let Some(top) = top_of_picture(spec, tile) else {
        return 0;
    };
    let height = spec.tile_set.get_tile_size().y.max(1) as f32;
    let above = top / height - 0.5;
    ((above - 0.25).ceil() as i32).clamp(0, MOST_ROWS_ABOVE)
}

/// In pixels above the middle of its cell. `None` for a scene tile.
fn top_of_picture(spec: &LayerSpec, tile: Tile) -> Option<f32> {
    if !spec.tile_set.has_source(tile.source.into()) {
        return None;
    }
    let source = spec.tile_set.get_source(tile.source.into())?;
    let atlas = source.try_cast::<TileSetAtlasSource>().ok()?;
    let coords = atlas_coords(tile);
    let alternative = tile.untransformed().alternative.into();
    if !atlas.has_tile(coords) || !atlas.has_alternative_tile(coords, alternative) {
        return None;
    }
    let origin = atlas
        .get_tile_data(coords, alternative)?
        .get_texture_origin();
    let size = atlas.get_tile_texture_region(coords).size;
    Some(size.y as f32 / 2.0 + origin.y as f32)
}
