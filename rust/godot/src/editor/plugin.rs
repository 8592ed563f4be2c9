//! Starts the editor's panels, and answers their questions. The editor adds it by itself, and a game never does.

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
use crate::nodes::generator::{MapGenerator, SettingsHash, SettingsHasher};
use crate::resources::{MapGenFlow, MapGenTheme, PropertyReader};
use crate::view::theme_layers;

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
        let script = try_load::<GDScript>(&addon_file(PANELS))
            .ok()
            .filter(|script| script.can_instantiate());
        match script.and_then(|mut script| script.call("new", &[]).try_to::<Gd<Node>>().ok()) {
            Some(panels) => self.base_mut().add_child(&panels),
            None => godot_warn!(
                "Map Generator has no buttons, as {} cannot be loaded.",
                addon_file(PANELS)
            ),
        }
    }

    fn exit_tree(&mut self) {
        self.gallery = None;
    }
}

#[godot_api]
impl MapGenEditorPlugin {
    // Has `error`, `warnings`, `metrics` (empty with no preview), `has_mission` and `is_busy`.
    #[func]
    fn get_report(generator: Gd<MapGenerator>) -> VarDictionary {
        let Report {
            mission,
            error,
            warnings,
            metrics,
            ..
        } = report_of(&generator);
        vdict! {
            "error" => error.map(|error| error.to_string()).unwrap_or_default(),
            "has_mission" => mission.is_some(),
            "warnings" => &warnings.iter().map(GString::from).collect::<PackedStringArray>(),
            "metrics" => &metrics.map(metrics_dictionary).unwrap_or_default(),
            "is_busy" => Preview::of(&generator).is_some_and(|preview| preview.is_busy()),
        }
    }

    // The mission of the preview as a new flow, or null.
    #[func]
    fn get_mission(generator: Gd<MapGenerator>) -> Option<Gd<MapGenFlow>> {
        report_of(&generator).mission.as_ref().map(MapGenFlow::of)
    }

