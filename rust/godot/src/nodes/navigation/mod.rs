//! The MapGenNavigation node. The core makes its mesh.

mod clearance;
mod regions;
mod server_sync;

use std::time::Instant;

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{Engine, Node2D};
use godot::prelude::*;
use mapgen_core::navigation::Mesh;
use mapgen_core::recipe::Algorithm;
use mapgen_core::tiles::TileGrid;
use mapgen_core::{Map, Recipe};

use super::following::{self, ChangeTracker, Companion, Source};
use crate::engine::{EachFrame, FrameLoop, NodeRef, WarnOnce};
use crate::nodes::generator::MapGenerator;
use clearance::Clearance;
use regions::{RegionNodes, navigation_map, raster_size};
use server_sync::ServerSync;

/// How many blocks are built between looks at the clock, while the map keeps to a frame budget.
/// Each frame has at least one such step.
const BLOCKS_PER_STEP: usize = 1;
/// Vertices are kept this many of the navigation map's raster cells apart, enough for any rotation.
const VERTEX_SPACING: f64 = 1.5;

/// Gives [NavigationAgent2D] a mesh of large polygons that keeps `agent_radius` away from the
/// walls.
///
/// Add it as a child of a [MapGenerator] or a [MapGenStreamer]. The tiles need no navigation
/// polygons. Locked doors, features that are not walkable, solid spawns and solid decor are cut
/// out, and routes go by each [member MapGenFeature.move_cost]. An edit rebuilds only the part
/// around it.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub(crate) struct MapGenNavigation {
    /// The MapGenerator or MapGenStreamer to follow. If empty, the parent.
    #[export]
    generator: NodeRef<Node>,
    /// How far the mesh keeps from all that is solid. Make it a little more than the body's radius.
    #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "px"))]
    #[init(val = 5.0)]
    agent_radius: f64,
    /// The layers of the mesh. For agents of several sizes, add a node for each, on a layer of its
    /// own.
    #[export(flags_2d_navigation)]
    #[init(val = 1)]
    navigation_layers: i64,

    tracker: ChangeTracker,
    /// The mesh, with the clearance that it was built for.
    mesh: Option<(Clearance, Mesh)>,
    regions: RegionNodes,
    /// Set from a change of the regions until the engine has caught up.
    sync: Option<ServerSync>,
    /// Whether `navigation_ready` has been emitted since the last change.
    is_announced: bool,
    warnings: WarnOnce,
    frame_loop: FrameLoop,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for MapGenNavigation {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        self.keep_running(what.into());
        if what == CanvasItemNotification::EXIT_TREE {
            // The node may come back into another `World2D`.
            self.tracker = ChangeTracker::default();
            self.sync = None;
        }
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        Self::show_warnings(&this)
    }
}

#[godot_api]
impl MapGenNavigation {
    /// Path queries now answer from the new mesh. It follows each new map, and each edit of its
    /// cells. While the generator has a request running, it waits for
    /// [signal MapGenerator.request_ended].
    #[signal]
    fn navigation_ready();

    /// Whether path queries answer from the map as it is now. If not, wait for `navigation_ready`.
    #[func(gd_self)]
    fn is_navigation_ready(this: Gd<Self>) -> bool {
        Self::update_regions(&this, |navigation| {
            navigation.notice_changes();
            navigation.is_announced
        })
    }
}

impl Companion for MapGenNavigation {
    fn followed(&self) -> NodeRef<Node> {
        self.generator
    }
}

impl EachFrame for MapGenNavigation {
    fn current_warnings(this: &Gd<Self>) -> PackedStringArray {
        let followed = this.bind().generator;
        let mut warnings = following::warnings(this, followed);
        if let Some(warning) = Self::radius_warning_of_settings(this, followed) {
            warnings.push(&warning);
        }
        warnings
    }

    fn frame_loop(&self) -> &FrameLoop {
        &self.frame_loop
    }

    fn end_frame(this: Gd<Self>) {
        if Engine::singleton().is_editor_hint() {
            return;
        }
        let has_become_ready = Self::update_regions(&this, Self::advance);
        if has_become_ready && this.is_instance_valid() {
            this.signals().navigation_ready().emit();
        }
    }
}

impl MapGenNavigation {
    /// Runs `work` with the node bound. Region nodes are added and freed only afterwards, since the
    /// tree's signals run the game's code.
    fn update_regions(this: &Gd<Self>, work: impl FnOnce(&mut Self) -> bool) -> bool {
        let parent = NodeRef::to(&this.clone().upcast());
        let (result, changes) = Self::update(this, |navigation| {
            let result = work(navigation);
            (result, navigation.regions.take_node_changes())
        });
        changes.apply(parent);
        result
    }

