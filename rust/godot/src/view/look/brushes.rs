//! Turns a theme's brushes into the core's, for `themes`.

use godot::classes::TileSet;
use godot::prelude::*;
use godot::sys::GdextBuild;
use mapgen_core::tiles::{
    Brush, Decor, DoorBrush, Props, SurfaceBrush, Terrain, Tile, UprightDoor,
};
use mapgen_core::{Error, Ratio, Result, Warning};

use super::guess;
use crate::engine::addon_file;
use crate::resources::{
    BrushSpec, FLOOR_WORDS, MapGenBrush, MapGenTheme, PropertyReader, TileSetReader, WALL_WORDS,
};

const BUILT_IN_THEME: &str = "themes/dungeon.tres";
const BUILT_IN_TILE_SET: &str = "themes/tiles.tres";

pub(super) fn built_in_theme() -> Result<Gd<MapGenTheme>> {
    let path = addon_file(BUILT_IN_THEME);
    let demand =
        || format!("the built-in {path} cannot be loaded. Restore it, or give the layer a TileSet");
    try_load(&path).map_err(|_| Error::setting("The layer's tile_set", "empty", demand()))
}

pub(super) fn built_in_theme_for(tile_set: &Gd<TileSet>) -> Result<Option<Gd<MapGenTheme>>> {
    (tile_set.get_path() == addon_file(BUILT_IN_TILE_SET).as_str())
        .then(built_in_theme)
        .transpose()
}

/// One of a theme's brushes.
#[derive(Clone, Copy)]
struct BrushRole {
    name: &'static str,
    /// 0 for the floor layer, 1 for the wall layer and 2 for the decor layer.
    layer: usize,
    brush_in: fn(&MapGenTheme) -> &Option<Gd<MapGenBrush>>,
}

impl BrushRole {
    /// An empty brush counts as none.
    fn brush(self, theme: &Gd<MapGenTheme>) -> Option<Gd<MapGenBrush>> {
        (self.brush_in)(&theme.bind())
            .clone()
            .filter(|brush| !brush.bind().is_empty())
    }
}

const FLOOR: BrushRole = BrushRole {
    name: "floor",
    layer: 0,
    brush_in: |theme| &theme.floor,
};
const WALL: BrushRole = BrushRole {
    name: "wall",
    layer: 1,
    brush_in: |theme| &theme.wall,
};
const DOOR: BrushRole = BrushRole {
    name: "door",
    layer: 1,
    brush_in: |theme| &theme.door,
};
const OPEN_DOOR: BrushRole = BrushRole {
    name: "open_door",
    layer: 1,
    brush_in: |theme| &theme.open_door,
};
const LOCKED_DOOR: BrushRole = BrushRole {
    name: "locked_door",
    layer: 1,
    brush_in: |theme| &theme.locked_door,
};
const DECOR: BrushRole = BrushRole {
    name: "decor",
    layer: 2,
    brush_in: |theme| &theme.decor,
};

pub(super) fn warnings_of_empty_brushes(
    theme: &Gd<MapGenTheme>,
    read: &PropertyReader,
) -> Vec<Warning> {
    let is_empty =
        |role: &BrushRole| (role.brush_in)(&theme.bind()).is_some() && role.brush(theme).is_none();
    let empty = [FLOOR, WALL, DOOR, OPEN_DOOR, LOCKED_DOOR, DECOR]
        .into_iter()
        .filter(is_empty);
    empty
        .map(|role| Warning::EmptyBrush(read.title_of(&format!("{} brush", role.name))))
        .collect()
}

pub(super) struct BrushReader<'a> {
    pub theme: Option<&'a Gd<MapGenTheme>>,
    /// For floor, walls and decor.
    pub tiles: [TileSetReader; 3],
    pub read: &'a PropertyReader,
    pub warnings: &'a mut Vec<Warning>,
}

