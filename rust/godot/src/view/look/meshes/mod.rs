//! Makes plain tables of the themes for a GridMap. The generator calls it before each request.

mod built_in;
mod palettes;
mod props;

use std::rc::Rc;

use godot::classes::{GridMap, MeshLibrary};
use godot::prelude::*;
use mapgen_core::tiles::PaintedSpawns;
use mapgen_core::tiles::meshes::{Blockers, BuiltRoom, Kit, MeshTiler};
use mapgen_core::{Error, Recipe, Result, Warning};

use super::themes::ThemeInputs;
use crate::engine::{NodeRef, root_is};
use crate::resources::{
    BuiltScene, MapGenPrefab, MapGenTheme, Models, NamedEntry, PropertyReader, Source,
    is_built_in_3d,
};
use crate::view::Content;
use crate::view::geometry::GridFrame;
use crate::view::grids::{LateCost, own_library};
use built_in::{BuiltIn, Part, built_in_library, is_built_in};
use palettes::{DoorScenes, Library, ThemeReader};
use props::PropReader;

pub(crate) struct MeshThemes {
    pub host: NodeRef<GridMap>,
    pub frame: GridFrame,
    pub tiler: MeshTiler,
    /// Its first source is the one for the host.
    pub models: Models,
    /// One for each of the recipe's prefabs.
    pub rooms: Vec<Option<Rc<BuiltRoom>>>,

    pub warnings: Vec<Warning>,
    /// Whether the host's cells are a baked map, of which nothing may show beside another.
    pub is_baked: bool,
    pub late_cost: LateCost,
}

#[derive(Clone)]
pub(crate) struct RoomScene {
    pub scene: Gd<PackedScene>,
    /// From the space of its grid to the scene's.
    pub grid_transform: Transform3D,
}

/// The generator's own theme on its GridMap.
struct MainTheme {
    example: Option<BuiltScene>,
    library: Library,
    models: Models,
    kit: Kit,

    warnings: Vec<Warning>,
}

impl MainTheme {
    fn read(grid: &Gd<GridMap>, theme: Option<&Gd<MapGenTheme>>) -> Result<Self> {
        let read = PropertyReader::titled("theme");
        let mut warnings = Vec::new();
        let example = example_of(theme, &read, &mut warnings)?;
        let own = own_library(grid).filter(|library| !is_built_in(library));
        let cell_size = match &example {
            Some(example) if own.is_none() => example.cell_size,
            _ => grid.get_cell_size(),
        };
        let origin_height = if grid.get_center_y() {
            cell_size.y / 2.0
        } else {
            0.0
        };
        let offered = theme.and_then(|theme| theme.bind().mesh_library.clone());
        let scale = grid.get_cell_scale();
        let source = own.or(offered).map(|library| Source {
            scale,
            ..Source::of(library)
        });
        let library = library_of(
            source.or(example.as_ref().map(|it| it.source.clone())),
            cell_size,
            origin_height,
        )?;
        let mut models = Models::new(cell_size, origin_height);
        models.index_of(library.source());
        let mut reader = ThemeReader {
            theme,
            example: example.as_ref(),
            library: &library,
            read: &read,
            models: &mut models,
        };
        let kit = reader.kit(&mut warnings)?;
        Ok(Self {
            example,
            library,
            models,
            kit,
            warnings,
        })
    }

    fn frame(&self) -> GridFrame {
        GridFrame {
            cell_size: self.models.cell_size,
            surface: self.models.origin_height + self.models.in_units(self.kit.surface),
            wall_inset: self.models.in_units(self.kit.wall_inset),
        }
    }
}

impl MeshThemes {
    /// Where the cells of a map would lie.
    pub(crate) fn frame_of(
        grid: &Gd<GridMap>,
        theme: Option<&Gd<MapGenTheme>>,
    ) -> Result<GridFrame> {
        Ok(MainTheme::read(grid, theme)?.frame())
    }

    /// The library that the theme's brushes pick from.
    pub(crate) fn library_for(
        grid: Option<&Gd<GridMap>>,
        theme: Option<&Gd<MapGenTheme>>,
    ) -> Option<Gd<MeshLibrary>> {
        let of_example = || {
            Some(
                BuiltScene::read(&theme?.bind().example.clone().filter(is_built_in_3d)?)
                    .ok()?
                    .source
                    .library,
            )
        };
        let own = grid
            .and_then(own_library)
            .or_else(|| theme?.bind().mesh_library.clone());
        own.or_else(of_example).or_else(|| built_in_library().ok())
    }

