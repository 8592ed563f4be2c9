//! The MapGenBrush resource, and how the view reads it against a TileSet.

use std::fmt::Display;

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::{Brush, TerrainMode, Tile, Variants};
use mapgen_core::{Error, Result};

use super::{PropertyReader, TileSetReader, hide_unless};
use crate::engine::List;
use godot::classes::MeshLibrary;

const MAX_PATTERN_SIDE: i32 = 16;

/// The tiles for one kind of cell in a [MapGenTheme]: a few variants, a terrain, a scene tile or
/// patterns. For a [GridMap], it has items of a [MeshLibrary].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenBrush {
    /// What the brush paints with: a [enum Mode].
    #[export]
    #[var(set, hint = ENUM, hint_string = "Tiles,Terrain,Scene,Dual Grid,Pattern,Mesh,Mesh Edge")]
    mode: i64,
    /// The id of the TileSet's atlas or scene collection.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    source_id: i64,
    /// The tiles to choose from, each as often as its own probability in the TileSet says.
    #[export]
    atlas_coords: List<Vector2i>,
    /// For a door or a bridge: the tiles for a wall or a bridge that runs up and down. With none,
    /// those of [member atlas_coords] are turned. For a [MapGenSpawnRule]: the tiles of a thing that
    /// faces right, which are mirrored for one that faces left.
    #[export]
    side_coords: List<Vector2i>,
    /// Whether tiles are mirrored at random, which hides repetition.
    #[export]
    random_flip: bool,
    /// The index of the TileSet's terrain set.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    terrain_set: i64,
    /// The index of the terrain within its set.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    terrain: i64,
    /// The id of the scene within its collection.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    #[init(val = 1)]
    scene_id: i64,
    /// The indices of the TileSet's patterns to choose from.
    #[export]
    patterns: List<i64>,
    /// The items of the [MeshLibrary] to choose from. A flat one lies in the floor, and any other stands
    /// on it, wherever its origin is.
    #[export]
    items: List<i64>,
    base: Base<Resource>,
}

/// The values of `mode`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BrushMode {
    Tiles,
    Terrain,
    Scene,
    DualGrid,
    Pattern,
    Mesh,
    MeshEdge,
}

impl BrushMode {
    const ALL: [Self; 7] = [
        Self::Tiles,
        Self::Terrain,
        Self::Scene,
        Self::DualGrid,
        Self::Pattern,
        Self::Mesh,
        Self::MeshEdge,
    ];
}

#[godot_api]
impl IResource for MapGenBrush {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let applies = match property.property_name.to_string().as_str() {
            "source_id" => self.is_in(BrushMode::Tiles) || self.is_in(BrushMode::Scene),
            "atlas_coords" | "side_coords" | "random_flip" => self.is_in(BrushMode::Tiles),
            "terrain_set" | "terrain" => {
                self.is_in(BrushMode::Terrain) || self.is_in(BrushMode::DualGrid)
            }
            "patterns" => self.is_in(BrushMode::Pattern),
            "items" => self.is_of_meshes(),
            "scene_id" => self.is_in(BrushMode::Scene),
            _ => true,
        };
        hide_unless(applies, property);
    }
}

#[godot_api]
impl MapGenBrush {
    /// Sets [member mode].
    #[func]
    fn set_mode(&mut self, mode: i64) {
        self.mode = mode;
        self.base_mut().notify_property_list_changed();
    }
}

/// A brush that was checked against its TileSet. The tiles of a terrain are matched later, since
/// they depend on the brush that paints the cells beside it.
pub(crate) enum BrushSpec {
    Ready(Brush),
    Terrain { set: i32, terrain: i32 },
    DualGrid { set: i32, terrain: i32 },
    Patterns(Vec<Vec<(Cell, Tile)>>),
}

impl BrushSpec {
    /// Every tile that the brush may paint.
    pub(crate) fn tiles(&self, tiles: &TileSetReader) -> Vec<Tile> {
        match *self {
            Self::Ready(ref brush) => brush.tiles(),
            Self::Terrain { set, terrain } | Self::DualGrid { set, terrain } => tiles
                .all()
                .filter(|tile| tile.terrain() == (set, terrain))
                .map(|tile| tile.tile)
                .collect(),
            Self::Patterns(ref patterns) => {
                patterns.iter().flatten().map(|&(_, tile)| tile).collect()
            }
        }
    }
}

