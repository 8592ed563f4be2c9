//! Finds the tiles that show a feature: its own brush's, the ready-made ones of its name, or a
//! hatching in its colour.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::recipe::{Feature, FeatureShape};
use mapgen_core::tiles::{Brush, DoorBrush, Tile, UprightDoor, Variants};
use mapgen_core::{Recipe, Result, Warning};

use super::brushes::BrushReader;
use super::brushes::is_built_in;
use crate::resources::side_view_feature;
use mapgen_core::recipe::{LADDER, PLATFORM};

use super::themes::ResolvedThemes;
use crate::resources::{
    BrushSpec, FeatureList, MapGenBrush, MapGenFeature, PropertyReader, TileSetReader,
    ready_made_feature,
};

/// The side of the hatched tile, in pixels. It is a TileSet's default.
const HATCHED_SIDE: i32 = 16;

/// A feature's brush, and the TileSet that it picks from.
pub(super) struct FeatureArt {
    pub brush: DoorBrush,
    pub tile_set: Gd<TileSet>,
}

/// Where a feature's tiles come from.
pub(super) enum ArtSource {
    Brush(Gd<MapGenBrush>, Gd<TileSet>),
    /// A terrain of the set that is made up for the example of the land.
    Example(i32),
    /// That example's walls.
    Walls,
    Patterns(Vec<Vec<(Cell, Tile)>>, Gd<TileSet>),
    /// A one-way tile of the floor layer's TileSet.
    Tile(Tile, Gd<TileSet>),
    Hatching,
    /// It has its layers already.
    Done,
    /// The examples show the feature, or it is walkable and has no look.
    None,
}

impl ResolvedThemes {
    pub(super) fn source_of(
        &mut self,
        feature: &Feature,
        recipe: &Recipe,
        resources: &FeatureList,
    ) -> Result<ArtSource> {
        let own = resources.named(&feature.name);
        // Ready-made water that is seen from above has a twin that is seen from the side.
        if recipe.is_side_view()
            && own.is_some_and(is_built_in_art)
            && let Some(twin) = side_view_feature(&feature.name)
            && let Some(source) = self.source_of_resource(&twin, feature)?
        {
            return Ok(source);
        }
        if let Some(own) = own
            && let Some(source) = self.source_of_resource(own, feature)?
        {
            return Ok(source);
        }
        if recipe.is_part_of_outdoors(feature)
            && let Some(source) = self.source_in_own_land(feature, recipe)
        {
            return Ok(source);
        }
        let mut palettes = 0..self.examples.len();
        if palettes.all(|palette| self.is_in_example(feature, palette)) {
            return Ok(ArtSource::None);
        }

        let is_foothold =
            recipe.is_side_view() && [PLATFORM, LADDER].contains(&feature.name.as_str());
        let own_tiles = TileSetReader(self.specs[self.wall_layer].tile_set.clone());
        if is_foothold
            && feature.name == PLATFORM
            && !is_built_in(&own_tiles.0)
            && let Some(tile) = own_tiles
                .one_way_tiles()
                .filter(|&tile| own_tiles.spans_its_cell(tile))
                .min_by_key(|&tile| !own_tiles.is_whole_platform(tile))
        {
            return Ok(ArtSource::Tile(tile, own_tiles.0.clone()));
        }
        let needs_a_look = is_foothold
            || own.is_none()
            || !feature.walkable
            || recipe.is_part_of_outdoors(feature);
        if needs_a_look
            && let Some(ready_made) = side_view_feature(&feature.name)
                .filter(|_| recipe.is_side_view())
                .or_else(|| ready_made_feature(&feature.name))
            && let Some(source) = self.source_of_resource(&ready_made, feature)?
        {
            return Ok(source);
        }
        if !feature.walkable {
            return Ok(ArtSource::Hatching);
        }
        if !self.is_in_example_of_its_zone(feature, recipe) {
            let name = feature.name.clone();
            self.warnings.push(match own {
                Some(_) => Warning::FeatureWithoutBrush(name),
                None => Warning::FeatureNotOnGenerator(name),
            });
        }
        Ok(ArtSource::None)
    }

