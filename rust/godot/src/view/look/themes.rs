//! Decides which TileSet and which layer each theme paints with. The generator calls it before each request.

use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use mapgen_core::tiles::{
    Blocker, Brush, Collision, DoorBrush, DoorPart, Doors, Example, Palette, Structure, Surface,
    SurfaceBrush, TileGrid, Tiler, WallStyle,
};
use mapgen_core::{Error, Result, Warning};

use super::blockers::Walls;
use super::brushes::{BrushReader, built_in_theme, built_in_theme_for, warnings_of_empty_brushes};
use super::example_layers;
use crate::resources::{
    ExampleLook, ExampleScene, MapGenTheme, PropertyReader, TileSetReader, tile_grid_of,
};
use crate::view::Geometry;
use crate::view::TargetLayers;
use crate::view::layers::layer_spec::{ExtraLayer, LayerSpec};
use crate::view::layers::targets::own_tile_set;

/// The themes as plain tables, and the layers that they are meant for.
pub(crate) struct ResolvedThemes {
    pub tiler: Tiler,
    /// In the order of the palettes' layer indices. The first is the floor layer.
    pub specs: Vec<LayerSpec>,
    pub warnings: Vec<Warning>,
    /// The layer of the first palette's walls, or one that lies over them.
    pub wall_layer: usize,
    /// The example of each palette that has one.
    pub(super) examples: Vec<(Rc<Example>, Rc<ExampleScene>)>,
    pub(super) has_door_spawns: bool,
    has_painted_rooms: bool,
    /// Where a layer goes that is drawn over the floor.
    pub(super) over_floor: LayerSpec,
    /// Keeps it in the engine's cache. Otherwise each brush of each map would read its file again.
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
    pub has_painted_rooms: bool,
}

impl ResolvedThemes {
    pub(crate) fn read(targets: &TargetLayers, inputs: ThemeInputs) -> Result<Self> {
        let ThemeInputs {
            theme,
            zones,
            fill_solid,
            has_door_spawns,
            has_painted_rooms,
        } = inputs;
        let floor = floor_geometry(&targets.floor, theme)?;
        let mut themes = Self {
            tiler: Tiler {
                palettes: Vec::new(),
                features: Default::default(),
                tile_grid: floor.tile_grid,
                fill_solid,
            },
            specs: vec![LayerSpec::on(&targets.floor, floor.tile_set.clone())],
            warnings: Vec::new(),
            wall_layer: 0,
            examples: Vec::new(),
            has_door_spawns,
            has_painted_rooms,
            over_floor: LayerSpec::on(&targets.floor, floor.tile_set.clone()),
            _built_in: built_in_theme_for(&floor.tile_set).unwrap_or_default(),
        };
        let specs = theme_layers(targets, theme)?;
        let main = themes.palette(
            theme,
            &PropertyReader::titled("theme"),
            targets,
            &specs,
            false,
        )?;
        let wall_layer = themes.wall_layer;
        for (index, (name, theme)) in zones.iter().enumerate() {
            let read = PropertyReader::titled(&format!("theme of zone \"{name}\""));
            let palette = match (
                theme,
                zones[..index]
                    .iter()
                    .position(|earlier| earlier.1 == *theme),
            ) {
                (None, _) => main.clone(),
                (_, Some(earlier)) => themes.tiler.palettes[earlier].clone(),
                (Some(theme), None) => themes.palette(Some(theme), &read, targets, &specs, true)?,
            };
            themes.tiler.palettes.push(palette);
        }
        themes.wall_layer = wall_layer;
        if zones.is_empty() {
            themes.tiler.palettes.push(main);
        }
        // Floor tiles that were sorted would be drawn over the feet of whoever stands on them.
        let paints_floor_layer = |palette: &Palette| matches!(&palette.structure, Structure::Brushes(surface) if surface.floor_layer == 0);
        themes.specs[0].sorts_extras &= !themes.tiler.palettes.iter().any(paints_floor_layer);
        Ok(themes)
    }

