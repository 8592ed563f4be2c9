//! Turns a theme's brushes into the core's, and guesses those that it lacks.

use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use godot::sys::GdextBuild;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::{
    Brush, Decor, DoorBrush, Props, SurfaceBrush, Terrain, Tile, UprightDoor, Variants,
};
use mapgen_core::{Error, Ratio, Result, Warning};

use super::guess;
use crate::engine::addon_file;
use crate::resources::{
    BrushSpec, FLOOR_WORDS, MapGenBrush, MapGenTheme, PropertyReader, TileSetReader, WALL_WORDS,
};
use crate::view::layers::targets::own_tile_set;

const BUILT_IN_THEME: &str = "themes/dungeon.tres";
const BUILT_IN_TILE_SET: &str = "themes/tiles.tres";
const SIDE_VIEW_THEME: &str = "themes/side_view.tres";
const SIDE_VIEW_TILE_SET: &str = "themes/side_view_tiles.tres";

pub(super) fn built_in_theme() -> Result<Gd<MapGenTheme>> {
    let path = addon_file(BUILT_IN_THEME);
    let demand =
        || format!("the built-in {path} cannot be loaded. Restore it, or give the layer a TileSet");
    try_load(&path).map_err(|_| Error::setting("The layer's tile_set", "empty", demand()))
}

/// The built-in theme, if this is its TileSet.
pub(super) fn built_in_theme_for(tile_set: &Gd<TileSet>) -> Result<Option<Gd<MapGenTheme>>> {
    if tile_set.get_path() == addon_file(BUILT_IN_TILE_SET).as_str() {
        built_in_theme().map(Some)
    } else if tile_set.get_path() == addon_file(SIDE_VIEW_TILE_SET).as_str() {
        Ok(try_load(&addon_file(SIDE_VIEW_THEME)).ok())
    } else {
        Ok(None)
    }
}

/// The built-in theme of a side view, unless the layer has a TileSet of its own.
pub(crate) fn side_view_theme_for(layer: &Gd<TileMapLayer>) -> Option<Gd<MapGenTheme>> {
    if own_tile_set(layer).is_some() {
        return None;
    }
    try_load(&addon_file(SIDE_VIEW_THEME)).ok()
}

/// Whether the resource is a file of the addon.
pub(super) fn is_built_in<T: Inherits<Resource>>(resource: &Gd<T>) -> bool {
    let path = resource.upcast_ref::<Resource>().get_path();
    path.begins_with(addon_file("").as_str())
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
    let mut warnings = Vec::new();
    for role in [FLOOR, WALL, DOOR, OPEN_DOOR, LOCKED_DOOR, DECOR] {
        let is_set = (role.brush_in)(&theme.bind()).is_some();
        if is_set && role.brush(theme).is_none() {
            let title = read.title_of(&format!("{} brush", role.name));
            warnings.push(Warning::EmptyBrush(title));
        }
    }
    warnings
}

/// What a spawn rule's brush paints.
pub(super) enum PieceTiles {
    Cells {
        front: Brush,
        side: Option<Variants>,
    },
    Patterns(Vec<Vec<(Cell, Tile)>>),
}

impl PieceTiles {
    /// The tiles of its front, or of all its patterns.
    pub(super) fn tiles(&self) -> Vec<Tile> {
        match self {
            Self::Cells { front, .. } => front.tiles(),
            Self::Patterns(patterns) => patterns.iter().flatten().map(|&(_, tile)| tile).collect(),
        }
    }
}

pub(super) struct BrushReader<'a> {
    pub theme: Option<&'a Gd<MapGenTheme>>,
    /// For floor, walls and decor.
    pub tiles: [TileSetReader; 3],
    pub read: &'a PropertyReader,
    pub warnings: &'a mut Vec<Warning>,
}

impl<'a> BrushReader<'a> {
    /// A reader whose brushes all pick from one TileSet.
    pub(super) fn with_tile_set(
        theme: Option<&'a Gd<MapGenTheme>>,
        tile_set: &Gd<TileSet>,
        read: &'a PropertyReader,
        warnings: &'a mut Vec<Warning>,
    ) -> Self {
        Self {
            theme,
            tiles: std::array::from_fn(|_| TileSetReader(tile_set.clone())),
            read,
            warnings,
        }
    }

