//! Keeps one generator's preview and configuration warnings up to date. The generator calls it each
//! frame.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::grid::Rect;
use mapgen_core::map::Metrics;
use mapgen_core::recipe::Flow;
use mapgen_core::{Error, Recipe, Result};

use super::preview_inputs::PreviewInputs;
use super::preview_scene::{PreviewMap, PreviewScene};
use crate::engine::{Task, Workers};
use crate::nodes::generator::{BAKED, EditorPreview, MapGenerator};
use crate::view::{MapAssets, MapView, used_area};

/// A map that is on its way gets this long to arrive. Otherwise a dragged slider would outrun every
/// one.
const RESTART_DELAY: Duration = Duration::from_millis(200);

#[derive(Clone, Default)]
pub(super) struct Report {
    /// The recipe, unless it was refused.
    pub recipe: Option<Rc<Recipe>>,
    /// What `generate()` would fail with.
    pub error: Option<Error>,
    /// The flow that was invented for the preview's map.
    pub mission: Option<Flow>,
    pub warnings: Vec<String>,
    pub metrics: Option<Metrics>,
}

struct Pending {
    task: Task<PreviewMap>,
    assets: MapAssets,
    report: Report,
    since: Instant,
}

/// One generator's preview. Tool scripts may run while tiles are painted, so no borrow is held
/// then.
#[derive(Default)]
pub(super) struct Preview {
    inputs: RefCell<PreviewInputs>,
    /// The hash of the inputs at the last restart, and whether the generator had a real map then.
    seen: Cell<Option<(u64, bool)>>,
    pending: RefCell<Option<Pending>>,
    scene: RefCell<Option<Rc<PreviewScene>>>,
    /// After painting a map, the preview rests for as long as that took, which leaves frames for a
    /// dragged slider.
    rests_until: Cell<Option<Instant>>,
    report: RefCell<Report>,
    workers: Workers,
}

pub(crate) fn new_preview() -> Rc<dyn EditorPreview> {
    Rc::new(Preview::default())
}

impl EditorPreview for Preview {
    fn advance(&self, generator: &Gd<MapGenerator>) {
        if let Some(end) = self.rests_until.get()
            && Instant::now() < end
        {
            return;
        }
        self.rests_until.take();
        self.receive(generator);
        if self.may_restart() {
            self.restart_if_changed(generator);
        }
        if let Some(scene) = self.scene() {
            scene.advance();
        }
    }

    fn stop(&self) {
        self.seen.take();
        self.pending.take();
        self.scene.take();
    }

    fn view(&self) -> Option<Rc<MapView>> {
        Some(self.scene()?.view.clone())
    }

    fn configuration_warnings(&self) -> PackedStringArray {
        let report = self.report.borrow();
        let mut warnings = PackedStringArray::new();
        if let Some(error) = &report.error {
            warnings.push(&error.to_string());
        }
        warnings.extend(report.warnings.iter().map(GString::from));
        warnings
    }
}

impl Preview {
    pub(super) fn of(generator: &Gd<MapGenerator>) -> Option<Rc<Self>> {
        let preview: Rc<dyn Any> = generator.bind().editor_preview()?;
        preview.downcast().ok()
    }

    pub(super) fn report(&self) -> Report {
        self.report.borrow().clone()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.seen.get().is_none()
            || self.rests_until.get().is_some()
            || self.pending.borrow().is_some()
            || self.scene().is_some_and(|scene| scene.is_busy())
    }

    fn scene(&self) -> Option<Rc<PreviewScene>> {
        self.scene.borrow().clone()
    }

    fn may_restart(&self) -> bool {
        match &*self.pending.borrow() {
            Some(pending) => pending.since.elapsed() > RESTART_DELAY,
            None => true,
        }
    }

    fn restart_if_changed(&self, generator: &Gd<MapGenerator>) {
        // A tool script may have made a real map.
        let has_map = MapGenerator::get_map(generator.clone()).is_some();
        let hash = self.inputs.borrow_mut().hash(generator);
        let now = Some((hash, has_map));
        let before = self.seen.replace(now);
        if before != now {
            self.restart(generator, has_map);
        }
    }