    /// `specs` are those of the generator's own theme, for floor, walls and decor.
    fn palette(
        &mut self,
        theme: Option<&Gd<MapGenTheme>>,
        read: &PropertyReader,
        targets: &TargetLayers,
        specs: &[LayerSpec; 3],
        is_zone: bool,
    ) -> Result<Palette> {
        self.warnings.extend(
            theme
                .into_iter()
                .flat_map(|theme| warnings_of_empty_brushes(theme, read)),
        );
        if let Some(theme) = theme {
            let look = theme.bind().example_look(read)?;
            if let Some(look) = look {
                return self.example_palette(
                    theme,
                    &look,
                    read,
                    Some(targets).filter(|_| !is_zone),
                );
            }
        }
        let brought = theme
            .filter(|_| is_zone)
            .and_then(|theme| theme.bind().tile_set.clone());
        let in_zone = |spec: &LayerSpec, name| match &brought {
            Some(tile_set) if *tile_set != spec.tile_set => {
                spec.child(tile_set, ExtraLayer::named(name))
            }
            _ => spec.clone(),
        };
        let decor_name = if specs[2].is_extra() {
            "ZoneDecor"
        } else {
            "ZoneTiles"
        };
        let names = ["ZoneTiles", "ZoneTiles", decor_name];
        self.brush_palette(
            theme,
            read,
            std::array::from_fn(|index| in_zone(&specs[index], names[index])),
        )
    }

    fn brush_palette(
        &mut self,
        theme: Option<&Gd<MapGenTheme>>,
        read: &PropertyReader,
        specs: [LayerSpec; 3],
    ) -> Result<Palette> {
        let tiles = specs
            .each_ref()
            .map(|spec| TileSetReader(spec.tile_set.clone()));
        tiles
            .iter()
            .try_for_each(|tiles| require_grid(&tiles.0, self.tiler.tile_grid))?;
        let mut brushes = BrushReader {
            theme,
            tiles,
            read,
            warnings: &mut self.warnings,
        };
        let [floor, wall] = brushes.floor_and_wall()?;
        let door_brushes = brushes.doors()?;
        let decor = brushes.decor()?;

        let [floor_spec, wall_spec, decor_spec] = specs;
        let floor_layer = self.surface_layer(&floor, floor_spec, "FloorCorners", true);
        let wall_layer = self.surface_layer(
            &wall,
            wall_spec.clone(),
            "WallCorners",
            matches!(floor, SurfaceBrush::None),
        );
        let (under_walls, style) = theme.map_or((false, 0), |theme| {
            (theme.bind().floor_under_walls, theme.bind().wall_style)
        });
        if under_walls && floor_layer == wall_layer {
            self.warnings.push(Warning::FloorSharesWallLayer);
        }
        // A dual grid's walls end in the middle of a tile, where the floor must show.
        let floor_under_walls =
            floor_layer != wall_layer && (under_walls || matches!(wall, SurfaceBrush::DualGrid(_)));
        let wall_style = read.choice("wall_style", style, "WALL_", &WallStyle::ALL)?;
        let surface = Surface {
            floor,
            wall,
            floor_layer,
            wall_layer,
            floor_under_walls,
            wall_style,
        };
        self.wall_layer = self.index_of(wall_spec.clone());
        let decor_layer = if decor.is_some() || !decor_spec.is_extra() {
            self.index_of(decor_spec)
        } else {
            0
        };
        let mut doors = doors_of(door_brushes, self.wall_layer);
        self.complete_doors(&mut doors, None, &wall_spec)?;
        let blocker = self.blocker_for_brushes(&surface, &doors, &wall_spec);
        Ok(Palette {
            doors,
            blocker,
            decor,
            decor_layer,
            ..Palette::of(Structure::Brushes(surface.into()))
        })
    }

    /// Brushes whose walls do not collide at all are left so, as the game does not use their physics.
    fn blocker_for_brushes(
        &mut self,
        surface: &Surface,
        doors: &Doors,
        host: &LayerSpec,
    ) -> Option<Blocker> {
        let (layer, brush) = match &surface.wall {
            SurfaceBrush::None => (surface.floor_layer, &surface.floor),
            wall => (surface.wall_layer, wall),
        };
        let tile_set = TileSetReader(self.specs[layer].tile_set.clone());
        let tiles: BTreeSet<_> = brush.tiles().into_iter().collect();
        let mut walls = Walls {
            tiles: Vec::new(),
            solid_tiles: BTreeSet::new(),
            may_leak: false,
            is_wanted_anyway: self.has_painted_rooms,
        };
        for &tile in &tiles {
            match tile_set.collision(tile) {
                Collision::None if !tile_set.footprint(tile).is_solid => continue,
                Collision::Whole | Collision::Overhanging => {
                    _ = walls.solid_tiles.insert((layer, tile))
                }
                Collision::None | Collision::Partial => {}
            }
            walls.tiles.push((layer, tile));
        }
        // A dual grid's tiles join up by themselves, and a scene's body is the game's own business.
        let is_on_cells = matches!(
            brush,
            SurfaceBrush::Cells(Brush::Tiles { .. } | Brush::Terrain(_))
        );
        walls.may_leak = is_on_cells && walls.solid_tiles.len() < tiles.len();
        if walls.tiles.is_empty() {
            None
        } else {
            self.blocker(walls, doors, host)
        }
    }

