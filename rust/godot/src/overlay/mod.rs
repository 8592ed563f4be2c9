//! The MapGenOverlay node: what it follows here, what it draws in `diagram`, and its replay in `replay`.

mod diagram;
mod pen;
mod replay;

use godot::classes::Image;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;

use crate::engine::NodeRef;
use crate::generator::MapGenerator;
use crate::results::GeneratedMap;
use diagram::{Diagram, Layers};
use pen::{Item, Pen};
use replay::Replay;

/// Draws a map's structure over its tiles, and replays its generation step by step.
///
/// Add it as a child of a [MapGenerator]. It follows the preview in the editor, and the current map in the
/// game. The start room is green and the exit room is red.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub(crate) struct MapGenOverlay {
    /// The [MapGenerator] to follow. With none, it is the parent.
    #[export]
    generator: NodeRef<Node>,

    #[export_group(name = "Layers")]
    /// Draws each room's outline and centre, and marks the start and the exit.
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
    /// Marks each closed lock's doors and its key, in one colour.
    #[export]
    #[init(val = true)]
    show_locks: bool,
    /// Marks each spawn, in a colour for each rule.
    #[export]
    #[init(val = true)]
    show_spawns: bool,

    #[export_group(name = "Replay")]
    /// Shows the map as it was after so many steps of its generation, up to [method get_step_count]. -1 shows
    /// the finished map. Setting it stops [method play]. It is not saved with the scene.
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
    /// Of `map`, once it has been asked for.
    replay: Option<Replay>,
    item: Option<Item>,
    drawn: Option<Drawn>,
    had_source: bool,
    base: Base<Node2D>,
}

/// All that a drawing depends on besides the map, so that an idle overlay draws nothing anew.
#[derive(PartialEq)]
struct Drawn {
    layers: Layers,
    step: i64,
    revision: u64,
}

#[godot_api]
impl INode2D for MapGenOverlay {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::ENTER_TREE => self.base_mut().set_process_internal(true),
            CanvasItemNotification::INTERNAL_PROCESS => {
                self.advance(self.base().get_process_delta_time());
                self.refresh();
                let has_source = self.source().is_some();
                if std::mem::replace(&mut self.had_source, has_source) != has_source {
                    self.base_mut().update_configuration_warnings();
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let advice = "Make this a child of a MapGenerator, or set generator to one.";
        self.source().is_none().then(|| advice.into()).into_iter().collect::<Vec<GString>>().into()
    }
}

#[godot_api]
impl MapGenOverlay {
    /// The number of steps in the replay: one for each room and corridor, then walls, doors and spawns. It is
    /// 0 with no map.
    ///
    /// Nothing is recorded until a replay is asked for. The map is then generated once more.
    #[func]
    fn get_step_count(&mut self) -> i64 {
        self.replay().map_or(0, |replay| replay.step_count().into())
    }

    /// The map after so many steps, at one pixel a cell. Null with no map.
    #[func]
    fn get_step_image(&mut self, step: i64) -> Option<Gd<Image>> {
        self.replay().and_then(|replay| replay.picture(replay.clamp(step)).to_image())
    }

    /// Runs [member step] from 0 to the end over [member replay_duration], and then sets it to -1.
    #[func]
    fn play(&mut self) {
        self.follow();
        (self.step, self.playhead) = (0, Some(0.0));
    }

    /// Sets [member step].
    #[func]
    fn set_step(&mut self, step: i64) {
        (self.step, self.playhead) = (step.max(-1), None);
    }
}

impl MapGenOverlay {
    fn source(&self) -> Option<Gd<MapGenerator>> {
        self.generator.get().or_else(|| self.base().get_parent())?.try_cast().ok()
    }

    /// Forgets all that belongs to an earlier map.
    fn follow(&mut self) {
        let map = self.source().and_then(|source| MapGenerator::on_show(&source)).map(|(map, _)| map);
        if map != self.map {
            (self.map, self.replay, self.item, self.drawn) = (map, None, None, None);
        }
    }

    fn replay(&mut self) -> Option<&Replay> {
        self.follow();
        if self.replay.is_none() {
            self.replay = Replay::record(self.map.as_ref()?.bind().map.recipe()).ok();
        }
        self.replay.as_ref()
    }

    fn advance(&mut self, seconds: f64) {
        let Some(played) = self.playhead else { return };
        self.playhead = Some(played + seconds / self.replay_duration.max(0.0)).filter(|&share| share < 1.0);
        let steps = self.get_step_count() + 1;
        self.step = self.playhead.map_or(-1, |share| (share * steps as f64) as i64);
    }

    fn refresh(&mut self) {
        self.follow();
        let shown = self.source().and_then(|source| MapGenerator::on_show(&source));
        let Some((map, geometry)) = shown.filter(|_| self.base().is_visible_in_tree()) else { return };
        let to_own = self.base().get_global_transform().affine_inverse() * geometry.transform();
        let wanted = Drawn { layers: self.layers(), step: self.step, revision: map.bind().map.revision() };
        if self.drawn.as_ref() != Some(&wanted) {
            if self.step >= 0 {
                self.replay();
            }
            let mut item = Item::under(self.base().get_canvas_item());
            let diagram = Diagram { pen: Pen::new(&mut item, &geometry), layers: wanted.layers };
            match self.replay.as_ref().filter(|_| self.step >= 0) {
                Some(replay) => diagram.draw_step(replay, replay.clamp(self.step)),
                None => diagram.draw(&map.bind().map),
            }
            (self.item, self.drawn) = (Some(item), Some(wanted));
        }
        self.item.iter_mut().for_each(|item| item.place(to_own));
    }

    fn layers(&self) -> Layers {
        Layers {
            rooms: self.show_rooms,
            links: self.show_links,
            main_path: self.show_main_path,
            steps: self.show_steps,
            zones: self.show_zones,
            locks: self.show_locks,
            spawns: self.show_spawns,
        }
    }
}