    /// Marks what has to be built again.
    fn notice_changes(&mut self) -> Option<Source> {
        let source = match self.source() {
            Some(source) if !Engine::singleton().is_editor_hint() => source.only_shown(),
            _ => {
                self.reset();
                return None;
            }
        };
        let clearance = self.clearance(source.plane, source.geometry.tile_grid);
        let has_other_clearance = self
            .mesh
            .as_ref()
            .is_some_and(|(built_for, _)| !built_for.is_like(clearance));
        if has_other_clearance || !self.regions.has_shape_of(source.plane) {
            // A new tracker reports a reset, so the whole mesh is built again.
            self.tracker = ChangeTracker::default();
        }
        let changes = self.tracker.catch_up(&source.cells);
        let layers = self.navigation_layers as u32;
        let regions_have_changed = self.regions.configure(source.plane, layers);
        if regions_have_changed || changes.is_reset {
            self.await_server();
        }
        if changes.is_reset {
            self.regions.clear();
            self.mesh = Some((clearance, clearance.empty_mesh()));
            if let Some(warning) = self.radius_warning(&source.cells.recipe(), clearance) {
                self.warnings.warn([warning]);
            }
        }
        let (_, mesh) = self.mesh.as_mut()?;
        for area in changes.changed.into_iter().chain(changes.freed) {
            mesh.invalidate(area);
        }
        if mesh.is_stale() {
            self.is_announced = false;
        }
        Some(source)
    }

    fn reset(&mut self) {
        self.tracker = ChangeTracker::default();
        self.mesh = None;
        self.sync = None;
        self.is_announced = false;
        self.regions.clear();
    }

    /// Builds this frame's share of the mesh. Returns whether `navigation_ready` is due.
    fn advance(&mut self) -> bool {
        let Some(source) = self.notice_changes() else {
            return false;
        };
        let raster = raster_size(&self.base());
        let Some((_, mesh)) = &mut self.mesh else {
            return false;
        };
        let deadline = source.allowance.map(|time| Instant::now() + time);
        let most = if deadline.is_some() {
            BLOCKS_PER_STEP
        } else {
            usize::MAX
        };
        let costs_in = |area| source.cells.sample(area, Map::move_cost);
        let mut has_changed = false;
        let mut has_time = true;
        while has_time && mesh.is_stale() {
            for block in mesh.rebuild(most, costs_in) {
                self.regions.put(block, &mesh.patch(block), raster);
                has_changed = true;
            }
            has_time = deadline.is_none_or(|end| Instant::now() < end);
        }
        let is_built = !mesh.is_stale() && !source.cells.is_empty();
        if has_changed {
            self.await_server();
        }
        self.sync.take_if(ServerSync::is_done);
        // A script that awaits `request_ended` first must not miss the signal.
        let is_due = is_built && self.sync.is_none() && !self.is_announced && !self.is_generating();
        if is_due {
            self.is_announced = true;
        }
        is_due
    }

    fn await_server(&mut self) {
        self.sync = Some(ServerSync::start(navigation_map(&self.base())));
        self.is_announced = false;
    }

    fn is_generating(&self) -> bool {
        let generator = following::generator_of(&self.base(), self.generator);
        generator.is_some_and(|generator| generator.bind().is_generating())
    }

    fn clearance(&self, plane: Transform2D, tile_grid: TileGrid) -> Clearance {
        let spacing = VERTEX_SPACING * f64::from(raster_size(&self.base()));
        Clearance::new(plane, tile_grid.hexagons(), self.agent_radius, spacing)
    }

    /// The `radius_warning` for the generator's present settings, which need no map.
    fn radius_warning_of_settings(this: &Gd<Self>, followed: NodeRef<Node>) -> Option<String> {
        let generator = following::generator_of(this, followed)?;
        let geometry = MapGenerator::geometry(&generator).ok()?;
        let plane = following::plane_of(&geometry)?;
        let recipe = MapGenerator::undrawn_recipe(&generator).ok()?;
        let clearance = this.bind().clearance(plane, geometry.tile_grid);
        this.bind().radius_warning(&recipe, clearance)
    }

    /// A warning if `agent_radius` is too large for the map's narrowest passages.
    fn radius_warning(&self, recipe: &Recipe, clearance: Clearance) -> Option<String> {
        let (cells, passages, remedy) = if recipe.algorithms().any(Algorithm::is_organic) {
            (1, "the narrowest passages of a cave", "")
        } else {
            (
                recipe.corridor_width,
                "the corridors",
                ", or raise corridor_width",
            )
        };
        if clearance.fits(cells) {
            return None;
        }
        let width = clearance.width_of(cells);
        let most = clearance.largest_radius(cells);
        Some(format!(
            "agent_radius is {}, but {passages} are {width:.1} pixels wide, so they drop out of \
             the navigation mesh. Lower it to {:.1}{remedy}.",
            self.agent_radius,
            (most * 10.0).floor() / 10.0,
        ))
    }
}