    pub(crate) fn read(
        grid: &Gd<GridMap>,
        recipe: &Recipe,
        inputs: &ThemeInputs,
        content: &Content,
    ) -> Result<Self> {
        if recipe.is_side_view() {
            return Err(Error::setting(
                "side_view",
                "set",
                "a GridMap shows maps from above. Empty it, or use a TileMapLayer",
            ));
        }
        let mut main = MainTheme::read(grid, inputs.theme)?;
        let height = main
            .models
            .in_units(main.kit.top_of_walls - main.kit.surface)
            .max(main.models.cell_size.x / 2.0);
        let spare = BuiltIn::fitted(
            main.models.cell_size,
            height,
            main.models.in_units(main.kit.surface),
        )?;
        let [wall, floor] =
            [Part::Wall, Part::Floor].map(|part| spare.invisible(part, &mut main.models));
        let blockers = Blockers::new(main.kit.fitter(&main.models.shapes), wall, floor);
        let mut tiler = MeshTiler {
            palettes: Vec::new(),
            surface: main.kit.surface,
            blockers,
            features: Vec::new(),
            kind_floors: Vec::new(),
            furniture: Vec::new(),
            spawns: PaintedSpawns::default(),
            skips_unlocked: inputs.has_lock_spawns,
            fill_solid: inputs.fill_solid,
        };
        add_palettes(&mut tiler, &mut main, &spare, inputs)?;
        add_props(&mut tiler, &mut main, &spare, recipe, content)?;

        let mut frame = main.frame();
        let insets = tiler
            .palettes
            .iter()
            .map(|palette| main.models.in_units(palette.kit.wall_inset));
        frame.wall_inset = insets.fold(0.0, real::max);
        Ok(Self {
            host: NodeRef::to(grid),
            frame,
            tiler,
            models: main.models,
            rooms: Vec::new(),

            warnings: main.warnings,
            is_baked: inputs.is_baked,
            late_cost: LateCost::default(),
        })
    }

    /// Returns the scene of each of the recipe's prefabs that was built in GridMaps.
    pub(crate) fn add_rooms(
        &mut self,
        recipe: &Recipe,
        entries: &[NamedEntry<MapGenPrefab>],
    ) -> Result<Vec<Option<RoomScene>>> {
        let mut scenes = Vec::new();
        for prefab in &recipe.prefabs {
            let entry = entries.iter().find(|entry| entry.name == prefab.name);
            let (room, scene) = self.built_room(entry, &prefab.cells)?.unzip();
            self.rooms.push(room);
            scenes.push(scene);
        }
        Ok(scenes)
    }

    /// The prefab's room, if it was built in GridMaps and still reads as `text`.
    fn built_room(
        &mut self,
        entry: Option<&NamedEntry<MapGenPrefab>>,
        text: &str,
    ) -> Result<Option<(Rc<BuiltRoom>, RoomScene)>> {
        let Some(entry) = entry else { return Ok(None) };
        let Some((scene, built)) = entry.built_scene()? else {
            if entry.is_painted() {
                self.warnings.push(Warning::TilesIn3d(format!(
                    "The scene of prefab \"{}\"",
                    entry.name
                )));
            }
            return Ok(None);
        };
        if !root_is(&scene, "Node3D") {
            return Err(Error::prefab(
                &entry.name,
                "the root of its scene must be a Node3D, so that it can be moved",
            ));
        }
        let room = built
            .room(&mut self.models)
            .map_err(|problem| Error::prefab(&entry.name, problem))?;
        if room.text != text {
            self.warnings
                .push(Warning::PaintedRoomChanged(entry.name.clone()));
            return Ok(None);
        }
        Ok(Some((
            room.into(),
            RoomScene {
                scene,
                grid_transform: built.grid_transform,
            },
        )))
    }
}