impl MapGenBrush {
    pub(crate) fn of_terrain(set: i32, terrain: i32) -> Gd<Self> {
        let mut brush = Self::new_gd();
        let mut own = brush.bind_mut();
        own.mode = BrushMode::Terrain as i64;
        own.terrain_set = set.into();
        own.terrain = terrain.into();
        drop(own);
        brush
    }

    /// Whether nothing has been picked yet, as in a brush that the inspector has just made.
    pub(crate) fn is_empty(&self) -> bool {
        (self.is_in(BrushMode::Tiles) && self.atlas_coords.0.is_empty())
            || (self.is_in(BrushMode::Pattern) && self.patterns.0.is_empty())
            || (self.is_of_meshes() && self.items.0.is_empty())
    }

    pub(crate) fn is_of_meshes(&self) -> bool {
        self.is_in(BrushMode::Mesh) || self.stands_on_edges()
    }

    pub(crate) fn stands_on_edges(&self) -> bool {
        self.is_in(BrushMode::MeshEdge)
    }

    /// Empty for a brush of tiles. `name` is the property that holds this brush.
    pub(crate) fn read_items(
        &self,
        library: &Gd<MeshLibrary>,
        read: &PropertyReader,
        name: &str,
    ) -> Result<Vec<i32>> {
        if !self.is_of_meshes() {
            return Ok(Vec::new());
        }
        let known = library.get_item_list();
        let checked =
            |item: i64| {
                i32::try_from(item).ok().filter(|&id| known.contains(id)).ok_or_else(|| {
let demand = "the MeshLibrary has no such item. Pick another. A GridMap's own \
                          MeshLibrary is used in place of the theme's";
BrushFields { read, brush: name }.error("items", item, demand) })
            };
        self.items.0.iter_shared().map(checked).collect()
    }

    fn is_in(&self, mode: BrushMode) -> bool {
        self.mode == mode as i64
    }

    /// `name` is the theme's property that holds this brush.
    pub(crate) fn read(
        &self,
        tiles: &TileSetReader,
        read: &PropertyReader,
        name: &str,
    ) -> Result<BrushSpec> {
        let fields = BrushFields { read, brush: name };
        match read.choice(&fields.path("mode"), self.mode, "MODE_", &BrushMode::ALL)? {
            BrushMode::Tiles => self.read_tiles(tiles, fields),
            BrushMode::Terrain => {
                let (set, terrain) = self.read_terrain(tiles, fields)?;
                Ok(BrushSpec::Terrain { set, terrain })
            }
            BrushMode::Scene => self.read_scene(tiles, fields),
            BrushMode::DualGrid => self.read_dual_grid(tiles, fields),
            BrushMode::Pattern => self.read_patterns(tiles, fields),
            BrushMode::Mesh | BrushMode::MeshEdge => Err(fields.error(
                "mode",
                "one for meshes",
                "the generator paints tiles. Give it a GridMap, or pick another mode",
            )),
        }
    }

    /// A door's tiles for a wall that runs up and down, if it has any.
    pub(crate) fn side_variants(
        &self,
        tiles: &TileSetReader,
        read: &PropertyReader,
        name: &str,
    ) -> Result<Option<Variants>> {
        if !self.is_in(BrushMode::Tiles) {
            return Ok(None);
        }
        let fields = BrushFields { read, brush: name };
        self.variants(&self.side_coords, "side_coords", tiles, fields)
    }

    fn read_tiles(&self, tiles: &TileSetReader, fields: BrushFields) -> Result<BrushSpec> {
        let source_id = fields.int("source_id", self.source_id)?;
        if tiles.atlas(source_id).is_none() {
            return Err(fields.not_in_tile_set("source_id", self.source_id, "atlas"));
        }
        let Some(variants) = self.variants(&self.atlas_coords, "atlas_coords", tiles, fields)?
        else {
            return Err(fields.error("atlas_coords", "empty", "must hold a tile"));
        };
        Ok(BrushSpec::Ready(Brush::Tiles {
            variants,
            random_flip: self.random_flip,
        }))
    }

