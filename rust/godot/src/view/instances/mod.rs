//! The scenes that stand on one map: its spawns and its painted rooms. They are added and removed
//! one at a time, and know nothing of how the cells are shown.

mod built_rooms;
mod crowding;
mod drops;
mod names;
mod placing;
mod room_layout;
mod room_scenes;
mod rooms;
mod site;
mod slot;
mod spawner;
mod waiting;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::RoomId;

use super::{Geometry, Hosts, MapAssets, ShownChunks, Subject, free_copies_under};
use crate::engine::{NodeRef, instantiate};
use crate::results::{GeneratedSpawn, Removal};
use slot::{Content, Slot};
use spawner::Spawner;
use waiting::WaitingSpawn;

pub(super) use built_rooms::BuiltRoomInstances;
pub(super) use room_scenes::RoomScenes;
pub(super) use rooms::RoomInstances;
pub(crate) use site::{SiteOwner, SpawnSite, Strays};
pub(crate) use slot::{Fate, SpawnKey};

/// The game's code runs whenever a node is made, added or removed, so no borrow is held across
/// that.
pub(crate) struct Instances {
    subject: Subject,
    assets: Rc<MapAssets>,
    waiting: BTreeMap<RoomId, Vec<WaitingSpawn>>,
    /// What instances are lined up with.
    hosts: Hosts,
    spawner: Spawner,
    rooms: Box<dyn RoomScenes>,
    /// The instances that came along with a duplicated parent, until they are out of the tree.
    duplicates: RefCell<Vec<NodeRef<Node>>>,
}

impl Instances {
    /// Nothing is queued until [`Instances::show_all`] or [`Instances::show_only`].
    pub(super) fn new(
        subject: Subject,
        assets: Rc<MapAssets>,
        hosts: Hosts,
        rooms: Box<dyn RoomScenes>,
        site: SpawnSite,
    ) -> Self {
        let slots = slot::slots_of(&subject, &assets, &rooms.entries());
        Self {
            waiting: waiting::by_room(&slots, &subject, &assets),
            spawner: Spawner::new(slots, site, assets.costs.clone()),
            rooms,
            hosts,
            subject,
            assets,
            duplicates: RefCell::default(),
        }
    }

    /// The instance of a painted room, while it is in the scene.
    pub(crate) fn of_room(&self, id: RoomId) -> Option<Gd<Node>> {
        self.rooms
            .root_of(id)
            .filter(|node| !node.is_queued_for_deletion())
    }

    /// The instances that are still to be added, and the squares of rooms still to be painted.
    pub(crate) fn work_left(&self) -> usize {
        self.spawner.queued_count() + self.rooms.squares_to_paint()
    }

    /// At most this many further instances will be added.
    pub(crate) fn limit_to(&self, most: usize) {
        self.spawner.keep_first(most);
    }

    /// The spawn's instance, wherever the game has put it.
    pub(crate) fn of_spawn(&self, spawn_id: i64) -> Option<Gd<Node>> {
        self.spawner.slot_of(spawn_id)?.instance()?.living()
    }

    /// Lets go of the instances that the game has taken, and of those that `stays` names, so that
    /// they outlast this view. Returns the ids of their spawns.
    pub(crate) fn leave_strays(&self, stays: impl Fn(&Gd<Node>) -> bool) -> Vec<i64> {
        self.spawner.leave_strays(stays)
    }

    pub(crate) fn fate_of(&self, spawn_id: i64) -> Fate {
        self.spawner
            .slot_of(spawn_id)
            .map_or(Fate::Gone, |slot| slot.fate())
    }

    pub(super) fn parent(&self) -> NodeRef<Node> {
        self.spawner.site.parent
    }

    pub(super) fn site(&self) -> &SpawnSite {
        &self.spawner.site
    }

    /// A world's drops stay until the whole world goes.
    pub(super) fn clear_drops(&self) {
        if self.subject.map().is_some() {
            self.site().clear_drops();
        }
    }

    pub(super) fn has_any(&self) -> bool {
        self.spawner.has_instances()
    }

    /// Whether the last instance has to wait, because its parent was in the middle of removing a
    /// child.
    pub(super) fn was_refused(&self) -> bool {
        self.spawner.was_refused()
    }

    pub(super) fn show_all(&self) {
        self.spawner.show_all();
    }