    /// A dual grid needs a layer of its own, half a cell off. One that draws the floor lies under the doors.
    fn surface_layer(
        &mut self,
        brush: &SurfaceBrush,
        spec: LayerSpec,
        name: &str,
        draws_floor: bool,
    ) -> usize {
        let SurfaceBrush::DualGrid(_) = brush else {
            return self.index_of(spec);
        };
        if !spec.is_extra() {
            self.index_of(spec.clone());
        }
        let offset = Vector2::new(
            if self.tiler.tile_grid == TileGrid::Square {
                -0.5
            } else {
                0.0
            },
            -0.5,
        );
        let extra = ExtraLayer {
            offset,
            ..ExtraLayer::named(name)
        }
        .with("show_behind_parent", draws_floor);
        self.index_of(spec.child(&spec.tile_set, extra))
    }

    /// Only the generator's own theme is given its `targets`. A zone's would mix its layers with the others'.
    fn example_palette(
        &mut self,
        theme: &Gd<MapGenTheme>,
        look: &ExampleLook,
        read: &PropertyReader,
        targets: Option<&TargetLayers>,
    ) -> Result<Palette> {
        let scene = &*look.scene;
        let example = look.example(read)?;
        self.note_doubts(scene, &example, read);
        let tile_set = theme.bind().brush_tile_set(scene);
        require_grid(&scene.grid, self.tiler.tile_grid)?;
        require_grid(&tile_set, self.tiler.tile_grid)?;
        let floor = self.specs[0].clone();
        // The generator owns the layers that it was given, and so clears them even if the example has no use for them.
        for layer in targets
            .into_iter()
            .flat_map(|targets| targets.all(Some(scene)))
            .skip(1)
        {
            self.index_of(LayerSpec::on(
                &layer,
                own_tile_set(&layer).unwrap_or(tile_set.clone()),
            ));
        }
        let index_of_own = |layer: &Gd<TileMapLayer>| {
            self.specs
                .iter()
                .position(|spec| spec.host.get().as_ref() == Some(layer))
        };
        // The collision of the game's own layers is not ours to turn off.
        let usable = targets.filter(|_| example.passable_layers.is_empty());
        let own = usable.and_then(|targets| {
            targets
                .layers_like(scene)?
                .iter()
                .map(index_of_own)
                .collect()
        });
        let own_decor = targets.and_then(|targets| index_of_own(targets.decor.as_ref()?));
        self.specs[0].sorts_extras |=
            own.is_none() && scene.layers.iter().any(|layer| layer.is_y_sorted);
        let layers: Vec<usize> = own.unwrap_or_else(|| {
            example_layers::copies(scene, &example, &floor)
                .into_iter()
                .map(|spec| self.push(spec))
                .collect()
        });
        let last = self.specs[layers[layers.len() - 1]].clone();
        if targets.is_some() {
            self.over_floor = example_layers::on_top("", scene, &last, &tile_set);
        }
        let own_decor = own_decor
            .filter(|index| !layers.contains(index) && self.specs[*index].tile_set == tile_set);

        let tiles = [(); 3].map(|()| TileSetReader(tile_set.clone()));
        let mut brushes = BrushReader {
            theme: Some(theme),
            tiles,
            read,
            warnings: &mut self.warnings,
        };
        let door_brushes = brushes.doors()?;
        let decor = brushes.decor()?;
        let mut on_top = |name, is_used: bool| {
            if is_used {
                self.push(example_layers::on_top(name, scene, &last, &tile_set))
            } else {
                0
            }
        };
        let decor_layer = own_decor.unwrap_or_else(|| on_top("Decor", decor.is_some()));
        self.wall_layer = on_top("Doors", door_brushes.iter().any(Option::is_some));
        let mut doors = doors_of(door_brushes, self.wall_layer);
        self.complete_doors(
            &mut doors,
            Some(look),
            &example_layers::on_top("", scene, &last, &tile_set),
        )?;

        let on_own_layer = |(layer, tile): (usize, _)| (layers[layer], tile);
        let walls = Walls {
            tiles: example
                .wall_tiles
                .iter()
                .copied()
                .map(on_own_layer)
                .collect(),
            solid_tiles: example
                .solid_tiles()
                .map(on_own_layer)
                .map(|(layer, tile)| (layer, tile.untransformed()))
                .collect(),
            may_leak: true,
            is_wanted_anyway: true,
        };
        let blocker = self.blocker(walls, &doors, &floor);
        self.examples.push((example.clone(), look.scene.clone()));
        Ok(Palette {
            doors,
            blocker,
            decor,
            decor_layer,
            ..Palette::of(Structure::Example(example, layers))
        })
    }