    pub(super) fn floor_and_wall(&mut self) -> Result<[SurfaceBrush; 2]> {
        let given = [self.spec(self.theme, FLOOR)?, self.spec(self.theme, WALL)?];
        if let Some(brushes) = self.one_dual_grid(&given)? {
            return Ok(brushes);
        }
        let [floor, wall] = self.with_guesses(given)?;
        // Two terrains of one set are matched together, since their tiles may show each other.
        if let BrushSpec::Terrain {
            set,
            terrain: floor,
        } = floor
            && let BrushSpec::Terrain {
                set: wall_set,
                terrain: wall,
            } = wall
            && set == wall_set
            && self.share_a_tile_set()
        {
            let [floors, walls] = self.tiles[FLOOR.layer].terrain_set(set)?.pair(floor, wall);
            let terrains = [
                self.checked(floors, set, floor, FLOOR)?,
                self.checked(walls, set, wall, WALL)?,
            ];
            return Ok(terrains.map(|terrain| SurfaceBrush::Cells(Brush::Terrain(terrain))));
        }
        Ok([self.surface(floor, FLOOR)?, self.surface(wall, WALL)?])
    }

    /// In a side view, air needs no tile, and what a TileSet calls ground is solid.
    pub(super) fn air_and_rock(&mut self) -> Result<[SurfaceBrush; 2]> {
        let has_floor = self.spec(self.theme_for(FLOOR)?.as_ref(), FLOOR)?.is_some();
        if has_floor {
            return self.floor_and_wall();
        }
        let tiles = &self.tiles[WALL.layer];
        let by_name = || {
            guess::named_terrain(tiles, WALL_WORDS, &[])
                .or_else(|| guess::named_terrain(tiles, FLOOR_WORDS, &[]))
        };
        let mut doubts = Vec::new();
        let wall = match self.spec(self.theme, WALL)?.or_else(by_name) {
            Some(wall) => wall,
            None => self.guess_tile(WALL, None, &mut doubts)?,
        };
        self.warnings
            .extend(doubts.into_iter().map(Warning::GuessedTiles));
        Ok([SurfaceBrush::None, self.surface(wall, WALL)?])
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
        let footprint_of = |tile| self.tiles[DECOR.layer].footprint(tile);
        Ok(Some(Decor::new(props, density, footprint_of)))
    }

    fn door(&mut self, role: BrushRole) -> Result<Option<DoorBrush>> {
        let Some(resource) = self.theme_for(role)?.and_then(|theme| role.brush(&theme)) else {
            return Ok(None);
        };
        self.turnable(&resource, role).map(Some)
    }