    // Has `error`, which may be empty, and the `room` or the `link` at fault: an index that leaves out empty slots,
    // or -1. With a generator that uses the flow, its prefabs and its size are checked too.
    #[func]
    fn check_flow(flow: Gd<MapGenFlow>, generator: Option<Gd<MapGenerator>>) -> VarDictionary {
        let slot = generator.as_ref().and_then(|it| {
            it.bind()
                .flows
                .0
                .iter_shared()
                .position(|own| own.as_ref() == Some(&flow))
        });
        let is_about_it = |error: &Error| matches!(error, Error::Flow { slot: own, .. } if Some(*own as usize) == slot);
        let own = flow
            .bind()
            .read(slot.unwrap_or(0))
            .and_then(|flow| flow.validate())
            .err();
        let error = own.or_else(|| report_of(&generator?).error.filter(is_about_it));
        let (room, link) = match error {
            Some(Error::Flow {
                part: FlowPart::Room(room),
                ..
            }) => (room as i64, -1),
            Some(Error::Flow {
                part: FlowPart::Link(link),
                ..
            }) => (-1, link as i64),
            _ => (-1, -1),
        };
        vdict! { "error" => error.map(|error| error.to_string()).unwrap_or_default(), "room" => room, "link" => link }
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

    // The layers that the generator paints, the floor's first.
    #[func]
    fn get_layers(generator: Gd<MapGenerator>) -> Array<Gd<TileMapLayer>> {
        MapGenerator::painted_layers(&generator)
            .into_iter()
            .collect()
    }

    // Those, and the other layers below the generator.
    #[func]
    fn get_own_layers(generator: Gd<MapGenerator>) -> Array<Gd<TileMapLayer>> {
        MapGenerator::targets(&generator)
            .with_children()
            .into_iter()
            .collect()
    }

    // The TileSet that the theme itself gives its brushes, if any.
    #[func]
    fn get_brush_tile_set(theme: Gd<MapGenTheme>) -> Option<Gd<TileSet>> {
        let example = theme
            .bind()
            .example_scene(&PropertyReader::default())
            .ok()
            .flatten();
        example
            .map(|scene| theme.bind().brush_tile_set(&scene))
            .or_else(|| theme.bind().tile_set.clone())
    }

    // The TileSets that the generator's theme paints floor, walls and decor with. Empty if they are unusable.
    #[func]
    fn get_tile_sets(generator: Gd<MapGenerator>) -> Array<Gd<TileSet>> {
        let theme = generator.get("theme").try_to::<Gd<MapGenTheme>>().ok();
        let specs = theme_layers(&MapGenerator::targets(&generator), theme.as_ref());
        specs
            .into_iter()
            .flatten()
            .map(|spec| spec.tile_set)
            .collect()
    }

    // Has the `error` or the `doubt` that the theme's example gives, its `wall_thickness`, and a `key`
    // that changes with its reading. If the
    // scene can be shown, it also has a `scene_key`, the TileSet of its `grid`, and the `transform` from there to the scene.
    #[func]
    fn get_example_status(theme: Gd<MapGenTheme>) -> VarDictionary {
        let read = PropertyReader::titled("theme");
        let mut status = vdict! { "error" => "", "doubt" => "", "key" => 0, "wall_thickness" => 1 };
        match theme.bind().example_look(&read) {
            Ok(None) => {}
            Err(error) => status.set("error", error.to_string()),
            Ok(Some(look)) => {
                match look.example(&read) {
                    Ok(example) => {
                        status.set(
                            "doubt",
                            example.doubt.map(|it| it.to_string()).unwrap_or_default(),
                        );
                        status.set("wall_thickness", example.wall_thickness);
                    }
                    Err(error) => status.set("error", error.to_string()),
                }
                status.set("key", look.number as i64);
                status.set("scene_key", look.scene.key as i64);
                status.set("grid", &look.scene.grid);
                status.set("transform", look.scene.grid_transform);
            }
        }
        status
    }

    #[func]
    fn get_scene_without_scripts(scene: Gd<PackedScene>) -> Gd<PackedScene> {
        scene_without_scripts(&scene)
    }

    // Paints a map of the generator's settings on new layers under `parent`, and logs nothing. Returns the text of the
    // error, if there is one.
    #[func]
    fn paint_sample(generator: Gd<MapGenerator>, mut parent: Gd<Node>) -> GString {
        match bake(&generator, &parent) {
            Ok(painted) => {
                painted
                    .values_shared()
                    .for_each(|layer| parent.add_child(&layer.to::<Gd<Node>>()));
                GString::new()
            }
            Err(error) => GString::from(&error.to_string()),
        }
    }

    // Returns the result of `bake`, or the text of its error.
    #[func]
    fn paint_copies(generator: Gd<MapGenerator>, spawns: Gd<Node>) -> Variant {
        bake(&generator, &spawns).map_or_else(
            |error| error.to_string().to_variant(),
            |made| made.to_variant(),
        )
    }

    // Changes whenever a seed would give another map. It is 0 while the settings are refused.
    #[func]
    fn get_recipe_hash(generator: Gd<MapGenerator>) -> i64 {
        report_of(&generator).recipe.map_or(0, |recipe| {
            let mut digest = SettingsHash::default();
            format!(
                "{:?}",
                Recipe {
                    seed: 0,
                    sketch: None,
                    ..Recipe::clone(&recipe)
                }
            )
            .hash(&mut digest.hasher);
            SettingsHasher::default().read_sketch(&generator.clone().upcast(), &mut digest);
            digest.hasher.finish() as i64
        })
    }

    // Has the previews and the gallery draw their sketches again.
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

fn report_of(generator: &Gd<MapGenerator>) -> Report {
    Preview::of(generator)
        .map(|preview| preview.report())
        .unwrap_or_default()
}
