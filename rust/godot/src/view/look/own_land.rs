//! Finds the game's own art for a feature of the outdoors that has no brush: in the theme's example,
//! or among the floor layer's terrains.

use godot::classes::TileSet;
use godot::prelude::*;
use mapgen_core::Recipe;
use mapgen_core::recipe::{Algorithm, Feature, FeatureShape};
use mapgen_core::tiles::MarkedLand;

use super::brushes::is_built_in;
use super::feature_art::ArtSource;
use super::guess;
use super::themes::{ResolvedThemes, ThemeExample};
use crate::resources::{MapGenBrush, TileSetReader};

impl ResolvedThemes {
    /// `None` leaves the feature to the built-in art.
    pub(super) fn source_in_own_land(
        &self,
        feature: &Feature,
        recipe: &Recipe,
    ) -> Option<ArtSource> {
        let tiles = TileSetReader(self.specs[0].tile_set.clone());
        if let Some(example) = self.example_of_land(recipe) {
            return source_in_example(example, feature, recipe, &tiles);
        }
        if is_built_in(&tiles.0) {
            return None;
        }
        // What can be walked on is rather left out than shown in another style.
        let is_left_out = || feature.walkable && guess::terrain_for(&tiles, "meadow").is_some();
        named_terrain(&tiles, &feature.name).or_else(|| is_left_out().then_some(ArtSource::None))
    }

    /// The example of the first outdoor zone. Without marks it must be the game's own, and is taken
    /// for a dungeon's if the map has one.
    pub(super) fn example_of_land(&self, recipe: &Recipe) -> Option<&ThemeExample> {
        let is_outdoors = |algorithm| algorithm == Algorithm::Outdoors;
        let example = self.examples[recipe.algorithms().position(is_outdoors)?].as_ref()?;
        let is_own = self.tiler.features.has_floor_beneath;
        let is_land =
            example.learned.land.has_marks || (is_own && recipe.algorithms().all(is_outdoors));
        is_land.then_some(example)
    }
}

fn source_in_example(
    example: &ThemeExample,
    feature: &Feature,
    recipe: &Recipe,
    tiles: &TileSetReader,
) -> Option<ArtSource> {
    let land = &example.learned.land;
    let marked_as = |name: &str| {
        let mut names = [name]
            .into_iter()
            .chain(guess::other_names(name).iter().copied());
        names.find_map(|name| land.marked(name))
    };
    let has_walls = !example.learned.wall_tiles.is_empty();
    let marked = marked_as(&feature.name);
    match (feature.shape, marked) {
        (FeatureShape::Scatter, Some(marked)) => Some(ArtSource::Patterns(
            marked.things.clone(),
            tile_set_of(example, marked.layer),
        )),
        (FeatureShape::Road, Some(marked)) => {
            Some(real_terrain(example, marked).unwrap_or(ArtSource::None))
        }
        (_, Some(marked)) => {
            Some(real_terrain(example, marked).unwrap_or(ArtSource::Example(marked.terrain)))
        }
        (FeatureShape::Biome, None) if feature.walkable => {
            // The floor belongs to the same set as the water, so that the two can be in one chain.
            let mut others = recipe
                .map_features
                .iter()
                .filter(|other| other.shape == FeatureShape::Biome);
            let is_real = others
                .any(|other| marked_as(&other.name).is_some_and(|it| it.real_terrain.is_some()));
            let real = real_terrain(example, &land.floor).filter(|_| is_real);
            Some(real.unwrap_or(ArtSource::Example(land.floor.terrain)))
        }
        (FeatureShape::Biome, None) if !feature.is_water() => has_walls.then_some(ArtSource::Walls),
        (FeatureShape::Scatter, None) if !feature.walkable => {
            // A lone piece of wall will do for a tree, unless walls are deep, as cliffs are.
            let is_off_land = recipe.grows_off_land(feature);
            let are_thin = example.learned.wall_reach == [1; 4];
            (has_walls && (is_off_land || are_thin)).then_some(ArtSource::Walls)
        }
        _ => named_terrain(tiles, &feature.name).or(feature.walkable.then_some(ArtSource::None)),
    }
}

fn real_terrain(example: &ThemeExample, marked: &MarkedLand) -> Option<ArtSource> {
    let real = marked.real_terrain?;
    let brush = MapGenBrush::of_terrain(real.set as i32, real.terrain);
    Some(ArtSource::Brush(brush, tile_set_of(example, real.layer)))
}

fn named_terrain(tiles: &TileSetReader, name: &str) -> Option<ArtSource> {
    let (set, terrain) = guess::terrain_for(tiles, name)?;
    Some(ArtSource::Brush(
        MapGenBrush::of_terrain(set, terrain),
        tiles.0.clone(),
    ))
}

fn tile_set_of(example: &ThemeExample, layer: usize) -> Gd<TileSet> {
    example.scene.layers[layer].tiles.tile_set.clone()
}
