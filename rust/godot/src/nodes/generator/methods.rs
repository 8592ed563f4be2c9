//! MapGenerator's methods. They hold no bind while the scheduler works, as the game's code may call
//! back.

use std::rc::Rc;

use godot::global::Error as Code;
use godot::init::is_main_thread;
use godot::prelude::*;
use mapgen_core::{Error, Result, steps};

use super::MapGenerator;
use super::request::{Request, Timing};
use super::scheduler::RequestScheduler;
use super::timed_map::build;
use crate::engine::log_error;
use crate::engine::{
    CancelToken, NodeRef, at_end_of_frame, require_tree_access, to_cell, to_code, to_vector,
};
use crate::results::{GeneratedMap, GeneratedSpawn, Removal, apply_delta, save_text};
use crate::view::Geometry;

#[godot_api(secondary)]
impl MapGenerator {
    /// Builds a map, paints it, spawns its scenes and emits [signal map_generation_completed], then
    /// returns. On an error, the previous map stays as it was.
    ///
    /// Called from that signal's handler, it is queued for the next frame. Called from a physics
    /// callback, the map and its tiles change at once, and instances and signals follow at the end
    /// of the frame.
    ///
    /// Under a [MapGenStreamer], it starts a new world there. In the scene tree, it needs the main
    /// thread.
    #[func(gd_self)]
    pub(crate) fn generate(this: Gd<Self>) -> Code {
        if let Some(refusal) = Self::refusal_of_thread(&this, "generate()") {
            return refusal;
        }
        Self::request_new(&this, Timing::Now)
    }

    /// Gives the same result as [method generate] over several frames, within
    /// [member frame_budget_ms] each. Await [signal request_ended]. A newer request replaces a
    /// running one. Called from another thread, it starts at the end of the frame.
    #[func(gd_self)]
    pub(crate) fn generate_async(this: Gd<Self>) -> Code {
        if is_main_thread() {
            return Self::request_new(&this, Timing::Sliced);
        }
        let node = NodeRef::to(&this);
        at_end_of_frame(move || {
            if let Some(this) = node.get() {
                Self::generate_async(this);
            }
        });
        Code::OK
    }

    /// Stops the running request. Before painting has begun the old map stays, and afterwards there
    /// is none.
    #[func(gd_self)]
    fn cancel(this: Gd<Self>) {
        if Self::refusal_of_thread(&this, "cancel()").is_some() {
            return;
        }
        let scheduler = Self::scheduler(&this);
        if scheduler.awaits_world() {
            Self::clear(this)
        } else {
            scheduler.cancel()
        }
    }

    /// Whether a request is running or queued.
    #[func]
    pub(crate) fn is_generating(&self) -> bool {
        self.scheduler.state.work().is_some()
    }

    /// Builds the map of the current settings and [member seed] as data only: no tiles, no signal
    /// and no scene tree. It may be called from any thread. Returns null on an error.
    #[func(gd_self)]
    fn build(this: Gd<Self>) -> Option<Gd<GeneratedMap>> {
        let node = NodeRef::to(&this);
        let verbose = this.bind().verbose;
        let built = Self::recipe(&this)
            .and_then(|recipe| steps::finish(build(&recipe, &CancelToken::default())));
        let built = node.get()?.bind().last_error.report(built).ok()?;
        Some(built.into_result(verbose))
    }

    /// Paints and populates a map from [method build], and ends as [method generate] does. So a
    /// game can build maps until one suits it. [param map] becomes the current map, unless another
    /// generator shows it and it is copied. It writes [member seed] and [member depth], whatever
    /// [member randomize_seed] is.
    #[func(gd_self)]
    fn generate_from_map(this: Gd<Self>, map: Option<Gd<GeneratedMap>>) -> Code {
        if let Some(refusal) = Self::refusal_of_thread(&this, "generate_from_map()") {
            return refusal;
        }
        let scheduler = Self::scheduler(&this);
        scheduler.request(Request::from_map(&this, map), Timing::Now)
    }

