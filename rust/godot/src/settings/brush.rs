use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mapgen_core::Result;
use mapgen_core::tiles::{Brush, Variants};

use super::{Reader, Tiles, hide_unless};
use crate::engine::List;

/// The tiles for one kind of cell in a [MapGenTheme]: a few variants, a terrain or a scene tile.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenBrush {
    /// What the brush paints with: one of the `MODE_` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Tiles,Terrain,Scene")]
    mode: i64,
    /// The id of the TileSet's atlas or scene collection.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    source_id: i64,
    /// The tiles to choose from, each as often as its own probability in the TileSet says.
    #[export]
    atlas_coords: List<Vector2i>,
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
    base: Base<Resource>,
}

#[godot_api]
impl IResource for MapGenBrush {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let applies = match property.property_name.to_string().as_str() {
            "source_id" => self.mode != Self::MODE_TERRAIN,
            "atlas_coords" | "random_flip" => self.mode == Self::MODE_TILES,
            "terrain_set" | "terrain" => self.mode == Self::MODE_TERRAIN,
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

    /// Sets [member mode].
    #[func]
    fn set_mode(&mut self, mode: i64) {
        self.mode = mode;
        self.base_mut().notify_property_list_changed();
    }
}

const OUTRANKED: &str = "A layer's own TileSet is used in place of the theme's";

/// A checked brush. A terrain is matched later, as that depends on the brush that it meets.
pub(crate) enum BrushSpec {
    Ready(Brush),
    Terrain { set: i32, terrain: i32 },
}

impl MapGenBrush {
    /// `name` is the theme's property that holds this brush.
    pub(crate) fn read(&self, tiles: &Tiles, read: &Reader, name: &str) -> Result<BrushSpec> {
        let property = |field: &str| format!("{name}.{field}");
        let lacks = |field, value: i64, what| {
            read.error(
                &property(field),
                value,
                format!("the TileSet has no such {what}. Pick another. {OUTRANKED}"),
            )
        };
        let source_id = || read.int(&property("source_id"), self.source_id);
        let modes = [Self::MODE_TILES, Self::MODE_TERRAIN, Self::MODE_SCENE];
        match read.choice(&property("mode"), self.mode, "MODE_", &modes)? {
            Self::MODE_TERRAIN => {
                let set = read.int(&property("terrain_set"), self.terrain_set)?;
                let count = tiles.terrain_count(set);
                let count = count.ok_or_else(|| lacks("terrain_set", self.terrain_set, "terrain set"))?;
                let terrain = (0..count).find(|&terrain| i64::from(terrain) == self.terrain);
                let terrain = terrain.ok_or_else(|| lacks("terrain", self.terrain, "terrain"))?;
                Ok(BrushSpec::Terrain { set, terrain })
            }
            Self::MODE_SCENE => {
                let scenes = tiles.scenes(source_id()?);
                let scenes = scenes.ok_or_else(|| lacks("source_id", self.source_id, "scene collection"))?;
                let tile = scenes.into_iter().find(|tile| i64::from(tile.alternative) == self.scene_id);
                let tile = tile.ok_or_else(|| lacks("scene_id", self.scene_id, "scene tile"))?;
                Ok(BrushSpec::Ready(Brush::Scene(tile)))
            }
            _ => {
                let atlas = tiles.atlas(source_id()?);
                let atlas = atlas.ok_or_else(|| lacks("source_id", self.source_id, "atlas"))?;
                let refuse =
                    |value: String, demand: String| read.error(&property("atlas_coords"), value, demand);
                let weighted = self.atlas_coords.0.iter_shared().map(|coords| {
                    let demand = || format!("source {} has no tile there. Pick another", self.source_id);
                    let tile = atlas.tile(coords, 0).ok_or_else(|| refuse(coords.to_string(), demand()))?;
                    Ok((tile.tile, tile.probability()))
                });
                let variants = Variants::new(weighted.collect::<Result<Vec<_>>>()?);
                let variants = variants.ok_or_else(|| refuse("empty".into(), "must hold a tile".into()))?;
                Ok(BrushSpec::Ready(Brush::Tiles { variants, random_flip: self.random_flip }))
            }
        }
    }
}
