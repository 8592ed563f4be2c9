//! The MapGenNavigation node. The core makes its mesh.

mod clearance;
mod regions;
mod server_sync;
mod space;

use std::time::Instant;

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{Engine, Node2D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mapgen_core::navigation::Mesh;
use mapgen_core::recipe::Algorithm;
use mapgen_core::{Map, Recipe};

use super::following::{self, ChangeTracker, Companion, Source};
use crate::engine::{EachFrame, FrameLoop, NodeRef, WarnOnce};
use crate::nodes::generator::MapGenerator;
use crate::resources::hide_unless;
use crate::view::Geometry;
use clearance::Clearance;
use regions::RegionNodes;
use server_sync::ServerSync;
use space::{Placement, Space};

/// How many blocks are built between looks at the clock, while the map keeps to a frame budget.
/// Each frame has at least one such step.
const BLOCKS_PER_STEP: usize = 1;
/// Vertices are kept this many of the navigation map's raster cells apart, enough for any rotation.
const VERTEX_SPACING: f64 = 1.5;

/// Gives [NavigationAgent2D] a mesh of large polygons that keeps `agent_radius` away from the
/// walls. For a map in a [GridMap], it serves [NavigationAgent3D].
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
    /// Like [member agent_radius], for a map in a [GridMap]. Walls that are panels are allowed for.
    #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.45)]
    agent_radius_3d: f64,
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

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_3d = || {
            following::generator_of(&self.base(), self.generator)
                .map(|generator| generator.bind().is_3d())
        };
        match property.property_name.to_string().as_str() {
            "agent_radius" => hide_unless(is_3d() != Some(true), property),
            "agent_radius_3d" => hide_unless(is_3d() != Some(false), property),
            _ => {}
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
        let space = Space::of(&self.base(), &source.geometry);
        let place = Placement::split(source.plane, &source.geometry);
        let clearance = self.clearance(source.plane, &source.geometry);
        let has_other_clearance = self
            .mesh
            .as_ref()
            .is_some_and(|(built_for, _)| !built_for.is_like(clearance));
        if has_other_clearance || !self.regions.has_shape_of(place) {
            // A new tracker reports a reset, so the whole mesh is built again.
            self.tracker = ChangeTracker::default();
        }
        let changes = self.tracker.catch_up(&source.cells);
        let layers = self.navigation_layers as u32;
        let regions_have_changed = self.regions.configure(place, layers, &space);
        if regions_have_changed || changes.is_reset {
            self.await_server(space);
        }
        if changes.is_reset {
            self.regions.clear();
            self.mesh = Some((clearance, clearance.empty_mesh()));
            if let Some(warning) =
                self.radius_warning(&source.cells.recipe(), clearance, &source.geometry)
            {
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
        let space = Space::of(&self.base(), &source.geometry);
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
                self.regions.put(block, &mesh.patch(block), &space);
                has_changed = true;
            }
            has_time = deadline.is_none_or(|end| Instant::now() < end);
        }
        let is_built = !mesh.is_stale() && !source.cells.is_empty();
        if has_changed {
            self.await_server(space);
        }
        self.sync.take_if(ServerSync::is_done);
        // A script that awaits `request_ended` first must not miss the signal.
        let is_due = is_built && self.sync.is_none() && !self.is_announced && !self.is_generating();
        if is_due {
            self.is_announced = true;
        }
        is_due
    }

    fn await_server(&mut self, space: Space) {
        self.sync = Some(ServerSync::start(space));
        self.is_announced = false;
    }

    fn is_generating(&self) -> bool {
        let generator = following::generator_of(&self.base(), self.generator);
        generator.is_some_and(|generator| generator.bind().is_generating())
    }

    fn clearance(&self, plane: Transform2D, geometry: &Geometry) -> Clearance {
        let spacing = VERTEX_SPACING * f64::from(Space::of(&self.base(), geometry).raster_size());
        let radius = geometry.grid().map_or(self.agent_radius, |grid| {
            self.agent_radius_3d + f64::from(grid.wall_inset())
        });
        Clearance::new(plane, geometry.tile_grid().hexagons(), radius, spacing)
    }

    /// The `radius_warning` for the generator's present settings, which need no map.
    fn radius_warning_of_settings(this: &Gd<Self>, followed: NodeRef<Node>) -> Option<String> {
        let generator = following::generator_of(this, followed)?;
        let geometry = MapGenerator::geometry(&generator).ok()?;
        let plane = following::plane_of(&geometry)?;
        let recipe = MapGenerator::undrawn_recipe(&generator).ok()?;
        let clearance = this.bind().clearance(plane, &geometry);
        this.bind().radius_warning(&recipe, clearance, &geometry)
    }

    /// A warning if `agent_radius` is too large for the map's narrowest passages.
    fn radius_warning(
        &self,
        recipe: &Recipe,
        clearance: Clearance,
        geometry: &Geometry,
    ) -> Option<String> {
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
        let (name, radius, unit, walls) = match geometry.grid() {
            Some(grid) => (
                "agent_radius_3d",
                self.agent_radius_3d,
                "m",
                f64::from(grid.wall_inset()),
            ),
            None => ("agent_radius", self.agent_radius, "pixels", 0.0),
        };
        let width = clearance.width_of(cells) - 2.0 * walls;
        let most = clearance.largest_radius(cells) - walls;
        Some(format!(
            "{name} is {radius}, but {passages} are {width:.1} {unit} wide, so they drop out of the \
             navigation mesh. Lower it to {:.1}{remedy}.",
            (most * 10.0).floor() / 10.0,
        ))
    }
}
