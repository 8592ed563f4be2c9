//! The MapGenOverlay node: what it follows here, what it draws in `diagram`, and its replay in
//! `replay`.

mod diagram;
mod jumps;
mod pen;
mod replay;

use godot::classes::Image;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;

use super::following::{Companion, FollowedCells, Source};
use crate::engine::{EachFrame, FrameLoop, NodeRef};
use crate::nodes::generator::MapGenerator;
use crate::results::GeneratedMap;
use crate::view::TileGeometry;
use diagram::{Diagram, ShownParts};
use pen::{DrawingItem, Pen};
use replay::Replay;

/// Draws a map's structure over its tiles, and replays its generation step by step.
///
/// Add it as a child of a [MapGenerator]. It follows the preview in the editor, and the current map
/// in the game. The start room is green and the exit room is red.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub(crate) struct MapGenOverlay {
    /// The [MapGenerator] to follow. With none, it is the parent.
    #[export]
    generator: NodeRef<Node>,

    #[export_group(name = "Layers")]
    /// Draws each room's outline, centre and [member GeneratedRoom.room_name], and marks the start
    /// and the exit.
    #[export]
    #[init(val = true)]
    show_rooms: bool,
    /// Draws a line between each room and its [member GeneratedRoom.neighbors].
    #[export]
    #[init(val = true)]
    show_links: bool,
    /// Draws the shortest route of rooms from the start to the exit.
    #[export]
    #[init(val = true)]
    show_main_path: bool,
    /// Writes [member GeneratedRoom.steps_from_start] in each room.
    #[export]
    #[init(val = true)]
    show_steps: bool,
    /// Tints and names each zone.
    #[export]
    #[init(val = true)]
    show_zones: bool,
    /// Marks each closed lock's doors and its key, in one colour, and each hidden secret door.
    #[export]
    #[init(val = true)]
    show_locks: bool,
    /// Marks each spawn, in a colour for each rule.
    #[export]
    #[init(val = true)]
    show_spawns: bool,
    /// In a side view, draws a jump, a fall or a climb between each two ledges that one joins.
    #[export]
    #[init(val = true)]
    show_jumps: bool,

    #[export_group(name = "Replay")]
    /// Shows the map as it was after this many steps of its generation, up to
    /// [method get_step_count]. -1 shows the finished map. Setting it stops [method play]. It is
    /// not saved with the scene.
    #[var(set, usage_flags = [EDITOR], hint = RANGE, hint_string = "-1,100,1,or_greater")]
    #[init(val = -1)]
    step: i64,
    /// How long [method play] takes, however many steps there are.
    #[export(range = (0.5, 30.0, 0.5, or_greater, suffix = "s"))]
    #[init(val = 6.0)]
    replay_duration: f64,

    /// The share of the replay that has been played.
    playhead: Option<f64>,
    map: Option<Gd<GeneratedMap>>,
    /// The replay of `map`, once it has been asked for.
    replay: Option<Replay>,
    item: Option<DrawingItem>,
    drawn: Option<Drawn>,
    frame_loop: FrameLoop,
    base: Base<Node2D>,
}

/// All that a drawing depends on besides the map, so that an idle overlay draws nothing anew.
#[derive(PartialEq)]
struct Drawn {
    layers: ShownParts,
    step: i64,
    revision: u64,
}

#[godot_api]
impl INode2D for MapGenOverlay {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        self.keep_running(what.into());
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        Self::show_warnings(&this)
    }
}

#[godot_api]
impl MapGenOverlay {
    /// The number of steps in the replay: one for each room and corridor, then walls, doors and
    /// spawns. It is 0 with no map.
    ///
    /// Nothing is recorded until a replay is asked for. The map is then generated once more.
    #[func(gd_self)]
    fn get_step_count(this: Gd<Self>) -> i64 {
        Self::update(&this, Self::step_count)
    }

    /// The map after [param step] steps, at one pixel a cell. Null with no map.
    #[func(gd_self)]
    fn get_step_image(this: Gd<Self>, step: i64) -> Option<Gd<Image>> {
        Self::update(&this, |overlay| {
            let replay = overlay.replay()?;
            replay.picture(replay.clamp(step)).to_image()
        })
    }

    /// Runs [member step] from 0 to the end over [member replay_duration], and then sets it to -1.
    #[func(gd_self)]
    fn play(this: Gd<Self>) {
        Self::update(&this, |overlay| {
            overlay.follow();
            overlay.step = 0;
            overlay.playhead = Some(0.0);
        });
    }

