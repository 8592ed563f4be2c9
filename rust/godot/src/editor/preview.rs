//! Keeps one generator's preview and configuration warnings up to date. The generator calls it each frame.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::map::Metrics;
use mapgen_core::recipe::Flow;
use mapgen_core::{Error, Recipe};

use super::bake::BAKED;
use super::preview_inputs::PreviewInputs;
use super::preview_scene::{PreviewMap, PreviewScene};
use crate::engine::{Task, Workers};
use crate::nodes::generator::{EditorPreview, MapGenerator};
use crate::view::{MapAssets, MapView};

/// A map that is on its way gets this long to arrive. Otherwise a dragged slider would outrun every one.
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

/// Tool scripts may run while tiles are painted, so no borrow is held then.
#[derive(Default)]
pub(super) struct Preview {
    inputs: RefCell<PreviewInputs>,
    seen: Cell<Option<(u64, bool)>>,
    pending: RefCell<Option<Pending>>,
    scene: RefCell<Option<Rc<PreviewScene>>>,
    /// After painting a map it rests as long as that took, which leaves frames for a dragged slider.
    rests_until: Cell<Option<Instant>>,
    report: RefCell<Report>,
    workers: Workers,
}

pub(crate) fn new_preview() -> Rc<dyn EditorPreview> {
    Rc::new(Preview::default())
}

impl EditorPreview for Preview {
    fn advance(&self, generator: &Gd<MapGenerator>) {
        if self
            .rests_until
            .get()
            .is_some_and(|end| Instant::now() < end)
        {
            return;
        }
        self.rests_until.take();
        self.receive(generator);
        if self
            .pending
            .borrow()
            .as_ref()
            .is_none_or(|pending| pending.since.elapsed() > RESTART_DELAY)
        {
            // A tool script may have made a real map.
            let has_map = MapGenerator::get_map(generator.clone()).is_some();
            let now = Some((self.inputs.borrow_mut().hash(generator), has_map));
            if self.seen.replace(now) != now {
                self.restart(generator, has_map);
            }
        }
        self.scene().inspect(|scene| scene.advance());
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
        report
            .error
            .iter()
            .map(Error::to_string)
            .chain(report.warnings.clone())
            .map(|text| GString::from(&text))
            .collect()
    }
}

impl Preview {
    pub(super) fn of(generator: &Gd<MapGenerator>) -> Option<Rc<Self>> {
        (generator.bind().editor_preview()? as Rc<dyn Any>)
            .downcast()
            .ok()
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

    fn restart(&self, generator: &Gd<MapGenerator>, has_map: bool) {
        self.pending.take();
        // A preview would cover a room that is being painted by hand.
        let is_wanted = generator.get("preview").booleanize()
            && !has_map
            && hand_painted_layers(generator).next().is_none();
        if !is_wanted {
            self.scene.take();
        }
        let mut report = Report::default();
        report.warnings.extend(if has_map {
            Vec::new()
        } else {
            overwrite_warnings(generator)
        });
        report.warnings.extend(
            generator
                .bind()
                .frame_budget()
                .err()
                .map(|error| error.to_string()),
        );

        let recipe = MapGenerator::recipe(generator);
        match recipe
            .and_then(|recipe| Ok((MapGenerator::checked_assets(generator, &recipe)?, recipe)))
        {
            Ok((assets, recipe)) => {
                report
                    .warnings
                    .extend(assets.themes.warnings.iter().map(ToString::to_string));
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
                    return;
                }
            }
            Err(error) => report.error = Some(error),
        }
        self.publish(generator, report);
    }

    fn receive(&self, generator: &Gd<MapGenerator>) {
        let Some(result) = self
            .pending
            .borrow()
            .as_ref()
            .and_then(|pending| pending.task.take(Duration::ZERO))
        else {
            return;
        };
        let Some(Pending {
            assets, mut report, ..
        }) = self.pending.take()
        else {
            return;
        };
        match result {
            Ok(built) => {
                report
                    .warnings
                    .extend(built.map.warnings().iter().map(ToString::to_string));
                report.metrics = Some(built.map.metrics());
                report.mission = built.map.mission().cloned();
                let spawn_parent = generator.bind().parent_for_spawns();
                let began = Instant::now();
                self.scene.take();
                self.scene
                    .replace(PreviewScene::new(built, assets, spawn_parent).map(Rc::new));
                self.rests_until.set(Some(Instant::now() + began.elapsed()));
            }
            Err(error) => report.error = Some(error),
        }
        self.publish(generator, report);
    }

    fn publish(&self, generator: &Gd<MapGenerator>, report: Report) {
        if report.error.is_some() {
            self.scene().inspect(|scene| scene.fade());
        }
        let before = self.configuration_warnings();
        self.report.replace(report);
        if self.configuration_warnings() != before {
            generator
                .clone()
                .upcast::<Node>()
                .update_configuration_warnings();
        }
    }
}

/// Warnings of saved content that a generated map would destroy or double.
fn overwrite_warnings(generator: &Gd<MapGenerator>) -> Vec<String> {
    if generator.has_meta(BAKED) {
        let text = "The map is baked, but generate_on_ready is on. The game would make a second map, and erase \
                    the layers that it paints. Turn generate_on_ready off, or press Clear.";
        return generator
            .get("generate_on_ready")
            .booleanize()
            .then(|| text.into())
            .into_iter()
            .collect();
    }
    let warn = |name| {
        format!(
            "Layer \"{name}\" has hand-painted cells, which generating a map erases. Press Use as example to get \
             maps in their look, move them to another layer, or press Clear."
        )
    };
    hand_painted_layers(generator)
        .map(|layer| warn(layer.get_name()))
        .collect()
}

fn hand_painted_layers(generator: &Gd<MapGenerator>) -> impl Iterator<Item = Gd<TileMapLayer>> {
    MapGenerator::painted_layers(generator)
        .into_iter()
        .filter(|layer| layer.get_used_rect().has_area())
}
