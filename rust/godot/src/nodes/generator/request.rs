//! What a call asks the scheduler for, read and checked in full before anything in the scene is
//! touched.

use std::rc::Rc;
use std::time::Duration;

use godot::classes::RandomNumberGenerator;
use godot::prelude::*;
use mapgen_core::grid::Rect;
use mapgen_core::{EXACT_IN_JSON, Error, Level, Map, Recipe, Result, as_save_error, steps};

use super::timed_map::{TimedMap, build, print_summary};
use super::{MapGenerator, remembered_save};
use crate::engine::{CancelToken, Task, has_threads};
use crate::resources::PropertyReader;
use crate::results::{GeneratedMap, parse_save};
use crate::view::{Limit, MapAssets, SpawnSite};

/// Beyond this, the engine's own data for the cells runs into gigabytes.
const MAX_PAINTED_CELLS: i64 = 1 << 22;
/// With its margins, a square of this radius has about `MAX_PAINTED_CELLS` cells.
const MAX_PAINT_RADIUS: i64 = 960;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timing {
    /// All in one call.
    Now,
    /// Like `Now`, but instances and signals wait for the end of the frame.
    OnReady,
    /// Over several frames.
    Sliced,
}

/// Where a map or a world comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Settings,
    /// A save, or a map or a world that may have been shown before.
    EarlierPlay,
}

pub(super) struct Request {
    pub map: PendingMap,
    pub assets: Rc<MapAssets>,
    pub site: SpawnSite,
    pub paint_radius: Option<i32>,
    pub limit: Limit,
}

pub(super) enum PendingMap {
    Ready(Gd<GeneratedMap>),
    Coming {
        task: Task<TimedMap>,
        budget: Duration,
        verbose: bool,
    },
    Restoring {
        task: Task<Level<Map>>,
        budget: Duration,
    },
}

impl PendingMap {
    pub(super) fn take(&self) -> Option<Result<Gd<GeneratedMap>>> {
        match self {
            Self::Ready(map) => Some(Ok(map.clone())),
            Self::Coming {
                task,
                budget,
                verbose,
            } => {
                // Only part of the budget, as the step that is running when the time is up must
                // still fit.
                let built = task.take(*budget / 4)?;
                Some(built.map(|built| built.into_result(*verbose)))
            }
            Self::Restoring { task, budget } => {
                Some(task.take(*budget / 4)?.map(GeneratedMap::of_level))
            }
        }
    }

    pub(super) fn progress(&self) -> f64 {
        match self {
            Self::Ready(_) => 1.0,
            Self::Coming { task, .. } => task.progress(),
            Self::Restoring { task, .. } => task.progress(),
        }
    }
}

impl Request {
    pub(super) fn from_settings(node: &Gd<MapGenerator>, timing: Timing) -> Result<Self> {
        if let Some(text) = remembered_save(node) {
            node.clone().bind_mut().mark_up_to_date();
            return Self::from_save(node, &text, timing);
        }
        node.clone().bind_mut().draw_seed();
        let recipe = MapGenerator::recipe(node);
        // A sketch's script may have changed its own properties. That must not count as an edit of
        // the settings.
        if node.is_instance_valid() && node.bind().sketch.is_some() {
            node.clone().bind_mut().mark_up_to_date();
        }
        let recipe = recipe?;
        let assets = MapGenerator::checked_assets(node, &recipe)?;
        let verbose = node.bind().verbose;
        if timing == Timing::Sliced {
            let budget = node.bind().frame_budget()?;
            let scheduler = MapGenerator::scheduler(node);
            let workers = has_threads().then_some(&scheduler.workers);
            let task = Task::start(workers, async move |token| build(&recipe, token).await);
            let map = PendingMap::Coming {
                task,
                budget,
                verbose,
            };
            return Self::new(node, map, assets, Limit::Frame(budget), Origin::Settings);
        }
        let built = steps::finish(build(&recipe, &CancelToken::default()))?;
        let map = PendingMap::Ready(built.into_result(verbose));
        Self::new(node, map, assets, Limit::None, Origin::Settings)
    }

