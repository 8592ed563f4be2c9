//! Gives biomes and rivers their layers, which lie over the themes' floor and under all else. The
//! scatters that are patterns get theirs here too.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::TileSet;
use godot::prelude::*;
use mapgen_core::recipe::{Algorithm, Feature, FeatureId, FeatureShape};
use mapgen_core::tiles::{
    CornerRoad, ExampleLand, ExampleStacks, GroundBrush, GroundLook, GroundTiles, ScatterPatterns,
    TerrainMode, TerrainSet, TileGrid,
};
use mapgen_core::{Recipe, Result, Warning};

use super::feature_art::ArtSource;
use super::themes::{ResolvedThemes, ThemeExample};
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

        let example = self.example_of_land(recipe).cloned();
        self.tiler.features.has_floor_beneath |= example.is_some();
        let mut sets = TerrainSets::new();
        let mut brushes = BTreeMap::new();
        let mut tile_sets = BTreeMap::new();
        for ((id, feature), source) in (1..).zip(&recipe.map_features).zip(sources) {
            if matches!(source, ArtSource::Walls) {
                self.tiler.features.as_walls.insert(id);
            }
            let is_ground = matches!(feature.shape, FeatureShape::Biome | FeatureShape::River);
            if !is_ground || !recipe.is_part_of_outdoors(feature) {
                continue;
            }
            if let Some(land) = example.as_ref().map(|example| &example.learned.land)
                && let Some(terrain) = terrain_in_example(source, land)
            {
                brushes.insert(
                    id,
                    GroundBrush::Terrain {
                        set: land.set.clone(),
                        terrain,
                        is_dual: false,
                    },
                );
            } else if let Some((brush, tile_set)) =
                self.ground_brush(id, feature, source, recipe, &mut sets)?
            {
                brushes.insert(id, brush);
                tile_sets.insert(id, tile_set);
            }
            *source = ArtSource::Done;
        }

        let mut grounds = GroundTiles::new(recipe, &brushes);
        for look in &mut grounds.looks {
            let name = format!(
                "Ground_{}",
                recipe.feature(look.feature).map_or("", |it| &it.name)
            );
            match (tile_sets.get(&look.feature), &example) {
                (Some(tile_set), _) => self.add_layers_of_look(look, &name, tile_set)?,
                (None, Some(example)) => self.add_layers_like_example(look, &name, example)?,
                (None, None) => {}
            }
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

    fn add_layers_of_look(
        &mut self,
        look: &mut GroundLook,
        name: &str,
        tile_set: &Gd<TileSet>,
    ) -> Result<()> {
        let mut spec = self.ground_layer(name, tile_set)?;
        if look.is_dual {
            spec = on_corners(spec)?;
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
        Ok(())
    }

    fn add_layers_like_example(
        &mut self,
        look: &mut GroundLook,
        name: &str,
        example: &ThemeExample,
    ) -> Result<()> {
        let land = &example.learned.land;
        let mut layers = BTreeMap::new();
        let mut sources = Vec::from_iter(land.layers());
        sources.sort_by_key(|&index| example.scene.layers[index].z_index);
        for index in sources {
            let spec = self.ground_layer(name, &example.scene.layers[index].tiles.tile_set)?;
            layers.insert(index, self.add_layer(spec.without_collision()));
        }
        look.example = Some(ExampleStacks {
            stacks: land.stacks.clone(),
            layers,
        });
        Ok(())
    }

    fn ground_layer(&self, name: &str, tile_set: &Gd<TileSet>) -> Result<LayerSpec> {
        let mut spec = self.flat_layer(name, tile_set)?;
        // Sorted ground would be drawn over the feet of whoever stands on it. With a floor beneath
        // it, it must sort as that does.
        if spec.is_y_sorted() && !self.tiler.features.has_floor_beneath {
            spec.extra = spec
                .extra
                .map(|extra| extra.with("y_sort_enabled", false).with("z_index", -1));
        }
        Ok(spec)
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
        let is_dual = match spec {
            // On the cells themselves, such corners could not show a river that is one cell wide.
            BrushSpec::Terrain { set, terrain } => {
                let set = terrain_set(&tiles, set, sets)?;
                set.mode == TerrainMode::Corners && set.can_lie_on_any(terrain)
            }
            _ => matches!(spec, BrushSpec::DualGrid { .. }),
        };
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

    /// Takes the `sources` of the roads whose terrain has only corners.
    pub(super) fn add_corner_roads(
        &mut self,
        recipe: &Recipe,
        sources: &mut [ArtSource],
    ) -> Result<()> {
        for ((id, feature), source) in (1..).zip(&recipe.map_features).zip(sources) {
            let (FeatureShape::Road, ArtSource::Brush(brush, tile_set)) = (feature.shape, &*source)
            else {
                continue;
            };
            let tiles = TileSetReader(tile_set.clone());
            let read = PropertyReader::named("feature", &feature.name);
            let spec = brush.bind().read(&tiles, &read, "brush")?;
            let (BrushSpec::Terrain { set, terrain } | BrushSpec::DualGrid { set, terrain }) = spec
            else {
                continue;
            };
            let set = tiles.terrain_set(set)?;
            if set.mode == TerrainMode::Corners
                && let Some(terrain) = set.dual_grid(terrain, None, false)
            {
                let spec = on_corners(self.ground_layer("Roads", tile_set)?)?;
                let layer = self.add_layer(spec.without_collision());
                self.tiler
                    .features
                    .corner_roads
                    .push(CornerRoad { id, terrain, layer });
                *source = ArtSource::Done;
            }
        }
        Ok(())
    }

    /// `model` is the model for the layers of things that stand.
    pub(super) fn add_scatter_patterns(
        &mut self,
        sources: &[ArtSource],
        model: &LayerSpec,
    ) -> Result<()> {
        for (id, source) in (1..).zip(sources) {
            let ArtSource::Patterns(patterns, tile_set) = source else {
                continue;
            };
            let mut patterns = ScatterPatterns::new(id, patterns);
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

/// What an example paints as its walls meets other ground as its floor does.
fn terrain_in_example(source: &ArtSource, land: &ExampleLand) -> Option<i32> {
    match *source {
        ArtSource::Example(terrain) => Some(terrain),
        ArtSource::Walls => Some(land.floor.terrain),
        _ => None,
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

/// The extra layer, moved half a cell for a dual grid.
fn on_corners(mut spec: LayerSpec) -> Result<LayerSpec> {
    let is_square = tile_grid_of(&spec.tile_set)? == TileGrid::Square;
    if let Some(extra) = &mut spec.extra {
        extra.offset = Vector2::new(if is_square { -0.5 } else { 0.0 }, -0.5);
    }
    Ok(spec)
}