    /// Makes the changes that another machine's [signal delta_ready] has sent, and does not send
    /// them on. An old delta is ignored. One that is damaged, meant for another map or ahead of its
    /// turn is refused whole.
    #[func(gd_self)]
    fn apply_delta(this: Gd<Self>, delta: GString) -> Code {
        if let Some(refusal) = Self::refusal_of_thread(&this, "apply_delta()") {
            return refusal;
        }
        let map = Self::require_map(&this, "apply_delta()");
        let result = map.and_then(|mut map| {
            GeneratedMap::change(&mut map, Removal::FreesInstance, |level| {
                apply_delta(level, &delta)
            })
        });
        let code = to_code(this.bind().last_error.report(result));
        Self::scheduler(&this).catch_up();
        code
    }

    /// The current map, or null if there is none.
    #[func(gd_self)]
    pub(crate) fn get_map(this: Gd<Self>) -> Option<Gd<GeneratedMap>> {
        let scheduler = Self::scheduler(&this);
        scheduler.generate_if_due();
        scheduler.maps.current_map()
    }

    /// The instance of a painted room's scene. It is null for any other room, and while the room is
    /// not in the scene.
    #[func(gd_self)]
    fn get_room_instance(this: Gd<Self>, room_id: i64) -> Option<Gd<Node>> {
        let room = Self::get_map(this.clone())?.bind().map.room_id(room_id)?;
        let view = Self::scheduler(&this).maps.current()?;
        view.instances.of_room(room)
    }

    /// The instance of a spawn, wherever the game has put it. It is null if the spawn was removed, and
    /// while it has no instance.
    #[func(gd_self)]
    fn get_spawn_instance(this: Gd<Self>, spawn_id: i64) -> Option<Gd<Node>> {
        let streamer = this.bind().streamer();
        if let Some(mut streamer) = streamer {
            return streamer
                .call("get_spawn_instance", vslice![spawn_id])
                .try_to()
                .ok();
        }
        let scheduler = Self::scheduler(&this);
        scheduler.generate_if_due();
        scheduler.maps.current()?.instances.of_spawn(spawn_id)
    }

    /// Cancels any request, and removes the map with its tiles and instances.
    #[func(gd_self)]
    pub(crate) fn clear(this: Gd<Self>) {
        if Self::refusal_of_thread(&this, "clear()").is_some() {
            return;
        }
        let scheduler = Self::scheduler(&this);
        let link = this.bind().streamer_link();
        scheduler.clear();
        if let Some(link) = link {
            link.clear();
        }
        scheduler.signals.flush();
    }

    /// Why the last call failed, or "" if it did not.
    #[func]
    fn get_last_error(&self) -> String {
        self.last_error.text()
    }

    /// The global position of the middle of a cell, through the floor layer's transform and tile
    /// shape.
    #[func(gd_self)]
    fn cell_to_global(this: Gd<Self>, cell: Vector2i) -> Vector2 {
        Self::measure(&this, |grid| grid.cell_to_global(to_cell(cell)))
    }

    /// The cell at a global position. It may lie outside the map.
    #[func(gd_self)]
    fn global_to_cell(this: Gd<Self>, position: Vector2) -> Vector2i {
        Self::measure(&this, |grid| to_vector(grid.global_to_cell(position)))
    }

    /// A cell's coordinates on the [TileMapLayer], which differ on most isometric layouts.
    #[func(gd_self)]
    fn cell_to_layer(this: Gd<Self>, cell: Vector2i) -> Vector2i {
        Self::measure(&this, |grid| {
            to_vector(grid.tile_grid().to_layer(to_cell(cell)))
        })
    }

    /// The cell at a [TileMapLayer]'s own coordinates.
    #[func(gd_self)]
    fn layer_to_cell(this: Gd<Self>, coords: Vector2i) -> Vector2i {
        Self::measure(&this, |grid| {
            to_vector(grid.tile_grid().to_cell(to_cell(coords)))
        })
    }

