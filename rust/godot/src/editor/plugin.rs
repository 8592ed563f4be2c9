//! Starts the editor's panels, and answers their questions. The editor adds it by itself, and a
//! game never does.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use godot::classes::{EditorPlugin, GDScript, IEditorPlugin, TileMapLayer, TileSet};
use godot::prelude::*;
use mapgen_core::recipe::SETTINGS;
use mapgen_core::{Error, FlowPart, Recipe};

use super::bake::bake;
use super::gallery::{Gallery, metrics_dictionary};
use super::preview::{Preview, Report};
use crate::engine::{addon_file, scene_without_scripts};
use crate::nodes::generator::USUAL_CELL;
use crate::nodes::generator::{MapGenerator, SettingsHash, SettingsHasher};
use crate::resources::MapGenJumper;
use crate::resources::is_built_in_3d;
use crate::resources::{MapGenFlow, MapGenTheme, PropertyReader};
use crate::view::MeshThemes;
use crate::view::theme_layers;
use godot::classes::{GridMap, MeshLibrary};
use mapgen_core::jumping::Flight;

const PANELS: &str = "editor/plugin.gd";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct MapGenEditorPlugin {
    gallery: Option<Rc<Gallery>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for MapGenEditorPlugin {
    fn ready(&mut self) {
        match load_panels() {
            Some(panels) => self.base_mut().add_child(&panels),
            None => {
                godot_warn!(
                    "Map Generator has no buttons, as {} cannot be loaded.",
                    addon_file(PANELS)
                );
            }
        }
    }

    fn exit_tree(&mut self) {
        self.gallery = None;
    }
}

#[godot_api]
impl MapGenEditorPlugin {
    // The state of the generator's preview. Has `error`, `warnings`, `metrics` (empty with no
    // preview), `has_mission` and `is_busy`.
    #[func]
    fn get_report(generator: Gd<MapGenerator>) -> VarDictionary {
        let Report {
            mission,
            error,
            warnings,
            metrics,
            ..
        } = report_of(&generator);
        let warnings: PackedStringArray = warnings.iter().map(GString::from).collect();
        vdict! {
            "error" => error.map(|error| error.to_string()).unwrap_or_default(),
            "has_mission" => mission.is_some(),
            "warnings" => &warnings,
            "metrics" => &metrics.map(metrics_dictionary).unwrap_or_default(),
            "is_busy" => Preview::of(&generator).is_some_and(|preview| preview.is_busy()),
        }
    }

    #[func]
    fn is_3d(generator: Gd<MapGenerator>) -> bool {
        generator.bind().is_3d()
    }

    // The mission of the preview as a new flow, or null.
    #[func]
    fn get_mission(generator: Gd<MapGenerator>) -> Option<Gd<MapGenFlow>> {
        report_of(&generator).mission.as_ref().map(MapGenFlow::of)
    }

    // Checks a flow. The result has `error`, which may be empty, and the `room` or the `link` at
    // fault: an index that leaves out empty slots, or -1. With a generator that uses the flow, its
    // prefabs and its size are checked too.
    #[func]
    fn check_flow(flow: Gd<MapGenFlow>, generator: Option<Gd<MapGenerator>>) -> VarDictionary {
        let slot = generator
            .as_ref()
            .and_then(|generator| slot_of(&flow, generator));
        let read = flow.bind().read(slot.unwrap_or(0));
        let error = match read.and_then(|flow| flow.validate()) {
            Err(error) => Some(error),
            Ok(()) => generator.and_then(|generator| preview_error_of_flow(&generator, slot)),
        };
        let mut room = -1;
        let mut link = -1;
        if let Some(Error::Flow { part, .. }) = &error {
            match *part {
                FlowPart::Room(index) => room = index as i64,
                FlowPart::Link(index) => link = index as i64,
                FlowPart::Whole => {}
            }
        }
        vdict! {
            "error" => error.map(|error| error.to_string()).unwrap_or_default(),
            "room" => room,
            "link" => link,
        }
    }

    // The settings that a preset replaces.
    #[func]
    fn get_preset_properties() -> PackedStringArray {
        SETTINGS
            .iter()
            .filter(|setting| setting.is_in_presets)
            .map(|setting| setting.name.into())
            .collect()
    }

    // What a jumper can do on the generator's tiles, or on the built-in ones. Has the `cell` in
    // pixels, and either an `error` or `reaches`: how far a planned jump goes to land on each level.
    #[func]
    fn get_jump(jumper: Gd<MapGenJumper>, generator: Option<Gd<MapGenerator>>) -> VarDictionary {
        let measure = || {
            let cell = generator
                .as_ref()
                .map_or(Ok(USUAL_CELL), MapGenerator::cell_size)?;
            let flight = Flight::checked(&jumper.bind().read(cell)?)?;
            let reaches: PackedInt32Array = (0..=flight.rise())
                .map(|level| flight.reach(level))
                .collect();
            Ok(vdict! { "cell" => cell, "reaches" => &reaches })
        };
        measure()
            .unwrap_or_else(|error: mapgen_core::Error| vdict! { "error" => error.to_string() })
    }

    // The layers that the generator paints, the floor's first.
    #[func]
    fn get_layers(generator: Gd<MapGenerator>) -> Array<Gd<TileMapLayer>> {
        MapGenerator::painted_layers(&generator)
            .into_iter()
            .collect()
    }

    // The layers that the generator was given, and the other layers below it.
    #[func]
    fn get_own_layers(generator: Gd<MapGenerator>) -> Array<Gd<TileMapLayer>> {
        MapGenerator::own_layers(&generator).into_iter().collect()
    }

    // The GridMap that the generator builds in, or null.
    #[func]
    fn get_grid(generator: Gd<MapGenerator>) -> Option<Gd<GridMap>> {
        generator.bind().find_grid().ok()?
    }

    // The MeshLibrary that a theme's brushes pick from, on this GridMap. Either may be null.
    #[func]
    fn get_mesh_library(
        grid: Option<Gd<GridMap>>,
        theme: Option<Gd<MapGenTheme>>,
    ) -> Option<Gd<MeshLibrary>> {
        MeshThemes::library_for(grid.as_ref(), theme.as_ref())
    }

    // Whether the scene is a room that was built in GridMaps.
    #[func]
    fn is_built_in_3d(scene: Gd<PackedScene>) -> bool {
        is_built_in_3d(&scene)
    }

    // The TileSet that the theme itself gives its brushes, if any.
    #[func]
    fn get_brush_tile_set(theme: Gd<MapGenTheme>) -> Option<Gd<TileSet>> {
        let example = theme.bind().example_scene(&PropertyReader::default());
        match example {
            Ok(Some(scene)) => Some(theme.bind().brush_tile_set(&scene)),
            Ok(None) | Err(_) => theme.bind().tile_set.clone(),
        }
    }

    // The TileSets that the generator's theme paints floor, walls and decor with. Empty if they are
    // unusable.
    #[func]
    fn get_tile_sets(generator: Gd<MapGenerator>) -> Array<Gd<TileSet>> {
        if generator.bind().is_3d() {
            return Array::new();
        }
        let theme = MapGenerator::next_theme(&generator);
        let specs = theme_layers(&MapGenerator::targets(&generator), theme.as_ref());
        match specs {
            Ok(specs) => specs.into_iter().map(|spec| spec.tile_set).collect(),
            Err(_) => Array::new(),
        }
    }

    // What was learned from the theme's example. Has `error`, `doubt`, `wall_thickness`, and a
    // `key` that changes when the example is read anew. If the scene can be shown, it also has a
    // `scene_key`, the TileSet of its `grid`, and the `transform` from that grid to the scene.
    #[func]
    fn get_example_status(theme: Gd<MapGenTheme>) -> VarDictionary {
        let read = PropertyReader::titled("theme");
        let mut status = vdict! { "error" => "", "doubt" => "", "key" => 0, "wall_thickness" => 1 };
        let look = theme.bind().example_look(&read);
        let look = match look {
            Ok(Some(look)) => look,
            Ok(None) => return status,
            Err(error) => {
                status.set("error", error.to_string());
                return status;
            }
        };
        match look.example(&read) {
            Ok(example) => {
                if let Some(doubt) = example.doubt {
                    status.set("doubt", doubt.to_string());
                }
                status.set("wall_thickness", example.wall_thickness);
            }
            Err(error) => status.set("error", error.to_string()),
        }
        status.set("key", look.number as i64);
        status.set("scene_key", look.scene.key as i64);
        status.set("grid", &look.scene.grid);
        status.set("transform", look.scene.grid_transform);
        status
    }

    // Whether the theme's example has anything that a room kind could be furnished with.
    #[func]
    fn has_furniture(theme: Gd<MapGenTheme>) -> bool {
        let furniture = theme.bind().example_furniture(&PropertyReader::default());
        matches!(furniture, Ok(Some(furniture)) if furniture.plan.has_pieces())
    }

    #[func]
    fn get_scene_without_scripts(scene: Gd<PackedScene>) -> Gd<PackedScene> {
        scene_without_scripts(&scene)
    }

    // Paints a map of the generator's settings on new layers under `parent`, and logs nothing.
    // Returns the text of the error, if there is one.
    #[func]
    fn paint_sample(generator: Gd<MapGenerator>, mut parent: Gd<Node>) -> GString {
        match bake(&generator, &parent) {
            Ok(painted) => {
                for layer in painted.values_shared() {
                    parent.add_child(&layer.to::<Gd<Node>>());
                }
                GString::new()
            }
            Err(error) => GString::from(&error.to_string()),
        }
    }

    // Returns the result of `bake`, or the text of its error.
    #[func]
    fn paint_copies(generator: Gd<MapGenerator>, spawns: Gd<Node>) -> Variant {
        match bake(&generator, &spawns) {
            Ok(painted) => painted.to_variant(),
            Err(error) => error.to_string().to_variant(),
        }
    }

    // Changes whenever a seed would give another map. It is 0 while the settings are refused.
    #[func]
    fn get_recipe_hash(generator: Gd<MapGenerator>) -> i64 {
        let Some(recipe) = report_of(&generator).recipe else {
            return 0;
        };
        let unseeded = Recipe {
            seed: 0,
            sketch: None,
            ..Recipe::clone(&recipe)
        };
        let mut digest = SettingsHash::default();
        format!("{unseeded:?}").hash(&mut digest.hasher);
        SettingsHasher::default().read_sketch(&generator.upcast(), &mut digest);
        digest.hasher.finish() as i64
    }

    // Makes the previews and the gallery draw their sketches again.
    #[func]
    fn note_file_change() {
        SettingsHasher::note_file_change();
    }

    // Stops the running gallery, and starts one for these seeds.
    #[func]
    fn start_gallery(&mut self, generator: Gd<MapGenerator>, first_seed: i64, end_seed: i64) {
        let recipe = report_of(&generator).recipe;
        self.gallery = recipe.map(|recipe| {
            Gallery::new(&generator, Recipe::clone(&recipe), first_seed..end_seed).into()
        });
    }

    #[func]
    fn stop_gallery(&mut self) {
        self.gallery = None;
    }

    #[func(gd_self)]
    fn take_thumbnails(this: Gd<Self>) -> Array<VarDictionary> {
        let gallery = this.bind().gallery.clone();
        gallery.map(|gallery| gallery.take()).unwrap_or_default()
    }
}

fn load_panels() -> Option<Gd<Node>> {
    let mut script = try_load::<GDScript>(&addon_file(PANELS)).ok()?;
    if !script.can_instantiate() {
        return None;
    }
    script.call("new", &[]).try_to().ok()
}

/// The flow's index in the generator's `flows`.
fn slot_of(flow: &Gd<MapGenFlow>, generator: &Gd<MapGenerator>) -> Option<usize> {
    let generator = generator.bind();
    let mut flows = generator.flows.0.iter_shared();
    flows.position(|other| other.as_ref() == Some(flow))
}

/// The error of the generator's preview, if it is about the flow in `slot`.
fn preview_error_of_flow(generator: &Gd<MapGenerator>, slot: Option<usize>) -> Option<Error> {
    let error = report_of(generator).error?;
    match error {
        Error::Flow { slot: at_fault, .. } if Some(at_fault as usize) == slot => Some(error),
        _ => None,
    }
}

fn report_of(generator: &Gd<MapGenerator>) -> Report {
    Preview::of(generator)
        .map(|preview| preview.report())
        .unwrap_or_default()
}
