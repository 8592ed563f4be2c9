//! Decides which TileSet and which layer each theme paints with.

use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use mapgen_core::tiles::{Lattice, Palette, Tiler};
use mapgen_core::{Error, Result};

use super::palette::{PaletteReader, built_in_theme, built_in_theme_for};
use super::targets::own_tile_set;
use super::{Geometry, Sheet, Targets};
use crate::engine::NodeRef;
use crate::settings::{MapGenTheme, Reader, Tiles, lattice_of};

/// The themes as plain tables, and the layers that they are meant for.
pub(crate) struct Art {
    pub tiler: Tiler,
    /// In the order of the palettes' layer indices. The first is the floor layer.
    pub sheets: Vec<Sheet>,
    pub warnings: Vec<String>,
    /// Keeps it in the engine's cache. Otherwise each brush of each map would read its file again.
    _built_in: Option<Gd<MapGenTheme>>,
}

impl Art {
    /// `zones` has the name and theme of each of the recipe's zones.
    pub(crate) fn read(
        targets: &Targets,
        theme: Option<&Gd<MapGenTheme>>,
        zones: &[(&str, Option<Gd<MapGenTheme>>)],
        fill_solid: bool,
    ) -> Result<Self> {
        let sheets = theme_sheets(targets, theme)?;
        let tiler = Tiler { palettes: Vec::new(), lattice: lattice_of(&sheets[0].tile_set)?, fill_solid };
        let _built_in = built_in_theme_for(&sheets[0].tile_set).unwrap_or_default();
        let mut art = Self { tiler, sheets: vec![sheets[0].clone()], warnings: Vec::new(), _built_in };

        let main = art.palette(theme, Reader::part("theme"), &sheets, false)?;
        for (name, theme) in zones {
            let palette = match theme {
                Some(theme) => art.palette(
                    Some(theme),
                    Reader::part(&format!("theme of zone \"{name}\"")),
                    &sheets,
                    true,
                )?,
                None => main.clone(),
            };
            art.tiler.palettes.push(palette);
        }
        if zones.is_empty() {
            art.tiler.palettes.push(main);
        }
        Ok(art)
    }

    /// `sheets` are those of the generator's own theme, for floor, walls and decor.
    fn palette(
        &mut self,
        theme: Option<&Gd<MapGenTheme>>,
        read: Reader,
        sheets: &[Sheet; 3],
        is_zone: bool,
    ) -> Result<Palette> {
        let brought = theme.filter(|_| is_zone).and_then(|theme| theme.bind().tile_set.clone());
        let [floor, wall, decor] = sheets.clone().map(|sheet| match brought.clone() {
            Some(tile_set) if tile_set != sheet.tile_set => Sheet { tile_set, is_extra: true, ..sheet },
            _ => sheet,
        });
        let tiles = [&floor, &wall, &decor].map(|sheet| Tiles(sheet.tile_set.clone()));
        tiles.iter().try_for_each(|tiles| require_lattice(&tiles.0, self.tiler.lattice))?;
        let mut palette = PaletteReader { tiles, read, warnings: &mut self.warnings }.palette(theme)?;

        palette.floor_layer = self.index_of(floor, None);
        palette.wall_layer = self.index_of(wall, None);
        if palette.decor.is_some() || !decor.is_extra {
            // Decor on an extra layer must not replace the floor that lies on a like one.
            let taken = decor.is_extra.then_some(palette.floor_layer);
            palette.decor_layer = self.index_of(decor, taken);
        }
        Ok(palette)
    }

    fn index_of(&mut self, sheet: Sheet, except: Option<usize>) -> usize {
        let known =
            (0..self.sheets.len()).find(|&index| self.sheets[index] == sheet && Some(index) != except);
        known.unwrap_or_else(|| {
            self.sheets.push(sheet);
            self.sheets.len() - 1
        })
    }
}

/// Where the generator's own theme paints floor, walls and decor.
pub(crate) fn theme_sheets(targets: &Targets, theme: Option<&Gd<MapGenTheme>>) -> Result<[Sheet; 3]> {
    let tile_set = floor_geometry(&targets.floor, theme)?.tile_set;
    let floor_sheet = Sheet { host: NodeRef::to(&targets.floor), tile_set, is_extra: false };
    let sheet_on = |layer: &Gd<TileMapLayer>| {
        // A theme's brushes were most likely picked from the floor's TileSet.
        let offered =
            theme.map(|theme| theme.bind().tile_set.clone().unwrap_or(floor_sheet.tile_set.clone()));
        let tile_set = own_tile_set(layer).or(offered).map_or_else(built_in_tile_set, Ok)?;
        Ok(Sheet { host: NodeRef::to(layer), tile_set, is_extra: false })
    };
    let wall_sheet = targets.wall.as_ref().map_or(Ok(floor_sheet.clone()), sheet_on)?;
    let over_floor = Sheet { is_extra: true, ..floor_sheet.clone() };
    Ok([floor_sheet.clone(), wall_sheet, targets.decor.as_ref().map_or(Ok(over_floor), sheet_on)?])
}

/// The grid that a map would be painted on.
pub(crate) fn floor_geometry(layer: &Gd<TileMapLayer>, theme: Option<&Gd<MapGenTheme>>) -> Result<Geometry> {
    let offered = || theme?.bind().tile_set.clone();
    let tile_set = own_tile_set(layer).or_else(offered).map_or_else(built_in_tile_set, Ok)?;
    Ok(Geometry { layer: layer.clone(), lattice: lattice_of(&tile_set)?, tile_set })
}

fn built_in_tile_set() -> Result<Gd<TileSet>> {
    Ok(built_in_theme()?.bind().tile_set.clone().unwrap_or_default())
}

fn require_lattice(tile_set: &Gd<TileSet>, floor: Lattice) -> Result<()> {
    match lattice_of(tile_set)? {
        lattice if lattice == floor => Ok(()),
        lattice => Err(Error::setting(
            "A TileSet's tile_shape and tile_layout",
            lattice,
            format!("must be as on the floor layer: {floor}"),
        )),
    }
}
