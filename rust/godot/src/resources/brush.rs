//! The MapGenBrush resource, and how the view reads it against a TileSet.

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mapgen_core::Result;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::{Brush, TerrainMode, Tile, Variants};

use super::{PropertyReader, TileSetReader, hide_unless};
use crate::engine::List;

/// The tiles for one kind of cell in a [MapGenTheme]: a few variants, a terrain, a scene tile or patterns.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenBrush {
    /// What the brush paints with: a [enum Mode].
    #[export]
    #[var(set, hint = ENUM, hint_string = "Tiles,Terrain,Scene,Dual Grid,Pattern")]
    mode: i64,
    /// The id of the TileSet's atlas or scene collection.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    source_id: i64,
    /// The tiles to choose from, each as often as its own probability in the TileSet says.
    #[export]
    atlas_coords: List<Vector2i>,
    /// For a door or a bridge: the tiles for a wall or a bridge that runs up and down. With none, those of [member atlas_coords] are turned.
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
}

impl BrushMode {
    const ALL: [Self; 5] = [
        Self::Tiles,
        Self::Terrain,
        Self::Scene,
        Self::DualGrid,
        Self::Pattern,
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

const MAX_PATTERN_SIDE: i32 = 16;
const OUTRANKED: &str = "A layer's own TileSet is used in place of the theme's";

/// A checked brush. A terrain is matched later, as that depends on the brush that it meets.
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
            Self::Patterns(ref patterns) => patterns.iter().flatten().map(|part| part.1).collect(),
        }
    }
}

impl MapGenBrush {
    /// Whether nothing has been picked yet, as in a brush that the inspector has just made.
    pub(crate) fn is_empty(&self) -> bool {
        self.is_in(BrushMode::Tiles) && self.atlas_coords.0.is_empty()
            || self.is_in(BrushMode::Pattern) && self.patterns.0.is_empty()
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
        let property = |field: &str| format!("{name}.{field}");
        let lacks = |field, value: i64, what| {
            let demand = format!("the TileSet has no such {what}. Pick another. {OUTRANKED}");
            read.error(&property(field), value, demand)
        };
        let source_id = || read.int(&property("source_id"), self.source_id);

        match read.choice(&property("mode"), self.mode, "MODE_", &BrushMode::ALL)? {
            mode @ (BrushMode::Terrain | BrushMode::DualGrid) => {
                let set = read.int(&property("terrain_set"), self.terrain_set)?;
                let count = tiles.terrain_count(set);
                let count =
                    count.ok_or_else(|| lacks("terrain_set", self.terrain_set, "terrain set"))?;
                let terrain = (0..count).find(|&terrain| i64::from(terrain) == self.terrain);
                let terrain = terrain.ok_or_else(|| lacks("terrain", self.terrain, "terrain"))?;
                if mode == BrushMode::Terrain {
                    Ok(BrushSpec::Terrain { set, terrain })
                } else if tiles.terrain_set(set)?.mode == TerrainMode::Corners {
                    Ok(BrushSpec::DualGrid { set, terrain })
                } else {
                    let demand = "a dual grid needs a terrain set whose mode is Match Corners";
                    Err(read.error(&property("terrain_set"), set, demand))
                }
            }

            BrushMode::Pattern => {
                let patterns = self.patterns.0.iter_shared().map(|index| {
                    let pattern = tiles
                        .pattern(index)
                        .ok_or_else(|| lacks("patterns", index, "pattern"))?;
                    let size = Rect::around(pattern.iter().map(|part| part.0)).map(Rect::size);
                    let demand =
                        format!("a pattern must have from 1 to {MAX_PATTERN_SIDE} cells a side");
                    let fits = size.is_some_and(|size| size.x.max(size.y) <= MAX_PATTERN_SIDE);
                    fits.then_some(pattern)
                        .ok_or_else(|| read.error(&property("patterns"), index, demand))
                });
                Ok(BrushSpec::Patterns(patterns.collect::<Result<_>>()?))
            }
            BrushMode::Scene => {
                let scenes = tiles.scenes(source_id()?);
                let scenes =
                    scenes.ok_or_else(|| lacks("source_id", self.source_id, "scene collection"))?;
                let tile = scenes
                    .into_iter()
                    .find(|tile| i64::from(tile.alternative) == self.scene_id);
                let tile = tile.ok_or_else(|| lacks("scene_id", self.scene_id, "scene tile"))?;
                Ok(BrushSpec::Ready(Brush::Scene(tile)))
            }
            BrushMode::Tiles => {
                tiles
                    .atlas(source_id()?)
                    .ok_or_else(|| lacks("source_id", self.source_id, "atlas"))?;
                let variants =
                    self.variants(&self.atlas_coords, tiles, read, &property("atlas_coords"))?;
                let variants = variants.ok_or_else(|| {
                    read.error(&property("atlas_coords"), "empty", "must hold a tile")
                })?;
                Ok(BrushSpec::Ready(Brush::Tiles {
                    variants,
                    random_flip: self.random_flip,
                }))
            }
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
        self.variants(
            &self.side_coords,
            tiles,
            read,
            &format!("{name}.side_coords"),
        )
    }

    fn variants(
        &self,
        list: &List<Vector2i>,
        tiles: &TileSetReader,
        read: &PropertyReader,
        property: &str,
    ) -> Result<Option<Variants>> {
        let atlas = i32::try_from(self.source_id)
            .ok()
            .and_then(|id| tiles.atlas(id));
        let weighted = list.0.iter_shared().map(|coords| {
            let demand = || format!("source {} has no tile there. Pick another", self.source_id);
            let tile = atlas.as_ref().and_then(|atlas| atlas.tile(coords, 0));
            tile.map(|tile| (tile.tile, tile.probability()))
                .ok_or_else(|| read.error(property, coords, demand()))
        });
        Ok(Variants::new(weighted.collect::<Result<Vec<_>>>()?))
    }
}