    /// Sets [member step].
    #[func]
    fn set_step(&mut self, step: i64) {
        self.step = step.max(-1);
        self.playhead = None;
    }
}

impl Companion for MapGenOverlay {
    fn followed(&self) -> NodeRef<Node> {
        self.generator
    }
}

impl EachFrame for MapGenOverlay {
    fn current_warnings(this: &Gd<Self>) -> PackedStringArray {
        let followed = this.bind().generator.or_parent_of(this);
        let is_generator = followed.is_some_and(|node| node.try_cast::<MapGenerator>().is_ok());
        let mut warnings = PackedStringArray::new();
        if !is_generator {
            warnings.push("Make this a child of a MapGenerator, or set generator to one.");
        }
        warnings
    }

    fn frame_loop(&self) -> &FrameLoop {
        &self.frame_loop
    }

    fn end_frame(this: Gd<Self>) {
        let seconds = if this.can_process() {
            this.get_process_delta_time()
        } else {
            0.0
        };
        Self::update(&this, |overlay| {
            overlay.advance(seconds);
            overlay.refresh();
        });
    }
}

impl MapGenOverlay {
    /// Finds the map to draw, and forgets all that belongs to an earlier one. An endless world has
    /// no structure to draw.
    fn follow(&mut self) -> Option<Source> {
        let source = Source::find_anywhere(&self.base(), self.generator);
        let map = match source.as_ref().map(|source| &source.cells) {
            Some(FollowedCells::Map(map, _)) => Some(map.clone()),
            _ => None,
        };
        if map != self.map {
            self.map = map;
            self.replay = None;
            self.item = None;
            self.drawn = None;
        }
        source
    }

    fn replay(&mut self) -> Option<&Replay> {
        self.follow();
        if self.replay.is_none() {
            self.replay = Replay::record(self.map.as_ref()?.bind().map.recipe()).ok();
        }
        self.replay.as_ref()
    }

    fn step_count(&mut self) -> i64 {
        self.replay().map_or(0, |replay| replay.step_count().into())
    }

    fn advance(&mut self, seconds: f64) {
        let Some(played) = self.playhead else { return };
        let share = played + seconds / self.replay_duration.max(0.0);
        let is_playing = share < 1.0;
        self.playhead = is_playing.then_some(share);
        let steps = self.step_count() + 1;
        self.step = if is_playing {
            (share * steps as f64) as i64
        } else {
            -1
        };
    }

    fn refresh(&mut self) {
        let Some(geometry) = self.follow().and_then(|source| source.geometry.tiles()) else {
            return;
        };
        if !self.base().is_visible_in_tree() {
            return;
        }
        let Some(map) = self.map.clone() else { return };
        let to_own = self.base().get_global_transform().affine_inverse() * geometry.transform();
        let wanted = Drawn {
            layers: self.layers(),
            step: self.step,
            revision: map.bind().map.history().edits.revision(),
        };
        if self.drawn.as_ref() != Some(&wanted) {
            self.item = Some(self.draw_diagram(&map, &geometry, wanted.layers));
            self.drawn = Some(wanted);
        }
        let tint = self.base().get_self_modulate();
        if let Some(item) = &mut self.item {
            item.place(to_own, tint);
        }
    }

    /// Draws the replay's current step or, if none is shown, the finished map.
    fn draw_diagram(
        &mut self,
        map: &Gd<GeneratedMap>,
        geometry: &TileGeometry,
        layers: ShownParts,
    ) -> DrawingItem {
        let shows_a_step = self.step >= 0;
        if shows_a_step {
            // This records the replay, if there is none yet.
            self.replay();
        }
        let mut item = DrawingItem::under(self.base().get_canvas_item());
        let diagram = Diagram {
            pen: Pen::new(&mut item, geometry),
            layers,
        };
        match &self.replay {
            Some(replay) if shows_a_step => diagram.draw_step(replay, replay.clamp(self.step)),
            _ => diagram.draw(&map.bind().map),
        }
        item
    }

    fn layers(&self) -> ShownParts {
        ShownParts {
            rooms: self.show_rooms,
            links: self.show_links,
            main_path: self.show_main_path,
            steps: self.show_steps,
            zones: self.show_zones,
            locks: self.show_locks,
            spawns: self.show_spawns,
            jumps: self.show_jumps,
        }
    }
}
