//! What a request asks for, read and checked in full before anything in the scene is touched.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use godot::classes::RandomNumberGenerator;
use godot::prelude::*;
use mapgen_core::{EXACT_IN_JSON, Error, Recipe, Result, Save, blame_save, check_save_length};

use super::MapGenerator;
use super::built::{Built, build};
use crate::engine::{NodeRef, Task, Tether};
use crate::scene::Look;

/// Beyond this, the engine's own data for the cells runs into gigabytes.
const MAX_PAINTED_CELLS: i64 = 1 << 22;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timing {
    Now,
    /// Like `Now`, but instances and signals wait for the end of the frame.
    OnReady,
    Sliced,
}

pub(super) struct Order {
    pub supply: Supply,
    pub look: Rc<Look>,
    pub spawn_parent: NodeRef<Node>,
    /// The time for each frame. With none, all is done at once.
    pub budget: Option<Duration>,
}

pub(super) enum Supply {
    Ready(Cell<Option<Box<Built>>>),
    Coming(Task<Result<Built>>),
}

impl Supply {
    /// The map, once.
    pub(super) fn take(&self) -> Option<Result<Built>> {
        match self {
            Self::Ready(built) => built.take().map(|built| Ok(*built)),
            Self::Coming(task) => task.take(),
        }
    }

    pub(super) fn progress(&self) -> f64 {
        match self {
            Self::Ready(_) => 1.0,
            Self::Coming(task) => task.progress(),
        }
    }
}

impl From<Built> for Supply {
    fn from(built: Built) -> Self {
        Self::Ready(Some(built.into()).into())
    }
}

impl Order {
    pub(super) fn from_settings(node: &Gd<MapGenerator>, timing: Timing) -> Result<Self> {
        node.clone().bind_mut().draw_seed();
        let recipe = node.bind().recipe()?;
        let look = MapGenerator::look_to_paint(node, &recipe)?;
        if timing == Timing::Sliced {
            let budget = node.bind().frame_budget()?;
            let task = Task::start(move |tether| build(&recipe, tether));
            return Ok(Self::new(node, Supply::Coming(task), look, Some(budget)));
        }
        Ok(Self::new(node, build(&recipe, &Tether::default())?.into(), look, None))
    }

    pub(super) fn from_save(node: &Gd<MapGenerator>, text: &GString) -> Result<Self> {
        node.bind().require_no_tenant()?;
        check_save_length(text.len())?;
        let save = Save::parse(&text.to_string())?;
        MapGenerator::check_paintable(&save.recipe).map_err(blame_save)?;
        let look = MapGenerator::look(node, &save.recipe)?;
        let built = Built { map: save.restore()?, times: Vec::new() };
        node.clone().bind_mut().adopt_seed(&save.recipe);
        Ok(Self::new(node, built.into(), look, None))
    }

    fn new(node: &Gd<MapGenerator>, supply: Supply, look: Look, budget: Option<Duration>) -> Self {
        Self { supply, look: look.into(), spawn_parent: node.bind().parent_for_spawns(), budget }
    }
}

impl MapGenerator {
    pub(crate) fn draw_seed(&mut self) {
        if self.randomize_seed {
            self.seed = fresh_seed();
        }
        self.settle();
    }

    /// Shows on the node which map or world was loaded.
    pub(crate) fn adopt_seed(&mut self, recipe: &Recipe) {
        (self.seed, self.depth) = (recipe.seed, recipe.depth.into());
        self.settle();
    }

    /// Runs every check of a request, and returns the look.
    pub(crate) fn look_to_paint(this: &Gd<Self>, recipe: &Recipe) -> Result<Look> {
        Self::check_paintable(recipe)?;
        Self::look(this, recipe)
    }

    fn check_paintable(recipe: &Recipe) -> Result<()> {
        mapgen_core::validate(recipe)?;
        match i64::from(recipe.map_width) * i64::from(recipe.map_height) {
            ..=MAX_PAINTED_CELLS => Ok(()),
            cells => Err(Error::setting(
                "map_width times map_height",
                cells,
                format!(
                    "at most {MAX_PAINTED_CELLS} cells can be painted. Use a MapGenStreamer for larger worlds"
                ),
            )),
        }
    }
}

/// From a generator of our own, so that the game's `randi()` sequence is left alone.
pub(crate) fn fresh_seed() -> i64 {
    let mut random = RandomNumberGenerator::new_gd();
    ((u64::from(random.randi()) << 32 | u64::from(random.randi())) % EXACT_IN_JSON) as i64
}
