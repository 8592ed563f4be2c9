//! Decides which TileSet each of the generator's layers gets: its own, the theme's or the built-in
//! one.

use std::rc::Rc;

use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use mapgen_core::tiles::TileGrid;
use mapgen_core::{Error, Result};

use super::brushes::built_in_theme;
use crate::resources::{ExampleScene, MapGenTheme, PropertyReader, tile_grid_of};
use crate::view::layers::layer_spec::{ExtraLayer, LayerSpec};
use crate::view::layers::targets::own_tile_set;
use crate::view::{TargetLayers, TileGeometry};

/// Where the brushes of the generator's own theme paint floor, walls and decor.
pub(crate) fn theme_layers(
    targets: &TargetLayers,
    theme: Option<&Gd<MapGenTheme>>,
) -> Result<[LayerSpec; 3]> {
    let floor_tile_set = floor_geometry(&targets.floor, theme)?.tile_set;
    let floor = LayerSpec::on(&targets.floor, floor_tile_set);
    if let Some(theme) = theme
        && let Some(scene) = example_of(theme)?
    {
        // The example paints on layers of its own. These are for the brushes of the zones' themes,
        // which must keep off the example's layers.
        let tile_set = theme.bind().brush_tile_set(&scene);
        let names = ["ZoneTiles", "ZoneTiles", "ZoneDecor"];
        return Ok(names.map(|name| floor.child(&tile_set, ExtraLayer::named(name))));
    }

    let wall = match &targets.wall {
        Some(layer) => spec_on(layer, theme, &floor)?,
        None => floor.clone(),
    };
    let decor = match &targets.decor {
        Some(layer) => spec_on(layer, theme, &floor)?,
        None => floor.child(&floor.tile_set, ExtraLayer::named("Decor")),
    };
    Ok([floor, wall, decor])
}

/// The grid that a map would be painted on.
pub(crate) fn floor_geometry(
    layer: &Gd<TileMapLayer>,
    theme: Option<&Gd<MapGenTheme>>,
) -> Result<TileGeometry> {
    let tile_set = match own_tile_set(layer) {
        Some(own) => own,
        None => tile_set_for_floor(theme)?,
    };
    Ok(TileGeometry {
        layer: layer.clone(),
        tile_grid: tile_grid_of(&tile_set)?,
        tile_set,
    })
}

/// Refuses a TileSet whose cells are not laid out as the floor layer's are.
pub(super) fn require_grid(tile_set: &Gd<TileSet>, floor: TileGrid) -> Result<()> {
    let own = tile_grid_of(tile_set)?;
    if own != floor {
        let property = "A TileSet's tile_shape and tile_layout";
        let demand = format!("must be as on the floor layer: {floor}");
        return Err(Error::setting(property, own, demand));
    }
    Ok(())
}

/// The spec for the generator's wall layer or decor layer.
fn spec_on(
    layer: &Gd<TileMapLayer>,
    theme: Option<&Gd<MapGenTheme>>,
    floor: &LayerSpec,
) -> Result<LayerSpec> {
    let tile_set = if let Some(own) = own_tile_set(layer) {
        own
    } else if let Some(theme) = theme {
        // If a theme has no TileSet, its brushes were most likely picked from the floor's.
        let offered = theme.bind().tile_set.clone();
        offered.unwrap_or_else(|| floor.tile_set.clone())
    } else {
        built_in_tile_set()?
    };
    Ok(LayerSpec::on(layer, tile_set))
}

/// The TileSet for a floor layer that has none of its own.
fn tile_set_for_floor(theme: Option<&Gd<MapGenTheme>>) -> Result<Gd<TileSet>> {
    let Some(theme) = theme else {
        return built_in_tile_set();
    };
    if let Some(scene) = example_of(theme)? {
        return Ok(scene.grid.clone());
    }
    let offered = theme.bind().tile_set.clone();
    match offered {
        Some(tile_set) => Ok(tile_set),
        None => built_in_tile_set(),
    }
}

fn example_of(theme: &Gd<MapGenTheme>) -> Result<Option<Rc<ExampleScene>>> {
    theme.bind().example_scene(&PropertyReader::titled("theme"))
}

fn built_in_tile_set() -> Result<Gd<TileSet>> {
    let tile_set = built_in_theme()?.bind().tile_set.clone();
    Ok(tile_set.unwrap_or_default())
}
