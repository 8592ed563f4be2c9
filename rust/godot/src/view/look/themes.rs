//! Makes a palette of each theme, and collects the layers that the palettes paint on. The generator
//! calls it before each request.

use std::rc::Rc;

use godot::prelude::*;
use mapgen_core::tiles::{Example, FeatureTiles, FurnitureTiles, Palette, Structure, Tiler};
use mapgen_core::{Result, Warning};

use super::base_layers::{floor_geometry, theme_layers};
use super::blockers::WallBodies;
use super::brushes::{built_in_theme_for, is_built_in, warnings_of_empty_brushes};
use crate::resources::{ExampleLook, ExampleScene, MapGenTheme, PropertyReader};
use crate::view::TargetLayers;
use crate::view::layers::layer_spec::{ExtraLayer, LayerSpec};

/// The themes as plain tables, and the layers that they are meant for.
pub(crate) struct ResolvedThemes {
    pub tiler: Tiler,
    /// In the order of the palettes' layer indices. The first is the floor layer.
    pub specs: Vec<LayerSpec>,
    pub warnings: Vec<Warning>,
    /// The [`ThemePalette::wall_layer`] of the generator's own theme.
    pub wall_layer: usize,
    /// For each of the tiler's palettes, the example that it was learned from.
    pub(super) examples: Vec<Option<ThemeExample>>,
    /// For each of the tiler's palettes, what its walls collide with.
    pub(super) wall_bodies: Vec<WallBodies>,
    pub(super) has_door_spawns: bool,
    pub(super) has_lock_spawns: bool,
    pub(super) has_painted_rooms: bool,
    pub(super) has_secret_doors: bool,
    pub(super) has_gates: bool,
    pub(super) is_side_view: bool,
    pub is_baked: bool,
    /// The model for each layer that is drawn over the floor, such as a feature's.
    pub(super) over_floor: LayerSpec,
    /// Keeps the built-in theme in the engine's cache. Otherwise each brush of each map would read
    /// its file again.
    _built_in: Option<Gd<MapGenTheme>>,
}

/// What the generator's settings say about its themes.
pub(crate) struct ThemeInputs<'a> {
    pub theme: Option<&'a Gd<MapGenTheme>>,
    /// The name and theme of each of the recipe's zones.
    pub zones: &'a [(&'a str, Option<Gd<MapGenTheme>>)],
    pub fill_solid: bool,
    /// Whether a spawn rule puts a scene on each door.
    pub has_door_spawns: bool,
    /// Whether one does so on the doors of locks.
    pub has_lock_spawns: bool,
    pub has_painted_rooms: bool,
    /// Whether a map of the recipe may have any.
    pub has_secret_doors: bool,
    pub has_gates: bool,
    pub is_side_view: bool,
    /// Whether the cells that are there now are a baked map.
    pub is_baked: bool,
}

/// What one theme was read into.
#[derive(Clone)]
pub(super) struct ThemePalette {
    pub palette: Palette,
    /// The layer of its walls. With an example, it is the layer of its door brushes, which lies
    /// over the walls, or the floor layer if it has no such brush.
    pub wall_layer: usize,
    pub example: Option<ThemeExample>,
    pub wall_bodies: WallBodies,
}

/// A look that the core has learned, and the scene that it was learned from.
#[derive(Clone)]
pub(super) struct ThemeExample {
    pub learned: Rc<Example>,
    pub scene: Rc<ExampleScene>,
}

impl ResolvedThemes {
    pub(crate) fn read(targets: &TargetLayers, inputs: ThemeInputs) -> Result<Self> {
        let mut themes = Self::without_palettes(targets, &inputs)?;
        let base_specs = theme_layers(targets, inputs.theme)?;
        let main = themes.main_palette(inputs.theme, targets, &base_specs)?;
        themes.wall_layer = main.wall_layer;
        themes.tiler.features.has_floor_beneath =
            inputs.theme.is_some_and(|theme| !is_built_in(theme));

        let mut palettes: Vec<ThemePalette> = Vec::new();
        for (index, (name, theme)) in inputs.zones.iter().enumerate() {
            let earlier_with_same_theme = inputs.zones[..index]
                .iter()
                .position(|(_, earlier)| earlier == theme);
            let palette = match (theme, earlier_with_same_theme) {
                (None, _) => main.clone(),
                (Some(_), Some(earlier)) => palettes[earlier].clone(),
                (Some(theme), None) => themes.zone_palette(name, theme, &base_specs)?,
            };
            palettes.push(palette);
        }
        if inputs.zones.is_empty() {
            palettes.push(main);
        }
        for theme in palettes {
            themes.tiler.palettes.push(theme.palette);
            themes.examples.push(theme.example);
            themes.wall_bodies.push(theme.wall_bodies);
        }

        // Floor tiles that were y-sorted would be drawn over the feet of whoever stands on them.
        if themes
            .tiler
            .palettes
            .iter()
            .any(paints_floor_on_first_layer)
        {
            themes.specs[0].sorts_extras = false;
        }
        Ok(themes)
    }

