//! Turns a theme into the core's brushes, and finds floor and wall in a TileSet where no brush says.

use godot::classes::TileSet;
use godot::prelude::*;
use mapgen_core::tiles::{Brush, Palette, Terrain, Variants};
use mapgen_core::{Error, Ratio, Result};

use crate::engine::addon_file;
use crate::settings::{BrushSpec, MapGenBrush, MapGenTheme, Reader, Tiles};

const BUILT_IN_THEME: &str = "themes/dungeon.tres";
const BUILT_IN_TILE_SET: &str = "themes/tiles.tres";

pub(super) fn built_in_theme() -> Result<Gd<MapGenTheme>> {
    let path = addon_file(BUILT_IN_THEME);
    let demand = || format!("the built-in {path} cannot be loaded. Restore it, or give the layer a TileSet");
    try_load(&path).map_err(|_| Error::setting("The layer's tile_set", "empty", demand()))
}

pub(super) fn built_in_theme_for(tile_set: &Gd<TileSet>) -> Result<Option<Gd<MapGenTheme>>> {
    (tile_set.get_path() == addon_file(BUILT_IN_TILE_SET).as_str()).then(built_in_theme).transpose()
}

/// One of a theme's brushes.
#[derive(Clone, Copy)]
struct Role {
    name: &'static str,
    /// 0 for the floor layer, 1 for the wall layer and 2 for the decor layer.
    layer: usize,
    brush_in: fn(&MapGenTheme) -> &Option<Gd<MapGenBrush>>,
}

const FLOOR: Role = Role { name: "floor", layer: 0, brush_in: |theme| &theme.floor };
const WALL: Role = Role { name: "wall", layer: 1, brush_in: |theme| &theme.wall };
const DOOR: Role = Role { name: "door", layer: 1, brush_in: |theme| &theme.door };
const OPEN_DOOR: Role = Role { name: "open_door", layer: 1, brush_in: |theme| &theme.open_door };
const LOCKED_DOOR: Role = Role { name: "locked_door", layer: 1, brush_in: |theme| &theme.locked_door };
const DECOR: Role = Role { name: "decor", layer: 2, brush_in: |theme| &theme.decor };

pub(super) struct PaletteReader<'a> {
    /// For floor, walls and decor.
    pub tiles: [Tiles; 3],
    pub read: Reader,
    pub warnings: &'a mut Vec<String>,
}

impl PaletteReader<'_> {
    /// The palette's layer indices are left at 0.
    pub(super) fn palette(mut self, theme: Option<&Gd<MapGenTheme>>) -> Result<Palette> {
        let [floor, wall] = self.floor_and_wall(theme)?;
        let mut optional = |role: Role| -> Result<Option<Brush>> {
            let stand_in = if theme.is_none() { self.built_in_for(role)? } else { None };
            let spec = self.spec(theme.or(stand_in.as_ref()), role)?;
            spec.map(|spec| self.finish(spec, role)).transpose()
        };
        let (door, open_door) = (optional(DOOR)?, optional(OPEN_DOOR)?);
        let (locked_door, decor) = (optional(LOCKED_DOOR)?, optional(DECOR)?);

        let stand_in = if theme.is_none() { self.built_in_for(DECOR)? } else { None };
        let density = theme.or(stand_in.as_ref()).map_or(0.0, |theme| theme.bind().decor_density);
        let decor_density = self.read.ratio("decor_density", density)?;
        if !(Ratio::ZERO..=Ratio::ONE).contains(&decor_density) {
            return Err(self.read.error("decor_density", density, "must be from 0 to 1"));
        }
        let (floor_layer, wall_layer, decor_layer) = Default::default();
        Ok(Palette {
            floor,
            wall,
            door,
            open_door,
            locked_door,
            decor,
            decor_density,
            floor_layer,
            wall_layer,
            decor_layer,
        })
    }

    fn floor_and_wall(&mut self, theme: Option<&Gd<MapGenTheme>>) -> Result<[Brush; 2]> {
        let required = |role| self.spec(theme, role)?.map_or_else(|| self.guess(role), Ok);
        match (required(FLOOR)?, required(WALL)?) {
            (
                BrushSpec::Terrain { set, terrain: floor },
                BrushSpec::Terrain { set: wall_set, terrain: wall },
            ) if set == wall_set && self.share_a_tile_set() => {
                let [floors, walls] = self.tiles[FLOOR.layer].terrain_set(set)?.pair(floor, wall);
                Ok([self.checked(floors, set, floor, FLOOR)?, self.checked(walls, set, wall, WALL)?])
            }
            (floor, wall) => Ok([self.finish(floor, FLOOR)?, self.finish(wall, WALL)?]),
        }
    }

    fn spec(&self, theme: Option<&Gd<MapGenTheme>>, role: Role) -> Result<Option<BrushSpec>> {
        let brush = theme.and_then(|theme| (role.brush_in)(&theme.bind()).clone());
        brush.map(|brush| brush.bind().read(&self.tiles[role.layer], &self.read, role.name)).transpose()
    }

    /// Floor or wall, for a theme that has no brush for it.
    fn guess(&self, role: Role) -> Result<BrushSpec> {
        let tiles = &self.tiles[role.layer];
        if let Some(spec) = self.spec(self.built_in_for(role)?.as_ref(), role)? {
            return Ok(spec);
        } else if let Some((set, terrain)) = tiles.terrain_named(role.name) {
            return Ok(BrushSpec::Terrain { set, terrain });
        }
        let is_wall = role.layer == WALL.layer;
        let first = |is_solid| tiles.all().find(|tile| tiles.is_solid(tile) == is_solid);
        let tile = match (first(false), first(true)) {
            (Some(open), Some(solid)) => Some(if is_wall { solid } else { open }),
            _ => tiles.all().nth(usize::from(is_wall && self.share_a_tile_set())),
        };
        let demand = "the TileSet has no tile to spare for it. Add a tile to the TileSet, or set the brush";
        let tile = tile.ok_or_else(|| self.read.error(role.name, "not set", demand))?;
        Ok(BrushSpec::Ready(Brush::Tiles { variants: Variants::only(tile.tile), random_flip: false }))
    }

    /// The built-in theme, if the layer for this role has the built-in TileSet.
    fn built_in_for(&self, role: Role) -> Result<Option<Gd<MapGenTheme>>> {
        built_in_theme_for(&self.tiles[role.layer].0)
    }

    fn share_a_tile_set(&self) -> bool {
        self.tiles[FLOOR.layer] == self.tiles[WALL.layer]
    }

    fn finish(&mut self, spec: BrushSpec, role: Role) -> Result<Brush> {
        match spec {
            BrushSpec::Ready(brush) => Ok(brush),
            BrushSpec::Terrain { set, terrain } => {
                self.checked(self.tiles[role.layer].terrain_set(set)?.alone(terrain), set, terrain, role)
            }
        }
    }

    fn checked(&mut self, matched: Option<Terrain>, set: i32, terrain: i32, role: Role) -> Result<Brush> {
        let name = format!("\"{}\"", self.tiles[role.layer].terrain_name(set, terrain));
        let demand = "no tile has that terrain. Paint it on some tiles in the TileSet";
        let property = format!("{}.terrain", role.name);
        let matched = matched.ok_or_else(|| self.read.error(&property, &name, demand))?;
        self.warnings.extend(matched.shortfall().map(|shortfall| format!("Terrain {name} {shortfall}.")));
        Ok(Brush::Terrain(matched))
    }
}