    /// A feature's brush, for a reader whose three TileSets are all the feature's. Only a bridge is
    /// ever turned.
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
        let spec = self.read_brush(resource, role)?;
        Ok(DoorBrush {
            brush: self.for_cells(spec, role)?,
            upright: UprightDoor::Same,
        })
    }

    /// A room kind's floor, for a reader whose three TileSets are all the kind's.
    pub(super) fn kind_floor(&mut self, resource: &Gd<MapGenBrush>) -> Result<Brush> {
        let spec = self.read_brush(resource, FLOOR)?;
        if matches!(spec, BrushSpec::DualGrid { .. }) {
            let demand = "only a theme's floor can be a dual grid. Pick another mode";
            return Err(self.read.error("floor.mode", "MODE_DUAL_GRID", demand));
        }
        self.for_cells(spec, FLOOR)
    }

    /// A spawn rule's brush, for a reader whose three TileSets are all the rule's.
    pub(super) fn piece(&mut self, resource: &Gd<MapGenBrush>) -> Result<PieceTiles> {
        let role = BrushRole {
            name: "brush",
            ..DECOR
        };
        let front = match self.read_brush(resource, role)? {
            BrushSpec::Patterns(patterns) => return Ok(PieceTiles::Patterns(patterns)),
            spec => self.for_cells(spec, role)?,
        };
        let tiles = &self.tiles[role.layer];
        let side = resource.bind().side_variants(tiles, self.read, role.name)?;
        Ok(PieceTiles::Cells { front, side })
    }

    /// A brush for a door or a bridge, which may lie in either direction.
    fn turnable(&mut self, resource: &Gd<MapGenBrush>, role: BrushRole) -> Result<DoorBrush> {
        let spec = self.read_brush(resource, role)?;
        let brush = self.for_cells(spec, role)?;
        let tiles = &self.tiles[role.layer];
        let side_variants = resource.bind().side_variants(tiles, self.read, role.name)?;
        let upright = match (side_variants, &brush) {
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
        match self.theme {
            Some(theme) => Ok(Some(theme.clone())),
            None => built_in_theme_for(&self.tiles[role.layer].0),
        }
    }

    /// `None` if there is no theme, or it has no brush for this role.
    fn spec(&self, theme: Option<&Gd<MapGenTheme>>, role: BrushRole) -> Result<Option<BrushSpec>> {
        match theme.and_then(|theme| role.brush(theme)) {
            Some(brush) => self.read_brush(&brush, role).map(Some),
            None => Ok(None),
        }
    }

    fn read_brush(&self, brush: &Gd<MapGenBrush>, role: BrushRole) -> Result<BrushSpec> {
        brush
            .bind()
            .read(&self.tiles[role.layer], self.read, role.name)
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
        let [mut floor, mut wall] = given;
        if floor.is_none() {
            floor = self.known_brush(FLOOR, FLOOR_WORDS, WALL_WORDS)?;
        }
        if wall.is_none() {
            wall = self.known_brush(WALL, WALL_WORDS, FLOOR_WORDS)?;
        }

        let mut doubts = Vec::new();
        let floor = match floor {
            Some(floor) => floor,
            None => self.guess_tile(FLOOR, wall.as_ref(), &mut doubts)?,
        };
        let wall = match wall {
            Some(wall) => wall,
            None => self.guess_tile(WALL, Some(&floor), &mut doubts)?,
        };
        if !doubts.is_empty() {
            self.warnings
                .push(Warning::GuessedTiles(doubts.join(" and ")));
        }
        Ok([floor, wall])
    }

    /// The built-in theme's brush if the layer has its TileSet, or else a terrain that is named
    /// with one of `words` and none of `others`.
    fn known_brush(
        &self,
        role: BrushRole,
        words: &[&str],
        others: &[&str],
    ) -> Result<Option<BrushSpec>> {
        let tiles = &self.tiles[role.layer];
        let built_in = self.spec(built_in_theme_for(&tiles.0)?.as_ref(), role)?;
        Ok(built_in.or_else(|| guess::named_terrain(tiles, words, others)))
    }

    /// A brush of one tile, which the `other` brush of floor and wall does not use if that can be
    /// helped. A doubtful guess is described in `doubts`.
    fn guess_tile(
        &self,
        role: BrushRole,
        other: Option<&BrushSpec>,
        doubts: &mut Vec<String>,
    ) -> Result<BrushSpec> {
        let tiles = &self.tiles[role.layer];
        let taken = match other {
            Some(other) if self.share_a_tile_set() => other.tiles(tiles),
            _ => Vec::new(),
        };
        let is_wall = role.layer == WALL.layer;
        let Some((tile, is_doubtful)) = guess::single_tile(tiles, is_wall, &taken) else {
            let demand = "the TileSet has no tile to spare for it. \
                          Add a tile to the TileSet, or set the brush";
            return Err(self.read.error(role.name, "not set", demand));
        };
        if is_doubtful {
            let [x, y] = tile.atlas;
            doubts.push(format!(
                "tile ({x}, {y}) of source {} as {}",
                tile.source, role.name
            ));
        }
        Ok(guess::brush_of(tile))
    }

    /// Whether floor and walls pick from the same TileSet.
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
            let property = format!("{}.mode", role.name);
            Err(self.read.error(&property, mode, demand))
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
                "only floor, wall, biomes and roads can be a dual grid. Pick another mode",
            ),
            BrushSpec::Patterns(_) => refuse(
                "MODE_PATTERN",
                "only decor, furniture and scatters can be patterns. Pick another mode",
            ),
        }
    }

    /// Refuses a terrain that no tile has, and warns of one that lacks tiles for some patterns.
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
        if let Some(shortfall) = matched.shortfall() {
            self.warnings
                .push(Warning::IncompleteTerrain { name, shortfall });
        }
        Ok(matched)
    }
}