    /// The index of a layer like this one, which is added if there is none yet.
    pub(super) fn index_of(&mut self, spec: LayerSpec) -> usize {
        let is_same = |known: &LayerSpec| {
            known.host == spec.host && known.tile_set == spec.tile_set && known.extra == spec.extra
        };
        match self.specs.iter().position(is_same) {
            Some(index) => index,
            None => self.add_layer(spec),
        }
    }

    /// Adds a layer even if there is one like it, and returns its index.
    pub(super) fn add_layer(&mut self, spec: LayerSpec) -> usize {
        self.specs.push(spec);
        self.specs.len() - 1
    }

    /// It has the floor layer, and no other.
    fn without_palettes(targets: &TargetLayers, inputs: &ThemeInputs) -> Result<Self> {
        let floor = floor_geometry(&targets.floor, inputs.theme)?;
        let floor_spec = LayerSpec::on(&targets.floor, floor.tile_set.clone());
        Ok(Self {
            tiler: Tiler {
                palettes: Vec::new(),
                features: FeatureTiles::default(),
                furniture: FurnitureTiles::default(),
                tile_grid: floor.tile_grid,
                fill_solid: inputs.fill_solid,
            },
            specs: vec![floor_spec.clone()],
            warnings: Vec::new(),
            wall_layer: 0,
            examples: Vec::new(),
            wall_bodies: Vec::new(),
            has_door_spawns: inputs.has_door_spawns,
            has_lock_spawns: inputs.has_lock_spawns,
            has_painted_rooms: inputs.has_painted_rooms,
            has_secret_doors: inputs.has_secret_doors,
            has_gates: inputs.has_gates,
            is_side_view: inputs.is_side_view,
            is_baked: inputs.is_baked,
            over_floor: floor_spec,
            _built_in: built_in_theme_for(&floor.tile_set).unwrap_or_default(),
        })
    }

    /// Reads the generator's own theme. `base_specs` are its layers for floor, walls and decor.
    fn main_palette(
        &mut self,
        theme: Option<&Gd<MapGenTheme>>,
        targets: &TargetLayers,
        base_specs: &[LayerSpec; 3],
    ) -> Result<ThemePalette> {
        let read = PropertyReader::titled("theme");
        if let Some(theme) = theme {
            self.warnings
                .extend(warnings_of_empty_brushes(theme, &read));
            if let Some(look) = look_of(theme, &read)? {
                return self.example_palette(theme, &look, &read, Some(targets));
            }
        }
        self.brush_palette(theme, &read, base_specs.clone())
    }

    /// Reads a zone's theme. Its brushes paint on `base_specs`, or on extra layers if the theme has
    /// another TileSet.
    fn zone_palette(
        &mut self,
        zone_name: &str,
        theme: &Gd<MapGenTheme>,
        base_specs: &[LayerSpec; 3],
    ) -> Result<ThemePalette> {
        let read = PropertyReader::titled(&format!("theme of zone \"{zone_name}\""));
        self.warnings
            .extend(warnings_of_empty_brushes(theme, &read));
        if let Some(look) = look_of(theme, &read)? {
            return self.example_palette(theme, &look, &read, None);
        }

        let theme_tile_set = theme.bind().tile_set.clone();
        let in_zone = |spec: &LayerSpec, name| match &theme_tile_set {
            Some(tile_set) if *tile_set != spec.tile_set => {
                spec.child(tile_set, ExtraLayer::named(name))
            }
            _ => spec.clone(),
        };
        let [floor, wall, decor] = base_specs;
        let decor_name = if decor.is_extra() {
            "ZoneDecor"
        } else {
            "ZoneTiles"
        };
        let specs = [
            in_zone(floor, "ZoneTiles"),
            in_zone(wall, "ZoneTiles"),
            in_zone(decor, decor_name),
        ];
        self.brush_palette(Some(theme), &read, specs)
    }
}

/// `None` if the theme has no example. The theme is no longer bound when this returns.
fn look_of(theme: &Gd<MapGenTheme>, read: &PropertyReader) -> Result<Option<Rc<ExampleLook>>> {
    theme.bind().example_look(read)
}

fn paints_floor_on_first_layer(palette: &Palette) -> bool {
    matches!(&palette.structure, Structure::Brushes(surface) if surface.floor_layer == 0)
}