fn add_palettes(
    tiler: &mut MeshTiler,
    main: &mut MainTheme,
    spare: &BuiltIn,
    inputs: &ThemeInputs,
) -> Result<()> {
    let scenes = DoorScenes {
        doors: inputs.has_door_spawns,
        locks: inputs.has_lock_spawns,
    };
    let read = PropertyReader::titled("theme");
    let mut reader = ThemeReader {
        theme: inputs.theme,
        example: main.example.as_ref(),
        library: &main.library,
        read: &read,
        models: &mut main.models,
    };
    let own = reader.palette(main.kit.clone(), spare, tiler.blockers, scenes)?;
    for (name, theme) in inputs.zones {
        let Some(theme) = theme.as_ref().filter(|theme| is_for_meshes(theme)) else {
            tiler.palettes.push(own.clone());
            continue;
        };
        let read = PropertyReader::titled(&format!("theme of zone \"{name}\""));
        let example = example_of(Some(theme), &read, &mut main.warnings)?;
        let source = theme
            .bind()
            .mesh_library
            .clone()
            .map(Source::of)
            .or(example.as_ref().map(|it| it.source.clone()));
        let library = source
            .map(|source| {
                library_of(
                    Some(source),
                    main.models.cell_size,
                    main.models.origin_height,
                )
            })
            .transpose()?;
        let mut reader = ThemeReader {
            theme: Some(theme),
            example: example.as_ref(),
            library: library.as_ref().unwrap_or(&main.library),
            read: &read,
            models: &mut main.models,
        };
        let kit = reader.kit(&mut main.warnings)?;
        tiler
            .palettes
            .push(reader.palette(kit, spare, tiler.blockers, scenes)?);
    }
    if inputs.zones.is_empty() {
        tiler.palettes.push(own);
    }
    Ok(())
}

fn add_props(
    tiler: &mut MeshTiler,
    main: &mut MainTheme,
    spare: &BuiltIn,
    recipe: &Recipe,
    content: &Content,
) -> Result<()> {
    let mut reader = PropReader {
        library: &main.library,
        spare,
        surface: tiler.surface,
        blockers: tiler.blockers,
        models: &mut main.models,
    };
    for feature in &recipe.map_features {
        tiler
            .features
            .push(reader.feature(feature, content.features.named(&feature.name))?);
    }
    for kind in &recipe.room_kinds {
        let entry = content.kinds.iter().find(|entry| entry.name == kind.role);
        tiler
            .kind_floors
            .push(reader.kind_floor(&kind.role, entry.and_then(|entry| entry.floor().0).as_ref())?);
    }
    let mut moments = Vec::new();
    for rule in &recipe.spawn_rules {
        let entry = content
            .rules
            .iter()
            .find(|entry| !rule.is_of_gate && entry.name == rule.title());
        let furnishing = entry
            .map(|entry| reader.furniture(rule, entry))
            .transpose()?
            .flatten();
        moments.push(
            entry
                .filter(|_| furnishing.is_some())
                .map(|entry| entry.appears().into()),
        );
        tiler.furniture.push(furnishing);
    }
    tiler.spawns = PaintedSpawns::new(moments, 0);
    Ok(())
}

fn library_of(source: Option<Source>, cell_size: Vector3, origin_height: real) -> Result<Library> {
    match source.filter(|source| !is_built_in(&source.library)) {
        Some(source) if source.library.get_item_list().is_empty() => Err(Error::setting(
            "The mesh_library",
            "empty",
            "it needs items for floor and walls. Add them, or remove it to get the built-in ones",
        )),
        Some(source) => Ok(Library::Own(source)),
        None => BuiltIn::for_grid(cell_size, origin_height).map(Library::BuiltIn),
    }
}

fn example_of(
    theme: Option<&Gd<MapGenTheme>>,
    read: &PropertyReader,
    warnings: &mut Vec<Warning>,
) -> Result<Option<BuiltScene>> {
    let Some(scene) = theme.and_then(|theme| theme.bind().example.clone()) else {
        return Ok(None);
    };
    if !is_built_in_3d(&scene) {
        warnings.push(Warning::TilesIn3d("The theme's example".into()));
        return Ok(None);
    }
    BuiltScene::read(&scene)
        .map(Some)
        .map_err(|problem| read.error("example", "not understood", problem))
}

/// A zone whose theme is only for tiles looks like the rest of the map.
fn is_for_meshes(theme: &Gd<MapGenTheme>) -> bool {
    let theme = theme.bind();
    let mut brushes = [
        &theme.floor,
        &theme.wall,
        &theme.ceiling,
        &theme.door,
        &theme.decor,
    ]
    .into_iter()
    .flatten();
    theme.mesh_library.is_some()
        || theme.example.as_ref().is_some_and(is_built_in_3d)
        || brushes.any(|brush| brush.bind().is_of_meshes())
}