    /// Returns the terrain set, and the terrain's index in it.
    fn read_terrain(&self, tiles: &TileSetReader, fields: BrushFields) -> Result<(i32, i32)> {
        let set = fields.int("terrain_set", self.terrain_set)?;
        let Some(count) = tiles.terrain_count(set) else {
            return Err(fields.not_in_tile_set("terrain_set", self.terrain_set, "terrain set"));
        };
        if !(0..i64::from(count)).contains(&self.terrain) {
            return Err(fields.not_in_tile_set("terrain", self.terrain, "terrain"));
        }
        Ok((set, self.terrain as i32))
    }

    fn read_scene(&self, tiles: &TileSetReader, fields: BrushFields) -> Result<BrushSpec> {
        let source_id = fields.int("source_id", self.source_id)?;
        let Some(scenes) = tiles.scenes(source_id) else {
            return Err(fields.not_in_tile_set("source_id", self.source_id, "scene collection"));
        };
        let is_chosen = |tile: &Tile| i64::from(tile.alternative) == self.scene_id;
        match scenes.into_iter().find(is_chosen) {
            Some(tile) => Ok(BrushSpec::Ready(Brush::Scene(tile))),
            None => Err(fields.not_in_tile_set("scene_id", self.scene_id, "scene tile")),
        }
    }

    fn read_dual_grid(&self, tiles: &TileSetReader, fields: BrushFields) -> Result<BrushSpec> {
        let (set, terrain) = self.read_terrain(tiles, fields)?;
        if tiles.terrain_set(set)?.mode != TerrainMode::Corners {
            let demand = "a dual grid needs a terrain set whose mode is Match Corners";
            return Err(fields.error("terrain_set", set, demand));
        }
        Ok(BrushSpec::DualGrid { set, terrain })
    }

    fn read_patterns(&self, tiles: &TileSetReader, fields: BrushFields) -> Result<BrushSpec> {
        let mut patterns = Vec::new();
        for index in self.patterns.0.iter_shared() {
            let Some(pattern) = tiles.pattern(index) else {
                return Err(fields.not_in_tile_set("patterns", index, "pattern"));
            };
            let size = Rect::around(pattern.iter().map(|&(cell, _)| cell)).map(Rect::size);
            let fits = size.is_some_and(|size| size.x.max(size.y) <= MAX_PATTERN_SIDE);
            if !fits {
                let demand =
                    format!("a pattern must have from 1 to {MAX_PATTERN_SIDE} cells a side");
                return Err(fields.error("patterns", index, demand));
            }
            patterns.push(pattern);
        }
        Ok(BrushSpec::Patterns(patterns))
    }

    /// The tiles at the coordinates in `list`, which is the property called `field`.
    fn variants(
        &self,
        list: &List<Vector2i>,
        field: &str,
        tiles: &TileSetReader,
        fields: BrushFields,
    ) -> Result<Option<Variants>> {
        let atlas = i32::try_from(self.source_id)
            .ok()
            .and_then(|id| tiles.atlas(id));
        let mut weighted = Vec::new();
        for coords in list.0.iter_shared() {
            let Some(tile) = atlas.as_ref().and_then(|atlas| atlas.tile(coords, 0)) else {
                let demand = format!("source {} has no tile there. Pick another", self.source_id);
                return Err(fields.error(field, coords, demand));
            };
            weighted.push((tile.tile, tile.probability()));
        }
        Ok(Variants::new(weighted))
    }
}

/// Names a brush's fields in errors, as in "floor.source_id".
#[derive(Clone, Copy)]
struct BrushFields<'a> {
    read: &'a PropertyReader,
    /// The property that holds the brush.
    brush: &'a str,
}

impl BrushFields<'_> {
    fn path(self, field: &str) -> String {
        format!("{}.{field}", self.brush)
    }

    fn int(self, field: &str, value: i64) -> Result<i32> {
        self.read.int(&self.path(field), value)
    }

    fn error(self, field: &str, value: impl Display, demand: impl Into<String>) -> Error {
        self.read.error(&self.path(field), value, demand)
    }

    fn not_in_tile_set(self, field: &str, value: i64, what: &str) -> Error {
        let demand = format!(
            "the TileSet has no such {what}. Pick another. \
             A layer's own TileSet is used in place of the theme's"
        );
        self.error(field, value, demand)
    }
}