    pub(super) fn from_save(node: &Gd<MapGenerator>, text: &str, timing: Timing) -> Result<Self> {
        node.bind().require_no_streamer()?;
        let save = parse_save::<Map>(text, &node.bind().features())?;
        mapgen_core::validate_settings(&save.recipe)
            .and_then(|()| node.bind().check_paintable(&save.recipe))
            .map_err(as_save_error)?;
        let assets = MapGenerator::assets(node, &save.recipe)?;
        if timing == Timing::Sliced {
            let budget = node.bind().frame_budget()?;
            let scheduler = MapGenerator::scheduler(node);
            let workers = has_threads().then_some(&scheduler.workers);
            let task = Task::start(workers, async move |mut token| {
                save.clone().restore_in_steps(&mut token).await
            });
            let map = PendingMap::Restoring { task, budget };
            return Self::new(node, map, assets, Limit::Frame(budget), Origin::EarlierPlay);
        }
        let level = save.restore::<Map>()?;
        if node.bind().verbose {
            print_summary(&level);
        }
        node.clone().bind_mut().adopt_seed(level.recipe());
        let map = PendingMap::Ready(GeneratedMap::of_level(level));
        Self::new(node, map, assets, Limit::None, Origin::EarlierPlay)
    }

    pub(super) fn from_map(node: &Gd<MapGenerator>, map: Option<Gd<GeneratedMap>>) -> Result<Self> {
        node.bind().require_no_streamer()?;
        let refuse = |value| Error::setting("map", value, "must come from build() or get_map()");
        let map = map.ok_or_else(|| refuse("null"))?;
        let is_chunk = map.bind().map.ends().is_none();
        if is_chunk {
            return Err(refuse("a chunk"));
        }
        let recipe = map.bind().map.recipe().clone();
        node.bind().check_paintable(&recipe)?;
        let assets = MapGenerator::assets(node, &recipe)?;
        node.clone().bind_mut().adopt_seed(&recipe);
        // A map tells only one generator of its edits, so a map that another one shows is copied.
        let own = MapGenerator::scheduler(node).maps.current_map();
        let is_taken = map.bind().listener.is_some() && own.as_ref() != Some(&map);
        let map = if is_taken {
            GeneratedMap::of_level(map.bind().map.clone())
        } else {
            map
        };
        Self::new(
            node,
            PendingMap::Ready(map),
            assets,
            Limit::None,
            Origin::EarlierPlay,
        )
    }

    fn new(
        node: &Gd<MapGenerator>,
        map: PendingMap,
        assets: MapAssets,
        limit: Limit,
        origin: Origin,
    ) -> Result<Self> {
        let site = node.bind().spawn_site(origin);
        let paint_radius = node.bind().checked_paint_radius()?;
        Ok(Self {
            map,
            assets: assets.into(),
            site,
            paint_radius,
            limit,
        })
    }
}

impl MapGenerator {
    pub(crate) fn draw_seed(&mut self) {
        if self.randomize_seed {
            self.seed = fresh_seed();
        }
        self.mark_up_to_date();
    }

    /// Shows on the node which map or world was loaded.
    pub(crate) fn adopt_seed(&mut self, recipe: &Recipe) {
        self.seed = recipe.seed;
        self.depth = recipe.depth.into();
        self.mark_up_to_date();
    }

    /// Runs the quick checks of a request, and returns the assets. Building the map does the rest.
    pub(crate) fn checked_assets(this: &Gd<Self>, recipe: &Recipe) -> Result<MapAssets> {
        mapgen_core::validate_settings(recipe)?;
        Self::paintable_assets(this, recipe)
    }

    /// The assets of a valid recipe, unless it has too many cells to paint.
    pub(crate) fn paintable_assets(this: &Gd<Self>, recipe: &Recipe) -> Result<MapAssets> {
        this.bind().check_paintable(recipe)?;
        Self::assets(this, recipe)
    }

    /// `None` if the whole map is painted.
    pub(super) fn checked_paint_radius(&self) -> Result<Option<i32>> {
        PropertyReader::default().range("paint_radius", self.paint_radius, 0..=MAX_PAINT_RADIUS)?;
        let radius = self.paint_radius as i32;
        Ok((radius > 0).then_some(radius))
    }

    fn check_paintable(&self, recipe: &Recipe) -> Result<()> {
        match self.checked_paint_radius()? {
            Some(_) => Ok(()),
            None => check_paintable_whole(recipe),
        }
    }
}

pub(crate) fn check_paintable_whole(recipe: &Recipe) -> Result<()> {
    let cells = Rect::of_size(recipe.size()).area();
    if cells <= MAX_PAINTED_CELLS {
        return Ok(());
    }
    let demand = format!(
        "at most {MAX_PAINTED_CELLS} cells can be painted at once. Set paint_radius, or use a \
         MapGenStreamer"
    );
    Err(Error::setting("map_width times map_height", cells, demand))
}

/// A random seed. It comes from a random number generator of our own, so that the game's `randi()`
/// sequence is left alone.
fn fresh_seed() -> i64 {
    let mut random = RandomNumberGenerator::new_gd();
    let high = u64::from(random.randi());
    let low = u64::from(random.randi());
    ((high << 32 | low) % EXACT_IN_JSON) as i64
}
