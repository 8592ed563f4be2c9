//! Gives biomes and rivers their layers, which lie over the themes' floor and under all else. The
//! scatters that are patterns get theirs here too.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::TileSet;
use godot::prelude::*;
use mapgen_core::recipe::{Algorithm, Feature, FeatureId, FeatureShape};
use mapgen_core::tiles::{GroundBrush, GroundTiles, ScatterPatterns, TerrainSet, TileGrid};
use mapgen_core::{Recipe, Result, Warning};

use super::feature_art::ArtSource;
use super::themes::ResolvedThemes;
use crate::resources::{BrushSpec, PropertyReader, TileSetReader, tile_grid_of};
use crate::view::layers::layer_spec::LayerSpec;

/// The terrain sets that have been read, each with its TileSet and its index there.
type TerrainSets = Vec<(Gd<TileSet>, i32, Rc<TerrainSet>)>;

impl ResolvedThemes {
    /// Takes the `sources` that it has used up.
    pub(super) fn add_grounds(&mut self, recipe: &Recipe, sources: &mut [ArtSource]) -> Result<()> {
        if !recipe.has_outdoors() {
            return Ok(());
        }

        let mut sets = TerrainSets::new();
        let mut brushes = BTreeMap::new();
        let mut tile_sets = BTreeMap::new();
        for ((id, feature), source) in (1..).zip(&recipe.map_features).zip(sources) {
            let is_ground = matches!(feature.shape, FeatureShape::Biome | FeatureShape::River);
            if !is_ground || !recipe.is_part_of_outdoors(feature) {
                continue;
            }
            if let Some((brush, tile_set)) =
                self.ground_brush(id, feature, source, recipe, &mut sets)?
            {
                brushes.insert(id, brush);
                tile_sets.insert(id, tile_set);
            }
            *source = ArtSource::None;
        }

        let mut grounds = GroundTiles::new(recipe, &brushes);
        for look in &mut grounds.looks {
            let name = recipe
                .feature(look.feature)
                .map_or("", |it| &it.name)
                .to_string();
            let mut spec = self.flat_layer(&format!("Ground_{name}"), &tile_sets[&look.feature])?;
            if let Some(extra) = &mut spec.extra {
                *extra = extra.clone().with("y_sort_enabled", false);
                if look.is_dual {
                    let is_square = tile_grid_of(&spec.tile_set)? == TileGrid::Square;
                    extra.offset = Vector2::new(if is_square { -0.5 } else { 0.0 }, -0.5);
                }
            }
            look.layer_beneath = self.add_layer(spec.without_collision());
            let collides = self
                .tiler
                .features
                .colliding_grounds
                .contains(&look.feature);
            look.layer = if collides {
                self.add_layer(spec)
            } else {
                look.layer_beneath
            };
        }
        self.tiler.features.grounds = grounds;
        // Floor and walls that were guessed may never be seen.
        let is_all_outdoors = recipe.algorithms().all(|it| it == Algorithm::Outdoors);
        if is_all_outdoors && recipe.prefabs.is_empty() {
            self.warnings
                .retain(|warning| !matches!(warning, Warning::GuessedTiles(_)));
        }
        Ok(())
    }

    fn ground_brush(
        &mut self,
        id: FeatureId,
        feature: &Feature,
        source: &ArtSource,
        recipe: &Recipe,
        sets: &mut TerrainSets,
    ) -> Result<Option<(GroundBrush, Gd<TileSet>)>> {
        let ArtSource::Brush(brush, tile_set) = source else {
            let art = self.art_of(source, feature, recipe)?;
            return Ok(art.map(|art| (GroundBrush::Plain(art.brush.brush), art.tile_set)));
        };
        let tiles = TileSetReader(tile_set.clone());
        let read = PropertyReader::named("feature", &feature.name);
        let spec = brush.bind().read(&tiles, &read, "brush")?;
        let is_dual = matches!(spec, BrushSpec::DualGrid { .. });
        let may_collide = !feature.walkable && !is_dual && tile_set.get_physics_layers_count() > 0;
        if may_collide
            && spec
                .tiles(&tiles)
                .iter()
                .any(|&tile| tiles.outline(tile).is_some())
        {
            self.tiler.features.colliding_grounds.insert(id);
        }
        let brush = match spec {
            BrushSpec::Ready(brush) => GroundBrush::Plain(brush),
            BrushSpec::Terrain { set, terrain } | BrushSpec::DualGrid { set, terrain } => {
                let shared = terrain_set(&tiles, set, sets)?;
                if !shared.has(terrain) {
                    let demand = "no tile has that terrain. Paint it on some tiles in the TileSet";
                    let name = format!("\"{}\"", tiles.terrain_name(set, terrain));
                    return Err(read.error("brush.terrain", name, demand));
                }
                GroundBrush::Terrain {
                    set: shared,
                    terrain,
                    is_dual,
                }
            }
            BrushSpec::Patterns(_) => {
                let demand = "a biome or a river takes tiles, a terrain or a dual grid";
                return Err(read.error("brush.mode", "MODE_PATTERN", demand));
            }
        };
        Ok(Some((brush, tile_set.clone())))
    }

    /// `model` is the model for the layers of things that stand.
    pub(super) fn add_scatter_patterns(
        &mut self,
        recipe: &Recipe,
        sources: &[ArtSource],
        model: &LayerSpec,
    ) -> Result<()> {
        for ((id, feature), source) in (1..).zip(&recipe.map_features).zip(sources) {
            let (FeatureShape::Scatter, ArtSource::Brush(brush, tile_set)) =
                (feature.shape, source)
            else {
                continue;
            };
            let read = PropertyReader::named("feature", &feature.name);
            let spec = brush
                .bind()
                .read(&TileSetReader(tile_set.clone()), &read, "brush")?;
            let BrushSpec::Patterns(patterns) = spec else {
                continue;
            };
            let mut patterns = ScatterPatterns::new(id, &patterns);
            for (offset, layer) in &mut patterns.layers {
                let name = format!("Scatter_{}_{}", offset.x, -offset.y);
                let mut spec = self.layer_like(model, &name, tile_set)?.without_collision();
                // The crown sorts as the foot does.
                let origin = -offset.y * tile_set.get_tile_size().y;
                spec.extra = spec.extra.map(|extra| extra.with("y_sort_origin", origin));
                *layer = self.add_layer(spec);
            }
            self.tiler.features.patterns.push(patterns);
        }
        Ok(())
    }
}

fn terrain_set(tiles: &TileSetReader, set: i32, sets: &mut TerrainSets) -> Result<Rc<TerrainSet>> {
    if let Some((_, _, known)) = sets
        .iter()
        .find(|known| known.0 == tiles.0 && known.1 == set)
    {
        return Ok(known.clone());
    }
    let read = Rc::new(tiles.terrain_set(set)?);
    sets.push((tiles.0.clone(), set, read.clone()));
    Ok(read)
}
