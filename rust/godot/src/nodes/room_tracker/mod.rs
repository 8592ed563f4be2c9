//! The MapGenRoomTracker node.

mod enemies;

use std::collections::BTreeSet;
use std::rc::{Rc, Weak};

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::RoomId;

use super::following::{self, Companion};
use crate::engine::{EachFrame, FrameLoop, NodeRef, global_transform};
use crate::results::{EditsLevel, GeneratedMap, GeneratedRoom};
use crate::view::MapView;
use enemies::{Enemies, Standing};

/// Tells which room [member viewer] is in, and runs the fights there.
///
/// Add it as a child of a [MapGenerator]. When the viewer enters a room, the instances of the rules
/// with [member MapGenSpawnRule.waits_for_entry] appear in it. They are its enemies. Each one that
/// the game frees is recorded with [method GeneratedMap.remove_spawn], so a cleared room stays
/// cleared in a save.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub(crate) struct MapGenRoomTracker {
    /// The MapGenerator to follow. If empty, the parent.
    #[export]
    generator: NodeRef<Node>,
    /// The node that enters rooms. It is taken to be [member MapGenerator.body_size] cells wide.
    #[export]
    viewer: NodeRef<Node2D>,
    /// If true, a room is sealed for as long as the viewer is in it with any of its enemies.
    #[export]
    seals_rooms: bool,

    view: Weak<MapView>,
    enemies: Enemies,
    room: Option<Gd<GeneratedRoom>>,
    /// The rooms whose enemies have appeared, and are not all gone.
    fights: BTreeSet<RoomId>,
    /// The rooms in `fights` that this node keeps sealed.
    sealed: BTreeSet<RoomId>,
    frame_loop: FrameLoop,
    base: Base<Node>,
}

#[godot_api]
impl INode for MapGenRoomTracker {
    fn on_notification(&mut self, what: NodeNotification) {
        self.keep_running(what.into());
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        Self::show_warnings(&this)
    }
}

#[godot_api]
impl MapGenRoomTracker {
    /// The viewer is in the room, and clear of its doorway. The room's enemies exist by now.
    #[signal]
    fn room_entered(room: Gd<GeneratedRoom>);
    /// The viewer has left the room, or the map has been replaced.
    #[signal]
    fn room_exited(room: Gd<GeneratedRoom>);
    /// The last of the room's enemies is gone, and the room is open again.
    #[signal]
    fn room_cleared(room: Gd<GeneratedRoom>);

    /// The room of the last [signal room_entered], or null once the viewer has left it.
    #[func]
    fn get_room(&self) -> Option<Gd<GeneratedRoom>> {
        self.room.clone()
    }
}

impl Companion for MapGenRoomTracker {
    fn followed(&self) -> NodeRef<Node> {
        self.generator
    }
}

impl EachFrame for MapGenRoomTracker {
    fn current_warnings(this: &Gd<Self>) -> PackedStringArray {
        let followed = this.bind().generator;
        let mut warnings = following::warnings(this, followed);
        if following::streamer_of(this, followed).is_some() {
            warnings
                .push("Rooms are tracked on a generator's own map, and not in an endless world.");
        } else if this.bind().viewer.get().is_none() {
            warnings.push("No room is entered without a viewer. Set viewer to the player.");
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
        // The game's code runs in each step, and may free this node or replace the map. So each
        // step looks both up again, and returns `None` where it stops early.
        let node = NodeRef::to(&this);
        let steps = [
            Self::follow_map,
            Self::settle_fights,
            Self::leave_room,
            Self::enter_room,
        ];
        for step in steps {
            if let Some(this) = node.get() {
                step(this);
            }
        }
    }
}

impl MapGenRoomTracker {
    fn follow_map(this: Gd<Self>) -> Option<()> {
        let left = Self::update(&this, Self::adopt_new_view)?;
        this.signals().room_exited().emit(&left);
        Some(())
    }

    /// Starts afresh if the generator's view has changed. Returns the room of the old map that the
    /// viewer was in.
    fn adopt_new_view(&mut self) -> Option<Gd<GeneratedRoom>> {
        let view = self.finished_view();
        let weak = view.as_ref().map(Rc::downgrade).unwrap_or_default();
        if weak.ptr_eq(&self.view) {
            return None;
        }
        self.view = weak;
        self.enemies = view.as_deref().map(Enemies::of).unwrap_or_default();
        // A map that was saved during a fight goes on with it.
        self.fights = match view.and_then(|view| view.subject.map()) {
            Some(map) => map.bind().map.sealed_rooms().clone(),
            None => BTreeSet::new(),
        };
        self.fights.retain(|&room| self.enemies.has_fight_in(room));
        self.sealed = if self.seals_rooms {
            self.fights.clone()
        } else {
            BTreeSet::new()
        };
        self.room.take()
    }