    /// Frees the instances outside these chunks, and queues those inside.
    pub(super) fn show_only(&self, chunks: &ShownChunks, floor: &Geometry) {
        self.spawner.hide_outside(chunks, floor);
        self.spawner.show_inside(chunks);
    }

    /// Adds the next queued instance, and returns false if it could not. With `in_slices`, a large
    /// painted room gets its tiles only from [`Instances::paint_rooms`].
    pub(super) fn add_next(&self, in_slices: bool) -> bool {
        if self.assets.geometry_on(&self.hosts).is_none() {
            return false;
        }
        let has_added = self.spawner.add_next(|slot| match slot.content {
            Content::Room(index) => self.rooms.make(index, in_slices),
            Content::Spawn { index, .. } => self.make_spawn(index, slot),
        });
        self.rooms.update();
        has_added
    }

    /// Adds the queued painted rooms that touch `area`, with all their tiles.
    pub(super) fn add_rooms_now(&self, area: Rect) {
        for _ in 0..self.spawner.hurry_rooms(area) {
            self.add_next(false);
        }
    }

    pub(super) fn has_unpainted_rooms(&self) -> bool {
        self.rooms.squares_to_paint() > 0
    }

    /// Paints about `allowance` cells of the painted rooms, and returns how many that was. Their
    /// tiles collide at once.
    pub(super) fn paint_rooms(&self, allowance: usize) -> usize {
        let painted = self.rooms.paint_some(allowance);
        self.rooms.update();
        painted
    }

    pub(super) fn repaint_rooms(&self, stale: &BTreeSet<Cell>) {
        self.rooms.repaint(stale);
    }

    /// Frees the spawn's instance, unless the game has given it another parent.
    pub(super) fn remove_spawn(&self, spawn_id: i64, removal: Removal) {
        self.spawner.remove(spawn_id, removal);
    }

    /// Frees the newest instance, and with `detach` takes it out of the tree at once. Returns false
    /// if there was none.
    pub(super) fn remove_next(&self, detach: bool) -> bool {
        self.spawner.remove_next(detach)
    }

    /// No further instance will be added.
    pub(super) fn halt(&self) {
        self.spawner.halt();
        self.rooms.halt();
    }

    /// Finds the instances that came along when their parent was duplicated, and queues them to be
    /// freed.
    pub(super) fn free_duplicates(&self) {
        if let Some(parent) = self.parent().get() {
            let copies = free_copies_under(&parent);
            self.duplicates
                .replace(copies.iter().map(NodeRef::to).collect());
        }
    }

    /// Takes the duplicates out of the tree now, which the engine would do only at the end of the
    /// frame.
    pub(super) fn detach_duplicates(&self) {
        for node in self.duplicates.take().into_iter().rev() {
            if let Some(node) = node.get()
                && let Some(mut parent) = node.get_parent()
            {
                parent.remove_child(&node);
            }
        }
    }

    /// Returns the node, and the parent that it is to get.
    fn make_spawn(&self, index: usize, slot: &Slot) -> Option<(Gd<Node>, NodeRef<Node>)> {
        let origin = self.subject.origin();
        let shift = slot.shift.get();
        let area = slot.area.moved(shift);
        let (item, facing, spawn) = self.subject.with_map(|map| {
            let spawn = &map.generated_spawns()[index];
            (
                self.assets.scenes.index_of(spawn),
                placing::facing_of(spawn, map),
                GeneratedSpawn::of(map, spawn, origin + shift),
            )
        });
        let scene = self.assets.scenes.list[item].scene.as_ref()?;
        let mut node = instantiate(scene)?;
        // The instance's `_init` may have freed any node.
        let (Some(parent), Some(floor)) =
            (self.parent().get(), self.assets.geometry_on(&self.hosts))
        else {
            node.free();
            return None;
        };
        match floor {
            Geometry::Tiles(floor) => placing::on_tiles(
                &mut node,
                &parent,
                &floor,
                area,
                origin,
                self.assets.scenes.list[item].fit,
            ),
            Geometry::Grid(floor) => placing::on_grid(&node, &parent, &floor, area, facing),
        }
        self.assets.scenes.list[item]
            .setup
            .properties
            .apply(&mut node);
        spawn.store_in(&mut node);
        Some((node, self.parent()))
    }
}