    fn note_doubts(&mut self, scene: &ExampleScene, example: &Example, read: &PropertyReader) {
        for layer in &scene.skipped {
            self.warnings.push(Warning::ExampleLayerOffGrid {
                example: read.title_of("example"),
                layer: layer.clone(),
            });
        }
        if let Some(doubt) = example.doubt {
            self.warnings.push(Warning::DoubtfulExample {
                example: read.title_of("example"),
                doubt: doubt.to_string(),
            });
        }
    }

    pub(super) fn index_of(&mut self, spec: LayerSpec) -> usize {
        let is_same = |known: &LayerSpec| {
            (known.host, &known.tile_set, &known.extra) == (spec.host, &spec.tile_set, &spec.extra)
        };
        self.specs
            .iter()
            .position(is_same)
            .unwrap_or_else(|| self.push(spec))
    }

    fn push(&mut self, spec: LayerSpec) -> usize {
        self.specs.push(spec);
        self.specs.len() - 1
    }
}

/// From the brushes for closed, open and locked doors.
fn doors_of(brushes: [Option<DoorBrush>; 3], layer: usize) -> Doors {
    let [closed, open, locked] =
        brushes.map(|brush| Vec::from_iter(brush.map(|brush| DoorPart::brush(layer, brush))));
    Doors {
        closed,
        open,
        locked,
    }
}

/// Where the brushes of the generator's own theme paint floor, walls and decor.
pub(crate) fn theme_layers(
    targets: &TargetLayers,
    theme: Option<&Gd<MapGenTheme>>,
) -> Result<[LayerSpec; 3]> {
    let floor = LayerSpec::on(
        &targets.floor,
        floor_geometry(&targets.floor, theme)?.tile_set,
    );
    if let Some((theme, scene)) = theme.zip(example_of(theme)?) {
        // Only a zone's plain theme paints on these, and none of the example's layers may be taken.
        let tile_set = theme.bind().brush_tile_set(&scene);
        return Ok(["ZoneTiles", "ZoneTiles", "ZoneDecor"]
            .map(|name| floor.child(&tile_set, ExtraLayer::named(name))));
    }
    let sheet_on = |layer: &Gd<TileMapLayer>| {
        // A theme's brushes were most likely picked from the floor's TileSet.
        let offered = theme.map(|theme| {
            theme
                .bind()
                .tile_set
                .clone()
                .unwrap_or(floor.tile_set.clone())
        });
        Ok(LayerSpec::on(
            layer,
            own_tile_set(layer)
                .or(offered)
                .map_or_else(built_in_tile_set, Ok)?,
        ))
    };
    let wall = targets.wall.as_ref().map_or(Ok(floor.clone()), sheet_on)?;
    let over_floor = floor.child(&floor.tile_set, ExtraLayer::named("Decor"));
    Ok([
        floor.clone(),
        wall,
        targets.decor.as_ref().map_or(Ok(over_floor), sheet_on)?,
    ])
}

/// The grid that a map would be painted on.
pub(crate) fn floor_geometry(
    layer: &Gd<TileMapLayer>,
    theme: Option<&Gd<MapGenTheme>>,
) -> Result<Geometry> {
    let tile_set = match own_tile_set(layer) {
        Some(own) => own,
        None => {
            let offered = example_of(theme)?
                .map(|scene| scene.grid.clone())
                .or_else(|| theme?.bind().tile_set.clone());
            offered.map_or_else(built_in_tile_set, Ok)?
        }
    };
    Ok(Geometry {
        layer: layer.clone(),
        tile_grid: tile_grid_of(&tile_set)?,
        tile_set,
    })
}

fn example_of(theme: Option<&Gd<MapGenTheme>>) -> Result<Option<Rc<ExampleScene>>> {
    theme.map_or(Ok(None), |theme| {
        theme.bind().example_scene(&PropertyReader::titled("theme"))
    })
}

fn built_in_tile_set() -> Result<Gd<TileSet>> {
    Ok(built_in_theme()?
        .bind()
        .tile_set
        .clone()
        .unwrap_or_default())
}

pub(super) fn require_grid(tile_set: &Gd<TileSet>, floor: TileGrid) -> Result<()> {
    let own = tile_grid_of(tile_set)?;
    let property = "A TileSet's tile_shape and tile_layout";
    let demand = || format!("must be as on the floor layer: {floor}");
    if own == floor {
        Ok(())
    } else {
        Err(Error::setting(property, own, demand()))
    }
}
