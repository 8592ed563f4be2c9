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
    /// What the brush paints with: one of the `MODE_` constants.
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

#[godot_api]
impl IResource for MapGenBrush {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let applies = match property.property_name.to_string().as_str() {
            "source_id" => [Self::MODE_TILES, Self::MODE_SCENE].contains(&self.mode),
            "atlas_coords" | "side_coords" | "random_flip" => self.mode == Self::MODE_TILES,
            "terrain_set" | "terrain" => {
                [Self::MODE_TERRAIN, Self::MODE_DUAL_GRID].contains(&self.mode)
            }
            "patterns" => self.mode == Self::MODE_PATTERN,
            "scene_id" => self.mode == Self::MODE_SCENE,
            _ => true,
        };
        hide_unless(applies, property);
    }
}

#[godot_api]
impl MapGenBrush {
    /// One of the tiles in [member atlas_coords].
    #[constant]
    const MODE_TILES: i64 = 0;
    /// The tile of [member terrain] whose peering bits suit the cell's neighbours.
    #[constant]
    const MODE_TERRAIN: i64 = 1;
    /// The scene tile [member scene_id].
    #[constant]
    const MODE_SCENE: i64 = 2;
    /// For floor or walls: [member terrain], of a set that matches corners, drawn half a cell off so that each
    /// tile lies on the corner between four cells. If the other of the two has no brush, it draws both.
    #[constant]
    const MODE_DUAL_GRID: i64 = 3;
    /// For decor: one of the TileSet's [member patterns], painted whole.
    #[constant]
    const MODE_PATTERN: i64 = 4;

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
        match self.mode {
            Self::MODE_TILES => self.atlas_coords.0.is_empty(),
            Self::MODE_PATTERN => self.patterns.0.is_empty(),
            _ => false,
        }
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
        let modes = Vec::from_iter(Self::MODE_TILES..=Self::MODE_PATTERN);
        match read.choice(&property("mode"), self.mode, "MODE_", &modes)? {
            mode @ (Self::MODE_TERRAIN | Self::MODE_DUAL_GRID) => {
                let set = read.int(&property("terrain_set"), self.terrain_set)?;
                let count = tiles.terrain_count(set);
                let count =
                    count.ok_or_else(|| lacks("terrain_set", self.terrain_set, "terrain set"))?;
                let terrain = (0..count).find(|&terrain| i64::from(terrain) == self.terrain);
                let terrain = terrain.ok_or_else(|| lacks("terrain", self.terrain, "terrain"))?;
                if mode == Self::MODE_TERRAIN {
                    Ok(BrushSpec::Terrain { set, terrain })
                } else if tiles.terrain_set(set)?.mode == TerrainMode::Corners {
                    Ok(BrushSpec::DualGrid { set, terrain })
                } else {
                    let demand = "a dual grid needs a terrain set whose mode is Match Corners";
                    Err(read.error(&property("terrain_set"), set, demand))
                }
            }

            Self::MODE_PATTERN => {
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
            Self::MODE_SCENE => {
                let scenes = tiles.scenes(source_id()?);
                let scenes =
                    scenes.ok_or_else(|| lacks("source_id", self.source_id, "scene collection"))?;
                let tile = scenes
                    .into_iter()
                    .find(|tile| i64::from(tile.alternative) == self.scene_id);
                let tile = tile.ok_or_else(|| lacks("scene_id", self.scene_id, "scene tile"))?;
                Ok(BrushSpec::Ready(Brush::Scene(tile)))
            }
            _ => {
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
        match self.mode {
            Self::MODE_TILES => self.variants(
                &self.side_coords,
                tiles,
                read,
                &format!("{name}.side_coords"),
            ),
            _ => Ok(None),
        }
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