    /// Checks the settings, and starts on their map if a preview is wanted.
    fn restart(&self, generator: &Gd<MapGenerator>, has_map: bool) {
        self.pending.take();
        let mut is_wanted = generator.get("preview").booleanize() && !has_map;
        if !is_wanted {
            self.scene.take();
        }
        let mut report = Report::default();
        let is_baked = generator.has_meta(BAKED);
        if is_baked && !has_map && generator.get("generate_on_ready").booleanize() {
            let text = "The map is baked, but generate_on_ready is on. The game would make a \
                        second map. Turn generate_on_ready off, or press Clear.";
            report.warnings.push(text.into());
        }
        let budget = generator.bind().frame_budget();
        if let Err(error) = budget {
            report.warnings.push(error.to_string());
        }

        let (recipe, assets) = match checked_recipe_and_assets(generator) {
            Ok(checked) => checked,
            Err(error) => {
                report.error = Some(error);
                self.publish(generator, report);
                return;
            }
        };
        // A preview would cover a room that is being painted by hand.
        if is_wanted && let Some(layer) = layer_painted_under(generator, &recipe, &assets) {
            is_wanted = false;
            self.scene.take();
            if !is_baked {
                let name = layer.get_name();
                report.warnings.push(format!(
                    "There is no preview, as it would cover the hand-painted cells of layer \
                     \"{name}\". Press Use as example to get maps in their look."
                ));
            }
        }
        let theme_warnings = assets.warnings.iter().map(ToString::to_string);
        report.warnings.extend(theme_warnings);
        report.recipe = Some(recipe.clone().into());
        if is_wanted {
            let task = Task::start(Some(&self.workers), async move |token| {
                PreviewMap::of(&recipe, token)
            });
            self.pending.replace(Some(Pending {
                task,
                assets,
                report,
                since: Instant::now(),
            }));
        } else {
            self.publish(generator, report);
        }
    }

    /// Shows the pending map, if it has arrived.
    fn receive(&self, generator: &Gd<MapGenerator>) {
        let result = match &*self.pending.borrow() {
            Some(pending) => pending.task.take(Duration::ZERO),
            None => None,
        };
        let Some(result) = result else { return };
        let Some(Pending {
            assets, mut report, ..
        }) = self.pending.take()
        else {
            return;
        };
        match result {
            Ok(built) => {
                let map_warnings = built.map.warnings().iter().map(ToString::to_string);
                report.warnings.extend(map_warnings);
                report.metrics = Some(built.map.metrics());
                report.mission = built.map.mission().cloned();
                let spawn_parent = generator.bind().parent_for_spawns();
                let began = Instant::now();
                self.scene.take();
                let scene = PreviewScene::new(built, assets, spawn_parent);
                self.scene.replace(scene.map(Rc::new));
                self.rests_until.set(Some(Instant::now() + began.elapsed()));
            }
            Err(error) => report.error = Some(error),
        }
        self.publish(generator, report);
    }

    fn publish(&self, generator: &Gd<MapGenerator>, report: Report) {
        if report.error.is_some()
            && let Some(scene) = self.scene()
        {
            scene.fade();
        }
        let before = self.configuration_warnings();
        self.report.replace(report);
        if self.configuration_warnings() != before {
            let mut node = generator.clone().upcast::<Node>();
            node.update_configuration_warnings();
        }
    }
}

fn checked_recipe_and_assets(generator: &Gd<MapGenerator>) -> Result<(Recipe, MapAssets)> {
    let recipe = MapGenerator::recipe(generator)?;
    // The status line must name every error, even while the preview is off.
    mapgen_core::validate(&recipe)?;
    let assets = MapGenerator::paintable_assets(generator, &recipe)?;
    Ok((recipe, assets))
}

/// A layer whose cells reach into the map's area.
fn layer_painted_under(
    generator: &Gd<MapGenerator>,
    recipe: &Recipe,
    assets: &MapAssets,
) -> Option<Gd<TileMapLayer>> {
    let tile_grid = assets.tile_grid();
    let area = tile_grid.layer_bounds(Rect::of_size(recipe.size()));
    MapGenerator::painted_layers(generator)
        .into_iter()
        .find(|layer| used_area(layer).intersects(area))
}
