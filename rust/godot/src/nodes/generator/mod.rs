//! The MapGenerator node: its properties here, and its behaviour in the files beside this one.

mod camera;
mod early_map;
mod enums;
mod inspector;
mod job;
mod live_settings;
mod lookup;
mod methods;
mod painted;
mod peers;
mod recipe;
mod remembered;
mod request;
mod scheduler;
mod settings_hasher;
mod shown_maps;
mod shut_locks;
mod side_view;
mod signal_queue;
mod site_owner;
mod streamer_link;
mod timed_map;
mod wall_thickness;

use std::rc::Rc;

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{Camera2D, Engine, TileMapLayer};
use godot::global::Error as Code;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::engine::{LastError, List, Memo, NodeRef, WarnOnce};
use crate::resources::{
    MapGenFeature, MapGenFlow, MapGenGate, MapGenJumper, MapGenPrefab, MapGenRoomKind,
    MapGenSketch, MapGenSpawnRule, MapGenTheme, MapGenZone, algorithm_hint,
};
use crate::results::GeneratedSpawn;
use crate::view::{SKETCH_LAYER, internal_layer};
use camera::CameraLimits;
use godot::classes::GridMap;
use live_settings::LiveSettings;
use scheduler::RequestScheduler;

pub(crate) use enums::register_enums;
pub(crate) use live_settings::{EditorPreview, NEW_PREVIEW};
pub(crate) use lookup::BAKED;
pub(crate) use remembered::{Remembering, forget_all, remembered_save};
pub(crate) use request::Origin;
pub(crate) use request::check_paintable_whole;
pub(crate) use settings_hasher::{SettingsHash, SettingsHasher};
pub(crate) use side_view::USUAL_CELL;
pub(crate) use streamer_link::StreamerLink;