    /// Records the enemies that were killed, and opens the rooms that are cleared or abandoned.
    fn settle_fights(this: Gd<Self>) -> Option<()> {
        let node = NodeRef::to(&this);
        let fights = this.bind().fights.clone();
        for room in fights {
            let (view, map) = node.get()?.bind().current()?;
            let Standing { killed, alive } = node.get()?.bind().enemies.standing_in(room, &view);
            for id in killed {
                GeneratedMap::edit(map.clone(), |map| map.remove_spawn(id));
            }
            // A viewer that has died or jumped out must be able to come back.
            let place = node.get()?.bind().viewer_place(&view);
            let is_away = place.is_none_or(|(cell, _)| {
                let with_walls = map.bind().map.rooms()[room].rect.grown(1);
                !with_walls.contains(cell)
            });
            if alive == 0 || is_away {
                let was_sealed = node.get()?.bind_mut().sealed.remove(&room);
                if was_sealed {
                    GeneratedMap::edit(map.clone(), |map| {
                        map.set_room_sealed(room.0.into(), false)
                    });
                }
            }
            if alive == 0 {
                node.get()?.bind_mut().fights.remove(&room);
                node.get()?
                    .signals()
                    .room_cleared()
                    .emit(&GeneratedRoom::of(&map, room));
            }
        }
        Some(())
    }

    fn leave_room(mut this: Gd<Self>) -> Option<()> {
        let (view, map) = this.bind().current()?;
        let place = this.bind().viewer_place(&view);
        let here = place.and_then(|(cell, _)| map.bind().map.rooms().id_at(cell));
        let entered = this.bind().room.as_ref()?.bind().room_id();
        if here == Some(entered) || this.bind().sealed.contains(&entered) {
            return None;
        }
        let left = this.bind_mut().room.take()?;
        this.signals().room_exited().emit(&left);
        Some(())
    }

    fn enter_room(this: Gd<Self>) -> Option<()> {
        let (view, map) = this.bind().current()?;
        if this.bind().room.is_some() || !view.can_change_tree() {
            return None;
        }
        let (cell, body) = this.bind().viewer_place(&view)?;
        let id = room_around(&map.bind().map, cell, body)?;
        let node = NodeRef::to(&this);
        let room = GeneratedRoom::of(&map, id);
        let spawn_ids = this.bind().enemies.spawn_ids_in(id);
        view.instances.release(&spawn_ids);

        // The enemies' scripts have run. Stop if they freed this node or replaced the map.
        let mut this = node.get()?;
        this.bind().current()?;
        // The room is set only now, since a room that was never announced must not be exited.
        this.bind_mut().room = Some(room.clone());
        let standing = this.bind().enemies.standing_in(id, &view);
        if standing.alive > 0 || !standing.killed.is_empty() {
            this.bind_mut().fights.insert(id);
            if this.bind().seals_rooms {
                this.bind_mut().sealed.insert(id);
                GeneratedMap::edit(map.clone(), |map| map.set_room_sealed(id.0.into(), true));
            }
        }
        node.get()?.signals().room_entered().emit(&room);
        Some(())
    }

    fn finished_view(&self) -> Option<Rc<MapView>> {
        let generator = following::generator_of(&self.base(), self.generator)?;
        generator.bind().finished_view()
    }

    /// The view that this node's state belongs to and its map, unless another has taken its place.
    fn current(&self) -> Option<(Rc<MapView>, Gd<GeneratedMap>)> {
        let view = self.view.upgrade().filter(|view| !view.is_leaving())?;
        Some((view.clone(), view.subject.map()?))
    }

    /// The viewer's cell, and the cells that its body touches.
    fn viewer_place(&self, view: &MapView) -> Option<(Cell, Rect)> {
        let geometry = view.surface.geometry()?;
        let map = view.subject.map()?;
        let cell = geometry.cell_of(self.viewer)?;
        let viewer = global_transform(&self.viewer.get()?.upcast()).origin;
        let to_cells = following::plane_of(&geometry)?.affine_inverse();
        // From the middle of the cell to the viewer, in cells.
        let offset = to_cells.basis_xform(viewer - geometry.cell_to_global(cell));
        let half = map.bind().map.recipe().body_size as real / 2.0 - 0.01;
        let corner_at = |reach: real| {
            let cells_along = |offset: real| (offset.clamp(-1.0, 1.0) + reach).round() as i32;
            Rect::of_cell(cell + Cell::new(cells_along(offset.x), cells_along(offset.y)))
        };
        let body = corner_at(-half).union(corner_at(half));
        Some((cell, body))
    }
}

/// The room at `cell`, if the body touches no way out of it.
fn room_around(map: &Map, cell: Cell, body: Rect) -> Option<RoomId> {
    let id = map.rooms().id_at(cell)?;
    let is_way_out = |other| map.is_walkable(other) && map.rooms().id_at(other) != Some(id);
    if body.cells().any(is_way_out) {
        return None;
    }
    Some(id)
}