    /// The art of a feature that is painted cell by cell, over the ground.
    pub(super) fn art_of(
        &mut self,
        source: &ArtSource,
        feature: &Feature,
        recipe: &Recipe,
    ) -> Result<Option<FeatureArt>> {
        let (brush, tile_set) = match source {
            ArtSource::Brush(brush, tile_set) => (brush, tile_set.clone()),
            ArtSource::Tile(tile, tile_set) => {
                return Ok(Some(FeatureArt::of_tile(*tile, tile_set.clone())));
            }
            ArtSource::Hatching => return Ok(Some(hatching(feature))),
            _ => return Ok(None),
        };
        let mut others = recipe.map_features.iter();
        let is_bridge = others.any(|other| other.bridge == feature.name);
        let read = PropertyReader::named("feature", &feature.name);
        let mut reader = BrushReader::with_tile_set(None, &tile_set, &read, &mut self.warnings);
        let brush = reader.feature(brush, is_bridge)?;
        Ok(Some(FeatureArt { brush, tile_set }))
    }

    /// `None` if the resource has no brush.
    fn source_of_resource(
        &self,
        resource: &Gd<MapGenFeature>,
        feature: &Feature,
    ) -> Result<Option<ArtSource>> {
        let art = (
            resource.bind().brush.clone(),
            resource.bind().tile_set.clone(),
        );
        let Some((brush, tile_set)) = self.with_tile_set(art)? else {
            return Ok(None);
        };
        if feature.shape == FeatureShape::Scatter {
            let read = PropertyReader::named("feature", &feature.name);
            let spec = brush
                .bind()
                .read(&TileSetReader(tile_set.clone()), &read, "brush")?;
            if let BrushSpec::Patterns(patterns) = spec {
                return Ok(Some(ArtSource::Patterns(patterns, tile_set)));
            }
        }
        Ok(Some(ArtSource::Brush(brush, tile_set)))
    }

    fn is_in_example(&self, feature: &Feature, palette: usize) -> bool {
        let example = self.examples[palette].as_ref();
        example.is_some_and(|example| example.learned.layers_of_feature(&feature.name).is_some())
    }

    /// False for a feature that is not limited to one zone.
    fn is_in_example_of_its_zone(&self, feature: &Feature, recipe: &Recipe) -> bool {
        let mut zones = recipe.zones_in_use().iter();
        let own_zone = zones.position(|zone| zone.name == feature.zone_name);
        own_zone.is_some_and(|palette| self.is_in_example(feature, palette))
    }
}

/// One striped tile. It is drawn here, so that it needs no file that an export might lack.
fn hatching(feature: &Feature) -> FeatureArt {
    let plain = Color::from_u32_rgba(feature.color, ColorChannelOrder::RGBA).with_alpha(1.0);
    let stripe = if plain.luminance() > 0.25 {
        plain.darkened(0.5)
    } else {
        plain.lightened(0.3)
    };
    let mut pixels = Vec::new();
    for y in 0..HATCHED_SIDE {
        for x in 0..HATCHED_SIDE {
            let color = if (x + y) % 8 < 2 { stripe } else { plain };
            pixels.extend([color.r8(), color.g8(), color.b8()]);
        }
    }
    let pixels = PackedByteArray::from(pixels);
    let image = Image::create_from_data(HATCHED_SIDE, HATCHED_SIDE, false, Format::RGB8, &pixels);

    let mut atlas = TileSetAtlasSource::new_gd();
    atlas.set_use_texture_padding(false);
    atlas.set_texture(ImageTexture::create_from_image(image.as_ref()).as_ref());
    atlas.create_tile(Vector2i::ZERO);
    let mut tile_set = TileSet::new_gd();
    tile_set.add_source(&atlas);

    let tile = Tile {
        source: 0,
        atlas: [0, 0],
        alternative: 0,
    };
    FeatureArt::of_tile(tile, tile_set)
}

/// Whether the feature paints with ready-made tiles.
fn is_built_in_art(feature: &Gd<MapGenFeature>) -> bool {
    feature.bind().tile_set.as_ref().is_some_and(is_built_in)
}

impl FeatureArt {
    fn of_tile(tile: Tile, tile_set: Gd<TileSet>) -> Self {
        let brush = DoorBrush {
            brush: Brush::Tiles {
                variants: Variants::only(tile),
                random_flip: false,
            },
            upright: UprightDoor::Same,
        };
        Self { brush, tile_set }
    }
}