/// Generates a dungeon, a cave, an island or a platformer level, on tile map layers or in a [GridMap].
///
/// Add it to a scene and run: with nothing set, it shows a dungeon in the built-in tiles. Connect
/// [signal map_generation_completed], then read the result from [method get_map]. The same settings
/// and [member seed] always give the same map. Settings are checked when generating, so the order
/// of assignment never matters.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub(crate) struct MapGenerator {
    // What a beginner needs comes before the first group, since groups start folded.
    /// How the map is laid out: an [enum Algorithm]. With [member zones], each zone has its own.
    #[export]
    #[var(set, hint = ENUM, hint_string = algorithm_hint(|_| true))]
    algorithm: i64,
    /// The map's width, from 8 to 4096, its solid border included.
    #[export(range = (8.0, 256.0, 1.0, or_greater, suffix = "cells"))]
    #[init(val = 100)]
    map_width: i64,
    /// The map's height, from 8 to 4096, its solid border included.
    #[export(range = (8.0, 256.0, 1.0, or_greater, suffix = "cells"))]
    #[init(val = 100)]
    map_height: i64,
    /// How many rooms to place. If fewer fit, the map has a warning. For an accretion, and for
    /// the sites of the outdoors, it is only a cap.
    #[export(range = (1.0, 200.0, 1.0, or_greater))]
    #[init(val = 30)]
    max_rooms: i64,
    /// The same seed and settings give the same map, on every platform. See also
    /// [method seed_from_text].
    #[export]
    seed: i64,
    /// If true, each [method generate] first writes a new random number to [member seed].
    #[export]
    randomize_seed: bool,
    /// Which tiles to paint with. With none, floor and wall are found in the layer's TileSet, and a
    /// layer with no TileSet gets the built-in dungeon.
    #[export]
    theme: Option<Gd<MapGenTheme>>,
    /// With one, the map is a platformer level for this player, and down is down. Platforms, steps
    /// and ladders are added until they can get everywhere and back. Empty is a view from above.
    #[export]
    #[var(set)]
    side_view: Option<Gd<MapGenJumper>>,
    /// What to place on the map, in this order.
    #[export]
    spawn_rules: List<Option<Gd<MapGenSpawnRule>>>,

    #[export_group(name = "Content")]
    /// What generated rooms may become, such as a library or a storeroom. Each kind furnishes its
    /// rooms before [member spawn_rules] run.
    #[export]
    room_kinds: List<Option<Gd<MapGenRoomKind>>>,
    /// Hand-made rooms to mix in with the generated ones.
    #[export]
    prefabs: List<Option<Gd<MapGenPrefab>>>,
    /// Water, lava, chasms, grass and the like, which are laid on the floor in this order. The
    /// addon's `features` folder has ready-made ones.
    #[export]
    map_features: List<Option<Gd<MapGenFeature>>>,
    /// Named openings in the outer wall, where this level joins others.
    #[export]
    map_gates: List<Option<Gd<MapGenGate>>>,
    /// The parent of spawned scenes. With none, it is this node.
    #[export]
    spawn_parent: NodeRef<Node>,
    /// If true, the nodes that were added to the spawns' parent while a map stood go with that map,
    /// such as loot and shots. Viewers and the addon's own nodes stay.
    #[export]
    clears_drops: bool,

    #[export_group(name = "Rooms")]
    /// The least width and height of a room's floor. Walls are not counted.
    #[export(range = (3.0, 32.0, 1.0, or_greater, suffix = "cells"))]
    #[init(val = 6)]
    room_min_size: i64,
    /// The greatest width and height of a room's floor. Walls are not counted.
    #[export(range = (3.0, 32.0, 1.0, or_greater, suffix = "cells"))]
    #[init(val = 12)]
    room_max_size: i64,
    /// The shapes that rooms may have, as a sum of [enum RoomShape] flags.
    #[export(flags = (Rectangle = 1, Round = 2, L = 4, Composite = 8, Cross = 16, Cavern = 32))]
    #[init(val = 1)]
    room_shapes: i64,
    /// The floor of each room of a room grid.
    #[export]
    #[var(hint = RANGE, hint_string = "3,64,1,or_greater,suffix:cells")]
    #[init(val = Vector2i::new(13, 7))]
    grid_room_size: Vector2i,
    /// For a room grid, 0 is one wandering walk and 1 a bushy tree with many dead ends.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.5)]
    grid_branching: f64,

    #[export_group(name = "Corridors and Doors")]
    /// How corridors bend: a [enum CorridorStyle].
    #[export(enum = (L = 0, Zigzag = 1))]
    corridor_style: i64,
    /// The width of corridors, doorways and tunnels. They are narrower only where an entrance, a
    /// lock or the map demands it, and never narrower than [member body_size].
    #[export(range = (1.0, 5.0, 1.0, suffix = "cells"))]
    #[init(val = 1)]
    corridor_width: i64,
    /// If true, corridors that would run side by side merge into one hall.
    #[export]
    #[init(val = true)]
    straighten_corridors: bool,
    /// Extra links, as a share of those that are needed. 0 leaves one way between any two rooms.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.15)]
    loop_ratio: f64,
    /// If true, each entrance of a built room has a door. Locks have doors either way.
    #[export]
    #[init(val = true)]
    place_doors: bool,
    /// The share of doorways that get a door. The others are left open.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    door_chance: f64,
    /// How many ways are hidden as wall until [method GeneratedMap.reveal]. Each hides a shortcut
    /// or a dead end, and never the only way to the exit or a key.
    #[export(range = (0.0, 32.0, 1.0))]
    secret_doors: i64,

    #[export_group(name = "Organic")]
    /// The share of rock in the noise that caves begin as. More gives narrower caves.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.45)]
    cave_fill: f64,
    /// How often the caves' noise is smoothed.
    #[export(range = (0.0, 32.0, 1.0, suffix = "rounds"))]
    #[init(val = 5)]
    cave_smoothing: i64,
    /// The share of inner cells that a drunkard's walk or a growth turns into floor.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.35)]
    coverage: f64,
    /// The chance that a growth extends from a cell in each direction.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.4)]
    growth_chance: f64,

    #[export_group(name = "Outdoors")]
    /// The width of a typical hill, lake or wood, from 8 to 4096.
    #[export(range = (8.0, 256.0, 1.0, or_greater, suffix = "cells"))]
    #[init(val = 48)]
    land_scale: i64,
    /// If true, the land sinks towards the edge of the map. If false, it runs up to a hedge of
    /// trees or rock. An endless world has no edge.
    #[export]
    #[init(val = true)]
    island: bool,

    #[export_group(name = "Locks")]
    /// How many locks lie between the start and the exit, each with its key before it.
    #[export(range = (0.0, 32.0, 1.0))]
    lock_count: i64,
    /// The most doorways of one lock, or 0 for any number. Set it to 1 if a door uses up its key.
    /// The other ways into the locked part are walled up.
    #[export(range = (0.0, 32.0, 1.0))]
    lock_doorways: i64,
    /// The sides of the room before a lock that the lock may be in, as a sum of flags such as
    /// [constant GeneratedRoom.DOOR_UP]. With that one alone, the player walks up through every
    /// lock. Where no doorway faces an allowed side, a new one is dug.
    #[export(flags = (Up = 1, Right = 2, Down = 4, Left = 8))]
    #[init(val = 15)]
    lock_sides: i64,

    #[export_group(name = "Floors")]
    /// The floor number. Each floor of one seed has its own map.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    depth: i64,
    /// How many rooms are added for each step of [member depth].
    #[export(range = (0.0, 20.0, 1.0, or_greater))]
    rooms_per_depth: i64,
    /// If true, each floor starts on the cell where the floor above it ends. They must have one
    /// seed and one size.
    #[export]
    align_stairs: bool,
    /// With a name here, the map of each [member depth] is remembered under it for as long as the
    /// game runs, even if this node is freed. [method generate] then brings that map back as it was
    /// left, whatever the seed and the settings. See [method save_remembered] and
    /// [method forget_remembered].
    #[export]
    remember_as: GString,

    #[export_group(name = "Layout")]
    /// The plans that [constant ALGORITHM_FLOW] chooses from, by depth and weight. With none, it
    /// invents a mission.
    #[export]
    pub(crate) flows: List<Option<Gd<MapGenFlow>>>,
    /// Divides the map into parts, each with its own algorithm and theme.
    #[export]
    zones: List<Option<Gd<MapGenZone>>>,
    /// A resource whose script extends [MapGenSketch], and fixes some cells of the map or all of
    /// them. The algorithm fills the rest.
    #[export]
    sketch: Option<Gd<MapGenSketch>>,
    /// A painted sketch, which lies over [member sketch]. Press Paint a sketch to add one. It is
    /// hidden in the game.
    #[export]
    #[var(set)]
    sketch_layer: NodeRef<TileMapLayer>,
    /// The least number of rooms on the way from the start to the exit. A shorter map is made
    /// again, up to 128 times, and then the longest is kept with a warning.
    #[export(range = (0.0, 50.0, 1.0, or_greater, suffix = "rooms"))]
    min_main_path: i64,
    /// The least number of solid cells between two floors, across or down, and between floor and
    /// the map's edge. A theme's example raises it to what its walls need: see
    /// [method GeneratedMap.get_wall_thickness]. What a prefab draws inside itself is exempt.
    #[export(range = (1.0, 8.0, 1.0, suffix = "cells"))]
    #[init(val = 1)]
    wall_thickness: i64,
    /// A square body this many cells wide can get to every room, every key and the exit. Narrower
    /// corridors, doorways and rooms are widened to it, and solid spawns and decor leave it room.
    #[export(range = (1.0, 5.0, 1.0, suffix = "cells"))]
    #[init(val = 1)]
    body_size: i64,

    #[export_group(name = "Layers")]
    /// The layer to paint. With none, it is the first child [TileMapLayer] or [TileMap], or else an
    /// internal layer. Cells painted by hand stay, and those that the map covers come back with
    /// [method clear].
    #[export]
    floor_layer: NodeRef<TileMapLayer>,
    /// The layer for walls and doors. With none, they go to the floor's layer.
    #[export]
    wall_layer: NodeRef<TileMapLayer>,
    /// The layer for the theme's decor. With none, it goes to an internal layer above the floor.
    #[export]
    decor_layer: NodeRef<TileMapLayer>,
    /// Builds the map in 3D, in place of tiles. With none, a child [GridMap] is used, unless a tile
    /// layer is set or comes before it. One with no [MeshLibrary] gets the theme's or the built-in one.
    #[export]
    grid_map: NodeRef<GridMap>,
    /// If true, every empty cell is painted as wall, or with the backdrop of a theme's example.
    #[export]
    fill_solid: bool,
    /// A camera whose limits are kept on the map's edges. Limits that the game sets last until the
    /// next map, or until the map is moved. With no map, the camera has its own again.
    #[export]
    #[var(set)]
    limited_camera: NodeRef<Camera2D>,

    #[export_group(name = "Generating")]
    /// If true, the map exists once this node is ready. Instances and signals follow at the end of
    /// that frame. If false, the node only loads its art and reads its painted rooms then, so that
    /// [method generate_async] need not.
    #[export]
    #[init(val = true)]
    pub(crate) generate_on_ready: bool,
    /// How long [method generate_async] and [member paint_radius] may work in each frame.
    #[export(range = (0.5, 16.0, 0.1, or_greater, suffix = "ms"))]
    #[init(val = 4.0)]
    frame_budget_ms: f64,
    /// Above 0, only the part of the map this near to [member paint_viewer] has tiles, instances
    /// and navigation. The map itself stays whole, and may then be 4096 cells a side. It is read
    /// when generating.
    #[export(range = (0.0, 256.0, 1.0, or_greater, suffix = "cells"))]
    #[var(set)]
    paint_radius: i64,
    /// The node that [member paint_radius] is measured from. With none, it is the start. On a map
    /// with more shadows or scenes than Godot has room for, those near this node are kept, or else
    /// those near the camera.
    #[export]
    paint_viewer: NodeRef<Node2D>,
    /// Like [member paint_viewer], for a map in a [GridMap].
    #[export]
    viewer_3d: NodeRef<Node3D>,
    /// Every [Node2D] or [Node3D] of this group is a viewer too, up to 64. It serves
    /// [member paint_radius], and [member clears_drops] spares them.
    #[export]
    viewer_group: StringName,

    #[export_group(name = "Debug")]
    /// If true, the editor shows the map of [member seed]. The preview is never saved.
    #[export]
    #[init(val = true)]
    preview: bool,
    /// If true, changing a setting while the game runs, as in the Remote tree, generates again.
    #[export]
    #[var(set)]
    regenerate_on_change: bool,
    /// If true, each map's seed, rooms, links and the time of each stage are printed.
    #[export]
    verbose: bool,

    camera_limits: Rc<CameraLimits>,
    last_error: LastError,
    thickness_warnings: WarnOnce,
    /// What the main thread has measured, for the others.
    known_cell_size: Memo<Vector2>,
    #[init(val = RequestScheduler::of(NodeRef::with_id(base.to_init_gd().instance_id())))]
    scheduler: Rc<RequestScheduler>,
    live: Rc<LiveSettings>,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for MapGenerator {
    // Notifications arrive even when a script that extends this node has its own `_ready`.
    fn on_notification(&mut self, what: CanvasItemNotification) {
        self.follow_settings(what);
        let scheduler = self.scheduler.clone();
        match what {
            // The internal layer is added now, because a child's `_ready` may generate, and no
            // layer could be added then.
            CanvasItemNotification::ENTER_TREE => {
                let this = self.to_gd();
                let _allow_calls_back = self.base_mut();
                if !this.bind().is_3d() {
                    internal_layer(&this.clone().upcast());
                }
                Self::watch_layers(&this);
                Self::watch_scripted_layers(&this);
                peers::allow_calls(&mut this.upcast::<Node>());
                scheduler.follow_layers();
            }
            CanvasItemNotification::POST_ENTER_TREE
                if !self.base().is_node_ready() && !Engine::singleton().is_editor_hint() =>
            {
                scheduler.state.make_due()
            }
            CanvasItemNotification::EXIT_TREE => scheduler.record_last_kills(),
            CanvasItemNotification::READY => {
                let this = self.to_gd();
                let _allow_calls_back = self.base_mut();
                Self::measure_cells_ahead(&this);
                scheduler.generate_if_due();
                scheduler.read_ahead();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.editor_preview()
            .map(|preview| preview.configuration_warnings())
            .unwrap_or_default()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hide_if_unused(property);
    }
}

#[godot_api]
impl MapGenerator {
    /// The map is painted and its scenes are spawned. Walls collide by now.
    #[signal]
    fn map_generation_completed();

    /// A spawn's instance has its name, its position and its rule's
    /// [member MapGenSpawnRule.properties], and is about to enter the tree. Its `_ready` has not run.
    #[signal]
    fn instance_created(node: Gd<Node>, spawn: Gd<GeneratedSpawn>);

    /// A request failed. The message names the cause.
    #[signal]
    fn map_generation_failed(message: GString);

    /// [method generate_async] has got further. The ratio only rises, and ends at 1.
    #[signal]
    fn map_generation_progressed(ratio: f64);

    /// Cells of the current map were changed in play. It is emitted at most once a frame.
    #[signal]
    fn cells_changed(cells: Array<Vector2i>);

    /// A lock of the current map has opened, by [method GeneratedMap.unlock] or by
    /// [method apply_delta]. It is emitted once for each lock, before that call returns, and not
    /// for the locks that are open in a loaded save.
    #[signal]
    fn lock_opened(lock_id: i64);

    /// The changes of this frame, but for explored cells, as text for [method apply_delta] on other
    /// machines. Deltas are numbered, so send them reliably and in order. They are made only while
    /// this signal is connected.
    #[signal]
    fn delta_ready(delta: GString);

    /// Closes every request, with `ERR_SKIP` for a cancelled or replaced one. This is the signal to
    /// await after [method generate_async]. Earlier requests that have ended are closed before a
    /// new call returns.
    #[signal]
    fn request_ended(error: Code);

    /// Sets [member regenerate_on_change].
    #[func]
    fn set_regenerate_on_change(&mut self, enabled: bool) {
        self.regenerate_on_change = enabled;
        self.poll_if_needed();
        self.mark_up_to_date();
    }

    /// Sets [member paint_radius].
    #[func]
    fn set_paint_radius(&mut self, paint_radius: i64) {
        let had_radius = self.paint_radius > 0;
        self.paint_radius = paint_radius;
        // The inspector shows `paint_viewer` only with a radius.
        if had_radius != (paint_radius > 0) {
            self.base_mut().notify_property_list_changed();
        }
    }

    /// Sets [member limited_camera].
    #[func]
    fn set_limited_camera(&mut self, camera: Option<Gd<Camera2D>>) {
        self.limited_camera = camera.as_ref().map(NodeRef::to).unwrap_or_default();
        self.poll_if_needed();
        let this = self.to_gd();
        let _allow_calls_back = self.base_mut();
        Self::limit_camera_anew(&this);
    }

    /// Sets [member sketch_layer].
    #[func]
    fn set_sketch_layer(&mut self, layer: Option<Gd<TileMapLayer>>) {
        self.sketch_layer = layer.as_ref().map(NodeRef::to).unwrap_or_default();
        if let Some(mut layer) = layer
            && !Engine::singleton().is_editor_hint()
        {
            let _allow_calls_back = self.base_mut();
            layer.set_meta(SKETCH_LAYER, &true.to_variant());
            layer.hide();
        }
    }

    /// Sets [member side_view].
    #[func]
    fn set_side_view(&mut self, side_view: Option<Gd<MapGenJumper>>) {
        self.side_view = side_view;
        self.base_mut().notify_property_list_changed();
    }

    /// Sets [member algorithm].
    #[func]
    fn set_algorithm(&mut self, algorithm: i64) {
        self.algorithm = algorithm;
        self.base_mut().notify_property_list_changed();
    }
}