impl BrushReader<'_> {
    pub(super) fn floor_and_wall(&mut self) -> Result<[SurfaceBrush; 2]> {
        let given = [self.spec(self.theme, FLOOR)?, self.spec(self.theme, WALL)?];
        if let Some(brushes) = self.one_dual_grid(&given)? {
            return Ok(brushes);
        }
        match self.with_guesses(given)? {
            [
                BrushSpec::Terrain {
                    set,
                    terrain: floor,
                },
                BrushSpec::Terrain {
                    set: wall_set,
                    terrain: wall,
                },
            ] if set == wall_set && self.share_a_tile_set() => {
                let [floors, walls] = self.tiles[FLOOR.layer].terrain_set(set)?.pair(floor, wall);
                let terrains = [
                    self.checked(floors, set, floor, FLOOR)?,
                    self.checked(walls, set, wall, WALL)?,
                ];
                Ok(terrains.map(|terrain| SurfaceBrush::Cells(Brush::Terrain(terrain))))
            }
            [floor, wall] => Ok([self.surface(floor, FLOOR)?, self.surface(wall, WALL)?]),
        }
    }

    /// For closed, open and locked doors.
    pub(super) fn doors(&mut self) -> Result<[Option<DoorBrush>; 3]> {
        Ok([
            self.door(DOOR)?,
            self.door(OPEN_DOOR)?,
            self.door(LOCKED_DOOR)?,
        ])
    }

    pub(super) fn decor(&mut self) -> Result<Option<Decor>> {
        let Some(theme) = self.theme_for(DECOR)? else {
            return Ok(None);
        };
        let density = self
            .read
            .ratio("decor_density", theme.bind().decor_density)?;
        self.read
            .range("decor_density", density, Ratio::ZERO..=Ratio::ONE)?;
        let props = match self.spec(Some(&theme), DECOR)? {
            None => return Ok(None),
            Some(BrushSpec::Patterns(patterns)) => Props::Patterns(patterns),
            Some(spec) => Props::Tiles(self.for_cells(spec, DECOR)?),
        };
        Ok(Some(Decor::new(props, density, |tile| {
            self.tiles[DECOR.layer].footprint(tile)
        })))
    }

    fn door(&mut self, role: BrushRole) -> Result<Option<DoorBrush>> {
        let Some(resource) = self.theme_for(role)?.and_then(|theme| role.brush(&theme)) else {
            return Ok(None);
        };
        self.turnable(&resource, role).map(Some)
    }

    /// A feature's brush, for a reader whose three TileSets are all the feature's. Only a bridge is ever turned.
    pub(super) fn feature(
        &mut self,
        resource: &Gd<MapGenBrush>,
        is_bridge: bool,
    ) -> Result<DoorBrush> {
        let role = BrushRole {
            name: "brush",
            ..DECOR
        };
        if is_bridge {
            return self.turnable(resource, role);
        }
        let brush = self.for_cells(
            resource
                .bind()
                .read(&self.tiles[role.layer], self.read, role.name)?,
            role,
        )?;
        Ok(DoorBrush {
            brush,
            upright: UprightDoor::Same,
        })
    }

    fn turnable(&mut self, resource: &Gd<MapGenBrush>, role: BrushRole) -> Result<DoorBrush> {
        let tiles = self.tiles[role.layer].clone();
        let brush = self.for_cells(resource.bind().read(&tiles, self.read, role.name)?, role)?;
        let upright = match (
            resource
                .bind()
                .side_variants(&tiles, self.read, role.name)?,
            &brush,
        ) {
            (Some(variants), _) => UprightDoor::Own(variants),
            (_, Brush::Terrain(_)) => UprightDoor::Same,
            // Older versions read a scene tile's transform bits as a part of its id.
            (_, Brush::Scene(_)) if GdextBuild::godot_runtime_version_triple() < (4, 6, 0) => {
                self.warnings.push(Warning::SceneDoorsCannotTurn);
                UprightDoor::Same
            }
            (_, Brush::Scene(_)) => UprightDoor::Turned,
            _ if brush.tiles().into_iter().all(|tile| tiles.can_turn(tile)) => UprightDoor::Turned,
            _ => UprightDoor::Same,
        };
        Ok(DoorBrush { brush, upright })
    }

    /// The theme or, with none, the built-in one if the layer for this role has its TileSet.
    fn theme_for(&self, role: BrushRole) -> Result<Option<Gd<MapGenTheme>>> {
        self.theme.map_or_else(
            || built_in_theme_for(&self.tiles[role.layer].0),
            |theme| Ok(Some(theme.clone())),
        )
    }

    fn spec(&self, theme: Option<&Gd<MapGenTheme>>, role: BrushRole) -> Result<Option<BrushSpec>> {
        let brush = theme.and_then(|theme| role.brush(theme));
        brush
            .map(|brush| {
                brush
                    .bind()
                    .read(&self.tiles[role.layer], self.read, role.name)
            })
            .transpose()
    }

    /// The brushes, if a single dual grid has the tiles of both floor and wall.
    fn one_dual_grid(
        &mut self,
        given: &[Option<BrushSpec>; 2],
    ) -> Result<Option<[SurfaceBrush; 2]>> {
        use BrushSpec::DualGrid;
        let (role, set, own, other) = match *given {
            [Some(DualGrid { set, terrain }), None] => (FLOOR, set, terrain, None),
            [None, Some(DualGrid { set, terrain })] => (WALL, set, terrain, None),
            [
                Some(DualGrid {
                    set: floor_set,
                    terrain: floor,
                }),
                Some(DualGrid { set, terrain }),
            ] if floor_set == set && floor != terrain && self.share_a_tile_set() => {
                (WALL, set, terrain, Some(floor))
            }
            _ => return Ok(None),
        };
        let matched = self.tiles[role.layer]
            .terrain_set(set)?
            .dual_grid(own, other, true);
        let Some(matched) = matched.filter(|terrain| terrain.other_cells.is_some()) else {
            return Ok(None);
        };
        let mut brushes = [SurfaceBrush::None, SurfaceBrush::None];
        brushes[role.layer] =
            SurfaceBrush::DualGrid(self.checked(Some(matched), set, own, role)?);
        Ok(Some(brushes))
    }

    /// Floor and wall, with a guess for each that has no brush.
    fn with_guesses(&mut self, given: [Option<BrushSpec>; 2]) -> Result<[BrushSpec; 2]> {
        let known = |spec: Option<BrushSpec>,
                     role: BrushRole,
                     words,
                     others|
         -> Result<Option<BrushSpec>> {
            let tiles = &self.tiles[role.layer];
            let built_in = if spec.is_none() {
                self.spec(built_in_theme_for(&tiles.0)?.as_ref(), role)?
            } else {
                spec
            };
            Ok(built_in.or_else(|| guess::named_terrain(tiles, words, others)))
        };
        let [floor, wall] = given;
        let floor = known(floor, FLOOR, FLOOR_WORDS, WALL_WORDS)?;
        let wall = known(wall, WALL, WALL_WORDS, FLOOR_WORDS)?;

        let mut doubts = Vec::new();
        let mut guess = |role: BrushRole, other: Option<&BrushSpec>| {
            let tiles = &self.tiles[role.layer];
            let taken = other
                .filter(|_| self.share_a_tile_set())
                .map(|other| other.tiles(tiles));
            let demand = "the TileSet has no tile to spare for it. Add a tile to the TileSet, or set the brush";
            let found =
                guess::single_tile(tiles, role.layer == WALL.layer, &taken.unwrap_or_default());
            let (tile, is_doubtful) =
                found.ok_or_else(|| self.read.error(role.name, "not set", demand))?;
            let Tile {
                source,
                atlas: [x, y],
                ..
            } = tile;
            doubts.extend(
                is_doubtful.then(|| format!("tile ({x}, {y}) of source {source} as {}", role.name)),
            );
            Ok::<_, Error>(guess::brush_of(tile))
        };
        let floor = floor.map_or_else(|| guess(FLOOR, wall.as_ref()), Ok)?;
        let wall = wall.map_or_else(|| guess(WALL, Some(&floor)), Ok)?;
        self.warnings
            .extend((!doubts.is_empty()).then(|| Warning::GuessedTiles(doubts.join(" and "))));
        Ok([floor, wall])
    }

    fn share_a_tile_set(&self) -> bool {
        self.tiles[FLOOR.layer] == self.tiles[WALL.layer]
    }

    fn surface(&mut self, spec: BrushSpec, role: BrushRole) -> Result<SurfaceBrush> {
        let BrushSpec::DualGrid { set, terrain } = spec else {
            return self.for_cells(spec, role).map(SurfaceBrush::Cells);
        };
        let matched = self.tiles[role.layer]
            .terrain_set(set)?
            .dual_grid(terrain, None, false);
        self.checked(matched, set, terrain, role)
            .map(SurfaceBrush::DualGrid)
    }

    /// A brush that gives each cell one tile.
    fn for_cells(&mut self, spec: BrushSpec, role: BrushRole) -> Result<Brush> {
        let refuse = |mode, demand| {
            Err(self
                .read
                .error(&format!("{}.mode", role.name), mode, demand))
        };
        match spec {
            BrushSpec::Ready(brush) => Ok(brush),
            BrushSpec::Terrain { set, terrain } => {
                let matched = self.tiles[role.layer].terrain_set(set)?.alone(terrain);
                self.checked(matched, set, terrain, role)
                    .map(Brush::Terrain)
            }
            BrushSpec::DualGrid { .. } => refuse(
                "MODE_DUAL_GRID",
                "only floor and wall can be a dual grid. Pick another mode",
            ),
            BrushSpec::Patterns(_) => refuse(
                "MODE_PATTERN",
                "only decor can be patterns. Pick another mode",
            ),
        }
    }

    fn checked(
        &mut self,
        matched: Option<Terrain>,
        set: i32,
        terrain: i32,
        role: BrushRole,
    ) -> Result<Terrain> {
        let name = format!("\"{}\"", self.tiles[role.layer].terrain_name(set, terrain));
        let demand = "no tile has that terrain. Paint it on some tiles in the TileSet";
        let property = format!("{}.terrain", role.name);
        let matched = matched.ok_or_else(|| self.read.error(&property, &name, demand))?;
        self.warnings.extend(
            matched
                .shortfall()
                .map(|shortfall| Warning::IncompleteTerrain { name, shortfall }),
        );
        Ok(matched)
    }
}