    /// The current map's settings and the changes made in play, as JSON. Returns "" if there is no
    /// map, or if the text would be too large to load again. For a guest who joins a game, turn
    /// [param with_explored] off.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>, #[opt(default = true)] with_explored: bool) -> String {
        let text = Self::save_text(&this, with_explored);
        this.bind().last_error.report(text).unwrap_or_default()
    }

    /// Brings back the map of [method save_state], whatever the node's settings are now, and ends
    /// as [method generate] does. It writes [member seed] and [member depth]. Themes and scenes
    /// come from this node, matched by name. On an error, the current map stays as it was.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, text: GString) -> Code {
        if let Some(refusal) = Self::refusal_of_thread(&this, "load_state()") {
            return refusal;
        }
        Self::request_saved(&this, &text, Timing::Now)
    }

    /// Gives the same result as [method load_state] over several frames, as [method generate_async]
    /// does. Await [signal request_ended], since a damaged save may only be noticed on the way.
    #[func(gd_self)]
    fn load_state_async(this: Gd<Self>, text: GString) -> Code {
        if let Some(refusal) = Self::refusal_of_thread(&this, "load_state_async()") {
            return refusal;
        }
        Self::request_saved(&this, &text, Timing::Sliced)
    }

    /// The spawn that [param instance] was made for, or null for any other node. It works in the
    /// instance's own `_ready`, under a [MapGenStreamer] and in a baked scene.
    #[func]
    fn spawn_of(instance: Option<Gd<Node>>) -> Option<Gd<GeneratedSpawn>> {
        GeneratedSpawn::of_instance(&instance?)
    }

    /// A seed for any text, ignoring letter case and outer spaces. A whole number means itself. For
    /// a daily seed, pass the UTC date as YYYY-MM-DD.
    #[func]
    fn seed_from_text(text: String) -> i64 {
        mapgen_core::seed_from_text(&text)
    }
}

impl MapGenerator {
    pub(super) fn scheduler(this: &Gd<Self>) -> Rc<RequestScheduler> {
        this.bind().scheduler.clone()
    }

    /// Logs and returns an error if this thread may not make the call. It emits no signal, since
    /// the scheduler belongs to the main thread.
    fn refusal_of_thread(this: &Gd<Self>, call: &'static str) -> Option<Code> {
        let error = require_tree_access(this, call).err()?;
        Some(to_code(this.bind().last_error.report(Err(error))))
    }

    fn request_saved(this: &Gd<Self>, text: &GString, timing: Timing) -> Code {
        let scheduler = Self::scheduler(this);
        let request = save_text(text).and_then(|text| Request::from_save(this, &text, timing));
        scheduler.request(request, timing)
    }

    fn require_map(this: &Gd<Self>, call: &str) -> Result<Gd<GeneratedMap>> {
        this.bind().require_no_streamer()?;
        Self::get_map(this.clone()).ok_or_else(|| {
            let demand = format!("{call} needs a map. Generate one first");
            Error::setting("get_map()", "null", demand)
        })
    }

    fn save_text(this: &Gd<Self>, with_explored: bool) -> Result<String> {
        let map = Self::require_map(this, "save_state()")?;
        // Enemies freed in this frame are left out here, since a room tracker removes their spawns
        // only at the end of the frame.
        let view = Self::scheduler(this).maps.current();
        let freed = match view {
            Some(view) => view.instances.freed_waiting_spawns(),
            None => Vec::new(),
        };
        map.bind()
            .to_save(with_explored)?
            .without_spawns(&freed)
            .to_text()
    }

    /// Asks a question of the grid. If there is none, it logs why and returns the default.
    pub(super) fn measure<T: Default>(this: &Gd<Self>, ask: impl FnOnce(Geometry) -> T) -> T {
        Self::geometry(this)
            .inspect_err(log_error)
            .map(ask)
            .unwrap_or_default()
    }
}
