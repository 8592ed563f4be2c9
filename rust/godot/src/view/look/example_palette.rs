//! Makes the palette of a theme that has an example.

use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use mapgen_core::tiles::{Example, Palette, Structure};
use mapgen_core::{Result, Warning};

use super::base_layers::require_grid;
use super::blockers::{WallBodies, Walls};
use super::brushes::BrushReader;
use super::door_layers::doors_of;
use super::example_layers;
use super::themes::{ResolvedThemes, ThemeExample, ThemePalette};
use crate::resources::{ExampleLook, ExampleScene, MapGenTheme, PropertyReader};
use crate::view::TargetLayers;
use crate::view::layers::layer_spec::LayerSpec;
use crate::view::layers::targets::own_tile_set;
use mapgen_core::tiles::Doubt;

impl ResolvedThemes {
    /// `targets` is given only for the generator's own theme. A zone's theme always paints on extra
    /// layers, so that its tiles do not mix with those of the other zones.
    pub(super) fn example_palette(
        &mut self,
        theme: &Gd<MapGenTheme>,
        look: &ExampleLook,
        read: &PropertyReader,
        targets: Option<&TargetLayers>,
    ) -> Result<ThemePalette> {
        let scene = &*look.scene;
        let example = look.example(read)?;
        self.note_doubts(scene, &example, read);
        let tile_set = theme.bind().brush_tile_set(scene);
        require_grid(&scene.grid, self.tiler.tile_grid)?;
        require_grid(&tile_set, self.tiler.tile_grid)?;

        let floor = self.specs[0].clone();
        if let Some(targets) = targets {
            self.add_targets(targets, scene, &tile_set);
        }
        let own_decor = targets.and_then(|targets| self.index_of_host(targets.decor.as_ref()?));
        let layers = match targets.and_then(|targets| self.own_layers(targets, scene, &example)) {
            Some(own) => own,
            None => self.add_copies(scene, &example, &floor),
        };
        let last = self.specs[layers[layers.len() - 1]].clone();
        let on_top = |name| example_layers::on_top(name, scene, &last, &tile_set);
        if targets.is_some() {
            self.over_floor = on_top("");
        }

        let mut brushes =
            BrushReader::with_tile_set(Some(theme), &tile_set, read, &mut self.warnings);
        let door_brushes = brushes.doors()?;
        let decor = brushes.decor()?;
        let decor_layer = match own_decor {
            Some(own) if !layers.contains(&own) && self.specs[own].tile_set == tile_set => own,
            _ if decor.is_some() => self.add_layer(on_top("Decor")),
            _ => 0,
        };
        let door_layer = if door_brushes.iter().any(Option::is_some) {
            self.add_layer(on_top("Doors"))
        } else {
            0
        };
        let mut doors = doors_of(door_brushes, door_layer);
        self.complete_doors(&mut doors, Some(look), &on_top(""))?;
        let wall_tiles = example.wall_tiles.iter();
        let wall_bodies = WallBodies {
            tiles: wall_tiles.map(|&(own, tile)| (layers[own], tile)).collect(),
            host: floor,
        };
        let blocker = self.blocker(walls_of(&example, &layers), &wall_bodies, &doors);

        Ok(ThemePalette {
            palette: Palette {
                doors,
                blocker,
                decor,
                decor_layer,
                ..Palette::of(Structure::Example(example.clone(), layers))
            },
            wall_layer: door_layer,
            wall_bodies,
            example: Some(ThemeExample {
                learned: example,
                scene: look.scene.clone(),
            }),
        })
    }

    /// Adds the layers that the generator was given. It owns them, and so clears them even if the
    /// example has no use for them.
    fn add_targets(
        &mut self,
        targets: &TargetLayers,
        scene: &ExampleScene,
        tile_set: &Gd<TileSet>,
    ) {
        // The first is the floor layer, which has its spec already.
        for layer in targets.all(Some(scene)).iter().skip(1) {
            let tile_set = own_tile_set(layer).unwrap_or_else(|| tile_set.clone());
            self.index_of(LayerSpec::on(layer, tile_set));
        }
    }

    /// For each of the example's layers, the index of the game's own layer that stands for it.
    /// `None` unless the game's layers can be used for all of them.
    fn own_layers(
        &self,
        targets: &TargetLayers,
        scene: &ExampleScene,
        example: &Example,
    ) -> Option<Vec<usize>> {
        // The collision of the game's own layers is not ours to turn off.
        if !example.passable_layers.is_empty() {
            return None;
        }
        let layers = targets.layers_like(scene)?;
        layers
            .iter()
            .map(|layer| self.index_of_host(layer))
            .collect()
    }

    /// Adds an extra layer for each of the example's, and returns their indices.
    fn add_copies(
        &mut self,
        scene: &ExampleScene,
        example: &Example,
        floor: &LayerSpec,
    ) -> Vec<usize> {
        if scene.layers.iter().any(|layer| layer.is_y_sorted) {
            self.specs[0].sorts_extras = true;
        }
        let mut indices = Vec::new();
        for spec in example_layers::copies(scene, example, floor) {
            indices.push(self.add_layer(spec));
        }
        indices
    }

    fn index_of_host(&self, layer: &Gd<TileMapLayer>) -> Option<usize> {
        self.specs
            .iter()
            .position(|spec| spec.host.get().as_ref() == Some(layer))
    }

    fn note_doubts(&mut self, scene: &ExampleScene, example: &Example, read: &PropertyReader) {
        for layer in &scene.skipped {
            self.warnings.push(Warning::ExampleLayerOffGrid {
                example: read.title_of("example"),
                layer: layer.clone(),
            });
        }
        // The ground of a side view stands in the open.
        let is_expected = |doubt: &Doubt| self.is_side_view && *doubt == Doubt::NotEnclosed;
        if let Some(doubt) = example.doubt.filter(|doubt| !is_expected(doubt)) {
            self.warnings.push(Warning::DoubtfulExample {
                example: read.title_of("example"),
                doubt: doubt.to_string(),
            });
        }
    }
}

/// `layers` has the layer to paint on for each of the example's.
fn walls_of(example: &Example, layers: &[usize]) -> Walls {
    let solid_tiles = example
        .solid_tiles()
        .map(|(layer, tile)| (layers[layer], tile.untransformed()));
    Walls {
        solid_tiles: solid_tiles.collect(),
        may_leak: true,
        is_wanted_anyway: true,
    }
}
